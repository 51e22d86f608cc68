// Stand-ins, inside a string, for text that reading the build cannot give.
//
// After `ARCH := $(shell detect)`, the flag `-arch=sm_$(ARCH)` is the text
// "-arch=sm_" and a symbol. Whether ARCH equals 80 is then a variable of the
// logic, and both arms of that test are read.
//
// A splice is a symbol for text that is known, but conditional. Ten conditional
// appends to one string of flags are ten splices, and not 1,024 strings.

#ifndef EVERYFLAG_MODEL_BUILD_SYMBOLS_H
#define EVERYFLAG_MODEL_BUILD_SYMBOLS_H

#include "model/build/Survey.h"
#include "model/build/Value.h"

namespace everyflag {

/// A symbol is its number between two control characters, so it passes through
/// concatenation, lists and changes of case. A question about a string that
/// holds one is answered by a variable, the same one each time.
class Symbols {
public:
  static constexpr char Open = '\x01', Close = '\x02';

  struct Symbol {
    std::string Name;
    VariableKind Kind = VariableKind::Unknown;
    bool UsuallySet = false;
    /// For a survey's placeholder, where its uses are recorded.
    Usage *Placeholder = nullptr;
    /// For a splice, the conditional text that it stands for.
    std::optional<Value> Splice = std::nullopt;
    /// Whether the splice is a list inside a generator expression.
    bool IsList = false;
  };

  explicit Symbols(Logic &L) : L(L) {}

  static bool in(llvm::StringRef Text) { return Text.contains(Open); }
  /// Calls \p Visit on each run of plain text, with null, and each symbol.
  void
  scan(llvm::StringRef Text,
       llvm::function_ref<void(llvm::StringRef, const Symbol *)> Visit) const;
  /// The symbol that \p Text consists of, if any.
  const Symbol *lone(llvm::StringRef Text) const;
  bool hasSplice(llvm::StringRef Text) const;

  std::string probe(const llvm::Twine &Name, bool UsuallySet = true);
  std::string unknown(const llvm::Twine &Name);
  std::string placeholder(llvm::StringRef Name, Usage &Uses);
  std::string splice(Value V, bool IsList = false);
  /// The result of \p Operation on operands that hold symbols.
  std::string derived(llvm::StringRef Operation,
                      llvm::ArrayRef<std::string> Operands);

  /// \p Text for people, with each symbol as `<name>`.
  std::string display(llvm::StringRef Text) const;
  /// Applies \p Fn to the plain text, in splices too, and keeps the symbols.
  std::string edit(llvm::StringRef Text,
                   llvm::function_ref<std::string(llvm::StringRef)> Fn);

  Cond equal(llvm::StringRef A, llvm::StringRef B);
  Cond contains(llvm::StringRef Text, llvm::StringRef Part);
  /// Whether a string that holds symbols is other than empty or false.
  Cond isSet(llvm::StringRef Text);
  /// `Text >= Bound`, for a string that holds symbols. Versions are packed by
  /// VersionRadix.
  Cond atLeast(llvm::StringRef Text, int64_t Bound, bool IsVersion);
  /// The answer to a question that nothing else here can express.
  Cond question(llvm::StringRef Operation, llvm::ArrayRef<std::string> Operands,
                bool Usual = false);
  /// Calls \p Record for each survey placeholder in \p Text.
  void noteUse(llvm::StringRef Text,
               llvm::function_ref<void(Usage &)> Record) const;

private:
  std::string add(Symbol S);
  VariableKind kindOf(llvm::ArrayRef<std::string> Operands) const;
  std::string nameOf(llvm::StringRef Text) const;

  Logic &L;
  std::deque<Symbol> Table;
  llvm::StringMap<std::string> ByName;
};

} // namespace everyflag

#endif
