// Follows a job into the Dockerfile that it builds, where many projects keep
// their cmake commands.

#include "model/build/Spelling.h"
#include "model/build/ci/Shell.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace everyflag::ci {
namespace {

struct DockerStage {
  /// The stage or image that it starts from, and those that it copies from.
  std::vector<std::string> Needs;
  std::string Name;
  /// Each keyword in capitals, and the text after it.
  std::vector<std::pair<std::string, std::string>> Instructions = {};
};

/// The first holds what stands before any `FROM`.
std::vector<DockerStage> stagesOf(StringRef Text) {
  std::vector<DockerStage> Stages(1);
  std::string Whole;
  for (StringRef Line : llvm::split(Text, '\n')) {
    Line = Line.trim();
    if (Line.empty() || Line.starts_with("#"))
      continue;
    const bool GoesOn = Line.consume_back("\\");
    Whole += Line.str() + " ";
    if (GoesOn)
      continue;
    auto [Keyword, Rest] = llvm::getToken(Whole);
    while (Rest.ltrim().starts_with("--")) {
      StringRef Flag;
      std::tie(Flag, Rest) = llvm::getToken(Rest);
      if (Flag.consume_front("--from="))
        Stages.back().Needs.push_back(Flag.lower());
    }
    if (Keyword.equals_insensitive("FROM"))
      Stages.push_back({{llvm::getToken(Rest).first.lower()},
                        Rest.rtrim().rsplit(' ').second.lower()});
    else
      Stages.back().Instructions.emplace_back(Keyword.upper(), Rest.trim());
    Whole.clear();
  }
  return Stages;
}

/// The stage \p Target, after the preamble and the stages that it needs.
std::vector<const DockerStage *> chainTo(ArrayRef<DockerStage> Stages,
                                         StringRef Target) {
  std::vector<const DockerStage *> Chain;
  std::vector<std::string> Wanted{Target.empty() ? Stages.back().Name
                                                 : Target.lower()};
  for (const DockerStage &Stage : llvm::reverse(Stages.drop_front()))
    if (const auto It = llvm::find(Wanted, Stage.Name); It != Wanted.end()) {
      Wanted.erase(It);
      Chain.insert(Chain.begin(), &Stage);
      llvm::append_range(Wanted, Stage.Needs);
    }
  Chain.insert(Chain.begin(), &Stages.front());
  return Chain;
}

} // namespace

void Shell::runDockerfile(StringRef File, StringRef Target,
                          ArrayRef<std::string> Arguments) {
  const std::vector<DockerStage> Stages = stagesOf(textOf(
      Files, joinPath(Files.root(), File.empty() ? "Dockerfile" : File)));
  const llvm::SaveAndRestore OwnVariables(Variables, ShellVariables());
  const llvm::SaveAndRestore OwnFolder(Folder);
  bool HasSources = false;
  for (const DockerStage *Stage : chainTo(Stages, Target))
    for (const auto &[Keyword, Text] : Stage->Instructions) {
      const auto [Name, Rest] = llvm::getToken(Text, "= ");
      if (Keyword == "ARG" || Keyword == "ENV") {
        if (Keyword == "ENV" && Rest.starts_with(" "))
          Variables.set(Name, Variables.expandWhole(Rest.trim()));
        else
          runText("export " + Text);
        for (StringRef Given : Arguments)
          if (Keyword == "ARG" && Given.consume_front((Name + "=").str()))
            Variables.set(Name, Given);
      } else if (Keyword == "COPY" || Keyword == "ADD") {
        HasSources |= Name.rtrim('/') == ".";
      } else if (Keyword == "RUN" && HasSources) {
        // What is built before the sources are there is a dependency. Where in
        // the image they are is not followed.
        Folder.clear();
        runText(Text);
      }
    }
}

void Shell::runDockerBuild(ArrayRef<std::string> Args) {
  std::string File = "Dockerfile", Target;
  ShellWords Given;
  while (!Args.empty()) {
    const StringRef Word = Args.consume_front();
    const StringRef Flag = Word.split('=').first;
    if (!llvm::is_contained({"-f", "--file", "--target", "--build-arg"}, Flag))
      continue;
    const std::string Text = Flag == Word && !Args.empty()
                                 ? Args.consume_front()
                                 : Word.split('=').second.str();
    if (Flag == "--build-arg")
      Given.push_back(Text);
    else
      (Flag == "--target" ? Target : File) = Text;
  }
  if (const StringRef Path = Files.locate(resolve(File)); !Path.empty())
    runDockerfile(Path, Target, Given);
  else
    Unfollowed = "a Dockerfile that is not found";
}

} // namespace everyflag::ci
