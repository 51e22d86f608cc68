#include "model/index/suspects/BreakSigns.h"

#include "model/logic/Witness.h"
#include "clang/Tooling/Inclusions/StandardLibrary.h"

namespace everyflag {

namespace {

/// A name, and the count of its arguments or NoIndex if it is undeclared.
using Sign = std::pair<Name, uint32_t>;

class SignScan {
public:
  SignScan(Project &Subject, const SourceFile &File)
      : Names(Subject.names()), File(File), Shape(Names.outline(File)) {
    for (const Declaration &D : Shape.Declarations) {
      if (Name &Type = Types.try_emplace(D.Word, D.Type).first->second;
          Type != D.Type)
        Type = nullptr;
      if (D.In == Scope::Local)
        Locals.insert(D.Word);
    }
  }

  std::optional<Sign> at(uint32_t P) {
    const Token &T = File.Code[P];
    if (!T.is(tok::identifier) || Shape.Declares.test(P) ||
        looksLikeMacro(T.Word))
      return std::nullopt;
    const llvm::ArrayRef<const Declarer *> Declared = Names.declarers(T.Word);
    if (Declared.empty())
      return !Types.contains(T.Word) && shouldBeProjects(P) && isInBody(P)
                 ? std::optional(Sign{T.Word, NoIndex})
                 : std::nullopt;
    const std::optional<uint32_t> Count = countAt(File, Shape, P);
    if (!Count || !callsProject(P) ||
        llvm::any_of(Declared,
                     [&](const Declarer *D) { return mayTake(*D, *Count); }) ||
        !isInBody(P) || Locals.contains(T.Word))
      return std::nullopt;
    return Sign{T.Word, *Count};
  }

private:
  bool isInBody(uint32_t P) const {
    const Region *Function = Shape.functionAround(P);
    return Function && Function->Begin != P;
  }

  bool isClass(Name Word) const {
    return Word && llvm::any_of(Names.declarers(Word), [&](const Declarer *D) {
             return D->Type == Word;
           });
  }
  bool isMember(uint32_t P) const {
    return File.token(P - 1).is(tok::period, tok::arrow);
  }
  bool isQualified(uint32_t P) const {
    return File.token(P - 1).is(tok::coloncolon);
  }
  /// Whether what stands before `.`, `->` or `::` is a class of the project.
  bool isInOwnClass(uint32_t P) const {
    const Token &Left = File.token(P - 2);
    return Left.is(tok::kw_this) ||
           isClass(isQualified(P) ? Left.Word : Types.lookup(Left.Word));
  }

  /// Whether its place or its spelling says that the project should declare it.
  bool shouldBeProjects(uint32_t P) const {
    const llvm::StringRef Text = File.Code[P].text();
    if (Text.starts_with("_") || sdkMayDeclare(Text))
      return false;
    if (isMember(P) || isQualified(P))
      return isInOwnClass(P);
    if (Text.ends_with("_") || Text.starts_with("m_"))
      return true;
    // The system's functions have no capitals, and another project's a prefix.
    return File.token(P + 1).is(tok::l_paren) && llvm::isLower(Text.front()) &&
           llvm::any_of(Text, llvm::isUpper) && !Text.contains('_') &&
           !File.token(P - 1).is(tok::identifier, tok::greater);
  }

  bool callsProject(uint32_t P) const {
    namespace stdlib = clang::tooling::stdlib;
    const llvm::StringRef Text = File.Code[P].text();
    if (isMember(P))
      return isInOwnClass(P);
    return !File.token(P - 1).is(tok::identifier, tok::greater) &&
           !sdkMayDeclare(Text) && !stdlib::Symbol::named("std::", Text) &&
           !stdlib::Symbol::named("", Text, stdlib::Lang::C);
  }

