// What a job's settings say of the variables that are not options.

#include "matrix/coverage/Jobs.h"

#include "model/build/Assumptions.h"
#include "model/build/Machine.h"
#include "model/logic/Witness.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace everyflag {
namespace {

class JobMachine {
public:
  explicit JobMachine(JobRun &Run)
      : Run(Run), Model(Run.Build->Model), L(Run.Build->Index.logic()) {
    for (const VariableId Id : llvm::seq(L.variableCount()))
      if (L.variable(Id).Kind != VariableKind::Option &&
          L.variable(Id).Kind != VariableKind::Foreign)
        ByName.try_emplace(L.variable(Id).Name, Id);
  }

  void read() {
    choose("processor", Run.Setup.Processor);
    readCompiler();
    readBuildType();
    readFlags();
    readCachedProbes();
  }

private:
  StringRef given(const char *Name) const {
    const auto It = Run.Setup.Given.find(Name);
    return It == Run.Setup.Given.end() ? StringRef() : It->second;
  }

  void set(StringRef Name, int64_t Value) {
    if (const auto It = ByName.find(Name);
        It != ByName.end() && Value >= 0 && Value <= L.variable(It->second).Max)
      Run.Values[It->second] = Value;
  }

  void choose(StringRef Name, StringRef Value) {
    if (const auto It = ByName.find(Name); It != ByName.end()) {
      const auto &Names = L.variable(It->second).ValueNames;
      set(Name, llvm::find(Names, Value) - Names.begin());
    }
  }

  void leaveOpen(StringRef Name) {
    if (const auto It = ByName.find(Name); It != ByName.end())
      Run.Open.push_back(It->second);
  }

  void readCompiler() {
    const StringRef Path = given("CMAKE_CXX_COMPILER").empty()
                               ? given("CXX")
                               : given("CMAKE_CXX_COMPILER");
    const StringRef Program = llvm::sys::path::filename(Path);
    const auto IsOn = [&](StringRef Platform) {
      return Solver(L).implies(Run.Setup.Is, platformIs(L, Platform));
    };
    choose(CxxDriver, Program);
    if (Program.contains(ci::NotKnown))
      leaveOpen("compiler");
    if (Program.contains("icpx") || Program.starts_with("icx"))
      choose("compiler", "IntelLLVM");
    else if (Program.starts_with("nvc++"))
      choose("compiler", "NVHPC");
    else if (Program.contains("clang") || Program == "hipcc")
      choose("compiler", IsOn("Darwin") ? "AppleClang" : "Clang");
    else if (!Program.contains("g++") && !IsOn("Linux"))
      choose("compiler", IsOn("Darwin") ? "AppleClang" : "MSVC");
  }

  /// CMake's own flags define NDEBUG in each of its build types but Debug.
  void readBuildType() {
    const StringRef Type = given("CMAKE_BUILD_TYPE");
    // A project that sets the type itself mostly picks a release.
    const bool IsGuess =
        Type.contains(ci::NotKnown) ||
        (Type.empty() && Model.Variables.contains("CMAKE_BUILD_TYPE"));
    set("defined(NDEBUG)", IsGuess || Type.contains_insensitive("rel"));
    if (IsGuess)
      leaveOpen("defined(NDEBUG)");
  }

  void readFlags() {
    static constexpr std::array<std::pair<StringRef, int64_t>, 5> Standards{
        {{"11", 201103},
         {"14", 201402},
         {"17", 201703},
         {"20", 202002},
         {"23", 202302}}};
    for (const auto &[Year, Value] : Standards)
      if (given("CMAKE_CXX_STANDARD") == Year)
        set("__cplusplus", Value);
    for (const char *Name :
         {"CMAKE_C_FLAGS", "CMAKE_CXX_FLAGS", "CMAKE_CUDA_FLAGS",
          "CMAKE_HIP_FLAGS", "CPPFLAGS", "CFLAGS", "CXXFLAGS"})
      for (StringRef Word : llvm::split(given(Name), ' '))
        if (Word.consume_front("-D")) {
          const auto [Macro, Text] = Word.split('=');
          set(("defined(" + Macro + ")").str(), 1);
          if (int64_t Value = 0; llvm::to_integer(Text, Value))
            set(Macro, Value);
        }
  }

  /// A CMake cache has the results of the `check_*` commands.
  void readCachedProbes() {
    for (const auto &[Name, Text] : Run.Setup.Given)
      if (const auto It = ByName.find(Name);
          It != ByName.end() && Model.ProbeInputs.contains(Name) &&
          L.variable(It->second).Kind == VariableKind::Probe)
        set(Name, !sameValue(Text, "OFF"));
  }

  JobRun &Run;
  const BuildModel &Model;
  Logic &L;
  llvm::StringMap<VariableId> ByName;
};

} // namespace

JobRun runOf(IndexedBuild &Build, TrustedConfiguration Setup) {
  JobRun Result{&Build, std::move(Setup), Configuration(), {}};
  JobMachine(Result).read();
  // A job that the build seems to refuse still runs: the build is misread.
  Solver Any(Build.Index.logic());
  for (Solver *S : {&Build.valid(), &Build.Index.Scope.S, &Any})
    if (auto Values = findNearest(*S, Result.Setup.Is, Result.Values)) {
      Result.Values = std::move(*Values);
      break;
    }
  return Result;
}

} // namespace everyflag
