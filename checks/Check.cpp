#include "checks/Check.h"

#include "model/support/Invariant.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"
#include <vector>

namespace everyflag {

static std::vector<Check> &registry() {
  static std::vector<Check> Checks;
  return Checks;
}

Registration::Registration(const Check &C) {
  const auto After = llvm::partition_point(
      registry(), [&](const Check &Other) { return Other.Id < C.Id; });
  registry().insert(After, C);
}

llvm::ArrayRef<Check> allChecks() { return registry(); }

const Check &checkWithId(llvm::StringRef Id) {
  const auto Found = llvm::partition_point(
      registry(), [&](const Check &C) { return C.Id < Id; });
  EVERYFLAG_INVARIANT(Found != registry().end() && Found->Id == Id,
                      "a finding has the id of a check");
  return *Found;
}

/// Prose that Markdown shows as it is, but for its code spans.
static std::string escaped(llvm::StringRef Text) {
  std::string Result;
  bool InCode = false;
  for (const char C : Text.trim('\n')) {
    InCode ^= C == '`';
    if (!InCode && llvm::StringRef("#*_<[$").contains(C))
      Result += '\\';
    Result += C;
  }
  return Result;
}

std::string asMarkdown(const Check &C) {
  return ("# " + C.Id + "\n\nFinds " + escaped(C.Finds) + ".\n\n" +
          escaped(C.Details) + "\n\n## Bad\n\n```\n" + C.Bad.trim('\n') +
          "\n```\n\n## Good\n\n```\n" + C.Good.trim('\n') + "\n```\n" +
          (C.Exemptions.empty()
               ? ""
               : "\n## Exemptions\n\n" + asMarkdown(C.Exemptions)))
      .str();
}

std::string asMarkdown(llvm::ArrayRef<const Exemption *> Exemptions) {
  std::string Table = "| Name | A suspect is dropped when |\n|---|---|\n";
  for (const Exemption *Each : Exemptions)
    Table += "| " + Each->Name.str() + " | " + escaped(Each->Reason) + " |\n";
  return Table;
}

} // namespace everyflag
