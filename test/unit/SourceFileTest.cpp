// The tokens, arms and brackets of one file, with no build.

#include "model/index/Brackets.h"
#include "llvm/ADT/StringExtras.h"
#include <gmock/gmock.h>

using testing::ElementsAre;

namespace everyflag {
namespace {

class Lexed : public testing::Test {
protected:
  const SourceFile &lex(llvm::StringRef Text) {
    return File.emplace(Words, "a.h", Text);
  }
  uint32_t armOf(llvm::StringRef Word) {
    return File->armAt(File->Text.find(Word));
  }
  std::string tokens(llvm::StringRef Text) {
    return llvm::join(
        llvm::map_range(lex(Text).Code, std::mem_fn(&Token::text)), "|");
  }

  Tokenizer Words;
  std::optional<SourceFile> File;
};

TEST_F(Lexed, DropsCommentsAndJoinsContinuedLines) {
  EXPECT_EQ(tokens("a /* b */ c\\\nd // e\n->f"), "a|cd|->|f");
}

TEST_F(Lexed, SeesNoDirectiveInsideAStringOrAComment) {
  EXPECT_TRUE(
      lex("auto s = R\"(\n#if A\n)\";\n/*\n#endif\n*/").Directives.empty());
  EXPECT_EQ(lex("  /**/ # /**/ define X\n").Directives.size(), 1U);
}

TEST_F(Lexed, LinksTheArmsOfAChain) {
  const SourceFile &F = lex(
      "#if A\none\n#elif B\n#ifdef C\ntwo\n#endif\n#else\nthree\n#endif\nrest");
  const uint32_t Elif = F.Arms[armOf("two")].Parent;
  EXPECT_EQ(F.nextInChain(armOf("one")), Elif);
  EXPECT_EQ(F.Arms[armOf("three")].Previous, Elif);
  EXPECT_EQ(armOf("rest"), 0U);
  EXPECT_FALSE(F.Arms[Elif].HasCode);
  EXPECT_TRUE(F.encloses(Elif, armOf("two")));
  EXPECT_FALSE(F.encloses(armOf("one"), armOf("two")));
}

TEST_F(Lexed, TellsATestOfPresenceFromOneOfValue) {
  const SourceFile &F = lex("#if !defined(A) && B > 1\n#endif");
  ASSERT_EQ(F.Tests.size(), 2U);
  EXPECT_TRUE(F.Tests[0].ByDefined);
  EXPECT_EQ(F.Tests[1].At.text(), "B");
  EXPECT_FALSE(F.Tests[1].ByDefined);
}

TEST_F(Lexed, HasAGuardOnlyIfItHoldsTheWholeFile) {
  EXPECT_EQ(lex("// c\n#if !defined(H)\n#define H\nx\n#endif\n").Guard,
            Words.name("H"));
  EXPECT_FALSE(File->isConditional(armOf("x")));
  EXPECT_EQ(lex("#ifndef H\n#define H\n#endif\nx").Guard, nullptr);
  EXPECT_TRUE(lex("#pragma once\n").PragmaOnce);
}

TEST_F(Lexed, IsDamagedWhereItsConditionalsDoNotBalance) {
  EXPECT_EQ(lex("x\n#if A\n").Damage.value_or(Unchecked()).Where.Line, 2U);
  EXPECT_TRUE(lex("#endif\n").Damage);
  EXPECT_FALSE(lex("#if A\n#else\n#endif").Damage);
}

TEST_F(Lexed, CountsLinesAndColumnsFromOne) {
  const SourceFile &F = lex("a\r\n  b\n");
  EXPECT_EQ(F.place(F.Code[1].Offset), (Place{"a.h", 2, 3}));
  EXPECT_EQ(F.offsetOfLine(2), 3U);
}

TEST_F(Lexed, LetsBracketsOfTwoArmsShareACloser) {
  EXPECT_THAT(matchBrackets(lex("#if A\n{\n#else\n{\n#endif\n( ) }")),
              ElementsAre(4, 4, 3, NoIndex, NoIndex));
}

TEST(Identifiers, FallIntoWords) {
  EXPECT_THAT(wordsOf("isGPUBacked"), ElementsAre("is", "gpu", "backed"));
  EXPECT_THAT(wordsOf("USE_CUDA"), ElementsAre("use", "cuda"));
}

} // namespace
} // namespace everyflag
