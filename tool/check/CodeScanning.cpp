#include "tool/check/CodeScanning.h"

#include "model/support/FilePaths.h"
#include "tool/JsonText.h"
#include "tool/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Process.h"

namespace everyflag {

const std::string &checkoutFolder() {
  static const std::string Folder = [] {
    const auto Named = llvm::expectedToOptional(resolvePath(
        llvm::sys::Process::GetEnv("GITHUB_WORKSPACE").value_or(".")));
    return Named && isWithin(*Named, workingFolder()) ? *Named
                                                      : workingFolder();
  }();
  return Folder;
}

/// A line's hash is a polynomial of the 100 UTF-16 units from its start, with
/// no blanks, and then how many lines so far have that value.
std::vector<std::string> lineHashesOf(llvm::StringRef Text) {
  constexpr size_t Window = 100;
  constexpr uint64_t Base = 37;
  constexpr llvm::UTF16 EndOfFile = 0xFFFF;
  llvm::SmallVector<llvm::UTF16> All, Units;
  llvm::convertUTF8ToUTF16String(jsonText(Text), All);
  std::vector<size_t> Starts{0};
  for (const auto [Index, Unit] : llvm::enumerate(All)) {
    if (Unit == ' ' || Unit == '\t' ||
        (Unit == '\n' && Index > 0 && All[Index - 1] == '\r'))
      continue;
    Units.push_back(Unit == '\r' ? '\n' : Unit);
    if (Units.back() == '\n')
      Starts.push_back(Units.size());
  }
  Units.push_back(EndOfFile);
  Units.append(Window, 0);

  std::map<uint64_t, unsigned> Seen;
  std::vector<std::string> Hashes;
  for (const size_t Start : Starts) {
    uint64_t Hash = 0;
    for (const llvm::UTF16 Unit : llvm::ArrayRef(Units).slice(Start, Window))
      Hash = (Hash * Base) + Unit;
    Hashes.push_back(llvm::utohexstr(Hash, true) + ":" +
                     std::to_string(++Seen[Hash]));
  }
  return Hashes;
}

} // namespace everyflag
