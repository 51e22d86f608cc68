// Reads a YAML file into a tree, with its aliases and merge keys resolved.

#ifndef EVERYFLAG_MODEL_BUILD_CI_YAML_H
#define EVERYFLAG_MODEL_BUILD_CI_YAML_H

#include "model/support/Tree.h"

namespace everyflag::ci {

struct Yaml {
  enum Form : uint8_t { Null, Scalar, List, Map };
  Form Kind = Null;
  std::string Text = {};
  /// Its key, if it is in a map, and the line of that.
  std::string Key = {};
  unsigned Line = 0;
  /// Whether it is tagged `!reference`.
  bool IsReference = false;
  std::vector<Yaml> Items = {};

  /// A null node if there is no such key.
  const Yaml &operator[](llvm::StringRef Name) const;
  explicit operator bool() const { return Kind != Null; }
  /// The items of a list, or else the node alone.
  llvm::ArrayRef<Yaml> asList() const;
  /// Adds or replaces the item that has the key of \p Item.
  void put(Yaml Item);
};

/// The last document of the file.
llvm::Expected<Yaml> readYaml(Tree &Files, llvm::StringRef Path);
/// A null node if it cannot be read, which is then noted in \p Skipped.
Yaml readJobFile(Tree &Files, llvm::StringRef Path,
                 std::vector<Unchecked> &Skipped);

/// Every way to take one item of each list in \p Axes, which is a map; at most
/// MostCells of them.
std::vector<Yaml> combinationsOf(const Yaml &Axes);
/// ` (gcc, ON)` for a cell with those values; empty for one with none.
std::string labelOf(const Yaml &Cell);

} // namespace everyflag::ci

#endif
