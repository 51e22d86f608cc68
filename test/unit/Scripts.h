// Small builds around a piece of CMake or Make code.

#ifndef EVERYFLAG_TEST_UNIT_SCRIPTS_H
#define EVERYFLAG_TEST_UNIT_SCRIPTS_H

#include "test/unit/Fixture.h"

namespace everyflag {

using FileTexts = std::map<std::string, std::string>;

/// \p Code follows two options A and B, and a target `t` made of a.cpp. There
/// is also a b.cpp.
Fixture script(const std::string &Code, FileTexts More = {});
/// Where CMake's \p Test holds after \p Code.
std::string when(const std::string &Code, const std::string &Test);

/// With an a.cpp and a b.cpp.
Fixture makefile(const std::string &Code, FileTexts More = {});
/// Where Make's \p Code puts -DX into F.
std::string when(const std::string &Code);

} // namespace everyflag

#endif
