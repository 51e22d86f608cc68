#include "model/device/Extensions.h"

using llvm::StringRef;

namespace everyflag {

extern const char TensorTable[];

static llvm::ArrayRef<StringRef> tensorWords(StringRef Role) {
  static const auto Rows = [] {
    std::map<StringRef, std::vector<StringRef>> Result;
    for (const StringRef Line : llvm::split(TensorTable, '\n'))
      if (const auto [Key, Word] = Line.split('\t'); !Word.empty())
        Result[Key].push_back(Word);
    return Result;
  }();
  return Rows.at(Role);
}

bool isTensorWord(StringRef Role, StringRef Word) {
  return llvm::is_contained(tensorWords(Role), Word);
}

bool usesTensors(const Sources &Project) {
  if (llvm::none_of(tensorWords("tensor"), [&](StringRef Word) {
        return Project.Words.hasSeen(Word);
      }))
    return false;
  for (const SourceFile *File : Project.all())
    for (const Directive &D : File->Directives)
      if (D.Kind == tok::pp_include)
        for (const StringRef Folder : tensorWords("header"))
          if (StringRef(spell(D.Operands)).ltrim("<\"").starts_with(Folder))
            return true;
  return false;
}

bool takesTensor(const Routine &In) {
  for (uint32_t P = In.Open; P < In.Close; ++P)
    if (isTensorWord("tensor", In.at(P).text()))
      return true;
  return false;
}

bool namesBackwardPass(StringRef Identifier) {
  return llvm::any_of(wordsOf(Identifier), [](StringRef Word) {
    return isTensorWord("backward", Word);
  });
}

namespace {

/// The names that the project's Python uses under a device of its own choice:
/// those in a function that selects one, or in the functions that it calls.
class PythonSelections {
public:
  explicit PythonSelections(Tree &Files) {
    for (const StringRef Path : Files.files())
      if (Path.ends_with(".py") &&
          !isClientPath(relativePath(Files.root(), Path))) {
        if (llvm::Expected<StringRef> Text = Files.read(Path))
          read(*Text);
        else
          llvm::consumeError(Text.takeError());
      }
    // Part of the analysis: how many calls are followed from the selection.
    constexpr unsigned Depth = 3;
    for (unsigned Round = 0; Round < Depth; ++Round)
      for (const StringRef Word : std::set(Selected))
        for (const auto &Entry : llvm::make_range(Bodies.equal_range(Word)))
          addWords(Entry.second);
  }

  bool contains(StringRef Word) const { return Selected.contains(Word); }

private:
  static bool isLetter(char C) { return llvm::isAlnum(C) || C == '_'; }

  void addWords(StringRef Text) {
    while (!(Text = Text.drop_until(isLetter)).empty()) {
      const StringRef Word = Text.take_while(isLetter);
      Selected.insert(Word);
      Text = Text.drop_front(Word.size());
    }
  }

  void read(StringRef Text) {
    StringRef Class;
    for (StringRef Rest = Text; !Rest.empty();) {
      const auto [Line, After] = Rest.split('\n');
      StringRef Head = Line.ltrim();
      const bool IsMethod = Head.size() < Line.size();
      if (Head.consume_front("class "))
        Class = Head.take_while(isLetter);
      // An alias is as good as a function that calls the original.
      if (const auto [Source, Alias] = Head.rsplit(" as ");
          Head.starts_with("from ") && !Alias.empty())
        Bodies.emplace(Alias.take_while(isLetter), Source.rsplit(' ').second);
      // A function lasts until the next one.
      if (Head.consume_front("def ")) {
        const StringRef Body = After.take_front(After.find("def ")),
                        Own = Head.take_while(isLetter);
        Bodies.emplace(IsMethod && isTensorWord("forward", Own) ? Class : Own,
                       Body);
        if (Own != "main" &&
            llvm::any_of(tensorWords("python"),
                         [&](StringRef Call) { return Body.contains(Call); }))
          addWords(Body);
      }
      Rest = After;
    }
  }

  std::multimap<StringRef, StringRef> Bodies;
  std::set<StringRef> Selected;
};

class LaunchFinder {
public:
  explicit LaunchFinder(CallGraph &Calls) : Calls(Calls) {}

  std::vector<UnguardedLaunch> run() {
    std::vector<UnguardedLaunch> Result;
    for (const Routine &In : Calls.Code.all()) {
      const DeviceWork *Work = ownLaunch(In);
      if (!Work || In.IsClient || !takesTensor(In) || !readsMemory(In))
        continue;
      std::optional<UnguardedLaunch> Found;
      forEachBinding(
          In, [&](const NameSite &Site, StringRef Bound, bool IsChecked) {
            if (!Found || Found->Excused)
              Found = {&In, In.place(Work->Position), Calls.originOf(In, *Work),
                       Site.File->place(Site.File->token(Site.Position).Offset),
                       IsChecked ? Excuse::ChecksDevice : excuseFor(Bound)};
          });
      if (Found)
        Result.push_back(*Found);
    }
    return Result;
  }

private:
  using Excuse = UnguardedLaunch::Excuse;

