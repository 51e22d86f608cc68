#include "matrix/run/Folders.h"

#include "model/build/Invocation.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace everyflag {

std::string withoutCopies(StringRef Text, const Folders &In) {
  const std::string Outside =
      llvm::join(llvm::split(Text, In.Copy), In.Original);
  return llvm::join(llvm::split(Outside, In.Binary), "$d");
}

std::string pasteable(llvm::ArrayRef<std::string> Words, const Folders &In,
                      StringRef Helpers) {
  const auto Spell = [&](StringRef Word) {
    const std::string Outside =
        llvm::join(llvm::split(Word, In.Copy), In.Original);
    std::vector<std::string> Parts;
    for (const StringRef Part : llvm::split(Outside, In.Binary))
      Parts.push_back(Part.empty() && !Word.empty() ? "" : shellQuote(Part));
    return llvm::join(Parts, "\"$d\"");
  };
  std::string Result = "(cd " + Spell(In.Binary) + " &&";
  for (const StringRef Word : Words)
    if (!Word.contains(Helpers))
      Result += " " + Spell(Word);
  return Result + ")";
}

} // namespace everyflag
