#include "matrix/run/Diagnosis.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace everyflag {

static constexpr std::array Vendors{Vendor::Nvidia, Vendor::Amd};

std::optional<std::string> Diagnosis::obstacle(const Cell &C) const {
  const Cond Here = Cells.exactly(C) & Cells.OnLinux;
  if (!Cells.Valid.possible(Here))
    return "it is valid only on another platform or with another compiler";
  for (const Vendor V : Vendors)
    if (!Tools.sdk(V) &&
        Cells.Valid.implies(Here, Cells.Build.sdks()[V].Compiles))
      return sdkName(V).str() + " is not installed: there is no " +
             (V == Vendor::Nvidia ? "nvcc" : "hipcc");
  for (const auto &[Name, Text] : Cells.settings(C))
    if (Name == Cells.Model.System->GoalOption &&
        !Cells.Model.Pinned.contains(Name) &&
        capture("install|deploy|publish|upload|push", Text))
      return "the goal " + Text + " may write outside the build";
  return std::nullopt;
}

Place Diagnosis::locate(const LoggedError &E) const {
  for (const std::string &Base : {E.Folder, In.Binary, In.Source})
    if (const std::string Path = joinPath(Base, E.Where.File);
        !Base.empty() && llvm::sys::fs::is_regular_file(Path))
      return {isWithin(In.Copy, Path)
                  ? In.Original + Path.substr(In.Copy.size())
                  : Path,
              E.Where.Line};
  return E.Where;
}

std::string Diagnosis::describe(const LoggedError &E) const {
  constexpr size_t MaxLength = 400;
  const Place Where = locate(E);
  std::string Text = E.Message;
  if (Where.Line != 0)
    Text =
        (isWithin(In.Original, Where.File) ? relativePath(In.Shown, Where.File)
                                           : Where.File) +
        ":" + std::to_string(Where.Line) + ": " + Text;
  // The same fault has to read the same whichever copy it came up in.
  Text = llvm::join(llvm::split(Text, In.Copy),
                    relativePath(In.Shown, In.Original));
  Text = llvm::join(llvm::split(Text, In.Binary), "BUILD");
  return Text.substr(0, MaxLength);
}

std::optional<std::string>
Diagnosis::absentHeader(const std::string &Header) const {
  Evaluator InCell(Cells.L, Values);
  if (Subject.mayHave(path::filename(Header)) ||
      Needed.isSoughtOnlyElsewhere(Header, InCell))
    return std::nullopt;
  if (const auto Known = findVendorHeader(Header)) {
    const std::optional<Sdk> &Kit = Tools.sdk(Known->Owner);
    if (!Kit)
      return sdkName(Known->Owner).str() + " is not installed";
    if (Kit->has(Header))
      return std::nullopt;
  } else if (llvm::any_of(Subject.Code.Files.files(), [&](StringRef File) {
               // A near miss, or a place in the project, is a slip of its own.
               const StringRef Name = path::filename(Header);
               return path::filename(File).edit_distance_insensitive(Name) <=
                          (Name.size() > 7 ? 1 : 0) ||
                      (Name != Header &&
                       path::parent_path(File).ends_with(
                           ("/" + path::parent_path(Header)).str()));
             })) {
    return std::nullopt;
  }
  return Header + " is not installed";
}

std::optional<std::string> Diagnosis::tooOld(const LoggedError &E) const {
  const auto Name =
      capture("(undeclared identifier|unknown type name) '[A-Za-z0-9_]+'|"
              "'[A-Za-z0-9_]+' (was not declared|does not name|has not been "
              "declared)|"
              "identifier \"[A-Za-z0-9_]+\" is undefined",
              E.Message)
          ? capture("['\"]([A-Za-z0-9_]+)['\"]", E.Message)
          : std::nullopt;
  const auto Owner = Name ? vendorOfName(*Name) : std::nullopt;
  if (!Owner || !Tools.sdk(*Owner))
    return std::nullopt;
  const Sdk &Kit = *Tools.sdk(*Owner);
  const bool Misspelt = llvm::any_of(apiNames(), [&](const ApiName &Row) {
    return Row.Name != *Name && Row.Name.edit_distance(*Name, true, 1) <= 1;
  });
  if (Kit.Version.Major >= releases(*Owner).back().Major || Misspelt ||
      !Evaluator(Cells.L, Values)(Cells.Build.sdks()[*Owner].used()) ||
      Subject.names().declares(Subject.Code.Words.name(*Name)) ||
      Kit.mentions(*Name))
    return std::nullopt;
  return (sdkName(*Owner) + " " + llvm::Twine(Kit.Version.Major) + "." +
          llvm::Twine(Kit.Version.Minor) + " is too old: it has no " + *Name)
      .str();
}

