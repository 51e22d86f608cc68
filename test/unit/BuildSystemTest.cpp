// The answers of each build system through the common interface.

#include "model/build/BuildSystem.h"
#include "model/build/BuildRun.h"
#include "test/unit/Scripts.h"
#include <gmock/gmock.h>

using testing::ElementsAre;

namespace everyflag {
namespace {

TEST(BuildSystems, AreFoundByTheirFilesAndNames) {
  EXPECT_EQ(buildSystemOf("/p/CMakeLists.txt")->Name, "CMake");
  EXPECT_EQ(buildSystemOf("/p/GNUmakefile")->Name, "Make");
  EXPECT_EQ(buildSystemOf("/p/rules.mk"), nullptr);
  for (const BuildSystem *System : buildSystems())
    EXPECT_EQ(&BuildSystem::named(System->Name), System);
  EXPECT_FALSE(BuildModel().isRead());
}

TEST(BuildSystems, SpellTheCommandThatReproduces) {
  EXPECT_EQ((Invocation{buildSystemOf("CMakeLists.txt"),
                        "/p/CMakeLists.txt",
                        {{"GPUS", "a;b"}},
                        "app"}
                 .command("/p")),
            "d=$(mktemp -d) && cmake -S . -B \"$d\" '-DGPUS=a;b' && cmake "
            "--build \"$d\" --target app");
  EXPECT_EQ((Invocation{buildSystemOf("Makefile"),
                        "/p/-x/Makefile",
                        {{"A", "1"}, {"MAKECMDGOALS", "bench"}},
                        "a.o"}
                 .command("/p")),
            "make -C ./-x bench A=1");
}

TEST(BuildSystems, NameALibraryInTheirOwnWay) {
  const BuildSystem &CMake = *buildSystemOf("CMakeLists.txt"),
                    &Make = *buildSystemOf("Makefile");
  EXPECT_EQ(CMake.linkItemFor("cuda"), "CUDA::cuda_driver");
  EXPECT_EQ(CMake.linkItemFor("cublas"), "CUDA::cublas");
  EXPECT_EQ(Make.linkItemFor("nvml"), "-lnvidia-ml");
  EXPECT_EQ(Make.linkItemFor("hip"), "-lamdhip64");
}

TEST(BuildSystems, RunMakesTestsOnlyWithTheDefaultGoal) {
  Fixture F = makefile("a.o: a.cpp\ncheck: ; ./run\n");
  BuildRun Run;
  Run.Build = &F.build().Model;
  Run.Options = {{"A", "1"}};
  const BuildSystem &Make = *Run.Build->System;
  EXPECT_TRUE(Make.configureCommand(Run).empty());
  EXPECT_THAT(
      Make.testCommand(Run),
      ElementsAre("make", "-j", "1", "-f", "Makefile", "A=1", "--", "check"));
  Run.Options.emplace_back("MAKECMDGOALS", "bench");
  EXPECT_EQ(Make.buildCommand(Run).back(), "bench");
  EXPECT_TRUE(Make.testCommand(Run).empty());
}

TEST(BuildSystems, ReadOnlyTheFilesThatNoOtherBuildReads) {
  Fixture F = script("add_subdirectory(used)",
                     {{"used/CMakeLists.txt", "project(used)"},
                      {"part/CMakeLists.txt", "add_library(x)"},
                      {"demo/CMakeLists.txt", "project(demo)"},
                      {"Makefile", "all:\n"}});
  std::vector<std::string> Files;
  for (const auto &Build : F.project().Builds)
    Files.push_back(Build->Model.File);
  EXPECT_THAT(Files, ElementsAre("/p/CMakeLists.txt", "/p/demo/CMakeLists.txt",
                                 "/p/Makefile"));
}

} // namespace
} // namespace everyflag
