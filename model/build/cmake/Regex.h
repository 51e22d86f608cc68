// CMake's regular expressions, on top of LLVM's.

#ifndef EVERYFLAG_MODEL_BUILD_CMAKE_REGEX_H
#define EVERYFLAG_MODEL_BUILD_CMAKE_REGEX_H

#include "model/build/Symbols.h"
#include "llvm/Support/Regex.h"

namespace everyflag::cmake {

class Regex {
public:
  using Groups = llvm::SmallVector<llvm::StringRef, 4>;

  explicit Regex(llvm::StringRef Pattern);

  /// Whether the answer for \p Text is known: neither holds symbols.
  bool decides(llvm::StringRef Text) const;
  /// The first match and its groups; empty if there is none.
  Groups find(llvm::StringRef Text) const;
  std::vector<Groups> findAll(llvm::StringRef Text) const;
  std::string replaceAll(llvm::StringRef Text, llvm::StringRef With) const;
  /// Where \p Text, which may hold symbols, matches.
  Cond matches(Symbols &Syms, llvm::StringRef Text) const;

private:
  std::string Pattern;
  llvm::Regex Compiled;
};

} // namespace everyflag::cmake

#endif
