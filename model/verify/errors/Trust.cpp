#include "model/verify/errors/Trust.h"

#include "model/build/Unread.h"
#include "model/index/suspects/DeclaringMacros.h"
#include "model/packages/Package.h"
#include "model/verify/Render.h"
#include "clang/Tooling/Inclusions/StandardLibrary.h"

using llvm::StringRef;

namespace everyflag {

namespace {

using Lookup = CompileError::Lookup;

bool isStandardName(StringRef Word) {
  namespace stdlib = clang::tooling::stdlib;
  return stdlib::Symbol::named("", Word, stdlib::Lang::C) ||
         stdlib::Symbol::named("std::", Word);
}

/// Where an error stands, by the tokens.
struct Surroundings {
  const SourceFile &File;
  const Outline &Shape;
  uint32_t Position;
  /// Those of its statement.
  uint32_t Begin, End;
  const Region *Function;

  Surroundings(const SourceFile &File, const Outline &Shape, uint32_t Offset)
      : File(File), Shape(Shape), Position(File.positionAt(Offset)),
        Begin(Position - File.leadUpTo(Position).size()), End(Position),
        Function(Shape.functionAround(Position)) {
    while (End < File.Code.size() &&
           !File.Code[End].is(tok::semi, tok::l_brace, tok::r_brace))
      ++End;
  }

  llvm::ArrayRef<Token> statement() const {
    return llvm::ArrayRef(File.Code).slice(Begin, End - Begin);
  }
  bool isInBody() const { return Function && Function->Begin < Begin; }
};

class ErrorJudge {
public:
  ErrorJudge(Project &Subject, ForeignNames &Foreign, IndexedBuild &Build,
             const Compilation &Unit, const Configuration &Values,
             const AffectedCode *Changed)
      : Subject(Subject), Build(Build), Names(Subject.names()),
        Changed(Changed), Foreign(Foreign), Holds(Build.Index.logic(), Values),
        Unread(unreadHeaders(Build.Index, Unit, Values)),
        SeesSdk(seesSdk(Build.Index, Unit, Values)) {
    for (const auto &[V, When] : Unit.visits())
      if (Holds(When)) {
        Live.try_emplace(V->File->Path, V);
        LacksOwnHeader |= !V->Skipped.empty();
      }
    LacksOwnHeader |= llvm::any_of(Unread, [&](StringRef Spelling) {
      return Subject.mayHave(llvm::sys::path::filename(Spelling));
    });
    const bool TextMayDiffer =
        LacksOwnHeader ||
        Holds(whereUnread(Build.Model, Facts::Macros | Facts::SourceText,
                          &Unit.Start->Command));
    HasUnread = TextMayDiffer || !Unread.empty();
    MayHaveMoreOfStd = TextMayDiffer || !llvm::all_of(Unread, isKnownWhole);
  }

  std::vector<JudgedError> run(const ParseResult &Result) {
    std::vector<JudgedError> All;
    for (const CompileError &E : Result.Errors) {
      const Visit *In = Live.lookup(E.File);
      if (E.Kind == ErrorKind::Warning)
        continue;
      if (!In) {
        AnyDoubtful = LostDeclaration = true;
        continue;
      }
      const SourceFile &File = *In->File;
      const Surroundings At(File, Names.outline(File), E.Offset);
      const Trust Is = judge(E, At);
      spoil(E, At, Is);
      if (Subject.isWanted(File))
        All.push_back({&E, In, Is, At.isInBody() ? At.Function : nullptr,
                       isUnconditional(E, At)});
    }
    doubtManyStrays(All);
    for (const CompileError &E : Result.Errors)
      if (const Visit *In = Live.lookup(E.File);
          In && E.Kind == ErrorKind::Warning && Subject.isWanted(*In->File))
        All.push_back({&E, In, judgeWarning(E, *In->File, Result)});
    return All;
  }

private:
  /// An edit leaves few names behind; more come from something unread.
  static void doubtManyStrays(std::vector<JudgedError> &All) {
    constexpr size_t Few = 2;
    std::set<std::vector<std::string>> Distinct;
    for (const JudgedError &E : All)
      if (E.Is == Trust::Likely)
        Distinct.insert(E.Error->Names);
    for (JudgedError &E : All)
      if (E.Is == Trust::Likely && Distinct.size() > Few)
        E.Is = Trust::IfNew;
  }

