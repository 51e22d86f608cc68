#include "model/build/ci/Yaml.h"

#include "model/build/ci/Job.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

using llvm::StringRef;
namespace yaml = llvm::yaml;

namespace everyflag::ci {

const Yaml &Yaml::operator[](StringRef Name) const {
  static const Yaml None;
  for (const Yaml &Item : Items)
    if (Kind == Map && Item.Key == Name)
      return Item;
  return None;
}

llvm::ArrayRef<Yaml> Yaml::asList() const {
  return Kind == List || Kind == Null ? llvm::ArrayRef(Items)
                                      : llvm::ArrayRef(*this);
}

void Yaml::put(Yaml Item) {
  Kind = Map;
  const auto Old = llvm::find_if(
      Items, [&](const Yaml &Other) { return Other.Key == Item.Key; });
  (Old == Items.end() ? Items.emplace_back() : *Old) = std::move(Item);
}

namespace {

class YamlReader {
public:
  explicit YamlReader(const llvm::SourceMgr &Source) : Source(Source) {}

  /// Aliases of aliases can stand for more nodes than any machine holds.
  bool isTooLarge() const { return Nodes > MostNodes; }

  Yaml read(yaml::Node *From, unsigned Depth) {
    if (Depth > limit(Limit::Nesting))
      Nodes += MostNodes;
    if (!From || isTooLarge())
      return {};
    const size_t Before = Nodes++;
    Yaml Result;
    llvm::SmallString<64> Storage;
    if (auto *Plain = llvm::dyn_cast<yaml::ScalarNode>(From)) {
      Result = {Yaml::Scalar, Plain->getValue(Storage).str()};
    } else if (auto *Block = llvm::dyn_cast<yaml::BlockScalarNode>(From)) {
      Result = {Yaml::Scalar, Block->getValue().str()};
    } else if (auto *Alias = llvm::dyn_cast<yaml::AliasNode>(From)) {
      const auto &[Named, Size] = Anchors[Alias->getName()];
      Result = Named;
      Nodes += Size;
    } else if (auto *List = llvm::dyn_cast<yaml::SequenceNode>(From)) {
      Result.Kind = Yaml::List;
      Result.IsReference = From->getRawTag() == "!reference";
      for (yaml::Node &Item : *List) {
        Result.Items.push_back(read(&Item, Depth + 1));
        if (isTooLarge())
          break;
      }
    } else if (auto *Map = llvm::dyn_cast<yaml::MappingNode>(From)) {
      Result = readMap(*Map, Depth);
    }
    if (!From->getAnchor().empty())
      Anchors[From->getAnchor()] = {Result, Nodes - Before};
    return Result;
  }

private:
  static constexpr size_t MostNodes = 500000;

  Yaml readMap(yaml::MappingNode &From, unsigned Depth) {
    Yaml Result{Yaml::Map};
    for (yaml::KeyValueNode &Pair : From) {
      yaml::Node *Key = Pair.getKey();
      const std::string Name = read(Key, Depth + 1).Text;
      Yaml Item = read(Pair.getValue(), Depth + 1);
      if (!Key || isTooLarge())
        break;
      Item.Key = Name;
      if (const llvm::SMLoc At = Key->getSourceRange().Start;
          At.isValid() && Source.FindBufferContainingLoc(At))
        Item.Line = Source.FindLineNumber(At);
      if (Name != "<<")
        Result.put(std::move(Item));
      else
        for (const Yaml &Merged : Item.asList())
          for (const Yaml &Each : Merged.Items)
            if (!Result[Each.Key])
              Result.put(Each);
    }
    return Result;
  }

  const llvm::SourceMgr &Source;
  llvm::StringMap<std::pair<Yaml, size_t>> Anchors;
  size_t Nodes = 0;
};

} // namespace

llvm::Expected<Yaml> readYaml(Tree &Files, StringRef Path) {
  auto Text = Files.read(Path);
  if (!Text)
    return Text.takeError();
  std::string Problem;
  llvm::SourceMgr Source;
  Source.setDiagHandler(
      [](const llvm::SMDiagnostic &D, void *Out) {
        *static_cast<std::string *>(Out) = "line " +
                                           std::to_string(D.getLineNo()) +
                                           ": " + D.getMessage().str();
      },
      &Problem);
  // The parser keeps the CR of a CRLF inside a block of text.
  const std::string Lines = llvm::join(llvm::split(*Text, "\r\n"), "\n");
  yaml::Stream Documents(Lines, Source);
  YamlReader Reader(Source);
  Yaml Result;
  for (yaml::Document &Each : Documents) {
    Result = Reader.read(Each.getRoot(), 0);
    if (Reader.isTooLarge())
      return llvm::createStringError("it is too large, or nested too deeply");
  }
  if (Documents.failed())
    return llvm::createStringError(Problem);
  return Result;
}

Yaml readJobFile(Tree &Files, StringRef Path, std::vector<Unchecked> &Skipped) {
  Yaml Result;
  if (llvm::Error Problem = readYaml(Files, Path).moveInto(Result))
    Skipped.push_back(
        {{Path.str()},
         "its jobs are not read: " + llvm::toString(std::move(Problem))});
  return Result;
}

std::vector<Yaml> combinationsOf(const Yaml &Axes) {
  std::vector<Yaml> Cells{Yaml{Yaml::Map}};
  for (const Yaml &Axis : Axes.Items) {
    std::vector<Yaml> Longer;
    for (const Yaml &Start : Cells)
      for (Yaml Item : Axis.asList())
        if (Longer.size() < MostCells) {
          Item.Key = Axis.Key;
          Longer.emplace_back(Start).put(std::move(Item));
        }
    Cells = std::move(Longer);
  }
  return Cells;
}

std::string labelOf(const Yaml &Cell) {
  constexpr size_t Longest = 24;
  std::vector<StringRef> Words;
  for (const Yaml &Item : Cell.Items) {
    const StringRef Text = Item["name"]         ? Item["name"].Text
                           : Item.Items.empty() ? Item.Text
                                                : Item.Items.front().Text;
    if (!Text.empty() && Text.size() <= Longest && !Text.contains(NotKnown))
      Words.push_back(Text);
  }
  return Words.empty() ? "" : " (" + llvm::join(Words, ", ") + ")";
}

} // namespace everyflag::ci
