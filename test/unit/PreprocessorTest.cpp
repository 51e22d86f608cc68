#include "test/unit/Scripts.h"
#include <gmock/gmock.h>

using testing::Contains;
using testing::HasSubstr;

namespace everyflag {
namespace {

TEST(Preprocessor, Arithmetic) {
  EXPECT_EQ(whenCompiled("", "A + B == 1"), "(A && !B) || (!A && B)");
  EXPECT_EQ(whenCompiled("", "(A ? 0x10 : -1) > 'a' - 90 and not B"),
            "A && !B");
  EXPECT_EQ(whenCompiled("#define N 1 + A", "N * 2 == 3"), "A");
  EXPECT_EQ(whenCompiled("", "1 / 0 || 1'000UL == 1000"), "always");
}

TEST(Preprocessor, ConditionalMacros) {
  EXPECT_EQ(whenCompiled("#if A\n#define N 4\n#else\n#define N (2 + B)\n#endif",
                         "N > 2"),
            "A || B");
  EXPECT_EQ(whenCompiled("#define X\n#if B\n#undef X\n#endif", "defined X"),
            "!B");
  EXPECT_EQ(whenCompiled("#define X X", "X"), "never");
  EXPECT_EQ(whenCompiled("#define X true", "X && !false && A"), "A");
}

TEST(Preprocessor, FunctionLikeMacros) {
  EXPECT_EQ(whenCompiled("#define BOTH(x, y) ((x) && (y))\n#define ALIAS BOTH",
                         "ALIAS(A, BOTH(B, 1))"),
            "A && B");
  EXPECT_EQ(whenCompiled("#define ON(x) FEATURE_##x\n#define FEATURE_ZIP B",
                         "ON(ZIP)"),
            "B");
  EXPECT_EQ(
      whenCompiled(
          "#define SECOND(a, b, ...) b\n#define PICK(...) SECOND(__VA_ARGS__)",
          "PICK(A, B, 0, 0)"),
      "B");
}

TEST(Preprocessor, TheMachine) {
  EXPECT_EQ(whenCompiled("", "defined(_WIN32)"), "platform=Windows");
  EXPECT_EQ(
      whenCompiled("#include <cuda_runtime.h>", "CUDART_VERSION >= 12020"),
      "CUDA >= 12.2");
  EXPECT_EQ(whenCompiled("#include <hip/hip_runtime.h>",
                         "HIP_VERSION_MAJOR * 100 + HIP_VERSION_MINOR < 602"),
            "ROCm < 6.2");
  EXPECT_EQ(whenCompiled("", "defined(__CUDACC__) || defined(__FreeBSD__)"),
            "never");
  EXPECT_EQ(
      whenCompiled("", "__has_include(\"a.cpp\") && __has_include(<zip.h>)"),
      "has zip.h");
}

TEST(Preprocessor, GuardedHeadersAreReadOncePerConfiguration) {
  for (const std::string Guard :
       {"#pragma once\n#if 1\n", "#ifndef H\n#define H\n"}) {
    Fixture F = source(
        "#if A\n#include \"h.h\"\n#endif\n#define LATE\n#if B\n#include "
        "\"h.h\"\n#endif",
        {{"h.h",
          Guard +
              "#include \"h.h\"\nany\n#ifdef LATE\nlate\n#endif\n#endif\n"}});
    EXPECT_EQ(F.compiled("any"), "A || B");
    EXPECT_EQ(F.compiled("late"), "!A && B");
  }
}

TEST(Preprocessor, AHeaderIsWalkedOnceForAllWhoReachItAlike) {
  Fixture F =
      source("#if A\n#include \"x.h\"\n#endif\n#if B\n#include "
             "\"y.h\"\n#endif\n#include \"core.h\"\n#if CORE\nhere\n#endif",
             {{"x.h", "#include \"core.h\"\n"},
              {"y.h", "#include \"core.h\"\n"},
              {"core.h", "#pragma once\n#define CORE 1\n"}});
  EXPECT_EQ(F.compiled("here"), "always");
  SourceIndex &Index = F.build().Index;
  EXPECT_EQ(Index.visitsOf(Index.Scope.load("/p/core.h")).size(), 1U);
}

TEST(Preprocessor, AFileThatIsWrittenTwiceAlikeIsReadOnce) {
  Fixture F({{"CMakeLists.txt", R"(project(p CXX)
option(A "" ON)
configure_file(a.cpp.in a.cpp)
if(A)
  configure_file(a.cpp.in a.cpp)
endif()
add_executable(p ${PROJECT_BINARY_DIR}/a.cpp))"},
             {"a.cpp.in", "#define ONE 1\nint one = ONE;\n"}});
  const auto Written = F.build().Index.Scope.generated();
  ASSERT_EQ(Written.size(), 1U);
  EXPECT_EQ(Written.front()->Text.count("#define ONE"), 1U);
}

TEST(Preprocessor, ComputedIncludes) {
  Fixture F = source(
      "#if A\n#define H \"x.h\"\n#else\n#define H <vector>\n#endif\n#include H",
      {{"x.h", "here\n"}});
  EXPECT_EQ(F.compiled("here"), "A");
}

TEST(Preprocessor, RefusesWhatWouldNotEnd) {
  std::string Bomb = "#define M0 1\n";
  for (int I = 1; I < 40; ++I)
    Bomb += "#define M" + std::to_string(I) + " M" + std::to_string(I - 1) +
            " + M" + std::to_string(I - 1) + "\n";
  EXPECT_THAT(source(Bomb + "#if M39\n#endif").skipped(),
              Contains(HasSubstr("cannot be evaluated")));
  EXPECT_THAT(source("#if " + std::string(100000, '(') + "\n#endif").skipped(),
              Contains(HasSubstr("cannot be evaluated")));
  EXPECT_EQ(
      source("#include \"a.cpp\"\n#include \"a.cpp\"\nhere").compiled("here"),
      "always");
}

} // namespace
} // namespace everyflag