  /// Any error may cost the use of a name, or the statement that returns.
  Trust judgeWarning(const CompileError &E, const SourceFile &File,
                     const ParseResult &Result) {
    const Surroundings At(File, Names.outline(File), E.Offset);
    const bool MayFollow =
        llvm::any_of(Result.Errors, [&](const CompileError &Other) {
          return Other.Kind != ErrorKind::Warning &&
                 (!At.Function || At.Function->Begin == At.Position ||
                  (Other.File == E.File &&
                   At.Shape.functionAround(File.positionAt(Other.Offset)) ==
                       At.Function));
        });
    return E.IsTainted || MayFollow || LostDeclaration || namesStandIn(At)
               ? Trust::StandIn
               : Trust::Sound;
  }

  bool namesStandIn(const Surroundings &At) const {
    return llvm::any_of(At.statement(), [&](const Token &T) {
      return T.is(tok::identifier) &&
             (sdkMayDeclare(T.text()) || T.text().contains(UnknownName) ||
              (HasUnread && Foreign.isValue(T.Word)));
    });
  }

  Name subjectOf(const CompileError &E, const Surroundings &At) const {
    return E.Names.empty() ? At.File.token(At.Position).Word
                           : name(E.Names.front());
  }

  bool isUnconditional(const CompileError &E, const Surroundings &At) {
    const Name Word = subjectOf(E, At);
    if (!Word || isLocal(Word, At))
      return false;
    const auto All = Names.declarers(Word);
    return E.Kind == ErrorKind::Undeclared
               ? All.empty() && E.Sought != Lookup::InStd &&
                     !isStandardName(Word->getName())
               : E.Kind == ErrorKind::WrongArity &&
                     llvm::all_of(All, [&](const Declarer *D) {
                       return isCompiled(*D) ||
                              (D->File && !Live.contains(D->File->Path));
                     });
  }

  Trust judge(const CompileError &E, const Surroundings &At) {
    const Name Word = subjectOf(E, At);
    if (E.Kind == ErrorKind::GpuTarget ||
        (E.IsStrictness && E.Kind != ErrorKind::Undeclared))
      return Trust::None;
    if (const std::optional<Trust> Earlier = inheritedBy(E, At))
      return *Earlier;
    if (E.HasBrokenClass && AnyDoubtful)
      return E.IsTainted ? Trust::StandIn : Trust::IfNew;
    // The count of arguments is wrong whatever their types are.
    if (E.Kind == ErrorKind::WrongArity && Word && Names.declares(Word) &&
        !mayBeOverloadedElsewhere(Word))
      return Trust::Sound;
    if (E.IsTainted)
      return Trust::StandIn;
    if (E.Kind == ErrorKind::Undeclared)
      return Word ? judgeLookup(E, At, Word) : Trust::IfNew;
    if (namesStandIn(At))
      return Trust::StandIn;
    return fitsItsKind(E, At, Word) ? Trust::Sound : Trust::IfNew;
  }

  bool fitsItsKind(const CompileError &E, const Surroundings &At, Name Word) {
    if (LostDeclaration || DoubtfulBodies.contains(At.Function))
      return false;
    switch (E.Kind) {
    case ErrorKind::NoOverload:
      return Word && Names.declares(Word) && !mayBeOverloadedElsewhere(Word) &&
             !hasForeignName(At);
    case ErrorKind::Mismatch:
    case ErrorKind::Redeclared:
      return !hasForeignName(At);
    case ErrorKind::Incomplete:
      return !HasUnread;
    case ErrorKind::Syntax:
    case ErrorKind::UnbalancedBrace:
      return !AnyDoubtful && !hasForeignName(At);
    default:
      // The SDKs have overloads of the standard functions.
      return !AnyDoubtful && !HasUnread &&
             !(Word && isStandardName(Word->getName()) && SeesSdk);
    }
  }

