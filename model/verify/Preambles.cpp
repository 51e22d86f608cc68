#include "model/verify/Preambles.h"

#include "model/packages/Declarations.h"
#include "model/support/Installation.h"
#include "model/support/StandardHeaders.h"
#include "clang/Basic/Version.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace everyflag {

static ParseInput sourceFor(const std::vector<std::string> &Language) {
  constexpr StringRef Headers =
      "algorithm array atomic chrono cmath complex condition_variable cstddef "
      "cstdint cstdio cstdlib "
      "cstring deque fstream functional future iomanip iostream iterator "
      "limits list map memory mutex "
      "numeric optional random set sstream stdexcept string string_view thread "
      "tuple type_traits "
      "unordered_map unordered_set utility variant vector";
  ParseInput Input;
  Input.Main = "/everyflag-sdk/preamble.h";
  Input.Root = "/everyflag-sdk";
  Input.Language = Language;
  std::string &Text = Input.Files[Input.Main];
  // Clang's wrappers of the standard headers need `__device__`.
  if (llvm::is_contained(Language, "cuda"))
    Text = declareLanguage();
  for (const StringRef Header : llvm::split(Headers, ' '))
    Text += "#include <" + Header.str() + ">\n";
  return Input;
}

static Cache::Entry loadOrCompile(const Cache &Kept, const ParseInput &Source) {
  const std::string Key = clang::getClangFullVersion() + libraryFolder() +
                          llvm::join(standardHeaders().flags(), " ") +
                          llvm::join(Source.Language, " ") +
                          Source.Files.at(Source.Main);
  if (auto Old = Kept.load(Key); Old && isCurrent(Old->Bytes, Source))
    return std::move(*Old);
  auto File = llvm::MemoryBuffer::getMemBufferCopy(precompile(Source));
  const StringRef Bytes = File->getBuffer();
  if (!Bytes.empty())
    Kept.store(Key, Bytes);
  return {std::move(File), Bytes};
}

StringRef Preambles::prepare(ParseInput &Input) {
  if (!Input.WithPreamble || llvm::is_contained(Input.Language, "c"))
    return "";
  const auto [It, New] = ByLanguage.try_emplace(Input.Language);
  Preamble &Own = It->second;
  if (New) {
    Own.Source = sourceFor(Input.Language);
    Own.Compiled = loadOrCompile(Kept, Own.Source);
  }
  if (!Input.Doubted.empty() && !Own.Globals)
    Own.Globals = globalsOf(Own.Compiled.Bytes, Own.Source);
  if (llvm::any_of(Input.Doubted, [&](const std::string &Word) {
        return Own.Globals->contains(Word);
      }))
    return "";
  Input.Files.insert(Own.Source.Files.begin(), Own.Source.Files.end());
  llvm::append_values(Input.Arguments, "-Xclang", "-fno-validate-pch");
  return Own.Compiled.Bytes;
}

} // namespace everyflag
