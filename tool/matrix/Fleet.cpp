// Prints a plan as the jobs of a CI system.

#include "tool/JsonText.h"
#include "tool/Terminal.h"
#include "tool/matrix/MatrixReport.h"

namespace json = llvm::json;

namespace everyflag {

static llvm::Error checkSize(const MatrixReport &R, size_t Limit,
                             llvm::StringRef System) {
  if (R.Cells.size() <= Limit)
    return llvm::Error::success();
  return llvm::createStringError(
      "the plan has " + llvm::Twine(R.Cells.size()) + " cells, and " + System +
      " runs at most " + llvm::Twine(Limit) +
      " jobs of one matrix; give each job a --shard instead");
}

llvm::Error printGithubMatrix(const MatrixReport &R, llvm::raw_ostream &Out) {
  if (llvm::Error Problem = checkSize(R, 256, "GitHub"))
    return Problem;
  json::Array Jobs;
  for (const CellResult &C : R.Cells)
    Jobs.push_back(json::Object{
        {"cell", C.Id},
        {"build", jsonText(C.Build)},
        {"name", jsonText(spell(C.Passed))},
        {"sdk", C.Sdks.empty() ? "none" : llvm::join(C.Sdks, "+")}});
  // One line, as a step's output has to be.
  Out << json::Value(json::Object{{"include", std::move(Jobs)}}) << '\n';
  return llvm::Error::success();
}

llvm::Error printGitlabPipeline(const MatrixReport &R, llvm::StringRef Call,
                                llvm::raw_ostream &Out) {
  if (llvm::Error Problem = checkSize(R, 200, "GitLab"))
    return Problem;
  if (R.Cells.empty()) {
    Out << "everyflag:\n  script: echo No cell to build.\n";
    return llvm::Error::success();
  }
  Out << "stages: [build, report]\n\neveryflag:\n  stage: build\n"
         "  parallel:\n    matrix:\n";
  for (const CellResult &C : R.Cells)
    Out << "      - {CELL: \"" << C.Id << "\", SDK: \""
        << (C.Sdks.empty() ? "none" : llvm::join(C.Sdks, "+")) << "\"}\n";
  Out << "  script: "
      << json::Value(jsonText(
             Call.str() + R"( --cell="$CELL" --out="everyflag-parts/$CELL")"))
      << R"(
  artifacts:
    when: always
    paths: [everyflag-parts]

everyflag-report:
  stage: report
  when: always
  script: everyflag merge everyflag-parts/* --out=everyflag-report --format=junit > everyflag.xml
  artifacts:
    when: always
    paths: [everyflag-report]
    reports:
      junit: everyflag.xml
)";
  return llvm::Error::success();
}

void printJobs(const MatrixReport &R, bool ForGitlab, llvm::raw_ostream &Out) {
  for (const auto [Index, C] : llvm::enumerate(R.Cells)) {
    const unsigned Indent = ForGitlab ? 0 : 2;
    if (!C.Purpose.empty())
      Out.indent(Indent) << "# " << jsonText(printable(C.Purpose)) << '\n';
    if (!C.Sdks.empty())
      Out.indent(Indent) << "# needs an image with "
                         << llvm::StringRef(llvm::join(C.Sdks, " and ")).upper()
                         << '\n';
    Out.indent(Indent) << "everyflag-" << Index + 1 << ":\n";
    // GitHub would take `${{` for an expression. It stands in single quotes.
    const std::string Line =
        jsonText(printable(llvm::join(llvm::split(C.Command, "${{"), "$''{{")));
    Out << (ForGitlab ? "  script: |\n    "
                      : "    runs-on: ubuntu-latest\n    steps:\n      - uses: "
                        "actions/checkout@v4\n"
                        "        with: {submodules: recursive}\n      - run: "
                        "|\n          ")
        << Line << '\n';
  }
}

} // namespace everyflag
