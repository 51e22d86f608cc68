#include "model/build/python/Library.h"

#include "model/build/python/Extensions.h"
#include "model/build/python/Torch.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace everyflag::python {

Atom Call::operator()(size_t At, const std::string &Keyword) const {
  if (At < Placed.size())
    return Placed[At];
  const auto It = Named.find(Keyword);
  return It == Named.end() ? Atom() : It->second;
}

static bool isAmong(StringRef Words, StringRef Word) {
  return Words.contains(Word) &&
         llvm::is_contained(llvm::split(Words, ' '), Word);
}

static const Handler *findHandler(std::initializer_list<Handlers> Tables,
                                  StringRef Name) {
  for (const Handlers Table : Tables)
    for (const Handler &H : Table)
      if (isAmong(H.Names, Name))
        return &H;
  return nullptr;
}

static const Handler *findValue(StringRef Name) {
  return findHandler({hostValues(), torchValues()}, Name);
}

static const Handler *findFunction(StringRef Name) {
  return findHandler(
      {builtinFunctions(), fileFunctions(), hostFunctions(), torchFunctions()},
      Name);
}

bool isKnown(StringRef Name) {
  return findValue(Name) || findFunction(Name) || isSetupFunction(Name);
}

static bool isStandard(StringRef Package) {
  return isAmong("argparse ast collections contextlib copy datetime fnmatch "
                 "functools glob importlib io itertools json logging math "
                 "multiprocessing os pathlib platform re runpy shlex shutil "
                 "subprocess sys sysconfig tempfile textwrap time types typing "
                 "urllib warnings",
                 Package);
}

bool isInstalled(StringRef Package) {
  return isStandard(Package) ||
         isAmong("distutils packaging setuptools torch wheel", Package);
}

bool leavesArguments(StringRef Name) {
  return (isInstalled(Name.split('.').first) && !Name.contains("partial")) ||
         Name.ends_with("Error") || findFunction(Name) ||
         isAmong("format getattr hasattr id repr sum type", Name);
}

bool decidesCommands(StringRef Name) {
  return Name.starts_with("torch.utils.cpp_extension") ||
         Name.starts_with("torch.utils.hipify");
}

Term dictOf(Heap &H, const std::map<std::string, Term> &Entries) {
  const Term Result = H.dict();
  for (const auto &[Name, Given] : Entries)
    H.when(whereAny(Given), [&] {
      H.setEntry(*Result.front().What.Body, {Type::Text, Name}, Given);
    });
  return Result;
}

Term external(Interpreter &I, const std::string &Name) {
  const Handler *Known = findValue(Name);
  return (Known ? Known->Run({I, Name, {}}) : std::nullopt)
      .value_or(only({Type::External, Name}));
}

/// Runs the handler on each combination of the arguments.
static Term dispatch(Interpreter &I, const Handler &H, StringRef Name,
                     const Arguments &Args) {
  std::vector<Term> All = Args.Placed;
  for (const Term &Given : llvm::make_second_range(Args.Named))
    All.push_back(pick(whereAny(Given), Given, none()));
  return I.combine(All, [&](Atoms Chosen) {
    Call C{I, Name, Chosen.take_front(Args.Placed.size())};
    for (const auto [Entry, A] :
         llvm::zip(Args.Named, Chosen.drop_front(C.Placed.size())))
      C.Named[Entry.first] = A;
    if (Outcome Result = I.R.possible(Args.Open) ? std::nullopt : H.Run(C))
      return *Result;
    I.mayRaise(Name + "() on line " + llvm::Twine(I.R.Here.Line),
               VariableKind::Unknown);
    return I.unknown(Name, Chosen);
  });
}

Term callExternal(Interpreter &I, const Atom &Callee, const Arguments &Args) {
  const StringRef Name = Callee.Text;
  if (isSetupFunction(Name))
    return callSetupFunction(I, Callee, Args);
  // Their arguments may have many alternatives, none of which matters.
  if (Name == "print" || Name == "warnings.warn")
    return none();
  if (Name == "dict" || Name == "collections.OrderedDict") {
    const Term Result = I.dict();
    for (const Term &From : Args.Placed)
      I.update(*Result.front().What.Body, From);
    I.update(*Result.front().What.Body, dictOf(I, Args.Named));
    I.when(Args.Open, [&] { I.spoil(Result, "more arguments"); });
    return Result;
  }
  if (const Handler *Known = findFunction(Name))
    return dispatch(I, *Known, Name, Args);
  if (Name.contains_insensitive("hipify"))
    I.R.skip("the script runs hipify itself, which may change any source",
             Facts::SourceText | Facts::Sources);
  else if (const auto [Owner, Verb] = Name.rsplit('.');
           decidesCommands(Owner) && isAmong("append extend remove", Verb))
    I.R.skip("the script changes " + Owner, Facts::CompileCommand);
  return I.callUnread(Name, Args);
}

bool hasMethods(const Atom &A) {
  return A.isText() || A.Is == Type::List || A.Is == Type::Dict ||
         A.Is == Type::Unknown;
}

Term callMethod(Interpreter &I, const Atom &Self, StringRef Name,
                const Arguments &Args) {
  Handlers Table = textMethods();
  if (Self.Body)
    Table = Self.Is == Type::List ? listMethods() : dictMethods();
  else if (Self.Is == Type::Path)
    Table = pathMethods();
  Arguments All = Args;
  All.Placed.insert(All.Placed.begin(), only(Self));
  if (const Handler *Known = findHandler({Table}, Name);
      Known && !(Self.Body && I.R.possible(Args.Open)))
    return dispatch(I, *Known, Name, All);
  // These only read what they are given, whatever their object is.
  if (!Self.Body && (Self.Is != Type::Unknown ||
                     isAmong("debug info warning write writelines", Name)))
    return I.unknown(Name + " on line " + llvm::Twine(I.R.Here.Line), Self);
  return I.callUnread(Name, All);
}

Term fieldOf(Interpreter &I, const Atom &Owner, StringRef Name) {
  if (Owner.Is == Type::Path)
    return fieldOfPath(I, Owner, Name);
  if (Owner.Is != Type::Version)
    return {};
  std::vector<Atom> Parts;
  for (const StringRef Part : llvm::split(Owner.Text, '.'))
    if (Part.getAsInteger(10, Parts.emplace_back(Atom{Type::Int}).Number))
      return {};
  if (Name == "release")
    return I.listOf(Parts, "tuple");
  Parts.resize(3, {Type::Int});
  for (const auto [Field, Part] :
       llvm::zip(std::array{"major", "minor", "micro"}, Parts))
    if (Name == Field)
      return only(Part);
  return {};
}

} // namespace everyflag::python
