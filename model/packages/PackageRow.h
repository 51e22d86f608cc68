// The keys of a package's row, for packages.toml and everyflag.toml alike.

#ifndef EVERYFLAG_MODEL_PACKAGES_PACKAGEROW_H
#define EVERYFLAG_MODEL_PACKAGES_PACKAGEROW_H

#include "model/packages/Package.h"
#include <array>

namespace everyflag {

/// The keys whose value is a list of strings.
inline constexpr std::array<std::pair<const char *, Globs Package::*>, 9>
    ListsOfPackage{{{"aliases", &Package::Aliases},
                    {"headers", &Package::Headers},
                    {"names", &Package::Names},
                    {"macros", &Package::Macros},
                    {"libraries", &Package::Libraries},
                    {"targets", &Package::Targets},
                    {"variables", &Package::Variables},
                    {"finds", &Package::Finds},
                    {"components", &Package::Components}}};

/// The rows of packages.toml.
std::vector<Package> readKnownPackages();

} // namespace everyflag

#endif
