#include "model/index/sdk/ImplicitHeaders.h"

#include "model/build/Unread.h"

namespace everyflag {

std::vector<const Token *> builtInsIn(Project &Subject,
                                      const SourceFile &File) {
  std::vector<const Token *> Result;
  std::set<std::pair<uint32_t, bool>> Seen;
  for (uint32_t I = 1; I < File.Code.size(); ++I) {
    const Token &T = File.Code[I], &Before = File.Code[I - 1];
    const bool Launches = T.is(tok::lessless) && !Before.is(tok::kw_operator) &&
                          File.Text.substr(T.Offset).starts_with("<<<");
    const bool IsIndex =
        File.token(I + 1).is(tok::period) &&
        !Before.is(tok::period, tok::arrow, tok::coloncolon) &&
        llvm::is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim"},
                           T.text()) &&
        Subject.names().declarers(T.Word).empty() &&
        llvm::none_of(Subject.names().outline(File).Declarations,
                      [&](const Declaration &D) { return D.Word == T.Word; });
    if ((Launches || IsIndex) &&
        Seen.emplace(File.armAt(T.Offset), Launches).second)
      Result.push_back(&T);
  }
  return Result;
}

RuntimeHeaders::Brought RuntimeHeaders::broughtBy(const Visit &V) {
  if (const auto It = Known.find(&V); It != Known.end())
    return It->second;
  Brought Result;
  Result.Anything = Cond(!V.Skipped.empty());
  for (const Inclusion &I : V.Inclusions) {
    Brought Inside = I.Inner ? broughtBy(*I.Inner) : Brought();
    Inside.Anything |= Cond(I.Found->Kind == HeaderKind::Absent);
    if (I.Found->Kind == HeaderKind::Vendor) {
      const VendorHeader Header = *findVendorHeader(I.Found->Path);
      Inside.Api[static_cast<size_t>(Header.Owner)] = Always;
      Inside.Anything = Cond(Header.OnBoth);
      Inside.BuiltIns = Cond(I.Found->Path != "hip/hip_runtime_api.h");
    }
    Result.Anything |= I.When & Inside.Anything;
    Result.BuiltIns |= I.When & Inside.BuiltIns;
    for (auto [Own, Inner] : llvm::zip(Result.Api, Inside.Api))
      Own |= I.When & Inner;
  }
  return Known[&V] = Result;
}

RuntimeHeaders::Brought RuntimeHeaders::broughtBy(const Compilation &Unit) {
  Brought Result = broughtBy(*Unit.Root);
  Result.Anything |=
      whereUnread(Build.Model, Facts::CompileCommand | Facts::SourceText,
                  &Unit.Start->Command);
  return Result;
}

Cond RuntimeHeaders::whereWithout(const Token &BuiltIn,
                                  const Compilation &Unit) {
  const Flags &Command = Unit.Start->Command;
  const Cond Hip = Command.Hipcc - Command.Nvcc;
  if (Hip.isFalse() || !Unit.isClaimed())
    return Never;
  const Brought Has = broughtBy(Unit);
  return Hip - (Has.BuiltIns | Has.Anything |
                (BuiltIn.isWord() ? Never
                                  : Has.Api[static_cast<size_t>(Vendor::Amd)]));
}

Cond RuntimeHeaders::whereWithoutApi(const Compilation &Unit, Vendor Owner) {
  const Flags &Command = Unit.Start->Command;
  const SdkUse &Sdks = Build.sdks();
  // A user who names nvcc's wrapper as CXX gets the header in each file.
  if (!Unit.isClaimed() || Command.Nvcc.isTrue() ||
      (Owner == Vendor::Nvidia &&
       cxxMayBeCompilerOf(Build.Index.logic(), Owner)))
    return Never;
  const Cond Meant = Sdks[Owner].InTarget.lookup(Unit.Target) - Command.Nvcc;
  if (Meant.isFalse())
    return Never;
  const Brought Has = broughtBy(Unit);
  // HIP's header brings CUDA's on NVIDIA's platform, and a project may have
  // aliases for the other vendor's names.
  return Meant - (Has.Api[0] | Has.Api[1] | Has.Anything);
}

} // namespace everyflag
