// Works out what the simple text commands of a shell print.

#include "model/build/Generated.h"
#include "model/build/Hipify.h"
#include "model/build/make/Shell.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::StringRef;

namespace everyflag::make {
namespace {

/// Nothing where it is not known.
using Printed = std::optional<GeneratedFile>;

/// A sed script of the form `s/from/to/`.
class Substitution {
public:
  static std::optional<Substitution> parse(StringRef Script, bool Extended) {
    llvm::SmallVector<StringRef> Parts;
    if (Script.size() > 3 && Script.front() == 's')
      Script.drop_front(2).split(Parts, Script[1]);
    if (Parts.size() != 3 || Symbols::in(Parts[0]) ||
        (!Parts[2].empty() && Parts[2] != "g"))
      return std::nullopt;
    llvm::Regex From(Parts[0],
                     Extended ? llvm::Regex::NoFlags : llvm::Regex::BasicRegex);
    if (!From.isValid())
      return std::nullopt;
    return Substitution{std::move(From), Parts[1].str(),
                        Parts[2] == "g" && !Parts[0].starts_with("^")};
  }

  std::string operator()(StringRef Line) const {
    std::string Result;
    llvm::SmallVector<StringRef> Groups;
    while (From.match(Line, &Groups)) {
      Result.append(Line.begin(), Groups[0].begin());
      for (size_t At = 0; At < To.size(); ++At) {
        const bool Escaped = To[At] == '\\' && At + 1 < To.size();
        const char C = To[At += Escaped];
        const size_t Group = Escaped ? C - '0' : C - '&';
        Result += Group < (Escaped ? Groups.size() : 1) ? Groups[Group].str()
                                                        : std::string(1, C);
      }
      Line = Line.drop_front(Groups[0].end() - Line.begin());
      if (!Global || Groups[0].empty())
        break;
    }
    return Result + Line.str();
  }

  llvm::Regex From;
  std::string To;
  bool Global;
};

class Writer {
public:
  Writer(Reading &R, StringRef Folder) : R(R), Folder(Folder) {}

  void run(const ShellCommand &Command) {
    const Value &Words = Command.Words;
    const auto *Copier = llvm::find_if(llvm::ArrayRef(Words), [](auto &E) {
      return E.Text != "then" && E.Text != "else";
    });
    if (Copier == Words.data() + Words.size())
      return;
    const StringRef Program = StringRef(Copier->Text).ltrim("@+-");
    if (followHipify(R, Words, Command.Output, Folder))
      return;
    // These run under a test only to spare a file that would not change.
    if ((Program == "cp" || Program == "mv") && Words.size() > 2) {
      const llvm::SaveAndRestore Where(R.Path, onAnyMachine(R.Path));
      return write({Words.back()}, read(Words.end()[-2]), false);
    }
    const llvm::ArrayRef<Element> Args = llvm::ArrayRef(Words).drop_front();
    Printed Input = Command.Piped ? std::move(Last) : std::nullopt;
    Last.reset();
    if (Command.Dynamic || !Words.front().When.isTrue())
      ;
    else if (Program == "echo" || Program == "printf")
      Last = print(Args, Program == "printf");
    else if (Program == "cat" && Args.size() == 1)
      Last = read(Args.front());
    else if (Program == "sed")
      Last = edit(Args, std::move(Input));
    write(Command.Output, Last, Command.Appends);
    if (Program == "sed" && llvm::any_of(Args, [](const Element &E) {
          return StringRef(E.Text).starts_with("-i");
        }))
      write({Words.back()}, std::nullopt, false);
  }

private:
  Cond onAnyMachine(Cond When) {
    for (const VariableId Id : R.L.support(When))
      if (const Variable &V = R.L.variable(Id);
          V.Kind == VariableKind::Probe || V.Kind == VariableKind::Unknown)
        When = R.L.substitute(When, {{Id, 0}}) |
               R.L.substitute(When, {{Id, V.Max}});
    return When;
  }

