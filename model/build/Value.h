// What a build variable holds in all configurations at once.
//
//   set(SOURCES main.cpp)
//   if(USE_CUDA)
//     list(APPEND SOURCES gpu.cu)
//   endif()
//
// This leaves the value {{Always, "main.cpp"}, {USE_CUDA, "gpu.cu"}}.

#ifndef EVERYFLAG_MODEL_BUILD_VALUE_H
#define EVERYFLAG_MODEL_BUILD_VALUE_H

#include "model/logic/Logic.h"

namespace everyflag {

/// The text may hold symbols, which stand for what is not known: see Symbols.
struct Element {
  Cond When;
  std::string Text;
  bool operator==(const Element &) const = default;
};

/// A list. In one configuration it is the elements whose conditions hold, so n
/// conditional appends cost n. A single word that depends on the configuration
/// is a list whose conditions exclude each other.
using Value = std::vector<Element>;

inline Value literal(llvm::StringRef Text) {
  return Text.empty() ? Value{} : Value{{Always, Text.str()}};
}

inline Value either(Cond If, llvm::StringRef Then, llvm::StringRef Else) {
  Value Result;
  if (!If.isFalse() && !Then.empty())
    Result.push_back({If, Then.str()});
  if (!If.isTrue() && !Else.empty())
    Result.push_back({!If, Else.str()});
  return Result;
}

/// Appends the elements of \p From, each only where \p When holds.
inline void appendUnder(Value &To, const Value &From, Cond When) {
  for (const Element &E : From)
    if (const Cond Both = E.When & When; !Both.isFalse())
      To.push_back({Both, E.Text});
}

inline Value under(const Value &V, Cond When) {
  Value Result;
  appendUnder(Result, V, When);
  return Result;
}

/// Where some element is present and satisfies \p Test.
inline Cond anyElement(const Value &V,
                       llvm::function_ref<Cond(llvm::StringRef)> Test) {
  Cond Result = Never;
  for (const Element &E : V)
    Result |= E.When & Test(E.Text);
  return Result;
}

inline Cond present(const Value &V) {
  return anyElement(V, [](llvm::StringRef) { return Always; });
}

/// The elements that satisfy \p Test, where they do.
inline Value filter(const Value &V,
                    llvm::function_ref<Cond(llvm::StringRef)> Test) {
  Value Result;
  for (const Element &E : V)
    if (const Cond Kept = E.When & Test(E.Text); !Kept.isFalse())
      Result.push_back({Kept, E.Text});
  return Result;
}

inline Value transform(Value V,
                       llvm::function_ref<std::string(llvm::StringRef)> Fn) {
  for (Element &E : V)
    E.Text = Fn(E.Text);
  return V;
}

/// One element for each text, at the place of the first.
inline Value mergeEqual(const Value &V) {
  Value Result;
  llvm::StringMap<size_t> Places;
  for (const Element &E : V) {
    const auto [It, New] = Places.try_emplace(E.Text, Result.size());
    if (New)
      Result.push_back(E);
    else
      Result[It->second].When |= E.When;
  }
  return Result;
}

} // namespace everyflag

#endif
