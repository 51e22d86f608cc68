// Other packages' targets: where they exist, and where one is linked that
// nothing defines.

#include "model/build/cmake/Commands.h"
#include "model/packages/Package.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace everyflag::cmake {

Cond targetExists(Interpreter &I, StringRef Name) {
  const Target *Own = I.Project.find(Name);
  Cond Result = (Own ? Own->Exists : Never) | I.Vars.provided(Name);
  if (const Package *Owner = packageOfTarget(Name))
    Result |= anyElement(I.Project.Found, [&](StringRef Found) {
      return Cond(isFoundBy(Found, Owner->Name));
    });
  return Result;
}

static bool isInTargetName(char C) {
  return llvm::isAlnum(C) || StringRef("_.+-").contains(C);
}

void noteImportedNames(Interpreter &I, llvm::ArrayRef<Argument> Args) {
  for (const Argument &Arg :
       I.R.Surveyed.Complete ? Args : Args.take_front(0)) {
    const StringRef Text = Arg.Text;
    for (size_t At = Text.find("::"); At != StringRef::npos;
         At = Text.find("::", At + 2)) {
      size_t Begin = At, End = At + 2;
      while (Begin > 0 && isInTargetName(Text[Begin - 1]))
        --Begin;
      while (End < Text.size() && isInTargetName(Text[End]))
        ++End;
      I.Project.Imported[Text.slice(Begin, End).str()].Spelt[I.R.Here] |=
          I.R.Path;
    }
  }
}

/// Whether the target's name, or the table, ties it to the package \p Sought.
static bool comesWith(StringRef Target, StringRef Sought) {
  if (const Package *Owner = packageOfTarget(Target))
    return isFoundBy(Sought, Owner->Name);
  const std::string Name = Target.lower(), Package = Sought.lower();
  const auto [Namespace, Leaf] = StringRef(Name).split("::");
  return !Package.empty() &&
         (StringRef(Package).contains(Namespace) ||
          Namespace.contains(Package) || Leaf.starts_with(Package));
}

/// The targets that the table lists, and the project's own, for a slip's sake.
static std::vector<std::string> namesBeside(Interpreter &I, StringRef Name) {
  const std::string Start = Name.split("::").first.str() + "::";
  const auto IsBeside = [&](StringRef Other) {
    return Other.starts_with_insensitive(Start) && !Other.contains('*');
  };
  std::vector<std::string> Result;
  for (const Package *Row : packages())
    llvm::copy_if(Row->Targets, std::back_inserter(Result), IsBeside);
  for (const Target &T : I.Project.All)
    if (IsBeside(T.Name))
      Result.push_back(T.Name);
  return Result;
}

/// `CUDA::cudrt` for `CUDA::cudart`. A longer name may be a newer target, and a
/// project's find module may spell the namespace as it likes.
static std::string slipFor(Interpreter &I, StringRef Name) {
  const std::vector<std::string> Known = namesBeside(I, Name);
  if (I.Project.find(Name) || llvm::is_contained(Known, Name))
    return "";
  for (const StringRef Other : Known)
    if (Name.edit_distance_insensitive(Other) <= 1 &&
        !Name.starts_with(Other) && !llvm::isDigit(Other.back()) &&
        Name.split("::").first == Other.split("::").first)
      return Other.str();
  return "";
}

/// Takes from \p Result the configurations that define its target, or may.
static void subtractDefinitions(Interpreter &I, UndefinedTarget &Result) {
  const auto Define = [&](Cond When, const Place &Where) {
    if (Result.Defined.File.empty() && I.R.S.possible(When))
      Result.Defined = Where;
    Result.When = Result.When - When;
  };
  if (const Target *Own = I.Project.find(Result.Name))
    Define(Own->Exists, Own->Where);
  // A search that fails is the machine's doing, and not a configuration's.
  for (const Dependency &D : I.R.Model.Dependencies)
    if (Result.Meant.empty() && comesWith(Result.Name, D.Name))
      Define(D.When, D.Where);
  for (const auto &[Maker, OnlyThoseNamed, Cause] : I.Project.Makers)
    if (!OnlyThoseNamed || comesWith(Result.Name, Maker))
      Result.When = Result.When - Cause.When;
  for (const Element &Found : mergeEqual(I.Project.Found))
    if (!isFullyKnown(Found.Text))
      addUncertainty(
          Result.Unread,
          {{},
           "the package " + I.R.Syms.display(Found.Text) + " may define it",
           Facts::Links,
           Found.When});
}

void findUndefinedTargets(Interpreter &I) {
  for (const auto &[Name, Use] : I.Project.Imported) {
    UndefinedTarget Result{.Name = Name, .When = present(Use.Linkers)};
    if (Result.When.isFalse())
      continue;
    Result.Meant = slipFor(I, Name);
    subtractDefinitions(I, Result);
    if (!I.R.S.possible(Result.When))
      continue;
    // A later command is the nearer one to the link.
    for (const auto &[Where, Runs] : llvm::reverse(Use.Spelt))
      if (Where != Result.Defined && I.R.S.possible(Result.When, Runs)) {
        Result.Where = Where;
        Result.When &= Runs;
        Result.Linkers = Use.Linkers;
        I.R.Model.UndefinedTargets.push_back(std::move(Result));
        break;
      }
  }
}

} // namespace everyflag::cmake
