// Commands that shape the project: project(), include(), add_subdirectory().

#include "model/build/Machine.h"
#include "model/build/cmake/Commands.h"
#include "model/build/cmake/UnreadCode.h"
#include "model/logic/Describe.h"
#include "model/packages/Package.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using llvm::StringRef;

namespace everyflag {
extern const char BltModule[];
} // namespace everyflag

namespace everyflag::cmake {

static Value oneOf(Logic &L, llvm::ArrayRef<const char *> Names,
                   Cond (*Is)(Logic &, StringRef)) {
  Value Result;
  for (const char *Name : Names)
    Result.push_back({Is(L, Name), Name});
  return Result;
}

static void setFlag(Interpreter &I, StringRef Name, Cond When) {
  I.Vars.assign(Name, {either(When, "1", ""), When});
}

/// Users name another compiler as CXX only where the project expects them to.
static Value cxxCompiler(Reading &R) {
  Variable Driver{.Name = CxxDriver.str(), .Kind = VariableKind::Platform};
  Driver.ValueNames = {"c++"};
  for (const StringRef Name : OtherDrivers)
    if (R.Surveyed.MentionedDrivers.contains(Name))
      Driver.ValueNames.emplace_back(Name);
  Driver.Max = static_cast<int64_t>(Driver.ValueNames.size()) - 1;
  const VariableId Id = R.L.declare(Driver);
  Value Result;
  for (const auto [Index, Name] : llvm::enumerate(Driver.ValueNames))
    Result.push_back(
        {R.L.equals(Id, static_cast<int64_t>(Index)), "/usr/bin/" + Name});
  return Result;
}

void setPlatformVariables(Interpreter &I) {
  Logic &L = I.R.L;
  for (const std::string Side : {"CMAKE_", "CMAKE_HOST_"}) {
    I.Vars.set(Side + "SYSTEM_NAME", oneOf(L, platformNames(), platformIs));
    I.Vars.set(Side + "SYSTEM_PROCESSOR",
               oneOf(L, processorNames(), processorIs));
  }
  for (const std::string Side : {"", "CMAKE_HOST_"}) {
    setFlag(I, Side + "WIN32", platformIs(L, "Windows"));
    setFlag(I, Side + "UNIX", !platformIs(L, "Windows"));
    setFlag(I, Side + "APPLE", platformIs(L, "Darwin"));
    setFlag(I, Side + "LINUX", platformIs(L, "Linux"));
  }
  setFlag(I, "MSVC", compilerIs(L, "MSVC"));
  setFlag(I, "MINGW", platformIs(L, "Windows") & compilerIs(L, "GNU"));
  setFlag(I, "CMAKE_COMPILER_IS_GNUCXX", compilerIs(L, "GNU"));
  setFlag(I, "CMAKE_COMPILER_IS_GNUCC", compilerIs(L, "GNU"));
  for (const std::string Language : {"C", "CXX"}) {
    I.Vars.set("CMAKE_" + Language + "_COMPILER_ID",
               oneOf(L, compilerNames(), compilerIs));
    I.Vars.set("CMAKE_" + Language + "_COMPILER_VERSION",
               I.R.Syms.probe("compiler version"));
  }
  I.Vars.set("CMAKE_CXX_COMPILER", cxxCompiler(I.R));
  I.Vars.set("CMAKE_SIZEOF_VOID_P", "8");
  I.Vars.set("CMAKE_DL_LIBS", "dl");
  I.Vars.set("CMAKE_FILES_DIRECTORY", "/CMakeFiles");
  // The newest CMake, so that no configuration hangs on its version.
  I.Vars.set("CMAKE_VERSION", "4.99.0");
  I.Vars.set("CMAKE_MAJOR_VERSION", "4");
  I.Vars.set("CMAKE_MINOR_VERSION", "99");
  for (const StringRef Name :
       {"CMAKE_C_COMPILER", "CMAKE_COMMAND", "CMAKE_GENERATOR", "CMAKE_ROOT",
        "CMAKE_INSTALL_PREFIX", "CMAKE_SYSTEM_VERSION", "MSVC_VERSION",
        "CMAKE_CXX_COMPILE_FEATURES", "CMAKE_CXX_STANDARD_DEFAULT"})
    I.Vars.set(Name, I.R.Syms.probe(Name));
  I.Vars.addProvider("CMAKE_INSTALL", Always, VariableKind::Probe);
  I.R.Model.Variables.clear();
  I.R.Model.LoneVariables.clear();
}

void setSdkVersion(Interpreter &I, StringRef Name, bool IsCuda) {
  const Vendor Owner = IsCuda ? Vendor::Nvidia : Vendor::Amd;
  const VariableId Id = sdkVersion(I.R.L, Owner);
  Value Whole, Major, Minor;
  for (const auto [Index, Number] : llvm::enumerate(releases(Owner))) {
    const Cond When = I.R.L.equals(Id, static_cast<int64_t>(Index));
    Major.push_back({When, std::to_string(Number.Major)});
    Minor.push_back({When, std::to_string(Number.Minor)});
    Whole.push_back({When, Major.back().Text + "." + Minor.back().Text + ".0"});
  }
  I.Vars.set(Name, Whole);
  I.Vars.set(Name.str() + "_MAJOR", mergeEqual(Major));
  I.Vars.set(Name.str() + "_MINOR", mergeEqual(Minor));
  I.Vars.set(Name.str() + "_PATCH", "0");
}

static void enableLanguages(Interpreter &I, Words Languages) {
  for (const std::string &Language : Languages) {
    if (!llvm::is_contained({"C", "CXX", "CUDA", "HIP", "Fortran"}, Language))
      continue;
    const std::string Compiler = "CMAKE_" + Language + "_COMPILER";
    appendUnder(I.Project.Global["ENABLED_LANGUAGES"], literal(Language),
                I.R.Path);
    noteProbeInputs(I, Compiler, {});
    I.Vars.set(Compiler + "_LOADED", "1");
    if (Language == "CUDA" || Language == "HIP") {
      I.Vars.set(Compiler,
                 Language == "CUDA" ? "/usr/bin/nvcc" : "/usr/bin/clang++");
      I.Vars.set(Compiler + "_ID", Language == "CUDA" ? "NVIDIA" : "Clang");
      I.Vars.addProvider("CMAKE_" + Language, I.R.Path, VariableKind::Probe);
    }
    if (Language == "CUDA")
      setSdkVersion(I, Compiler + "_VERSION", true);
  }
}

/// One that is outside the project describes the machine, as probes do.
static void readToolchainFile(Interpreter &I) {
  for (const Element &File : I.Vars.get("CMAKE_TOOLCHAIN_FILE"))
    if (const StringRef Path = I.R.Files.locate(
            Interpreter::absolute(File.Text, I.sourceFolder()));
        !Path.empty())
      I.when(File.When, [&] { I.runFile(Path); });
}

void setProjectVersion(Interpreter &I, const std::string &Prefix,
                       StringRef Version) {
  I.Vars.set(Prefix + "_VERSION", Version);
  StringRef Rest = Version;
  for (const char *Part : {"MAJOR", "MINOR", "PATCH", "TWEAK"}) {
    I.Vars.set(Prefix + "_VERSION_" + Part, Rest.split('.').first);
    Rest = Symbols::in(Version) ? Version : Rest.split('.').second;
  }
}

static void project(Interpreter &I, Words Args) {
  const bool Top = I.Project.Folder == &I.Project.Folders.front();
  const StringRef Version = after(Args, "VERSION");
  I.Vars.set("PROJECT_NAME", Args[0]);
  std::vector<std::string> Prefixes{"PROJECT", Args[0]};
  if (Top) {
    if (I.Vars.normal("CMAKE_PROJECT_NAME").Defined.isFalse())
      readToolchainFile(I);
    I.Vars.set("CMAKE_PROJECT_NAME", Args[0]);
    Prefixes.emplace_back("CMAKE_PROJECT");
  }
  for (const std::string &Prefix : Prefixes) {
    // Those named after the project are cache entries, seen from every folder.
    const auto Set = [&](StringRef Suffix, StringRef Text) {
      if (Prefix == "PROJECT")
        I.Vars.set(Prefix + Suffix.str(), Text);
      else
        I.Vars.setCached(Prefix + Suffix.str(), {literal(Text), Always});
    };
    Set("_SOURCE_DIR", I.sourceFolder());
    Set("_BINARY_DIR", I.binaryFolder());
    Set("_IS_TOP_LEVEL", Top ? "ON" : "OFF");
    Set("_DESCRIPTION", after(Args, "DESCRIPTION"));
    Set("_HOMEPAGE_URL", after(Args, "HOMEPAGE_URL"));
    setProjectVersion(I, Prefix, Version);
  }
  enableLanguages(I, Args.drop_front());
  if (!llvm::is_contained(Args, "LANGUAGES") &&
      (Args.size() == 1 || !Version.empty()))
    enableLanguages(I, {"C", "CXX"});
}

Cond runModule(Interpreter &I, StringRef Name) {
  Cond Found = Never;
  for (const Element &Folder : I.Vars.get("CMAKE_MODULE_PATH")) {
    const StringRef Path = I.R.Files.locate(joinPath(
        joinPath(I.sourceFolder(), Folder.Text), Name.str() + ".cmake"));
    if (Path.empty())
      continue;
    I.when(Folder.When - Found, [&] { I.runFile(Path); });
    Found |= Folder.When;
  }
  return Found;
}

static void include(Interpreter &I, Words Args) {
  static const llvm::Regex Standard(
      "^(CMake[A-Z]|Check[A-Z]|Find[A-Z]|CPack|CTest|Test[A-Z]|Use[A-Z]|ROCM[A-"
      "Z]|"
      "(GNUInstallDirs|FetchContent|ExternalProject|GoogleTest|FeatureSummary|"
      "GenerateExportHeader|ProcessorCount|SelectLibraryConfigurations|"
      "AddFileDependencies|BundleUtilities|ExternalData|FortranCInterface|"
      "GetPrerequisites|WriteCompilerDetectionHeader|"
      "InstallRequiredSystemLibraries|WriteBasicConfigVersionFile)$)");
  StringRef Name = Args[0];
  if (Name.consume_front(I.R.Syms.probe("CMAKE_ROOT") + "/Modules/"))
    Name.consume_back(".cmake");
  const bool MayBeModule =
      Name != Interpreter::absolute(Name, I.sourceFolder());
  I.when(MayBeModule ? !runModule(I, Name) : Always, [&] {
    const std::string Path = Interpreter::absolute(Name, I.sourceFolder());
    if (const StringRef Found = I.R.Files.locate(Path); !Found.empty()) {
      I.runFile(Found);
    } else if (Name.ends_with("/SetupBLT.cmake")) {
      I.runText(BltModule);
      I.R.Model.UnreadCodeReads =
          std::max(I.R.Model.UnreadCodeReads, VariablesRead::ItsOwn);
    } else if (Name.starts_with("Find") && packageNamed(Name.drop_front(4))) {
      findPackage(I, {Name.drop_front(4).str()});
    } else if (Name == "CTest") {
      I.runText("option(BUILD_TESTING \"\" ON)");
    } else if (!Standard.match(Name) && !llvm::is_contained(Args, "OPTIONAL")) {
      skipModule(I, Name);
    }
  });
}

static void addSubdirectory(Interpreter &I, Words Args) {
  const std::string Source = Interpreter::absolute(Args[0], I.sourceFolder());
  if (I.R.Files.locate(Source + "/CMakeLists.txt").empty())
    return skipDependency(
        I, llvm::sys::path::filename(Source),
        Symbols::in(Source) ||
            isWithin(I.Project.Folders.front().Binary, Source) ||
            I.R.Files.isVendored(Source + "/CMakeLists.txt"),
        "the folder " + Args[0] + " has no CMakeLists.txt here");
  const bool HasBinary =
      Args.size() > 1 && Args[1] != "EXCLUDE_FROM_ALL" && Args[1] != "SYSTEM";
  I.runFolder(
      Source,
      joinPath(I.binaryFolder(),
               HasBinary ? Args[1] : relativePath(I.sourceFolder(), Source)));
}

/// Unlike add_subdirectory(), it waits for the end of the current folder.
static void subdirs(Interpreter &I, Operands Args) {
  for (const Element &Folder : flatten(Args))
    if (Folder.Text != "EXCLUDE_FROM_ALL" && Folder.Text != "PREORDER")
      I.when(Folder.When, [&] {
        I.runText("cmake_language(DEFER CALL add_subdirectory [=[" +
                  Folder.Text + "]=])");
      });
}

static void includeGuard(Interpreter &I, Operands Args) {
  const std::string Name = "include_guard " + I.R.Here.File;
  I.when(I.Vars.find(Name).Defined, [&] { I.leave(); });
  if (constant(Args, 0) == "GLOBAL")
    I.Vars.setCached(Name, {{}, Always});
  else
    I.Vars.set(Name, "1");
}

static void message(Interpreter &I, Operands Args) {
  if (Args.empty())
    return;
  std::string Text;
  for (const Operand &Arg : Args.drop_front())
    Text += Arg.Text.empty() ? "" : Arg.Text.front().Text;
  I.R.refuse(anyElement(Args[0].Text,
                        [](StringRef Mode) {
                          return Cond(Mode == "FATAL_ERROR" ||
                                      Mode == "SEND_ERROR");
                        }),
             StringRef(Text).trim().split('\n').first);
}

static void returnCommand(Interpreter &I, Operands Args) {
  for (size_t Index = 1; Index < Args.size(); ++Index)
    I.Vars.setInParent(constant(Args, Index),
                       I.Vars.find(constant(Args, Index)));
  I.leave();
}

static void cmakeLanguage(Interpreter &I, Operands Args) {
  if (constant(Args, 0) == "CALL" && Args.size() > 1)
    return I.forEachCase(Args[1], [&](Words Name) {
      I.invoke(StringRef(llvm::join(Name, "")).lower(), Args.drop_front(2));
    });
  if (constant(Args, 0) == "EVAL" && Args.size() > 2)
    return I.forEachCase(Args.drop_front(2),
                         [&](Words Code) { I.runText(llvm::join(Code, " ")); });
  if (constant(Args, 0) == "GET_MESSAGE_LOG_LEVEL")
    return I.Vars.set(constant(Args, 1), "STATUS");
  // What a provider finds is a probe already.
  if (!llvm::is_contained({"SET_DEPENDENCY_PROVIDER", "TRACE"},
                          constant(Args, 0)))
    I.R.skip("this form of cmake_language() is not read", Facts::BuildCode);
}

bool Targets::isNew(StringRef Policy, StringRef Since) const {
  const auto Set = Policies.find(Policy);
  return Set == Policies.end() ? PolicyVersion >= packVersion(Since)
                               : Set->second;
}

/// Of a range such as `3.10...3.25`, the end counts.
static void setPolicyVersion(Interpreter &I, Words Args) {
  const auto [Least, Most] = after(Args, "VERSION").split("...");
  if (Least.empty() || Symbols::in(Least) || Symbols::in(Most))
    return;
  I.Project.PolicyVersion = packVersion(Most.empty() ? Least : Most);
  I.Project.Policies.clear();
}

static void cmakePolicy(Interpreter &I, Words Args) {
  if (Args[0] == "GET" && Args.size() > 2)
    I.Vars.set(Args[2], "NEW");
  else if (Args[0] == "SET" && Args.size() > 2)
    I.Project.Policies[Args[1]] = Args[2] == "NEW";
  else
    setPolicyVersion(I, Args);
}

void addProjectCommands(CommandTable &Table) {
  Table["project"] = eachCase(1, project);
  Table["enable_language"] = eachCase(1, enableLanguages);
  Table["include"] = eachCase(1, include);
  Table["add_subdirectory"] = eachCase(1, addSubdirectory);
  Table["subdirs"] = subdirs;
  Table["include_guard"] = includeGuard;
  Table["message"] = message;
  Table["return"] = returnCommand;
  Table["cmake_language"] = cmakeLanguage;
  Table["cmake_policy"] = eachCase(1, cmakePolicy);
  Table["cmake_minimum_required"] = eachCase(2, setPolicyVersion);
}

} // namespace everyflag::cmake
