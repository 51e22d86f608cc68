// The variables of a shell, and the words that they expand to.

#ifndef EVERYFLAG_MODEL_BUILD_CI_SHELLVARIABLES_H
#define EVERYFLAG_MODEL_BUILD_CI_SHELLVARIABLES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <map>
#include <string>
#include <vector>

namespace everyflag::ci {

using ShellWords = std::vector<std::string>;

class ShellVariables {
public:
  /// A plain variable has one item.
  std::map<std::string, ShellWords> Named;
  /// `$1` and those after it.
  ShellWords Arguments;

  void set(llvm::StringRef Name, llvm::StringRef Text) {
    Named[Name.str()] = {Text.str()};
  }
  /// The arguments that a command gets for \p Words.
  ShellWords expand(llvm::ArrayRef<std::string> Words);
  /// As on the right of an assignment, where nothing is split.
  std::string expandWhole(llvm::StringRef Word);

private:
  struct Fields;
  void expandInto(Fields &Out, llvm::StringRef Text, bool Quoted);
  ShellWords lookUp(llvm::StringRef Name) const;
  ShellWords inBraces(llvm::StringRef Text);

  unsigned Depth = 0;
};

bool isVariableName(llvm::StringRef Text);

} // namespace everyflag::ci

#endif
