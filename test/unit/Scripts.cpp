#include "test/unit/Scripts.h"

#include "model/build/cmake/Interpreter.h"
#include "model/build/make/Reader.h"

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

/// Runs \p Read on a project that has only \p File.
static std::string valueAfter(const std::string &File, const std::string &Code,
                              llvm::function_ref<Value(Reading &)> Read) {
  const std::unique_ptr<Tree> Files = treeOf({{File, Code + "\n"}});
  std::string Result;
  auto Build = readTwice(*Files, *buildSystemOf(File), "/p/" + File, {}, {},
                         [&](Reading &R) {
                           // Variables that are read before they are set keep
                           // their defaults.
                           const Value Texts = R.strings(Read(R));
                           Evaluator Usually(R.L, Configuration());
                           for (const Element &E : Texts)
                             if (Usually(E.When))
                               Result = R.Syms.display(E.Text);
                         });
  return Build ? Result : llvm::toString(Build.takeError());
}

std::string cmakeValue(const std::string &Code) {
  return valueAfter("CMakeLists.txt", Code, [](Reading &R) {
    cmake::Interpreter I(R);
    I.runFolder("/p", "/p/_build_");
    return I.Vars.get("V");
  });
}

std::string makeValue(const std::string &Code) {
  return valueAfter("Makefile", Code, [](Reading &R) {
    make::Reader M(R, "/p", 0);
    M.readFile(R.Model.File);
    return M.valueOf("V");
  });
}

Fixture source(const std::string &Code, FileTexts More) {
  More["a.cpp"] = Code + "\n";
  return script(
      "target_compile_definitions(t PRIVATE A=$<BOOL:${A}> B=$<BOOL:${B}>)",
      std::move(More));
}

std::string whenCompiled(const std::string &Before, const std::string &Test) {
  return source(Before + "\n#if " + Test + "\nhere\n#endif").compiled("here");
}

} // namespace everyflag
