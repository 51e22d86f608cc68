#include "model/build/cmake/UnreadCode.h"

#include "model/build/cmake/Commands.h"
#include "model/packages/Package.h"
#include "model/support/NamePattern.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace everyflag::cmake {
namespace {

/// What the name of a command or of a module says that it is for.
enum class Purpose : uint8_t { Chore, MakesTarget, BringsPackage, Unknown };

/// `ROCMCreatePackage` and `rocm_create_package` are `_rocm_create_package_`.
std::string separateWords(StringRef Name) {
  std::string Result = "_";
  for (size_t At = 0; At < Name.size(); ++At) {
    if (At > 0 && llvm::isUpper(Name[At]) &&
        (llvm::isLower(Name[At - 1]) ||
         (At + 1 < Name.size() && llvm::isLower(Name[At + 1]))))
      Result += '_';
    Result += llvm::isAlnum(Name[At]) ? llvm::toLower(Name[At]) : '_';
  }
  return Result + "_";
}

Purpose purposeOf(StringRef Name) {
  static const NamePattern ChangesFlags(
      "_(flags?|options?|defin[a-z]+|macros?|use|enable|link|compiler?)_");
  static const NamePattern Brings(
      "_(cpm[a-z]*|externalproject|fetch[a-z]*|download|conan|hunter|vcpkg|"
      "find|import)_");
  static const NamePattern Makes(
      "_(add|create)_([a-z0-9]+_)*(library|executable|module|plugin|target|"
      "g?tests?|benchmarks?|examples?)_");
  static const NamePattern Chore(
      "_(docs?|documentation|doxygen|sphinx|(un)?install|cpack|packaging|"
      "create_package|package_add|export|print|message|log|summary|report|"
      "format|tidy|lint|license|git|version|discover_tests|check)_");
  const std::string Words = separateWords(Name);
  if (ChangesFlags.match(Words))
    return Purpose::Unknown;
  if (Brings.match(Words))
    return Purpose::BringsPackage;
  if (Makes.match(Words))
    return Purpose::MakesTarget;
  return Chore.match(Words) ? Purpose::Chore : Purpose::Unknown;
}

void addMaker(Interpreter &I, StringRef Name, bool OnlyThoseNamed,
              const Uncertainty &Cause) {
  const std::string Lower = StringRef(I.R.Syms.display(Name)).lower();
  I.R.Model.UnreadCodeReads =
      std::max(I.R.Model.UnreadCodeReads, VariablesRead::ItsOwn);
  for (TargetMaker &Known : I.Project.Makers)
    if (Known.Name == Lower && Known.Cause.Where == Cause.Where &&
        Known.Cause.Reason == Cause.Reason) {
      Known.Cause.When |= Cause.When;
      return;
    }
  I.Project.Makers.push_back({Lower, OnlyThoseNamed, Cause});
}

void changeFolder(Interpreter &I, const Uncertainty &Cause) {
  addUncertainty(I.Project.Folder->Unread, Cause);
  I.R.Model.UnreadCodeReads = VariablesRead::Any;
  addMaker(I, "", false, Cause);
}

/// Where the arguments name a target, which \p Cause then touches.
Cond changeTargets(Interpreter &I, const Value &Args,
                   const Uncertainty &Cause) {
  Cond Named = Never;
  for (const Element &E : Args)
    if (Target *T = I.Project.find(E.Text)) {
      passOn(T->Unread, Cause, Cause.Touches, E.When);
      Named |= E.When & T->Exists;
    } else if (llvm::any_of(I.Project.Makers, [&](const TargetMaker &M) {
                 return M.OnlyThoseNamed &&
                        StringRef(E.Text).equals_insensitive(M.Name);
               })) {
      Named |= E.When;
    }
  return Named;
}

void changeVariable(Interpreter &I, StringRef Name, StringRef By, Cond When) {
  const std::string Result = I.R.Syms.unknown(Name + " after " + By);
  I.when(When & I.R.Syms.question("changed", Result),
         [&] { I.Vars.set(Name, Result); });
}

/// Any command may set a variable that it is given.
void changeGivenVariables(Interpreter &I, StringRef Name, const Value &Args) {
  for (const Element &E : Args) {
    if (I.Project.find(E.Text))
      continue;
    if (I.Vars.find(E.Text).Defined.isFalse())
      I.Vars.addProvider(E.Text, I.R.Path & E.When, VariableKind::Unknown);
    else
      changeVariable(I, E.Text, Name.str() + "()", E.When);
  }
}

/// Of one of the project's commands, apart from the variables that it sets.
Facts reachOf(const Command &C) {
  Facts Result =
      isForVariables(C)
          ? Facts::None
          : llvm::StringSwitch<Facts>(C.Name)
                .EndsWith("_definitions", Facts::Macros)
                .EndsWith("include_directories", Facts::IncludeFolders)
                .Cases({"add_executable", "target_sources"}, Facts::Sources)
                .Default(Facts::BuildCode);
  for (const Command &Inner : C.Body)
    Result |= reachOf(Inner);
  return Result;
}

/// The words that stand where \p C names the variable that it sets.
void collectAssigned(const Command &C, std::set<StringRef> &Names) {
  if (!C.Arguments.empty() && (C.Name == "set" || C.Name == "unset"))
    Names.insert(C.Arguments.front().Text);
  if (C.Arguments.size() > 1 &&
      llvm::is_contained({"list", "string", "math"}, C.Name))
    Names.insert({C.Arguments[1].Text, C.Arguments.back().Text});
  for (const Command &Inner : C.Body)
    collectAssigned(Inner, Names);
}

/// `libuv` and `uv_a` are alike, and so are `yaml-cpp` and
/// `yaml-cpp::yaml-cpp`.
bool areAlike(StringRef Maker, StringRef Item) {
  Maker.consume_front("lib");
  Item.consume_front("lib");
  return !Maker.empty() && Item.consume_front(Maker) &&
         (Item.empty() || !llvm::isAlpha(Item.front()));
}

} // namespace