  Printed read(const Element &Name) {
    if (!R.simplify(Name.When).isTrue())
      return std::nullopt;
    return llvm::expectedToOptional(
        readTemplate(R, joinPath(Folder, Name.Text)));
  }

  Printed print(llvm::ArrayRef<Element> Args, bool Formats) {
    const auto Cases = R.cases(Args.vec());
    if (!Cases) {
      R.noteTooLarge(Limit::Alternatives);
      return std::nullopt;
    }
    GeneratedFile Result{Always, R.Here, {}};
    for (const Case &C : *Cases) {
      std::string Text = llvm::join(C.Items, " ");
      // Before 4.3, make read `\#` in a function as `#`. No compiler takes the
      // other.
      if (StringRef(Text).starts_with("\\#"))
        Text.erase(0, 1);
      const bool EndsLine = StringRef(Text).ends_with("\\n");
      static const llvm::Regex Option("^-[neEv]+( |$)");
      if (Option.match(Text) ||
          (Formats && (StringRef(Text).contains('%') || !EndsLine)))
        return std::nullopt;
      if (Formats)
        Text = llvm::join(llvm::split(Text, "\\n"), "\n");
      addLines(R, Result.Lines, literal(Text), C.When, 0);
    }
    return Result;
  }

  Printed edit(llvm::ArrayRef<Element> Args, Printed Input) {
    std::vector<std::pair<Cond, Substitution>> Steps;
    bool Extended = false;
    for (const Element &Arg : Args) {
      Extended |= Arg.Text == "-E" || Arg.Text == "-r";
      if (llvm::is_contained({"-E", "-r", "-e", "<"}, Arg.Text))
        continue;
      if (auto Step = Substitution::parse(Arg.Text, Extended)) {
        Steps.emplace_back(Arg.When, std::move(*Step));
        continue;
      }
      Input = Input ? std::nullopt : read(Arg);
      if (!Input)
        return std::nullopt;
    }
    if (!Input)
      return Input;
    for (const auto &[When, Step] : Steps)
      for (const GeneratedFile::Line &Old : std::exchange(Input->Lines, {})) {
        const std::string New = Step(Old.Text);
        const Cond Changes = New == Old.Text ? Never : When;
        addLines(R, Input->Lines, either(Changes, New, Old.Text), Old.When,
                 Old.Origin);
      }
    return Input;
  }

  void write(const Value &Names, const Printed &Text, bool Append) {
    for (const Element &Name : Names) {
      const std::string Path = joinPath(Folder, Name.Text);
      if (Symbols::in(Path) || !isWithin(R.Files.root(), Path))
        continue;
      const bool Exists = R.Model.Generated.contains(Path);
      if (!Text || (Append && !Exists && !R.Files.locate(Path).empty()))
        R.WrittenUnread.insert(Path);
      if (R.WrittenUnread.contains(Path)) {
        R.Model.Generated.erase(Path);
        continue;
      }
      const Cond Outer = std::exchange(R.Path, R.Path & Name.When);
      store(R, Path, Text->Lines, Text->Origin, Append);
      R.Path = Outer;
    }
  }

  Reading &R;
  StringRef Folder;
  Printed Last;
};

} // namespace

void followWrites(Reading &R, StringRef Folder,
                  llvm::ArrayRef<ShellCommand> Commands) {
  Writer Shell(R, Folder);
  for (size_t Index = 0; Index < Commands.size(); ++Index) {
    const ShellCommand &Command = Commands[Index];
    const bool Feeds = Index + 1 < Commands.size() && Commands[Index + 1].Piped;
    if (Feeds || !Command.Output.empty() ||
        llvm::any_of(Command.Words, [](const Element &E) {
          return StringRef(E.Text).contains("hipify") ||
                 llvm::is_contained({"cp", "mv", "sed"},
                                    StringRef(E.Text).ltrim("@+-"));
        }))
      Shell.run(Command);
  }
}

} // namespace everyflag::make