  Trust judgeLookup(const CompileError &E, const Surroundings &At, Name Word) {
    const StringRef Text = Word->getName();
    const bool WasDeclared =
        Changed && llvm::any_of(Changed->oldHomesOf(Word), [&](StringRef Path) {
          return Live.contains(Path);
        });
    if (Text.contains(UnknownName) ||
        (E.Sought == Lookup::Unqualified && !WasDeclared &&
         (sdkMayDeclare(Text) || Text.starts_with("_"))))
      return Trust::StandIn;
    if (E.Sought == Lookup::Unqualified && !WasDeclared &&
        llvm::any_of(Unread, [&](StringRef Header) {
          return headerDeclares(Header, Text);
        }))
      return Trust::StandIn;
    if (E.Sought == Lookup::InStd && HasUnread && !MayHaveMoreOfStd)
      return Trust::IfNew;
    if (E.Sought == Lookup::InStd ||
        (E.Sought == Lookup::Unqualified && isStandardName(Text)))
      return !HasUnread && !AnyDoubtful ? Trust::Sound
             : WasDeclared              ? Trust::IfNew
                                        : Trust::StandIn;
    // A class of an SDK has more members than its stand-in.
    if (E.Sought == Lookup::InClass) {
      if (!E.Scopes.empty() && sdkMayDeclare(E.Scopes.front()))
        return Trust::StandIn;
      if (HasUnread && isGivenToMacro(Word))
        return Trust::StandIn;
      // To get past a broken member, Clang may skip the next one too.
      return LostDeclaration && isCompiledSomewhere(Word) ? Trust::IfNew
                                                          : Trust::Sound;
    }
    // After an error Clang may skip a declaration, or misplace a whole block.
    if (AnyDoubtful && (isCompiledSomewhere(Word) || isLocal(Word, At)))
      return Trust::IfNew;
    // The project may have the name of an unread header's function for its own.
    if (HasUnread && isCompiledSomewhere(Word) && !isInScope(Word, At))
      return Trust::IfNew;
    if (HasUnread && Foreign.Strays.isPolyfill(Word))
      return Trust::StandIn;
    if (!HasUnread)
      return LostDeclaration ? Trust::IfNew : Trust::Sound;
    const bool IsGone = WasDeclared && Names.declarers(Word).empty(),
               IsSpeltAsMember = !E.Scopes.empty() && (Text.ends_with("_") ||
                                                       Text.starts_with("m_"));
    if (IsGone || IsSpeltAsMember ||
        (isInOwnHeader(Word) && !isInForeignNamespace(At)))
      return Trust::Sound;
    return isStray(At, Word) ? Trust::Likely : Trust::IfNew;
  }

  bool isGivenToMacro(Name Word) {
    return llvm::any_of(Live, [&](const auto &Each) {
      const Visit &In = *Each.second;
      return mayBeDeclaredByMacro(
          *In.File, Names.outline(*In.File), Word,
          [&](uint32_t Arm) { return Holds(In.Arms[Arm]); });
    });
  }

  /// Whether it adds to the namespace of a header that is not read.
  bool isInForeignNamespace(const Surroundings &At) const {
    return llvm::any_of(At.Shape.namespacesAt(At.Position), [&](Name Space) {
      return Space && llvm::any_of(Unread, [&](StringRef Header) {
               return isNamedAfter(Space->getName(), Header);
             });
    });
  }

  bool isStray(const Surroundings &At, Name Word) {
    if (At.File.token(At.Position).Word != Word || isCompiledSomewhere(Word))
      return false;
    // An earlier mention that did not fail may be a declaration that Clang
    // lost.
    for (uint32_t P = At.Function ? At.Function->Begin : At.Begin;
         P < At.Position; ++P)
      if (At.File.Code[P].Word == Word && DoubtfulBodies.contains(At.Function))
        return false;
    // Such a macro may put the body in a class, as test frameworks do.
    if (At.Function && looksLikeMacro(At.Function->Function) &&
        llvm::isUpper(Word->getName().front()))
      return false;
    std::vector<const SourceFile *> Files;
    for (const auto &Each : Live)
      Files.push_back(Each.second->File);
    StrayNames &Strays = Foreign.Strays;
    if (Strays.looksForeign(At.File, At.Position))
      return false;
    // Only a header of its own adds to one of the project's namespaces.
    if (At.File.token(At.Position - 1).is(tok::coloncolon) && !LacksOwnHeader &&
        llvm::none_of(Unread, [&](StringRef Header) {
          return isNamedAfter(At.File.token(At.Position - 2).text(), Header);
        }))
      return Strays.isUnlikelyIn(Word, {}, Files);
    if (!Strays.isUnlikelyIn(Word, Unread, Files))
      return false;
    return (!LacksOwnHeader && Strays.areAccountedFor(Unread)) ||
           llvm::any_of(Strays.lookalikes(Word),
                        [&](Name Other) { return mayBeNewName(Other, At); });
  }

