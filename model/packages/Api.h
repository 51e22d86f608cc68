// Facts about the CUDA and HIP headers: what they are called, what they
// declare, and which releases exist.

#ifndef EVERYFLAG_MODEL_PACKAGES_API_H
#define EVERYFLAG_MODEL_PACKAGES_API_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>

namespace everyflag {

enum class Vendor : uint8_t { Nvidia, Amd };

inline Vendor otherThan(Vendor V) {
  return V == Vendor::Nvidia ? Vendor::Amd : Vendor::Nvidia;
}
/// `CUDA` or `HIP`.
llvm::StringRef sdkName(Vendor V);

/// One row of api.tsv.
struct ApiName {
  llvm::StringRef Library, Kind, Name, Owner, Type;
  /// The last release known to lack it before it came, and the first after it
  /// went; empty if there is none.
  llvm::StringRef After, Removed;
  /// The other vendor's name for it.
  llvm::StringRef Counterpart;

  Vendor vendor() const;
};

llvm::ArrayRef<ApiName> apiNames();
/// The row for a function, type, enumerator or macro.
const ApiName *findApiName(llvm::StringRef Name);
/// The rows of this name, for fields and forms of calls too, that some releases
/// lack.
llvm::ArrayRef<const ApiName *> findVersionedNames(llvm::StringRef Name);

/// Whose name this is, by the table or else by the prefixes that the vendors
/// use. The table does not have every library or release.
std::optional<Vendor> vendorOfName(llvm::StringRef Name);
/// Whether a GPU compiler or a vendor's header might declare \p Name.
bool sdkMayDeclare(llvm::StringRef Name);
/// The back end that a macro such as `FOO_USE_ROCM` stands for.
std::optional<Vendor> vendorOfSwitch(llvm::StringRef Macro);
bool selectsDevice(llvm::StringRef Function);

struct VendorHeader {
  Vendor Owner;
  /// The table's libraries that it declares.
  std::vector<llvm::StringRef> Libraries;
  /// Whether it also declares names that the table lacks.
  bool Partial = false;
  /// Whether the other vendor has a header of this name too.
  bool OnBoth = false;
};

/// What `#include <Spelling>` brings, if that is a vendor's header.
std::optional<VendorHeader> findVendorHeader(llvm::StringRef Spelling);
/// The header that hipify puts in place of \p Spelling; empty if HIP has none.
std::string hipHeaderFor(llvm::StringRef Spelling);
/// What hipify makes of an identifier.
std::string hipNameFor(llvm::StringRef Name);

struct Release {
  int Major, Minor;
};

/// The releases that a project is taken to accept, oldest first.
llvm::ArrayRef<Release> releases(Vendor V);

} // namespace everyflag

#endif
