#include "checks/Context.h"
#include "model/build/Unread.h"

using llvm::StringRef;

namespace everyflag {
namespace {

/// The line that includes the exported targets, where a search has to come
/// first.
Place placeIn(Tree &Files, const std::string &Config) {
  Place Result{Config, 1};
  unsigned Number = 0;
  for (const StringRef Line : llvm::split(
           llvm::expectedToOptional(Files.read(Config)).value_or(""), '\n'))
    if (++Number,
        Line.contains_insensitive("targets") && Line.contains(".cmake"))
      return {Config, Number};
  return Result;
}

void run(Context &C) {
  for (const auto &Build : C.Subject.Builds) {
    std::set<std::string> Reported;
    for (const UnfoundImport &I : Build->Model.UnfoundImports) {
      const Place Where = placeIn(C.Subject.Code.Files, I.Config.File);
      const Suspect S(Where, "the config can fail to find " + I.Package +
                                 " for " + I.Target);
      const auto Example = findWitness(Build->valid(), I.When);
      if (!Example || C.Subject.Code.Files.isVendored(I.Config.File))
        continue;
      Evidence Proof{Build.get(), I.When, *Example, nullptr, nullptr};
      Proof.RestsOn = Facts::Packages;
      Proof.AlsoUnread = unreadFor(Build->Model, I);
      if (C.dropIfUncertain(S, Proof))
        continue;
      Proof.avoidUnread();
      // A package that is built on the same libraries mostly does find them.
      if (const Uncertainties Doubts = Proof.grounds().Unread;
          !Doubts.empty()) {
        C.leaveOpen(S, Doubts.front().Reason);
        continue;
      }
      if (!Reported.insert(I.Package).second) {
        C.drop(S, SameCause);
        continue;
      }
      Finding &F =
          C.report(Proof, {Where, 1},
                   "the installed target " + I.Target + " links " + I.Import +
                       ", but this config does not find " + I.Package +
                       "; add find_dependency(" + I.Package + ")");
      // Each package is a finding of its own on the one line.
      F.Subject = I.Package;
      F.Shares = {"searches of " + I.Config.File, FewFindings};
      F.Notes.push_back(
          {I.Where, "it is exported with that link" +
                        (F.Condition == "always" ? "" : " if " + F.Condition)});
    }
  }
}

const Registration Registered({
    .Id = "missing-package-dependency",
    .Finds = "an exported link dependency that the installed package config "
             "does not find",
    .Details = R"(
The installed targets name another package's target, so `find_package` of this
project fails unless its user happens to have found that package first. The
project's own build never shows it. A static library exports its private links
too. Find the package in the config, under the option that links it.

The config runs in the user's project, where your options are not set: write
`if(@DEMO_CUDA@)`, not `if(DEMO_CUDA)`. If the config finds a package that is
not in [the table](../packages.md), which might find this one in turn, the question
is left open.
)",
    .Bad = R"(
# target_link_libraries(demo INTERFACE CUDA::cudart)
include("${CMAKE_CURRENT_LIST_DIR}/DemoTargets.cmake")
)",
    .Good = R"(
if(@DEMO_CUDA@)
  find_dependency(CUDAToolkit)
endif()
include("${CMAKE_CURRENT_LIST_DIR}/DemoTargets.cmake")
)",
    .Run = run,
    .Breaks = Breakage::Linking,
});

} // namespace
} // namespace everyflag
