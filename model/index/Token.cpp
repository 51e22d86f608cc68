#include "model/index/Token.h"

#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Triple.h"

using llvm::StringRef;

namespace everyflag {

static clang::LangOptions newestCxx() {
  clang::LangOptions Result;
  std::vector<std::string> Includes;
  clang::LangOptions::setLangDefaults(Result, clang::Language::CXX,
                                      llvm::Triple(), Includes,
                                      clang::LangStandard::lang_gnucxx20);
  Result.CXXOperatorNames = true;
  Result.DollarIdents = true;
  return Result;
}

Tokenizer::Tokenizer() : Language(newestCxx()), Words(Language) {}

static std::string withoutContinuations(StringRef Text) {
  std::string Result;
  for (StringRef Line : llvm::split(Text, '\n')) {
    if (Line.rtrim().ends_with('\\'))
      Line = Line.rtrim().drop_back();
    Result += Line;
  }
  return Result;
}

std::vector<Token> Tokenizer::split(StringRef Text) {
  clang::Lexer Lexer(clang::SourceLocation(), Language, Text.begin(),
                     Text.begin(), Text.end());
  std::vector<Token> Result;
  clang::Token Raw;
  for (Lexer.LexFromRawLexer(Raw); Raw.isNot(tok::eof);
       Lexer.LexFromRawLexer(Raw)) {
    const StringRef Spelling(Lexer.getBufferLocation() - Raw.getLength(),
                             Raw.getLength());
    const Name Word = Raw.needsCleaning() ? name(withoutContinuations(Spelling))
                                          : name(Spelling);
    const StringRef Start =
        Raw.needsCleaning() ? Spelling.ltrim("\\\r\n") : Spelling;
    Result.push_back(
        {Word, static_cast<uint32_t>(Start.begin() - Text.begin()),
         Raw.is(tok::raw_identifier) ? Word->getTokenID() : Raw.getKind(),
         Raw.isAtStartOfLine(), Raw.hasLeadingSpace()});
  }
  return Result;
}

std::vector<std::string> wordsOf(StringRef Identifier) {
  std::vector<std::string> Result;
  char Before = '_';
  for (const auto [Index, C] : llvm::enumerate(Identifier)) {
    const bool BeforeLower =
        Index + 1 < Identifier.size() && llvm::isLower(Identifier[Index + 1]);
    if (C != '_') {
      if (Before == '_' ||
          (llvm::isUpper(C) && (llvm::isLower(Before) || BeforeLower)))
        Result.emplace_back();
      Result.back() += llvm::toLower(C);
    }
    Before = C;
  }
  return Result;
}

} // namespace everyflag
