#include "checks/Evidence.h"
#include "tool/Terminal.h"
#include "tool/check/Baseline.h"
#include "tool/check/Lint.h"

using llvm::StringRef;

namespace everyflag {

static void printCondition(IndexedBuild &Build, const SourceFile &File,
                           uint32_t Arm, llvm::raw_ostream &Out) {
  const auto Proof = findEvidence(Build, Build.valid(), File,
                                  [&](const Visit &V) { return V.Arms[Arm]; });
  Finding F;
  if (Proof)
    Proof->describe(F);
  Out << printable(shown(Build.Model.File)) << ": ";
  if (!Proof)
    Out << "never compiled\n";
  else
    Out << (F.Condition == "always" ? "always compiled"
                                    : "compiled if " + printable(F.Condition))
        << '\n';
  if (F.Reproduce)
    Out << "  compile it: " << printable(F.Reproduce->command(workingFolder()))
        << '\n';
}

/// Says under which `#if`s the line is, and where each build compiles it.
static llvm::Error printConditions(Project &Subject, const Place &Line,
                                   llvm::raw_ostream &Out) {
  const SourceFile *File = Subject.Code.load(Line.File);
  if (!File) {
    const auto Why =
        llvm::find_if(Subject.Code.Skipped, [&](const Unchecked &U) {
          return U.Where.File == Line.File;
        });
    return llvm::createStringError(shown(Why->Where) + ": " + Why->text());
  }
  const uint32_t Start = File->offsetOfLine(Line.Line);
  if (Start >= File->Text.size())
    return llvm::createStringError(shown(Line.File) + " has no line " +
                                   llvm::Twine(Line.Line));

  // A directive's own line counts as part of the arm that it opens.
  const uint32_t Arm =
      File->armAt(std::min(File->Text.find('\n', Start), File->Text.size()));
  Out << printable(shown(Line))
      << (File->isConditional(Arm)
              ? " is under " + printable(File->spellCondition(Arm))
              : " is under no #if")
      << '\n';
  if (!Subject.isClaimed(*File))
    Out << "no target builds or includes this file\n";
  for (const auto &Build : Subject.Builds)
    if (Build->Index.claims(File))
      printCondition(*Build, *File, Arm, Out);
  return llvm::Error::success();
}

static void printSuspects(Report Found, const Baseline &Accepted,
                          const Place &Line, llvm::raw_ostream &Out) {
  Out << (Found.CompiledWatchedLine ? "Clang compiled this line\n"
                                    : "Clang did not compile this line\n");
  const std::vector<Reported> All = Found.Findings;
  Accepted.apply(Found, [](const FindingKey &) { return false; });
  std::set<Dismissal> Lines = std::move(Found.Dismissed);
  for (const Reported &F : All) {
    if (F.Where.File != Line.File || F.Where.Line != Line.Line)
      continue;
    const bool IsShown =
        llvm::any_of(Found.Findings, [&](const Reported &Other) {
          return Other.Where == F.Where && Other.Message == F.Message;
        });
    Lines.insert({F.Check, "found that " + F.Message,
                  IsShown ? (F.Level == Severity::Error ? "reported as an "
                                                        : "reported as a ") +
                                nameOf(F.Level).str() + ": " + F.Because
                          : "accepted in the baseline"});
  }
  if (Lines.empty())
    Out << "no check suspected anything here\n";
  for (const Dismissal &Each : Lines)
    Out << Each.Check << ' ' << printable(Each.That) << "\n  "
        << printable(Each.Outcome) << '\n';
}

llvm::Expected<ExitCode> runWhy(const Arguments &Given) {
  const auto [File, Digits] = StringRef(Given.Subject).rsplit(':');
  Place Line;
  if (Digits.getAsInteger(10, Line.Line))
    return llvm::createStringError("'" + Given.Subject + "' is not FILE:LINE");
  if (llvm::Error Problem = resolvePath(File).moveInto(Line.File))
    return Problem;
  Arguments Args = Given;
  Args.Pedantic = true;
  auto Space = Workspace::survey(findRoot(Line.File), {Line.File}, Args);
  if (!Space)
    return Space.takeError();
  auto Accepted = baselineOf(**Space, Args);
  if (!Accepted)
    return Accepted.takeError();

  std::string Conditions;
  Linter Lint(Args);
  const auto Describe = [&](Context &Start) {
    llvm::raw_string_ostream Out(Conditions);
    return printConditions(Start.Subject, Line, Out);
  };
  auto Found =
      Lint.runAnew(**Space, Args, {.Watched = Line, .Prepare = Describe});
  Lint.finish(false);
  if (!Found)
    return Found.takeError();
  results() << Conditions;
  if (!(*Space)->isWanted(Line.File))
    results() << "this file is vendored or excluded, so no check looks at it\n";
  else
    printSuspects(std::move(*Found), *Accepted, Line, results());
  return Clean;
}

} // namespace everyflag
