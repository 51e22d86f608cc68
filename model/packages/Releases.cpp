#include "model/packages/Releases.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace everyflag {

extern const char ReleaseTable[], ReplacementTable[];

/// The rest of the line of \p Table that starts with \p Key.
static StringRef lookUp(StringRef Table, StringRef Key) {
  for (const StringRef Line : llvm::split(Table, '\n'))
    if (const auto [First, Rest] = Line.split('\t'); First == Key)
      return Rest;
  return "";
}

std::string nameOf(Release R) {
  return std::to_string(R.Major) + "." + std::to_string(R.Minor);
}

llvm::Expected<ReleaseRange> releasesNamed(Vendor V, StringRef Text) {
  std::optional<ReleaseRange> Found;
  for (int64_t Index = 0; Index < std::ssize(releases(V)); ++Index)
    if ((nameOf(releases(V)[Index]) + ".").starts_with(Text.str() + "."))
      Found = ReleaseRange{Found ? Found->Oldest : Index, Index};
  if (Found)
    return *Found;
  return llvm::createStringError(
      "this has to be a release from " + nameOf(releases(V).front()) + " to " +
      nameOf(releases(V).back()) + "; the facts of others are unknown");
}

int64_t firstRelease(Vendor V, StringRef Text, bool Beyond) {
  Release Named{0, 0};
  llvm::to_integer(Text.split('.').first, Named.Major);
  llvm::to_integer(Text.split('.').second, Named.Minor);
  return llvm::count_if(releases(V), [&](Release R) {
    return std::pair(R.Major, R.Minor) <
           std::pair(Named.Major, Named.Minor + int{Beyond});
  });
}

bool wasRead(Vendor V, Release R) {
  return llvm::is_contained(
      llvm::split(lookUp(ReleaseTable, V == Vendor::Nvidia ? "cudart" : "hip"),
                  ' '),
      nameOf(R));
}

std::string spellingOf(const ApiName &Row) {
  StringRef Owner = Row.Owner;
  Owner.consume_back("R0600");
  return (Row.Kind == "field" || Row.Kind == "scoped") && !Owner.empty()
             ? (Owner + "::" + Row.Name).str()
             : Row.Name.str();
}

std::optional<Replacement> replacementFor(const ApiName &Row) {
  const auto [How, Text] =
      lookUp(ReplacementTable, spellingOf(Row)).split('\t');
  // What CCCL offers is not in its twins.
  if (Text.empty() || Row.Library == "rocthrust")
    return std::nullopt;
  return Replacement{Text, How == "rename" && Row.Kind != "form" &&
                               Row.Kind != "argument"};
}

std::vector<const ApiName *> droppedIn(StringRef Flag) {
  std::vector<const ApiName *> Result;
  llvm::SmallVector<StringRef> Words;
  llvm::SplitString(Flag, Words, "=,[]\"\\");
  for (StringRef Word : Words) {
    const bool IsVirtual = Word.consume_front("compute_");
    for (const ApiName *Row :
         findVersionedNames((IsVirtual ? "sm_" : "") + Word.str()))
      if (Row->Kind == "flag" && !llvm::is_contained(Result, Row))
        Result.push_back(Row);
  }
  return Result;
}

} // namespace everyflag
