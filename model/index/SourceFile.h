// One source file with all of its arms: what can be known without the build.
//
//   #if A      opens arm 1
//   #elif B    opens arm 2, the next in the same chain
//   #ifdef C   opens arm 3, whose parent is arm 2
//   #endif
//   #endif
//
// Arm 0 is the whole file. Where an arm is compiled is for a Visit to say.

#ifndef EVERYFLAG_MODEL_INDEX_SOURCEFILE_H
#define EVERYFLAG_MODEL_INDEX_SOURCEFILE_H

#include "model/build/BuildModel.h"
#include "model/index/Token.h"

namespace everyflag {

inline constexpr uint32_t NoIndex = UINT32_MAX;

struct Directive {
  tok::PPKeywordKind Kind = tok::pp_not_keyword;
  /// From the `#` to the end of the last token.
  uint32_t Begin = 0, End = 0;
  /// The arm that it stands in; for `#if` and its kin, the arm that it opens.
  uint32_t Arm = 0;
  /// The tokens after the keyword.
  std::vector<Token> Operands;

  bool opensChain() const;
  bool continuesChain() const;
  Name macro() const {
    return !Operands.empty() && Operands[0].isWord() ? Operands[0].Word
                                                     : nullptr;
  }
};

/// A macro that a conditional directive names.
struct MacroTest {
  Token At;
  uint32_t Arm = 0;
  /// By `#ifdef` or `defined`, not by its value.
  bool ByDefined = false;
};

/// The text between two conditional directives. Arm 0 is the whole file.
struct Arm {
  uint32_t Parent = 0;
  /// The arm before it in the same chain, or 0.
  uint32_t Previous = 0;
  /// Directives.
  uint32_t Opener = NoIndex, Closer = NoIndex;
  /// A range of SourceFile::Tests.
  uint32_t FirstTest = 0, EndTest = 0;
  /// Whether it holds tokens outside directives and inner arms.
  bool HasCode = false;
  /// Whether it only keeps its text from being read twice.
  bool IsGuard = false;
};

class SourceFile {
public:
  /// \p Text must outlive the file and be followed by a null byte.
  SourceFile(Tokenizer &Words, std::string Path, llvm::StringRef Text);

  std::string Path;
  llvm::StringRef Text;
  /// The tokens outside directives, of all arms.
  std::vector<Token> Code;
  std::vector<Directive> Directives;
  std::vector<Arm> Arms;
  std::vector<MacroTest> Tests;
  /// Once this macro is defined, including the file does nothing. `#pragma
  /// once` has a name of its own that no source can spell.
  Name Guard = nullptr;
  bool PragmaOnce = false;
  /// Why the arms cannot be trusted, if the conditionals do not balance.
  std::optional<Unchecked> Damage;

  /// For a file that the build writes: its template, and for each line the
  /// template's.
  std::optional<Place> Template;
  std::vector<unsigned> TemplateLines;

  Place place(uint32_t Offset) const;
  uint32_t offsetOfLine(unsigned Line) const;
  /// Of the first token in Code that starts at \p Offset or later.
  uint32_t positionAt(uint32_t Offset) const {
    return llvm::partition_point(
               Code, [&](const Token &T) { return T.Offset < Offset; }) -
           Code.begin();
  }
  uint32_t armAt(uint32_t Offset) const;
  /// Whether \p Inner is \p Outer, or inside it.
  bool encloses(uint32_t Outer, uint32_t Inner) const;
  /// Code[Position]; past either end, the end of the file.
  const Token &token(uint32_t Position) const;
  /// The tokens of the statement or declaration, before Code[Position].
  llvm::ArrayRef<Token> leadUpTo(uint32_t Position) const;
  const Directive &opener(uint32_t Arm) const {
    return Directives[Arms[Arm].Opener];
  }
  llvm::ArrayRef<MacroTest> testsOf(uint32_t Arm) const;
  /// The directives inside \p Arm, those of inner arms too.
  llvm::ArrayRef<Directive> directivesIn(uint32_t Arm) const;
  /// The tokens inside \p Arm, those of inner arms too.
  llvm::ArrayRef<Token> codeIn(uint32_t Arm) const;
  struct Step {
    uint32_t Arm;
    /// Whether its test has to hold, rather than fail.
    bool Taken;
  };
  /// The arms whose tests decide \p Arm, from the inside out: it, those before
  /// it in its chain, and likewise for each arm around it.
  llvm::SmallVector<Step> stepsTo(uint32_t Arm) const;
  /// The arm after \p Arm in its chain, or 0.
  uint32_t nextInChain(uint32_t Arm) const;
  /// Whether the test is `#ifndef X`, `!X` or `!defined(X)`.
  bool isNegated(const MacroTest &Test) const;
  /// The tests that lead to \p Arm, as the source spells them.
  std::string spellCondition(uint32_t Arm) const;
  /// The macro X if \p Arm is opened by `#ifndef X` or `#if !defined(X)`.
  Name undefinedIn(uint32_t Arm) const;
  /// Whether some `#if` other than an include guard encloses \p Arm.
  bool isConditional(uint32_t Arm) const;
  /// The directive on one line, without comments.
  std::string spell(const Directive &D) const;

private:
  uint32_t addDirective(llvm::ArrayRef<Token> Line, uint32_t Current);
  void addTests(const Directive &D);
  void findGuards();
  const std::vector<uint32_t> &lineStarts() const;

  mutable std::vector<uint32_t> LineStarts;
};

/// \p Tokens with one space where the source has any.
std::string spell(llvm::ArrayRef<Token> Tokens);

} // namespace everyflag

#endif
