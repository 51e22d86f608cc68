#include "model/index/Brackets.h"

#include "llvm/ADT/STLExtras.h"

namespace everyflag {
namespace {

using Stack = llvm::SmallVector<uint32_t, 16>;

class Matcher {
public:
  explicit Matcher(const SourceFile &File)
      : Code(File.Code), Closers(Code.size(), NoIndex) {}

  void pass(const Directive &D) {
    if (D.opensChain())
      Chains.push_back({Open, std::nullopt});
    if (!D.continuesChain() && D.Kind != tok::pp_endif)
      return;
    Chain &C = Chains.back();
    if (!C.AfterFirst)
      C.AfterFirst = Open;
    for (const auto [Mine, First] : llvm::zip(Open, *C.AfterFirst))
      if (Mine != First && Code[Mine].Kind == Code[First].Kind)
        Redeclaration.emplace_back(Mine, First);
    Open = D.continuesChain() ? C.AtStart : *C.AfterFirst;
    if (D.Kind == tok::pp_endif)
      Chains.pop_back();
  }

  void pass(uint32_t Position) {
    const Token &T = Code[Position];
    if (T.is(tok::l_paren, tok::l_square, tok::l_brace))
      return Open.push_back(Position);
    if (!T.is(tok::r_paren, tok::r_square, tok::r_brace))
      return;
    while (T.is(tok::r_brace) && !Open.empty() &&
           !Code[Open.back()].is(tok::l_brace))
      Open.pop_back();
    // Clang lists each closing bracket right after its opening one.
    if (!Open.empty() && Code[Open.back()].Kind + 1 == T.Kind)
      Closers[Open.pop_back_val()] = Position;
  }

  std::vector<uint32_t> finish() {
    for (const auto &[Mine, First] : llvm::reverse(Redeclaration))
      if (Closers[Mine] == NoIndex && Closers[First] > Mine)
        Closers[Mine] = Closers[First];
    return std::move(Closers);
  }

private:
  struct Chain {
    Stack AtStart;
    std::optional<Stack> AfterFirst;
  };

  llvm::ArrayRef<Token> Code;
  std::vector<uint32_t> Closers;
  Stack Open;
  std::vector<Chain> Chains;
  std::vector<std::pair<uint32_t, uint32_t>> Redeclaration;
};

static_assert(tok::l_paren + 1 == tok::r_paren &&
              tok::l_square + 1 == tok::r_square &&
              tok::l_brace + 1 == tok::r_brace);

} // namespace

std::vector<uint32_t> matchBrackets(const SourceFile &File) {
  Matcher M(File);
  llvm::ArrayRef<Directive> Rest = File.Directives;
  for (uint32_t Position = 0; Position < File.Code.size(); ++Position) {
    while (!Rest.empty() && Rest.front().Begin < File.Code[Position].Offset)
      M.pass(Rest.consume_front());
    M.pass(Position);
  }
  return M.finish();
}

} // namespace everyflag
