// The values at the addresses of one path, in a form that is cheap to fork.
//
// A replay copies its path at every branch, and most branches then change one
// or two variables. So the map is cut into parts by a hash of the address, and
// after `if (x) id = 1;` the two paths still share every part but the one with
// `id`.

#ifndef EVERYFLAG_MODEL_DEVICE_PATHMEMORY_H
#define EVERYFLAG_MODEL_DEVICE_PATHMEMORY_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace everyflag {

/// A copy shares each part with its original until one of them writes to it.
/// An object's fields and elements are in the same part as the object.
class PathMemory {
public:
  /// Null if nothing was put there. It is valid until the next change.
  const std::string *find(const std::string &Address) const;
  void put(const std::string &Address, std::string Value);
  void erase(const std::string &Address);
  /// Each field of \p Object that was set, as the end of its address.
  std::vector<std::pair<std::string, std::string>>
  fieldsOf(const std::string &Object) const;

  /// Is given the value of one side, and that of the other if it has one.
  using Joiner = llvm::function_ref<std::string(const std::string &Address,
                                                const std::string &One,
                                                const std::string *Other)>;
  /// Puts what \p Join makes at each address where the two differ.
  void join(const PathMemory &Other, Joiner Join);

private:
  using Part = std::map<std::string, std::string>;
  static constexpr size_t PartCount = 32;

  static size_t partOf(llvm::StringRef Address);
  const Part &read(size_t Index) const;
  Part &write(size_t Index);

  std::vector<std::shared_ptr<Part>> Parts{PartCount};
};

} // namespace everyflag

#endif
