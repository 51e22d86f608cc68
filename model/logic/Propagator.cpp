#include "model/logic/Propagator.h"

#include <queue>

namespace everyflag {

bool Propagator::assume(uint32_t Root) {
  llvm::SmallVector<uint32_t, 32> Stack{Root};
  while (!Stack.empty()) {
    const uint32_t Literal = Stack.pop_back_val();
    if (Literal == 0 || isAssumed(Literal ^ 1))
      return false;
    if (Literal == 1 || isAssumed(Literal))
      continue;
    Stamps[Literal] = Round;
    ++Work;
    const Logic::Node &N = L.node(Literal / 2);
    if (N.isAtom()) {
      Range &R =
          Ranges.try_emplace(N.Var, GivenRanges.lookup(N.Var)).first->second;
      if (Literal % 2)
        R.High = std::min(R.High, N.Threshold - 1);
      else
        R.Low = std::max(R.Low, N.Threshold);
      if (R.Low > R.High)
        return false;
    } else if (Literal % 2) {
      Open.push_back(Literal / 2);
    } else {
      Stack.append({N.Left, N.Right});
    }
  }
  return true;
}

Propagator::Truth Propagator::truthOf(uint32_t Literal, unsigned Depth) const {
  if (isAssumed(Literal))
    return Truth::True;
  if (isAssumed(Literal ^ 1))
    return Truth::False;
  const auto Signed = [&](bool Value) {
    return Value != (Literal % 2 == 1) ? Truth::True : Truth::False;
  };
  const Logic::Node &N = L.node(Literal / 2);
  if (N.isAtom()) {
    const Range R = rangeOf(N.Var);
    if (R.Low < N.Threshold && N.Threshold <= R.High)
      return Truth::Open;
    return Signed(R.Low >= N.Threshold);
  }
  if (Depth == 0)
    return Truth::Open;
  const Truth Left = truthOf(N.Left, Depth - 1);
  if (Left == Truth::False)
    return Signed(false);
  const Truth Right = truthOf(N.Right, Depth - 1);
  if (Right == Truth::False)
    return Signed(false);
  return Left == Truth::True && Right == Truth::True ? Signed(true)
                                                     : Truth::Open;
}

Propagator::Range Propagator::rangeOf(VariableId Id) const {
  const auto It = Ranges.find(Id);
  return It == Ranges.end() ? GivenRanges.lookup(Id) : It->second;
}

void Propagator::clear() {
  Stamps.resize(size_t{2} * L.nodeCount());
  ++Round;
  Ranges.clear();
  Open.clear();
}

bool Propagator::sweep() {
  constexpr unsigned Depth = 3, Sweeps = 2;
  for (unsigned Sweep = 0; Sweep < Sweeps; ++Sweep) {
    // NOLINTNEXTLINE(modernize-loop-convert): assume() appends to Open.
    for (size_t I = 0; I < Open.size(); ++I) {
      const Logic::Node &N = L.node(Open[I]);
      Work += Depth;
      if (truthOf(N.Left, Depth) == Truth::True && !assume(N.Right ^ 1))
        return false;
      if (truthOf(N.Right, Depth) == Truth::True && !assume(N.Left ^ 1))
        return false;
    }
  }
  return true;
}

bool Propagator::refutes(Cond A, Cond B) {
  clear();
  Kept = Never;
  GivenRound = Round;
  GivenRanges.clear();
  return !assume(A.literal()) || !assume(B.literal()) || !sweep();
}

/// A path through a build has thousands, and the innermost tests decide most.
static llvm::SmallVector<uint32_t, 32> newestConjuncts(const Logic &L, Cond C) {
  constexpr size_t Enough = 200;
  llvm::SmallVector<uint32_t, 32> Result;
  std::priority_queue<uint32_t> Open;
  Open.push(C.literal());
  for (uint32_t Last = 1, Steps = 0; !Open.empty() && Steps < Enough;) {
    const uint32_t Literal = Open.top();
    Open.pop();
    if (std::exchange(Last, Literal) == Literal)
      continue;
    ++Steps;
    if (const Logic::Node &N = L.node(Literal / 2);
        Literal < 2 || Literal % 2 == 1 || N.isAtom()) {
      Result.push_back(Literal);
    } else {
      Open.push(N.Left);
      Open.push(N.Right);
    }
  }
  return Result;
}

bool Propagator::refutesUnder(Cond A, Cond Given) {
  // Up to here, going over all clauses again costs little.
  constexpr size_t FewClauses = 32;
  if (Given != Kept) {
    // This only resets it.
    refutes(Always, Always);
    if (!llvm::all_of(newestConjuncts(L, Given),
                      [&](uint32_t Literal) { return assume(Literal); }) ||
        !sweep())
      return true;
    if (Open.size() <= FewClauses)
      return !assume(A.literal()) || !sweep();
    Kept = Given;
    GivenRanges = std::move(Ranges);
  }
  clear();
  return !assume(A.literal()) || !sweep();
}

} // namespace everyflag
