#include "tool/Changes.h"

#include "matrix/run/Process.h"
#include "model/support/FilePaths.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace everyflag {

namespace {

/// One line of `git diff --raw`.
struct RawEntry {
  std::string Name;
  /// Of the old side; empty if that lacks the file.
  std::string OldBlob;
  bool IsDeleted;
};

class Git {
public:
  explicit Git(const std::string &Root) : Root(Root) {}

  llvm::Expected<std::string> run(std::vector<StringRef> Words) const {
    Words.insert(Words.begin(), {"git", "--no-optional-locks",
                                 "--literal-pathspecs", "-C", Root});
    return outputOf(Words);
  }

  /// \p Sides are the arguments that choose what is compared.
  llvm::Expected<std::string> diff(std::vector<StringRef> Words,
                                   ArrayRef<StringRef> Sides,
                                   StringRef Name) const {
    Words.insert(Words.begin(),
                 {"diff", "--no-renames", "--relative", "--no-color",
                  "--no-ext-diff", "--no-textconv"});
    llvm::append_range(Words, Sides);
    llvm::append_values(Words, "--", Name);
    return run(std::move(Words));
  }

  /// Without submodules and links, whose text is not that of a file.
  llvm::Expected<std::vector<RawEntry>>
  differing(ArrayRef<StringRef> Sides) const {
    auto Text = diff({"--raw", "-z", "--no-abbrev"}, Sides, ".");
    if (!Text)
      return Text.takeError();
    std::vector<RawEntry> Result;
    for (StringRef Rest = *Text; !Rest.empty();) {
      // As in ":100644 100644 OLD NEW M", then the name.
      const auto [Head, Tail] = Rest.split('\0');
      const auto [Name, Next] = Tail.split('\0');
      Rest = Next;
      llvm::SmallVector<StringRef, 5> Fields;
      Head.drop_front().split(Fields, ' ');
      const auto IsFile = [](StringRef Mode) {
        return Mode.starts_with("100");
      };
      if (Fields.size() == 5 && (IsFile(Fields[0]) || IsFile(Fields[1])))
        Result.push_back({Name.str(), IsFile(Fields[0]) ? Fields[2].str() : "",
                          !IsFile(Fields[1])});
    }
    return Result;
  }

  llvm::Expected<std::vector<std::string>> untracked() const {
    auto Text = run({"ls-files", "-z", "--others", "--exclude-standard"});
    if (!Text)
      return Text.takeError();
    std::vector<std::string> Paths;
    for (const StringRef Name : llvm::split(*Text, '\0'))
      if (!Name.empty())
        Paths.push_back(joinPath(Root, Name));
    return Paths;
  }

  /// What makes the work tree into the old side of \p Sides.
  llvm::Expected<DiskEdits> editsTo(ArrayRef<StringRef> Sides) const {
    auto Entries = differing(Sides);
    if (!Entries)
      return Entries.takeError();
    auto Others = untracked();
    if (!Others)
      return Others.takeError();
    DiskEdits Edits{{}, {Others->begin(), Others->end()}};
    for (const RawEntry &Each : *Entries)
      if (Each.OldBlob.empty())
        Edits.Hidden.insert(joinPath(Root, Each.Name));
      else if (llvm::Error Problem =
                   run({"cat-file", "blob", Each.OldBlob})
                       .moveInto(Edits.Written[joinPath(Root, Each.Name)]))
        return Problem;
    return Edits;
  }

  llvm::Expected<Change> change(ArrayRef<StringRef> Sides) const;

