#include "model/verify/Render.h"

#include "model/build/Warnings.h"
#include "model/index/preprocessor/Predefined.h"
#include "model/packages/Declarations.h"
#include "llvm/Support/FileSystem.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace everyflag {
namespace {

constexpr llvm::StringLiteral Sdk = "/everyflag-sdk";

/// Replaces the directive by \p Text, keeping its length and its line breaks.
void overwrite(std::string &Source, const Directive &D, StringRef Text) {
  if (StringRef(Source).slice(D.Begin, D.End).find_first_of("\r\n") <
      Text.size())
    return;
  for (size_t I = D.Begin; I < D.End; ++I)
    if (I - D.Begin < Text.size())
      Source[I] = Text[I - D.Begin];
    else if (Source[I] != '\n' && Source[I] != '\r')
      Source[I] = ' ';
}

bool isUnread(const BuildModel &Build, const Header &H) {
  return H.Kind == HeaderKind::Absent &&
         llvm::none_of(Build.ThirdPartyFolders, [&](const std::string &Folder) {
           const std::string Path = joinPath(Folder, H.Path);
           return isWithin(Folder, Path) &&
                  llvm::sys::fs::is_regular_file(Path);
         });
}

/// The project may also paste it together, as `cuda##name` does.
bool mayUse(const Tokenizer &Words, StringRef Word) {
  const StringRef Prefix = llvm::isLower(Word.front())
                               ? Word.take_while(llvm::isLower)
                               : Word.take_front(Word.find('_') + 1);
  return Words.hasSeen(Word) || (Words.hasSeen(Prefix) &&
                                 Words.hasSeen(Word.drop_front(Prefix.size())));
}

class Renderer {
public:
  Renderer(const SourceIndex &Index, const Compilation &Unit,
           const Configuration &Values)
      : Index(Index), Unit(Unit), Holds(Index.logic(), Values), Values(Values) {
  }

  ParseInput run() {
    llvm::MapVector<const SourceFile *, std::vector<const Visit *>> Live;
    for (const auto &[V, When] : Unit.visits())
      if (Holds(When))
        Live[V->File].push_back(V);
    for (const auto &[File, Visits] : Live)
      addFile(*File, Visits);
    Out.Main = Unit.Root->File->Path;
    addArguments();
    return std::move(Out);
  }

private:
  void addFile(const SourceFile &File, ArrayRef<const Visit *> Visits) {
    std::string Text = File.Text.str();
    Launches |= File.Text.contains("<<<") && File.Text.contains(">>>");
    HasDeclspec |= File.Text.contains("__declspec");
    for (uint32_t Arm = 1; Arm < File.Arms.size(); ++Arm) {
      const Directive &D = File.opener(Arm);
      if (D.Kind == tok::pp_else || File.Arms[Arm].IsGuard)
        continue;
      llvm::SmallVector<bool> Answers;
      for (const Visit *V : Visits)
        if (Holds(V->Arms[File.Arms[Arm].Parent]))
          Answers.push_back(Holds(V->Arms[Arm]));
      // A file that is read twice, differently, is left to Clang.
      if (!Answers.empty() && llvm::all_equal(Answers))
        overwrite(Text, D,
                  std::string(D.opensChain() ? "#if " : "#elif ") +
                      (Answers[0] ? "1" : "0"));
    }
    // A request for more of the C library would come too late here, since a
    // standard header is always forced in.
    for (const Directive &D : File.Directives)
      if (D.Kind == tok::pp_define && D.macro() &&
          D.macro()->getName().starts_with("_") &&
          D.macro()->getName().ends_with("_SOURCE") &&
          Holds(Visits.front()->Arms[D.Arm]))
        Outside["_GNU_SOURCE"] = 1;
    for (const Visit *V : Visits) {
      for (const Inclusion &I : V->Inclusions)
        if (Holds(I.When))
          addInclusion(I, Text);
      for (const auto [Test, State] : llvm::zip(File.Tests, V->Tested))
        if (State)
          addOutsideMacro(Test.At.text(), *State);
    }
    Out.Files[File.Path] = std::move(Text);
  }

  void addInclusion(const Inclusion &I, std::string &Text) {
    const Header &H = *I.Found;
    const bool Unread = isUnread(Index.build(), H);
    if (Unread && I.At)
      overwrite(Text, *I.At, "");
    if (!I.At && !Unread)
      Forced.push_back(H.Path);
    if (H.Kind == HeaderKind::Project)
      if (const StringRef Real = Index.project().Files.locate(H.Path);
          !Real.empty() && Real != H.Path)
        Out.Links[H.Path] = Real;
    if (const auto Known = H.Kind == HeaderKind::Vendor
                               ? findVendorHeader(H.Path)
                               : std::nullopt) {
      std::string Lines;
      for (const StringRef Library : Known->Libraries)
        Lines += "#include \"" + addLibrary(Library) + "\"\n";
      Out.Files[(Sdk + "/include/" + H.Path).str()] = Lines;
    }
  }

  std::string addLanguage() {
    std::string Path = (Sdk + "/language.h").str();
    Out.Files.try_emplace(Path, declareLanguage());
    return Path;
  }

  std::string addLibrary(StringRef Library) {
    std::string Path = (Sdk + "/" + Library + ".h").str();
    if (!Out.Files.contains(Path))
      Out.Files[Path] = "#pragma once\n#include \"" + addLanguage() + "\"\n" +
                        declareLibrary(Library, [&](StringRef Word) {
                          return mayUse(Index.project().Words, Word);
                        });
    return Path;
  }

