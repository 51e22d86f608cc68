// Parses Python with CPython's own parser, which runs none of it.
//
// The tree is that of Python's `ast` module, under its names. `x = [1]` is an
// "Assign" whose field "value" is a "List", whose field "elts" has one child.

#ifndef EVERYFLAG_MODEL_BUILD_PYTHON_SYNTAX_H
#define EVERYFLAG_MODEL_BUILD_PYTHON_SYNTAX_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace everyflag::python {

struct Node {
  /// A class of `ast`, or else "list", "str", "int", "bool", "NoneType" or the
  /// like for a plain value in a field.
  std::string Kind = "NoneType";
  /// Which of its parent's fields it is.
  std::string Field;
  unsigned Line = 0;
  std::string Text;
  int64_t Number = 0;
  std::vector<Node> Children;

  bool is(llvm::StringRef Other) const { return Kind == Other; }
  bool isNone() const { return is("NoneType"); }
  /// A field that it lacks is None, which has no children.
  const Node &operator[](llvm::StringRef Name) const;
  auto begin() const { return Children.begin(); }
  auto end() const { return Children.end(); }
};

/// The statements of a module.
llvm::Expected<Node> parse(llvm::StringRef Text);

} // namespace everyflag::python

#endif
