#include "matrix/run/Runner.h"

#include "matrix/run/Copies.h"
#include "model/build/Machine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"
#include <thread>

namespace everyflag {

std::string idOf(const Task &T) {
  return T.Chosen.Id + (T.Gpus ? "-g" + std::to_string(*T.Gpus) : "");
}

std::optional<std::string> compilerOf(const Task &T, const Extras &Adds) {
  Space &Cells = T.Build->Cells;
  if (Adds.Compiler)
    return llvm::StringRef(*Adds.Compiler).contains('/')
               ? joinPath(llvm::sys::path::parent_path(Cells.Model.File),
                          *Adds.Compiler)
               : Adds.Compiler;
  if (Cells.Model.System->NamesCompilers)
    return std::nullopt;
  const VariableId Id = Cells.L.declare(
      {.Name = CxxDriver.str(), .Kind = VariableKind::Platform});
  const std::vector<std::string> &Drivers = Cells.L.variable(Id).ValueNames;
  if (Drivers.empty())
    return std::nullopt;
  const Configuration Values = Cells.onMachine(T.Chosen);
  const llvm::StringRef Driver = Drivers[Cells.L.valueIn(Values, Id)];
  if (Driver == "hipcc" ||
      Evaluator(Cells.L, Values)(Cells.Build.sdks().ExpectsHipcc))
    return "hipcc";
  if (Driver != "nvcc_wrapper")
    return std::nullopt;
  for (const std::string &File : Cells.Build.Index.project().Files.files())
    if (llvm::sys::path::filename(File) == Driver)
      return File;
  return Driver.str();
}

std::string commandOf(const Task &T, const RunSettings &Setup,
                      llvm::StringRef Folder) {
  const Space &Cells = T.Build->Cells;
  const BuildSystem &System = *Cells.Model.System;
  const Extras Adds = extrasOf(Setup.Rules, Cells, T.Chosen);
  Invocation What = invocationOf(Cells.Model, Cells.settings(T.Chosen), "");
  llvm::append_range(What.Environment, Adds.Environment);
  for (llvm::StringRef Word : Adds.Arguments)
    if (Word.consume_front(System.OptionPrefix) && Word.contains('=') &&
        !Word.starts_with("-"))
      What.Passed.emplace_back(Word.split('='));
  // An assignment in a Makefile would win over the environment.
  if (const auto Compiler = compilerOf(T, Adds))
    (System.NamesCompilers ? What.Passed : What.Environment)
        .emplace_back("CXX", isWithin(Folder, *Compiler)
                                 ? "./" + relativePath(Folder, *Compiler)
                                 : *Compiler);
  return What.command(Folder);
}

CellResult planned(const Task &T, const RunSettings &Setup) {
  Space &Cells = T.Build->Cells;
  CellResult Result;
  Result.Id = idOf(T);
  Result.Gpus = T.Gpus;
  Result.Build = relativePath(Setup.Shown, Cells.Model.File);
  Result.Options = Cells.allValues(T.Chosen);
  Result.Passed = Cells.settings(T.Chosen);
  Result.Purpose = T.Chosen.Purpose;
  Result.Command = commandOf(T, Setup, Setup.Shown);
  Result.ExpectedFailure =
      extrasOf(Setup.Rules, Cells, T.Chosen).ExpectedFailure;
  Evaluator InCell(Cells.L, T.Chosen.Values);
  for (const Vendor V : {Vendor::Nvidia, Vendor::Amd})
    if (InCell(Cells.Build.sdks()[V].used()))
      Result.Sdks.push_back(sdkName(V).lower());
  return Result;
}

Runner::Runner(Project &Subject, RunSettings Setup,
               std::unique_ptr<Scratch> Work, Toolchains Tools)
    : Subject(Subject), Setup(std::move(Setup)), Work(std::move(Work)),
      Tools(std::move(Tools)) {}

llvm::Expected<std::unique_ptr<Runner>>
Runner::create(Project &Subject, const RunSettings &Setup) {
  auto Work = Scratch::create();
  if (!Work)
    return Work.takeError();
  const std::string Folder = (*Work)->Folder;
  if (llvm::Error Problem = emptyFolder(Folder + "/tools"))
    return Problem;
  auto Tools = Toolchains::find(Folder + "/tools");
  if (!Tools)
    return Tools.takeError();
  auto Result = std::make_unique<Runner>(Subject, Setup, std::move(*Work),
                                         std::move(*Tools));
  for (const BuildSystem *System : buildSystems())
    for (const auto &[Name, Text] : System->helperFiles())
      if (llvm::Error Problem = writeFile(Result->helpers() + "/" + Name, Text))
        return Problem;
  if (llvm::Error Problem = copyProject(Setup.Root, Result->snapshot(),
                                        {Setup.Out, Folder, cacheFolder()}))
    return Problem;
  return Result;
}

uint64_t Runner::fingerprint() const {
  std::string Inputs = Setup.Shown + (Setup.Online ? " online " : " ") +
                       std::to_string(Setup.TimeLimit.count()) +
                       (Setup.Shape.PeerAccess ? " peers " : " ") +
                       std::to_string(Setup.Shape.Mebibytes) +
                       nameOf(Setup.Last).str() +
                       (Setup.OnlySyntax ? " syntax" : "");
  for (const Vendor V : {Vendor::Nvidia, Vendor::Amd})
    if (const std::optional<Sdk> &Kit = Tools.sdk(V))
      Inputs += "\n" + Kit->Compiler + Kit->Architecture;
  for (const char *Name : {"PATH", "CC", "CXX", "CFLAGS", "CXXFLAGS",
                           "CPPFLAGS", "LDFLAGS", "CMAKE_PREFIX_PATH"})
    Inputs += "\n" + llvm::sys::Process::GetEnv(Name).value_or("");
  return llvm::xxh3_64bits(Inputs) + hashContents(snapshot());
}

void Runner::compare(llvm::ArrayRef<Task> Tasks) {
  for (const Task &T : Tasks)
    Syntax.compare(T.Build->Cells, T.Chosen);
}

llvm::Error
Runner::run(llvm::ArrayRef<Task> Tasks,
            llvm::function_ref<llvm::Error(size_t, CellResult)> Done,
            Stage Last) {
  std::mutex Turn;
  std::vector<llvm::ArrayRef<Task>> Groups;
  for (llvm::ArrayRef<Task> Rest = Tasks; !Rest.empty();
       Rest = Rest.drop_front(Groups.back().size()))
    Groups.push_back(Rest.take_while(
        [&](const Task &T) { return T.Chosen.Id == Rest.front().Chosen.Id; }));
  llvm::BitVector Waiting(Groups.size(), true);
  llvm::Error Problems = llvm::Error::success();
  const size_t Workers = std::min<size_t>(Setup.Jobs, Groups.size());
  const auto Serve = [&](size_t Number) {
    Slot Place{Work->Folder + "/" + std::to_string(Number), std::nullopt};
    std::unique_lock Mine(Turn);
    // Neighbours in a plan share most objects, which two cells at once would
    // both have to compile. So each worker starts at a place of its own.
    for (size_t Index = Number * Groups.size() / Workers;
         Waiting.any() && !Problems; ++Index) {
      if (Index == Groups.size() || !Waiting[Index])
        Index = Waiting.find_last();
      // The last cells take the cores that no other cell is left to use.
      const unsigned Jobs =
          Setup.Jobs / std::min<size_t>(Workers, Waiting.count());
      Waiting.reset(Index);
      Mine.unlock();
      auto Results =
          runGroup(Groups[Index], Place, Jobs, std::min(Last, Setup.Last));
      Mine.lock();
      if (!Results) {
        Problems = llvm::joinErrors(std::move(Problems), Results.takeError());
        return;
      }
      for (size_t Part = 0; Part < Results->size(); ++Part)
        Problems = llvm::joinErrors(std::move(Problems),
                                    Done(&Groups[Index][Part] - Tasks.data(),
                                         std::move((*Results)[Part])));
    }
  };
  std::vector<std::jthread> Threads;
  Threads.reserve(Workers);
  for (size_t Number = 0; Number < Workers; ++Number)
    Threads.emplace_back(Serve, Number);
  Threads.clear();
  return Problems;
}

} // namespace everyflag
