#include "tool/SettingsFile.h"

#include "checks/Check.h"
#include "model/build/Machine.h"
#include "model/packages/PackageRow.h"
#include "model/packages/Releases.h"
#include "tool/Workspace.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/Support/FileSystem.h"
#include <toml++/toml.h>

using llvm::StringRef;

namespace everyflag {
namespace {

constexpr int64_t FormatVersion = 1;

/// Throws toml::parse_error, so that a wrong value reads like wrong syntax.
class SettingsReader {
public:
  explicit SettingsReader(std::string Root)
      : Root(std::move(Root)), File(joinPath(this->Root, SettingsName)) {}

  const std::string Root, File;

  ProjectSettings read(StringRef Text) {
    const toml::table Top = toml::parse(std::string_view(Text));
    if (const toml::node *Version = Top.get("version");
        Version && number(*Version, 1) > FormatVersion)
      refuse(*Version, "this version needs a newer everyflag");
    fields(
        Top,
        {{"version", [](auto &) {}},
         {"check", [&](auto &Node) { check(Node); }},
         {"severity", [&](auto &Node) { severities(Node); }},
         {"limits", [&](auto &Node) { limits(Node); }},
         {"pin", [&](auto &Node) { pins(Node); }},
         {"constraint",
          [&](auto &Node) { each(Node, [&](auto &One) { constraint(One); }); }},
         {"trusted", [&](auto &Node) { trusted(Node); }},
         {"package",
          [&](auto &Node) { each(Node, [&](auto &One) { package(One); }); }},
         {"support", [&](auto &Node) { support(Node); }},
         {"matrix", [&](auto &Node) { matrix(Node); }},
         {"vary", [&](auto &Node) { vary(Node); }}});
    return std::move(Result);
  }

private:
  using Reader = std::function<void(const toml::node &)>;

  template <typename Placed>
  [[noreturn]] static void refuse(const Placed &At, const std::string &Why) {
    throw toml::parse_error(Why.c_str(), At.source());
  }

  static const toml::table &table(const toml::node &Node) {
    if (!Node.is_table())
      refuse(Node, "this has to be a table");
    return *Node.as_table();
  }

  static void fields(const toml::node &Node,
                     const std::map<std::string, Reader> &Known) {
    for (const auto &[Key, Value] : table(Node)) {
      const std::string Name(Key.str());
      if (!Known.contains(Name))
        refuse(Key, "there is no setting '" + Name + "' here" +
                        didYouMean(Name, llvm::to_vector(
                                             llvm::make_first_range(Known))));
      Known.at(Name)(Value);
    }
  }

  static unsigned number(const toml::node &Node, int64_t Least,
                         int64_t Most = INT32_MAX) {
    const auto Value = Node.value_exact<int64_t>();
    if (!Value || *Value < Least || *Value > Most)
      refuse(Node,
             "this has to be a whole number, at least " +
                 std::to_string(Least) +
                 (Most == INT32_MAX ? ""
                                    : " and at most " + std::to_string(Most)));
    return *Value;
  }

  static std::string text(const toml::node &Node) {
    if (!Node.is_string())
      refuse(Node, "this has to be a string");
    return Node.as_string()->get();
  }

  /// A string, or a boolean or an integer as a build would be given it.
  static std::string scalar(const toml::node &Node) {
    if (const auto Flag = Node.value_exact<bool>())
      return *Flag ? "1" : "0";
    const auto Number = Node.value_exact<int64_t>();
    return Number ? std::to_string(*Number) : text(Node);
  }

  static void each(const toml::node &Node, const Reader &Read) {
    if (!Node.is_array())
      refuse(Node, "this has to be an array");
    llvm::for_each(*Node.as_array(), Read);
  }

  /// The index of the string \p Node in \p Known.
  static size_t oneOf(const toml::node &Node,
                      llvm::ArrayRef<std::string> Known) {
    const auto *It = llvm::find(Known, text(Node));
    if (It == Known.end())
      refuse(Node, "this has to be one of " + llvm::join(Known, ", ") +
                       didYouMean(text(Node), Known));
    return It - Known.begin();
  }

