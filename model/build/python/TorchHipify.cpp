#include "model/build/python/TorchHipify.h"

#include "model/build/Hipify.h"
#include "model/build/python/Torch.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::ArrayRef;
using llvm::StringRef;
namespace path = llvm::sys::path;

namespace everyflag::python {

/// The macros that PyTorch renames besides the SDK's names.
static std::string renameMacros(std::string Line) {
  const auto InWord = [](char C) { return llvm::isAlnum(C) || C == '_'; };
  for (const auto &[From, To] :
       {std::pair<StringRef, StringRef>("__CUDACC__", "__HIPCC__"),
        {"USE_CUDA", "USE_ROCM"},
        {"CUDA_VERSION", "TORCH_HIP_VERSION"}})
    for (size_t At = Line.find(From); At != std::string::npos;
         At = Line.find(From, At + 1))
      if ((At == 0 || !InWord(Line[At - 1])) && !InWord(Line[At + From.size()]))
        Line.replace(At, From.size(), To);
  return Line;
}

/// An include that is not rewritten finds the copy of its header only if both
/// files go to a folder named after HIP, so the names are the real ones.
std::string TorchHipify::pathOfCopy(const std::string &Source) const {
  const StringRef End = path::extension(Source);
  const std::string NewEnd = End == ".cu" ? ".hip" : End.str();
  std::string Stem = relativePath(Top, StringRef(Source).drop_back(End.size()));
  for (const auto &[From, To] :
       {std::pair("cuda", "hip"), {"CUDA", "HIP"}, {"THC", "THH"}})
    Stem = llvm::join(llvm::split(Stem, From), To);
  // The copy would hide a file of the project from the other configurations.
  while (!R.Files.locate(joinPath(Top, Stem + NewEnd)).empty() ||
         R.Model.Generated.contains(joinPath(Top, Stem + NewEnd)))
    Stem += "_hip";
  return joinPath(Top, Stem + NewEnd);
}

bool TorchHipify::takesHeader(StringRef Header,
                              ArrayRef<std::string> Folders) const {
  const StringRef End = path::extension(Header);
  const bool IsHeader = llvm::is_contained({".cuh", ".h", ".hpp"}, End);
  const auto Holds = [&](StringRef Folder) { return isWithin(Folder, Header); };
  if (!Holds(Top) ||
      (!IsHeader &&
       !llvm::is_contained({".cu", ".c", ".cc", ".cpp", ".in"}, End)))
    return false;
  return (IsHeader && llvm::any_of(Folders, Holds)) ||
         !(Holds(Top + "/third_party") || Holds(Top + "/build"));
}

std::string TorchHipify::translateLine(StringRef Line, StringRef File,
                                       ArrayRef<std::string> Folders) {
  // It knows an include by just this spelling.
  StringRef Rest = Line.ltrim();
  const bool IsQuoted = Rest.consume_front("#include \"");
  if (!IsQuoted && !Rest.consume_front("#include <"))
    return hipifyLine(renameMacros(Line.str()));
  const StringRef Name = Rest.take_front(Rest.find_first_of("\">"));
  std::vector<std::string> Searched = Folders;
  if (IsQuoted)
    Searched.insert(Searched.begin(), path::parent_path(File).str());
  for (const std::string &Folder : Searched) {
    const std::string Header = joinPath(Folder, Name);
    if (R.Files.locate(Header).empty())
      continue;
    const std::string Copy =
        takesHeader(Header, Folders) ? translate(Header, Folders) : Header;
    return (Line.drop_back(Rest.size()) + relativePath(Folder, Copy) +
            Rest.drop_front(Name.size()))
        .str();
  }
  return hipifyLine(Line);
}

std::string TorchHipify::translate(const std::string &Source,
                                   ArrayRef<std::string> Folders) {
  const auto [It, New] = Copies.try_emplace(Source, Source);
  if (!New)
    return It->second;
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  if (Depth > limit(Limit::IncludeDepth)) {
    R.skip("hipify is not followed to the end of these includes",
           Facts::SourceText, Limit::IncludeDepth);
    return Source;
  }
  It->second = pathOfCopy(Source);
  const llvm::SaveAndRestore Everywhere(R.Path, torchIs(R, "rocm"));
  bool Changes = path::parent_path(It->second) != path::parent_path(Source);
  const bool Exists = hipifyFile(R, Source, It->second, [&](StringRef Line) {
    std::string Result = translateLine(Line, Source, Folders);
    Changes |= Result != Line || Line.contains("__global__");
    return Result;
  });
  if (!Exists || !Changes) {
    R.Model.Generated.erase(It->second);
    It->second = Source;
  }
  return It->second;
}

} // namespace everyflag::python
