// Commands that generate files: configure_file() and its kin.

#include "model/build/Generated.h"
#include "model/build/cmake/Commands.h"
#include "model/build/cmake/GeneratorExpression.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using llvm::StringRef;

namespace everyflag::cmake {

/// A variable that a template names is unknown if nothing that was read sets it
/// and something was not read.
static Value templateVariable(Interpreter &I, StringRef Name) {
  const Binding B = I.Vars.find(Name);
  if (B.Defined.isFalse() && I.R.possible(I.Project.ModuleMissing) &&
      !I.R.Model.Variables.contains(Name))
    return either(I.R.simplify(I.Project.ModuleMissing), I.R.Syms.unknown(Name),
                  "");
  return B.Text;
}

static Value substitute(Interpreter &I, StringRef Text, bool AtOnly) {
  static const llvm::Regex At("@([A-Za-z0-9_./+-]+)@()");
  static const llvm::Regex Both(
      "@([A-Za-z0-9_./+-]+)@|\\$\\{([A-Za-z0-9_./+-]+)\\}");
  Value Result;
  llvm::SmallVector<StringRef, 3> Found;
  while (Text.find_first_of("@$") != StringRef::npos &&
         (AtOnly ? At : Both).match(Text, &Found)) {
    const size_t Start = Found[0].begin() - Text.begin();
    const Value Items =
        templateVariable(I, Found[1].empty() ? Found[2] : Found[1]);
    Result = I.R.concat(Result, literal(Text.take_front(Start)));
    Result =
        I.R.concat(Result, I.R.cases(Items) ? join(I.R, Items, literal(";"))
                                            : I.R.strings(Items));
    Text = Text.substr(Start + Found[0].size());
  }
  return I.R.concat(Result, literal(Text));
}

Value configureLine(Interpreter &I, StringRef Text, bool AtOnly) {
  static const llvm::Regex Define(
      "^[ \t]*#[ \t]*cmakedefine(01)?[ \t]+([A-Za-z0-9_]*)(.*)$");
  llvm::SmallVector<StringRef, 4> Found;
  if (!Text.contains("cmakedefine") || !Define.match(Text, &Found))
    return substitute(I, Text, AtOnly);
  const Cond On = I.isTrue(templateVariable(I, Found[2]));
  const std::string Start = "#define " + Found[2].str();
  if (!Found[1].empty())
    return either(On, Start + " 1", Start + " 0");
  Value Result = under(substitute(I, Start + Found[3].str(), AtOnly), On);
  appendUnder(Result, literal("/* #undef " + Found[2].str() + " */"), !On);
  return Result;
}

/// Configures \p Template where \p If holds, and keeps it as it is elsewhere.
static Lines configure(Interpreter &I, const Lines &Template, bool AtOnly,
                       Cond If) {
  Lines Result;
  for (const GeneratedFile::Line &Line : Template) {
    const Value Text = configureLine(I, Line.Text, AtOnly);
    if (Text == literal(Line.Text)) {
      Result.push_back(Line);
      continue;
    }
    addLines(I.R, Result, Text, Line.When & If, Line.Origin);
    addLines(I.R, Result, literal(Line.Text), Line.When - If, Line.Origin);
  }
  return Result;
}

static void configureFile(Interpreter &I, Words Args) {
  Reading &R = I.R;
  const std::string From = Interpreter::absolute(Args[0], I.sourceFolder());
  std::string To = Interpreter::absolute(Args[1], I.binaryFolder());
  if (llvm::any_of(I.Project.Folders, [&](auto &F) { return F.Binary == To; }))
    To = joinPath(To, llvm::sys::path::filename(From));
  const bool AtOnly = llvm::is_contained(Args, "@ONLY");
  readPackageConfig(I, From, To);
  auto Template = readTemplate(R, From);
  // Its output counts as an absent header, for just the units that include it.
  if (!Template)
    return R.skip("the template " + Args[0] +
                      " is not read: " + llvm::toString(Template.takeError()),
                  Facts::None, R.Files.limitOn(From));
  if (From == To && R.Model.Generated.contains(To)) {
    R.Model.Generated[To].Lines = configure(I, Template->Lines, AtOnly, R.Path);
    return;
  }
  store(R, To,
        llvm::is_contained(Args, "COPYONLY")
            ? Template->Lines
            : configure(I, Template->Lines, AtOnly, Always),
        Template->Origin, false);
}

bool writeWithFileCommand(Interpreter &I, Operands Args) {
  const StringRef Mode = constant(Args, 0);
  const bool Plain = Mode == "WRITE" || Mode == "APPEND";
  if ((!Plain && Mode != "GENERATE" && Mode != "CONFIGURE") || Args.size() < 2)
    return false;
  const auto After = [&](StringRef Keyword) {
    for (size_t Index = 0; Index + 1 < Args.size(); ++Index)
      if (constant(Args, Index) == Keyword)
        return Args[Index + 1].Text;
    return Value();
  };
  Value Text = Mode == "GENERATE" ? evaluateExpressions(I, After("CONTENT"), {})
                                  : After("CONTENT");
  Text = join(I.R, Text, literal(";"));
  for (const Operand &Arg : Plain ? Args.drop_front(2) : Operands())
    Text =
        I.R.concat(Text, join(I.R, Arg.Text, literal(Arg.Quoted ? ";" : "")));
  Lines Content;
  addLines(I.R, Content, Text, Always, 0);
  if (Mode == "CONFIGURE")
    Content = configure(I, Content, constant(Args, Args.size() - 1) == "@ONLY",
                        Always);
  for (const Element &Name :
       I.R.strings(Plain ? Args[1].Text : After("OUTPUT")))
    I.when(Name.When, [&] {
      const std::string Path = Interpreter::absolute(
          Name.Text, Plain ? I.sourceFolder() : I.binaryFolder());
      if (const Value Input = After("INPUT"); !Plain && !Input.empty())
        configureFile(I, {Input.front().Text, Path, "COPYONLY"});
      else
        store(I.R, Path, Content, I.R.Here, Mode == "APPEND");
    });
  return true;
}

void addTemplateCommands(CommandTable &Table) {
  Table["configure_file"] = eachCase(2, configureFile);
}

} // namespace everyflag::cmake