  template <typename Placed, typename T>
  static T orRefuse(const Placed &At, llvm::Expected<T> Value) {
    if (!Value)
      refuse(At, llvm::toString(Value.takeError()));
    return std::move(*Value);
  }

  static OptionValues optionValues(const toml::node &Node) {
    OptionValues All;
    for (const auto &[Key, Value] : table(Node)) {
      std::vector<std::string> &Values = All[std::string(Key.str())];
      const Reader Add = [&](auto &One) { Values.push_back(scalar(One)); };
      Value.is_array() ? each(Value, Add) : Add(Value);
    }
    return All;
  }

  void check(const toml::node &Section) {
    const Reader Check = [&](const toml::node &One) {
      orRefuse(One, selectChecks(Result.Checks.emplace_back(text(One))));
    };
    const Reader Exclude = [&](const toml::node &One) {
      orRefuse(One, llvm::GlobPattern::create(
                        Result.Excludes.emplace_back(text(One))));
    };
    const Reader Folder = [&](const toml::node &One) {
      Result.Stated.ThirdPartyFolders.push_back(joinPath(Root, text(One)));
    };
    const Reader Baseline = [&](const toml::node &Node) {
      Result.Baseline = joinPath(Root, text(Node));
      if (!isWithin(Root, Result.Baseline))
        refuse(Node, "the baseline has to be in the project");
    };
    fields(Section, {{"checks", [&](auto &N) { each(N, Check); }},
                     {"exclude", [&](auto &N) { each(N, Exclude); }},
                     {"include-paths", [&](auto &N) { each(N, Folder); }},
                     {"baseline", Baseline},
                     {"min-checked", [&](auto &N) {
                        Result.MinChecked = number(N, 0, 100);
                      }}});
  }

  /// A key that matches fewer checks wins, since a table has no order.
  void severities(const toml::node &Section) {
    std::map<std::string, size_t> Matches;
    for (const auto &[Key, Value] : table(Section)) {
      const auto Level =
          static_cast<Severity>(oneOf(Value, {"note", "warning", "error"}));
      const auto Named =
          orRefuse(Key, selectChecks({"-*", std::string(Key.str())}));
      for (const Check *C : Named)
        if (size_t &Fewest = Matches[C->Id.str()];
            Fewest == 0 || Named.size() < Fewest) {
          Fewest = Named.size();
          Result.Severities[C->Id.str()] = Level;
        }
    }
  }

  void limits(const toml::node &Section) {
    for (const auto &[Key, Value] : table(Section)) {
      const LimitRow &Row = *orRefuse(Key, limitNamed(Key.str()));
      const uint64_t Chosen = Result.Limits[Row.Id] = number(Value, 1);
      if (Chosen > Row.mostInSettings())
        refuse(Value, "a project can set this to at most " +
                          std::to_string(Row.mostInSettings()) +
                          (Chosen > Row.Most
                               ? ""
                               : "; for more, pass --limit=" + Row.Name.str() +
                                     "=" + std::to_string(Chosen)));
    }
  }

  void pins(const toml::node &Section) {
    for (const auto &[Key, Value] : table(Section)) {
      Result.Pinned[std::string(Key.str())] = scalar(Value);
      Result.PinPlaces[std::string(Key.str())] = {File,
                                                  Key.source().begin.line};
    }
  }

  void constraint(const toml::node &Section) {
    Assumptions::Requirement &One = Result.Stated.Constraints.emplace_back();
    One.Where = {File, Section.source().begin.line};
    fields(Section,
           {{"when", [&](auto &N) { One.When = optionValues(N); }},
            {"require", [&](auto &N) { One.Requires = optionValues(N); }}});
    if (One.When.empty() && One.Requires.empty())
      refuse(Section, "a constraint needs 'when', 'require' or both");
  }