void skipCommand(Interpreter &I, StringRef Name, Operands Args) {
  const Uncertainty Cause = I.R.skipLocally(
      "the command " + Name + "() is not known; what it sets is unknown",
      Facts::BuildCode);
  const Value All = flatten(Args);
  const Purpose For = purposeOf(Name);
  if (For == Purpose::Unknown) {
    Uncertainty Elsewhere = Cause;
    Elsewhere.When = Cause.When - changeTargets(I, All, Cause);
    if (I.R.possible(Elsewhere.When))
      changeFolder(I, Elsewhere);
  } else if (For != Purpose::Chore) {
    // Only a first argument is changed: later targets are there to be linked.
    const Value First = I.R.slice(All, constant(Args, 0) == "NAME" ? 1 : 0,
                                  constant(Args, 0) == "NAME" ? 2 : 1);
    changeTargets(I, First, Cause);
    for (const Element &E : First.empty() ? Value{{Always, ""}} : First)
      addMaker(I, E.Text, For == Purpose::MakesTarget && !Symbols::in(E.Text),
               Cause);
  } else if (llvm::is_contained(All, Element{Always, "INCLUDE"})) {
    // Helpers that install a target also give it its headers' folder.
    Uncertainty OfFolders = Cause;
    OfFolders.Touches = Facts::IncludeFolders;
    changeTargets(I, All, OfFolders);
  }
  changeGivenVariables(I, Name, All);
}

void skipModule(Interpreter &I, StringRef Name) {
  const Uncertainty Cause = I.R.skipLocally(
      "the included file " + Name + " is not in the project", Facts::BuildCode);
  I.Project.ModuleMissing |= I.R.Path;
  const std::string Shown = I.R.Syms.display(llvm::sys::path::stem(Name));
  const Purpose For = purposeOf(Shown);
  if (For == Purpose::Unknown)
    changeFolder(I, Cause);
  else if (For != Purpose::Chore)
    addMaker(I, "", false, Cause);
}

