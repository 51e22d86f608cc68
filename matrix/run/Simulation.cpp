#include "matrix/run/Simulation.h"
#include "model/support/Installation.h"
#include "model/support/Tree.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/Symbolize/Symbolize.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Regex.h"
#include <cstring>

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace everyflag {

using namespace simulator;

std::string Observation::spell() const {
  const char *Label = isMisuse() ? "misuse" : "note";
  if (About == Topic::Leak || About == Topic::Lack)
    Label = About == Topic::Leak ? "leak" : "unsupported";
  std::string Lines = std::string("everyflag: ") + Label + ": " + Text + "\n";
  for (const std::string &Line : Callers)
    Lines += "  " + Line + "\n";
  return Lines;
}

Simulation::Simulation() = default;
Simulation::~Simulation() = default;

llvm::Expected<std::unique_ptr<Simulation>>
Simulation::start(const MachineShape &Shape, const std::string &Folder,
                  PathSpeller Show) {
  const std::string Auditor = libraryFolder() + "/libeveryflag-redirect.so";
  if (!fs::exists(Auditor))
    return llvm::createStringError(
        "the simulator is not installed: there is no " + Auditor);
  if (StringRef(Auditor).contains(':'))
    return llvm::createStringError(
        "the simulator cannot be loaded from a folder with ':' in its name: " +
        libraryFolder());
  if (llvm::Error Problem = llvm::joinErrors(
          writeFile(Folder + RecordsFile, ""),
          writeFile(Folder + CountsFile, std::string(sizeof(Counts), '\0'))))
    return Problem;
  auto Result = std::make_unique<Simulation>();
  Result->Shape = Shape;
  Result->Folder = Folder;
  Result->Show = std::move(Show);
  Result->Symbols = std::make_unique<llvm::symbolize::LLVMSymbolizer>();
  const auto Others = llvm::sys::Process::GetEnv("LD_AUDIT");
  Result->Environment = {
      {"LD_AUDIT", Others ? Auditor + ":" + *Others : Auditor},
      {LibrariesVariable, libraryFolder()},
      {JournalVariable, Folder},
      {GpusVariable, std::to_string(Shape.Gpus)},
      {MemoryVariable, std::to_string(Shape.Mebibytes)},
      {PeersVariable, Shape.PeerAccess ? "1" : "0"}};
  return Result;
}

/// The program's own frames, innermost first.
std::vector<std::string> Simulation::placesOf(StringRef Trace) {
  static const llvm::Regex System(
      "^/usr/(include|lib)/|/include/(c\\+\\+|hip|crt|cuda)[/_]|/tmpxft_|/"
      "lib(c|stdc\\+\\+)\\.so");
  static const llvm::Regex Internal("^(_start$|__libc|__device_stub|std::|("
                                    "cuda|hip)(Error(_t)? )?(cuda|hip)?[A-Z])");
  std::vector<std::string> Places;
  for (StringRef Frame : llvm::split(Trace, FrameEnd)) {
    uint64_t Address = 0;
    if (Frame.consumeInteger(16, Address) || !Frame.consume_front(" ") ||
        isWithin(libraryFolder(), Frame) || System.match(Frame))
      continue;
    const auto Found = llvm::expectedToOptional(Symbols->symbolizeInlinedCode(
        Frame, {Address, llvm::object::SectionedAddress::UndefSection}));
    for (uint32_t Index = 0; Found && Index < Found->getNumberOfFrames();
         ++Index) {
      const llvm::DILineInfo &Info = Found->getFrame(Index);
      const std::string File = joinPath("/", Info.FileName);
      const StringRef Function = StringRef(Info.FunctionName).split('(').first;
      if (Info.Line != 0 && !System.match(File))
        Places.push_back(Show(File) + ":" + std::to_string(Info.Line));
      if (Info.Line != 0 || Internal.match(Function))
        continue;
      LacksLines |= Places.empty();
      Places.push_back(
          Function.empty() || Function == llvm::DILineInfo::BadString
              ? path::filename(Frame).str() + "+0x" +
                    llvm::utohexstr(Address, true)
              : Function.str() + " in " + path::filename(Frame).str());
    }
  }
  Places.erase(llvm::unique(Places), Places.end());
  return Places;
}

llvm::ArrayRef<Observation> Simulation::catchUp() {
  constexpr size_t MaxCallers = 3;
  const size_t Before = Seen.size();
  uint64_t Size = 0;
  if (fs::file_size(Folder + RecordsFile, Size) || Size == Read)
    return {};
  const std::string All = textOf(Folder + RecordsFile);
  for (size_t End = 0; (End = All.find(RecordEnd, Read)) != std::string::npos;
       Read = End + 1) {
    auto [Text, Traces] = StringRef(All).slice(Read + 1, End).split(FieldEnd);
    Observation New{static_cast<Topic>(All[Read]), "", {}};
    for (size_t Fields = StringRef(All).slice(Read, End).count(FieldEnd);
         Fields > 0; --Fields) {
      const std::vector<std::string> Places =
          placesOf(Traces.split(FieldEnd).first);
      Traces = Traces.split(FieldEnd).second;
      New.Text += Text.split('@').first.str() +
                  (Places.empty() ? "an unknown place" : Places[0]);
      Text = Text.split('@').second;
      if (Places.size() > 1)
        New.Callers.push_back(
            Places[0] + " is reached from " +
            llvm::join(
                llvm::ArrayRef(Places).drop_front().take_front(MaxCallers),
                ", "));
    }
    New.Text += Text;
    if (Said.insert(New.spell()).second)
      Seen.push_back(std::move(New));
  }
  return llvm::ArrayRef(Seen).drop_front(Before);
}

Counts Simulation::counts() const {
  Counts Result{};
  const std::string Bytes = textOf(Folder + CountsFile);
  std::memcpy(&Result, Bytes.data(), std::min(Bytes.size(), sizeof Result));
  return Result;
}

std::string Simulation::summary() const {
  const auto Counted = [](size_t Count, const char *One, const char *Many) {
    return std::to_string(Count) + " " + (Count == 1 ? One : Many);
  };
  const auto Of = [&](Topic About) {
    return llvm::count_if(
        Seen, [&](const Observation &O) { return O.About == About; });
  };
  const Counts Done = counts();
  std::string Text =
      "everyflag: simulated " + Counted(Shape.Gpus, "GPU", "GPUs") + ": " +
      Counted(Of(Topic::Misuse) + Of(Topic::WrongDevice), "misuse", "misuses") +
      ", " + Counted(Of(Topic::Leak), "leak", "leaks") + ", " +
      Counted(Done.Kernels, "kernel launch", "kernel launches") +
      " passed over" +
      (Done.Kernels ? "; no kernel ran, so nothing was computed\n" : "\n");
  if (Done.Calls == 0 && Seen.empty())
    Text += "everyflag: note: the command made no call of CUDA or HIP\n";
  if (LacksLines)
    Text += "everyflag: note: build with -g to see source lines\n";
  return Text;
}

const Observation *Simulation::first(Topic About) const {
  const auto It = llvm::find_if(
      Seen, [&](const Observation &O) { return O.About == About; });
  return It == Seen.end() ? nullptr : &*It;
}

Outcome Simulation::judge(Outcome Tests) const {
  // A test may provoke other errors on purpose, and pass.
  if (const Observation *Found = first(Topic::WrongDevice))
    return {Status::Failed, Stage::Test, Found->Text};
  const bool Fails =
      Tests.State == Status::Failed && Tests.Stopped == Stage::Test;
  if ((Fails && first(Topic::Misuse)) ||
      (!Fails && Tests.State != Status::Passed))
    return Tests;
  // A test that passes may have taken the lack for a machine without a GPU.
  if (const Observation *Found = first(Topic::Lack))
    return {Status::Inconclusive, Stage::Test, Found->Text};
  if (Fails && counts().Kernels > 0)
    return {Status::Inconclusive, Stage::Test,
            "kernels were passed over, and " + Tests.Reason};
  return Tests;
}

} // namespace everyflag
