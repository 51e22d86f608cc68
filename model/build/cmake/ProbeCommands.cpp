// Commands whose results the machine decides: searches, checks and processes.

#include "model/build/cmake/Commands.h"
#include "model/build/cmake/UnreadCode.h"
#include "model/packages/Package.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace everyflag::cmake {

static Cond probe(Interpreter &I, const llvm::Twine &Name) {
  return I.R.L.flag(I.R.Syms.display(Name.str()), VariableKind::Probe, true);
}

static Cond found(Interpreter &I, StringRef What) {
  return probe(I, "found(" + What + ")");
}

static std::string inputsOf(Interpreter &I, Operands Args) {
  std::string Text;
  for (const Element &E : flatten(Args))
    Text += I.R.Syms.display(E.Text) + " ";
  return Text;
}

static void noteDependency(Interpreter &I, StringRef Name, Cond Found) {
  I.R.Model.Dependencies.push_back(
      {I.R.Syms.display(Name), I.R.Path, Found, I.R.Here});
}

void noteProbeInputs(Interpreter &I, StringRef Entry, Operands Args) {
  static const std::vector<std::string> Read = [] {
    std::vector<std::string> Names{
        "CMAKE_TOOLCHAIN_FILE", "CMAKE_SYSROOT", "CMAKE_EXE_LINKER_FLAGS",
        "CMAKE_EXTRA_INCLUDE_FILES", "CMAKE_TRY_COMPILE_TARGET_TYPE"};
    for (const std::string Part :
         {"FLAGS", "DEFINITIONS", "INCLUDES", "LIBRARIES", "LINK_OPTIONS"})
      Names.push_back("CMAKE_REQUIRED_" + Part);
    for (const std::string Start :
         {"CMAKE_C_", "CMAKE_CXX_", "CMAKE_CUDA_", "CMAKE_HIP_"})
      for (const char *Part : {"COMPILER", "FLAGS", "FLAGS_INIT", "STANDARD",
                               "ARCHITECTURES", "HOST_COMPILER"})
        Names.push_back(Start + Part);
    return Names;
  }();
  std::vector<Cond> &Inputs = I.R.Model.ProbeInputs[Entry.str()];
  const auto Add = [&](const Value &Text) {
    for (const Element &E : Text)
      if (!llvm::is_contained(Inputs, E.When))
        Inputs.push_back(E.When);
  };
  if (Entry != PackageProbes)
    Add({{I.R.Path, ""}});
  Add(flatten(Args));
  for (const std::string &Name : Read) {
    Add(I.Vars.normal(Name).Text);
    Add(I.Vars.cached(Name).Text);
  }
}

static void setFound(Interpreter &I, StringRef Package, Cond Found,
                     Cond Required) {
  I.R.refuse(Required - Found, Package + " is required");
  for (const std::string &Name : {Package.str(), Package.upper()})
    I.Vars.set(Name + "_FOUND", either(Found | Required, "TRUE", "FALSE"));
}

/// Sets the SDK's own variables, and returns where its version is not accepted.
static Cond describeSdk(Interpreter &I, StringRef Package, Words Args) {
  const auto *Known = packageNamed(Package);
  if (!Known || !Known->Sdk)
    return Never;
  const Vendor Owner = *Known->Sdk;
  const bool IsCuda = Owner == Vendor::Nvidia;
  const std::string Version = Package.str() + "_VERSION";
  setSdkVersion(I, Version, IsCuda);
  if (IsCuda) {
    I.Vars.addProvider("CUDA", I.R.Path, VariableKind::Probe);
    I.Vars.set(Package.str() + "_NVCC_EXECUTABLE", "/usr/bin/nvcc");
  } else {
    I.Vars.set("HIP_HIPCC_EXECUTABLE", "/usr/bin/hipcc");
  }
  if (Args.empty() || Args[0].empty() || !llvm::isDigit(Args[0][0]))
    return Never;
  if (int Major = 0; !StringRef(Args[0]).consumeInteger(10, Major))
    I.R.Model.StatesMinimum[static_cast<size_t>(Owner)] |=
        Major >= releases(Owner).front().Major;
  const auto [Least, Range] = StringRef(Args[0]).split("...");
  const bool IsExact = llvm::is_contained(Args, "EXACT");
  return anyElement(I.Vars.get(Version), [&](StringRef Text) {
    // With EXACT, as many parts count as were asked for.
    if (IsExact)
      return Cond(!StringRef(Text.str() + ".").starts_with(Least.str() + "."));
    StringRef Most = Range;
    const StringRef Past =
        Most.consume_front("<") ? "VERSION_GREATER_EQUAL" : "VERSION_GREATER";
    return compare(I.R.Syms, Text, "VERSION_LESS", Least) |
           (Most.empty() ? Never : compare(I.R.Syms, Text, Past, Most));
  });
}

