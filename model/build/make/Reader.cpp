// The lines of a makefile: assignments, conditionals, directives and rules.

#include "model/build/make/Reader.h"

#include "model/build/Machine.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::SaveAndRestore;
using llvm::StringRef;

namespace everyflag::make {

/// The part of make's built-in database that compiles C and C++.
static constexpr llvm::StringLiteral BuiltIns = R"(
COMPILE.cc = $(CXX) $(CXXFLAGS) $(CPPFLAGS) $(TARGET_ARCH) -c
COMPILE.cpp = $(COMPILE.cc)
COMPILE.C = $(COMPILE.cc)
COMPILE.c = $(CC) $(CFLAGS) $(CPPFLAGS) $(TARGET_ARCH) -c
LINK.cc = $(CXX) $(CXXFLAGS) $(CPPFLAGS) $(LDFLAGS) $(TARGET_ARCH)
LINK.cpp = $(LINK.cc)
LINK.C = $(LINK.cc)
LINK.c = $(CC) $(CFLAGS) $(CPPFLAGS) $(LDFLAGS) $(TARGET_ARCH)
LINK.o = $(CC) $(LDFLAGS) $(TARGET_ARCH)
OUTPUT_OPTION = -o $@
%: %.o ; $(LINK.o) $^ $(LOADLIBES) $(LDLIBS) -o $@
%: %.c ; $(LINK.c) $^ $(LOADLIBES) $(LDLIBS) -o $@
%: %.cc ; $(LINK.cc) $^ $(LOADLIBES) $(LDLIBS) -o $@
%: %.C ; $(LINK.C) $^ $(LOADLIBES) $(LDLIBS) -o $@
%: %.cpp ; $(LINK.cpp) $^ $(LOADLIBES) $(LDLIBS) -o $@
%.o: %.c ; $(COMPILE.c) $(OUTPUT_OPTION) $<
%.o: %.cc ; $(COMPILE.cc) $(OUTPUT_OPTION) $<
%.o: %.C ; $(COMPILE.C) $(OUTPUT_OPTION) $<
%.o: %.cpp ; $(COMPILE.cpp) $(OUTPUT_OPTION) $<
)";

void read(Reading &R) {
  Reader M(R, llvm::sys::path::parent_path(R.Model.File).str(), 0);
  Usage &Goals = R.Surveyed.Variables["MAKECMDGOALS"];
  Value Goal;
  if (!R.Surveyed.Complete)
    Goal = either(R.L.flag("goal", VariableKind::Option),
                  R.Syms.placeholder("MAKECMDGOALS", Goals), "");
  else if (Goals.Choices.size() > 1 || R.Pinned.contains("MAKECMDGOALS"))
    Goal = declareChoice(R, "MAKECMDGOALS", Goals.Choices).Text;
  M.Vars.bind("MAKECMDGOALS", Goal);
  M.readFile(R.Model.File);
  for (const char *Name : {"test", "check"})
    if (M.Graph.Explicit.contains(Name))
      R.Model.TestGoal = Name;
  if (R.Surveyed.Complete) {
    if (!R.Surveyed.FirstGoalLeftOut.empty() &&
        !R.Pinned.contains("MAKECMDGOALS"))
      R.skip("there are too many goals to check " +
                 R.targetName(R.Surveyed.FirstGoalLeftOut) + " and later ones",
             Facts::None, Limit::MakeGoals);
    makeGoals(M, Goal);
    return joinBinaries(R);
  }
  Goals.Choices = findOtherGoals(M);
  if (Goals.Choices.size() > limit(Limit::MakeGoals)) {
    R.Surveyed.FirstGoalLeftOut = Goals.Choices.back();
    Goals.Choices.pop_back();
  }
  Goals.Choices.insert(Goals.Choices.begin(), "");
}

