#include "model/build/Spelling.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace everyflag {

StringRef textOf(Tree &Files, StringRef Path) {
  return llvm::expectedToOptional(Files.read(Path)).value_or("");
}

std::vector<size_t> placesOf(StringRef Text, StringRef Name) {
  const auto IsInWord = [](char C) { return llvm::isAlnum(C) || C == '_'; };
  std::vector<size_t> Result;
  for (size_t At = Text.find(Name); At != StringRef::npos;
       At = Text.find(Name, At + 1))
    if (const StringRef Before = Text.take_front(At);
        (Before.ends_with("-D") ||
         llvm::none_of(Before.take_back(), IsInWord)) &&
        llvm::none_of(Text.substr(At + Name.size(), 1), IsInWord))
      Result.push_back(At);
  return Result;
}

StringRef leadUpTo(StringRef Text, size_t At) {
  return Text.take_front(At).substr(Text.rfind('\n', At) + 1);
}

std::optional<std::pair<Place, StringRef>>
findInCommand(Tree &Files, Place Where, StringRef Name) {
  StringRef Text = textOf(Files, Where.File);
  for (unsigned Line = 1; Line < Where.Line; ++Line)
    Text = Text.split('\n').second;
  int Depth = 0;
  Text = Text.take_until([&](char C) {
    Depth += (C == '(') - (C == ')');
    return C == ')' && Depth == 0;
  });
  const std::vector<size_t> Places = placesOf(Text, Name);
  if (Places.empty())
    return std::nullopt;
  Where.Line += Text.take_front(Places.front()).count('\n');
  Where.Column = leadUpTo(Text, Places.front()).size() + 1;
  return std::pair(std::move(Where), Text);
}

Place placeAt(StringRef Path, StringRef Text, size_t At) {
  return {Path.str(),
          static_cast<unsigned>(Text.take_front(At).count('\n') + 1),
          static_cast<unsigned>(leadUpTo(Text, At).size() + 1)};
}

} // namespace everyflag
