#include "model/index/ErrorDirectives.h"

#include "model/build/Machine.h"
#include "model/logic/Witness.h"
#include "llvm/ADT/StringExtras.h"

namespace everyflag {

const MacroTest *soleTest(const SourceFile &File, uint32_t Arm) {
  const MacroTest *Sole = nullptr;
  for (const SourceFile::Step Step : File.stepsTo(Arm))
    if (!File.Arms[Step.Arm].IsGuard)
      for (const MacroTest &Test : File.testsOf(Step.Arm)) {
        if (Sole && Sole->At.Word != Test.At.Word)
          return nullptr;
        Sole = Sole ? Sole : &Test;
      }
  return Sole;
}

/// Where the macro is defined, and not as 0.
static Cond isOn(const MacroState &State) {
  return State.where([](const Macro &M) { return !M.isWord("0"); });
}

/// Whether the options alone can turn the macro off, and the stop needs that.
static bool demandsMacro(SourceIndex &Index, const Visit &V, uint32_t Arm,
                         const MacroTest &Test) {
  Solver &S = Index.Scope.S;
  Logic &L = S.logic();
  const MacroState *State = V.Tested[&Test - V.File->Tests.data()];
  const Cond On = State ? isOn(*State) : Never;
  if (!L.mentions(On, VariableKind::Option) || S.possible(V.Arms[Arm], On))
    return false;
  const auto Reached = findWitness(S, V.compiled(Arm));
  if (!Reached || Reached->Exotic)
    return false;
  Cond SameOptions = usualValues(L, VariableKind::Foreign) &
                     usualValues(L, VariableKind::Switch);
  for (const auto &[Id, Value] :
       std::map(Reached->Values.begin(), Reached->Values.end()))
    if (L.variable(Id).Kind == VariableKind::Option)
      SameOptions &= L.equals(Id, Value);
  return !S.possible(SameOptions, On) && S.possible(On);
}

static ErrorDirectiveKind classify(SourceIndex &Index, const SourceFile &File,
                                   const Directive &D, Cond When) {
  Logic &L = Index.logic();
  if (File.Arms[D.Arm].HasCode && L.mentions(When, VariableKind::Option)) {
    const Cond Usual = usualValues(L, VariableKind::Platform) &
                       usualValues(L, VariableKind::Version) &
                       usualValues(L, VariableKind::Switch) &
                       usualValues(L, VariableKind::Foreign);
    if (Index.Scope.S.possible(When, Usual))
      return ErrorDirectiveKind::BesideCode;
  }
  const MacroTest *Test = soleTest(File, D.Arm);
  return Test && llvm::any_of(Index.visitsOf(&File),
                              [&](const Visit *V) {
                                return V->Claimed &&
                                       demandsMacro(Index, *V, D.Arm, *Test);
                              })
             ? ErrorDirectiveKind::DemandsMacro
             : ErrorDirectiveKind::Constraint;
}

std::vector<ErrorDirective> findErrorDirectives(SourceIndex &Index) {
  std::vector<ErrorDirective> Result;
  for (const auto &Entry : Index.visitsByFile()) {
    const SourceFile &File = *Entry.first;
    for (const Directive &D : File.Directives) {
      if (D.Kind != tok::pp_error || !Index.claims(&File))
        continue;
      const Cond When = Index.compiled(&File, D.Arm);
      if (Index.Scope.S.possible(When))
        Result.push_back({&File, &D, classify(Index, File, D, When), When});
    }
  }
  return Result;
}

/// The machines that no source has a word about, and so does not support.
static Cond unsupportedMachines(Logic &L, const Tokenizer &Words) {
  const std::array<std::pair<Cond, llvm::StringRef>, 9> Machines{
      {{platformIs(L, "Windows"), "_WIN32 _WIN64 WIN32 _MSC_VER"},
       {platformIs(L, "Darwin"), "__APPLE__ __MACH__"},
       {processorIs(L, "aarch64"), "__aarch64__ __ARM_NEON _M_ARM64"},
       {processorIs(L, "ppc64le"),
        "__powerpc__ __powerpc64__ __PPC__ __PPC64__"},
       {processorIs(L, "riscv64"), "__riscv"},
       {processorIs(L, "loongarch64"), "__loongarch__ __loongarch64"},
       {processorIs(L, "s390x"), "__s390__ __s390x__"},
       {compilerIs(L, "IntelLLVM"), "__INTEL_LLVM_COMPILER"},
       {compilerIs(L, "NVHPC"), "__NVCOMPILER __PGI"}}};
  Cond Result = Never;
  for (const auto &[When, Macros] : Machines)
    if (llvm::none_of(llvm::split(Macros, ' '), [&](llvm::StringRef Word) {
          return Words.hasSeen(Word);
        }))
      Result |= When;
  return Result;
}

Cond avoiding(SourceIndex &Index,
              llvm::ArrayRef<ErrorDirective> ErrorDirectives,
              bool SupportedOnly) {
  Logic &L = Index.logic();
  Cond Result = usualValues(L, VariableKind::Foreign);
  const Cond NoSwitches = usualValues(L, VariableKind::Switch);
  const auto Avoid = [&](Cond When) {
    if (Index.Scope.S.possible(Result - When, NoSwitches))
      Result &= !When;
  };
  for (const ErrorDirective &S : ErrorDirectives)
    Avoid(S.When);
  if (SupportedOnly)
    Avoid(unsupportedMachines(L, Index.project().Words));
  return Index.build().Valid & Result;
}

} // namespace everyflag
