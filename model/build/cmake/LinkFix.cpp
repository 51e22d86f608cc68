#include "model/build/cmake/LinkFix.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using llvm::StringRef;

namespace everyflag::cmake {

std::string importedTargetFor(StringRef Library) {
  if (Library == "cuda")
    return "CUDA::cuda_driver";
  if (Library == "hip")
    return "hip::host";
  return (Library.starts_with("cu") || Library == "nvml" ? "CUDA::" : "") +
         Library.str();
}

Cond whereImported(const BuildModel &Build, StringRef Item) {
  Cond There = Never;
  for (const Dependency &D : Build.Dependencies)
    if (D.Name == (Item.starts_with("CUDA::") ? "CUDAToolkit" : "hip"))
      There |= D.When & D.Found;
  return There;
}

static bool anyBuildFileHas(Tree &Files, const BuildModel &Build,
                            const std::string &Pattern,
                            StringRef SeenFrom = "") {
  const llvm::Regex Sought("^[ \t]*" + Pattern,
                           llvm::Regex::IgnoreCase | llvm::Regex::Newline);
  return llvm::any_of(Build.FilesRead.keys(), [&](StringRef File) {
    return (SeenFrom.empty() || File.ends_with(".cmake") ||
            isWithin(llvm::sys::path::parent_path(File), SeenFrom)) &&
           Sought.match(
               llvm::expectedToOptional(Files.read(File)).value_or(""));
  });
}

std::optional<Insertion> linkAfterTarget(Tree &Files, const BuildModel &Build,
                                         const Binary &Linked, StringRef Item,
                                         StringRef Rest) {
  const std::string Name = llvm::Regex::escape(Linked.Name), Gap = "[ \t\r\n]";
  const StringRef Package = Item.starts_with("CUDA::")  ? "CUDAToolkit"
                            : Item.starts_with("hip::") ? "hip"
                                                        : "";
  llvm::SmallVector<StringRef> Parts;
  // An imported target is seen in the folder that finds it, and below.
  if (Package.empty() ||
      !anyBuildFileHas(Files, Build,
                       "find_package[ \t]*\\(" + Gap + "*" + Package.str() +
                           "[ \t\r\n)]",
                       Linked.Where.File) ||
      !llvm::Regex("^([ \t]*)add_(executable|library)[ \t]*\\(" + Gap + "*" +
                       Name + "(" + Gap + "[^()#]*)?\\)[^\r\n]*",
                   llvm::Regex::IgnoreCase)
           .match(Rest, &Parts))
    return std::nullopt;
  // One target may not have both forms of target_link_libraries.
  const bool HasKeywords =
      anyBuildFileHas(Files, Build,
                      "target_link_libraries[ \t]*\\(" + Gap + "*" + Name +
                          Gap + "+(PRIVATE|PUBLIC|INTERFACE)");
  return Insertion{
      Parts[0].size(),
      ("\n" + Parts[1] +
       (HasKeywords ? "target_link_libraries(" + Linked.Name + " PRIVATE "
                    : "set_property(TARGET " + Linked.Name +
                          " APPEND PROPERTY LINK_LIBRARIES ") +
       Item + ")")
          .str()};
}

} // namespace everyflag::cmake
