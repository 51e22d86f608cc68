#include "test/unit/Fixture.h"

#include "model/build/Builds.h"
#include "model/build/Linking.h"
#include "model/build/Machine.h"
#include "model/logic/Describe.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/VirtualFileSystem.h"

using llvm::StringRef;

namespace everyflag {

std::unique_ptr<Tree> treeOf(const FileTexts &Contents) {
  const auto Disk = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  llvm::cantFail(llvm::errorCodeToError(Disk->setCurrentWorkingDirectory("/")));
  for (const auto &[Path, Text] : Contents)
    Disk->addFile("/p/" + Path, 0, llvm::MemoryBuffer::getMemBufferCopy(Text));
  return std::make_unique<Tree>(Disk, "/p");
}

Fixture::Fixture(const FileTexts &Contents) : Files(treeOf(Contents)) {
  const auto All = [](StringRef) { return true; };
  std::vector<Unchecked> Skipped;
  auto Builds = readBuilds(*Files, {}, All, Skipped);
  if (Builds)
    Subject = std::make_unique<Project>(*Files, std::move(*Builds), All,
                                        [](const llvm::Twine &) {});
  else
    Failure = llvm::toString(Builds.takeError());
}

std::vector<std::string> Fixture::options() {
  std::vector<std::string> Result;
  for (const Option &O : build().Model.Options) {
    std::vector<std::string> Values = O.Values;
    const std::string Default =
        spell(O, build().Index.logic(), Configuration());
    llvm::stable_sort(Values, [&](StringRef A, StringRef B) {
      return A == Default && B != Default;
    });
    Result.push_back(O.Name + "=" +
                     llvm::join(Values, O.Separator.empty() ? "|" : "+"));
  }
  return Result;
}

std::string Fixture::refused() {
  Logic &L = build().Index.logic();
  Solver Any(L, machineExists(L));
  return describe(Any, !build().Model.Valid);
}

std::string Fixture::inUnits(StringRef File,
                             llvm::function_ref<Cond(const Flags &)> Holds) {
  Cond Result = Never;
  for (const Unit &U : build().Model.Units)
    if (U.File == "/p/" + File.str())
      Result |= U.When & Holds(*U.Command);
  return describe(build().Index.Scope.S, Result);
}

std::string Fixture::built(StringRef File) {
  return inUnits(File, [](const Flags &) { return Always; });
}

std::string Fixture::usesNvcc(StringRef File) {
  return inUnits(File, [](const Flags &Command) { return Command.Nvcc; });
}

std::string Fixture::defines(StringRef File, StringRef Text) {
  return inUnits(File, [&](const Flags &Command) {
    Cond Result = Never;
    for (const Definition &D : Command.Definitions)
      Result |= D.When & Cond(D.Text == Text);
    return Result;
  });
}

std::string Fixture::compiled(StringRef Text) {
  for (const SourceFile *File : Subject->Code.all())
    if (File->Text.contains(Text))
      return describe(
          build().valid(),
          build().Index.compiled(File, File->armAt(File->Text.find(Text))));
  return "not found";
}

std::string Fixture::unread(StringRef File, Facts Needed) {
  return inUnits(File, [&](const Flags &Command) {
    return whereUnread(build().Model, Needed, &Command);
  });
}

std::string
Fixture::inBinaries(StringRef Name,
                    llvm::function_ref<Cond(const Binary &)> Holds) {
  Cond Result = Never;
  bool Found = false;
  for (const Binary &B : build().Model.Binaries)
    if (B.Name == Name) {
      Found = true;
      Result |= B.When & Holds(B);
    }
  return Found ? describe(build().Index.Scope.S, Result) : "not found";
}

std::string Fixture::unreadLinks(StringRef Name) {
  return inBinaries(Name, [&](const Binary &B) {
    return whereUnread(build().Model, Facts::Links, nullptr, &B);
  });
}

std::string Fixture::links(StringRef Name, StringRef Library) {
  return inBinaries(
      Name, [&](const Binary &B) { return everyflag::links(B, Library); });
}

std::vector<std::string> Fixture::skipped() {
  std::vector<std::string> Result;
  for (const Unchecked &U : Subject->skipped())
    Result.push_back(U.Reason);
  return Result;
}

} // namespace everyflag