Reader::Reader(Reading &R, std::string Folder, unsigned Level)
    : R(R), Folder(std::move(Folder)), Level(Level), Vars(R) {
  const SaveAndRestore Everywhere(R.Path, Always);
  for (const auto &[Name, Text] : {std::pair<StringRef, StringRef>{"CC", "cc"},
                                   {"CXX", "g++"},
                                   {"MAKE", "make"},
                                   {"AR", "ar"},
                                   {"RM", "rm"},
                                   {"CURDIR", this->Folder},
                                   {"PWD", this->Folder}}) {
    Vars.bind(Name, literal(Text));
    if (auto Pin = pinnedValue(R, Name))
      Vars.All[Name].Passed = {std::move(*Pin), Always};
  }
  Vars.bind("OS", either(platformIs(R.L, "Windows"), "Windows_NT", ""));
  readText(BuiltIns, false);
  for (Rule &Pattern : Graph.Patterns)
    Pattern.BuiltIn = true;
}

void Reader::skipText(const llvm::Twine &Reason, std::optional<Limit> Reached) {
  R.skip(Reason, Facts::Sources, Reached);
  Uncertainty Cause =
      R.uncertain(Reason, Facts::CompileCommand | Facts::Links, R.Path);
  Cause.Reached = Reached;
  addUncertainty(Unread, std::move(Cause));
}

void Reader::when(Cond If, llvm::function_ref<void()> Body) {
  if (If = R.simplify(If); If.isFalse())
    return;
  const SaveAndRestore Inside(R.Path, R.Path & If);
  Body();
}

void Reader::assign(const Value &Names, StringRef Operator, StringRef Text,
                    bool Override) {
  const auto Locked = [&](StringRef Name) {
    const auto It = Vars.All.find(Name);
    return Override || It == Vars.All.end() ? Never : It->second.Overridden;
  };
  for (const Element &Name : Names)
    when(Name.When - Locked(Name.Text), [&] {
      const bool IsWord = Text.rtrim().find_first_of("$ \t") == StringRef::npos;
      std::optional<Value> Default;
      if (!Override && Depth <= 1 &&
          (Operator == "?=" ? !Text.contains('$') : IsWord))
        Default = R.split(literal(Text), " \t");
      MakeVariable &V = Vars.prepare(Name.Text, Operator, Default);
      if (Override) {
        V.Words = R.select(V.Passed.Given, V.Passed.Text, V.Words);
        V.Passed.Given = V.Passed.Given - R.Path;
        V.Overridden |= R.Path;
      }
      if (Operator == "=" || Operator == "?=") {
        Vars.setDeferred(V, Text,
                         Operator == "=" ? R.Path : R.Path - V.Defined);
      } else if (Operator == "!=") {
        Vars.setSimple(V, expand(("$(shell " + Text + ")").str()));
      } else if (Operator != "+=") {
        if (V.ForAssignments.isUsedUp(R))
          Vars.giveUp(V, Name.Text);
        else
          V.ForAssignments.spendOn(R, [&] { Vars.setSimple(V, expand(Text)); });
      } else {
        when(V.Simple, [&] {
          const Value More = expand(Text);
          appendUnder(V.Words, More, R.Path);
        });
        if (R.possible(!V.Simple))
          appendUnder(V.Deferred, literal(Text), R.Path - V.Simple);
        V.Defined |= R.Path;
      }
    });
}

/// Reads the lines of one file, or of one `$(eval)`.
class TextReader {
public:
  TextReader(Reader &M, StringRef Text, bool Counted)
      : M(M), R(M.R), Rest(Text), Counted(Counted) {}

  void run() {
    const SaveAndRestore Outer(R.Path);
    while (!Rest.empty() && R.step()) {
      const std::string Line = nextLine();
      if (StringRef(Line).starts_with("\t") && Commands) {
        if (Active)
          Commands->push_back({R.Path, Line.substr(1), R.Here});
      } else {
        statement(withoutComment(Line));
      }
    }
    if (!Open.empty())
      R.fail(Open.back().Where, "this conditional has no endif");
  }

private:
  struct Conditional {
    Cond Outer, Untaken;
    Place Where;
  };
  struct Assignment {
    StringRef Name, Operator, Text;
  };

