#include "tool/check/Report.h"

#include "checks/Check.h"
#include "tool/Paths.h"
#include "tool/Terminal.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using llvm::StringRef;

namespace everyflag {

unsigned Reported::characterAt(unsigned Column) const {
  const StringRef Before = StringRef(Line).take_front(std::max(Column, 1U) - 1);
  return 1 + llvm::count_if(Before, [](char C) { return (C & 0xC0) != 0x80; });
}

static auto causeOf(const Finding &F) {
  return std::tie(F.Check, F.Level, F.Build, F.Witness);
}

bool areAlike(const Finding &A, const Finding &B) {
  return causeOf(A) == causeOf(B) && !A.Witness.empty();
}

void Report::putLikeliestFirst() {
  // A cause stands where its first finding does.
  std::vector<std::pair<std::tuple<int, unsigned, size_t>, Reported>> Ranked;
  std::map<decltype(causeOf(Findings.front())), size_t> Firsts;
  for (const auto [Index, F] : llvm::enumerate(Findings))
    Ranked.push_back(
        {{-static_cast<int>(F.Level), F.Near.Distance,
          F.Witness.empty()
              ? Index
              : Firsts.try_emplace(causeOf(F), Index).first->second},
         F});
  llvm::stable_sort(Ranked, llvm::less_first());
  llvm::move(llvm::make_second_range(Ranked), Findings.begin());
}

void Report::mergeRepeats() {
  std::map<std::string, std::vector<Reported *>> ByCause;
  for (Reported &F : Findings)
    if (F.Level != Severity::Note && !F.Shares.Key.empty())
      ByCause[F.Shares.Key].push_back(&F);
  std::set<const Reported *> Merged;
  for (std::vector<Reported *> &All : llvm::make_second_range(ByCause)) {
    if (All.size() <= All.front()->Shares.ShownApart)
      continue;
    llvm::stable_sort(All, [](const Reported *A, const Reported *B) {
      return std::pair(B->Level, A->Witness.size()) <
             std::pair(A->Level, B->Witness.size());
    });
    Reported &First = *All.front();
    for (const Reported *Other : llvm::drop_begin(All)) {
      First.Notes.push_back(
          {Other->Where, Other->Message == First.Message
                             ? "the same here"
                             : "also, " + StringRef(Other->Message)
                                              .split(" when building")
                                              .first.split(';')
                                              .first.str()});
      Merged.insert(Other);
    }
    First.Message +=
        "; the same cause shows in " + counted(All.size() - 1, "more place");
  }
  std::vector<Reported> Kept;
  for (Reported &F : Findings)
    if (!Merged.contains(&F))
      Kept.push_back(std::move(F));
  Findings = std::move(Kept);
}

Coverage &Coverage::operator+=(const Coverage &Other) {
  TotalArms += Other.TotalArms;
  ReadArms += Other.ReadArms;
  CompiledArms += Other.CompiledArms;
  OpenArms += Other.OpenArms;
  VerifiedSuspects += Other.VerifiedSuspects;
  OpenSuspects += Other.OpenSuspects;
  return *this;
}

void Report::append(Report Other) {
  if (Other.Refuted)
    Refuted = Refuted.value_or(0) + *Other.Refuted;
  llvm::move(Other.Findings, std::back_inserter(Findings));
  llvm::append_range(Skipped, Other.Skipped);
  llvm::append_range(Stale, Other.Stale);
  Done += Other.Done;
  Hidden += Other.Hidden;
  Fixed += Other.Fixed;
}

bool Report::hasFaults(Severity Least) const {
  return llvm::any_of(Findings,
                      [&](const Finding &F) { return F.Level >= Least; });
}

std::vector<Unchecked> Report::limitsReached() const {
  std::map<Limit, std::pair<Unchecked, size_t>> ByLimit;
  for (const Unchecked &U : Skipped)
    if (U.Reached)
      ++ByLimit.try_emplace(*U.Reached, U, 0).first->second.second;
  std::vector<Unchecked> Result;
  for (auto &[First, Count] : llvm::make_second_range(ByLimit)) {
    if (Count > 1)
      First.Reason += "; and " + std::to_string(Count - 1) + " more like it";
    Result.push_back(std::move(First));
  }
  return Result;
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