/// Find modules that look for each other's packages are read once for each way
/// to get there, which doubles at each level. So they share a limit, past which
/// a package counts as one from outside.
static Cond runFindModule(Interpreter &I, StringRef Package) {
  Cond Found = Never;
  if (!I.ForFindModules.isUsedUp(I.R))
    I.ForFindModules.spendOn(
        I.R, [&] { Found = runModule(I, "Find" + Package.str()); });
  else
    I.R.skip("the project's find modules take too much work, so a package "
             "here counts as one from outside",
             Facts::None, Limit::PartSteps);
  return Found;
}

void findPackage(Interpreter &I, Words Args) {
  const StringRef Package = Args[0];
  const Cond Required(llvm::is_contained(Args, "REQUIRED"));
  Cond InProject = Never;
  const auto *Known = packageNamed(Package);
  const bool IsSdk = Known && Known->Sdk;
  if (!IsSdk && !llvm::is_contained(Args, "CONFIG") &&
      !llvm::is_contained(Args, "NO_MODULE") &&
      !I.R.Here.File.ends_with("/Find" + Args[0] + ".cmake")) {
    I.Vars.set(Package.str() + "_FIND_REQUIRED", either(Required, "1", ""));
    Value Components;
    bool Listing = false;
    for (const StringRef Word : Args.drop_front())
      if (Word.ends_with("COMPONENTS") ||
          llvm::is_contained({"REQUIRED", "QUIET", "MODULE", "EXACT"}, Word))
        Listing = Word.ends_with("COMPONENTS") || Word == "REQUIRED";
      else if (Listing)
        Components.push_back({Always, Word.str()});
    I.Vars.set(Package.str() + "_FIND_COMPONENTS", Components);
    InProject = runFindModule(I, Package);
  }
  I.when(!InProject, [&] {
    Cond Found = found(I, Package), Unfit = Never;
    I.when(Found | Required,
           [&] { Unfit = describeSdk(I, Package, Args.drop_front()); });
    Found = Found - Unfit;
    setFound(I, Package, Found, Required);
    for (const std::string &Part : Known ? Known->Components : Globs())
      I.Vars.set(Package.str() + "_" + Part + "_FOUND",
                 either(Found | Required, "TRUE", "FALSE"));
    I.Project.Found.push_back({I.R.Path & (Found | Required), Package.str()});
    I.Vars.addProvider(Package, I.R.Path & (Found | Required),
                       VariableKind::Probe);
    noteDependency(I, Package, Found);
  });
  I.when(InProject, [&] {
    noteDependency(I, Package,
                   I.isTrue(I.Vars.get(Package.str() + "_FOUND")) |
                       I.isTrue(I.Vars.get(Package.upper() + "_FOUND")));
  });
  noteProbeInputs(I, PackageProbes, {});
}

static void handleStandardArguments(Interpreter &I, Operands Args) {
  const std::string Package = constant(Args, 0).str();
  if (Package.empty())
    return;
  const Sections Parts(
      I.R, flatten(Args.drop_front()),
      {"HANDLE_COMPONENTS", "HANDLE_VERSION_RANGE", "CONFIG_MODE",
       "NAME_MISMATCHED"},
      {"FOUND_VAR", "VERSION_VAR", "FAIL_MESSAGE", "REASON_FAILURE_MESSAGE"},
      {"REQUIRED_VARS"});
  // The short form is a message followed by the variables.
  Value Needed = I.R.slice(Parts[""], 1);
  llvm::append_range(Needed, Parts["REQUIRED_VARS"]);
  const Cond Missing = anyElement(
      Needed, [&](StringRef Name) { return !I.isTrue(I.Vars.get(Name)); });
  setFound(I, Package, !Missing,
           I.isTrue(I.Vars.get(Package + "_FIND_REQUIRED")));
}

