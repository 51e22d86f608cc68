#include "tool/check/Report.h"

#include "tool/JsonText.h"
#include "tool/Paths.h"

namespace json = llvm::json;

namespace everyflag {

static void printPlace(json::OStream &J, const Place &Where) {
  J.attribute("file", jsonText(shown(Where.File)));
  J.attribute("line", Where.Line);
}

static void printFinding(json::OStream &J, const Reported &F) {
  J.attribute("check", F.Check);
  J.attribute("severity", nameOf(F.Level));
  printPlace(J, F.Where);
  J.attribute("column", std::max(F.Where.Column, 1U));
  J.attribute("message", jsonText(F.Message));
  J.attribute("build", jsonTextOrNull(shown(F.Build)));
  J.attribute("condition", jsonText(F.Condition));
  J.attributeObject("witness", [&] {
    for (const auto &[Option, Text] : F.Witness)
      J.attribute(jsonText(Option), jsonText(Text));
  });
  J.attribute("reproduce", jsonTextOrNull(F.Command));
  if (F.Tried != Trial::None)
    J.attributeObject("verified", [&] {
      J.attribute("outcome", F.Tried == Trial::Reproduced ? "reproduced"
                                                          : "not-buildable");
      J.attribute("detail", jsonText(F.TrialDetail));
    });
  J.attribute("distance", F.Near.Distance);
  J.attribute("fixable", F.Fix.has_value());
  J.attributeArray("notes", [&] {
    for (const Remark &Note : F.Notes)
      J.object([&] {
        printPlace(J, Note.Where);
        J.attribute("message", jsonText(Note.Message));
      });
  });
}

void printJson(const Report &R, llvm::raw_ostream &Out) {
  json::OStream J(Out, 2);
  J.object([&] {
    J.attribute("version", 1);
    J.attributeArray("findings", [&] {
      for (const Reported &F : R.Findings)
        J.object([&] { printFinding(J, F); });
    });
    J.attributeArray("unchecked", [&] {
      for (const Unchecked &U : R.Skipped)
        J.object([&] {
          printPlace(J, U.Where);
          J.attribute("reason", jsonText(U.text()));
          J.attribute("limit",
                      jsonTextOrNull(U.Reached ? nameOf(*U.Reached) : ""));
        });
    });
    J.attributeObject("arms", [&] {
      J.attribute("checked", R.Done.ReadArms);
      J.attribute("total", R.Done.TotalArms);
      J.attribute("compiled", R.Done.CompiledArms);
      J.attribute("open", R.Done.OpenArms);
    });
    J.attributeObject("suspects", [&] {
      J.attribute("verified", R.Done.VerifiedSuspects);
      J.attribute("open", R.Done.OpenSuspects);
    });
    J.attribute("fixed", R.Fixed);
    if (R.Refuted)
      J.attribute("refuted", *R.Refuted);
    J.attributeObject("baseline", [&] {
      J.attribute("hidden", R.Hidden);
      J.attributeArray("stale", [&] {
        for (const FindingKey &M : R.Stale)
          J.value(json::Object{{"check", M.Check},
                               {"file", jsonText(shown(M.File))},
                               {"code", M.Code}});
      });
    });
  });
  Out << '\n';
}

} // namespace everyflag
