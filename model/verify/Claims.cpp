#include "model/verify/Claims.h"

#include "model/verify/Render.h"
#include "model/verify/ast/SdkReferences.h"
#include "model/verify/ast/StandInTypes.h"
#include "model/verify/ast/Symbols.h"
#include "model/verify/ast/UnusedNames.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace everyflag {

namespace {

/// Most claims are two short functions, with no state but what they capture.
class SimpleClaim : public Claim {
public:
  using Preparer = std::function<void(ParseInput &)>;
  using Judge = std::function<Judgement(const ParseResult &)>;

  SimpleClaim(Preparer Prepare, Judge Decide, bool Shares = true)
      : Prepare(std::move(Prepare)), Decide(std::move(Decide)), Shares(Shares) {
  }

  void prepare(ParseInput &Input) const override { Prepare(Input); }
  Judgement judge(const ParseResult &Result) const override {
    return Decide(Result);
  }
  bool sharesParses() const override { return Shares; }

private:
  Preparer Prepare;
  Judge Decide;
  bool Shares;
};

WatchedName watched(const NameInFile &Uses, uint32_t Offset) {
  return {Uses.File->Path, Offset, Uses.Word->getName().str()};
}

void watch(ParseInput &Input, const NameInFile &Uses) {
  for (const uint32_t Offset : Uses.Offsets)
    Input.Watched.insert(watched(Uses, Offset));
}

void widen(Reach &Old, Reach New) { Old = std::max(Old, New); }

/// Has the declarations around the uses parsed, and the uses followed.
void watchIn(Reach How, ParseInput &Input, const NameInFile &Uses) {
  watch(Input, Uses);
  for (const uint32_t Offset : Uses.Offsets)
    widen(Input.Focus[{Uses.File->Path, Offset}], How);
}

/// Has all declarations parsed that spell \p Word.
void seek(Reach How, ParseInput &Input, StringRef Word) {
  widen(Input.Sought[Word.str()], How);
}

/// Whether what the name means can depend on a template's argument.
bool mayBeDependent(const NameInFile &Uses) {
  return llvm::any_of(Uses.Offsets, [&](uint32_t Offset) {
    const SourceFile &File = *Uses.File;
    const uint32_t P = File.positionAt(Offset);
    return File.token(P).Word != Uses.Word ||
           File.token(P + 1).is(tok::l_paren) ||
           File.token(P - 1).is(tok::period, tok::arrow, tok::coloncolon,
                                tok::kw_template);
  });
}

void watchInBodies(ParseInput &Input, const NameInFile &Uses) {
  watchIn(mayBeDependent(Uses) ? Reach::Instantiators : Reach::Body, Input,
          Uses);
}

Judgement confirmedAt(const NameInFile &Uses, uint32_t Offset,
                      std::string Detail = "") {
  return {Verdict::Confirmed, "", Uses.File->Path, Offset, std::move(Detail)};
}

/// Names the error that most likely cost the code at \p Offset: the last one up
/// to there in its file, or else the first of all.
Judgement spoiled(const ParseResult &Result, const SourceFile *File = nullptr,
                  uint32_t Offset = 0) {
  const CompileError *Blamed = nullptr;
  for (const CompileError &E : Result.Errors)
    if (!Blamed || (File && E.File == File->Path &&
                    File->place(E.Offset).Line <= File->place(Offset).Line))
      Blamed = &E;
  if (!Blamed)
    return {Verdict::Unknown, "Clang's tree does not have it"};
  return {Verdict::Unknown, ("Clang loses this code after an error in " +
                             llvm::sys::path::filename(Blamed->File) + " (" +
                             Blamed->Message + ")")
                                .str()};
}

/// For a parse that does not show the fault. \p IfResolved says what it means
/// that the name is in the tree.
Judgement judgeByFate(const ParseResult &Result, const NameInFile &Uses,
                      StringRef IfResolved) {
  NameFate Best = NameFate::Unseen;
  for (const uint32_t Offset : Uses.Offsets)
    Best = std::max(Best, Result.Fates.at(watched(Uses, Offset)));
  switch (Best) {
  case NameFate::Resolved:
    return {Verdict::Refuted, IfResolved.str()};
  case NameFate::Dropped:
    return {Verdict::Refuted, "a macro leaves it out"};
  case NameFate::Dependent:
    return {Verdict::Unknown, "it depends on a template's argument, and the "
                              "parse has no instance of the template"};
  case NameFate::Lost:
    return spoiled(Result, Uses.File, Uses.Offsets.front());
  case NameFate::Unseen:
    return {Verdict::Unknown, "Clang does not come to this line"};
  }
  llvm_unreachable("all fates are listed");
}

class UnbalancedBrackets : public Claim {
public:
  UnbalancedBrackets(const SourceFile &File, bool HasControl)
      : File(File), HasControl(HasControl) {}

