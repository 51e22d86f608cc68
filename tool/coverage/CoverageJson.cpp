// Prints coverage as JSON, alone or inside the page that shows it.

#include "tool/JsonText.h"
#include "tool/Paths.h"
#include "tool/coverage/CoverageReport.h"
#include "llvm/ADT/Sequence.h"

using llvm::StringRef;
namespace json = llvm::json;

namespace everyflag {

extern const char CoveragePage[], CoverageStyle[], CoverageScript[];

static json::Value pathFrom(StringRef Base, StringRef Path) {
  return jsonTextOrNull(Path.empty() ? "" : relativePath(Base, Path));
}

static void printCounts(json::OStream &J, const LineCounts &Counts) {
  J.attribute("compiled", Counts.Compiled);
  J.attribute("missed", Counts.Missed);
  J.attribute("undecided", Counts.Undecided);
}

static void printJob(const CoverageReport &R, size_t Index, json::OStream &J,
                     StringRef Base) {
  const CoverageJob &Job = R.Jobs.Read[Index];
  J.attribute("name", jsonText(Job.Name));
  J.attribute("file", pathFrom(Base, Job.Where.File));
  J.attribute("line", Job.Where.Line);
  J.attribute("compiled", R.LinesOfJob[Index]);
  J.attribute("spare", llvm::is_contained(R.SpareJobs, Index));
  J.attributeArray("builds", [&] {
    for (const JobRun &Run : Job.Runs)
      J.object([&] {
        J.attribute("build", pathFrom(Base, Run.Build->Model.File));
        J.attributeObject("options", [&] {
          for (const auto &[Name, Text] : Run.Setup.Passed)
            J.attribute(jsonText(Name), jsonText(Text));
        });
        // The rest of a job's environment may hold secrets.
        J.attributeObject("toolchain", [&] {
          for (const auto &[Name, Text] : Run.Setup.Given)
            if (llvm::is_contained({"CXX", "CMAKE_BUILD_TYPE",
                                    "CMAKE_C_COMPILER", "CMAKE_CXX_COMPILER",
                                    "CMAKE_CXX_STANDARD", "CMAKE_C_FLAGS",
                                    "CMAKE_CXX_FLAGS"},
                                   Name) &&
                !StringRef(Text).contains(ci::NotKnown))
              J.attribute(Name, jsonText(Text));
        });
      });
  });
}

static void printStretch(const CoverageReport::Stretch &S, json::OStream &J) {
  J.attributeArray("lines", [&] {
    for (size_t First = 0, End = 1; First < S.Lines.size(); First = End++) {
      while (End < S.Lines.size() && S.Lines[End] == S.Lines[End - 1] + 1)
        ++End;
      J.rawValue("[" + std::to_string(S.Lines[First]) + "," +
                 std::to_string(S.Lines[End - 1]) + "]");
    }
  });
  J.attributeBegin("jobs");
  J.rawValue("[" +
             llvm::join(llvm::map_range(S.Of->Jobs.set_bits(),
                                        [](unsigned Index) {
                                          return std::to_string(Index);
                                        }),
                        ",") +
             "]");
  J.attributeEnd();
  J.attribute("hole", S.Hole);
}

/// An array with one object for each of \p All.
template <typename Items, typename Fn>
static void printObjects(json::OStream &J, StringRef Key, const Items &All,
                         Fn Print) {
  J.attributeArray(Key, [&] {
    for (const auto &Each : All)
      J.object([&] { Print(Each); });
  });
}

static void
printFields(const CoverageReport &R, json::OStream &J, StringRef Base,
            llvm::function_ref<void(const SourceFile &)> MoreOfFile) {
  J.attribute("version", 1);
  printCounts(J, R.Total);
  J.attribute("percent", R.Total.percent());
  J.attribute("only_defaults", R.Jobs.OnlyDefaults);
  printObjects(J, "jobs", llvm::seq(R.Jobs.Read.size()),
               [&](size_t Index) { printJob(R, Index, J, Base); });
  printObjects(J, "unread", R.Jobs.Unread, [&](const Unchecked &U) {
    J.attribute("file", pathFrom(Base, U.Where.File));
    J.attribute("line", U.Where.Line);
    J.attribute("reason", jsonText(U.text()));
  });
  printObjects(J, "holes", R.Holes, [&](const CoverageReport::Hole &H) {
    static constexpr std::array Kinds{"options", "machine", "no-target",
                                      "dead"};
    J.attribute("kind", Kinds[H.Needs.Kind]);
    J.attribute("needs", jsonText(R.title(H)));
    J.attribute("build", pathFrom(Base, H.Needs.Build));
    J.attribute("missed", H.Lines);
    printObjects(J, "files", H.Parts, [&](const CoverageReport::Hole::Part &P) {
      J.attribute("file", pathFrom(Base, P.First.File));
      J.attribute("line", P.First.Line);
      J.attribute("missed", P.Lines);
    });
  });
  printObjects(J, "unset", R.Unset, [&](const UnsetOption &U) {
    J.attribute("build", pathFrom(Base, U.Build->File));
    J.attribute("option", jsonText(U.Which->Name));
    J.attribute("values", json::Array(llvm::map_range(U.Values, jsonText)));
  });
  printObjects(J, "files", R.Files, [&](const CoverageReport::File &F) {
    J.attribute("file", pathFrom(Base, F.Source->Path));
    printCounts(J, F.Counts);
    printObjects(J, "stretches", F.Stretches,
                 [&](const CoverageReport::Stretch &S) { printStretch(S, J); });
    MoreOfFile(*F.Source);
  });
}

void printJson(const CoverageReport &R, llvm::raw_ostream &Out) {
  json::OStream J(Out, 2);
  J.object(
      [&] { printFields(R, J, workingFolder(), [](const SourceFile &) {}); });
  Out << '\n';
}

void printHtml(const CoverageReport &R, llvm::ArrayRef<Reported> Findings,
               llvm::raw_ostream &Out) {
  std::string Data;
  llvm::raw_string_ostream Stream(Data);
  json::OStream J(Stream);
  J.object([&] {
    printFields(R, J, R.Root, [&](const SourceFile &File) {
      J.attribute("text", jsonText(File.Text));
    });
    J.attribute("project", jsonText(llvm::sys::path::filename(R.Root)));
    J.attribute("summary", R.summary());
    printObjects(J, "findings", Findings, [&](const Reported &F) {
      J.attribute("file", pathFrom(R.Root, F.Where.File));
      J.attribute("line", F.Where.Line);
      J.attribute("severity", nameOf(F.Level));
      J.attribute("check", F.Check);
      J.attribute("message", jsonText(F.Message));
    });
  });
  const auto [Head, Rest] = StringRef(CoveragePage).split("<!-- content -->");
  // With no `<` in it, no source text can end the element that holds it.
  Out << Head << "<style>\n"
      << CoverageStyle << "</style>\n"
      << R"(<script type="application/json" id="data">)"
      << llvm::join(llvm::split(Data, '<'), "\\u003c")
      << "</script>\n<script>\n"
      << CoverageScript << "</script>" << Rest;
}

} // namespace everyflag
