#include "checks/Context.h"
#include "checks/Repairs.h"
#include "model/build/Spelling.h"
#include "model/index/suspects/MisspeltMacros.h"
#include "model/index/suspects/Slips.h"

namespace everyflag {
namespace {

constexpr Exemption DefinedInText{
    "defined-in-text",
    "A comment, a document or a script has a `#define` or a `-D` for this very "
    "name, or a comment in its file explains it, so it is a switch that "
    "somebody sets."};
constexpr Exemption BothSpellings{
    "both-spellings", "The same condition also tests the known spelling, which "
                      "is how code follows a rename in another project."};
constexpr Exemption MacroOfPackage{
    "macro-of-package", "It begins with the name of a package that the build "
                        "finds, and is more than a letter away from any known "
                        "macro, so that package's headers may define it."};
constexpr Exemption SiblingName{
    "sibling-name",
    "The name differs from a known macro only in a digit or in "
    "a word that makes sense by itself, as SM90 does from SM80 "
    "and SSE from SVE, or in the letter that tells a family apart, as CGEMM "
    "does from SGEMM and DGEMM. So it names another thing."};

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

/// A wrapper of a package may use that package's prefix for its own macros. One
/// that only sets a few of the package's switches does not.
bool isOwnPrefix(const Project &Subject, llvm::StringRef Prefix) {
  constexpr size_t OneIn = 10;
  const auto &Macros = Subject.Code.macros();
  const size_t Count = llvm::count_if(Macros, [&](const auto &Own) {
    return Own.first->getName().starts_with_insensitive(Prefix);
  });
  return Count > 0 && Count * OneIn >= Macros.size();
}

bool beginsWithPackage(const Project &Subject, const SourceFile &File,
                       llvm::StringRef Word) {
  return llvm::any_of(Subject.Builds, [&](const auto &Build) {
    return (Build->Index.claims(&File) || !Subject.isClaimed(File)) &&
           llvm::any_of(Build->Model.Dependencies, [&](const Dependency &D) {
             return Word.starts_with_insensitive(D.Name + "_") &&
                    !isOwnPrefix(Subject, D.Name + "_");
           });
  });
}

/// As a comment such as `USE_THREADS: use several threads` does.
bool isExplainedIn(const SourceFile &File, llvm::StringRef Word) {
  return llvm::any_of(placesOf(File.Text, Word), [&](size_t At) {
    const auto Offset = static_cast<uint32_t>(At);
    return !leadUpTo(File.Text, At).contains('#') &&
           File.Text.substr(At + Word.size()).ltrim(" \t").starts_with(":") &&
           File.token(File.positionAt(Offset)).Offset != Offset;
  });
}

const Exemption *whyIntended(const Project &Subject, Dictionary &Known,
                             const SourceFile &File, const MacroTest &Test,
                             const Dictionary::Entry *Meant) {
  if (Meant &&
      llvm::any_of(File.testsOf(Test.Arm), [&](const MacroTest &Other) {
        return Other.At.text() == Meant->Word;
      }))
    return &BothSpellings;
  if ((!Meant || !isOneEditApart(Test.At.text(), Meant->Word)) &&
      beginsWithPackage(Subject, File, Test.At.text()))
    return &MacroOfPackage;
  if (Meant && Known.isOfFamily(Test.At.text(), *Meant))
    return &SiblingName;
  return Known.isDefinedInText(Test.At.text()) ||
                 isExplainedIn(File, Test.At.text())
             ? &DefinedInText
             : nullptr;
}

Suspect suspectOf(const SourceFile &File, const MacroTest &Test,
                  const Dictionary::Entry *Meant) {
  const std::string Word = "'" + Test.At.text().str() + "'";
  return {File, Test.At,
          Meant
              ? Word + " is a mistake for '" + Meant->Word + "'"
              : Word + " is a build variable that never reaches the compiler"};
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
      if (!Meant && !Variable) {
        if (const auto *Near =
                C.isWatched(*File) ? Known.sibling(Word) : nullptr)
          C.drop(suspectOf(*File, Test, Near), SiblingName);
        continue;
      }
      if (const Exemption *Why =
              whyIntended(C.Subject, Known, *File, Test, Meant)) {
        C.drop(suspectOf(*File, Test, Meant), *Why);
        continue;
      }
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
      F.Shares = {"unknown " + Word.str(), Meant ? FewFindings : 1};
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
A macro that nothing defines reads as 0, so a typo in its name silently turns an
arm off in every configuration. The name is compared with the macros of the
project, of its build files, and of compilers and SDKs. Correct the name, or
hand the variable to the compiler with #cmakedefine or
target_compile_definitions.

A name that resembles none of them is not suspected: it may be a switch for the
user, or come from a header that is not read.
)",
    .Bad = R"(
#if defined(__NVCC_)
)",
    .Good = R"(
#if defined(__NVCC__)
)",
    .Run = run,
    .Exemptions = {&DefinedInText, &BothSpellings, &MacroOfPackage,
                   &SiblingName},
});

} // namespace
} // namespace everyflag
