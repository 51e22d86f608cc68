#include "model/index/suspects/HostKernels.h"

#include "model/build/Builds.h"
#include "model/build/Unread.h"

namespace everyflag {

static bool isDeclaredForHost(Project &Subject, Name Index) {
  return Subject.names().declares(Index) ||
         !Subject.Code.definitionsOf(Index).empty() ||
         Subject.Code.Words.hasSeen("device_launch_parameters");
}

std::map<uint32_t, KernelSyntax> kernelSyntaxIn(Project &Subject,
                                                const SourceFile &File) {
  std::map<uint32_t, KernelSyntax> Result;
  const auto Add = [&](uint32_t Arm, KernelSyntax Found) {
    KernelSyntax &First = Result.try_emplace(Arm, Found).first->second;
    if (First.IsDeclaredForHost && !Found.IsDeclaredForHost)
      First = Found;
  };
  const llvm::ArrayRef<Token> Code = File.Code;
  const Token *Marker = nullptr;
  for (size_t I = 1; I + 2 < Code.size(); ++I) {
    const Token &T = Code[I];
    if (Code[I - 1].text() == "__global__" ||
        Code[I - 1].text() == "__device__")
      Marker = &Code[I - 1];
    if (T.is(tok::lessless) && !Code[I - 1].is(tok::kw_operator) &&
        File.Text.substr(T.Offset).starts_with("<<<")) {
      Add(File.armAt(T.Offset), {&T, false});
    } else if (Marker && Code[I + 1].is(tok::period) &&
               llvm::is_contained({"threadIdx", "blockIdx"}, T.text())) {
      const uint32_t Arm = File.armAt(T.Offset);
      Add(Arm, {File.armAt(Marker->Offset) == Arm ? Marker : &T,
                isDeclaredForHost(Subject, T.Word)});
    }
  }
  return Result;
}

HostCompilers::HostCompilers(IndexedBuild &Build)
    : Model(Build.Model), NamedByUser(Build.sdks().ExpectsHipcc) {
  for (const Vendor V : {Vendor::Nvidia, Vendor::Amd})
    if (cxxMayBeCompilerOf(Build.Index.logic(), V))
      NamedByUser |= Build.sdks()[V].used() | Build.sdks()[V].Sought;
  for (const Unit &U : Model.Units)
    Targets.try_emplace(U.Target);
  for (const Binary &B : Model.Binaries)
    if (Model.System->LinksTargets && Targets.contains(B.Name))
      Targets[B.Name].push_back(&B);
}

Cond HostCompilers::whereRun(const Compilation &Unit) const {
  const Flags &Command = Unit.Start->Command;
  return Targets.contains(Unit.Target) ? !(Command.Nvcc | Command.Hipcc)
                                       : Never;
}

Uncertainties HostCompilers::unread(const Compilation &Unit) const {
  Uncertainties All = unreadFor(Model, Facts::Compiler, &Unit.Start->Command);
  for (const Binary *B : Targets.lookup(Unit.Target))
    llvm::append_range(All, unreadFor(Model, Facts::Links, nullptr, B));
  return All;
}

Cond HostCompilers::whereUnread(const Compilation &Unit) const {
  Cond Result =
      everyflag::whereUnread(Model, Facts::Compiler, &Unit.Start->Command);
  for (const Binary *B : Targets.lookup(Unit.Target))
    Result |= everyflag::whereUnread(Model, Facts::Links, nullptr, B);
  return Result;
}

} // namespace everyflag
