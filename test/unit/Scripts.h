// Small builds around a piece of CMake, Make or C++ code.

#ifndef EVERYFLAG_TEST_UNIT_SCRIPTS_H
#define EVERYFLAG_TEST_UNIT_SCRIPTS_H

#include "test/unit/Fixture.h"

namespace everyflag {

/// \p Code follows two options A and B, and a target `t` made of a.cpp. There
/// is also a b.cpp.
Fixture script(const std::string &Code, FileTexts More = {});
/// Where CMake's \p Test holds after \p Code.
std::string when(const std::string &Code, const std::string &Test);

/// What \p Code leaves in the variable V, when it has no option to vary.
std::string cmakeValue(const std::string &Code);
std::string makeValue(const std::string &Code);

/// With an a.cpp and a b.cpp.
Fixture makefile(const std::string &Code, FileTexts More = {});
/// Where Make's \p Code puts -DX into F.
std::string when(const std::string &Code);

/// \p Code is a.cpp, and the build passes the options A and B as 0 or 1.
Fixture source(const std::string &Code, FileTexts More = {});
/// Where `#if` \p Test holds after the lines \p Before.
std::string whenCompiled(const std::string &Before, const std::string &Test);

} // namespace everyflag

#endif