static void findFile(Interpreter &I, Operands Args) {
  const Value Rest = flatten(Args);
  const Cond Required =
      anyElement(Rest, [](StringRef Word) { return Cond(Word == "REQUIRED"); });
  I.forEachCase(Args.take_front(), [&](Words Names) {
    const std::string Name = llvm::join(Names, "");
    // The file's own name tells nvcc from hipcc, and tells two searches apart.
    const StringRef File = constant(Args, constant(Args, 1) == "NAMES" ? 2 : 1);
    const Cond Found =
        found(I, File.empty() ? Name
                              : I.R.distinct(File.str(),
                                             inputsOf(I, Args.drop_front())));
    I.when(!I.isTrue(I.Vars.get(Name)), [&] {
      I.R.refuse(Required - Found, Name + " is required");
      noteDependency(I, Name, Found);
      const std::string Path = I.R.Syms.probe(Name) + "/" + File.str();
      I.Vars.setCached(
          Name, {either(Found | Required, Path, Name + "-NOTFOUND"), Always});
      if (!I.Vars.normal(Name).Defined.isFalse())
        I.Vars.unset(Name);
    });
  });
}

static void checkModules(Interpreter &I, Words Args) {
  const Cond Found = found(I, Args[0]);
  const Cond Required(llvm::is_contained(Args, "REQUIRED"));
  setFound(I, Args[0], Found, Required);
  noteDependency(I, Args[0], Found);
  for (const std::string &Prefix : {Args[0], std::string("PkgConfig")})
    I.Vars.addProvider(Prefix, I.R.Path & (Found | Required),
                       VariableKind::Probe);
}

/// A check whose result is named by the argument at \p Index, or from the end.
static Handler check(int Index) {
  return [=](Interpreter &I, Operands Args) {
    const auto *Regex = llvm::find_if(Args, [](const Operand &Arg) {
      return constant(Arg, 0) == "FAIL_REGEX" || constant(Arg, 0) == "SRC_EXT";
    });
    Args = Args.take_front(Regex - Args.begin());
    if (const size_t At = Index < 0 ? Args.size() + Index : Index;
        At < Args.size())
      I.forEachCase(Args[At], [&](Words Names) {
        for (const std::string &Name : Names) {
          noteProbeInputs(I, Name, Args);
          I.Vars.set(Name, either(probe(I, Name), "1", ""));
        }
      });
  };
}

/// Its result is the size, or empty if there is no such type.
static void checkTypeSize(Interpreter &I, Operands Args) {
  if (Args.size() < 2)
    return;
  I.forEachCase(Args[1], [&](Words Names) {
    for (const std::string &Name : Names) {
      noteProbeInputs(I, "HAVE_" + Name, Args);
      const Cond Exists = probe(I, "HAVE_" + Name);
      I.Vars.set("HAVE_" + Name, either(Exists, "TRUE", "FALSE"));
      I.Vars.set(Name,
                 either(Exists,
                        I.R.recorded(Name).value_or(I.R.Syms.probe(Name)), ""));
    }
  });
}

static std::string spell(const Place &Where) {
  return llvm::sys::path::filename(Where.File).str() + ":" +
         std::to_string(Where.Line);
}

/// In a loop or a function, one line runs many different probes.
static std::string here(Interpreter &I, Operands Args) {
  return I.R.distinct(spell(I.R.Here), inputsOf(I, Args));
}

static void setResult(Interpreter &I, StringRef Name, const Value &Otherwise) {
  const auto Real = I.R.recorded(Name + " at " + spell(I.R.Here) + " from " +
                                 spell(I.Caller));
  I.Vars.set(Name, Real ? Interpreter::toList(*Real) : Otherwise);
}

static void setStatus(Interpreter &I, StringRef Name, Operands Args) {
  setResult(I, Name,
            either(probe(I, "succeeds(" + here(I, Args) + ")"), "0", "1"));
}