  /// Code that tests a macro from outside may go on to use its value.
  void addOutsideMacro(StringRef Word, const MacroState &State) {
    for (const auto &[When, M] : State.Entries) {
      if (!M || !M->Value || Word.starts_with("_") || !Holds(When))
        continue;
      int64_t Value = 0;
      for (const Term &T : *M->Value)
        if (Holds(T.When))
          Value = T.Var ? Index.logic().valueIn(Values, *T.Var) : T.Constant;
      Outside[Word.str()] = Value;
    }
  }

  void addArguments() {
    const Flags &Command = Unit.Start->Command;
    const FileType Type = fileTypeOf(Out.Main);
    const bool IsC = Unit.isClaimed() ? Command.IsC : Type == FileType::C;
    const bool Nvcc =
        Holds(compiledBy(Vendor::Nvidia, Command, Index.logic())) ||
        Type == FileType::Cuda;
    const bool Gpu =
        !IsC && (Nvcc || Launches || Type == FileType::Hip ||
                 Holds(compiledBy(Vendor::Amd, Command, Index.logic())));
    std::vector<std::string> &Args = Out.Arguments;
    if (Gpu) {
      Out.Language = {"-x",        "cuda",      "--cuda-host-only",
                      "-nogpuinc", "-nogpulib", "--cuda-path=" + Sdk.str()};
      Args = {"-include", Nvcc ? addLibrary("cudart") : addLanguage()};
    } else {
      Out.Language = {"-x", IsC ? "c" : "c++"};
    }
    // nvcc shows the host compiler only a part of the text.
    for (const CommonWarning &W : commonWarnings())
      if (!Nvcc && Holds(whereFatal(Command, W.Name)))
        Out.FatalWarnings.push_back(W.ClangName.str());
    std::string Standard = "17";
    for (const Element &E : Command.Standard)
      if (!IsC && Holds(E.When) && (E.Text == "20" || E.Text == "23"))
        Standard = E.Text;
    Out.Language.push_back((IsC ? "-std=gnu" : "-std=gnu++") + Standard);
    if (HasDeclspec)
      Args.emplace_back("-D__declspec(x)=");
    for (const auto &[Macro, Value] : Outside)
      Args.push_back("-D" + Macro + "=" + std::to_string(Value));
    for (const Definition &D : Command.Definitions)
      if (Holds(D.When))
        Args.push_back(D.Text.empty() ? "-U" + D.Name : "-D" + D.Text);
    for (const Element &Folder : Command.IncludeFolders)
      if (Holds(Folder.When))
        Args.push_back("-I" + Folder.Text);
    Args.push_back(("-isystem" + Sdk + "/include").str());
    Out.ThirdParty = Index.build().ThirdPartyFolders;
    // Last, or the system's own folder would come before the C++ headers.
    for (const std::string &Folder : Out.ThirdParty)
      Args.push_back("-idirafter" + Folder);
    for (const std::string &Path : Forced)
      llvm::append_values(Args, "-include", Path);
    Out.Root = Index.project().Files.root();
  }

  const SourceIndex &Index;
  const Compilation &Unit;
  Evaluator Holds;
  const Configuration &Values;
  ParseInput Out;
  bool Launches = false, HasDeclspec = false;
  std::vector<std::string> Forced;
  std::map<std::string, int64_t> Outside;
};

} // namespace

ParseInput render(const SourceIndex &Index, const Compilation &Unit,
                  const Configuration &Values) {
  return Renderer(Index, Unit, Values).run();
}

bool seesSdk(const SourceIndex &Index, const Compilation &Unit,
             const Configuration &Values) {
  const ParseInput Input = render(Index, Unit, Values);
  return !Input.ThirdParty.empty() ||
         llvm::any_of(llvm::make_first_range(Input.Files), [](StringRef Path) {
           return isWithin(Sdk, Path) && !Path.ends_with("/language.h");
         });
}

void includeWhatSdksDo(ParseInput &Input) {
  if (llvm::is_contained(Input.Language, "c") ||
      !Input.Files.contains((Sdk + "/language.h").str()))
    return;
  for (const StringRef Header : llvm::split(standardHeadersOfSdks(), ' '))
    llvm::append_values(Input.Arguments, "-include", Header.str());
}

void includePosix(ParseInput &Input) {
  constexpr StringRef Headers =
      "arpa/inet dirent dlfcn errno fcntl float inttypes limits math netdb "
      "poll "
      "pthread sched semaphore signal stdarg stdio string strings sys/ioctl "
      "sys/mman sys/resource sys/socket sys/stat sys/syscall sys/time sys/wait "
      "time unistd";
  for (const StringRef Header : llvm::split(Headers, ' '))
    llvm::append_values(Input.Arguments, "-include", (Header + ".h").str());
}

static bool hasUnknownNames(const BuildModel &Build, const Header &H) {
  const auto Known =
      H.Kind == HeaderKind::Vendor ? findVendorHeader(H.Path) : std::nullopt;
  return isUnread(Build, H) || (Known && Known->Partial);
}

std::vector<std::string> unreadHeaders(const SourceIndex &Index,
                                       const Compilation &Unit,
                                       const Configuration &Values) {
  Evaluator Holds(Index.logic(), Values);
  std::set<std::string> Result;
  for (const auto &[V, When] : Unit.visits())
    for (const Inclusion &I : V->Inclusions)
      if (hasUnknownNames(Index.build(), *I.Found) && Holds(When) &&
          Holds(I.When))
        Result.insert(I.Found->Path);
  return {Result.begin(), Result.end()};
}

Cond whereUnreadHeader(const SourceIndex &Index, const Compilation &Unit) {
  Cond Result = Never;
  for (const auto &[V, When] : Unit.visits())
    for (const Inclusion &I : V->Inclusions)
      if (hasUnknownNames(Index.build(), *I.Found))
        Result |= When & I.When;
  return Result;
}

} // namespace everyflag
