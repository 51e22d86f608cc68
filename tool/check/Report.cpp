#include "tool/check/Report.h"

#include "tool/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using llvm::StringRef;

namespace everyflag {

unsigned Reported::characterAt(unsigned Column) const {
  const StringRef Before = StringRef(Line).take_front(std::max(Column, 1U) - 1);
  return 1 + llvm::count_if(Before, [](char C) { return (C & 0xC0) != 0x80; });
}

void Report::append(Report Other) {
  llvm::move(Other.Findings, std::back_inserter(Findings));
  llvm::append_range(Skipped, Other.Skipped);
  llvm::append_range(Stale, Other.Stale);
  CheckedArms += Other.CheckedArms;
  TotalArms += Other.TotalArms;
  Hidden += Other.Hidden;
  Fixed += Other.Fixed;
}

bool Report::hasFaults() const {
  return llvm::any_of(
      Findings, [](const Finding &F) { return F.Level != Severity::Note; });
}

std::string fullMessage(const Reported &F) {
  std::string Text = F.Message;
  for (const Remark &Note : F.Notes)
    Text += "\n" + shown(Note.Where) + ": " + Note.Message;
  return F.Command.empty() ? Text : Text + "\nreproduce: " + F.Command;
}

std::vector<std::string> fingerprintsOf(const Report &R) {
  std::map<FindingKey, unsigned> Seen;
  std::vector<std::string> Result;
  for (const Reported &F : R.Findings) {
    const FindingKey &M = F.Known;
    const std::string Text =
        llvm::join_items('\n', shown(M.File), M.Check, M.Subject, M.Code,
                         std::to_string(Seen[M]++));
    Result.push_back(llvm::utohexstr(llvm::xxh3_64bits(Text), true, 16));
  }
  return Result;
}

} // namespace everyflag
