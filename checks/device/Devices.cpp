#include "checks/device/Devices.h"
#include "checks/Evidence.h"
#include "model/device/Records.h"
#include "model/device/SelectingCode.h"

namespace everyflag {

/// Has the functions at \p Sites parsed, and those in their files that call
/// them, that they call, or that make something for a device.
static ClaimPtr recordsAround(Project &Subject, const DeviceSites &Sites) {
  std::map<std::string, std::map<uint32_t, Reach>> ByFile;
  for (const auto &[File, Offset] : Sites) {
    const auto [It, New] = ByFile.try_emplace(File->Path);
    if (New)
      for (const Mention &M : Subject.mentions(*File))
        if (M.Row->Kind == "function" && roleOf(M.Row->Name).Does == Role::Make)
          It->second[M.At->Offset] = Reach::Body;
    It->second[Offset] = Reach::Callers;
  }
  return wholeParse([ByFile = std::move(ByFile)](ParseInput &Input) {
    Input.WithCalledBodies.insert(Input.Main);
    for (const auto &[Path, Places] : ByFile) {
      if (!Input.Files.contains(Path))
        continue;
      Input.WithCalledBodies.insert(Path);
      for (const auto &[Offset, How] : Places)
        Input.Focus[{Path, Offset}] = How;
    }
    Input.WithHelpers = true;
    Input.Extractors.insert(Extractor::of<deviceRecords>());
  });
}

static void askForRecords(Context &C, DeviceModel &Out) {
  const auto Wanted = [&](const SourceFile &File) {
    return C.Subject.isWanted(File);
  };
  DeviceSites Sites =
      findDeviceSites(C.Subject.Code, C.Subject.names(), Wanted);
  for (const SourceFile *File : C.Subject.Code.all())
    if (Wanted(*File))
      for (const Mention &M : C.Subject.mentions(*File))
        if (!M.Through.empty() && selectsDevice(M.Row->Name))
          Sites.insert({File, M.At->Offset});
  findSelectingSites(C.Subject.Code, C.Subject.names(), Wanted, Sites,
                     Out.Code);
  if (llvm::none_of(Sites, [&](const auto &Site) {
        return C.Subject.isAffected(*Site.first);
      }))
    Sites.clear();
  DeviceArms Arms = armsOf(Sites);
  const ClaimPtr Records = recordsAround(C.Subject, Sites);
  for (const auto &Build : C.Subject.Builds)
    for (ArmCover &Step : coverArms(Build->Index, Build->compiling(), Arms)) {
      Suspect S(Place{Step.Unit->Root->File->place(0).File},
                "this unit works on the right devices");
      S.DecidedBy = Step.Arms;
      C.verify(S, questionIn(*Build, *Step.Unit, Step.Values, Records),
               [&Out](const Answer &A) {
                 auto [Indices, Functions] =
                     A.Parse->extracted<deviceRecords>();
                 Out.Indices.merge(std::move(Indices));
                 Out.Code.merge(std::move(Functions));
               });
    }
  C.afterAnswers([&Out] { Out.Code.link(); });
}

static uint32_t offsetOf(const SourceFile &File, const Place &Where) {
  return File.offsetOfLine(Where.Line) + Where.Column - 1;
}

/// Null unless \p Where is in a source that is to be reported on.
static const SourceFile *wantedFile(Context &C, IndexedBuild &Build,
                                    const Place &Where) {
  const SourceFile *File =
      Where.Line ? Build.Index.Scope.load(Where.File) : nullptr;
  return File && !File->Template && C.Subject.isWanted(*File) ? File : nullptr;
}

static void leaveStoppedOpen(Context &C, DeviceModel &Model) {
  // A function has one script for each way that its arms combine.
  std::set<Place> Listed;
  for (const auto &[Index, Entry] : llvm::enumerate(Model.Stopped)) {
    const auto [Function, Reached] = Entry;
    if (!Listed.insert(Function->Where).second || Index < Model.StoppedListed)
      continue;
    const SourceFile *File =
        wantedFile(C, *C.Subject.Builds.front(), Function->Where);
    if (File && C.Subject.isAffected(*File))
      C.leaveOpen({*File, std::vector{offsetOf(*File, Function->Where)},
                   "'" + Function->Name + "' works on the right devices"},
                  Reached == Limit::ReplaySteps
                      ? "it runs too many statements to follow"
                      : "it has too many paths to follow",
                  Reached);
  }
  Model.StoppedListed = Model.Stopped.size();
}

void withDeviceModel(Context &C, void (*Then)(Context &, DeviceModel &)) {
  if (!C.Devices) {
    C.Devices = std::make_shared<DeviceModel>();
    askForRecords(C, *C.Devices);
  }
  C.afterAnswers([&C, Then] {
    Then(C, *C.Devices);
    leaveStoppedOpen(C, *C.Devices);
  });
}

CallGraph &callsOf(Context &C, DeviceModel &Model) {
  if (!Model.Calls)
    Model.Calls.emplace(
        C.Subject.Code, C.Subject.names(),
        [&](const SourceFile &File) { return C.Subject.isWanted(File); });
  return *Model.Calls;
}

/// The programs that have the code at \p Where. Empty if anything else may have
/// it too.
static std::set<const Binary *> programsWith(Context &C, const Place &Where) {
  std::set<const Binary *> Result;
  for (const auto &Build : C.Subject.Builds) {
    const SourceFile *File =
        Where.Line ? Build->Index.Scope.load(Where.File) : nullptr;
    if (!File)
      continue;
    llvm::StringSet<> Targets;
    for (const Compilation *Unit : Build->Index.unitsWith(*File))
      Targets.insert(Unit->Target);
    for (const Binary &Each : Build->Model.Binaries) {
      if (llvm::none_of(Each.Parts, [&](const Element &Part) {
            return Targets.contains(Part.Text);
          }))
        continue;
      if (Each.IsProgram == Never)
        return {};
      Result.insert(&Each);
    }
  }
  return Result;
}

bool areInOtherPrograms(Context &C, const Place &One, const Place &Other) {
  if (One.File == Other.File)
    return false;
  const std::set<const Binary *> Mine = programsWith(C, One);
  const std::set<const Binary *> Theirs =
      Mine.empty() ? Mine : programsWith(C, Other);
  return !Theirs.empty() && llvm::none_of(Mine, [&](const Binary *Each) {
    return Theirs.contains(Each);
  });
}

bool leadsToOtherProgram(Context &C, const Place &Where,
                         llvm::ArrayRef<Remark> Notes) {
  return llvm::any_of(Notes, [&](const Remark &Note) {
    return areInOtherPrograms(C, Where, Note.Where);
  });
}

/// When the rest of a finding's path is compiled.
static Cond whenCompiled(IndexedBuild &Build, llvm::ArrayRef<Remark> Notes) {
  Cond All = Always;
  for (const Remark &Note : Notes) {
    const SourceFile *File =
        Note.Where.Line ? Build.Index.Scope.load(Note.Where.File) : nullptr;
    if (!File)
      continue;
    Cond Any = Never;
    for (const Visit *V : Build.Index.visitsOf(File))
      Any |= V->compiled(File->armAt(offsetOf(*File, Note.Where)));
    All &= Any;
  }
  return All;
}

void reportCall(Context &C, Basis From, const Place &Where,
                const llvm::Twine &Message, llvm::ArrayRef<Remark> Notes,
                const SharedCause &Shares, llvm::StringRef LongShot) {
  for (const auto &Build : C.Subject.Builds) {
    const SourceFile *File = wantedFile(C, *Build, Where);
    if (!File)
      continue;
    const uint32_t Offset = offsetOf(*File, Where);
    const auto Prove = [&](Cond Also) {
      return findEvidence(
          *Build, Build->compiling(), *File,
          [&](const Visit &V) { return V.Arms[File->armAt(Offset)] & Also; });
    };
    const auto Whole = Prove(whenCompiled(*Build, Notes));
    const auto Proof = Whole ? Whole : Prove(Always);
    if (!Proof)
      continue;
    const llvm::StringRef Word = File->Text.substr(Offset).take_while(
        [](char Letter) { return llvm::isAlnum(Letter) || Letter == '_'; });
    Finding &F = C.report(From, {File->place(Offset), Word.size()}, Message);
    F.Shares = Shares;
    std::set<std::pair<std::string, unsigned>> Named{{Where.File, Where.Line}};
    for (const Remark &Note : Notes)
      if (Note.Where.Line != 0 &&
          Named.emplace(Note.Where.File, Note.Where.Line).second)
        F.Notes.push_back(Note);
    Proof->describe(F);
    F.Reproduce.reset();
    if (!LongShot.empty())
      F.Near.LongShot = LongShot;
  }
}

} // namespace everyflag
