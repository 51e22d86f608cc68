#include "model/build/make/System.h"

#include "model/build/BuildRun.h"
#include "model/build/make/Reader.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using llvm::StringRef;

namespace everyflag::make {
namespace {

class MakeSystem : public BuildSystem {
public:
  // CXXFLAGS in the environment would replace the project's own defaults, so
  // there are no ExtraFlagVariables.
  MakeSystem()
      : BuildSystem(
            {.Name = "Make",
             .TopFiles = {DefaultMakefiles.begin(), DefaultMakefiles.end()},
             .TakesAnyFileName = true,
             .GoalOption = "MAKECMDGOALS",
             .MacroVariables = {"CPPFLAGS", "NVCC_APPEND_FLAGS",
                                "HIPCC_COMPILE_FLAGS_APPEND"},
             .TargetsAreObjects = true,
             .NamesCompilers = true,
             .AlsoForChores = true,
             .BuildsInPlace = true}) {}

  bool standsAlone(StringRef Text, bool /*AtRoot*/) const override {
    return !Text.starts_with("# CMAKE generated file");
  }

  void read(Reading &R) const override { make::read(R); }

  std::string shellCommand(const Invocation &What,
                           StringRef Folder) const override {
    const std::string Source = What.sourceFrom(Folder);
    const std::optional<std::string> Goal = goalIn(What.Passed);
    return What.environmentWords() + "make" +
           (Source == "." ? "" : " -C " + Source) +
           (Goal ? " " + shellQuote(*Goal) : "") + What.optionWords();
  }

  /// Only to a line of a recipe that is one command, for this target alone.
  std::optional<Insertion> addLink(Tree & /*Files*/, const BuildModel &Build,
                                   const Binary &Linked, StringRef Item,
                                   StringRef Rest) const override {
    const auto SharesLine = [&](const Binary &B) {
      return B.Where == Linked.Where;
    };
    llvm::SmallVector<StringRef> Parts;
    if (llvm::count_if(Build.Binaries, SharesLine) > 1 ||
        !llvm::Regex("^(\t([^\r\n;&|>#\\]|\\\\\r?\n)*)(\r?\n|$)")
             .match(Rest, &Parts))
      return std::nullopt;
    return Insertion{Parts[1].rtrim(" \t").size(), " " + Item.str()};
  }

  CommandWords buildCommand(const BuildRun &Run) const override {
    // A target of another make, which this one starts, cannot be named here.
    CommandWords Line = commandFor(Run, goalIn(Run.Options).value_or(""));
    if (!Run.Target.empty())
      Line.insert(Line.begin() + 1, "-k");
    return Line;
  }

  /// The tests belong to the default goal; another goal stands alone.
  CommandWords testCommand(const BuildRun &Run) const override {
    return Run.Build->TestGoal.empty() || goalIn(Run.Options)
               ? CommandWords()
               : commandFor(Run, Run.Build->TestGoal);
  }

private:
  std::optional<std::string> goalIn(const Settings &Passed) const {
    for (const auto &[Variable, Text] : Passed)
      if (Variable == GoalOption)
        return Text;
    return std::nullopt;
  }

  CommandWords commandFor(const BuildRun &Run, const std::string &Goal) const {
    CommandWords Line{"make", "-j", std::to_string(Run.Jobs), "-f",
                      llvm::sys::path::filename(Run.Build->File).str()};
    if (!Run.Machine.CachingShell.empty())
      Line.push_back("--eval=.SHELLFLAGS=" + Run.Machine.CachingShell + " -c");
    if (Run.Compiler)
      Line.push_back("CXX=" + *Run.Compiler);
    llvm::append_range(Line, Run.Arguments);
    for (const auto &[Variable, Text] : Run.Options)
      if (Variable != GoalOption)
        Line.push_back(Variable + "=" + Text);
    if (!Goal.empty())
      Line.insert(Line.end(), {"--", Goal});
    return Line;
  }
};

} // namespace

const BuildSystem &buildSystem() {
  static const MakeSystem System;
  return System;
}

} // namespace everyflag::make