  void prepare(ParseInput &Input) const override {
    Input.WithBodies.insert({File.Path, Input.Main});
    Input.KeepsAll = true;
  }
  Judgement judge(const ParseResult &Result) const override {
    if (llvm::none_of(Result.Errors, std::mem_fn(&CompileError::isSyntax)))
      return {Verdict::Refuted, "the whole unit parses"};
    if (HasControl || llvm::any_of(Result.Errors, [](const CompileError &E) {
          return E.Kind == ErrorKind::UnbalancedBrace;
        }))
      return {Verdict::Confirmed};
    return spoiled(Result);
  }
  bool isGone(const ParseResult &Faulty,
              const ParseResult &Control) const override {
    return llvm::any_of(Faulty.Errors, [&](const CompileError &E) {
      return E.isSyntax() && !llvm::is_contained(Control.Errors, E);
    });
  }
  /// Another's function bodies could have syntax errors that the control lacks.
  bool sharesParses() const override { return false; }

private:
  const SourceFile &File;
  bool HasControl;
};

bool rejects(const CompileError &E, const NameInFile &Uses, uint32_t Offset,
             bool MayBeMacro) {
  const SourceFile &File = *Uses.File;
  if (E.File != File.Path ||
      File.place(E.Offset).Line != File.place(Offset).Line)
    return false;
  // A missing macro can be blamed on the token after it.
  if (MayBeMacro && E.Offset >= Offset)
    return true;
  return (E.Kind == ErrorKind::Undeclared || E.Kind == ErrorKind::NoOverload ||
          E.Kind == ErrorKind::WrongArity) &&
         (E.Names.empty() ? E.Offset == Offset
                          : llvm::is_contained(E.Names, Uses.Word->getName()));
}

} // namespace

ClaimPtr undeclaredName(const NameInFile &Uses, bool MayBeMacro,
                        bool IsScoped) {
  return std::make_shared<SimpleClaim>(
      [Uses, IsScoped](ParseInput &Input) {
        watchInBodies(Input, Uses);
        if (IsScoped)
          Input.Doubted.push_back(Uses.Word->getName().str());
      },
      [Uses, MayBeMacro](const ParseResult &Result) -> Judgement {
        bool IsForeign = false;
        for (const uint32_t Offset : Uses.Offsets)
          for (const CompileError &E : Result.Errors) {
            if (!rejects(E, Uses, Offset, MayBeMacro))
              continue;
            if (!E.IsTainted)
              return confirmedAt(Uses, Offset);
            IsForeign |= E.Kind == ErrorKind::Undeclared;
          }
        if (IsForeign)
          return {Verdict::Refuted, "it is a member of another project's type"};
        return judgeByFate(Result, Uses, "it is declared");
      });
}

ClaimPtr redeclaredName(const NameInFile &Declaration) {
  return std::make_shared<SimpleClaim>(
      [Declaration](ParseInput &Input) { watchInBodies(Input, Declaration); },
      [Declaration](const ParseResult &Result) {
        const uint32_t Offset = Declaration.Offsets.front();
        for (const CompileError &E : Result.Errors)
          if (E.Kind == ErrorKind::Redeclared && !E.IsTainted &&
              E.File == Declaration.File->Path && E.Offset == Offset)
            return confirmedAt(Declaration, Offset);
        return judgeByFate(Result, Declaration, "the two do not clash");
      });
}

ClaimPtr unbalancedBrackets(const SourceFile &File, bool HasControl) {
  return std::make_shared<UnbalancedBrackets>(File, HasControl);
}