std::optional<std::string> Diagnosis::lack(const LoggedError &E,
                                           Stage Step) const {
  const StringRef Text = E.Message;
  if (Step == Stage::Configure &&
      capture(
          "^(python3: error: )?Could (NOT|not) find |provide \"?Find.*\\.cmake|"
          "^By not providing \"Find|required packages? (was|were) not found|"
          "^None of the required|No CMAKE_[A-Za-z]+_COMPILER could be found|"
          "^Failed to find (nvcc|ROCm|a default HIP)|"
          "or higher is required\\. You are running|set to NOTFOUND|"
          "^The CMAKE_[A-Za-z]+_COMPILER: .* (not found|existing compiler)",
          Text))
    return capture("NOT find ([^ :]+)|provided by "
                   "\"([^\"]+)\"|\"Find([^\"]+)\\.cmake|"
                   "(CMAKE_[A-Za-z]+_COMPILER)|Failed to find "
                   "(nvcc|ROCm)|^(CMake) [0-9]",
                   Text)
               .value_or("a dependency") +
           " is absent or too old";
  // No plan can know the paths and the GPUs of this machine.
  if (const auto Name = capture("([A-Za-z0-9_]+_(COMPILER|ARCH|ARCHITECTURES|"
                                "DIR|ROOT|PATH|HOME))[^A-Za-z0-9_]",
                                Text);
      Name && Step == Stage::Configure && E.Where.Line != 0 &&
      capture(
          "is not set|must be (set|specified|defined)|[Pp]lease (set|specify)",
          Text))
    return "the project asks for " + *Name +
           ", which a rule in everyflag.toml can pass";
  if (Text.starts_with("ModuleNotFoundError: "))
    return "a dependency is absent";
  const Place Where = locate(E);
  const auto IsHere = [&](const Place &P) {
    return P.File == Where.File && P.Line == Where.Line;
  };
  if (llvm::any_of(Cells.Model.Constraints,
                   [&](const Constraint &C) { return IsHere(C.Where); }) ||
      llvm::any_of(Cells.Build.errorDirectives(), [&](const ErrorDirective &S) {
        return S.Kind == ErrorDirectiveKind::Constraint &&
               IsHere(S.File->place(S.At->Begin)) &&
               !Cells.Valid.possible(S.When);
      }))
    return "the project refuses it on this machine";
  if (capture("[Uu]nsupported (gpu architecture|GNU version)|invalid target ID",
              Text))
    return "the SDK does not support it";
  if (const auto Header =
          E.Where.Line == 0
              ? std::nullopt
              : capture("^([^ ]+): No such file|^'([^']+)' file not found|"
                        "^cannot open source file \"([^\"]+)\"",
                        Text))
    return absentHeader(*Header);
  if (const auto Library = capture("(^| )-l[^ :]+", Text) && E.FromLinker
                               ? capture(" -l([^ :]+)", Text)
                               : std::nullopt) {
    const bool Exists =
        llvm::any_of(Vendors,
                     [&](Vendor V) {
                       return Tools.sdk(V) &&
                              Tools.sdk(V)->has("lib" + *Library + ".so");
                     }) ||
        llvm::any_of(Cells.Model.Units, [&](const Unit &U) {
          return U.Target == *Library ||
                 path::stem(U.Target) == "lib" + *Library;
        });
    if (!Exists)
      return "lib" + *Library + " is not installed";
  }
  if (const auto Program =
          E.Where.Line != 0 ? std::nullopt
                            : capture("^'?([^ :']+)'?: (not found|[Cc]ommand "
                                      "not found|No such file)",
                                      StringRef(Text).starts_with("env: ")
                                          ? Text.drop_front(5)
                                          : Text);
      Program && !isWithin(In.Copy, *Program) &&
      (path::is_absolute(*Program) || !StringRef(*Program).contains('/')))
    return *Program + " is not installed";
  return std::nullopt;
}

