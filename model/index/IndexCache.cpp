#include "model/index/IndexCache.h"

#include "model/support/Archive.h"
#include "model/support/Installation.h"
#include "model/support/Workers.h"
#include "llvm/Support/xxhash.h"

namespace everyflag {

static auto fieldsOf(PackedWalk &W) {
  auto &[Indexes, Loaded, Skipped, ReadWhole] = W;
  return std::tie(Indexes, Loaded, Skipped, ReadWhole);
}

static uint64_t hashOfDirectives(const SourceFile &File) {
  Packer Out;
  for (const Directive &D : File.Directives)
    Out.put(File.Text.slice(D.Begin, D.End));
  // Code outside an include guard makes it none.
  for (const Arm &A : File.Arms)
    Out.put(A.IsGuard);
  Out.put(File.Guard != nullptr);
  return llvm::xxh3_64bits(Out.Bytes);
}

static std::string statesOf(Tree &Files, llvm::ArrayRef<std::string> Paths) {
  Packer Out;
  for (const std::string &Path : Paths)
    Out.put(Files.stateOf(Path));
  return std::move(Out.Bytes);
}

std::optional<PackedWalk>
IndexCache::obtain(Sources &Code,
                   llvm::function_ref<bool(const SourceFile &)> Wanted,
                   llvm::function_ref<PackedWalk()> Walk) const {
  Tree &Files = Code.Files;
  Packer Key;
  Key.put(pack("index", programIdentity(), Files.root(), Files.shape(),
               limitsKey(), KeyOfBuilds));
  for (const SourceFile *File : Code.all())
    Key.put(pack(File->Path, Wanted(*File), hashOfDirectives(*File)));
  const auto IfCurrent =
      [&](llvm::StringRef Bytes) -> std::optional<PackedWalk> {
    auto [Result, States] =
        Unpacker(Bytes).next<std::pair<PackedWalk, std::string>>();
    if (States != statesOf(Files, Result.ReadWhole))
      return std::nullopt;
    Files.noteConsulted(Result.ReadWhole);
    return std::move(Result);
  };
  if (const auto Earlier = Kept.load(Key.Bytes))
    if (auto Result = IfCurrent(Earlier->Bytes))
      return Result;

  std::optional<std::string> Fresh;
  JobSlots One(1);
  Workers(One).start(
      [&] {
        llvm::StringSet<> InKey;
        for (const SourceFile *File : Code.all())
          InKey.insert(File->Path);
        PackedWalk Result = Walk();
        llvm::copy_if(
            Files.consulted(), std::back_inserter(Result.ReadWhole),
            [&](const std::string &Path) { return !InKey.contains(Path); });
        llvm::append_range(Result.ReadWhole, Result.Loaded);
        return pack(Result, statesOf(Files, Result.ReadWhole));
      },
      [&](std::optional<std::string> Bytes) { Fresh = std::move(Bytes); });
  if (!Fresh)
    return std::nullopt;
  Kept.store(Key.Bytes, *Fresh);
  return IfCurrent(*Fresh);
}

} // namespace everyflag