void skipBrokenFile(Interpreter &I, const Place &Where, StringRef Error) {
  if (!I.R.S.possible(!I.R.Path))
    return I.R.fail(Where, Error);
  std::vector<BuildFault> &Faults = I.R.Model.Faults;
  const auto Known = llvm::find_if(
      Faults, [&](const BuildFault &Fault) { return Fault.Where == Where; });
  (Known == Faults.end()
       ? Faults.emplace_back(BuildFault{Where, Error.str(), Never})
       : *Known)
      .When |= I.R.Path;
  I.Project.ModuleMissing |= I.R.Path;
  changeFolder(I, I.R.skipLocally(relativePath(I.R.Files.root(), Where.File) +
                                      " has a syntax error, so it is not read",
                                  Facts::BuildCode));
}

void skipDependency(Interpreter &I, StringRef Name, bool IsThirdParty,
                    const llvm::Twine &Reason) {
  I.Vars.addProvider(Name, I.R.Path, VariableKind::Unknown);
  // A download's folder is a symbol such as <json_SOURCE_DIR>.
  const std::string Shown = I.R.Syms.display(Name);
  StringRef Package = StringRef(Shown).trim("<>");
  Package.consume_back("_SOURCE_DIR");
  // Like an installed package, another project defines only macros of its own,
  // and the index takes those as unknown already.
  addMaker(
      I, Package, isFullyKnown(Package),
      I.R.skipLocally(Reason, IsThirdParty ? Facts::Links : Facts::BuildCode));
}

bool isForVariables(const Command &C) {
  static const NamePattern OnlyVariables(
      "^(if|elseif|else|foreach|while|block|break|continue|return|set|unset|"
      "list|string|math|message|separate_arguments|cmake_parse_arguments|"
      "cmake_path|get_[a-z_]*(property|component))$");
  return OnlyVariables.match(C.Name) || isIgnored(C);
}

static void changeAssigned(Interpreter &I, llvm::ArrayRef<Command> Commands) {
  std::set<StringRef> Assigned;
  for (const Command &C : Commands)
    collectAssigned(C, Assigned);
  for (const StringRef Name : Assigned)
    if (!I.Vars.normal(Name).Defined.isFalse())
      changeVariable(I, Name, "line " + std::to_string(I.R.Here.Line), Always);
}

void skipBlock(Interpreter &I, llvm::ArrayRef<Command> Commands,
               const llvm::Twine &Reason, std::optional<Limit> Reached) {
  Facts Touches = Facts::None;
  for (const Command &C : Commands)
    Touches |= reachOf(C);
  I.R.skip(Reason, Touches, Reached);
  changeAssigned(I, Commands);
}

void skipCostly(Interpreter &I, const Command &Block, Operands Args) {
  I.R.skip("this takes too much work, so what it sets is unknown", Facts::None,
           Limit::PartSteps);
  changeAssigned(I, Block.Body);
  std::set<StringRef> Assigned;
  collectAssigned(Block, Assigned);
  for (const auto &[Parameter, Arg] :
       llvm::zip(llvm::drop_begin(Block.Arguments), Args))
    if (Assigned.contains("${" + std::string(Parameter.Text) + "}"))
      changeGivenVariables(I, Block.Arguments.front().Text, Arg.Text);
}

Uncertainties makersOf(const Interpreter &I, StringRef Item) {
  Uncertainties Result;
  if (I.Project.Makers.empty() || isFullyKnown(Item))
    return Result;
  const std::string Lower = Item.lower();
  for (const auto &[Name, OnlyThoseNamed, Cause] : I.Project.Makers)
    // Another name is more likely that of a library, which has no flags.
    if (areAlike(Name, Lower))
      passOn(Result, Cause, Facts::BuildCode);
    else if (!OnlyThoseNamed)
      passOn(Result, Cause, Facts::Links);
  return Result;
}

} // namespace everyflag::cmake
