// Control flow: files, blocks, loops and calls.

#include "model/build/cmake/Interpreter.h"

#include "model/build/cmake/Commands.h"
#include "model/build/cmake/UnreadCode.h"
#include "model/support/Invariant.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::SaveAndRestore;
using llvm::StringRef;
namespace path = llvm::sys::path;

namespace everyflag::cmake {

void read(Reading &R) {
  Interpreter I(R);
  const std::string Source = path::parent_path(R.Model.File).str();
  const std::string Binary = joinPath(Source, "_build_");
  setPlatformVariables(I);
  I.Vars.set("CMAKE_SOURCE_DIR", Source);
  I.Vars.set("CMAKE_BINARY_DIR", Binary);
  for (const auto &[Name, Text] : R.FromWrapper)
    I.Vars.setCached(Name, {pinnedValue(R, Name).value_or(Text),
                            Text.empty() ? Always : present(Text)});
  I.runFolder(Source, Binary);
  generate(I);
  generateLinks(I);
  findUndefinedTargets(I);
  findUnfoundImports(I);
  R.S.SearchUntilEffort = UINT64_MAX;
}

Interpreter::Interpreter(Reading &R) : R(R), Vars(R) {}

void Interpreter::when(Cond If, llvm::function_ref<void()> Body) {
  If = R.simplify(If);
  if (If.isFalse())
    return;
  const SaveAndRestore Path(R.Path, R.Path & If);
  const SaveAndRestore Local(Vars.local(), Vars.local() & If);
  Body();
}

/// The likes of CMAKE_CXX_FLAGS_RELEASE, if the project sets them.
static void addFlagsOfBuildType(Interpreter &I) {
  for (const std::string Language : {"C", "CXX", "CUDA", "HIP"})
    for (const StringRef Type :
         {"Debug", "Release", "RelWithDebInfo", "MinSizeRel"}) {
      const std::string Plain = "CMAKE_" + Language + "_FLAGS",
                        Name = Plain + "_" + Type.upper();
      // Most only say how to optimise, which is not worth an option.
      const Value Words = I.R.Model.Variables.contains(Name)
                              ? filter(I.R.split(I.Vars.get(Name), " \t\n"),
                                       [](StringRef Word) {
                                         return Cond(!Word.starts_with("-O") &&
                                                     !Word.starts_with("-g") &&
                                                     Word != "-DNDEBUG");
                                       })
                              : Value();
      if (Words.empty())
        continue;
      const Cond Chosen = anyElement(
          I.Vars.find("CMAKE_BUILD_TYPE", Scopes::Mention::Tested).Text,
          [&](StringRef Text) {
            return Symbols::in(Text) ? I.R.Syms.equal(Text, Type)
                                     : Cond(Text.equals_insensitive(Type));
          });
      appendUnder(I.Project.Folder->Variables[Plain], Words, Chosen);
    }
}

void Interpreter::runFolder(const std::string &Source,
                            const std::string &Binary) {
  Directory *Parent = Project.Folder;
  const SaveAndRestore Inside(Project.Folder,
                              &Project.addFolder(Source, Binary));
  const SaveAndRestore Version(Project.PolicyVersion);
  const SaveAndRestore Policies(Project.Policies);
  if (Parent)
    Vars.push();
  Vars.set("CMAKE_CURRENT_SOURCE_DIR", Source);
  Vars.set("CMAKE_CURRENT_BINARY_DIR", Binary);
  Deferred.emplace_back().first = Project.Folder;
  runFile(joinPath(Source, "CMakeLists.txt"), true);
  EVERYFLAG_INVARIANT(Deferred.back().first == Project.Folder,
                      "folders end in the reverse order of their starts");
  Deferred.pop_back();
  for (const StringRef Name : FolderVariables)
    Project.Folder->Variables[Name] = Vars.get(Name);
  addFlagsOfBuildType(*this);
  if (Parent)
    Vars.pop();
}

void Interpreter::runFile(StringRef Path, bool EndsFolder) {
  const auto [It, New] = Parsed.try_emplace(Path);
  if (New) {
    const auto Text = R.readBuildFile(Path);
    if (!Text)
      return;
    It->second = parse(*Text);
    R.Model.FilesRead.insert(Path);
    for (const StringRef Driver : OtherDrivers)
      if (Text->contains(Driver) ||
          (Driver == "hipcc" && Text->contains_insensitive(Driver)))
        R.Surveyed.MentionedDrivers.insert(Driver);
    R.Surveyed.MentionsWholeMatch |= Text->contains("CMAKE_MATCH_0");
  }
  if (const auto &Error = It->second.Error)
    return skipBrokenFile(*this, {Path.str(), Error->Line}, Error->Message);
  const std::array<std::pair<StringRef, StringRef>, 2> Locators{
      {{"CMAKE_CURRENT_LIST_FILE", Path},
       {"CMAKE_CURRENT_LIST_DIR", path::parent_path(Path)}}};
  std::vector<Binding> Outer;
  for (const auto &[Name, Text] : Locators) {
    Outer.push_back(Vars.normal(Name));
    Vars.overwrite(Name, {literal(Text), Always});
  }
  runParsed(It->second, Path);
  if (EndsFolder)
    runDeferred();
  for (const auto [Locator, Old] : llvm::zip(Locators, Outer))
    if (!Old.Defined.isFalse())
      Vars.overwrite(Locator.first, Old);
}

void Interpreter::runText(StringRef Code) {
  const ParsedFile &File = Parsed.try_emplace(Code, parse(Code)).first->second;
  if (File.Error)
    return R.skip("the evaluated code has an error: " + File.Error->Message,
                  Facts::BuildCode);
  runParsed(File, R.Here.File);
}

bool Interpreter::isTooDeep() const {
  // The blocks around each call take stack too.
  return Depth >= limit(Limit::CallDepth) ||
         OpenBlocks >= 3 * limit(Limit::CallDepth);
}

void Interpreter::runParsed(const ParsedFile &File, StringRef Path) {
  if (isTooDeep())
    return skipBlock(*this, File.Commands,
                     "files include each other too deeply", Limit::CallDepth);
  const SaveAndRestore Deeper(Depth, Depth + 1);
  const SaveAndRestore From(Caller, Place());
  const SaveAndRestore Where(R.Here, Place{Path.str()});
  const SaveAndRestore Fresh(Exits, ExitConditions());
  const SaveAndRestore<const Arguments *> NoMacro(MacroArguments, nullptr);
  runBlock(File.Commands);
}

void Interpreter::runBlock(llvm::ArrayRef<Command> Commands) {
  const SaveAndRestore Path(R.Path), Local(Vars.local());
  const SaveAndRestore Deeper(OpenBlocks, OpenBlocks + 1);
  for (const Command &C : Commands) {
    if (!R.step() || isInCostlyPart())
      return;
    const Cond Before = Exits.any();
    run(C);
    if (Exits.any() == Before)
      continue;
    const Cond Remaining = R.simplify(!Exits.any());
    if (Remaining.isFalse())
      return;
    R.Path &= Remaining;
    Vars.local() &= Remaining;
  }
}

void Interpreter::run(const Command &C) {
  const SaveAndRestore Running(Current, &C);
  // Pruning is only an economy, so no one command may spend much on it.
  constexpr uint64_t EffortOfCommand = 3000;
  R.S.SearchUntilEffort = R.S.effort() + EffortOfCommand;
  R.Here.Line = C.Line;
  if (C.Name == "if")
    runIf(C);
  else if (C.Name == "foreach")
    runForeach(C);
  else if (C.Name == "while")
    runWhile(C);
  else if (C.Name == "block")
    runScopedBlock(C);
  else if (C.Name == "function" || C.Name == "macro")
    define(C);
  else if (C.Name == "break")
    Exits.Broken |= Vars.local();
  else if (C.Name == "continue")
    Exits.Continued |= Vars.local();
  else if (C.Name == "cmake_language" && !C.Arguments.empty() &&
           C.Arguments.front().Text == "DEFER")
    defer(C);
  else if (C.Name == "set" && C.Arguments.size() == 2 &&
           C.Arguments[1].Kind == Argument::Quoted &&
           !StringRef(C.Arguments[0].Text).contains('$'))
    setString(C);
  else if (Routines.contains(C.Name) || !isIgnored(C)) {
    noteImportedNames(*this, C.Arguments);
    invoke(C.Name, expand(C.Arguments));
  }
}

/// Text that is put together under many conditions has ever more alternatives.
void Interpreter::setString(const Command &C) {
  const StringRef Name = C.Arguments[0].Text;
  if (Allowance &Own = ForStrings[Name]; !Own.isUsedUp(R))
    return Own.spendOn(R, [&] {
      noteImportedNames(*this, C.Arguments);
      invoke(C.Name, expand(C.Arguments));
    });
  R.skip("the value of " + Name + " takes too much work, so it is unknown",
         Facts::None, Limit::PartSteps);
  Vars.overwrite(Name, {literal(R.Syms.unknown(Name)), Always});
}

void Interpreter::runIf(const Command &C) {
  Cond Untaken = Always;
  for (const Command &Arm : C.Body) {
    Cond Test = Never;
    when(Untaken, [&] {
      R.Here.Line = Arm.Line;
      Current = &Arm;
      Test = Arm.Name == "else" ? Always
                                : R.simplify(evaluate(expand(Arm.Arguments)));
      when(Test, [&] { runBlock(Arm.Body); });
    });
    Untaken = Untaken - Test;
  }
}

bool Interpreter::onlySetsVariables(
    const Command &Block, llvm::SmallPtrSetImpl<const Command *> &Seen) const {
  return !Seen.insert(&Block).second ||
         llvm::all_of(Block.Body, [&](const Command &C) {
           const auto Called = Routines.find(C.Name);
           if (Called == Routines.end())
             return isForVariables(C) && onlySetsVariables(C, Seen);
           return llvm::all_of(Called->second, [&](const Routine &Version) {
             return onlySetsVariables(*Version.Definition, Seen);
           });
         });
}

bool Interpreter::isInCostlyPart() {
  llvm::SmallPtrSet<const Command *, 16> Seen;
  return Part && Allowances[Part].isUsedUp(R) && onlySetsVariables(*Part, Seen);
}

bool Interpreter::runUnlessCostly(const Command &Block,
                                  llvm::function_ref<void()> Run) {
  const SaveAndRestore Inside(Part, &Block);
  if (!isInCostlyPart())
    Allowances[Part].spendOn(R, Run);
  return !isInCostlyPart();
}

void Interpreter::runIteration(const Command &Loop, Cond If,
                               llvm::function_ref<void()> Bind) {
  Exits.Continued = Never;
  when(If - Exits.any(), [&] {
    Bind();
    runBlock(Loop.Body);
  });
}

Value Interpreter::loopItems(Operands Args) {
  Value Items;
  if (constant(Args, 0) == "RANGE")
    return R.apply({flatten(Args.drop_front())}, [&](Words Texts) {
      llvm::SmallVector<int> Bounds;
      for (const StringRef Text : llvm::split(Texts[0], ';'))
        if (Text.getAsInteger(10, Bounds.emplace_back()))
          return literal(R.Syms.derived("range", Texts));
      if (Bounds.size() == 1)
        Bounds.insert(Bounds.begin(), 0);
      // Without a step, it goes towards the end.
      const int Step = Bounds.size() > 2 && Bounds[2] != 0 ? Bounds[2]
                       : Bounds[0] > Bounds[1]             ? -1
                                                           : 1;
      Value Range;
      for (int64_t N = Bounds[0];
           (Step > 0 ? N <= Bounds[1] : N >= Bounds[1]) &&
           Range.size() < limit(Limit::BuildSteps);
           N += Step)
        Range.push_back({Always, std::to_string(N)});
      return Range;
    });
  if (constant(Args, 0) != "IN")
    return flatten(Args);
  bool Lists = false;
  for (const Element &E : flatten(Args.drop_front())) {
    if (E.Text == "LISTS" || E.Text == "ITEMS")
      Lists = E.Text == "LISTS";
    else
      appendUnder(Items, Lists ? Vars.get(E.Text) : literal(E.Text), E.When);
  }
  return Items;
}

void Interpreter::runForeach(const Command &C) {
  const std::vector<Operand> Args = expand(C.Arguments);
  const StringRef Name = constant(Args, 0);
  if (Name.empty())
    return skipBlock(*this, C.Body, "this form of foreach() is not read");
  const SaveAndRestore Broken(Exits.Broken, Never);
  const SaveAndRestore Continued(Exits.Continued, Never);
  for (size_t At = 2; At < Args.size(); ++At)
    if (constant(Args, At) == "ZIP_LISTS" && constant(Args, At - 1) == "IN")
      return runZipped(C, flatten(Operands(Args).take_front(At - 1)),
                       flatten(Operands(Args).drop_front(At + 1)));
  const Binding Outer = Vars.normal(Name);
  for (const Element &Item : loopItems(Operands(Args).drop_front()))
    if (!runUnlessCostly(C, [&] {
          runIteration(C, Item.When, [&] {
            Vars.overwrite(Name, {literal(Item.Text), Always});
          });
        })) {
      R.Here.Line = C.Line;
      skipCostly(*this, C, {});
      break;
    }
  Vars.overwrite(Name, Outer);
}

void Interpreter::runZipped(const Command &C, const Value &Variables,
                            const Value &Lists) {
  struct Column {
    std::string Name;
    Value Items;
    Binding Outer;
  };
  std::vector<Column> Columns;
  size_t Longest = 0;
  for (const auto [Index, List] : llvm::enumerate(Lists)) {
    // One loop variable stands for as many as there are lists.
    const std::string Name =
        Variables.size() == 1 || Index >= Variables.size()
            ? Variables.front().Text + "_" + std::to_string(Index)
            : Variables[Index].Text;
    Columns.push_back(
        {Name, under(Vars.get(List.Text), List.When), Vars.normal(Name)});
    Longest = std::max(Longest, Columns.back().Items.size());
  }
  for (size_t Row = 0; Row < Longest && R.step(); ++Row) {
    std::vector<Value> Items;
    Cond Any = Never;
    for (const Column &Each : Columns)
      Any |= present(Items.emplace_back(R.slice(Each.Items, Row, Row + 1)));
    runIteration(C, Any, [&] {
      for (const auto [Each, Item] : llvm::zip(Columns, Items))
        Vars.overwrite(Each.Name, {R.narrow(Item), present(Item)});
    });
  }
  for (const Column &Each : Columns)
    Vars.overwrite(Each.Name, Each.Outer);
}

void Interpreter::runWhile(const Command &C) {
  const SaveAndRestore Broken(Exits.Broken, Never);
  const SaveAndRestore Continued(Exits.Continued, Never);
  Cond Running = Always;
  uint64_t DecidedUntil = R.Model.Effort;
  for (unsigned Count = 0, Undecided = 0;; ++Count) {
    Cond Test = Never;
    Exits.Continued = Never;
    when(Running - Exits.any(), [&] {
      R.Here.Line = C.Line;
      Current = &C;
      Test = R.simplify(evaluate(expand(C.Arguments)));
    });
    if (Test.isFalse())
      return;
    Undecided += Test.isTrue() ? 0 : 1;
    Running &= Test;
    DecidedUntil = Undecided == 0 ? R.Model.Effort : DecidedUntil;
    // A test that stays undecided would otherwise never end the loop. Each turn
    // makes the conditions longer, so a few may use up the whole build's steps.
    constexpr uint64_t ShareOfSteps = 200;
    std::optional<Limit> Reached;
    if (Count == limit(Limit::LoopTurns))
      Reached = Limit::LoopTurns;
    else if (Undecided > limit(Limit::UndecidedTurns))
      Reached = Limit::UndecidedTurns;
    else if ((R.Model.Effort - DecidedUntil) / Reading::EffortOfStep >
             limit(Limit::BuildSteps) / ShareOfSteps)
      Reached = Limit::BuildSteps;
    if (Reached)
      return when(Running - Exits.any(), [&] {
        skipBlock(*this, C.Body,
                  "this loop is read for " + llvm::Twine(Count) +
                      " iterations only",
                  Reached);
      });
    runIteration(C, Running, [] {});
  }
}

void Interpreter::runScopedBlock(const Command &C) {
  const Value Args = flatten(expand(C.Arguments));
  const auto Has = [&](StringRef Word) {
    return llvm::is_contained(Args, Element{Always, Word.str()});
  };
  if (Has("SCOPE_FOR") && !Has("VARIABLES"))
    return runBlock(C.Body);
  ExitConditions Inner;
  {
    const SaveAndRestore Fresh(Exits, Inner);
    Vars.push();
    runBlock(C.Body);
    bool Propagate = false;
    for (const Element &E : Args) {
      if (Propagate)
        Vars.setInParent(E.Text, Vars.normal(E.Text));
      Propagate |= E.Text == "PROPAGATE";
    }
    Vars.pop();
    Inner = Exits;
  }
  Exits.Returned |= Inner.Returned & Vars.local();
  Exits.Broken |= Inner.Broken & Vars.local();
  Exits.Continued |= Inner.Continued & Vars.local();
}

void Interpreter::define(const Command &C) {
  std::vector<std::string> Names;
  for (const Element &E : flatten(expand(C.Arguments)))
    Names.push_back(E.Text);
  if (Names.empty())
    return R.fail(R.Here, C.Name + "() has no name");
  const std::string Name = StringRef(Names.front()).lower();
  std::vector<Routine> &Versions = Routines[Name];
  const auto Same = llvm::find_if(
      Versions, [&](const Routine &Old) { return Old.Definition == &C; });
  const Cond Earlier = Same == Versions.end() ? Never : Same->When;
  if (Same != Versions.end())
    Versions.erase(Same);
  // The one that it replaces stays available with an underscore in front.
  for (const Routine &Old :
       Earlier.isFalse() ? Versions : std::vector<Routine>())
    if (R.possible(Old.When))
      Routines["_" + Name].push_back(
          {Old.When & R.Path, Old.Definition, Old.File, Old.Parameters});
  Versions.push_back(
      {R.Path | Earlier, &C, R.Here.File, {Names.begin() + 1, Names.end()}});
}

Cond Interpreter::defines(StringRef Name) const {
  Cond Result = Never;
  for (const Routine &Version : Routines.lookup(Name.lower()))
    Result |= Version.When;
  return Result;
}

void Interpreter::invoke(StringRef Name, Operands Args) {
  Cond Left = Always;
  // A copy, since a body can define its own name again.
  const std::vector<Routine> Versions = Routines.lookup(Name);
  for (const Routine &Version : llvm::reverse(Versions)) {
    when(Left & Version.When, [&] { call(Version, Args); });
    Left = Left - Version.When;
  }
  when(Left, [&] {
    // An overridden command stays available with an underscore in front.
    if (!runBuiltin(*this, Name.ltrim('_'), Args) && Versions.empty())
      skipCommand(*this, Name, Args);
  });
}

Interpreter::Arguments Interpreter::bind(const Routine &Callee, Operands Args) {
  // Each argument is numbered, so that list operations can find its position.
  Value Numbers;
  std::vector<Value> Texts;
  for (const Operand &Arg : Args) {
    const auto Add = [&](Cond When, Value Text) {
      Numbers.push_back({When, std::to_string(Texts.size())});
      Texts.push_back(std::move(Text));
    };
    if (Arg.Quoted || (Arg.Text.size() > 1 && R.isExclusive(Arg.Text) &&
                       !R.possible(!present(Arg.Text))))
      Add(Always, Arg.Text);
    else
      for (const Element &E : Arg.Text)
        Add(E.When, literal(E.Text));
  }
  const auto Between = [&](size_t From, size_t To) {
    Value Result;
    for (const Element &E : R.slice(Numbers, From, To))
      appendUnder(Result, Texts[std::stoul(E.Text)], E.When);
    return Result;
  };
  Arguments Bound;
  for (const auto [Index, Name] : llvm::enumerate(Callee.Parameters))
    Bound[Name] = Between(Index, Index + 1);
  Bound["ARGN"] = Between(Callee.Parameters.size(), SIZE_MAX);
  Bound["ARGV"] = Between(0, SIZE_MAX);
  // These two are costly on conditional lists, and few bodies use them.
  if (mentions(*Callee.Definition, "ARGC"))
    Bound["ARGC"] = R.length(Numbers);
  if (mentions(*Callee.Definition, "ARGV"))
    for (size_t I = 0; I < std::max<size_t>(Numbers.size(), 10); ++I)
      if (I < Numbers.size() || Callee.Definition->Name == "macro")
        Bound["ARGV" + std::to_string(I)] = Between(I, I + 1);
  return Bound;
}

void Interpreter::call(const Routine &Callee, Operands Args) {
  if (isTooDeep())
    return skipBlock(*this, Callee.Definition->Body,
                     "calls are nested too deeply", Limit::CallDepth);
  // Each unknown argument could lead to another, without end. The outer call
  // has done all that one with such arguments can do.
  const Value Given = flatten(Args);
  const bool AllUnknown =
      !Given.empty() &&
      llvm::all_of(Given, [](const Element &E) { return Symbols::in(E.Text); });
  if (AllUnknown && !CalledWithUnknowns.insert(Callee.Definition).second)
    return R.skip(
        "this recursion is not followed through values that are not known",
        Facts::None);
  const llvm::scope_exit Leave([&] {
    if (AllUnknown)
      CalledWithUnknowns.erase(Callee.Definition);
  });
  if (!runUnlessCostly(*Callee.Definition, [&] { runBody(Callee, Args); }))
    skipCostly(*this, *Callee.Definition, Args);
}

void Interpreter::runBody(const Routine &Callee, Operands Args) {
  const Arguments Bound = bind(Callee, Args);
  const SaveAndRestore Deeper(Depth, Depth + 1);
  const SaveAndRestore From(Caller, R.Here);
  const SaveAndRestore Where(R.Here, Place{Callee.File});
  const bool IsMacro = Callee.Definition->Name == "macro";
  const SaveAndRestore Textual(MacroArguments, IsMacro ? &Bound : nullptr);
  if (IsMacro)
    return runBlock(Callee.Definition->Body);
  const SaveAndRestore Fresh(Exits, ExitConditions());
  Vars.push();
  for (const auto &[Name, Text] : Bound)
    Vars.set(Name, Text);
  Vars.set("CMAKE_CURRENT_FUNCTION_LIST_DIR", path::parent_path(Callee.File));
  runBlock(Callee.Definition->Body);
  Vars.pop();
}

} // namespace everyflag::cmake