  void trusted(const toml::node &Section) {
    for (const auto &[Name, Options] : table(Section)) {
      ci::BuildCommand Command;
      for (const auto &[Key, Value] : table(Options))
        Command.Settings[std::string(Key.str())] = scalar(Value);
      Result.Trusted.push_back({.Name = std::string(Name.str()),
                                .Where = {File, Name.source().begin.line},
                                .Commands = {std::move(Command)}});
    }
  }

  static Reader into(Globs &List) {
    return [&List](const toml::node &Node) {
      each(Node, [&](auto &One) { List.push_back(text(One)); });
    };
  }

  void package(const toml::node &Section) {
    Package &Row = Result.Packages.emplace_back();
    const Reader Closed = [&](const toml::node &Node) {
      if (!Node.is_boolean())
        refuse(Node, "this has to be true or false");
      Row.OnlyTheseNames = Node.value_or(false);
    };
    const Reader Brings = [&](const toml::node &Node) {
      for (const auto &[Item, Flags] : table(Node))
        into(Row.Brings[std::string(Item.str())])(Flags);
    };
    std::map<std::string, Reader> Keys{
        {"name", [&](auto &N) { Row.Name = text(N); }},
        {"only-these-names", Closed},
        {"brings", Brings}};
    for (const auto &[Key, Member] : ListsOfPackage)
      Keys[Key] = into(Row.*Member);
    fields(Section, Keys);
    if (Row.Name.empty())
      refuse(Section, "a package needs a name");
    if (const Package *Known = packageNamed(Row.Name); Known && Known->Sdk)
      refuse(Section, "the row of an SDK cannot be replaced");
  }

  /// "12" stands for the first release of 12, or with \p Last for the last.
  static int64_t release(const toml::node &Node, Vendor V, bool Last) {
    auto Named = releasesNamed(V, text(Node));
    if (!Named)
      refuse(Node, llvm::toString(Named.takeError()));
    return Last ? Named->Newest : Named->Oldest;
  }

  void sdk(const toml::node &Section, Vendor V) {
    Assumptions::Range &Accepted = Result.Stated.Sdks[static_cast<size_t>(V)];
    fields(Section,
           {{"min", [&](auto &N) { Accepted.Oldest = release(N, V, false); }},
            {"max", [&](auto &N) { Accepted.Newest = release(N, V, true); }}});
    if (Accepted.Newest && Accepted.Oldest > Accepted.Newest)
      refuse(Section, "min is later than max");
  }

  void support(const toml::node &Section) {
    const std::vector<std::string> Names(platformNames().begin(),
                                         platformNames().end());
    const Reader Platform = [&](const toml::node &One) {
      Result.Stated.Platforms.push_back(Names[oneOf(One, Names)]);
    };
    fields(Section, {{"cuda", [&](auto &N) { sdk(N, Vendor::Nvidia); }},
                     {"rocm", [&](auto &N) { sdk(N, Vendor::Amd); }},
                     {"platforms", [&](auto &N) { each(N, Platform); }}});
  }

  void vary(const toml::node &Section) {
    for (const auto &[Key, List] : table(Section)) {
      const std::string Name(Key.str());
      if (!clang::isValidAsciiIdentifier(Name))
        refuse(Key, "this is not the name of a macro");
      each(List, [&](const toml::node &One) {
        const std::string Text =
            One.value_exact<bool>() == false ? "" : scalar(One);
        if (!llvm::is_contained(Result.Stated.Varied[Name], Text))
          Result.Stated.Varied[Name].push_back(Text);
      });
    }
  }

  void matrix(const toml::node &Section) {
    fields(
        Section,
        {{"timeout", [&](auto &N) { Result.Timeout = number(N, 1); }},
         {"trials", [&](auto &N) { Result.Trials = number(N, 0); }},
         {"rule", [&](auto &N) { each(N, [&](auto &One) { rule(One); }); }}});
  }

