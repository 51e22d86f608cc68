#include "matrix/run/UnitSignatures.h"

#include "llvm/ADT/Hashing.h"

using llvm::StringRef;

namespace everyflag {

UnitSignatures::UnitSignatures(Space &Cells) : Cells(Cells) {
  const BuildScope &Scope = Cells.Build.Index.Scope;
  for (const StringRef Macro : Scope.CommandMacros.keys())
    Numbers.try_emplace(Macro, Numbers.size());
  for (const Name Macro : llvm::make_first_range(Scope.GeneratedMacros))
    Numbers.try_emplace(Macro->getName(), Numbers.size());
  IsOwn.resize(Numbers.size());
  for (const SourceFile *File : Scope.Project.all())
    for (const ArmMacros &Arm : macrosOf(*File))
      for (const unsigned Number :
           llvm::concat<const unsigned>(Arm.Used, Arm.Tested))
        IsOwn.set(Number);
  // The standard headers test it too.
  if (const auto It = Numbers.find("NDEBUG"); It != Numbers.end())
    IsOwn.reset(It->second);
}

llvm::ArrayRef<UnitSignatures::ArmMacros>
UnitSignatures::macrosOf(const SourceFile &File) {
  std::vector<ArmMacros> &Arms = ByFile[&File];
  if (!Arms.empty())
    return Arms;
  Arms.resize(File.Arms.size());
  const auto Note = [&](const Token &T, std::vector<unsigned> &To) {
    if (const auto It = Numbers.find(T.text()); It != Numbers.end())
      To.push_back(It->second);
  };
  for (const Token &T : File.Code) {
    ArmMacros &Arm = Arms[File.armAt(T.Offset)];
    Arm.HasText = true;
    Note(T, Arm.Used);
  }
  for (const Directive &D : File.Directives) {
    const bool IsTest =
        D.opensChain() || D.continuesChain() || D.Kind == tok::pp_endif;
    ArmMacros &Arm = Arms[IsTest ? File.Arms[D.Arm].Parent : D.Arm];
    Arm.HasText |= !IsTest;
    for (const Token &T : D.Operands)
      Note(T, IsTest ? Arm.Tested : Arm.Used);
  }
  return Arms;
}

bool UnitSignatures::matters(StringRef Macro, const UnitSignature &Unit) const {
  const auto It = Numbers.find(Macro);
  if (It != Numbers.end() && IsOwn[It->second])
    return Unit.Named[It->second];
  // CMake defines this one for each source of a shared library.
  return !Macro.ends_with("_EXPORTS") &&
         (Unit.HasForeignHeader || Macro.starts_with("_") || Macro == "NDEBUG");
}

/// One pass of one cell.
class UnitSignatures::InCell {
public:
  InCell(UnitSignatures &Owner, const Configuration &Values)
      : Owner(Owner), Holds(Owner.Cells.L, Values),
        Written(Owner.Numbers.size()) {
    for (const auto &[Path, File] : Owner.Cells.Model.Generated)
      if (!File.Translated && Holds(File.When))
        readGenerated(Path, File);
  }

  void add(const Compilation &Unit, std::map<std::string, UnitSignature> &Out) {
    if (!Unit.isClaimed() || !Holds(Unit.When))
      return;
    const Text &Whole = textOf(*Unit.Root);
    const Flags &Command = Unit.Start->Command;
    llvm::hash_code Hash =
        llvm::hash_combine(Whole.Hash, Holds(Command.Nvcc),
                           Holds(Command.Hipcc), Holds(Command.OpenMP));
    for (const unsigned Number : Whole.Used.set_bits())
      Hash = llvm::hash_combine(Hash, Written[Number]);
    UnitSignature Valued = Whole;
    Valued.Named = Whole.Used;
    for (const Definition &D : Command.Definitions)
      if (Holds(D.When) && Owner.matters(D.Name, Valued))
        Hash = llvm::hash_combine(Hash, D.Name, D.Text);
    for (const Element &E :
         llvm::concat<const Element>(Command.Standard, Command.Warnings))
      if (Holds(E.When))
        Hash = llvm::hash_combine(Hash, E.Text);
    UnitSignature &Sum = Out[Unit.Root->File->Path];
    Sum.Hash += Hash;
    Sum.Named |= Whole.Named;
    Sum.HasForeignHeader |= Whole.HasForeignHeader;
  }

private:
  struct Text : UnitSignature {
    /// Those of Named whose values count.
    llvm::BitVector Used;
  };

  /// Its definitions count only where they are used.
  void readGenerated(const std::string &Path, const GeneratedFile &File) {
    uint64_t &Rest = OtherLines[Path];
    for (const GeneratedFile::Line &Line : File.Lines) {
      StringRef Words = StringRef(Line.Text).ltrim();
      if (!Holds(Line.When) || Words.starts_with("/* #undef"))
        continue;
      const auto It =
          Words.consume_front("#") &&
                  (Words = Words.ltrim()).consume_front("define")
              ? Owner.Numbers.find(llvm::getToken(Words, " \t(").first)
              : Owner.Numbers.end();
      uint64_t &Into = It == Owner.Numbers.end() ? Rest : Written[It->second];
      Into = llvm::hash_combine(Into, Line.Text);
    }
  }

  const Text &textOf(const Visit &V) {
    const auto [It, New] = Known.try_emplace(&V);
    Text &Result = It->second;
    if (!New)
      return Result;
    Result.Named = Result.Used = llvm::BitVector(Written.size());
    llvm::hash_code Hash = llvm::hash_value(V.File->Path);
    if (const auto Lines = OtherLines.find(V.File->Path);
        Lines != OtherLines.end())
      Hash = llvm::hash_combine(Hash, Lines->second);
    else
      for (const auto [Index, Arm] : llvm::enumerate(Owner.macrosOf(*V.File))) {
        if (!Holds(V.Arms[Index]))
          continue;
        Hash = Arm.HasText ? llvm::hash_combine(Hash, Index) : Hash;
        for (const unsigned Number : Arm.Used)
          Result.Used.set(Number);
        for (const unsigned Number :
             llvm::concat<const unsigned>(Arm.Used, Arm.Tested))
          Result.Named.set(Number);
      }
    for (const Inclusion &I : V.Inclusions) {
      if (!Holds(I.When))
        continue;
      Result.HasForeignHeader |= I.Found->Kind != HeaderKind::Project &&
                                 I.Found->Kind != HeaderKind::System;
      Hash = llvm::hash_combine(Hash, I.Found->Path);
      if (!I.Inner)
        continue;
      const Text &Inner = textOf(*I.Inner);
      Hash = llvm::hash_combine(Hash, Inner.Hash);
      Result.Used |= Inner.Used;
      Result.Named |= Inner.Named;
      Result.HasForeignHeader |= Inner.HasForeignHeader;
    }
    Result.Hash = Hash;
    return Result;
  }

  UnitSignatures &Owner;
  Evaluator Holds;
  /// Hashes of what the generated files have: for each macro its definitions,
  /// and for each file its other lines.
  std::vector<uint64_t> Written;
  std::map<std::string, uint64_t> OtherLines;
  std::map<const Visit *, Text> Known;
};

std::map<std::string, UnitSignature> UnitSignatures::of(const Cell &C) {
  std::map<std::string, UnitSignature> Result;
  for (const Configuration &Values : bothPasses(Cells.L, Cells.onMachine(C))) {
    InCell Pass(*this, Values);
    for (const Compilation &Unit : Cells.Build.Index.compilations())
      Pass.add(Unit, Result);
  }
  return Result;
}

} // namespace everyflag
