#include "checks/compile/Analyses.h"

namespace everyflag {
namespace {

void run(Context &C) {
  for (const auto &Build : C.Subject.Builds) {
    checkMissingHeaders(C, *Build);
    checkMissingAliases(C, *Build);
    C.forEachFile(*Build, [&](const SourceFile &File) {
      if (Build->Index.claims(&File) && File.Arms.size() > 1 &&
          !File.Template && C.Subject.isAffected(File)) {
        checkBrackets(C, *Build, File);
        checkRedeclarations(C, *Build, File);
      }
    });
    if (C.Deep)
      checkWholeUnits(C, *Build);
  }
}

const Registration Registered({
    .Id = "compile-error",
    .Finds = "any other error that only some configurations have",
    .Details = R"(
It looks for four kinds: a bracket that opens under one condition and closes
under another; a name that two arms declare together; a header that is included
where the build does not provide it; and, in a project that ports itself with
macros such as `#define hipFree cudaFree`, a name that has no such macro. Move the
guard, or add the alias.

With --deep, Clang also parses each unit under a pairwise cover of the options
that it depends on, and the first error of a parse is reported. That takes about
as long as ten builds. A unit that includes a header which is not read is passed
over, as is an error on a line with an SDK's name in it.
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
    .Exemptions = {&UnusualMachine},
});

} // namespace
} // namespace everyflag
