#include "tool/cli/Commands.h"

#include "tool/LimitChoices.h"
#include "tool/Terminal.h"
#include "tool/cli/Flags.h"
#include "tool/cli/Manual.h"

namespace everyflag {

std::string didYouMean(llvm::StringRef Word,
                       llvm::ArrayRef<std::string> Known) {
  std::string Best;
  size_t Least = (Word.size() / 3) + 2;
  for (const std::string &Candidate : Known)
    if (const size_t Distance = Word.edit_distance_insensitive(Candidate);
        Distance < Least) {
      Least = Distance;
      Best = Candidate;
    }
  return Best.empty() ? "" : "; did you mean '" + Best + "'?";
}

namespace {

class CommandLine : CommandTable {
public:
  CommandLine() {
    App.set_version_flag("--version", "everyflag " EVERYFLAG_VERSION);
    App.footer("Exit status: 0 clean, 1 findings or failed cells, 2 could not "
               "do the job.");
    App.require_subcommand(1);

    addCheckCommands(*this);
    addInitCommand(*this);
    addMatrixCommands(*this);
    addSimulateCommand(*this);

    // For the packages, so it is in no list of commands.
    App.add_subcommand("describe")
        ->group("")
        ->add_option("FORM", Form)
        ->required()
        ->check(CLI::IsMember({"man", "bash", "zsh", "fish", "limits"}));
  }

  llvm::Expected<ExitCode> run(int Count, char **Words) {
    try {
      App.parse(Count, Words);
    } catch (const CLI::Success &Done) {
      App.exit(Done);
      return Clean;
    } catch (const CLI::ParseError &Problem) {
      if (!App.get_subcommands().empty())
        return llvm::createStringError(
            llvm::Twine(Problem.what()) + "; see everyflag " +
            App.get_subcommands()[0]->get_name() + " --help");
      if (Count == 1)
        return llvm::createStringError("name a command\n" + App.help());
      return llvm::createStringError(llvm::Twine("there is no command '") +
                                     Words[1] + "'" +
                                     didYouMean(Words[1], Names));
    }
    if (Form.empty())
      return Chosen(Args);
    if (Form == "limits")
      printLimits(llvm::outs());
    else
      printManual(manualOf(), Form, llvm::outs());
    return Clean;
  }

private:
  std::vector<CommandEntry> manualOf() {
    std::vector<CommandEntry> All;
    for (const std::string &Name : Names) {
      const CLI::App &One = *App.get_subcommand(Name);
      All.push_back({Name, One.get_description(), {}});
      for (const CLI::Option *O : One.get_options())
        All.back().Flags.push_back(
            {O->get_name(),
             O->get_expected_min() == 0 && O->nonpositional()
                 ? ""
                 : O->get_type_name(),
             O->get_description()});
    }
    return All;
  }

  std::string Form;
};

} // namespace

int runCommandLine(int Count, char **Words) {
  llvm::Expected<ExitCode> Status = CommandLine().run(Count, Words);
  llvm::outs().flush();
  if (const std::error_code Problem = llvm::outs().error()) {
    llvm::outs().clear_error();
    llvm::consumeError(Status.takeError());
    Status = llvm::createFileError("standard output", Problem);
  }
  if (Status)
    return *Status;
  llvm::errs() << "everyflag: error: "
               << printable(llvm::toString(Status.takeError()), true) << '\n';
  return CouldNotRun;
}

} // namespace everyflag