  /// HEAD, or before the first commit the tree with no files.
  llvm::Expected<std::string> head() const {
    auto Id = run({"rev-parse", "--verify", "--quiet", "HEAD"});
    if (!Id) {
      llvm::consumeError(Id.takeError());
      Id = run({"hash-object", "-t", "tree", "/dev/null"});
    }
    if (!Id)
      return Id.takeError();
    return StringRef(*Id).trim().str();
  }

private:
  std::string Root;
};

/// From the headings of the hunks, as in `@@ -3,2 +4,5 @@`.
std::vector<Hunk> hunksOf(StringRef Diff) {
  const auto Read = [](StringRef Text, unsigned &Line, unsigned &Count) {
    Count = 1;
    Text.consumeInteger(10, Line);
    if (Text.consume_front(","))
      Text.consumeInteger(10, Count);
    // For no lines, git names the one before the gap.
    Line += Count == 0;
  };
  std::vector<Hunk> Result;
  for (StringRef Line : llvm::split(Diff, '\n'))
    if (Line.consume_front("@@ -")) {
      Hunk &H = Result.emplace_back();
      Read(Line, H.OldLine, H.OldCount);
      Read(Line.split(" +").second, H.NewLine, H.NewCount);
    }
  return Result;
}

llvm::Expected<Change> Git::change(ArrayRef<StringRef> Sides) const {
  auto Entries = differing(Sides);
  if (!Entries)
    return Entries.takeError();
  Change Result;
  for (const RawEntry &Each : *Entries) {
    auto Diff =
        diff({"-U0", "--inter-hunk-context=0", "--text"}, Sides, Each.Name);
    if (!Diff)
      return Diff.takeError();
    FileChange &File = Result[joinPath(Root, Each.Name)];
    File.IsDeleted = Each.IsDeleted;
    File.Hunks = hunksOf(*Diff);
    if (Each.OldBlob.empty())
      continue;
    auto Text = run({"cat-file", "blob", Each.OldBlob});
    if (!Text)
      return Text.takeError();
    StringRef Plain = *Text;
    Plain.consume_front("\xEF\xBB\xBF");
    File.OldText = Plain;
  }
  return Result;
}

llvm::Error refusal(const llvm::Twine &Flag, llvm::Error Problem) {
  return llvm::createStringError(Flag + ": " +
                                 llvm::toString(std::move(Problem)));
}

llvm::Error readSince(const Git &Repository, StringRef Revision,
                      Revisions &Out) {
  // Outside a repository `git diff` would compare two paths, so this comes
  // first.
  auto Untracked = Repository.untracked();
  if (!Untracked)
    return Untracked.takeError();
  const std::vector<StringRef> Sides{"--end-of-options", Revision};
  if (llvm::Error Problem = Repository.change(Sides).moveInto(Out.Edit))
    return Problem;
  for (const std::string &Path : *Untracked) {
    FileChange &File = Out.Edit[Path];
    File.IsDeleted = false;
    File.Hunks = {{1, File.OldText ? UINT_MAX - 1 : 0, 1, UINT_MAX - 1}};
  }
  return Repository.editsTo(Sides).moveInto(Out.Old);
}

llvm::Error readStaged(const Git &Repository, Revisions &Out) {
  if (auto Inside = Repository.run({"rev-parse", "--git-dir"}); !Inside)
    return Inside.takeError();
  auto Head = Repository.head();
  if (!Head)
    return Head.takeError();
  if (llvm::Error Problem =
          Repository.change({"--cached", *Head}).moveInto(Out.Edit))
    return Problem;
  if (llvm::Error Problem = Repository.editsTo({*Head}).moveInto(Out.Old))
    return Problem;
  return Repository.editsTo({}).moveInto(Out.New);
}

} // namespace

llvm::Expected<Revisions> changesSince(const std::string &Root,
                                       const std::string &Revision) {
  Revisions Result;
  if (llvm::Error Problem = readSince(Git(Root), Revision, Result))
    return refusal("--since=" + Revision, std::move(Problem));
  return Result;
}

llvm::Expected<Revisions> stagedChanges(const std::string &Root) {
  Revisions Result;
  if (llvm::Error Problem = readStaged(Git(Root), Result))
    return refusal("--staged", std::move(Problem));
  return Result;
}

llvm::Expected<std::map<std::string, bool>>
changedFiles(const std::string &Root, const std::string &Revision) {
  auto Entries = Revision.empty()
                     ? Git(Root).differing({"--cached"})
                     : Git(Root).differing({"--end-of-options", Revision});
  if (!Entries)
    return Entries.takeError();
  std::map<std::string, bool> Result;
  for (const RawEntry &Each : *Entries)
    Result[joinPath(Root, Each.Name)] = Each.IsDeleted;
  return Result;
}

llvm::Expected<std::string> forkPoint(const std::string &Root,
                                      const std::string &Revision) {
  auto Id = Git(Root).run({"merge-base", "--end-of-options", Revision, "HEAD"});
  if (!Id)
    return refusal(Revision, Id.takeError());
  return StringRef(*Id).trim().str();
}

} // namespace everyflag