static void setOutputs(Interpreter &I, Operands Args) {
  for (size_t Index = 0; Index + 1 < Args.size(); ++Index) {
    const StringRef Keyword = constant(Args, Index),
                    Name = constant(Args, Index + 1);
    if (Keyword == "RESULT_VARIABLE")
      setStatus(I, Name, Args);
    else if (Keyword.ends_with("_VARIABLE") || Keyword == "RESULT" ||
             Keyword == "OUTPUT")
      setResult(I, Name,
                literal(I.R.Syms.probe(Name + " at " + here(I, Args), false)));
  }
}

static void executeProcess(Interpreter &I, Operands Args) {
  followTranslation(I, Args);
  I.Project.ToolRan |= I.R.Path;
  setOutputs(I, Args);
}

static void tryCompile(Interpreter &I, Operands Args) {
  I.forEachCase(Args.take_front(), [&](Words Names) {
    for (const std::string &Name : Names) {
      noteProbeInputs(I, Name, Args);
      setResult(I, Name,
                either(probe(I, I.R.distinct(Name, inputsOf(I, Args))), "TRUE",
                       "FALSE"));
    }
  });
  setOutputs(I, Args);
}

static void tryRun(Interpreter &I, Operands Args) {
  setStatus(I, constant(Args, 0), Args);
  tryCompile(I, Args.drop_front(Args.empty() ? 0 : 1));
}

static void checkLanguage(Interpreter &I, Words Args) {
  const std::string Name = "CMAKE_" + Args[0] + "_COMPILER";
  const Cond Found = found(I, Args[0] + " compiler");
  noteDependency(I, Name, Found);
  I.Vars.set(Name,
             either(Found, I.R.Syms.probe(Name) + "/compiler", "NOTFOUND"));
}

static void fetchContent(Interpreter &I, Words Args) {
  for (const std::string &Name : Args) {
    skipDependency(I, Name, true,
                   "the dependency " + Name +
                       " is downloaded, so it is not read");
    noteDependency(I, Name, Always);
  }
}

/// The name is followed by options, some of which name a variable to set.
static void fetchOne(Interpreter &I, Words Args) {
  fetchContent(I, Args.take_front());
  for (const StringRef Keyword : {"SOURCE_DIR", "BINARY_DIR", "POPULATED"})
    if (const StringRef Name = after(Args, Keyword); !Name.empty())
      I.Vars.addProvider(Name, I.R.Path, VariableKind::Unknown);
}

static void machineValue(Interpreter &I, Words Args) {
  I.Vars.set(Args[0], I.R.Syms.probe(Args[0]));
}

void addProbeCommands(CommandTable &Table) {
  Table["find_package"] = Table["find_dependency"] = eachCase(1, findPackage);
  Table["find_package_handle_standard_args"] = handleStandardArguments;
  for (const std::string Kind : {"library", "path", "program", "file"})
    Table["find_" + Kind] = findFile;
  Table["pkg_check_modules"] = Table["pkg_search_module"] =
      eachCase(1, checkModules);
  for (const StringRef Name :
       {"c_compiler_flag", "cxx_compiler_flag", "compiler_flag", "linker_flag",
        "c_source_compiles", "cxx_source_compiles", "source_compiles",
        "c_source_runs", "cxx_source_runs", "source_runs", "symbol_exists",
        "cxx_symbol_exists", "function_exists", "library_exists",
        "variable_exists"})
    Table["check_" + Name.str()] = check(-1);
  for (const StringRef Name :
       {"include_file", "include_file_cxx", "include_files"})
    Table["check_" + Name.str()] = check(1);
  Table["check_type_size"] = checkTypeSize;
  Table["check_struct_has_member"] = check(3);
  Table["check_ipo_supported"] = Table["cmake_host_system_information"] =
      setOutputs;
  Table["execute_process"] = executeProcess;
  Table["try_compile"] = tryCompile;
  Table["try_run"] = tryRun;
  Table["check_language"] = eachCase(1, checkLanguage);
  Table["processorcount"] = Table["site_name"] = Table["test_big_endian"] =
      eachCase(1, machineValue);
  Table["fetchcontent_makeavailable"] = eachCase(1, fetchContent);
  Table["fetchcontent_populate"] = Table["fetchcontent_getproperties"] =
      eachCase(1, fetchOne);
}

} // namespace everyflag::cmake
