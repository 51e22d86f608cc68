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

/// One row of api.tsv, templates.tsv or changes.tsv.
///
/// Most kinds declare a name. The others are ways to use one, and have a row
/// only if some releases refuse them:
///
///   form          a call with as many arguments as Owner says
///   argument      with Owner `4:3` and Type `number>struct`, a call whose
///                 third of four arguments is a number where a struct is wanted
///   constant      a use in a constant expression
///   scoped        the name in the namespace Owner; or a macro, with no Owner
///   header        an `#include`
///   flag          a flag of nvcc, or an architecture such as `sm_70`
struct ApiName {
  llvm::StringRef Library, Kind, Name, Owner, Type;
  /// The last release known to lack it before it came, and the first after it
  /// went; empty if there is none.
  llvm::StringRef After, Removed;
  /// The other vendor's name for it.
  llvm::StringRef Counterpart;
  /// For a function, the least and the most arguments that any release takes,
  /// as in `3-5`; empty if that is not known.
  llvm::StringRef Counts;

  Vendor vendor() const;
  bool isDeclaration() const;
};

llvm::ArrayRef<ApiName> apiNames();
/// The row for a function, type, enumerator or macro.
const ApiName *findApiName(llvm::StringRef Name);
/// The rows of this name, of all kinds, that some releases lack.
llvm::ArrayRef<const ApiName *> findVersionedNames(llvm::StringRef Name);
/// Whether the name of some function, type, enumerator or macro starts with
/// \p Text and goes on.
bool startsApiName(llvm::StringRef Text);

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
