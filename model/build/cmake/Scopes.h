// CMake's variables: nested scopes, the cache and the environment.
//
// An assignment under a condition keeps the old value for the other
// configurations. After `set(X a)` and `if(A) set(X b) endif()`, X is "b" where
// A holds and "a" elsewhere.

#ifndef EVERYFLAG_MODEL_BUILD_CMAKE_SCOPES_H
#define EVERYFLAG_MODEL_BUILD_CMAKE_SCOPES_H

#include "model/build/Options.h"
#include "model/support/Invariant.h"

namespace everyflag::cmake {

struct Binding {
  Value Text;
  Cond Defined = Never;
};

/// A scope's values are right only where the scope was entered, so assignments
/// are conditional on just the `if`s inside it: see local().
class Scopes {
public:
  /// How the source refers to a variable, which decides whether one that
  /// nothing sets is taken for an option.
  enum class Mention : uint8_t {
    Computed,
    Expanded,
    Tested,
    /// By its own declaration, which is no use of it.
    Declared,
  };

  explicit Scopes(Reading &R) : R(R), Stack(1) {}

  /// The part of the path condition that arose within the current scope.
  Cond &local() { return Stack.back().Local; }
  void push() { Stack.emplace_back(); }
  void pop() {
    EVERYFLAG_INVARIANT(Stack.size() > 1, "the top folder's scope never ends");
    Stack.pop_back();
  }

  Binding find(llvm::StringRef Name, Mention How = Mention::Computed);
  Value get(llvm::StringRef Name) { return find(Name).Text; }
  /// The normal variable alone, not narrowed to the path condition.
  Binding normal(llvm::StringRef Name) const;
  Binding cached(llvm::StringRef Name) const { return Cache.lookup(Name); }

  void assign(llvm::StringRef Name, const Binding &B);
  void set(llvm::StringRef Name, const Value &Text) {
    assign(Name, {Text, Always});
  }
  void set(llvm::StringRef Name, llvm::StringRef Text) {
    set(Name, literal(Text));
  }
  void unset(llvm::StringRef Name) { assign(Name, {}); }
  /// Sets the variable in every configuration, for loop variables and the like.
  void overwrite(llvm::StringRef Name, Binding B);
  void setInParent(llvm::StringRef Name, const Binding &B);
  void setCached(llvm::StringRef Name, const Binding &B);
  void append(llvm::StringRef Name, const Value &Items);
  void appendText(llvm::StringRef Name, const Value &Text, bool Prepend);

  /// Makes a cache entry that the user can set, as \p Declare describes it. It
  /// is told where the entry was declared before.
  void declare(llvm::StringRef Name, llvm::function_ref<Setting(Cond)> Declare);

  Binding environment(llvm::StringRef Name);
  void setEnvironment(llvm::StringRef Name, const Binding &B);

  /// Variables that start with \p Prefix and that nothing else sets come from a
  /// package, where \p Found holds, or from code that could not be read.
  void addProvider(llvm::StringRef Prefix, Cond Found, VariableKind Kind);
  /// Where something that was not read may have made \p Name.
  Cond provided(llvm::StringRef Name);

  /// Records, for the survey, the words that complete \p Name, which holds a
  /// placeholder, to the name of a variable.
  void completeName(llvm::StringRef Name);

private:
  struct Scope {
    llvm::StringMap<Binding> Variables;
    Cond Local = Always;
  };
  struct Provider {
    Cond Found;
    VariableKind Kind;
  };

  Binding merge(Cond If, const Binding &New, const Binding &Old);
  Binding normalIn(size_t Level, llvm::StringRef Name) const;
  Binding visible(llvm::StringRef Name) const;
  void noteSet(llvm::StringRef Name);
  void noteAssigned(llvm::StringRef Name);
  void presume(llvm::StringRef Name, Mention How);
  const Provider *providerOf(llvm::StringRef Name) const;

  Reading &R;
  std::deque<Scope> Stack;
  llvm::StringMap<Binding> Cache, Environment;
  llvm::StringMap<Cond> Declared;
  llvm::StringMap<Provider> Providers;
  llvm::StringSet<> ReadAsProvided;
  llvm::StringSet<> Read;
  /// Variables that were read before anything set them, and how at first.
  llvm::StringMap<Mention> Presumed;
};

} // namespace everyflag::cmake

#endif
