// Reads GNU makefiles in all configurations at once, executing nothing.

#ifndef EVERYFLAG_MODEL_BUILD_MAKE_READER_H
#define EVERYFLAG_MODEL_BUILD_MAKE_READER_H

#include "model/build/make/Rules.h"
#include "model/build/make/Variables.h"

namespace everyflag::make {

/// In the order in which make looks for them.
inline constexpr std::array<llvm::StringLiteral, 3> DefaultMakefiles{
    "GNUmakefile", "makefile", "Makefile"};

/// Reads the build into R.Model.
void read(Reading &R);

/// One run of make: its variables and rules.
class Reader {
public:
  Reader(Reading &R, std::string Folder, unsigned Level);

  Reading &R;
  /// The working directory.
  const std::string Folder;
  /// How many makes have started this one.
  const unsigned Level;
  Variables Vars;
  Rules Graph;
  /// What may have set any of the variables, here or in a make above.
  Uncertainties Unread;

  /// Lists text that is not read. It could have changed all commands of this
  /// make, and could have had rules for further sources.
  void skipText(const llvm::Twine &Reason,
                std::optional<Limit> Reached = std::nullopt);

  void readFile(llvm::StringRef Path);
  /// \p Counted says that the text's lines are those of the current file.
  void readText(llvm::StringRef Text, bool Counted);

  /// The words that \p Text expands to.
  Value expand(llvm::StringRef Text);
  /// A reference to a fresh variable that holds \p Words.
  std::string hide(const Value &Words);
  /// Whether the argument of an `$(eval)` is being expanded.
  bool InEval = false;
  Value valueOf(llvm::StringRef Name, bool Tested = false);
  /// \p Text is the inside of `$(...)`. Nothing if it is no function call.
  std::optional<Value> callFunction(llvm::StringRef Text);
  /// \p Text is what follows the name, which is each of \p Names.
  void assign(const Value &Names, llvm::StringRef Operator,
              llvm::StringRef Text, bool Override);
  void when(Cond If, llvm::function_ref<void()> Body);

private:
  Value reference(llvm::StringRef Inside);

  unsigned Depth = 0;
  /// The variables whose expansion has gone too deep.
  llvm::StringSet<> Endless;
  llvm::StringSet<> Expanding;
};

/// The first of \p Characters that is outside any `$(...)`; with \p
/// Parentheses, outside plain parentheses too.
size_t findOutside(llvm::StringRef Text, llvm::StringRef Characters,
                   bool Parentheses = false);

/// The part of \p Word that the `%` of \p Pattern stands for, if it matches.
std::optional<llvm::StringRef> matchPattern(llvm::StringRef Pattern,
                                            llvm::StringRef Word);
std::string fillPattern(llvm::StringRef Pattern, llvm::StringRef Stem);
/// A target as make names it, without a leading `./`.
std::string normalName(llvm::StringRef Target);
Value substitutePattern(Reading &R, const Value &From, const Value &To,
                        const Value &Words);

/// Adds the units that making \p Goals compiles. Where there is no goal, the
/// default one is made.
void makeGoals(Reader &M, const Value &Goals);
/// The targets that compile something which the default goal may not: at most
/// one more than Limit::MakeGoals.
std::vector<std::string> findOtherGoals(Reader &M);
/// Reads one line of a recipe, already expanded.
void readCommands(Reader &M, llvm::StringRef Target, const Value &Words);
/// Reads a command of a compiler or of `ar` as one that makes a binary.
void readLink(Reader &M, llvm::StringRef Target, const Value &Program,
              const Value &Arguments);
/// Replaces the archives and shared libraries that binaries name by their
/// contents.
void joinBinaries(Reading &R);

} // namespace everyflag::make

#endif
