#include "checks/compile/Analyses.h"

namespace everyflag {
namespace {

void run(Context &C) {
  for (const auto &Build : C.Subject.Builds) {
    checkBuildFiles(C, *Build);
    checkMissingHeaders(C, *Build);
    checkAbsentFiles(C, *Build);
    checkMissingAliases(C, *Build);
    C.forEachFile(*Build, [&](const SourceFile &File) {
      if (Build->Index.claims(&File) && C.Subject.isAffected(File))
        checkSdkCalls(C, *Build, File);
      if (Build->Index.claims(&File) && File.Arms.size() > 1 &&
          !File.Template && C.Subject.isAffected(File)) {
        checkBrackets(C, *Build, File);
        checkRedeclarations(C, *Build, File);
      }
    });
  }
  checkWholeArms(C);
}

const Registration Registered({
    .Id = "compile-error",
    .Finds = "any other error that only some configurations have",
    .Details = R"(
A plain run looks for these kinds: a bracket that opens under one condition and
closes under another; a name that two arms declare together; a header or a listed
source that is missing; a name that nothing declares, or only a header that is not
included; a call with the wrong number of arguments; an override or a member's
definition with other parameters than its declaration; and, in a project that
ports itself with macros such as `#define hipFree cudaFree`, a name that has no
such macro. It also reports a syntax error in a CMake file that only some
configurations read.

With --staged or --since, Clang compiles all the code that the change affects, and
any error that the old revision does not have is reported. So is a common warning
that the project's -Werror stops at. With --deep it compiles every arm.

An error that a header which is not read may cause is listed under `unchecked`.
If the name looks like the project's own, it is a warning for a change or with
--deep, and otherwise a note.
)",
    .Bad = R"(
namespace demo {
#ifdef USE_GPU
void launch();
}
#endif
)",
    .Good = R"(
namespace demo {
#ifdef USE_GPU
void launch();
#endif
}
)",
    .Run = run,
    .AsksClang = true,
    .Sees = Directness::AnyError,
    .Exemptions = {&UnusualMachine, &MayBeGenerated, &DefaultConfiguration},
});

} // namespace
} // namespace everyflag
