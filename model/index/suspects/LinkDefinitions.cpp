#include "model/index/suspects/LinkDefinitions.h"

namespace everyflag {

static bool isForOtherUnits(const SourceFile &File, const Outline &Shape,
                            uint32_t Position) {
  const llvm::ArrayRef<Token> Before = File.leadUpTo(Position);
  for (const auto [Index, T] : llvm::enumerate(Before))
    if (T.is(tok::kw_static, tok::kw_inline, tok::kw_constexpr, tok::kw_typedef,
             tok::kw_using, tok::kw_friend) ||
        (T.is(tok::kw_template) &&
         (Index + 2 >= Before.size() || !Before[Index + 2].is(tok::greater))))
      return false;
  return !llvm::is_contained(Shape.namespacesAt(Position), nullptr) &&
         !Shape.around(Position,
                       [&](const Region &R) { return R.Begin != Position; });
}

std::string Defined::key() const {
  std::string Text = Form;
  const std::array Own{At->Word, Owner};
  for (const Name Each : llvm::concat<const Name>(Own, Namespaces))
    Text += (" " + (Each ? Each->getName() : "")).str();
  return Text;
}

std::vector<Defined> findDefinitions(const SourceFile &File, NameIndex &Names) {
  const Outline &Shape = Names.outline(File);
  std::vector<Defined> Result;
  const auto Add = [&](uint32_t Position, Name Owner, std::string Form) {
    const Token &At = File.Code[Position];
    Result.push_back({&File, &At, File.armAt(At.Offset), Owner, std::move(Form),
                      Shape.namespacesAt(Position)});
  };
  std::vector<Region> Functions = Shape.Regions;
  llvm::copy_if(Shape.BeforeMacros, std::back_inserter(Functions),
                [&](const Region &R) {
                  return Names.expandsToBlock(File.Code[R.End].Word);
                });
  for (const Region &R : Functions)
    if (R.Function && File.Code[R.Begin].is(tok::identifier) &&
        !looksLikeMacro(R.Function) &&
        !File.token(R.Begin - 1).is(tok::tilde) &&
        isForOtherUnits(File, Shape, R.Begin))
      Add(R.Begin, R.Class ? R.Class : R.Namespace,
          Shape.formOf(File, R.Begin));
  for (const Declaration &D : Shape.Declarations)
    if (D.In == Scope::Namespace && !D.IsEnumerator && D.Word != D.Type &&
        !File.token(D.Position + 1).is(tok::l_paren) &&
        isForOtherUnits(File, Shape, D.Position) &&
        (File.token(D.Position + 1).is(tok::equal) ||
         llvm::none_of(File.leadUpTo(D.Position),
                       [](const Token &T) { return T.is(tok::kw_extern); })))
      Add(D.Position, D.Owner, "");
  return Result;
}

} // namespace everyflag
