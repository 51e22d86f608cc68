#include "matrix/run/SyntaxStage.h"

#include "matrix/run/Log.h"
#include "model/support/NamePattern.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::StringRef;

namespace everyflag {

void SyntaxStage::compare(Space &Cells, const Cell &C) {
  const auto [It, New] = Builds.try_emplace(&Cells, Cells);
  OfBuild &Build = It->second;
  if (New)
    Build.Alike = Build.Signatures.of(Cells.nearest(Settings()).value_or(C));
  const auto Own = Build.Signatures.of(C);
  std::erase_if(Build.Alike, [&](const auto &Each) {
    const auto Same = Own.find(Each.first);
    return Same == Own.end() || Same->second.Hash != Each.second.Hash;
  });
}

/// The signature, and the real flags that can change what the front end says.
static std::string keyOf(const UnitCommand &Unit, const UnitSignature &Text,
                         const UnitSignatures &Signatures, const Folders &In) {
  static const NamePattern ForBackEnd(
      "^-(O.?|g[0-9]?|(Xcompiler=-)?fPI[CE]|isystem|pthread)$");
  std::string Key =
      withoutCopies(Unit.File, In) + " " + std::to_string(Text.Hash);
  StringRef Before;
  for (const StringRef Word : Unit.Words) {
    const bool IsFolder = Word.starts_with("-I") ||
                          Word.starts_with("-isystem=") || Before == "-isystem";
    Before = Word;
    // Which of the project's headers are found is in the signature.
    if (IsFolder ? Text.HasForeignHeader && !Word.contains(In.Copy) &&
                       !Word.contains(In.Binary)
        : Word.starts_with("-D")
            ? Signatures.matters(Word.drop_front(2).split('=').first, Text)
            : !ForBackEnd.match(Word))
      Key += " " + withoutCopies(Word, In);
  }
  return Key;
}

SyntaxStage::Work SyntaxStage::workOf(Space &Cells, const Cell &C,
                                      const Folders &In,
                                      std::vector<UnitCommand> Commands) {
  OfBuild &Build = Builds.at(&Cells);
  const auto Own = Build.Signatures.of(C);
  Work Result{&In, &Cells.Model};
  if (Commands.empty())
    Result.Obstacle = "the build does not list its compile commands";
  llvm::StringSet<> Listed;
  for (UnitCommand &Unit : Commands) {
    if (!llvm::sys::fs::exists(Unit.File))
      Result.Obstacle =
          "the build has yet to write " + withoutCopies(Unit.File, In);
    const std::string File = withoutCopies(Unit.File, In);
    const auto Known =
        !File.starts_with("$d/")
            ? Own.find(File)
            : llvm::find_if(Own, [&](const auto &Each) {
                return Cells.Model.Generated.contains(Each.first) &&
                       Each.first.ends_with(File.substr(2));
              });
    // Nothing is known of a source that the model lacks, so it is never shared.
    if (Known == Own.end()) {
      Result.Units.emplace_back(C.Id + " " + File + llvm::join(Unit.Words, " "),
                                std::move(Unit));
      continue;
    }
    Listed.insert(Known->first);
    if (const auto Usual = Build.Alike.find(Known->first);
        Usual != Build.Alike.end() && Usual->second.Hash == Known->second.Hash)
      ++Result.Alike;
    else
      Result.Units.emplace_back(
          keyOf(Unit, Known->second, Build.Signatures, In), std::move(Unit));
  }
  // FindCUDA and FindHIP compile in custom commands, which are not listed.
  for (const std::string &File : llvm::make_first_range(Own))
    if (const FileType Type = fileTypeOf(File);
        (Type == FileType::Cuda || Type == FileType::Hip) &&
        !Listed.contains(File) && !Build.Alike.contains(File) &&
        Result.Obstacle.empty())
      Result.Obstacle = "the build lists no compile command for " + File;
  return Result;
}

/// Whether a failure may come from not running the real build: the compiler
/// refused its command, or lacks a header that the build files name.
static bool mayNeedBuild(StringRef Output, const BuildModel &Model) {
  const std::vector<LoggedError> Errors = errorsIn(plainText(Output));
  if (Errors.empty() || Errors.front().Where.Line == 0)
    return true;
  const auto Header =
      capture("^([^ ]+): No such file|^'([^']+)' file not found",
              Errors.front().Message);
  return Header && llvm::any_of(Model.FilesRead.keys(), [&](StringRef File) {
           return StringRef(textOf(File))
               .contains(llvm::sys::path::filename(*Header));
         });
}

llvm::Expected<SyntaxStage::Verdict>
SyntaxStage::run(const Work &Wanted, Command Like, const std::string &Log,
                 std::chrono::steady_clock::time_point Deadline) {
  const auto GiveUp = [](const std::string &Why) {
    return Verdict{Ending::Succeeded,
                   "# building all of it, since " + Why + "\n", true};
  };
  if (!Wanted.Obstacle.empty())
    return GiveUp(Wanted.Obstacle);
  Verdict Done;
  size_t Compiled = 0, Shared = 0;
  for (const auto &[Key, Unit] : Wanted.Units) {
    std::unique_lock Looking(Guard);
    Result &Known = Results[Key];
    Looking.unlock();
    const std::lock_guard Alone(Known.Compiling);
    const bool IsNew = !Known.End || Known.End == Ending::TimedOut;
    ++(IsNew ? Compiled : Shared);
    if (IsNew) {
      Like.Words = Unit.syntaxOnly();
      Like.Folder = Unit.Folder;
      if (llvm::Error Problem = writeFile(Log, ""))
        return Problem;
      if (llvm::Error Problem =
              execute(Like, Log, Deadline).moveInto(Known.End))
        return Problem;
      Known.Output = withoutCopies(textOf(Log), *Wanted.In);
    }
    Done.End = Known.End.value_or(Ending::Failed);
    if (IsNew || Done.End != Ending::Succeeded)
      Done.Log += Known.Output;
    if (Done.End == Ending::Failed && mayNeedBuild(Known.Output, *Wanted.Model))
      return GiveUp(withoutCopies(Unit.File, *Wanted.In) +
                    " cannot be compiled alone");
    if (Done.End != Ending::Succeeded)
      return Done;
  }
  Done.Log += llvm::formatv("# units: {0} compiled, {1} done by other cells, "
                            "{2} alike in all cells\n",
                            Compiled, Shared, Wanted.Alike);
  return Done;
}

} // namespace everyflag
