// What a Python expression is in all configurations at once.
//
//   flags = ["-O2"]
//   if debug:
//       flags.append("-g")
//
// The term of `flags` has one choice, a list. That list is shared, as it is in
// Python, and its items are "-O2" always and "-g" where `debug` is true.

#ifndef EVERYFLAG_MODEL_BUILD_PYTHON_OBJECTS_H
#define EVERYFLAG_MODEL_BUILD_PYTHON_OBJECTS_H

#include "model/build/Reading.h"
#include "model/build/python/Syntax.h"

namespace everyflag::python {

struct Object;

enum class Type : uint8_t {
  None,
  Bool,
  Int,
  Text,    ///< It may hold symbols.
  Path,    ///< A pathlib.Path.
  Version, ///< What packaging.version.parse() returns.
  List,    ///< A tuple or a set too.
  Dict,
  Function, ///< One of the project's.
  Class,
  Instance, ///< A module of the project too.
  Super,    ///< What super() returns.
  External, ///< Something of another package, by its dotted name.
  Unknown,  ///< Anything at all. Its text is a symbol.
  Rest,     ///< In a list, any number of unknown items.
};

/// One Python value.
struct Atom {
  Type Is = Type::None;
  std::string Text = {};
  int64_t Number = 0;
  Object *Body = nullptr;
  /// The instance that a method is bound to.
  Object *Self = nullptr;

  bool operator==(const Atom &) const = default;
  bool isNumber() const { return Is == Type::Bool || Is == Type::Int; }
  bool isText() const { return Is == Type::Text || Is == Type::Path; }
  /// A text or a path with nothing unknown in it.
  bool isPlain() const { return isText() && !Symbols::in(Text); }
  bool isOpaque() const {
    return Is == Type::Unknown || Is == Type::External || Is == Type::Rest;
  }
};

struct Choice {
  Cond When;
  Atom What;
};

/// As the value of an expression, its conditions exclude each other. As the
/// items of a list, they need not.
using Term = std::vector<Choice>;
using Atoms = llvm::ArrayRef<Atom>;

inline Term only(Atom A) { return {{Always, std::move(A)}}; }
inline Term none() { return only({}); }
inline Term text(const llvm::Twine &T) { return only({Type::Text, T.str()}); }
inline Term number(int64_t N) { return only({Type::Int, "", N}); }
/// \p Then where \p If holds, and \p Else elsewhere.
Term pick(Cond If, const Term &Then, const Term &Else);
Term boolean(Cond True);
/// Adds the choices of \p From, where \p When holds, and merges equal ones.
void addChoices(Term &To, const Term &From, Cond When);
/// Where one of the choices holds.
Cond whereAny(const Term &T);

/// Whether \p Text holds a symbol for something other than a probe.
bool isUnknown(const Reading &R, llvm::StringRef Text);

/// What a list, a dict, a scope, a function or an instance holds.
struct Object {
  /// Such as "tuple", "module" or "CUDAExtension".
  std::string Kind;
  size_t Id = 0;
  /// Where it exists. Its conditions are right only there.
  Cond Born = Always;
  /// A list's items, a dict's keys, or a class's bases.
  Term Items = {};
  /// Variables, attributes, a function's defaults, or a dict's values by the
  /// spelling of their keys.
  std::map<std::string, Term> Slots = {};
  /// The scope around a scope or a function, or an instance's class.
  Object *Outer = nullptr;
  const Node *Code = nullptr;
  /// The file of a module.
  std::string File = {};
  /// The call that made an extension.
  Place Made = {};
};

/// Owns the objects. As in Algebra, results are right only where the path
/// condition holds, and changes happen only there.
class Heap {
public:
  explicit Heap(Reading &R) : R(R) {}

  Reading &R;

  Object &make(llvm::StringRef Kind);
  Term list(const Term &Items, llvm::StringRef Kind = "list");
  Term listOf(Atoms Items, llvm::StringRef Kind = "list");
  Term listOfTexts(llvm::ArrayRef<std::string> Texts, Type As = Type::Text);
  Term dict();
  /// An object that is nothing but these attributes.
  Term record(std::map<std::string, Term> Attributes);
  /// A value that cannot be known. \p Name is for people.
  Term unknown(const llvm::Twine &Name);
  /// What \p Operation gives for \p Operands, where that cannot be known.
  Term unknown(const llvm::Twine &Operation, Atoms Operands);

  /// Runs \p Body where \p If holds, if it can.
  void when(Cond If, llvm::function_ref<void()> Body);
  /// Runs \p Body on each choice where it holds, and joins the results.
  Term each(const Term &T, llvm::function_ref<Term(const Atom &)> Body);
  Term combine(llvm::ArrayRef<Term> Operands,
               llvm::function_ref<Term(Atoms)> Body);
  /// Runs \p Body on each list that \p Items can be. The result is unknown
  /// where some of them are, or if there are too many lists.
  Term eachList(const Term &Items, llvm::function_ref<Term(Atoms)> Body);
  Term narrow(const Term &T);

  Cond truth(const Atom &A);
  Cond truth(const Term &T);
  /// As str() has it, with a symbol for what is not known.
  std::string spell(const Atom &A);
  /// What iterating gives.
  Term itemsOf(const Term &T);

  void store(Object &In, const std::string &Name, const Term &New);
  void append(Object &List, const Term &Items);
  /// Removes each item where \p Test holds.
  void remove(Object &List, llvm::function_ref<Cond(const Atom &)> Test);
  /// Has no choice where the dict lacks \p Key.
  Term entry(Object &Dict, const Atom &Key);
  /// Without any choice, \p New removes the entry.
  void setEntry(Object &Dict, const Atom &Key, const Term &New);
  void update(Object &Dict, const Term &From);
  /// Notes that code which is not read may have added to what \p T holds.
  void spoil(const Term &T, const llvm::Twine &By);

private:
  Cond hereFor(const Object &O) { return R.S.simplify(R.Path, O.Born); }

  std::deque<Object> All;
  llvm::StringMap<std::string> ShortNames;
  llvm::StringMap<unsigned> Namesakes;
  unsigned Overflows = 0;
};

} // namespace everyflag::python

#endif