  std::string nextLine() {
    if (Counted)
      R.Here.Line = NextLine;
    std::string Line;
    for (bool Continued = true; Continued;) {
      StringRef Part;
      std::tie(Part, Rest) = Rest.split('\n');
      ++NextLine;
      Part.consume_back("\r");
      Continued = (Part.size() - Part.rtrim('\\').size()) % 2 == 1;
      Line += Continued ? Part.drop_back().str() + " " : Part.str();
    }
    return Line;
  }

  static std::string withoutComment(StringRef Line) {
    std::string Result;
    while (true) {
      const size_t Hash = findOutside(Line, "#");
      Result += Line.take_front(Hash);
      if (Hash == StringRef::npos || !StringRef(Result).ends_with("\\"))
        return Result;
      Result.back() = '#';
      Line = Line.drop_front(Hash + 1);
    }
  }

  static std::optional<Assignment> parseAssignment(StringRef Line) {
    const size_t At = findOutside(Line, "=:");
    const StringRef Operator =
        Line.substr(At).take_while([](char C) { return C == ':'; });
    if (!Line.substr(At).drop_front(Operator.size()).starts_with("="))
      return std::nullopt;
    const size_t End = At + Operator.size() + 1;
    const size_t Start = Line.take_front(At).ends_with("?") ||
                                 Line.take_front(At).ends_with("+") ||
                                 Line.take_front(At).ends_with("!")
                             ? At - 1
                             : At;
    return Assignment{Line.take_front(Start).trim(), Line.slice(Start, End),
                      Line.drop_front(End).ltrim()};
  }

  /// Takes \p Word off the line, if it is a directive and not a variable's
  /// name.
  static bool directive(StringRef &Line, StringRef Word) {
    StringRef After = Line;
    if (!After.consume_front(Word) ||
        (!After.empty() && !llvm::isSpace(After[0]) && After[0] != '('))
      return false;
    After = After.ltrim();
    if (const auto A = parseAssignment(After); A && A->Name.empty())
      return false;
    Line = After;
    return true;
  }

  std::optional<Cond> test(StringRef Line) {
    for (const StringRef Word : {"ifdef", "ifndef", "ifeq", "ifneq"}) {
      if (!directive(Line, Word))
        continue;
      if (!R.S.possible(R.Path))
        return Never;
      const Cond Holds =
          Word.ends_with("def") ? isSet(Line) : areEqual(Line.rtrim());
      return R.simplify(Word.starts_with("ifn") ? !Holds : Holds);
    }
    return std::nullopt;
  }

  Cond isSet(StringRef Line) {
    return anyElement(M.expand(Line), [&](StringRef Name) {
      const MakeVariable &V = M.Vars.find(Name, true);
      return choose(V.Passed.Given, !R.isEmpty(V.Passed.Text),
                    present(V.Deferred) | !R.isEmpty(V.Words));
    });
  }

  Cond areEqual(StringRef Line) {
    StringRef Left, Right;
    if (Line.consume_front("(")) {
      const size_t Comma = findOutside(Line, ",", true);
      Left = Line.take_front(Comma);
      Right = Line.substr(Left.size() + 1);
      Right = Right.take_front(findOutside(Right, ")", true));
      if (Comma == StringRef::npos)
        R.fail(R.Here, "this conditional needs two arguments");
    } else if (!Line.empty()) {
      std::tie(Left, Right) = Line.drop_front().split(Line.front());
      Right = Right.trim().substr(1).drop_back(Right.trim().size() > 1 ? 1 : 0);
    }
    const Value A = M.expand(Left);
    return R.equal(A, M.expand(Right));
  }

  void enter(Cond Test) {
    R.Path = Open.back().Outer & Open.back().Untaken & Test;
    Open.back().Untaken = Open.back().Untaken - Test;
    Active = R.S.possible(R.Path);
  }