Outcome Diagnosis::ofTests(StringRef Log) const {
  const auto LacksGpu = [&](StringRef Output) {
    const auto Lacks = [&](Vendor V, StringRef Pattern) {
      return !(Tools.sdk(V) && Tools.sdk(V)->HasDevice) &&
             capture(Pattern, Output);
    };
    return Lacks(Vendor::Nvidia,
                 "no CUDA-capable device|driver version is insufficient|"
                 "driver is a stub library|libcuda\\.so\\.1: cannot open|"
                 "cudaError(NoDevice|InsufficientDriver|StubLibrary)|"
                 "CUDA_ERROR_(NO_DEVICE|STUB_LIBRARY)") ||
           Lacks(Vendor::Amd,
                 "no ROCm-capable device|hipError(No|Invalid)Device");
  };
  std::vector<FailedTest> Tests = failedTestsIn(Log);
  if (Tests.empty())
    Tests.push_back({"", Log.split('\n').second});
  for (const FailedTest &Test : Tests) {
    if (!IsSimulated && LacksGpu(Test.Output))
      continue;
    const auto Hint =
        capture("^(.*FAILED +[^]]*:.*|.*Assertion.*failed.*|.*: Failure)$",
                Test.Output);
    return {Status::Failed, Stage::Test,
            (Test.Name.empty() ? "the tests fail"
                               : "test " + Test.Name + " fails") +
                (Hint ? ": " + describe({{}, "", *Hint}) : "")};
  }
  return {Status::Skipped, Stage::Test, "it builds, but its tests need a GPU"};
}

Outcome Diagnosis::ofFailure(Stage Step, StringRef Raw) const {
  const std::string Log = plainText(Raw);
  if (StringRef(Log).contains(
          OfflineProxy.split("//").second.split(':').first) ||
      (StringRef(Log).contains("' not allowed") &&
       capture("transport '[a-z]+' not allowed", Log)))
    return {Status::Skipped, Step,
            "it downloads something; allow that with --online"};
  std::vector<LoggedError> Errors = errorsIn(Log);
  // A goal such as `check` may compile its tests first.
  if (Step == Stage::Test) {
    // The Makefile may have the goal only in other configurations.
    if (const std::string &Goal = Cells.Model.TestGoal;
        !Goal.empty() &&
        StringRef(Log).contains("\nmake: *** No rule to make target '" + Goal +
                                "'.  Stop."))
      return {Status::Passed, Stage::None, ""};
    llvm::erase_if(Errors, [](const LoggedError &E) {
      return E.Where.Line == 0 && !E.FromLinker;
    });
    if (Errors.empty() || !failedTestsIn(Log).empty())
      return ofTests(Log);
    Step = Stage::Build;
  }
  // A `$(shell)` that finds no program complains too, and make goes on.
  std::stable_partition(Errors.begin(), Errors.end(), [](const LoggedError &E) {
    return E.Where.Line != 0 || E.FromLinker ||
           !capture("not found$|No such file or directory$", E.Message);
  });
  if (Errors.empty())
    return {
        Status::Failed, Step,
        describe({{}, "", StringRef(Log).rtrim().rsplit('\n').second.str()})};
  const LoggedError &First = Errors.front();
  if (First.FromLinker && Step == Stage::Build)
    Step = Stage::Link;
  std::optional<std::string> Lack = lack(First, Step);
  llvm::StringSet<> Tried;
  for (const LoggedError &E : Errors)
    if (!Lack && Tried.insert(E.Message).second)
      Lack = tooOld(E);
  if (Lack)
    return {Status::Skipped, Step, *Lack + " (" + describe(First) + ")"};
  return {Status::Failed, Step, describe(First)};
}

std::optional<std::string>
Diagnosis::shortfall(llvm::ArrayRef<std::string> Absent) const {
  for (const std::string &Name : Absent)
    if (const Option *O = Needed.optionUndoneWithout(Name, Values))
      return Name + " is not found, so " + O->Name + "=" +
             spell(*O, Cells.L, Values) + " had no effect";
  return std::nullopt;
}

} // namespace everyflag
