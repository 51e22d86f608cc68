#include "model/build/Trusted.h"
#include "model/index/Project.h"
#include "model/logic/Count.h"
#include "model/logic/Describe.h"
#include "model/logic/Witness.h"
#include "tool/JsonText.h"
#include "tool/Terminal.h"
#include "tool/Workspace.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

using llvm::StringRef;

namespace everyflag {

/// What the options are when the user passes none, on the usual machine.
static Configuration defaultsOf(const BuildModel &Build) {
  Solver Any(*Build.Conditions);
  const auto Usual = findWitness(
      Any, usualValues(*Build.Conditions, VariableKind::Probe) &
               usualValues(*Build.Conditions, VariableKind::Option));
  return Usual ? Usual->Values : Configuration();
}

namespace {
struct Listing {
  const BuildModel *Build;
  std::vector<std::string> Files;
  std::vector<Constraint> Constraints;
  std::optional<std::string> Valid;
  std::vector<TrustedConfiguration> Trusted = {};
  std::vector<Unchecked> UnreadJobs = {};

  bool isRefused(const TrustedConfiguration &T) const {
    return !Solver(*Build->Conditions, Build->Valid).possible(T.Is);
  }
};
} // namespace

static void printJson(const Listing &Found) {
  const BuildModel &Build = *Found.Build;
  const Configuration Defaults = defaultsOf(Build);
  llvm::json::OStream J(llvm::outs(), 2);
  J.object([&] {
    J.attribute("version", 1);
    J.attribute("build", jsonText(shown(Build.File)));
    J.attributeArray("builds", [&] {
      for (const std::string &File : Found.Files)
        J.value(jsonText(shown(File)));
    });
    J.attributeArray("options", [&] {
      for (const Option &O : Build.Options)
        J.object([&] {
          J.attribute("name", jsonText(O.Name));
          J.attribute("values",
                      llvm::json::Array(llvm::map_range(O.Values, jsonText)));
          J.attribute("default",
                      jsonText(spell(O, *Build.Conditions, Defaults)));
          if (!O.Separator.empty())
            J.attribute("separator", O.Separator);
        });
    });
    J.attributeArray("trusted", [&] {
      static constexpr std::array Sources{"defaults", "preset", "ci",
                                          "settings"};
      for (const TrustedConfiguration &T : Found.Trusted)
        J.object([&] {
          J.attribute("source", Sources[T.From]);
          J.attribute("name", jsonText(T.Name));
          J.attribute("file", jsonTextOrNull(shown(T.Where.File)));
          J.attribute("line", T.Where.Line);
          J.attributeObject("options", [&] {
            for (const auto &[Name, Text] : T.Passed)
              J.attribute(jsonText(Name), jsonText(Text));
          });
          J.attribute("refused", Found.isRefused(T));
        });
    });
    J.attribute("valid", jsonTextOrNull(Found.Valid.value_or("")));
  });
  llvm::outs() << '\n';
}

/// One that is too long to read is given by the options of an example.
static std::string spellRefusal(Solver &Usual, Cond Refused) {
  constexpr size_t Readable = 120;
  Logic &L = Usual.logic();
  std::string Whole = describe(Usual, Refused);
  const auto Example =
      Whole.size() > Readable ? findWitness(Usual, Refused) : std::nullopt;
  if (!Example)
    return Whole;
  Cond Needed = Always;
  for (const VariableId Id : L.support(Refused))
    if (const int64_t Value = L.valueIn(Example->Values, Id);
        Value != L.variable(Id).Usual)
      Needed &= L.equals(Id, Value);
  return Needed.isTrue() ? "the defaults, among others"
                         : describe(Usual, Needed) + ", among others";
}

static void printConstraints(Logic &L, std::vector<Constraint> All,
                             llvm::raw_ostream &Out) {
  constexpr size_t MaxMessage = 100;
  Solver Usual(L, usualValues(L, VariableKind::Foreign) &
                      usualValues(L, VariableKind::Switch));
  const Cond Probed = usualValues(L, VariableKind::Probe);
  llvm::erase_if(All, [&](const Constraint &C) {
    return !L.mentions(C.Refused, VariableKind::Option) ||
           !Usual.possible(C.Refused, Probed);
  });
  if (!All.empty())
    Out << "\nrefused:\n";
  for (const Constraint &C : All)
    Out << "  "
        << printable(withoutInternalNames(spellRefusal(Usual, C.Refused)))
        << "\n    "
        << printable(
               shown(Place{C.Where.File, C.Where.Line}) + ": " +
               withoutInternalNames(
                   StringRef(C.Message).trim().split('\n').first.take_front(
                       MaxMessage)))
        << '\n';
}

static void printTrusted(const Listing &Found, llvm::raw_ostream &Out) {
  if (Found.Trusted.size() > 1 || !Found.UnreadJobs.empty())
    Out << "\ntrusted, besides the defaults:\n";
  for (const TrustedConfiguration &T : Found.Trusted) {
    if (T.From == TrustedConfiguration::Defaults)
      continue;
    std::string Words;
    for (const auto &[Name, Text] : T.Passed)
      Words += " " + shellQuote(Name + "=" + Text);
    Out << "  " << printable(T.phrase())
        << (T.Where.File.empty() ? "" : ", " + printable(shown(T.Where)))
        << (Found.isRefused(T) ? ", which the build files seem to refuse" : "")
        << "\n   " << (Words.empty() ? " the defaults" : printable(Words))
        << '\n';
  }
  for (const Unchecked &U : Found.UnreadJobs)
    Out << "  " << printable(shown(U.Where) + ": " + U.text()) << '\n';
}

static void printText(const Listing &Found) {
  llvm::raw_ostream &Out = results();
  const BuildModel &Build = *Found.Build;
  const Configuration Defaults = defaultsOf(Build);
  const auto Quoted = [](const std::string &Text) {
    return Text.empty() ? "''" : printable(Text);
  };
  size_t Width = 0;
  for (const Option &O : Build.Options)
    Width = std::max(Width, O.Name.size());
  Out << printable(shown(Build.File)) << ": "
      << counted(Build.Options.size(), "option") << '\n';
  for (const Option &O : Build.Options)
    Out << "  " << llvm::left_justify(printable(O.Name), Width) << "  "
        << (O.Separator.empty() ? "" : "any of ")
        << llvm::join(llvm::map_range(O.Values, Quoted),
                      O.Separator.empty() ? " | " : ", ")
        << "  (default " << Quoted(spell(O, *Build.Conditions, Defaults))
        << ")\n";
  printConstraints(*Build.Conditions, Found.Constraints, Out);
  printTrusted(Found, Out);
  Out << "\nvalid configurations: "
      << Found.Valid.value_or("too entangled to count") << '\n';
  if (Found.Files.size() > 1)
    Out << "\nother builds, for --build:\n";
  for (const std::string &Other : llvm::drop_begin(Found.Files))
    Out << "  " << printable(shown(Other)) << '\n';
}

llvm::Expected<ExitCode> runOptions(const Arguments &Args) {
  Arguments Brief = Args;
  Brief.OnlyFirstBuild = true;
  auto Opened = Workspace::openBuilds(Brief);
  if (!Opened)
    return Opened.takeError();
  std::vector<BuildModel> &Builds = (*Opened)->Builds;
  Listing Found{Builds.data(), {}, Builds.front().Constraints, std::nullopt};
  for (const BuildModel &Each : Builds)
    Found.Files.push_back(Each.File);
  Builds.resize(1);
  Logic &L = *Found.Build->Conditions;

  // The sources' own constraints are costly to find, and matter only to a
  // count.
  std::optional<Project> Subject;
  if (countConfigurations(L, Found.Build->Valid))
    Subject.emplace((*Opened)->Files, std::move(Builds),
                    [](StringRef) { return false; },
                    [](const llvm::Twine &) {});
  if (Subject && !Subject->LeftOut.empty()) {
    Found.Build = &Subject->LeftOut.front();
  } else if (Subject) {
    IndexedBuild &First = *Subject->Builds.front();
    Found.Build = &First.Model;
    for (const ErrorDirective &S : First.errorDirectives())
      if (S.Kind == ErrorDirectiveKind::Constraint &&
          !First.valid().possible(S.When))
        Found.Constraints.push_back(
            {S.When, S.File->place(S.At->Begin), S.File->spell(*S.At)});
    Found.Valid = countConfigurations(
        L, First.valid().background() & usualValues(L, VariableKind::Switch));
  }
  TrustedJobs Jobs((*Opened)->Files, (*Opened)->Saved.Trusted);
  Found.Trusted = Jobs.configurationsOf(*Found.Build);
  Found.UnreadJobs = Jobs.Skipped;
  if (Args.Format == "json")
    printJson(Found);
  else
    printText(Found);
  return Clean;
}

} // namespace everyflag
