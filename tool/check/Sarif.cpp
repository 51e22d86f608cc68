// Prints findings as SARIF 2.1.0.

#include "checks/Check.h"
#include "tool/JsonText.h"
#include "tool/Paths.h"
#include "tool/check/Report.h"
#include "llvm/ADT/StringExtras.h"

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
static Object sarifMessage(StringRef Text) {
  std::string Plain;
  for (const char C : Text) {
    if (C == '(' && Plain.ends_with("]"))
      Plain += ' ';
    Plain.append(C == '{' || C == '}' ? 2 : 1, C);
  }
  return Object{{"text", jsonText(Plain)}};
}

static Object sarifLocation(const Place &Where, Object Region = {}) {
  Region["startLine"] = std::max(Where.Line, 1U);
  return Object{
      {"physicalLocation",
       Object{{"artifactLocation", Object{{"uri", uriOf(shown(Where.File))},
                                          {"uriBaseId", "SRCROOT"}}},
              {"region", std::move(Region)}}}};
}

static Object sarifRule(const Check &C) {
  return Object{
      {"id", C.Id},
      {"shortDescription", sarifMessage(("Finds " + C.Finds + ".").str())},
      {"fullDescription", sarifMessage(C.Details.trim().split("\n\n").first)},
      {"help", sarifMessage(C.Details.trim())}};
}

static Object sarifResult(const Reported &F, const std::string &Fingerprint) {
  Array Related;
  for (const auto [Index, Note] : llvm::enumerate(F.Notes)) {
    Object Location = sarifLocation(Note.Where);
    Location["id"] = Index;
    Location["message"] = sarifMessage(Note.Message);
    Related.push_back(std::move(Location));
  }
  Object Witness, Region;
  for (const auto &[Option, Text] : F.Witness)
    Witness[jsonText(Option)] = jsonText(Text);
  if (F.Where.Column != 0)
    Region = Object{{"startColumn", F.characterAt(F.Where.Column)},
                    {"endColumn", F.characterAt(F.Where.Column + F.Length)}};
  return Object{
      {"ruleId", F.Check},
      {"ruleIndex",
       llvm::find_if(allChecks(),
                     [&](const Check &C) { return C.Id == F.Check; }) -
           allChecks().begin()},
      {"level", nameOf(F.Level)},
      {"message", sarifMessage(F.Command.empty()
                                   ? F.Message
                                   : F.Message + "\nreproduce: " + F.Command)},
      {"locations", Array{sarifLocation(F.Where, std::move(Region))}},
      {"relatedLocations", std::move(Related)},
      {"partialFingerprints", Object{{"everyflag/v1", Fingerprint}}},
      {"properties", Object{{"condition", jsonText(F.Condition)},
                            {"witness", std::move(Witness)}}}};
}

void printSarif(const Report &R, llvm::raw_ostream &Out) {
  Array Rules, Results, Notices;
  for (const Check &C : allChecks())
    Rules.push_back(sarifRule(C));
  for (const auto [F, Fingerprint] : llvm::zip(R.Findings, fingerprintsOf(R)))
    Results.push_back(sarifResult(F, Fingerprint));
  for (const Unchecked &U : R.Skipped)
    Notices.push_back(Object{{"level", U.Reached ? "warning" : "note"},
                             {"message", sarifMessage(U.text())},
                             {"locations", Array{sarifLocation(U.Where)}}});
  Object Run{
      {"tool", Object{{"driver", Object{{"name", "everyflag"},
                                        {"semanticVersion", EVERYFLAG_VERSION},
                                        {"rules", std::move(Rules)}}}}},
      {"originalUriBaseIds",
       Object{{"SRCROOT",
               Object{{"uri", "file://" +
                                  uriOf(StringRef(workingFolder()).rtrim('/')) +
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