  void rule(const toml::node &Section) {
    CellRule &Rule = Result.Rules.emplace_back();
    Rule.Where = {File, Section.source().begin.line};
    Extras &Adds = Rule.Adds;
    const auto Build = [&](const toml::node &Node) {
      Rule.Build = joinPath(Root, text(Node));
      if (!llvm::sys::fs::is_regular_file(Rule.Build))
        refuse(Node, "there is no build file " + text(Node));
    };
    const auto Environment = [&](const toml::node &Node) {
      for (const auto &[Key, Value] : table(Node)) {
        if (Key.empty() || Key.str().starts_with('-') ||
            StringRef(Key.str()).contains('='))
          refuse(Key, "this is not the name of a variable");
        Adds.Environment[std::string(Key.str())] = scalar(Value);
      }
    };
    const auto Arguments = [&](const toml::node &Node) {
      each(Node, [&](auto &One) { Adds.Arguments.push_back(text(One)); });
    };
    fields(Section, {{"when", [&](auto &N) { Rule.When = optionValues(N); }},
                     {"build", Build},
                     {"arguments", Arguments},
                     {"environment", Environment},
                     {"compiler", [&](auto &N) { Adds.Compiler = text(N); }},
                     {"test", [&](auto &N) { Adds.Test = text(N); }},
                     {"expect-failure",
                      [&](auto &N) { Adds.ExpectedFailure = text(N); }}});
  }

  ProjectSettings Result;
};

/// Why no build can have \p Name at \p Text, or nothing if one can.
std::optional<std::string> objection(llvm::ArrayRef<BuildModel> Builds,
                                     const std::string &Name,
                                     const std::string &Text) {
  std::vector<std::string> Names, Values;
  for (const BuildModel &Build : Builds) {
    if (valueIs(Build, Name, Text))
      return std::nullopt;
    for (const Option &O : Build.Options) {
      Names.push_back(O.Name);
      if (O.Name == Name)
        Values = O.Values;
    }
  }
  if (Values.empty())
    return "no build has the option '" + Name + "'" + didYouMean(Name, Names);
  return Name + " is never '" + Text + "'; its values are " +
         llvm::join(Values, ", ");
}

} // namespace

llvm::Expected<ProjectSettings> readSettings(Tree &Files) {
  SettingsReader Reader(Files.root());
  if (Files.locate(Reader.File).empty() && !llvm::sys::fs::exists(Reader.File))
    return ProjectSettings();
  auto Text = Files.read(Reader.File);
  if (!Text)
    return llvm::createFileError(shown(Reader.File), Text.takeError());
  try {
    return Reader.read(*Text);
  } catch (const toml::parse_error &Problem) {
    return llvm::createStringError(
        shown(Place{Reader.File, Problem.source().begin.line}) + ": " +
        Problem.what());
  }
}

llvm::Error checkOptions(const ProjectSettings &Saved,
                         llvm::ArrayRef<BuildModel> Builds) {
  std::deque<std::pair<Place, OptionValues>> Named;
  for (const auto &[Name, Where] : Saved.PinPlaces)
    Named.push_back({Where, {{Name, {Saved.Pinned.at(Name)}}}});
  for (const auto &[Where, When, Requires] : Saved.Stated.Constraints)
    Named.insert(Named.end(), {{Where, When}, {Where, Requires}});
  for (const ci::Job &Stated : Saved.Trusted)
    for (const auto &[Name, Text] : Stated.Commands.front().Settings)
      Named.push_back({Stated.Where, {{Name, {Text}}}});
  for (const CellRule &Rule : Saved.Rules)
    Named.emplace_back(Rule.Where, Rule.When);
  for (const auto &[Where, Options] : Named)
    for (const auto &[Name, Values] : Options)
      for (const std::string &Text : Values)
        if (const auto Why = objection(Builds, Name, Text))
          return llvm::createStringError(shown(Where) + ": " + *Why);
  return llvm::Error::success();
}

} // namespace everyflag
