#include "model/device/DroppedResults.h"
#include "model/device/Extensions.h"
#include "model/device/RoutineFlow.h"
#include "model/device/Vocabulary.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace everyflag {
namespace {

class ResultReader {
public:
  ResultReader(const Sources &Project, NameIndex &Names, const SourceFile &File)
      : Project(Project), Names(Names), File(File), Shape(Names.outline(File)) {
  }

  std::vector<DroppedResult> run() {
    std::vector<DroppedResult> Result;
    for (uint32_t P = 0; P < File.Code.size(); ++P) {
      if (!at(P).text().ends_with_insensitive("device") ||
          roleAt(P) != Role::Select || !isDropped(P))
        continue;
      if (const Region *Function = Shape.functionAround(P))
        Result.push_back({File.place(at(P).Offset), checkedIn(*Function),
                          restores(*Function, P), isKnownDevice(*Function, P),
                          isFetched(*Function, P)});
    }
    return Result;
  }

private:
  const Token &at(uint32_t Position) const { return File.token(Position); }

  /// The vendor's name that \p Word is, or is an alias for.
  StringRef vendorName(Name Word) const {
    for (const MacroSite &Site : Project.definitionsOf(Word))
      if (Site.At->Operands.size() == 2)
        return Site.At->Operands[1].text();
    return Word->getName();
  }

  Role roleAt(uint32_t P) const {
    return at(P).is(tok::identifier) && at(P + 1).is(tok::l_paren) &&
                   Shape.Closers[P + 1] != NoIndex && !Shape.Declares.test(P)
               ? roleOf(vendorName(at(P).Word)).Does
               : Role::None;
  }

  ArrayRef<Token> argumentsAt(uint32_t P) const {
    return ArrayRef(File.Code).slice(P + 2, Shape.Closers[P + 1] - P - 2);
  }

  bool isDropped(uint32_t Call) const {
    uint32_t Start = Call - at(Call - 1).is(tok::coloncolon);
    // `static_cast<void>(call)` and `(void)(call)`.
    if (at(Start - 1).is(tok::l_paren) &&
        at(Start - 2).is(tok::greater, tok::r_paren))
      return at(Start - 3).is(tok::kw_void);
    if (!at(Shape.Closers[Call + 1] + 1).is(tok::semi))
      return false;
    if (at(Start - 1).is(tok::equal))
      return at(Start - 2).text() == "ignore";
    if (!at(Start - 1).is(tok::r_paren))
      return at(Start - 1).is(tok::semi, tok::l_brace, tok::r_brace,
                              tok::kw_else) ||
             (at(Start - 1).is(tok::colon) && at(Start).StartsLine &&
              !at(Start - 2).is(tok::r_paren));
    // Of the casts, only that to void drops it.
    return at(Start).StartsLine || at(Start - 2).is(tok::kw_void) ||
           !at(Start - 3).is(tok::l_paren) ||
           at(Start - 4).is(tok::kw_if, tok::kw_while);
  }

  Place checkedIn(const Region &Function) const {
    Place First;
    int Balance = 0;
    for (uint32_t P = Function.Begin + 1; P < Function.End; ++P) {
      const Role Does = roleAt(P);
      // Few check the calls that clean up, and some calls return no status.
      if (Does == Role::None || at(P).text().contains("Error") ||
          at(P).text().contains("Free") || at(P).text().contains("Destroy"))
        continue;
      if (isDropped(P)) {
        Balance -= Does != Role::Select;
        continue;
      }
      ++Balance;
      First = First.Line ? First : File.place(at(P).Offset);
    }
    return Balance > 0 ? First : Place();
  }