ClaimPtr unusedName(NameIndex &Names, const NameInFile &Declaration) {
  const SourceFile &File = *Declaration.File;
  const uint32_t Offset = Declaration.Offsets.front();
  return std::make_shared<SimpleClaim>(
      [&Names, &File, Offset, Declaration](ParseInput &Input) {
        Input.Extractors.insert(Extractor::of<unusedNames>());
        watchIn(Reach::Body, Input, Declaration);
        // Only its own function can read a local.
        const uint32_t Position = File.positionAt(Offset);
        const Region *Function = Names.outline(File).functionAround(Position);
        if (!Function || Function->Begin == Position)
          seek(Reach::Body, Input, Declaration.Word->getName());
      },
      [&File, Offset, Declaration](const ParseResult &Result) -> Judgement {
        const UnusedNames Unused = Result.extracted<unusedNames>();
        const auto It = Unused.find({File.Path, Offset});
        if (It == Unused.end())
          return judgeByFate(Result, Declaration,
                             "it is read, or no compiler warns of it");
        if (It->second == Warned::Unknown)
          return {Verdict::Unknown,
                  "its type is from a header that is not read"};
        return confirmedAt(
            Declaration, Offset,
            It->second == Warned::BySome ? SomeCompilersOnly.str() : "");
      });
}

ClaimPtr usedAs(const NameInFile &Use, const ApiName &Row) {
  return std::make_shared<SimpleClaim>(
      [Use](ParseInput &Input) {
        Input.Extractors.insert(Extractor::of<versionedUses>());
        watchInBodies(Input, Use);
      },
      [Use, &Row](const ParseResult &Result) {
        for (const Reference &R : Result.extracted<versionedUses>())
          if (&R.row() == &Row && R.File == Use.File->Path &&
              R.Offset == Use.Offsets.front())
            return confirmedAt(Use, R.Offset);
        return judgeByFate(Result, Use,
                           Row.Kind == "field"
                               ? "it is a member of another type"
                               : "the argument is of another type");
      });
}

/// Then it is the template's body that needs the symbol.
static bool mayBeTemplateArgument(const NameInFile &Use) {
  return llvm::any_of(Use.Offsets, [&](uint32_t Offset) {
    return Use.File->token(Use.File->positionAt(Offset) + 1)
        .is(tok::comma, tok::greater, tok::greatergreater);
  });
}

ClaimPtr neededSymbol(const NameInFile &Use, Name Owner) {
  return std::make_shared<SimpleClaim>(
      [Use](ParseInput &Input) {
        // Mostly the name means another function. That shows without the code
        // that would have the use emitted, which can be most of the unit.
        if (Input.KeepsAll || mayBeTemplateArgument(Use)) {
          Input.Extractors.insert(Extractor::of<neededSymbols>());
          Input.WithTemplates |= mayBeTemplateArgument(Use);
          seek(Reach::Emitters, Input, Use.Word->getName());
        } else {
          Input.Extractors.insert(Extractor::of<usedSymbols>());
          const uint32_t Arm = Use.File->armAt(Use.Offsets.front());
          for (const Token &T : Use.File->Code)
            if (T.Word == Use.Word && Use.File->armAt(T.Offset) == Arm)
              widen(Input.Focus[{Use.File->Path, T.Offset}],
                    Reach::Instantiators);
        }
        watch(Input, Use);
      },
      [Use, Owner](const ParseResult &Result) {
        // A use in a template or a macro may stand in another file.
        const auto Distance = [&](const Symbol &Each) {
          return std::pair(
              Each.File != Use.File->Path,
              std::abs(int64_t{Each.Offset} - Use.Offsets.front()));
        };
        std::optional<Symbol> Nearest;
        auto Symbols = Result.extracted<neededSymbols>();
        llvm::append_range(Symbols, Result.extracted<usedSymbols>());
        for (Symbol &Each : Symbols)
          if (Each.Name == Use.Word->getName() &&
              Each.Owner == (Owner ? Owner->getName() : "") &&
              (!Nearest || Distance(Each) < Distance(*Nearest)))
            Nearest = std::move(Each);
        return Nearest
                   ? confirmedAt(Use, Use.Offsets.front(), Nearest->Signature)
                   : judgeByFate(Result, Use,
                                 "the object file does not need it");
      });
}

ClaimPtr definedSymbol(StringRef Word, std::string Signature) {
  return std::make_shared<SimpleClaim>(
      [Word](ParseInput &Input) {
        Input.Extractors.insert(Extractor::of<definedSymbols>());
        seek(Reach::Declaration, Input, Word);
      },
      [Word, Signature =
                 std::move(Signature)](const ParseResult &Result) -> Judgement {
        const DefinedSymbols Defined = Result.extracted<definedSymbols>();
        if (Defined.Signatures.contains(Signature))
          return {Verdict::Confirmed};
        if (Defined.InvalidNames.contains(Word.str()))
          return spoiled(Result);
        return {Verdict::Refuted, "the unit does not define it"};
      });
}

