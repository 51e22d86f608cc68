#include "model/index/sdk/VersionedApi.h"

#include "model/build/Machine.h"

using llvm::StringRef;

namespace everyflag {

/// Of the call whose name is at \p Position; nothing if it is no plain call.
static std::optional<size_t>
countArguments(const SourceFile &File, const Outline &Shape, size_t Position) {
  const size_t Open = Position + 1;
  if (Open >= File.Code.size() || !File.Code[Open].is(tok::l_paren) ||
      Shape.Closers[Open] == NoIndex ||
      File.armAt(File.Code[Open].Offset) !=
          File.armAt(File.Code[Shape.Closers[Open]].Offset))
    return std::nullopt;
  size_t Count = 1;
  for (size_t At = Open + 1; At < Shape.Closers[Open]; ++At) {
    if (File.Code[At].is(tok::ellipsis) ||
        File.armAt(File.Code[At].Offset) != File.armAt(File.Code[Open].Offset))
      return std::nullopt;
    Count += File.Code[At].is(tok::comma);
    if (Shape.Closers[At] != NoIndex)
      At = Shape.Closers[At];
  }
  return Count;
}

std::vector<Mention> findVersionedMentions(Project &Subject,
                                           const SourceFile &File) {
  std::vector<Mention> Result;
  for (const Mention &M : Subject.mentions(File))
    for (const ApiName *Row : findVersionedNames(M.Row->Name)) {
      const auto Count =
          Row->Kind == "form"
              ? countArguments(File, Subject.names().outline(File),
                               M.At - File.Code.data())
              : std::nullopt;
      // The headers also declare a few names that are not the vendors' own.
      const bool IsOwn = Row->Name.starts_with_insensitive("cu") ||
                         Row->Name.starts_with_insensitive("hip") ||
                         Row->Name.starts_with_insensitive("nvml");
      if (IsOwn &&
          (Count ? std::to_string(*Count) == Row->Owner : Row == M.Row))
        Result.push_back({Row, M.At, M.Arm});
    }
  for (size_t I = 1; I < File.Code.size(); ++I) {
    const Token &T = File.Code[I];
    if (!File.Code[I - 1].is(tok::period, tok::arrow))
      continue;
    for (const ApiName *Row : findVersionedNames(T.text())) {
      StringRef Type = Row->Owner;
      Type.consume_back("R0600");
      Type.consume_back("_st");
      if (Row->Kind == "field" && Subject.Code.Words.hasSeen(Type))
        Result.push_back({Row, &T, File.armAt(T.Offset)});
    }
  }
  return Result;
}

/// Where the version is \p Text or, if \p Beyond, the next one; or any later.
static Cond from(IndexedBuild &Build, Vendor V, StringRef Text, bool Beyond) {
  Logic &L = Build.Index.logic();
  const VariableId Id = sdkVersion(L, V);
  const std::vector<std::string> &Names = L.variable(Id).ValueNames;
  return L.atLeast(Id, llvm::find(Names, Text) - Names.begin() + Beyond);
}

/// A file that no target builds is taken to be for the SDK that it names.
static Cond inUse(IndexedBuild &Build, Vendor V) {
  const Cond Used = Build.sdks()[V].used();
  return Build.Model.Units.empty() ? Always : Used;
}

Cond whereGone(IndexedBuild &Build, const ApiName &Row) {
  return Row.Removed.empty()
             ? Never
             : inUse(Build, Row.vendor()) &
                   from(Build, Row.vendor(), Row.Removed, false);
}

Cond whereNotYet(IndexedBuild &Build, const ApiName &Row) {
  const Vendor V = Row.vendor();
  if (Row.After.empty() || Row.Kind == "form" ||
      !Build.Model.StatesMinimum[static_cast<size_t>(V)])
    return Never;
  return inUse(Build, V) - from(Build, V, Row.After, true);
}

bool hangsOnOtherVersion(IndexedBuild &Build, Cond C) {
  const Logic &L = Build.Index.logic();
  return llvm::any_of(L.support(C), [&](VariableId Id) {
    return L.variable(Id).Max == Variable::Unbounded;
  });
}

} // namespace everyflag
