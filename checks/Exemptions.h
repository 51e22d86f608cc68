// The reasons to drop a suspect that several checks have in common.

#ifndef EVERYFLAG_CHECKS_EXEMPTIONS_H
#define EVERYFLAG_CHECKS_EXEMPTIONS_H

#include "checks/Check.h"
#include <array>

namespace everyflag {

inline constexpr Exemption SameCause{
    "same-cause",
    "Another finding has the same cause, so one change mends both."};
inline constexpr Exemption Suppressed{"nolint",
                                      "A NOLINT comment covers the line."};
inline constexpr Exemption NeedsUnknown{
    "needs-unknown",
    "The fault shows only if something that was not read, such as a macro of "
    "another project's header, has a certain value."};
inline constexpr Exemption HandDefinedMacro{
    "hand-defined-macro",
    "The fault needs a macro that no build file sets, so only somebody who "
    "defines it by hand would see it."};

inline constexpr Exemption BuiltEveryDay{
    "built-every-day",
    "The build would fail in a trusted configuration too, and the finding is "
    "not certain or is one of many, so something was probably misread."};

/// Only for the checks that list it.
inline constexpr Exemption DefaultConfiguration{
    "default-configuration",
    "The fault shows with the default options, which somebody builds every "
    "day, so a header or a step that is not read is the likelier cause."};

inline constexpr std::array SharedExemptions{
    &SameCause, &Suppressed, &NeedsUnknown, &HandDefinedMacro, &BuiltEveryDay};

} // namespace everyflag

#endif