  /// Whoever renamed it to \p Other compiles that declaration, and not this
  /// use.
  bool mayBeNewName(Name Other, const Surroundings &At) {
    const Cond Used = Build.Index.compiled(
        &At.File, At.File.armAt(At.File.Code[At.Position].Offset));
    return llvm::any_of(Names.declarers(Other), [&](const Declarer *D) {
      return isCompiled(*D) &&
             Build.compiling().possible(Build.Index.compiled(D->File, D->Arm),
                                        !Used);
    });
  }

  /// Whether a header of the project declares it outside classes, in any arm.
  bool isInOwnHeader(Name Word) const {
    return !LacksOwnHeader && !LostDeclaration && !looksLikeMacro(Word) &&
           llvm::any_of(Names.declarers(Word), [&](const Declarer *D) {
             return D->File && !D->Define && D->In == Scope::Namespace &&
                    fileTypeOf(D->File->Path) == FileType::Header &&
                    Subject.isWanted(*D->File);
           });
  }

  /// Whether a plain use here would find it, had it been declared in time.
  bool isInScope(Name Word, const Surroundings &At) {
    return !At.File.token(At.Position - 1).is(tok::coloncolon) &&
           llvm::any_of(Names.declarers(Word), [&](const Declarer *D) {
             return isCompiled(*D) && D->In == Scope::Namespace &&
                    (!D->Owner ||
                     llvm::is_contained(At.Shape.namespacesAt(At.Position),
                                        D->Owner));
           });
  }

  static bool isLocal(Name Word, const Surroundings &At) {
    return llvm::any_of(At.Shape.Declarations, [&](const Declaration &D) {
      return D.Word == Word && D.In == Scope::Local &&
             D.Position <= At.Position && At.Position < D.End;
    });
  }

  bool isCompiled(const Declarer &D) {
    const Visit *In = D.File ? Live.lookup(D.File->Path) : nullptr;
    return In && Holds(In->Arms[D.Arm]);
  }
  bool isCompiledSomewhere(Name Word) {
    return llvm::any_of(Names.declarers(Word),
                        [&](const Declarer *D) { return isCompiled(*D); });
  }

  /// Functions outside classes can have overloads in any header.
  bool mayBeOverloadedElsewhere(Name Word) const {
    return llvm::any_of(
               Names.declarers(Word),
               [](const Declarer *D) { return D->In != Scope::Class; }) &&
           (isStandardName(Word->getName()) || sdkMayDeclare(Word->getName()) ||
            llvm::any_of(Unread, [&](StringRef Header) {
              return headerDeclares(Header, Word->getName());
            }));
  }

  /// A macro from a header that is not read can stand for anything.
  bool hasForeignName(const Surroundings &At) const {
    return HasUnread && llvm::any_of(At.statement(), [&](const Token &T) {
             return isForeignMacro(T) ||
                    callsForeignMacro(T, limit(Limit::MacroDepth));
           });
  }
  bool isForeignMacro(const Token &T) const {
    return T.is(tok::identifier) && looksLikeMacro(T.Word) &&
           Names.declarers(T.Word).empty() && !isStandardName(T.text());
  }
  bool callsForeignMacro(const Token &T, uint64_t Depth) const {
    if (Depth == 0 || !T.is(tok::identifier))
      return false;
    for (const MacroSite &Site : Subject.Code.definitionsOf(T.Word)) {
      const llvm::ArrayRef<Token> Body = Site.At->Operands;
      for (size_t At = 1; At + 1 < Body.size(); ++At)
        if (Body[At + 1].is(tok::l_paren) &&
            (isForeignMacro(Body[At]) ||
             callsForeignMacro(Body[At], Depth - 1)))
          return true;
    }
    return false;
  }

  /// Whether it is at a braced initialiser, or at a macro that may have one.
  bool hasBraces(const Surroundings &At) const {
    const Token &T = At.File.token(At.Position);
    return T.is(tok::l_brace) ||
           At.File.token(At.Position + 1).is(tok::l_brace) ||
           (T.is(tok::identifier) &&
            !Subject.Code.definitionsOf(T.Word).empty());
  }

