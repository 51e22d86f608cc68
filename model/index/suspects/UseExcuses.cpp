#include "model/index/suspects/UseExcuses.h"

#include "model/build/Machine.h"
#include "model/index/preprocessor/Predefined.h"
#include "model/packages/Package.h"

namespace everyflag {

bool isInScopeOfProject(const UndeclaredUse &Use) {
  return llvm::any_of(
      Use.Nearby, [](const Declarer *D) { return D->In != Scope::Namespace; });
}

bool mayBeServedByOtherBuild(const UndeclaredUse &Use,
                             const SourceIndex &Index) {
  if (Use.In->isClaimed())
    return false;
  const Logic &L = Index.logic();
  // That build may compile the file only where the name that it always uses is
  // on.
  const bool MayBeGated =
      !Use.At->File->isConditional(Use.What->Arm) &&
      llvm::any_of(L.support(Use.Declared), [&](VariableId Id) {
        return L.variable(Id).Kind != VariableKind::Switch;
      });
  return MayBeGated || llvm::any_of(Use.Nearby, [&](const Declarer *D) {
           return D->File != Use.At->File;
         });
}

bool isNameOfLinux(const UndeclaredUse &Use, IndexedBuild &Build) {
  Logic &L = Build.Index.logic();
  return !isInScopeOfProject(Use) && !Use.Declared.isFalse() &&
         !Build.compiling().possible(Use.Declared, platformIs(L, "Linux")) &&
         !L.mentions(Use.At->Arms[Use.What->Arm], VariableKind::Option) &&
         L.mentions(Use.Declared, VariableKind::Platform);
}

/// The macros that the file itself offers as switches for the use or for its
/// declarations. Defining any other by hand is the user's own risk.
static llvm::StringSet<> offeredSwitches(const UndeclaredUse &Use,
                                         const Sources &Project) {
  const SourceFile &File = *Use.At->File;
  llvm::StringSet<> Result{"NDEBUG"};
  std::vector<uint32_t> Arms{Use.What->Arm};
  for (const Declarer *D : Use.Nearby)
    if (D->File == &File)
      Arms.push_back(D->Arm);
    else
      return Result;
  for (const uint32_t Arm : Arms)
    for (const SourceFile::Step Step : File.stepsTo(Arm))
      for (const MacroTest &Test : File.testsOf(Step.Arm))
        if (llvm::all_of(
                Project.definitionsOf(Test.At.Word), [](const MacroSite &Site) {
                  return Site.isDefault() && Site.At->Operands.size() > 1 &&
                         !Site.File->Arms[Site.At->Arm].HasCode;
                }))
          Result.insert(Test.At.text());
  return Result;
}

Cond whereDefinedByHand(const UndeclaredUse &Use, const IndexedBuild &Build) {
  Logic &L = Build.Index.logic();
  const llvm::StringSet<> Offered = offeredSwitches(Use, Build.Index.project());
  Cond Untouched = Always;
  for (const VariableId Id : L.support(Use.Used - Use.Declared))
    if (const Variable &V = L.variable(Id);
        V.Kind == VariableKind::Switch && !Offered.contains(macroOf(V)))
      Untouched &= L.atDefault(Id);
  return !Untouched;
}

static Cond forSomeValue(Logic &L, Cond C, VariableId Id) {
  return L.substitute(C, {{Id, 0}}) | L.substitute(C, {{Id, 1}}) |
         L.substitute(C, {{Id, L.variable(Id).Max}});
}

std::optional<Cond> whereUnknownsDeclare(const UndeclaredUse &Use,
                                         IndexedBuild &Build) {
  Logic &L = Build.Index.logic();
  const uint64_t MostNodes = L.nodeCount() + limit(Limit::UnknownsGrowth);
  Cond Declared = Use.Declared;
  for (const VariableId Id : L.support(Use.Declared)) {
    const Variable &V = L.variable(Id);
    if (V.Kind == VariableKind::Unknown &&
        !Build.Index.Scope.CommandMacros.contains(macroOf(V)))
      Declared = forSomeValue(L, Declared, Id);
    if (L.nodeCount() > MostNodes)
      return std::nullopt;
  }
  return Declared;
}

/// A build that can look for an SDK has no use for its compiler where it does
/// not.
static Cond mayUseGpuCompiler(const SdkUse &Sdks) {
  const SdkUse::Ways &Amd = Sdks[Vendor::Amd], &Nvidia = Sdks[Vendor::Nvidia];
  const Cond Wanted =
      Amd.Sought | Amd.Attached | Nvidia.Sought | Nvidia.Attached;
  return Wanted.isFalse() ? Always
                          : Wanted | Amd.Asked | Nvidia.Asked | Amd.Included |
                                Nvidia.Included;
}

Cond whereUsersCompilerDeclares(Cond Declared, IndexedBuild &Build) {
  Logic &L = Build.Index.logic();
  Cond Result = Build.sdks().NeedsUsersCompiler;
  for (const VariableId Id : L.support(Declared))
    if (L.variable(Id).Name == CxxDriver)
      Result |= mayUseGpuCompiler(Build.sdks()) & forSomeValue(L, Declared, Id);
  return Result;
}

Cond whereAssertionStops(const UndeclaredUse &Use) {
  const SourceFile &File = *Use.At->File;
  Cond Result = Never;
  for (const Declarer *D : Use.Nearby)
    for (uint32_t Arm = D->File == &File ? D->Arm : 0; Arm != 0;
         Arm = File.nextInChain(Arm))
      if (const llvm::ArrayRef<Token> Code = File.codeIn(Arm);
          Code.size() > 2 && Code[0].is(tok::kw_static_assert) &&
          (Code[2].is(tok::kw_false) || Code[2].text() == "0"))
        Result |= Use.At->Arms[Arm];
  return Result;
}

InclusionSearch unwrittenHeaders(const BuildModel &Build) {
  return InclusionSearch([&Build](const Inclusion &I) {
    return I.Found->Kind == HeaderKind::Absent && !I.Found->When.isTrue() &&
           llvm::any_of(llvm::make_first_range(Build.Generated),
                        [Ending = "/" + I.Found->Path](llvm::StringRef Path) {
                          return Path.ends_with(Ending);
                        });
  });
}

PackageHeaders::PackageHeaders(const SourceIndex &Index) {
  llvm::StringSet<> Seen;
  for (const auto &Entry : Index.visitsByFile())
    for (const Visit *V : Entry.second)
      for (const Inclusion &I : V->Inclusions)
        if (const std::string &Path = I.Found->Path;
            Seen.insert(Path).second && packageOfHeader(Path))
          BySpelling.try_emplace(Path, [Path](const Inclusion &Other) {
            return Other.Found->Path == Path;
          });
}

Cond PackageHeaders::whereDeclare(const UndeclaredUse &Use) {
  Cond Result = Never;
  for (auto &[Spelling, Search] : BySpelling)
    if (headerDeclares(Spelling, Use.What->Word->getName()))
      Result |= Search.in(*Use.In->Root).When;
  return Result;
}

} // namespace everyflag
