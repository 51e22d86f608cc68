#include "checks/Context.h"
#include "checks/Repairs.h"
#include "model/index/suspects/MisspeltMacros.h"

namespace everyflag {
namespace {

/// A build variable of this name, in a build that hands over only what it says.
std::optional<std::pair<const IndexedBuild *, Place>>
findVariable(Project &Subject, const SourceFile &File, llvm::StringRef Word) {
  for (const auto &Build : Subject.Builds) {
    const BuildModel &Model = Build->Model;
    if (!Model.System->VariablesPassForMacros || !Build->Index.claims(&File))
      continue;
    const auto Declared = llvm::find_if(Model.Options, [&](const Option &O) {
      return O.Declared && O.Name == Word;
    });
    if (Declared != Model.Options.end())
      return std::pair(Build.get(), Declared->Where);
    if (const auto It = Model.Variables.find(Word);
        It != Model.Variables.end() &&
        !Build->Index.Scope.GeneratedMacros.empty())
      return std::pair(Build.get(), It->second);
  }
  return std::nullopt;
}

/// The slip shows where the macro or the option that was meant is on.
void addWitness(Project &Subject, const SourceFile &File, const MacroTest &Test,
                const Dictionary::Entry *Meant, Finding &F) {
  for (const auto &Build : Subject.Builds) {
    Cond On =
        Meant ? whereSet(*Build, Subject.Code.Words.name(Meant->Word)) : Never;
    for (const Option &O : Build->Model.Options)
      if (O.Name == Test.At.text() && O.Values.back() == "ON")
        On |= Build->Index.logic().atLeast(O.Variables.front(), 1);
    if (const auto Proof =
            findEvidence(*Build, Build->compiling(), File, [&](const Visit &V) {
              return V.evaluated(Test.Arm) & On;
            })) {
      Proof->describe(F);
      F.Reproduce.reset();
      return;
    }
  }
}

void run(Context &C) {
  Dictionary Known(C.Subject);
  for (const SourceFile *File : C.Subject.Code.all()) {
    if (!C.Subject.isWanted(*File))
      continue;
    for (const MacroTest &Test : File->Tests) {
      const llvm::StringRef Word = Test.At.text();
      if (Known.isDefined(Test.At.Word))
        continue;
      const auto Variable = findVariable(C.Subject, *File, Word);
      const Dictionary::Entry *Meant =
          Variable ? Known.prefixed(Word) : Known.nearest(Word);
      // Testing both spellings is how code follows a rename in another project.
      if ((!Meant && !Variable) || Known.isDefinedInText(Word) ||
          (Meant &&
           llvm::any_of(File->testsOf(Test.Arm), [&](const MacroTest &Other) {
             return Other.At.text() == Meant->Word;
           })))
        continue;
      const std::string Start =
          Variable ? "'" + Word.str() + "' is a " +
                         Variable->first->Model.System->Name.str() +
                         " variable that never reaches the compiler"
                   : "nothing defines '" + Word.str() + "'";
      Finding &F =
          C.report(Basis::Heuristic, {*File, Test.At},
                   Start + (Meant ? "; did you mean '" + Meant->Word + "'?"
                                  : "; give it a line in the config template, "
                                    "or a definition"));
      if (Variable) {
        F.Build = Variable->first->Model.File;
        F.Notes.push_back({Variable->second, "set here"});
      }
      addWitness(C.Subject, *File, Test, Meant, F);
      if (Meant)
        F.Fix = replaceTokens(*File, Test.At, Test.At, Meant->Word);
      if (Meant && Meant->Where)
        F.Notes.push_back(
            {*Meant->Where, "'" + Meant->Word + "' is defined here"});
    }
  }
}

const Registration Registered({
    .Id = "guard-unknown-macro",
    .Finds = "a test of a misspelt or renamed macro, or of a CMake variable "
             "that no source can see",
    .Details = R"(
A macro that nothing defines reads as 0, so a slip in its name turns an arm off
for good, in silence. The name is compared with the macros of the project, of
its build files, and of compilers and SDKs. Correct the name, or hand the
variable to the compiler with #cmakedefine or target_compile_definitions.

A name that resembles none of them may be a switch for the user or come from a
header that is not read, and is left alone. So is one that differs from a known
macro only by its digits, or that a comment or a document shows how to define.
)",
    .Bad = R"(
#if defined(__NVCC_)
)",
    .Good = R"(
#if defined(__NVCC__)
)",
    .Run = run,
});

} // namespace
} // namespace everyflag
