#include "model/build/cmake/GeneratorExpression.h"

#include "model/build/Machine.h"
#include "model/build/cmake/Commands.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace everyflag::cmake {
namespace {

class ExpressionReader {
public:
  ExpressionReader(Interpreter &I, ExpressionContext Context)
      : I(I), R(I.R), Context(Context) {}

  /// An expression with a list inside spans several elements. Each of them is
  /// evaluated inside the heads, such as `$<1:`, that are open before it.
  Value list(const Value &List) {
    Value Result, Open{{Always, ""}};
    for (const Element &E : List) {
      Value Next = under(Open, !E.When);
      for (const Element &Heads : Open) {
        const Cond When = Heads.Text.empty() && Open.size() == 1
                              ? E.When
                              : R.simplify(Heads.When & E.When);
        if (When.isFalse())
          continue;
        const std::string Whole = Heads.Text + E.Text;
        StringRef Rest = Whole;
        appendUnder(Result, text(Rest, ""), When);
        Next.push_back({When, openHeads(Whole)});
      }
      Next = mergeEqual(Next);
      Open = Next.size() == 1 ? Value{{Always, Next[0].Text}} : R.narrow(Next);
    }
    llvm::erase_if(Result, [](const Element &E) { return E.Text.empty(); });
    return Result;
  }

private:
  static std::string openHeads(StringRef Text) {
    llvm::SmallVector<std::pair<size_t, size_t>> Heads;
    for (size_t At = 0; At < Text.size(); ++At) {
      if (Text.substr(At).starts_with("$<"))
        Heads.emplace_back(At, 0);
      else if (Text[At] == ':' && !Heads.empty() && Heads.back().second == 0)
        Heads.back().second = At + 1;
      else if (Text[At] == '>' && !Heads.empty())
        Heads.pop_back();
    }
    std::string Result;
    for (const auto &[From, To] : Heads)
      Result += Text.slice(From, To);
    return Result;
  }

  Value plain(StringRef Text) {
    Value Result;
    R.Syms.scan(Text, [&](StringRef Piece, const Symbols::Symbol *Sym) {
      Result =
          R.concat(Result, Sym && Sym->Splice && Sym->IsList
                               ? evaluateExpressions(I, *Sym->Splice, Context)
                               : literal(Piece));
    });
    return Result;
  }

  /// Reads up to one of \p Stops outside any nested expression.
  Value text(StringRef &Rest, StringRef Stops) {
    Value Result;
    while (!Rest.empty() && !Stops.contains(Rest.front())) {
      if (Rest.consume_front("$<")) {
        Result = R.concat(Result, expression(Rest));
        continue;
      }
      const StringRef Plain =
          Rest.take_front(std::min(Rest.find("$<"), Rest.find_first_of(Stops)));
      Result = R.concat(Result, plain(Plain));
      Rest = Rest.drop_front(Plain.size());
    }
    return Result;
  }

  Value expression(StringRef &Rest) {
    if (Nested >= limit(Limit::Nesting)) {
      R.skip("a generator expression is nested too deeply, so it is unknown",
             Facts::None, Limit::Nesting);
      Rest = "";
      return literal(R.Syms.unknown("$<...>"));
    }
    const llvm::SaveAndRestore Deeper(Nested, Nested + 1);
    const Value Head = text(Rest, ":>");
    const bool IsConditional = llvm::all_of(Head, [](const Element &E) {
      return E.Text == "0" || E.Text == "1" || Symbols::in(E.Text);
    });
    std::vector<Value> Args;
    while (Rest.consume_front(Args.empty() ? ":" : ","))
      Args.push_back(text(Rest, IsConditional ? ">" : ",>"));
    Rest.consume_front(">");
    if (Args.empty())
      Args.emplace_back();
    if (IsConditional)
      return under(Args[0], I.isTrue(Head));
    if (const auto Holds = predicate(Head.front().Text, Args))
      return either(R.simplify(*Holds), "1", "0");
    return function(Head.front().Text, Args);
  }

  Cond isAnyOf(const Value &Subject, ArrayRef<Value> Choices) {
    Cond Result = Never;
    for (const Value &Choice : Choices)
      Result |= R.equal(Subject, Choice);
    return Result;
  }

