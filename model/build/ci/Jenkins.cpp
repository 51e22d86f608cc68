// The stages of a Jenkins pipeline. Groovy is not interpreted: each string
// after `sh`, and each that starts with `#!`, is a script of the stage above
// it.

#include "model/build/Spelling.h"
#include "model/build/ci/Shell.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace everyflag::ci {

/// Takes a string off \p Text, which starts with its quote. What Groovy would
/// put into it is not known.
static std::string takeGroovyString(StringRef &Text) {
  const StringRef Quote = Text.take_front(
      Text.starts_with("'''") || Text.starts_with(R"(""")") ? 3 : 1);
  Text = Text.drop_front(Quote.size());
  std::string Result;
  while (!Text.empty() && !Text.consume_front(Quote)) {
    if (Text.consume_front("\\\n") || Text.consume_front("\\\r\n"))
      continue;
    if (Quote[0] == '"' && Text.consume_front("${")) {
      Text = Text.split('}').second;
      Result += "$(groovy)";
      continue;
    }
    if (Text.size() > 1 && Text[0] == '\\' &&
        StringRef("\\$'\"").contains(Text[1]))
      Text = Text.drop_front();
    Result += Text[0] == '\r' ? ' ' : Text[0];
    Text = Text.drop_front();
  }
  return Result;
}

static void readPipeline(Tree &Files, const std::string &Path,
                         std::vector<Job> &Out) {
  const StringRef Whole = textOf(Files, Path);
  Job Stage{relativePath(Files.root(), Path), {Path}};
  std::optional<Shell> Run(std::in_place, Files);
  const auto EndStage = [&] {
    Run->finish(Out.emplace_back(Stage));
    Run.emplace(Files);
  };
  const auto IsInWord = [](char C) { return llvm::isAlnum(C) || C == '_'; };
  StringRef Word;
  for (StringRef Text = Whole; !Text.empty();) {
    if (Text.starts_with("//") || Text.starts_with("/*")) {
      Text = Text.drop_front(2).split(Text[1] == '/' ? "\n" : "*/").second;
    } else if (IsInWord(Text[0])) {
      Word = Text.take_while(IsInWord);
      Text = Text.drop_front(Word.size());
    } else if (Text[0] != '\'' && Text[0] != '"') {
      Text = Text.drop_front();
    } else {
      const size_t At = Whole.size() - Text.size();
      const std::string String = takeGroovyString(Text);
      if (Word == "stage") {
        EndStage();
        Stage = {String, {Path, placeAt(Path, Whole, At).Line}};
      } else if (Word == "sh" || Word == "script" || String.starts_with("#!")) {
        Run->startIn("");
        Run->runText(String);
      }
      Word = "";
    }
  }
  EndStage();
}

std::vector<Job> readJenkinsJobs(Tree &Files, std::vector<Unchecked> &) {
  std::vector<Job> Result;
  for (const std::string &Path :
       llvm::concat<const std::string>(Files.files(), Files.ciFiles()))
    if (const StringRef Name =
            StringRef(Path).substr(Files.root().size()).ltrim('/');
        Name.starts_with("Jenkinsfile") ||
        (Name.starts_with(".jenkins") &&
         (!Name.contains('/') || Name.ends_with(".groovy") ||
          Name.contains("Jenkinsfile"))))
      readPipeline(Files, Path, Result);
  return Result;
}

} // namespace everyflag::ci
