// Turns the variables that a user can set into options.

#ifndef EVERYFLAG_MODEL_BUILD_OPTIONS_H
#define EVERYFLAG_MODEL_BUILD_OPTIONS_H

#include "model/build/Reading.h"

namespace everyflag {

/// A variable as the user may have set it.
struct Setting {
  Value Text;
  /// Where the user passed it, rather than leave it at its default.
  Cond Given;
};

/// An ON/OFF option. Declaring it again sets its default where the earlier
/// declarations, which hold under \p Before, were not reached.
Setting declareBoolean(Reading &R, llvm::StringRef Name, Cond DefaultOn,
                       Cond Before);

/// A free string. It becomes an option if the survey found other values for it
/// than its default, and otherwise is that default.
Setting declareString(Reading &R, llvm::StringRef Name, const Value &Default,
                      bool Declared);

/// An option with exactly these values, the first being its default.
Setting declareChoice(Reading &R, llvm::StringRef Name,
                      std::vector<std::string> Values);

/// The value that the user fixed with -D, if any.
std::optional<Value> pinnedValue(Reading &R, llvm::StringRef Name);

/// Paths and tools are not options.
bool namesPathOrTool(llvm::StringRef Name);

/// Where the user gives \p Name a value that the project does not offer. No
/// finding rests on that, and no arm that needs it is dead.
Cond overriddenByHand(Reading &R, llvm::StringRef Name);

/// Whether \p Name is like `HDF5_DIR`.
bool namesPackageFolder(llvm::StringRef Name);
/// A package's folder that has no default, and that turns code on if the user
/// gives it. That is up to the machine, so it is a probe. Nothing for a
/// variable that the build never tests, or fills in itself.
std::optional<Setting> declareFolder(Reading &R, llvm::StringRef Name);
/// Tells the survey that the current command assigns to \p Name.
void noteFallback(Reading &R, llvm::StringRef Name);

} // namespace everyflag

#endif
