#include "tool/cli/InitTexts.h"

#include "model/build/Invocation.h"
#include "tool/JsonText.h"
#include "tool/Paths.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::StringRef;

namespace everyflag {

extern const char SettingsTemplate[], HookTemplate[], WorkflowTemplate[];

static std::string replaced(StringRef Text, StringRef Old, StringRef New) {
  return llvm::join(llvm::split(Text, Old), New);
}

/// Fills in each `@NAME@` of \p Template, and none that a value brings.
static std::string filled(StringRef Template,
                          const llvm::StringMap<std::string> &Values) {
  std::string Result;
  while (!Template.empty()) {
    const auto It = Template.starts_with("@")
                        ? Values.find(Template.drop_front().split('@').first)
                        : Values.end();
    Result += It == Values.end() ? Template.take_front() : It->second;
    Template = Template.substr(It == Values.end() ? 1 : It->first().size() + 2);
  }
  return Result;
}

/// A string of JSON is one of TOML and of YAML too.
static std::string inQuotes(StringRef Text) {
  return llvm::formatv("{0}", llvm::json::Value(jsonText(Text)));
}

/// GitHub would evaluate what looks like an expression.
static std::string asInput(StringRef Text) {
  return inQuotes(replaced(Text, "${{", "${{ '${{' }}"));
}

static std::string settingsFor(const Arguments &Args) {
  const auto List = [](StringRef Key, llvm::ArrayRef<std::string> Items,
                       StringRef Example) {
    return ((Items.empty() ? "# " : "") + Key + " = [" +
            (Items.empty()
                 ? inQuotes(Example)
                 : llvm::join(llvm::map_range(Items, inQuotes), ", ")) +
            "]\n")
        .str();
  };
  std::string Text = List("checks", Args.Checks, "-set-device-*") +
                     List("exclude", Args.Excludes, "examples/old") +
                     (Args.MinChecked ? "" : "# ") + "min-checked = " +
                     std::to_string(Args.MinChecked.value_or(90));
  Pins Pinned;
  for (const StringRef Pin : Args.Pins)
    Pinned[Pin.split('=').first.split(':').first.str()] = Pin.split('=').second;
  Text += Pinned.empty() ? "" : "\n\n[pin]";
  for (const auto &[Name, Value] : Pinned)
    Text += "\n" + inQuotes(Name) + " = " + inQuotes(Value);
  return filled(SettingsTemplate, {{"CHOICES", Text}});
}

static std::vector<std::string>
flagsFor(const Arguments &Args, StringRef Repository, bool HasSettings) {
  std::vector<std::string> Flags;
  const auto Add = [&](StringRef Flag, llvm::ArrayRef<std::string> Values) {
    for (const std::string &Value : Values)
      if (!Value.empty())
        Flags.push_back(Flag.str() + Value);
  };
  // The hook and the action run in the repository's top folder.
  const auto FromTop = [&](StringRef Path) {
    return Path.empty()
               ? ""
               : relativePath(Repository, joinPath(workingFolder(), Path));
  };
  if (HasSettings) {
    Add("--checks=", Args.Checks);
    Add("--exclude=", Args.Excludes);
    Add("-D", Args.Pins);
    if (Args.MinChecked)
      Add("--min-checked=", std::to_string(*Args.MinChecked));
  }
  Add("--build=", FromTop(Args.Build));
  Add("-p", FromTop(Args.Database));
  Add("--preset=", Args.Preset);
  Add("--limit=", Args.Limits);
  if (Args.FailOn != Arguments().FailOn)
    Add("--fail-on=", Args.FailOn);
  if (Args.Deep)
    Flags.emplace_back("--deep");
  return Flags;
}

/// Only a release knows where it comes from, and `uses` takes no variable.
static std::string actionToUse() {
  const StringRef Origin = EVERYFLAG_REPOSITORY;
  if (!Origin.empty())
    return Origin.str() + "@v" EVERYFLAG_VERSION;
  return R"(actions/checkout@v4
        with:
          repository: ${{ vars.EVERYFLAG_REPOSITORY }}
          ref: v)" EVERYFLAG_VERSION R"(
          path: .everyflag
      - uses: ./.everyflag)";
}

llvm::Expected<InitTexts> initTextsFor(const Arguments &Args,
                                       const std::string &Repository,
                                       const std::string &Root,
                                       bool HasSettings) {
  const std::string Project = relativePath(Repository, Root);
  const std::vector<std::string> Flags =
      flagsFor(Args, Repository, HasSettings);
  std::string Command = "everyflag check " + shellQuote("--hook=" + Project);
  for (const std::string &Flag : Flags) {
    if (llvm::any_of(Flag, llvm::isSpace))
      return llvm::createStringError("the workflow cannot pass '" + Flag +
                                     "', which has white space in it");
    Command += " " + shellQuote(Flag);
  }
  const std::string Within =
      Project == "." ? ""
                     : replaced(llvm::Regex::escape(Project + "/"), "'", "''");
  return InitTexts{
      settingsFor(Args),
      filled(WorkflowTemplate,
             {{"ACTION", actionToUse()},
              {"PATH", asInput(Project)},
              {"ARGUMENTS", asInput(llvm::join(Flags, " "))}}),
      filled(replaced(HookTemplate, "files: '^", "files: '^" + Within),
             {{"ENTRY", inQuotes(Command)}})};
}

} // namespace everyflag
