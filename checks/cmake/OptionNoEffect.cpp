#include "checks/Context.h"
#include "model/build/BuildSystem.h"
#include "model/index/suspects/Slips.h"

using llvm::StringRef;

namespace everyflag {
namespace {

constexpr Exemption ReadByUnreadCode{
    "read-by-unread-code",
    "The build runs code that is not in the project, such as a submodule or a "
    "download, which may read the variable."};

/// An option that is one slip, or one word, away from \p Name.
const Option *optionMeant(const BuildModel &Build, StringRef Name) {
  const std::vector<std::string> Words = wordsOf(Name);
  const auto HasAll = [](const auto &Longer, const auto &Shorter) {
    return Longer.size() <= Shorter.size() + 1 && Shorter.size() > 1 &&
           Longer.back() == Shorter.back() &&
           llvm::all_of(Shorter, [&](const std::string &Word) {
             return llvm::is_contained(Longer, Word);
           });
  };
  for (const Option &O : Build.Options)
    if (const std::vector<std::string> Others = wordsOf(O.Name);
        O.Declared && O.Name != Name &&
        (Name.equals_insensitive(O.Name) || isOneEditApart(Name, O.Name) ||
         HasAll(Words, Others) || HasAll(Others, Words)))
      return &O;
  return nullptr;
}

void checkBuild(Context &C, const BuildModel &Build) {
  Tree &Files = C.Subject.Code.Files;
  std::map<std::string, size_t> Reported;
  for (const IdleSetting &Idle : Build.System->idleSettings(Files, Build)) {
    const Suspect S(Idle.Where, Idle.Name + " has no effect");
    if (Idle.MayBeRead) {
      C.drop(S, ReadByUnreadCode);
      continue;
    }
    if (const auto [It, New] =
            Reported.try_emplace(Idle.Name, C.Results.Findings.size());
        !New) {
      addNote(C.Results.Findings[It->second], Idle.Where, "also passed here");
      C.drop(S, SameCause);
      continue;
    }
    const Option *Meant = optionMeant(Build, Idle.Name);
    Finding &F =
        C.report(Basis::Heuristic, {Idle.Where, Idle.Name.size()},
                 (Idle.IsDeclared ? "nothing reads the option " + Idle.Name
                                  : "no build file reads " + Idle.Name) +
                     ", so setting it has no effect" +
                     (Meant ? "; did you mean " + Meant->Name + "?" : ""));
    F.Subject = Idle.Name;
    F.Shares = {"idle settings in " + Idle.Where.File, FewFindings};
    if (Meant)
      F.Notes.push_back({Meant->Where, Meant->Name + " is declared here"});
  }
}

void run(Context &C) {
  for (const auto &Build : C.Subject.Builds)
    checkBuild(C, Build->Model);
}

const Registration Registered({
    .Id = "option-no-effect",
    .Finds = "an option, or a -D in a script, preset or CI job, that nothing "
             "reads",
    .Details = R"(
When an option is renamed or its last use is removed, the scripts and CI jobs that
pass it go on working. CMake only prints a warning at the end of its output, and
the job that was meant to test the GPU code builds for the CPU. Pass the option
that the build has, or remove the one that does nothing.

Scripts also configure other projects. So a `-D` counts only if it has the prefix
of this project's options, or starts with a word such as `USE` and stands beside
two of them. Printing an option with `message()` does not count as reading it.
It is a warning, since a parent project may read the variable.
)",
    .Bad = R"(
# CMakeLists.txt has the options DEMO_ENABLE_GPU and DEMO_ENABLE_MPI.
cmake -S . -B build -DDEMO_GPU=ON
)",
    .Good = R"(
cmake -S . -B build -DDEMO_ENABLE_GPU=ON
)",
    .Run = run,
    .Exemptions = {&ReadByUnreadCode},
});

} // namespace
} // namespace everyflag
