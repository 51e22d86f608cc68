#include "checks/device/Devices.h"
#include "checks/Evidence.h"
#include "model/device/Records.h"
#include "model/device/SelectingCode.h"
#include "model/verify/Render.h"

namespace everyflag {

static void read(Context &C, DeviceModel &Out) {
  constexpr size_t MaxParses = 48;
  const auto Wanted = [&](const SourceFile &File) {
    return C.Subject.isWanted(File);
  };
  DeviceArms Arms = findDeviceArms(C.Subject.Code, C.Subject.names(), Wanted);
  findSelectingArms(C.Subject.Code, C.Subject.names(), Wanted, Arms, Out.Code);
  if (llvm::none_of(Arms, [&](const auto &Arm) {
        return C.Subject.isAffected(*Arm.first);
      }))
    Arms.clear();
  llvm::StringSet<> WithBodies;
  for (const auto &Arm : Arms)
    WithBodies.insert(Arm.first->Path);
  std::vector<std::pair<IndexedBuild *, PlannedParse>> Plan;
  for (const auto &Build : C.Subject.Builds)
    for (PlannedParse &Step : coverArms(Build->Index, Build->compiling(), Arms))
      Plan.emplace_back(Build.get(), std::move(Step));
  for (; Plan.size() > MaxParses; Plan.pop_back())
    C.Skipped.push_back({{Plan.back().second.Unit->Root->File->Path},
                         "too many files select devices for the device checks "
                         "to parse this one"});

  auto Parts = C.extract<deviceRecords>(Plan.size(), [&](size_t Index) {
    const auto &[Build, Step] = Plan[Index];
    ParseInput Input = render(Build->Index, *Step.Unit, Step.Values);
    Input.WithBodies.insert_range(WithBodies.keys());
    Input.WithHelpers = true;
    return Input;
  });
  for (auto &[Indices, Functions] : Parts) {
    Out.Indices.merge(std::move(Indices));
    Out.Code.merge(std::move(Functions));
  }
  Out.Code.link();
}

const DeviceModel &deviceModel(Context &C) {
  if (!C.Devices) {
    C.Devices = std::make_shared<DeviceModel>();
    read(C, *C.Devices);
  }
  return *C.Devices;
}

static uint32_t offsetOf(const SourceFile &File, const Place &Where) {
  return File.offsetOfLine(Where.Line) + Where.Column - 1;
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

void reportCall(Context &C, Severity Level, const Place &Where,
                const llvm::Twine &Message, llvm::ArrayRef<Remark> Notes) {
  for (const auto &Build : C.Subject.Builds) {
    const SourceFile *File =
        Where.Line ? Build->Index.Scope.load(Where.File) : nullptr;
    if (!File || File->Template || !C.Subject.isWanted(*File))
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
    Finding &F = C.report(Level, File->place(Offset), Word.size(), Message);
    std::set<std::pair<std::string, unsigned>> Named{{Where.File, Where.Line}};
    for (const Remark &Note : Notes)
      if (Note.Where.Line != 0 &&
          Named.emplace(Note.Where.File, Note.Where.Line).second)
        F.Notes.push_back(Note);
    Proof->describe(F);
    F.Reproduce.reset();
  }
}

} // namespace everyflag