ClaimPtr strongDefinition(const NameInFile &Definition) {
  return std::make_shared<SimpleClaim>(
      [Definition](ParseInput &Input) {
        Input.Extractors.insert(Extractor::of<definedSymbols>());
        watchIn(Reach::Declaration, Input, Definition);
      },
      [Definition](const ParseResult &Result) {
        const uint32_t Offset = Definition.Offsets.front();
        const DefinedSymbols Defined = Result.extracted<definedSymbols>();
        const auto It = Defined.Strong.find({Definition.File->Path, Offset});
        return It == Defined.Strong.end()
                   ? judgeByFate(Result, Definition,
                                 "other objects may define it too")
                   : confirmedAt(Definition, Offset, It->second);
      });
}

/// Has the calls parsed that the macros of \p File make to \p Library.
static void seekInMacros(ParseInput &Input, const SourceFile &File,
                         StringRef Library) {
  for (const Directive &D : File.Directives)
    for (const Token &T : D.Operands)
      if (const ApiName *Row = T.isWord() ? findApiName(T.text()) : nullptr;
          Row && Row->Library == Library)
        seek(Reach::Emitters, Input, T.text());
}

ClaimPtr calledLibrary(Project &Subject, IndexedBuild &Build,
                       const Compilation &Unit, StringRef Library) {
  const auto ForEachCall = [&Subject, &Unit, Library](auto Visit) {
    for (const Reached &R : Unit.visits())
      if (Subject.isWanted(*R.In->File))
        for (const Mention &M : Subject.mentions(*R.In->File))
          if (M.Row->Library == Library && M.Row->Kind == "function")
            Visit(watched({*R.In->File, M}, M.At->Offset));
  };
  return std::make_shared<SimpleClaim>(
      [&Unit, Library, ForEachCall](ParseInput &Input) {
        Input.Extractors.insert(Extractor::of<emittedCalls>());
        for (const Reached &R : Unit.visits())
          seekInMacros(Input, *R.In->File, Library);
        ForEachCall([&](WatchedName Call) {
          seek(Reach::Emitters, Input, Call.Word);
          Input.Watched.insert(std::move(Call));
        });
      },
      [&Subject, &Build, Library,
       ForEachCall](const ParseResult &Result) -> Judgement {
        for (const Reference &Call : Result.extracted<emittedCalls>()) {
          const StringRef Word = Call.row().Name;
          const SourceFile *File = Call.row().Library == Library
                                       ? Build.Index.Scope.load(Call.File)
                                       : nullptr;
          if (File && Subject.isWanted(*File) &&
              !Subject.names().declares(Subject.Code.Words.name(Word)))
            return {Verdict::Confirmed, "", Call.File, Call.Offset, Word.str()};
        }
        bool AnyLost = false;
        ForEachCall([&](const WatchedName &Call) {
          AnyLost |= Result.Fates.at(Call) == NameFate::Lost;
        });
        return AnyLost ? spoiled(Result)
                       : Judgement{Verdict::Refuted,
                                   "the object file has none of the calls"};
      });
}

ClaimPtr compiledFiles(WholeFiles Files, std::vector<WatchedName> Watched) {
  return std::make_shared<SimpleClaim>(
      [Files = std::move(Files),
       Watched = std::move(Watched)](ParseInput &Input) {
        Input.WithBodies.insert(Files.Paths.begin(), Files.Paths.end());
        Input.KeepsAll |= Files.WithAllDeclarations;
        Input.Watched.insert(Watched.begin(), Watched.end());
        Input.WithTemplates = true;
        Input.WithWarnings |= Files.WithWarnings;
        allowStandInValues(Input);
        if (Files.WithPosix)
          includePosix(Input);
        // A header that is not read may include any standard one.
        if (Files.WithRealIncludes && !Input.HasUnreadHeaders &&
            std::exchange(Input.WithPreamble, false))
          includeWhatSdksDo(Input);
      },
      [](const ParseResult &) { return Judgement{Verdict::Confirmed}; });
}

ClaimPtr wholeParse(std::function<void(ParseInput &)> Prepare) {
  return std::make_shared<SimpleClaim>(
      std::move(Prepare),
      [](const ParseResult &) { return Judgement{Verdict::Confirmed}; }, false);
}

} // namespace everyflag
