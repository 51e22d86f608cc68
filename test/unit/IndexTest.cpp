// Includes, macros and names across the files of a build.

#include "test/unit/Scripts.h"
#include <gmock/gmock.h>

using testing::ElementsAre;

namespace everyflag {
namespace {

TEST(Includes, InQuotesLookBesideTheFileFirst) {
  const auto With = [](const std::string &Line) {
    return script("target_include_directories(t PRIVATE inc)",
                  {{"a.cpp", Line}, {"x.h", "beside\n"}, {"inc/x.h", "far\n"}});
  };
  const auto IsBuilt = [](Fixture F, llvm::StringRef Path) {
    return F.build().Index.claims(F.build().Index.Scope.load(Path));
  };
  EXPECT_TRUE(IsBuilt(With("#include \"x.h\"\n"), "/p/x.h"));
  EXPECT_FALSE(IsBuilt(With("#include \"x.h\"\n"), "/p/inc/x.h"));
  EXPECT_TRUE(IsBuilt(With("#include <x.h>\n"), "/p/inc/x.h"));
  EXPECT_FALSE(IsBuilt(With("#include <x.h>\n"), "/p/x.h"));
}

TEST(Includes, TakeTheFirstFolderOfEachConfiguration) {
  Fixture F =
      script("target_include_directories(t PRIVATE $<$<BOOL:${A}>:/p/one> two)",
             {{"a.cpp", "#include <x.h>\n"},
              {"one/x.h", "first\n"},
              {"two/x.h", "second\n"}});
  EXPECT_EQ(F.compiled("first"), "A");
  EXPECT_EQ(F.compiled("second"), "!A");
}

TEST(Includes, CanBeForcedByTheCommand) {
  Fixture F = script(
      "if(B)\ntarget_compile_options(t PRIVATE -include /p/x.h)\nendif()",
      {{"a.cpp", "#ifdef FORCED\nhere\n#endif\n"},
       {"x.h", "#define FORCED\n"}});
  EXPECT_EQ(F.compiled("here"), "B");
}

TEST(Includes, AreSortedByWhoHasTheHeader) {
  Fixture F = source("#include <vector>\n#include <cuda.h>\n#include "
                     "<mpi.h>\n#include \"x.h\"",
                     {{"x.h", ""}});
  std::vector<HeaderKind> Kinds;
  for (const Inclusion &I : F.build().Index.compilations()[0].Root->Inclusions)
    Kinds.push_back(I.Found->Kind);
  EXPECT_THAT(Kinds, ElementsAre(HeaderKind::System, HeaderKind::Vendor,
                                 HeaderKind::Absent, HeaderKind::Project));
}

TEST(Macros, OnTheCommandLineApplyInOrder) {
  Fixture F =
      script("target_compile_options(t PRIVATE -DX $<$<BOOL:${A}>:-UX>)",
             {{"a.cpp", "#if X == 1\nhere\n#endif\n"}});
  EXPECT_EQ(F.compiled("here"), "!A");
}

TEST(Macros, HaveParametersOnlyIfTheBracketTouches) {
  Tokenizer Words;
  const Macro Function = parseMacro(Words.split("F(a, ...) a"), Words);
  EXPECT_TRUE(Function.IsFunction && Function.IsVariadic);
  EXPECT_EQ(Function.Parameters.size(), 2U);
  const Macro Object = parseMacro(Words.split("F (a) a"), Words);
  EXPECT_FALSE(Object.IsFunction);
  EXPECT_EQ(Object.Body.size(), 4U);
}

TEST(Macros, ThatNothingDefinesAreTheUsersOrUnknown) {
  Fixture F =
      source("#define OWN 1\n#if OWN || USE_FAST || OTHERLIB_LEVEL\n#endif");
  const auto OwnerOf = [&](llvm::StringRef Word) {
    return F.build().Index.Scope.outsideOwner(
        F.project().Code.Words.name(Word));
  };
  EXPECT_EQ(OwnerOf("OWN"), std::nullopt);
  EXPECT_EQ(OwnerOf("USE_FAST"), VariableKind::Switch);
  EXPECT_EQ(OwnerOf("OTHERLIB_LEVEL"), VariableKind::Unknown);
}

TEST(IfExpression, HasThePrecedenceOfC) {
  EXPECT_EQ(whenCompiled("", "1 << 2 + 1 == 8"), "always");
  EXPECT_EQ(whenCompiled("", "A || B && 0"), "A");
  EXPECT_EQ(whenCompiled("", "(A | 2 ^ 3 & 1) == 3"), "always");
  EXPECT_EQ(whenCompiled("", "A ? 0 : B ? 1 : 0"), "!A && B");
}

TEST(IfExpression, ReadsLiteralsInEachBase) {
  EXPECT_EQ(whenCompiled("", "010 + 0x10 + 0b10 == 26L"), "always");
  EXPECT_EQ(whenCompiled("", "-7 / 2 == -3 && -7 % 2 == -1 && ~0 == -1"),
            "always");
}

TEST(IfExpression, DoesNotExpandTheOperandOfDefined) {
  EXPECT_EQ(whenCompiled("#define X Y\n#undef Y", "defined(X) && !defined Y"),
            "always");
}

TEST(IfExpression, TakesOnlyTheFirstArmThatHolds) {
  Fixture F = source("#if A\none\n#elif A || B\ntwo\n#else\nthree\n#endif");
  EXPECT_EQ(F.compiled("two"), "!A && B");
  EXPECT_EQ(F.compiled("three"), "!A && !B");
}

/// The uses of \p Word in a.cpp that need a look.
std::vector<Use> usesOf(Fixture &F, llvm::StringRef Word) {
  std::vector<Use> Result;
  llvm::copy_if(F.project().names().uses(*F.project().Code.load("/p/a.cpp")),
                std::back_inserter(Result),
                [&](const Use &U) { return U.Word->getName() == Word; });
  return Result;
}

TEST(Names, AreUsesOnlyIfTheirDeclarationCanBeOff) {
  Fixture F = source(
      "int plain;\n#if A\nint pool;\n#endif\nint f() { return plain + pool; }");
  EXPECT_TRUE(usesOf(F, "plain").empty());
  const std::vector<Use> Uses = usesOf(F, "pool");
  ASSERT_EQ(Uses.size(), 1U);
  EXPECT_EQ(Uses[0].Others->size(), 1U);
}

TEST(Names, AreUsedThroughMacros) {
  Fixture F = source("#if A\nint pool;\n#endif\n#define GET() pool\nint f() { "
                     "return GET(); }");
  const std::vector<Use> Uses = usesOf(F, "pool");
  ASSERT_EQ(Uses.size(), 1U);
  EXPECT_EQ(Uses[0].Through.size(), 1U);
}

TEST(Names, KnowWhichMacrosDropAnArgument) {
  Fixture F = source("#if A\n#define LOG(x, y) f(x, y)\n#else\n#define LOG(x, "
                     "y) f(x)\n#endif");
  const Name Log = F.project().Code.Words.name("LOG");
  EXPECT_TRUE(F.project().names().dropping(Log, 0).empty());
  EXPECT_EQ(F.project().names().dropping(Log, 1).size(), 1U);
}

} // namespace
} // namespace everyflag