  bool restores(const Region &Function, uint32_t Call) const {
    const ArrayRef<Token> Given = argumentsAt(Call);
    if (at(Function.Begin - 1).is(tok::tilde))
      return true;
    if (Given.empty() || !Given.back().is(tok::identifier))
      return false;
    const Name Variable = Given.back().Word;
    if (llvm::any_of(wordsOf(Variable->getName()), [](StringRef Word) {
          return Word.starts_with("prev") || Word.starts_with("orig") ||
                 Word.starts_with("save") || Word == "old";
        }))
      return true;
    // A local is saved in this function, and a member anywhere.
    const bool IsLocal =
        llvm::any_of(Shape.Declarations, [&](const Declaration &D) {
          return D.Word == Variable && Function.Begin < D.Position &&
                 D.Position < Call;
        });
    const uint32_t End = IsLocal ? Call : File.Code.size();
    for (uint32_t P = IsLocal ? Function.Begin : 0; P < End; ++P) {
      if (roleAt(P) == Role::AskCurrent && !argumentsAt(P).empty() &&
          argumentsAt(P).back().Word == Variable)
        return true;
      // As in `before = currentDevice()`.
      if (at(P).Word == Variable && at(P + 1).is(tok::equal) &&
          sideOf(at(P + 2).text()) == Side::Device &&
          at(P + 3).is(tok::l_paren) && at(P + 4).is(tok::r_paren))
        return true;
    }
    return false;
  }

  /// Whether the tokens reduce a number, or ask a tensor for its device.
  bool givesValidDevice(uint32_t Begin, uint32_t End) const {
    for (uint32_t P = Begin; P < End; ++P)
      if (at(P).is(tok::percent) ||
          (isTensorWord("device", at(P).text()) && at(P + 1).is(tok::l_paren) &&
           usesTensors(Project)))
        return true;
    return false;
  }

  bool isKnownDevice(const Region &Function, uint32_t Call) const {
    const ArrayRef<Token> Given = argumentsAt(Call);
    if (Given.size() == 1 && Given[0].text() == "0")
      return true;
    for (uint32_t P = Function.Begin; P < Call; ++P)
      if (roleAt(P) == Role::AskCount)
        return true;
    const Routine In(File, Shape, Function);
    const Inputs From = inputsOf(In, Call + 1, In.closer(Call + 1));
    if (givesValidDevice(Call, In.closer(Call + 1)) ||
        llvm::any_of(From.Variables, [&](const Declaration *D) {
          return D->Position > In.Close &&
                 givesValidDevice(D->Position, In.endOfStatement(D->Position));
        }))
      return true;
    return llvm::any_of(loopsOf(In), [&](const CountedLoop &Loop) {
      return From.Variables.contains(Loop.Counter);
    });
  }

  static bool fetches(const Token &T) {
    return T.text().ends_with("GetLastError") ||
           T.text().ends_with("PeekAtLastError");
  }

  /// Whether \p Word is a macro or a function that fetches the last error.
  bool isFetcher(Name Word) const {
    for (const Declarer *D : Names.declarers(Word)) {
      if (D->Define && llvm::any_of(D->Define->Operands, fetches))
        return true;
      const Region *Body = D->File && !D->Define
                               ? Names.outline(*D->File).functionAround(
                                     D->File->positionAt(D->Offset))
                               : nullptr;
      if (Body && llvm::any_of(ArrayRef(D->File->Code)
                                   .slice(Body->Begin, Body->End - Body->Begin),
                               fetches))
        return true;
    }
    return false;
  }

  /// A later call that succeeds does not clear the error.
  bool isFetched(const Region &Function, uint32_t Call) const {
    for (uint32_t P = Call + 1; P < Function.End; ++P) {
      const bool IsCall =
          at(P).is(tok::identifier) && at(P + 1).is(tok::l_paren);
      // A macro around another call fetches it only if that one fails.
      if (fetches(at(P)) ||
          (IsCall && roleAt(P + 2) == Role::None && isFetcher(at(P).Word)))
        return true;
    }
    return false;
  }

  const Sources &Project;
  NameIndex &Names;
  const SourceFile &File;
  const Outline &Shape;
};

} // namespace

std::vector<DroppedResult> findDroppedResults(const Sources &Project,
                                              NameIndex &Names,
                                              const SourceFile &File) {
  return ResultReader(Project, Names, File).run();
}

} // namespace everyflag
