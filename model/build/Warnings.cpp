#include "model/build/Warnings.h"

using llvm::StringRef;

namespace everyflag {
namespace {

/// What the last flag that speaks of something says.
struct Choice {
  Cond Made = Never, On = Never;

  void set(Cond When, bool Value) {
    Made |= When;
    On = Value ? On | When : On - When;
  }
  Cond orElse(Cond Default) const { return choose(Made, On, Default); }
};

} // namespace

llvm::ArrayRef<CommonWarning> commonWarnings() {
  using enum CommonWarning::Level;
  static constexpr std::array<CommonWarning, 16> Rows{{
      {"deprecated-declarations", Default},
      {"format", All},
      {"reorder", All, OnRequest, "reorder-ctor"},
      {"return-type", Default, All},
      {"shadow", OnRequest},
      {"sign-compare", All, Extra},
      {"suggest-override", OnRequest},
      {"switch", All},
      {"unused-but-set-parameter", Extra},
      {"unused-but-set-variable", All},
      {"unused-function", All},
      {"unused-label", All},
      {"unused-local-typedefs", All, All, "unused-local-typedef"},
      {"unused-parameter", Extra},
      {"unused-result", Default},
      {"unused-variable", All},
  }};
  return Rows;
}

/// As in GCC, a flag for one warning beats one for a group, wherever it stands.
Cond whereFatal(const Flags &Command, StringRef Warning) {
  Choice Own, Unused, OwnFatal, AllFatal;
  Cond All = Never, Extra = Never, Silent = Never, ByNvcc = Never;
  for (const auto &[When, Text] : Command.Warnings) {
    StringRef Flag = StringRef(Text).drop_front(2);
    const bool On = !Flag.consume_front("no-");
    const bool AboutErrors = Flag.consume_front("error=");
    if (Flag == Warning && AboutErrors)
      OwnFatal.set(When, On);
    if (Flag == Warning && (On || !AboutErrors))
      Own.set(When, On);
    else if (Flag == "unused")
      Unused.set(When, On);
    else if (Flag == "error")
      AllFatal.set(When, On);
    else if (Flag == "all")
      All |= When;
    else if (Flag == "extra")
      Extra |= When;
    else if (Flag.contains("all-warnings"))
      ByNvcc |= When;
    else if (Flag.empty())
      Silent |= When;
  }
  const CommonWarning &Row =
      *llvm::find_if(commonWarnings(), [&](const CommonWarning &Each) {
        return Each.Name == Warning;
      });
  const CommonWarning::Level Least = Command.IsC ? Row.InC : Row.InCxx;
  const bool IsOfUnused =
      Warning.starts_with("unused-") && Least != CommonWarning::Default;
  const Cond ByLevel =
      IsOfUnused ? Unused.orElse(All) &
                       (Least == CommonWarning::Extra ? Extra : Always)
                 : std::array{Always, All, Extra, Never}[Least];
  // nvcc's own front end has no switches for these.
  const bool OfNvccToo = IsOfUnused && Least == CommonWarning::All;
  return ((Own.orElse(ByLevel) & OwnFatal.orElse(AllFatal.On)) |
          (OfNvccToo ? ByNvcc & Command.Nvcc : Never)) -
         Silent;
}

} // namespace everyflag
