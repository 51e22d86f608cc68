// The configurations in which a use that lacks the project's declarations may
// still be sound. With one of these wrong, even Clang's error would prove
// nothing.

#ifndef EVERYFLAG_MODEL_INDEX_SUSPECTS_USEEXCUSES_H
#define EVERYFLAG_MODEL_INDEX_SUSPECTS_USEEXCUSES_H

#include "model/index/Project.h"
#include "model/index/suspects/UndeclaredUses.h"

namespace everyflag {

/// A local, a member or a scoped enumerator, which no other header can declare.
bool isInScopeOfProject(const UndeclaredUse &Use);

/// Whether no target builds the file, and whoever does may see to the name.
bool mayBeServedByOtherBuild(const UndeclaredUse &Use,
                             const SourceIndex &Index);

/// Whether only other systems declare it and all use it, so that Linux's own
/// headers must have it.
bool isNameOfLinux(const UndeclaredUse &Use, IndexedBuild &Build);

/// Where a macro is defined by hand that the file does not offer as a switch.
Cond whereDefinedByHand(const UndeclaredUse &Use, const IndexedBuild &Build);

/// Where some value of the unknowns declares it. Nothing past
/// Limit::UnknownsGrowth.
std::optional<Cond> whereUnknownsDeclare(const UndeclaredUse &Use,
                                         IndexedBuild &Build);

/// Where the user may name a GPU compiler with which \p Declared holds.
Cond whereUsersCompilerDeclares(Cond Declared, IndexedBuild &Build);

/// Where `static_assert(false)` stands in place of a declaration, as an
/// `#error` would.
Cond whereAssertionStops(const UndeclaredUse &Use);

/// Finds where a unit looks in vain for a header that the build writes in other
/// configurations.
InclusionSearch unwrittenHeaders(const BuildModel &Build);

/// The unread headers of a build whose names the table of packages knows.
class PackageHeaders {
public:
  explicit PackageHeaders(const SourceIndex &Index);
  /// Where the use's unit includes one that declares the name.
  Cond whereDeclare(const UndeclaredUse &Use);

private:
  std::map<std::string, InclusionSearch> BySpelling;
};

} // namespace everyflag

#endif
