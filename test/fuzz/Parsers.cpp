#include "test/fuzz/Parsers.h"

#include "model/build/Trusted.h"
#include "test/unit/Fixture.h"

using llvm::StringRef;

namespace everyflag {

/// The parsers that take the bytes as one file of a CMake project.
static const llvm::StringMap<std::string> OwnFiles{
    {"source", "main.cpp"},          {"presets", "CMakePresets.json"},
    {"pyproject", "pyproject.toml"}, {"github", ".github/workflows/ci.yml"},
    {"gitlab", ".gitlab-ci.yml"},    {"shell", "build.sh"}};

bool feed(StringRef Parser, StringRef Bytes) {
  std::map<std::string, std::string> Files{
      {"main.cpp", "#include \"config.h\"\n#if A || defined(B)\n#endif\n"},
      {"sub/kernel.cu", "#ifdef __NVCC__\n#endif\n"},
      {"config.h.in", "#cmakedefine01 A\n#cmakedefine B @B@\n"}};
  const std::string Build = R"(project(demo CXX)
option(A "" ON)
set(B 1 CACHE STRING "")
set_property(CACHE B PROPERTY STRINGS 1 two "")
configure_file(config.h.in config.h)
configure_file(config.h.in other.h @ONLY ESCAPE_QUOTES)
add_executable(demo main.cpp)
include_directories(${PROJECT_BINARY_DIR})
)";
  if (Parser == "cmake" || Parser == "make") {
    Files[Parser == "make" ? "Makefile" : "CMakeLists.txt"] = Bytes;
  } else if (Parser == "python") {
    Files["setup.py"] = ("# ext_modules\n" + Bytes).str();
  } else if (Parser == "condition") {
    // The first line is the expression, and the rest may define its macros.
    const auto [Expression, Rest] = Bytes.split('\n');
    Files["CMakeLists.txt"] = Build;
    Files["main.cpp"] = ("#include \"config.h\"\n" + Rest + "\n#if " +
                         Expression + "\n#error\n#endif\n")
                            .str();
  } else if (Parser == "template") {
    Files["CMakeLists.txt"] = Build;
    Files["config.h.in"] = Bytes;
  } else if (const auto It = OwnFiles.find(Parser); It != OwnFiles.end()) {
    Files["CMakeLists.txt"] = Build;
    Files[It->second] = Bytes;
    if (Parser == "shell")
      Files[".gitlab-ci.yml"] = "job:\n  script: ./build.sh ON\n";
  } else {
    return false;
  }
  // An endless loop would take the fuzzer's time up to the real limit.
  const TemporaryLimit Brief(Limit::BuildSteps, 5000);
  Fixture Made(Files);
  if (Made.Failure.empty()) {
    Made.options();
    Made.refused();
    Made.skipped();
    Made.build().compiling();
    Made.project().prepare();
    TrustedJobs(Made.project().Code.Files, {})
        .configurationsOf(Made.build().Model);
  }
  return true;
}

} // namespace everyflag