  /// Of the arguments after the name at \p P. Nothing if there are no brackets,
  /// or if a comma may be a template's or an arm's.
  static std::optional<uint32_t> countAt(const SourceFile &In,
                                         const Outline &Of, uint32_t P,
                                         uint32_t *Required = nullptr) {
    if (!In.token(P + 1).is(tok::l_paren) || Of.Closers[P + 1] == NoIndex)
      return std::nullopt;
    const uint32_t End = Of.Closers[P + 1];
    if (In.armAt(In.Code[P].Offset) != In.armAt(In.Code[End].Offset))
      return std::nullopt;
    uint32_t Count = End > P + 2 &&
                     (End != P + 3 || !In.Code[P + 2].is(tok::kw_void)),
             Defaults = 0;
    int Angles = 0;
    for (uint32_t Q = P + 2; Q < End; ++Q) {
      const Token &T = In.Code[Q];
      if (T.is(tok::ellipsis))
        return std::nullopt;
      Angles += T.is(tok::less) - T.is(tok::greater) -
                (2 * T.is(tok::greatergreater));
      Count += T.is(tok::comma) && Angles <= 0;
      Defaults += T.is(tok::equal);
      if (Of.Closers[Q] != NoIndex)
        Q = Of.Closers[Q];
    }
    if (Angles != 0)
      return std::nullopt;
    if (Required)
      *Required = Count - std::min(Count, Defaults);
    return Count;
  }

  /// A macro, a class, a variable or an unclear head may take any number.
  bool mayTake(const Declarer &D, uint32_t Count) {
    if (!D.File || D.Define)
      return true;
    const uint32_t P = D.File->positionAt(D.Offset);
    uint32_t Required = 0;
    const auto Most = countAt(*D.File, Names.outline(*D.File), P, &Required);
    return !Most || (Required <= Count && Count <= *Most);
  }

  NameIndex &Names;
  const SourceFile &File;
  const Outline &Shape;
  /// The names that the file declares, with their type if they have only one.
  llvm::DenseMap<Name, Name> Types;
  llvm::DenseSet<Name> Locals;
};

} // namespace

BreakSigns::BreakSigns(Project &Subject) {
  std::vector<std::pair<IndexedBuild *, Evaluator>> Defaults;
  for (const auto &Build : Subject.Builds)
    if (const auto Plain = findWitness(Build->compiling(), Always))
      Defaults.emplace_back(Build.get(),
                            Evaluator(Build->Index.logic(), Plain->Values));
  const auto IsDefault = [&](const SourceFile &File, uint32_t Arm) {
    return llvm::any_of(Defaults, [&](auto &Each) {
      return llvm::any_of(Each.first->Index.visitsOf(&File),
                          [&](const Visit *V) {
                            return V->Claimed && Each.second(V->Built) &&
                                   Each.second(V->Arms[Arm]);
                          });
    });
  };
  llvm::DenseSet<Sign> Harmless;
  llvm::SetVector<std::tuple<Sign, const SourceFile *, uint32_t>> Found;
  for (const SourceFile *File : Subject.Code.all()) {
    if (!Subject.isWanted(*File) || !Subject.isClaimed(*File))
      continue;
    SignScan Scan(Subject, *File);
    for (uint32_t P = 0; P < File->Code.size(); ++P)
      if (const std::optional<Sign> Odd = Scan.at(P)) {
        const uint32_t Arm = File->armAt(File->Code[P].Offset);
        if (IsDefault(*File, Arm))
          Harmless.insert(*Odd);
        else if (Subject.isAffected(*File))
          Found.insert({*Odd, File, Arm});
      }
  }
  // An edit leaves few behind. An arm with many uses a library that is not
  // read.
  llvm::MapVector<std::pair<const SourceFile *, uint32_t>, size_t> Counts;
  for (const auto &[Odd, File, Arm] : Found)
    if (!Harmless.contains(Odd)) {
      Names.insert(Odd.first);
      ++Counts[{File, Arm}];
    }
  auto Ranked = Counts.takeVector();
  llvm::stable_sort(Ranked, llvm::less_second());
  for (const auto &[Where, Count] : Ranked)
    Sites.push_back({Where.first, Where.second, &Names, false});
}

} // namespace everyflag
