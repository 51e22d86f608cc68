#include "model/build/ci/ShellVariables.h"

#include "model/build/ci/Job.h"
#include "model/build/ci/Script.h"
#include "model/support/NamePattern.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::StringRef;

namespace everyflag::ci {

static bool isInVariableName(char C) { return llvm::isAlnum(C) || C == '_'; }

bool isVariableName(StringRef Text) {
  return !Text.empty() && !llvm::isDigit(Text.front()) &&
         llvm::all_of(Text, isInVariableName);
}

struct ShellVariables::Fields {
  /// No command line is longer, and a loop may double a variable.
  static constexpr size_t MostBytes = 1 << 17;

  bool Splits;
  ShellWords Done = {};
  std::optional<std::string> Open = std::nullopt;
  size_t Bytes = 0;

  void add(StringRef Text) {
    Bytes += Text.size() + 1;
    if (!Open)
      Open.emplace();
    *Open += Bytes < MostBytes ? Text : "";
  }
  void end() {
    if (Open && Bytes < MostBytes)
      Done.push_back(std::move(*Open));
    Open.reset();
  }
  void addItems(const ShellWords &Items, bool Quoted) {
    for (const auto [Index, Item] : llvm::enumerate(Items)) {
      if (Index > 0)
        Splits ? end() : add(" ");
      if (Quoted || !Splits)
        add(Item);
      else
        for (const char &C : Item)
          llvm::isSpace(C) ? end() : add(StringRef(&C, 1));
    }
  }
};

/// A job has no variables but its own, and those of the service and the
/// machine.
ShellWords ShellVariables::lookUp(StringRef Name) const {
  static const NamePattern OfMachine(
      "^(CI_|GITHUB_|RUNNER_|BASH_|SLURM_)|^(0|[?$!]|HOME|PWD|PATH|USER|RANDOM|"
      "OSTYPE|HOSTNAME)$");
  if (Name == "@" || Name == "*")
    return Arguments;
  if (Name == "#")
    return {std::to_string(Arguments.size())};
  if (size_t Number = 0; !Name.getAsInteger(10, Number) && Number > 0)
    return Number <= Arguments.size() ? ShellWords{Arguments[Number - 1]}
                                      : ShellWords();
  if (const auto It = Named.find(Name.str()); It != Named.end())
    return It->second;
  return OfMachine.match(Name) ? ShellWords{{NotKnown}} : ShellWords();
}

ShellWords ShellVariables::inBraces(StringRef Text) {
  StringRef Name = Text.take_while(isInVariableName);
  Name = Name.empty() ? Text.take_front() : Name;
  StringRef Rest = Text.drop_front(Name.size());
  if (!Rest.consume_front("[@]"))
    Rest.consume_front("[*]");
  ShellWords Items = lookUp(Name);
  const std::string Whole = llvm::join(Items, " ");
  const bool IsSet = Rest.consume_front(":") ? !Whole.empty() : !Items.empty();
  if (Rest.empty() || Rest.starts_with("?"))
    return Items;
  if (Rest.consume_front("-"))
    return IsSet ? Items : ShellWords{expandWhole(Rest)};
  if (Rest.consume_front("+"))
    return IsSet ? ShellWords{expandWhole(Rest)} : ShellWords();
  if (Rest.consume_front("="))
    return IsSet ? Items : Named[Name.str()] = {expandWhole(Rest)};
  if (Rest == ",," || Rest == "^^")
    return {Rest == ",," ? StringRef(Whole).lower() : StringRef(Whole).upper()};
  // As in `${word#*=}` and `${word#--gpu=}`.
  if (Rest.consume_front("#") && !Rest.starts_with("#")) {
    const bool AnyStart = Rest.consume_front("*");
    const size_t At = Whole.find(Rest.str());
    if (Rest.find_first_of("*?[$") == StringRef::npos)
      return {At == 0 || (AnyStart && At != std::string::npos)
                  ? Whole.substr(At + Rest.size())
                  : Whole};
  }
  return {{NotKnown}};
}

void ShellVariables::expandInto(Fields &Out, StringRef Text, bool Quoted) {
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  while (!Text.empty() && Depth < limit(Limit::Nesting)) {
    StringRef Piece = Text.take_front(
        Quoted && Text.front() == '\'' ? 1 : lengthOfPiece(Text));
    Text = Text.drop_front(Piece.size());
    if (Piece == "$" && !Text.empty() &&
        (isInVariableName(Text[0]) || StringRef("@*#?$!").contains(Text[0]))) {
      const StringRef Name = llvm::isAlpha(Text[0]) || Text[0] == '_'
                                 ? Text.take_while(isInVariableName)
                                 : Text.take_front();
      Text = Text.drop_front(Name.size());
      Out.addItems(lookUp(Name), Quoted);
    } else if (Piece.size() == 1) {
      Out.add(Piece);
    } else if (Piece.consume_front("${")) {
      Piece.consume_back("}");
      Out.addItems(inBraces(Piece), Quoted);
    } else if (Piece.consume_front("\\")) {
      Out.add(Piece == "\n" ? "" : Piece);
    } else if (Piece.front() == '\'') {
      Out.add(Piece.drop_front().drop_back());
    } else if (Piece.front() == '"') {
      // `"$@"` is no word at all if there are no arguments.
      if (!Piece.contains('@'))
        Out.add("");
      expandInto(Out, Piece.drop_front().drop_back(), true);
    } else {
      Out.add(StringRef(&NotKnown, 1));
    }
  }
}

ShellWords ShellVariables::expand(llvm::ArrayRef<std::string> Words) {
  Fields Out{true};
  for (const std::string &Word : Words) {
    expandInto(Out, Word, false);
    Out.end();
  }
  return Out.Done;
}

std::string ShellVariables::expandWhole(StringRef Word) {
  Fields Out{false};
  expandInto(Out, Word, false);
  return Out.Open.value_or("");
}

} // namespace everyflag::ci
