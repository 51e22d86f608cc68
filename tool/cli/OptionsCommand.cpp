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
    J.attribute("valid", jsonTextOrNull(Found.Valid.value_or("")));
  });
  llvm::outs() << '\n';
}

static void printConstraints(Logic &L, std::vector<Constraint> All,
                             llvm::raw_ostream &Out) {
  constexpr size_t MaxMessage = 100;
  Solver Usual(L, usualValues(L, VariableKind::Foreign) &
                      usualValues(L, VariableKind::Switch));
  llvm::erase_if(All, [&](const Constraint &C) {
    return !L.mentions(C.Refused, VariableKind::Option) ||
           !Usual.possible(C.Refused);
  });
  if (!All.empty())
    Out << "\nrefused:\n";
  for (const Constraint &C : All)
    Out << "  " << printable(describe(Usual, C.Refused)) << "\n    "
        << printable(shown(Place{C.Where.File, C.Where.Line}) + ": " +
                     StringRef(C.Message)
                         .trim()
                         .split('\n')
                         .first.take_front(MaxMessage)
                         .str())
        << '\n';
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
  if (countConfigurations(L, Found.Build->Valid)) {
    IndexedBuild &First = *Subject
                               .emplace((*Opened)->Files, std::move(Builds),
                                        [](StringRef) { return false; },
                                        [](const llvm::Twine &) {})
                               .Builds.front();
    Found.Build = &First.Model;
    for (const ErrorDirective &S : First.errorDirectives())
      if (S.Kind == ErrorDirectiveKind::Constraint &&
          !First.valid().possible(S.When))
        Found.Constraints.push_back(
            {S.When, S.File->place(S.At->Begin), S.File->spell(*S.At)});
    Found.Valid = countConfigurations(
        L, First.valid().background() & usualValues(L, VariableKind::Switch));
  }
  if (Args.Format == "json")
    printJson(Found);
  else
    printText(Found);
  return Clean;
}

} // namespace everyflag
