#include "model/index/sdk/Mentions.h"

#include "model/index/sdk/PastedNames.h"

namespace everyflag {

std::vector<Mention> findMentions(const SourceFile &File, NameIndex &Names,
                                  PastedNames &Pasted) {
  std::vector<Mention> Result;
  const llvm::ArrayRef<Token> Code = File.Code;
  const Outline &Shape = Names.outline(File);
  for (size_t I = 0; I < Code.size(); ++I) {
    if (!Code[I].is(tok::identifier))
      continue;
    for (Mention &M : Pasted.at(File, Shape, I))
      if (!Names.declares(M.Word))
        Result.push_back(std::move(M));
    const ApiName *Row = findApiName(Code[I].text());
    if (!Row || Names.declares(Code[I].Word) || Shape.Declares.test(I))
      continue;
    const bool IsMember = (I > 0 && Code[I - 1].is(tok::period, tok::arrow)) ||
                          (I > 1 && Code[I - 1].is(tok::coloncolon) &&
                           Code[I - 2].is(tok::identifier));
    if (!IsMember)
      Result.push_back({Row, &Code[I], File.armAt(Code[I].Offset)});
  }
  return Result;
}

Cond whereIncludesSdk(const Visit &V, const Directive &D) {
  Cond Result = Never;
  for (const Inclusion &I : V.Inclusions)
    if (I.At == &D && I.Found->Kind == HeaderKind::Vendor)
      Result |= I.When;
  return Result;
}

Cond whereAliased(const SourceIndex &Index, Name Word) {
  Cond Result = Never;
  for (const MacroSite &Site : Index.project().definitionsOf(Word))
    Result |= Index.compiled(Site.File, Site.At->Arm);
  if (Index.Scope.CommandMacros.contains(Word->getName()))
    for (const Unit &U : Index.build().Units)
      for (const Definition &D : U.Command->Definitions)
        if (D.Name == Word->getName())
          Result |= U.When & D.When;
  return Result;
}

Cond whereMeant(const SourceIndex &Index, const Mention &M) {
  Cond Result = !whereAliased(Index, M.Word);
  for (const MacroSite &Site : M.Through)
    Result &= Index.compiled(Site.File, Site.At->Arm);
  return Result;
}

} // namespace everyflag
