#include "model/logic/Propagator.h"

namespace everyflag {

bool Propagator::assume(uint32_t Root) {
  llvm::SmallVector<uint32_t, 32> Stack{Root};
  while (!Stack.empty()) {
    const uint32_t Literal = Stack.pop_back_val();
    if (Literal == 0 || Stamps[Literal ^ 1] == Round)
      return false;
    if (Literal == 1 || Stamps[Literal] == Round)
      continue;
    Stamps[Literal] = Round;
    const Logic::Node &N = L.node(Literal / 2);
    if (N.isAtom()) {
      Range &R = Ranges[N.Var];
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
  if (Stamps[Literal] == Round)
    return Truth::True;
  if (Stamps[Literal ^ 1] == Round)
    return Truth::False;
  const auto Signed = [&](bool Value) {
    return Value != (Literal % 2 == 1) ? Truth::True : Truth::False;
  };
  const Logic::Node &N = L.node(Literal / 2);
  if (N.isAtom()) {
    const Range R = Ranges.lookup(N.Var);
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

bool Propagator::refutes(Cond A, Cond B) {
  constexpr unsigned Depth = 3, Sweeps = 2;
  Stamps.resize(size_t{2} * L.nodeCount());
  ++Round;
  Ranges.clear();
  Open.clear();
  if (!assume(A.literal()) || !assume(B.literal()))
    return true;
  for (unsigned Sweep = 0; Sweep < Sweeps; ++Sweep) {
    // NOLINTNEXTLINE(modernize-loop-convert): assume() appends to Open.
    for (size_t I = 0; I < Open.size(); ++I) {
      const Logic::Node &N = L.node(Open[I]);
      if (truthOf(N.Left, Depth) == Truth::True && !assume(N.Right ^ 1))
        return true;
      if (truthOf(N.Right, Depth) == Truth::True && !assume(N.Left ^ 1))
        return true;
    }
  }
  return false;
}

} // namespace everyflag