  std::optional<Cond> predicate(StringRef Name, ArrayRef<Value> Args) {
    if (Name == "BOOL" || Name == "NOT")
      return Name == "BOOL" ? I.isTrue(Args[0]) : !I.isTrue(Args[0]);
    if (Name == "AND" || Name == "OR") {
      Cond Result(Name == "AND");
      for (const Value &Arg : Args)
        Result =
            Name == "AND" ? Result & I.isTrue(Arg) : Result | I.isTrue(Arg);
      return Result;
    }
    if (Name == "COMPILE_LANGUAGE")
      return isAnyOf(literal(Context.Language), Args);
    if (Name == "COMPILE_LANG_AND_ID")
      return isAnyOf(literal(Context.Language), Args[0]) &
             isAnyOf(I.Vars.get(
                         ("CMAKE_" + Context.Language + "_COMPILER_ID").str()),
                     Args.drop_front());
    if (Name.ends_with("_COMPILER_ID") && !Args[0].empty())
      return isAnyOf(I.Vars.get("CMAKE_" + Name.str()), Args);
    if (Name == "PLATFORM_ID" && !Args[0].empty())
      return isAnyOf(I.Vars.get("CMAKE_SYSTEM_NAME"), Args);
    if (Name == "CONFIG" && !Args[0].empty())
      return isAnyOf(
          I.Vars.find("CMAKE_BUILD_TYPE", Scopes::Mention::Tested).Text, Args);
    if (Name == "TARGET_EXISTS")
      return anyElement(Args[0],
                        [&](StringRef Text) { return targetExists(I, Text); });
    if (Args.size() == 2 && Name == "IN_LIST")
      return R.test(Args[0],
                    [&](Words Item) { return R.hasElement(Args[1], Item[0]); });
    if (Args.size() == 2 &&
        (Name.ends_with("EQUAL") || Name.starts_with("VERSION_")))
      return R.test(Args, [&](Words Texts) {
        return compare(R.Syms, Texts[0], Name, Texts[1]);
      });
    return std::nullopt;
  }

  Value property(const Target *T, StringRef Name) {
    if (!T)
      return literal(R.Syms.probe(Name));
    if (Depth >= limit(Limit::PropertyDepth)) {
      R.skip("the property " + Name +
                 " refers to too many others, so it is unknown",
             Facts::None, Limit::PropertyDepth);
      return literal(R.Syms.unknown(Name));
    }
    const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
    return list(T->Own.lookup(Name));
  }

  Value function(StringRef Name, ArrayRef<Value> Args) {
    if (Name == "BUILD_INTERFACE" || Name == "BUILD_LOCAL_INTERFACE" ||
        Name == "INSTALL_INTERFACE")
      return Context.Installed == (Name == "INSTALL_INTERFACE") ? Args[0]
                                                                : Value();
    if (Name == "LINK_ONLY" || Name == "COMPILE_ONLY")
      return Context.Links == (Name == "LINK_ONLY") ? Args[0] : Value();
    if (Name == "LINK_LIBRARY" || Name == "LINK_GROUP")
      return flatten(llvm::map_to_vector(
          Args.drop_front(), [](const Value &V) { return Operand{V}; }));
    if (Name == "TARGET_NAME_IF_EXISTS")
      return filter(Args[0], [&](StringRef Text) {
        return Symbols::in(Text) ? Always : targetExists(I, Text);
      });
    if (llvm::is_contained(
            {"GENEX_EVAL", "TARGET_NAME", "REMOVE_DUPLICATES", "HOST_LINK"},
            Name))
      return Args[0];
    if (Name == "TARGET_OBJECTS" || Name == "DEVICE_LINK")
      return {};
    if (Name == "COMMA" || Name == "ANGLE-R")
      return literal(Name == "COMMA" ? "," : ">");
    if (Name == "IF" && Args.size() == 3) {
      Value Result = under(Args[1], I.isTrue(Args[0]));
      appendUnder(Result, Args[2], !I.isTrue(Args[0]));
      return Result;
    }
    if (Name == "UPPER_CASE" || Name == "LOWER_CASE")
      return transform(Args[0], [&](StringRef Text) {
        return Name == "UPPER_CASE" ? Text.upper() : Text.lower();
      });
    if (Name == "JOIN" && Args.size() == 2)
      return join(R, Args[0], Args[1]);
    if (Name == "TARGET_PROPERTY")
      return R.apply(Args, [&](Words Texts) {
        return property(Texts.size() > 1 ? I.Project.find(Texts[0])
                                         : Context.Compiled,
                        Texts.back());
      });
    return literal(R.Syms.unknown("$<" + Name + ">"));
  }

  Interpreter &I;
  Reading &R;
  ExpressionContext Context;
  /// How many properties, and how many expressions, are being evaluated.
  unsigned Depth = 0, Nested = 0;
};

} // namespace

Value evaluateExpressions(Interpreter &I, const Value &List,
                          ExpressionContext Context) {
  if (llvm::none_of(List,
                    [](auto &E) { return StringRef(E.Text).contains("$<"); }))
    return filter(List, [](StringRef Text) { return Cond(!Text.empty()); });
  return ExpressionReader(I, Context).list(List);
}

} // namespace everyflag::cmake