  bool conditional(StringRef Line) {
    const bool Else = directive(Line, "else");
    if (!Else && !directive(Line, "endif")) {
      const auto Test = test(Line);
      if (Test) {
        Open.push_back({R.Path, Always, R.Here});
        enter(*Test);
      }
      return Test.has_value();
    }
    if (Open.empty()) {
      R.fail(R.Here, "there is no conditional for this line to belong to");
    } else if (Else) {
      R.Path = Open.back().Outer & Open.back().Untaken;
      enter(test(Line).value_or(Always));
    } else {
      R.Path = Open.pop_back_val().Outer;
      Active = R.S.possible(R.Path);
    }
    return true;
  }

  void define(StringRef Head, bool Override) {
    const Assignment A =
        parseAssignment(Head).value_or(Assignment{Head, "=", ""});
    const Place Start = R.Here;
    std::vector<std::string> Lines;
    for (unsigned Depth = 1;;) {
      if (Rest.empty())
        return R.fail(Start, "this define has no endef");
      std::string Line = nextLine();
      StringRef Words = StringRef(Line).ltrim(' ');
      Depth += directive(Words, "define") ? 1 : 0;
      if (Words.starts_with("endef") && --Depth == 0)
        break;
      Lines.push_back(std::move(Line));
    }
    if (Active)
      M.assign(M.expand(A.Name), A.Operator, llvm::join(Lines, "\n"), Override);
  }

  void statement(StringRef Line) {
    const bool Indented = Line.starts_with("\t");
    Line = Line.ltrim();
    if (Line.empty() || conditional(Line))
      return;
    bool Override = false, Export = false;
    for (StringRef Before; Before != Line;) {
      Before = Line;
      Override |= directive(Line, "override");
      Export |= directive(Line, "export");
      directive(Line, "private");
    }
    if (directive(Line, "define"))
      return define(Line, Override);
    if (!Active)
      return;
    Commands = nullptr;
    const auto A = parseAssignment(Line);
    M.Vars.ExportAll |= Export && Line.empty() ? R.Path : Never;
    const Value Names = A || Export ? M.expand(A ? A->Name : Line) : Value();
    if (A)
      M.assign(Names, A->Operator, A->Text, Override);
    if (Export)
      M.Vars.setExported(Names, true);
    if (!A && !Export && !otherDirective(Line))
      rule(Line, Indented);
  }

  bool otherDirective(StringRef Line) {
    const bool Optional =
        directive(Line, "-include") || directive(Line, "sinclude");
    if (Optional || directive(Line, "include")) {
      for (const Element &Name : M.expand(Line))
        M.when(Name.When, [&] { include(Name.Text, Optional); });
    } else if (directive(Line, "vpath")) {
      appendUnder(M.Graph.SearchPath, R.slice(M.expand(Line), 1), R.Path);
    } else if (directive(Line, "undefine")) {
      for (const Element &Name : M.expand(Line))
        M.when(Name.When, [&] { M.Vars.undefine(Name.Text); });
    } else if (directive(Line, "unexport")) {
      M.Vars.ExportAll &= Line.empty() ? !R.Path : Always;
      M.Vars.setExported(M.expand(Line), false);
    } else {
      return false;
    }
    return true;
  }

  void include(StringRef Name, bool Optional) {
    const std::vector<std::string> Paths =
        R.Files.glob(joinPath(M.Folder, Name), false);
    for (const std::string &Path : Paths)
      M.readFile(Path);
    // A compiler's list of the headers that a source needs sets no variable.
    if (Paths.empty() && !Optional &&
        !llvm::is_contained({".d", ".dep", ".deps", ".depend"},
                            llvm::sys::path::extension(Name)))
      M.skipText("the included file " + Name + " is not in the project");
  }

