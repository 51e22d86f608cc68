#include "model/verify/SymbolSource.h"

#include "model/verify/Claims.h"

namespace everyflag {

SymbolSource findSymbolSource(Verifier &Clang, Project &Subject,
                              IndexedBuild &Build, const UndefinedSuspect &S,
                              const Configuration &Values,
                              const std::string &Signature) {
  const auto Defines = [&](const Compilation &Unit, const Configuration &In) {
    return Clang.followUp(
        questionIn(Build, Unit, In, definedSymbol(S.Use->text(), Signature)));
  };
  const auto Others = otherDefiners(Subject, Build, S, Values);
  if (Others.size() > limit(Limit::OtherDefiners))
    return {{{Verdict::Unknown, "too many other files may define it"},
             Limit::OtherDefiners}};
  std::optional<Answer> Unknown;
  for (const Compilation *Unit : Others) {
    Answer Other = Defines(*Unit, Values);
    if (Other.Is == Verdict::Confirmed)
      return {{{Verdict::Refuted, "another file defines it"}}};
    if (Other.Is == Verdict::Unknown)
      Unknown = std::move(Other);
  }
  if (Unknown)
    return {std::move(*Unknown)};
  // Two names of a type that is not read may be one type.
  if (S.Providers.front().Lost != Loss::None && !Others.empty() &&
      llvm::StringRef(Signature).contains(UnknownName))
    return {{{Verdict::Unknown,
              "a parameter's type is from a header that is not read"}}};
  if (!S.Providers.front().Way)
    return {{{Verdict::Confirmed}}, &S.Providers.front()};
  for (const Provider &P : S.Providers)
    if (const auto Near = findNearest(Build.compiling(), P.when(), Values)) {
      Answer There = Defines(*P.Way->Unit, *Near);
      if (There.Is == Verdict::Refuted)
        There.Reason = "the definition that is off is of another function";
      return {std::move(There), &P};
    }
  return {{{Verdict::Unknown,
            "no configuration that has its definition compiles"}}};
}

} // namespace everyflag
