#include "test/unit/Scripts.h"
#include <gmock/gmock.h>

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

namespace everyflag {
namespace {

TEST(CMake, Conditions) {
  EXPECT_EQ(when("", "A AND NOT (B OR 0)"), "A && !B");
  EXPECT_EQ(when("set(V 1.10.2)", "V VERSION_GREATER 1.9"), "always");
  EXPECT_EQ(when("set(V x-NOTFOUND)", "V"), "never");
  EXPECT_EQ(when("set(N A)", "${N}"), "A");
  EXPECT_EQ(when("if(A)\nset(V 1)\nendif()", "DEFINED V"), "A");
  EXPECT_EQ(when("if(A)\nadd_library(u b.cpp)\nendif()", "TARGET u"), "A");
  EXPECT_EQ(when("", "WIN32"), "platform=Windows");
  EXPECT_EQ(when("", "EXISTS ${PROJECT_SOURCE_DIR}/b.cpp"), "always");
}

TEST(CMake, ATypeHasASizeOnlyIfItExists) {
  const std::string Check = "check_type_size(long SIZE)";
  EXPECT_NE(when(Check, "SIZE EQUAL 8"), "never");
  EXPECT_EQ(when(Check, "SIZE EQUAL 8 AND NOT HAVE_SIZE"), "never");
}

TEST(CMake, CachingWhatTheUserPassedKeepsTheDefault) {
  EXPECT_THAT(script("if(NOT DEFINED USE_GPU)\n"
                     "  set(USE_GPU OFF CACHE BOOL \"\")\n"
                     "else()\n"
                     "  set(USE_GPU \"${USE_GPU}\" CACHE BOOL \"\")\n"
                     "endif()")
                  .options(),
              testing::Contains("USE_GPU=OFF|ON"));
}

TEST(CMake, ListsAndStrings) {
  const std::string List = "set(L)\nif(A)\nlist(APPEND L "
                           "a)\nendif()\nif(B)\nlist(APPEND L b)\nendif()\n";
  EXPECT_EQ(when(List, "b IN_LIST L"), "B");
  EXPECT_EQ(when(List + "list(LENGTH L N)", "N EQUAL 2"), "A && B");
  EXPECT_EQ(when(List + "list(APPEND L c)\nlist(GET L 0 F)", "F STREQUAL b"),
            "!A && B");
  EXPECT_EQ(when(List + "list(REMOVE_ITEM L a)", "L"), "B");
  EXPECT_EQ(
      when(List + "string(REPLACE \";\" \"-\" S \"${L}\")", "S STREQUAL a-b"),
      "A && B");
  EXPECT_EQ(when("string(REGEX REPLACE \"v([0-9]+).*\" \"\\\\1\" S "
                 "v12.3)\nmath(EXPR S \"${S} * 2\")",
                 "S EQUAL 24"),
            "always");
}

TEST(CMake, ManyConditionalAppendsStayCheap) {
  std::string Code;
  for (int I = 0; I < 100; ++I)
    Code += "option(O" + std::to_string(I) + " \"\" OFF)\nif(O" +
            std::to_string(I) + ")\nset(L ${L} -DD" + std::to_string(I) +
            ")\nendif()\n";
  std::string Glued;
  for (int I = 0; I < 100; ++I)
    Glued += "if(O" + std::to_string(I) + ")\nset(G \"${G};x" +
             std::to_string(I) + "\")\nendif()\n";
  EXPECT_EQ(when(Code + Glued + "list(FIND G x57 At)", "NOT At EQUAL -1"),
            "O57");
  EXPECT_EQ(
      script(
          Code +
          "target_compile_options(t PRIVATE $<$<COMPILE_LANGUAGE:CXX>:${L}>)")
          .defines("a.cpp", "D57=1"),
      "O57");
  EXPECT_EQ(
      script(Code + "string(REPLACE \";\" \" \" CMAKE_CXX_FLAGS \"${L}\")")
          .defines("a.cpp", "D57=1"),
      "O57");
}

TEST(CMake, FunctionsMacrosAndLoops) {
  EXPECT_EQ(
      when("function(f out)\nif(A)\nreturn()\nendif()\nset(${out} 1 "
           "PARENT_SCOPE)\nset(W 1)\nendfunction()\nset(V 0)\nset(W 0)\nf(V)",
           "V OR W"),
      "!A");
  EXPECT_EQ(when("macro(m name)\nset(V ${${name}})\nendmacro()\nm(B)", "V"),
            "B");
  EXPECT_EQ(when("foreach(o A B)\nif(${o})\nset(V "
                 "${o})\nbreak()\nendif()\nendforeach()",
                 "V STREQUAL \"B\""),
            "!A && B");
  EXPECT_EQ(
      when("function(f)\ncmake_parse_arguments(P FLAG ONE MANY ${ARGN})\nset(V "
           "${P_ONE} PARENT_SCOPE)\nendfunction()\nf(MANY x y ONE ${A} FLAG)",
           "V"),
      "A");
}

TEST(CMake, Options) {
  EXPECT_THAT(
      script("set(G none CACHE STRING \"\")\nif(G STREQUAL cuda)\nelseif(G "
             "STREQUAL hip)\nendif()\nset(SDK_DIR /opt CACHE PATH \"\")")
          .options(),
      ElementsAre("A=OFF|ON", "B=OFF|ON", "G=none|cuda|hip"));
  EXPECT_EQ(when("include(CMakeDependentOption)\ncmake_dependent_option(C \"\" "
                 "ON \"A;NOT B\" OFF)",
                 "C AND (B OR NOT A)"),
            "never");
  // A value that a variable holds is not an option of that name.
  EXPECT_EQ(
      script("set(V HIP)\nif(${V} STREQUAL HIP)\nendif()").options().size(),
      2U);
}

TEST(CMake, RefusalsAndProbes) {
  EXPECT_EQ(script("if(A AND B)\nmessage(FATAL_ERROR no)\nendif()").refused(),
            "A && B");
  EXPECT_EQ(script("if(A)\nfind_package(Zip REQUIRED)\nendif()").refused(),
            "A && !found(Zip)");
  EXPECT_EQ(when("find_package(Zip)", "Zip_FOUND"), "found(Zip)");
  EXPECT_EQ(when("find_package(CUDAToolkit REQUIRED)",
                 "CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.2"),
            "CUDA >= 12.2");
}

TEST(CMake, UsageRequirements) {
  Fixture F = script("add_subdirectory(sub)\nif(B)\ntarget_link_libraries(t "
                     "PRIVATE p::u)\nendif()",
                     {{"sub/CMakeLists.txt",
                       "add_library(u ../b.cpp)\nadd_library(p::u ALIAS u)\n"
                       "target_compile_definitions(u PRIVATE OWN PUBLIC "
                       "$<$<BOOL:${A}>:SHARED>)"}});
  EXPECT_EQ(F.defines("a.cpp", "SHARED=1"), "A && B");
  EXPECT_EQ(F.defines("a.cpp", "OWN=1"), "never");
  EXPECT_EQ(F.defines("b.cpp", "SHARED=1"), "A");
}

TEST(CMake, SourcesAndLanguages) {
  EXPECT_EQ(script("file(GLOB S *.cpp)\nif(A)\nadd_library(u ${S})\nendif()")
                .built("b.cpp"),
            "A");
  EXPECT_EQ(script("if(B)\nset_source_files_properties(a.cpp PROPERTIES "
                   "LANGUAGE CUDA)\nendif()")
                .usesNvcc("a.cpp"),
            "B");
}

TEST(CMake, Templates) {
  Fixture F = script(
      "if(A)\nset(N 3)\nelse()\nset(N 1)\nendif()\nconfigure_file(c.in "
      "c.h)\ninclude_directories(${PROJECT_BINARY_DIR})",
      {{"c.in", "#cmakedefine A\n#cmakedefine01 B\n#define N @N@\n#if ${N} == "
                "1\n#define ONE\n#endif\n"},
       {"a.cpp", "#include <c.h>\n#if defined(A) && !B\nfirst\n#endif\n#if N > "
                 "2\nsecond\n#endif\n#ifdef ONE\nthird\n#endif\n"}});
  EXPECT_EQ(F.compiled("first"), "A && !B");
  EXPECT_EQ(F.compiled("second"), "A");
  EXPECT_EQ(F.compiled("third"), "!A");
}

TEST(CMake, StandsInForAnAbsentBlt) {
  Fixture F = script(
      "include(blt/SetupBLT.cmake)\nset(D)\n"
      "if(ENABLE_CUDA)\nset(D cuda)\nendif()\n"
      "blt_add_library(NAME u SOURCES b.cpp DEFINES OWN DEPENDS_ON ${D})");
  EXPECT_THAT(F.options(), Contains("ENABLE_HIP=OFF|ON"));
  EXPECT_EQ(F.defines("b.cpp", "OWN=1"), "always");
  EXPECT_EQ(F.usesNvcc("b.cpp"), "ENABLE_CUDA");
  EXPECT_EQ(F.usesNvcc("a.cpp"), "never");
}

TEST(CMake, EachProbeIsItsOwnQuestion) {
  EXPECT_NE(when("include(CheckIncludeFile)\ncheck_include_file(x.h X)\n"
                 "check_include_file(z.h Z)",
                 "X AND NOT Z"),
            "never");
}

TEST(CMake, SaysWhatItCannotRead) {
  EXPECT_THAT(script("mystery(V)").skipped(),
              Contains(HasSubstr("mystery() is not known")));
  EXPECT_THAT(when("mystery(V)", "V"), HasSubstr("V"));
  EXPECT_THAT(script("set(V \"open").Failure, HasSubstr("CMakeLists.txt:5: "));
  EXPECT_THAT(script("function(f)\nf()\nendfunction()\nf()").skipped(),
              Contains(HasSubstr("nested too deeply")));
  EXPECT_THAT(
      script("find_package(Z)\nfunction(f l)\nget_target_property(n ${l} "
             "INTERFACE_LINK_LIBRARIES)\nf(${n})\nf(${n})\nendfunction()\nf(${"
             "Z_LIBRARY})")
          .skipped(),
      Contains(HasSubstr("recursion is not followed")));
  EXPECT_THAT(script("while(1)\nendwhile()").skipped(),
              Contains(HasSubstr("iterations only")));
}

} // namespace
} // namespace everyflag
