#include "test/unit/Scripts.h"

namespace everyflag {

Fixture script(const std::string &Code, FileTexts More) {
  More["CMakeLists.txt"] = "project(p CXX)\noption(A \"\" OFF)\noption(B \"\" "
                           "OFF)\nadd_library(t a.cpp)\n" +
                           Code;
  More.try_emplace("a.cpp");
  More.try_emplace("b.cpp");
  return Fixture(More);
}

std::string when(const std::string &Code, const std::string &Test) {
  return script(Code + "\nif(" + Test +
                ")\ntarget_compile_definitions(t PRIVATE X)\nendif()")
      .defines("a.cpp", "X=1");
}

Fixture makefile(const std::string &Code, FileTexts More) {
  More["Makefile"] = Code;
  More.try_emplace("a.cpp");
  More.try_emplace("b.cpp");
  return Fixture(More);
}

std::string when(const std::string &Code) {
  return makefile(Code + "\na.o: a.cpp\n\t$(CXX) $(F) -c $<\n")
      .defines("a.cpp", "X=1");
}

} // namespace everyflag
