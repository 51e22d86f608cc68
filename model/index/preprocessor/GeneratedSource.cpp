#include "model/index/preprocessor/GeneratedSource.h"

#include "llvm/Support/Regex.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace everyflag {
namespace {

using Line = GeneratedFile::Line;

std::string nameOf(Cond C) {
  return (ConditionName + llvm::Twine(C.literal())).str();
}

class Writer {
public:
  std::string Text;
  std::vector<unsigned> Origins;

  /// \p Versions are what one line of the template can become.
  void add(ArrayRef<Line> Versions) {
    static const llvm::Regex Conditional("^[ \t]*#[ \t]*(if|elif)[ \t(]");
    static const llvm::Regex Undefined("^/\\* #undef ([A-Za-z0-9_]+) \\*/$");
    Origin = Versions.front().Origin;
    llvm::SmallVector<StringRef, 2> Found;
    if (StringRef(Text).ends_with("\\\n"))
      return write(Versions.front().Text);
    if (Versions.size() > 1 && Conditional.match(Versions[0].Text, &Found))
      return merge(Found[1], Versions);
    for (const Line &Version : Versions) {
      enter(Version.When);
      if (!Undefined.match(Version.Text, &Found)) {
        write(Version.Text);
        continue;
      }
      write("#ifndef " + Found[1]);
      write("#undef " + Found[1]);
      write("#endif");
    }
  }

  void enter(Cond When) {
    if (When == Open)
      return;
    if (!Open.isTrue())
      write("#endif");
    if (!When.isTrue())
      write("#if " + nameOf(When));
    Open = When;
  }

private:
  /// Two versions of an `#if` would otherwise share one `#endif`.
  void merge(StringRef Keyword, ArrayRef<Line> Versions) {
    enter(Always);
    std::string Merged = "#" + Keyword.str() + " 0";
    for (const Line &Version : Versions) {
      const StringRef Test = StringRef(Version.Text).split(Keyword).second;
      Merged += " || (" + nameOf(Version.When) + " && (" +
                Test.split("//").first.str() + "))";
    }
    write(Merged);
  }

  void write(const llvm::Twine &Content) {
    Text += (Content + "\n").str();
    Origins.push_back(Origin);
  }

  Cond Open = Always;
  unsigned Origin = 0;
};

} // namespace

std::unique_ptr<SourceFile> sourceOf(const GeneratedFile &File,
                                     std::string Path, Tokenizer &Words,
                                     llvm::StringSaver &Texts) {
  Writer Out;
  for (ArrayRef<Line> Rest = File.Lines; !Rest.empty();) {
    const unsigned Origin = Rest.front().Origin;
    const ArrayRef<Line> Versions =
        Origin == 0 ? Rest.take_front() : Rest.take_while([&](const Line &L) {
          return L.Origin == Origin;
        });
    Out.add(Versions);
    Rest = Rest.drop_front(Versions.size());
  }
  Out.enter(Always);
  auto Source = std::make_unique<SourceFile>(Words, std::move(Path),
                                             Texts.save(Out.Text));
  Source->Template = File.Origin;
  Source->TemplateLines = std::move(Out.Origins);
  if (Source->Damage)
    Source->Damage->Where = File.Origin;
  return Source;
}

} // namespace everyflag
