#include "model/verify/Parser.h"

#include "model/support/Installation.h"
#include "model/support/Interrupt.h"
#include "model/support/Tree.h"

#include "llvm/Support/xxhash.h"

using llvm::StringRef;

namespace everyflag {

/// Empty where third-party headers, which are not watched, have a say.
static std::string cacheKeyOf(const ParseInput &Input) {
  if (!Input.ThirdParty.empty())
    return "";
  Packer Key;
  for (const auto &[Path, Text] : Input.Files) {
    const auto Hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(Text));
    Key.put(std::tie(Path, Hash.low64, Hash.high64));
  }
  return pack(programIdentity(), Key.Bytes, Input.Main, Input.Root,
              Input.Language, Input.Arguments, Input.Links, Input.WithBodies,
              Input.WithCalledBodies, Input.Focus, Input.Sought, Input.KeepsAll,
              Input.WithHelpers, Input.WithTemplates, Input.WithPreamble,
              Input.Doubted, Input.StandInTypes, Input.StandInValues,
              Input.WithStandInValues, Input.FatalWarnings, Input.WithWarnings,
              Input.Watched, Input.Extractors);
}

llvm::Expected<std::vector<ParseResult>>
Parser::run(size_t Count, llvm::function_ref<ParseInput(size_t)> Prepare,
            StringRef Stage, Clock::time_point Deadline) {
  std::vector<ParseResult> Results(Count);
  // Configurations often differ in nothing that one unit sees.
  llvm::StringMap<size_t> FirstWithKey;
  std::vector<std::pair<size_t, size_t>> Copies;
  {
    Workers Pool(Cores);
    for (size_t Index = 0; Index < Count; ++Index) {
      ParseInput Input = Prepare(Index);
      const std::string Key = cacheKeyOf(Input);
      if (const auto [It, New] = FirstWithKey.try_emplace(Key, Index);
          !New && !Key.empty()) {
        Copies.emplace_back(Index, It->second);
        continue;
      }
      if (const auto Known = Key.empty() ? std::nullopt : Kept.load(Key)) {
        Unpacker(Known->Bytes).get(Results[Index]);
        continue;
      }
      if (wasInterrupted() || (HasMadeProgress && Clock::now() > Deadline)) {
        Results[Index].Crashed = Results[Index].WasCalledOff = true;
        continue;
      }
      HasMadeProgress |= Deadline != Clock::time_point::max();
      Report(Stage + ": " + relativePath(Input.Root, Input.Main));
      const StringRef Preamble = Shared.prepare(Input);
      ++Parses;
      Pool.start(
          [&] {
            confine(limit(Limit::ParseSeconds));
            return pack(parse(Input, Preamble));
          },
          [this, Key,
           &Result = Results[Index]](const std::optional<std::string> &Bytes) {
            Result.Crashed = !Bytes;
            Result.WasCalledOff = !Bytes && wasInterrupted();
            if (Bytes)
              Unpacker(*Bytes).get(Result);
            if (Bytes && !Key.empty() && !Result.LacksStandardHeaders)
              Kept.store(Key, *Bytes);
          });
    }
  }
  for (const auto &[To, From] : Copies)
    Results[To] = Results[From];
  if (llvm::any_of(Results, std::mem_fn(&ParseResult::LacksStandardHeaders)))
    return llvm::createStringError(
        "the C++ standard headers are not installed; on Debian and Ubuntu, "
        "install g++");
  return Results;
}

} // namespace everyflag
