#include "model/build/cmake/LinkFix.h"

#include "model/packages/Package.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using llvm::StringRef;

namespace everyflag::cmake {

Cond whereImported(const BuildModel &Build, StringRef Item) {
  const Package *Owner = packageOfTarget(Item);
  Cond There = Never;
  for (const Dependency &D : Build.Dependencies)
    if (Owner && D.Name == Owner->Name)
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
  const Package *Owner = packageOfTarget(Item);
  llvm::SmallVector<StringRef> Parts;
  // An imported target is seen in the folder that finds it, and below.
  if (!Owner ||
      !anyBuildFileHas(Files, Build,
                       "find_package[ \t]*\\(" + Gap + "*" +
                           llvm::Regex::escape(Owner->Name) + "[ \t\r\n)]",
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
