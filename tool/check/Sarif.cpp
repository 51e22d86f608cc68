// Prints findings as SARIF 2.1.0, with all that GitHub's code scanning
// requires.

#include "checks/Check.h"
#include "matrix/run/Process.h"
#include "tool/JsonText.h"
#include "tool/Paths.h"
#include "tool/check/CodeScanning.h"
#include "tool/check/Report.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using llvm::StringRef;

namespace everyflag {

using llvm::json::Array;
using llvm::json::Object;

static std::string uriOf(StringRef Path) {
  std::string Uri;
  for (const char C : Path)
    Uri += llvm::isAlnum(C) || StringRef("/-._~").contains(C)
               ? std::string(1, C)
               : "%" + llvm::toHex(StringRef(&C, 1));
  return Uri;
}

/// Braces would make a placeholder, and `](` a link.
static std::string sarifText(StringRef Text) {
  std::string Plain;
  for (const char C : Text) {
    if (C == '(' && Plain.ends_with("]"))
      Plain += ' ';
    Plain.append(C == '{' || C == '}' ? 2 : 1, C);
  }
  return jsonText(Plain);
}

static Object sarifMessage(StringRef Text) {
  return Object{{"text", sarifText(Text)}};
}

namespace {

/// Turns places into locations, by the text of their files.
class Locator {
public:
  /// With no column, the region is the whole line.
  Object locate(const Place &Where, unsigned Length) {
    Object Physical{
        {"artifactLocation",
         Object{{"uri", uriOf(relativePath(checkoutFolder(), Where.File))},
                {"uriBaseId", "SRCROOT"}}}};
    const unsigned Number = std::max(Where.Line, 1U);
    const std::vector<StringRef> &Lines = fileAt(Where).Lines;
    const StringRef Line = Number <= Lines.size() ? Lines[Number - 1] : "";
    // A place counts bytes, and a region characters.
    const auto ColumnAfter = [&](size_t Bytes) {
      return 1 + llvm::count_if(jsonText(Line.take_front(Bytes)),
                                [](char C) { return (C & 0xC0) != 0x80; });
    };
    const size_t Start = std::max(Where.Column, 1U) - 1;
    Physical["region"] =
        Object{{"startLine", Number},
               {"startColumn", ColumnAfter(Start)},
               {"endLine", Number},
               {"endColumn",
                ColumnAfter(Where.Column == 0 ? Line.size() : Start + Length)}};
    return Object{{"physicalLocation", std::move(Physical)}};
  }

  /// Empty if the file has no such line.
  std::string lineHash(const Place &Where) {
    SavedFile &File = fileAt(Where);
    if (File.Hashes.empty())
      File.Hashes = lineHashesOf(File.Text);
    const unsigned Index = std::max(Where.Line, 1U) - 1;
    return Index < File.Hashes.size() ? File.Hashes[Index] : "";
  }

private:
  struct SavedFile {
    std::string Text;
    std::vector<StringRef> Lines;
    std::vector<std::string> Hashes;
  };

  SavedFile &fileAt(const Place &Where) {
    const auto [It, New] = Files.try_emplace(Where.File);
    SavedFile &File = It->second;
    // An unchecked entry may be about a link that leads out of the project.
    if (!New || llvm::sys::fs::get_file_type(Where.File, false) !=
                    llvm::sys::fs::file_type::regular_file)
      return File;
    File.Text = textOf(Where.File);
    StringRef Text = File.Text;
    Text.consume_front("\xEF\xBB\xBF");
    for (const StringRef Line : llvm::split(Text, '\n'))
      File.Lines.push_back(Line.rtrim('\r'));
    return File;
  }

  std::map<std::string, SavedFile> Files;
};

} // namespace

static Object sarifRule(const Check &C) {
  return Object{
      {"id", C.Id},
      {"shortDescription", sarifMessage(("Finds " + C.Finds + ".").str())},
      {"fullDescription", sarifMessage(C.Details.trim().split("\n\n").first)},
      {"help", sarifMessage(C.Details.trim())}};
}

static Object sarifResult(const Reported &F, const std::string &Fingerprint,
                          Locator &Places) {
  Array Related;
  std::string Text = sarifText(F.Message);
  for (const auto [Index, Note] : llvm::enumerate(F.Notes)) {
    Object Location = Places.locate({Note.Where.File, Note.Where.Line}, 0);
    Location["id"] = Index;
    Location["message"] = sarifMessage(Note.Message);
    Related.push_back(std::move(Location));
    // GitHub shows a related location only if the message links to it.
    Text +=
        "\n[note](" + std::to_string(Index) + "): " + sarifText(Note.Message);
  }
  if (!F.Command.empty())
    Text += "\nreproduce: " + sarifText(F.Command);
  Object Witness, Fingerprints{{"everyflag/v1", Fingerprint}};
  for (const auto &[Option, Value] : F.Witness)
    Witness[jsonText(Option)] = jsonText(Value);
  if (std::string Hash = Places.lineHash(F.Where); !Hash.empty())
    Fingerprints["primaryLocationLineHash"] = std::move(Hash);
  return Object{{"ruleId", F.Check},
                {"ruleIndex", llvm::find_if(allChecks(),
                                            [&](const Check &C) {
                                              return C.Id == F.Check;
                                            }) -
                                  allChecks().begin()},
                {"level", nameOf(F.Level)},
                {"message", Object{{"text", Text}}},
                {"locations", Array{Places.locate(F.Where, F.Length)}},
                {"relatedLocations", std::move(Related)},
                {"partialFingerprints", std::move(Fingerprints)},
                {"properties", Object{{"condition", jsonText(F.Condition)},
                                      {"witness", std::move(Witness)}}}};
}

void printSarif(const Report &R, llvm::raw_ostream &Out) {
  Array Rules, Results, Notices;
  Locator Places;
  for (const Check &C : allChecks())
    Rules.push_back(sarifRule(C));
  for (const auto [F, Fingerprint] : llvm::zip(R.Findings, fingerprintsOf(R)))
    Results.push_back(sarifResult(F, Fingerprint, Places));
  for (const Unchecked &U : R.Skipped)
    Notices.push_back(Object{
        {"level", U.Reached ? "warning" : "note"},
        {"message", sarifMessage(U.text())},
        {"locations", Array{Places.locate({U.Where.File, U.Where.Line}, 0)}}});
  Object Run{
      {"tool", Object{{"driver", Object{{"name", "everyflag"},
                                        {"semanticVersion", EVERYFLAG_VERSION},
                                        {"rules", std::move(Rules)}}}}},
      {"originalUriBaseIds",
       Object{
           {"SRCROOT",
            Object{{"uri", "file://" +
                               uriOf(StringRef(checkoutFolder()).rtrim('/')) +
                               "/"}}}}},
      {"columnKind", "unicodeCodePoints"},
      {"invocations",
       Array{Object{{"executionSuccessful", true},
                    {"toolExecutionNotifications", std::move(Notices)}}}},
      {"results", std::move(Results)}};
  llvm::json::OStream(Out, 2).value(
      Object{{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/"
                         "errata01/os/schemas/sarif-schema-2.1.0.json"},
             {"version", "2.1.0"},
             {"runs", Array{std::move(Run)}}});
  Out << '\n';
}

} // namespace everyflag
