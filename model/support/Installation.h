// Where the files are that come with the program.

#ifndef EVERYFLAG_MODEL_SUPPORT_INSTALLATION_H
#define EVERYFLAG_MODEL_SUPPORT_INSTALLATION_H

#include <string>

namespace everyflag {

/// Has the simulator, and Clang's own headers under `clang`.
const std::string &libraryFolder();
/// Differs between any two builds of the program.
const std::string &programIdentity();

} // namespace everyflag

#endif