  /// One that no callee with tensors of its own answers for.
  const DeviceWork *ownLaunch(const Routine &In) const {
    for (const DeviceWork &Work : Calls.eventsOf(In).Work)
      if (Work.Needs == Reliance::Launch &&
          !Calls.isSelectedAt(In, Work.Position) &&
          !(Work.Callee && takesTensor(*Work.Callee)))
        return &Work;
    return nullptr;
  }

  bool has(const Routine &In, StringRef Role) {
    return Calls.Code.mentions(
        In, [&](Name Word) { return isTensorWord(Role, Word->getName()); });
  }

  bool readsMemory(const Routine &In) {
    return has(In, "memory") || Calls.Code.mentions(In, [&](Name Word) {
      return llvm::any_of(Calls.Code.named(Word), [&](const Routine *Helper) {
        return takesTensor(*Helper) && has(*Helper, "memory");
      });
    });
  }

  /// Whether it compares something with the current device.
  static bool checksDevice(const Routine &In) {
    for (uint32_t P = In.Close; P < In.Extent.End; ++P)
      if (isTensorWord("current", In.at(P).text()) &&
          (In.at(P + 3).is(tok::equalequal, tok::exclaimequal) ||
           llvm::any_of(In.File->leadUpTo(P), [](const Token &T) {
             return T.is(tok::equalequal, tok::exclaimequal);
           })))
        return true;
    return false;
  }

  /// The name for Python, if \p Site is in the arguments of a binding.
  std::optional<StringRef> boundName(const NameSite &Site) const {
    // Part of the analysis: how long a lambda in a binding can be.
    constexpr uint32_t MaxTokens = 300;
    const SourceFile &File = *Site.File;
    const Outline &Shape = Calls.Code.Names.outline(File);
    for (uint32_t P = Site.Position; P > 1 && Site.Position - P < MaxTokens;
         --P)
      if (File.token(P).is(tok::l_paren) && Shape.Closers[P] > Site.Position &&
          File.token(P - 2).is(tok::period) &&
          isTensorWord("bind", File.token(P - 1).text())) {
        const StringRef Schema = File.token(P + 1).is(tok::string_literal)
                                     ? File.token(P + 1).text().trim('"')
                                     : File.token(Site.Position).text();
        const StringRef Qualified = Schema.split('(').first;
        return Qualified.substr(Qualified.rfind(':') + 1);
      }
    return std::nullopt;
  }

  std::vector<NameSite> sitesThatRun(const Routine &Function) {
    std::vector<NameSite> Result;
    if (Function.Extent.Class &&
        isTensorWord("forward", Function.name()->getName()))
      llvm::copy_if(Calls.Code.sitesOf(Function.Extent.Class),
                    std::back_inserter(Result), [](const NameSite &Site) {
                      return isTensorWord(
                          "apply", Site.File->token(Site.Position + 2).text());
                    });
    // An object that Python holds may have a device of its own.
    for (const Caller &Site : Calls.Code.callersOf(Function))
      if (Site.IsSure && (Site.IsCall || !Function.Extent.Class ||
                          !Calls.Code.Names.declares(Function.Extent.Class)))
        Result.push_back(Site);
    return Result;
  }

  /// Visits those from which \p Start is reached with no selection.
  void forEachBinding(
      const Routine &Start,
      llvm::function_ref<void(const NameSite &, StringRef, bool)> Visit) {
    llvm::MapVector<const Routine *, bool> Reached;
    Reached[&Start] = checksDevice(Start);
    for (size_t Next = 0; Next < Reached.size(); ++Next) {
      const auto [Function, IsChecked] = Reached.begin()[Next];
      for (const NameSite &Site : sitesThatRun(*Function)) {
        if (Site.In && Calls.isSelectedAt(*Site.In, Site.Position))
          continue;
        if (const auto Bound = boundName(Site))
          Visit(Site, *Bound, IsChecked);
        else if (Site.In)
          Reached.try_emplace(Site.In, IsChecked || checksDevice(*Site.In));
      }
    }
  }

  std::optional<Excuse> excuseFor(StringRef Bound) {
    if (namesBackwardPass(Bound))
      return Excuse::BackwardPass;
    if (!Python)
      Python.emplace(Calls.Code.Project.Files);
    return Python->contains(Bound) ? std::optional(Excuse::PythonSelects)
                                   : std::nullopt;
  }

  CallGraph &Calls;
  std::optional<PythonSelections> Python;
};

} // namespace

std::vector<UnguardedLaunch> findUnguardedLaunches(CallGraph &Calls) {
  return LaunchFinder(Calls).run();
}

} // namespace everyflag
