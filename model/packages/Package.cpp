#include "model/packages/Package.h"

#include "model/packages/PackageRow.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <deque>
#include <fnmatch.h>

using llvm::StringRef;

namespace everyflag {

static bool matchesGlob(const std::string &Pattern, const std::string &Text,
                        int Flags) {
  return fnmatch(Pattern.c_str(), Text.c_str(), Flags) == 0;
}

static bool matchesAny(const Globs &Patterns, const std::string &Text,
                       int Flags) {
  return llvm::any_of(Patterns, [&](const std::string &Pattern) {
    return matchesGlob(Pattern, Text, Flags);
  });
}

bool Globs::match(StringRef Text) const {
  return !empty() && matchesAny(*this, Text.str(), 0);
}

bool Globs::matchAnyCase(StringRef Text) const {
  return !empty() && matchesAny(*this, Text.str(), FNM_CASEFOLD);
}

bool Package::isNamed(StringRef Text) const {
  return Text.equals_insensitive(Name) || Aliases.matchAnyCase(Text);
}

static std::vector<const Package *> rowsWith(llvm::ArrayRef<Package> Added) {
  // A row outlives its project, since another may still be open.
  static std::deque<Package> Kept;
  static const std::vector<Package> Known = readKnownPackages();
  std::vector<const Package *> Result;
  for (const Package &Row : Added)
    Result.push_back(&Kept.emplace_back(Row));
  for (const Package &Row : Known)
    if (llvm::none_of(Added, [&](const Package &Own) {
          return StringRef(Own.Name).equals_insensitive(Row.Name);
        }))
      Result.push_back(&Row);
  return Result;
}

static std::vector<const Package *> &currentRows() {
  static std::vector<const Package *> Rows = rowsWith({});
  return Rows;
}

llvm::ArrayRef<const Package *> packages() { return currentRows(); }

void setProjectPackages(llvm::ArrayRef<Package> Rows) {
  currentRows() = rowsWith(Rows);
}

static const Package *
firstPackage(llvm::function_ref<bool(const Package &)> Fits) {
  for (const Package *Row : packages())
    if (Fits(*Row))
      return Row;
  return nullptr;
}

const Package *packageNamed(StringRef Name) {
  return firstPackage([&](const Package &P) { return P.isNamed(Name); });
}

const Package *packageOfTarget(StringRef Target) {
  return firstPackage(
      [&](const Package &P) { return P.Targets.matchAnyCase(Target); });
}

const Package *packageOfHeader(StringRef Spelling) {
  return firstPackage(
      [&](const Package &P) { return P.Headers.match(Spelling); });
}

const Package *packageOfLinkItem(StringRef Item) {
  if (Item.contains("::"))
    return packageOfTarget(Item);
  return firstPackage([&](const Package &P) {
    return P.Libraries.matchAnyCase(Item) || P.Variables.matchAnyCase(Item);
  });
}

bool isFoundBy(StringRef Found, StringRef Wanted) {
  if (Found.equals_insensitive(Wanted))
    return true;
  llvm::SmallPtrSet<const Package *, 8> Seen;
  for (llvm::SmallVector<StringRef> Work{Found}; !Work.empty();)
    if (const Package *Row = packageNamed(Work.pop_back_val());
        Row && Seen.insert(Row).second) {
      if (Row->isNamed(Wanted))
        return true;
      llvm::append_range(Work, Row->Finds);
    }
  return false;
}

bool isFullyKnown(StringRef NameOrItem) {
  const Package *Row = packageOfLinkItem(NameOrItem);
  Row = Row ? Row : packageNamed(NameOrItem);
  return Row && !Row->mayBringAny();
}

std::vector<StringRef> flagsBroughtBy(StringRef Item) {
  const std::string Text = Item.str();
  std::vector<StringRef> Result;
  for (const Package *Row : packages())
    for (const auto &[Pattern, Flags] : Row->Brings)
      if (matchesGlob(Pattern, Text, FNM_CASEFOLD))
        llvm::append_range(Result, Flags);
  return Result;
}

static const Globs *linkingOf(StringRef Library) {
  for (const Package *Row : packages())
    if (const auto It = Row->Api.find(Library.str()); It != Row->Api.end())
      return &It->second;
  return nullptr;
}

std::string linkFlagOf(StringRef Library) {
  const Globs *Known = linkingOf(Library);
  return Known ? Known->front() : "-l" + Library.str();
}

std::string importedTargetOf(StringRef Library) {
  const Globs *Known = linkingOf(Library);
  return Known ? Known->back() : Library.str();
}

StringRef libraryOfFlag(StringRef Flag) {
  for (const Package *Row : packages())
    for (const auto &[Library, Linking] : Row->Api)
      if (Linking.front() == Flag)
        return Library;
  return Flag.drop_front(2);
}

bool headerDeclares(StringRef Spelling, StringRef Word) {
  const Package *Row = packageOfHeader(Spelling);
  return Row && Row->Names.match(Word);
}

bool isKnownWhole(StringRef Spelling) {
  const Package *Row = packageOfHeader(Spelling);
  return Row && Row->OnlyTheseNames;
}

bool headerMayDeclare(StringRef Spelling, StringRef Word) {
  return !isKnownWhole(Spelling) || headerDeclares(Spelling, Word);
}

} // namespace everyflag
