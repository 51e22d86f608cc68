// Replaces the variable references and escapes in arguments.

#include "model/build/cmake/Interpreter.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace everyflag::cmake {

Value flatten(Operands Args) {
  Value Result;
  for (const Operand &Arg : Args)
    llvm::append_range(Result, Arg.Text);
  return Result;
}

StringRef constant(Operands Args, size_t Index) {
  if (Index >= Args.size() || Args[Index].Text.size() != 1 ||
      !Args[Index].Text.front().When.isTrue())
    return "";
  return Args[Index].Text.front().Text;
}

Value Interpreter::toList(StringRef Text) {
  if (!Text.contains(';'))
    return literal(Text);
  Value Result{{Always, ""}};
  int Brackets = 0;
  for (size_t I = 0; I < Text.size(); ++I) {
    Brackets += (Text[I] == '[' ? 1 : 0) - (Text[I] == ']' ? 1 : 0);
    if (Text[I] == ';' && Brackets == 0 && (I == 0 || Text[I - 1] != '\\'))
      Result.push_back({Always, ""});
    else
      Result.back().Text += Text[I];
  }
  return Result;
}

Value Interpreter::lookUp(StringRef Name, bool Spelled) {
  if (MacroArguments)
    if (const auto It = MacroArguments->find(Name); It != MacroArguments->end())
      return R.narrow(It->second);
  if (Symbols::in(Name)) {
    Vars.completeName(Name);
    if (Vars.normal(Name).Defined.isFalse())
      return literal(R.Syms.derived("value", Name.str()));
  }
  return Vars
      .find(Name,
            Spelled ? Scopes::Mention::Expanded : Scopes::Mention::Computed)
      .Text;
}

/// Reads the reference that \p Text starts with.
Value Interpreter::reference(StringRef &Text) {
  const StringRef Opener = Text.take_front(Text.find('{') + 1);
  Text = Text.drop_front(Opener.size());
  const bool Spelled = Text.find('}') < Text.find('$');
  const Value Name = expandUntilBrace(Text, true);
  const auto Read = [&](Words Names) {
    if (Opener == "$ENV{")
      return R.narrow(Vars.environment(Names[0]).Text);
    if (Opener == "$CACHE{")
      return R.narrow(Vars.cached(Names[0]).Text);
    return lookUp(Names[0], Spelled);
  };
  return Spelled && Name.size() == 1 ? Read(Name[0].Text) : R.apply(Name, Read);
}

static void unescape(StringRef &Text, std::string &Out) {
  const char C = Text.size() > 1 ? Text[1] : '\\';
  Text = Text.substr(2);
  if (const size_t Index = StringRef("nrt").find(C); Index != StringRef::npos)
    Out += "\n\r\t"[Index];
  else if (C == ';')
    Out += "\\;";
  else if (C != '\n')
    Out += C;
}

Value Interpreter::expandUntilBrace(StringRef &Text, bool Nested) {
  Value Result;
  std::string Plain;
  size_t OpenExpressions = 0;
  const auto Flush = [&] {
    OpenExpressions += StringRef(Plain).count("$<");
    OpenExpressions -= std::min(OpenExpressions, StringRef(Plain).count('>'));
    Result = R.concat(Result, toList(Plain));
    Plain.clear();
  };
  while (!Text.empty() && !(Nested && Text.consume_front("}"))) {
    if (Text.front() == '\\') {
      unescape(Text, Plain);
    } else if (Text.starts_with("${") || Text.starts_with("$ENV{") ||
               Text.starts_with("$CACHE{")) {
      Flush();
      Value Items = reference(Text);
      // This keeps a generator expression in one element.
      if (OpenExpressions > 0 && Items.size() > 1 && !R.isExclusive(Items))
        Items = literal(R.Syms.splice(std::move(Items), true));
      Result = R.concat(Result, Items);
    } else {
      const StringRef Run = Text.take_front(Text.find_first_of("\\$}", 1));
      Plain += Run;
      Text = Text.drop_front(Run.size());
    }
  }
  Flush();
  return Result;
}

Value Interpreter::expand(StringRef Text) {
  return expandUntilBrace(Text, false);
}

std::vector<Operand> Interpreter::expand(llvm::ArrayRef<Argument> Args) {
  std::vector<Operand> Result;
  for (const Argument &Arg : Args) {
    Value Text =
        Arg.Kind == Argument::Bracket ? toList(Arg.Text) : expand(Arg.Text);
    if (Arg.Kind != Argument::Unquoted) {
      Result.push_back({std::move(Text), true});
      continue;
    }
    // Elements that are always there become operands of their own, so that
    // commands find their keywords by position.
    bool Open = false;
    for (Element &E : Text) {
      if (E.Text.empty())
        continue;
      if (!Open || E.When.isTrue())
        Result.emplace_back();
      Open = !E.When.isTrue();
      Result.back().Spelled = E.Text == Arg.Text;
      Result.back().Text.push_back(std::move(E));
    }
  }
  return Result;
}

void Interpreter::forEachCase(Operands Args,
                              llvm::function_ref<void(Words)> Body) {
  std::vector<Case> Cases{{Always, {}}};
  for (const Operand &Arg : Args) {
    std::optional<std::vector<Case>> Choices;
    if (Arg.Quoted) {
      Choices.emplace();
      for (const Element &E : R.strings(Arg.Text))
        Choices->push_back({E.When, {E.Text}});
    } else {
      Choices = R.cases(Arg.Text);
    }
    if (!Choices ||
        Choices->size() * Cases.size() > 4 * Algebra::maxAlternatives()) {
      R.noteTooLarge(Limit::Alternatives);
      Choices = {{Always,
                  {R.Syms.unknown("an argument at line " +
                                  llvm::Twine(R.Here.Line))}}};
    }
    if (Choices->size() == 1) {
      for (Case &C : Cases)
        llvm::append_range(C.Items, Choices->front().Items);
      continue;
    }
    std::vector<Case> Longer;
    for (const Case &Start : Cases)
      for (const Case &Choice : *Choices)
        if (R.possible(Start.When & Choice.When)) {
          Longer.push_back({Start.When & Choice.When, Start.Items});
          llvm::append_range(Longer.back().Items, Choice.Items);
        }
    Cases = std::move(Longer);
  }
  for (const Case &C : Cases)
    when(C.When, [&] { Body(C.Items); });
}

std::string Interpreter::absolute(StringRef Path, StringRef Base) {
  return Path.starts_with(StringRef(&Symbols::Open, 1)) ||
                 Path.starts_with("$<")
             ? Path.str()
             : joinPath(Base, Path);
}

} // namespace everyflag::cmake