  /// What it gets from the earlier errors that it may follow from.
  std::optional<Trust> inheritedBy(const CompileError &E,
                                   const Surroundings &At) {
    std::optional<Trust> Result;
    const auto Consider = [&](const auto &Spoilt, const auto &Key) {
      if (const auto It = Spoilt.find(Key); Key && It != Spoilt.end())
        Result = std::min(Result.value_or(Trust::Sound), It->second);
    };
    // An unknown name in a call's arguments leaves their number, and other
    // names, as they are. In braces, an instance of a template loses it.
    const bool StandsAlone =
        E.Kind == ErrorKind::Undeclared ||
        (E.Kind == ErrorKind::WrongArity && !hasBraces(At));
    if (!StandsAlone) {
      Consider(SpoiltStatements, &At.File.token(At.Begin));
      for (const Token &T : At.statement())
        Consider(SpoiltNames, T.Word);
    }
    Consider(SpoiltFunctions, At.Function);
    for (const std::string &Each : E.Names)
      Consider(SpoiltNames, name(Each));
    for (const std::string &Each : E.Scopes)
      Consider(SpoiltNames, name(Each));
    return Result;
  }

  void spoil(const CompileError &E, const Surroundings &At, Trust Is) {
    const bool IsDoubtful = Is != Trust::None && Is != Trust::Sound;
    AnyDoubtful |= IsDoubtful;
    if (IsDoubtful && At.isInBody())
      DoubtfulBodies.insert(At.Function);
    const Trust Passed = Is >= Trust::Likely ? Trust::None : Is;
    SpoiltStatements.try_emplace(&At.File.token(At.Begin), Passed);
    for (uint32_t P = At.Begin; P < At.End; ++P)
      if (At.Shape.Declares.test(P) || mayDeclare(At, P))
        SpoiltNames.try_emplace(At.File.Code[P].Word, Passed);
    if (At.Function && E.isSyntax())
      SpoiltFunctions.try_emplace(At.Function, Passed);
    if (At.isInBody())
      return;
    // An error in an initialiser leaves the declaration whole.
    LostDeclaration |=
        IsDoubtful &&
        (E.isSyntax() ||
         llvm::none_of(At.File.leadUpTo(At.Position),
                       [](const Token &T) { return T.is(tok::equal); }));
    // Only a macro or a syntax error can hide members that the tokens lack.
    if (const Region *Class = At.Shape.around(
            At.Position, [](const Region &R) { return !R.Function; });
        Class && Class->Class && (E.isSyntax() || hasForeignName(At)))
      SpoiltNames.try_emplace(Class->Class, Passed);
  }

  /// As `v` in `acme::vec<int> v(n)`, which the outline may take for a call.
  static bool mayDeclare(const Surroundings &At, uint32_t P) {
    return At.File.Code[P].is(tok::identifier) &&
           At.File.token(P - 1).is(tok::identifier, tok::greater,
                                   tok::greatergreater);
  }

  /// Null for a name that only pasting makes.
  Name name(StringRef Text) const { return Subject.Code.Words.find(Text); }

  Project &Subject;
  IndexedBuild &Build;
  NameIndex &Names;
  const AffectedCode *Changed;
  ForeignNames &Foreign;
  Evaluator Holds;
  std::vector<std::string> Unread;
  bool SeesSdk;
  llvm::StringMap<const Visit *> Live;
  /// Whether a header is not read, and whether one may be the project's own.
  bool HasUnread = false, LacksOwnHeader = false;
  /// Whether such a header may include some of the C++ library.
  bool MayHaveMoreOfStd = false;
  /// Of the errors so far: whether one may come of something unread, and
  /// whether such a one cost a declaration, whose type Clang then makes `int`.
  bool AnyDoubtful = false, LostDeclaration = false;
  /// The functions that have such an error.
  llvm::DenseSet<const Region *> DoubtfulBodies;
  /// With the trust of an error that follows from each.
  llvm::DenseMap<Name, Trust> SpoiltNames;
  llvm::DenseMap<const Token *, Trust> SpoiltStatements;
  llvm::DenseMap<const Region *, Trust> SpoiltFunctions;
};

} // namespace

std::vector<JudgedError> judgeErrors(Project &Subject, Verifier &Clang,
                                     const PlannedParse &Step,
                                     const ParseResult &Result,
                                     const AffectedCode *Changed) {
  if (Result.Errors.empty())
    return {};
  return ErrorJudge(Subject, Clang.foreignNames(), *Step.Build, *Step.Unit,
                    Step.Values, Changed)
      .run(Result);
}

} // namespace everyflag
