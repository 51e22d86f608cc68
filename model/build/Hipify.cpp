#include "model/build/Hipify.h"

#include "model/build/Generated.h"
#include "model/packages/Api.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using llvm::StringRef;

namespace everyflag {

std::string hipifyLine(StringRef Line) {
  static const llvm::Regex Include("^[ \t]*#[ \t]*include[ \t]*[<\"]([^>\"]+)");
  if (llvm::SmallVector<StringRef, 2> Found;
      Line.contains("include") && Include.match(Line, &Found)) {
    const std::string Header = hipHeaderFor(Found[1]);
    return Header.empty() ? Line.str()
                          : Found[0].drop_back(Found[1].size()).str() + Header +
                                Line.drop_front(Found[0].size()).str();
  }
  const auto InWord = [](char C) { return llvm::isAlnum(C) || C == '_'; };
  std::string Result;
  while (!Line.empty()) {
    const StringRef Word = Line.take_while(InWord);
    Result += Word.empty() ? Line.take_front().str() : hipNameFor(Word);
    Line = Line.drop_front(std::max<size_t>(Word.size(), 1));
  }
  return Result;
}

bool hipifyFile(Reading &R, const std::string &From, const std::string &To,
                llvm::function_ref<std::string(StringRef)> Translate) {
  const bool WasRead = R.Model.FilesRead.contains(From);
  auto Source = llvm::expectedToOptional(readTemplate(R, From));
  // It is a source, and no part of the build's own text.
  if (!WasRead)
    R.Model.FilesRead.erase(From);
  if (!Source || From == To)
    return false;
  for (GeneratedFile::Line &Line : Source->Lines)
    Line.Text = Translate(Line.Text);
  if (llvm::any_of(Source->Lines, [](const GeneratedFile::Line &Line) {
        return StringRef(Line.Text).contains("__global__");
      }))
    Source->Lines.insert(Source->Lines.begin(),
                         {Always, "#include \"hip/hip_runtime.h\"", 0});
  store(R, To, Source->Lines, {Source->Origin.File, 1}, false);
  R.Model.Generated[To].Translated = true;
  return true;
}

/// \p Words follow the name of the tool.
static bool translateAll(Reading &R, llvm::ArrayRef<Element> Words,
                         Value Output, StringRef Folder) {
  Value Inputs;
  for (const Element *It = Words.begin(); It != Words.end() && It->Text != "--";
       ++It) {
    StringRef Word = It->Text;
    if ((Word == "-o" || Word == ">") && It + 1 != Words.end())
      Output = {*++It};
    else if (Word.consume_front("-o="))
      Output = {{It->When, Word.str()}};
    else if (!Word.starts_with("-") && fileTypeOf(Word) != FileType::Other)
      Inputs.push_back(*It);
  }
  if (Inputs.empty() || Output.size() != 1 || Symbols::in(Output[0].Text))
    return false;
  const std::string To = joinPath(Folder, Output[0].Text);
  if (Inputs.size() == 1 &&
      !hipifyFile(R, joinPath(Folder, Inputs[0].Text), To))
    return false;
  // Several files for one output are taken as meant: all of them, in order.
  if (Inputs.size() > 1) {
    Lines Parts;
    for (const Element &Input : Inputs) {
      const std::string Part =
          To + "." + llvm::sys::path::filename(Input.Text).str();
      if (!hipifyFile(R, joinPath(Folder, Input.Text), Part))
        return false;
      Parts.push_back(
          {Input.When,
           "#include \"" + llvm::sys::path::filename(Part).str() + "\""});
    }
    store(R, To, Parts, R.Here, false);
    R.Model.Generated[To].Translated = true;
  }
  return true;
}

bool followHipify(Reading &R, const Value &Words, Value Output,
                  StringRef Folder) {
  static const llvm::Regex Tool(
      "hipify[-_](perl|clang|exe)|hipify[a-z_]*\\.(py|sh)",
      llvm::Regex::IgnoreCase);
  const auto Start = llvm::find_if(Words, [&](const Element &E) {
    return Tool.match(R.Syms.display(E.Text));
  });
  if (Start == Words.end())
    return false;
  if (translateAll(R, Value(Start + 1, Words.end()), std::move(Output), Folder))
    return true;
  R.skip(
      "hipify runs in a way that is not followed, so it may change any source",
      Facts::SourceText);
  return false;
}

} // namespace everyflag