  void rule(StringRef Line, bool Indented) {
    const size_t Colon = findOutside(Line, ":");
    if (Colon == StringRef::npos) {
      const Value Left = M.expand(Line);
      if (!Line.contains('$'))
        R.fail(R.Here, Indented ? "this recipe line belongs to no rule"
                                : "missing separator: this is no rule or "
                                  "assignment, and a recipe needs a tab");
      else if (llvm::any_of(Left, [](auto &E) {
                 return StringRef(E.Text).contains(':');
               }))
        R.skip("a rule that comes out of a variable is not read",
               Facts::Sources);
      return;
    }
    const Value Targets = M.expand(Line.take_front(Colon).rtrim('&'));
    StringRef Tail = Line.drop_front(Colon).ltrim(':');
    const size_t Semicolon = findOutside(Tail, ";");
    if (const auto A = parseAssignment(Tail.take_front(Semicolon))) {
      for (const Element &Target : Targets)
        M.Graph.Assignments.push_back({R.Path & Target.When, Target.Text,
                                       A->Name.rsplit(' ').second.empty()
                                           ? A->Name.str()
                                           : A->Name.rsplit(' ').second.str(),
                                       A->Operator.str(), A->Text.str()});
      return;
    }
    Commands = std::make_shared<Recipe>();
    if (Semicolon != StringRef::npos)
      Commands->push_back({R.Path, Tail.substr(Semicolon + 1).str(), R.Here});
    Tail = Tail.take_front(Semicolon);
    Value Static;
    if (const size_t Second = findOutside(Tail, ":");
        Second != StringRef::npos) {
      Static = M.expand(Tail.take_front(Second));
      Tail = Tail.drop_front(Second + 1);
    }
    const size_t Bar = findOutside(Tail, "|");
    const Rule Shared{R.Path,
                      "",
                      M.expand(Tail.take_front(Bar)),
                      M.expand(Tail.substr(Bar).substr(1)),
                      Commands,
                      ""};
    for (const Element &Target : Targets)
      addRule(Shared, Target, Static);
  }

  void addRule(Rule New, const Element &Target, const Value &Static) {
    static const llvm::Regex SuffixRule(
        "^(\\.(c|cc|cpp|cxx|cu|hip|C))(\\.[a-z]+)?$");
    New.When &= Target.When;
    New.Target = normalName(Target.Text);
    if (llvm::SmallVector<StringRef, 4> Found;
        SuffixRule.match(Target.Text, &Found)) {
      New.Prerequisites = literal("%" + Found[1].str());
      New.Target = "%" + Found[3].str();
    }
    if (StringRef(New.Target).contains('%'))
      return M.Graph.Patterns.push_back(std::move(New));
    for (const Element &Pattern : Static)
      if (const auto Stem =
              matchPattern(normalName(Pattern.Text), New.Target)) {
        New.Stem = *Stem;
        New.Prerequisites = transform(New.Prerequisites, [&](StringRef Text) {
          return fillPattern(Text, New.Stem);
        });
      }
    M.Vars.ExportAll |=
        New.Target == ".EXPORT_ALL_VARIABLES" ? New.When : Never;
    if (!StringRef(New.Target).starts_with(".") ||
        StringRef(New.Target).contains('/'))
      if (const Cond First = New.When - present(M.Graph.DefaultGoal);
          R.S.possible(First))
        M.Graph.DefaultGoal.push_back({First, New.Target});
    M.Graph.Explicit[New.Target].push_back(std::move(New));
  }

  Reader &M;
  Reading &R;
  StringRef Rest;
  bool Counted;
  unsigned NextLine = 1;
  llvm::SmallVector<Conditional> Open;
  bool Active = true;
  /// The recipe of the last rule, while lines may still be added to it.
  std::shared_ptr<Recipe> Commands;
};

void Reader::readText(StringRef Text, bool Counted) {
  if (Depth >= limit(Limit::CallDepth))
    return skipText("includes and evals are nested too deeply",
                    Limit::CallDepth);
  const SaveAndRestore Deeper(Depth, Depth + (Counted && Depth > 0 ? 0 : 1));
  TextReader(*this, Text, Counted).run();
}

void Reader::readFile(StringRef Path) {
  const auto Text = R.readBuildFile(Path);
  if (!Text)
    return;
  if (!Expanding.insert(Path).second)
    return skipText("this file includes itself");
  R.Model.FilesRead.insert(Path);
  appendUnder(Vars.All["MAKEFILE_LIST"].Words, literal(Path), R.Path);
  const SaveAndRestore Where(R.Here, Place{Path.str()});
  readText(*Text, true);
  Expanding.erase(Path);
}

} // namespace everyflag::make
