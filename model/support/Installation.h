// Where the files are that come with the program.

#ifndef EVERYFLAG_MODEL_SUPPORT_INSTALLATION_H
#define EVERYFLAG_MODEL_SUPPORT_INSTALLATION_H

#include <string>

namespace everyflag {

/// Has the simulator, Clang's own headers under `clang`, and in a release the
/// standard headers under `headers`.
const std::string &libraryFolder();
/// Differs between any two builds of the program, and between any two sets of
/// standard headers that it parses with.
const std::string &programIdentity();

} // namespace everyflag

#endif
