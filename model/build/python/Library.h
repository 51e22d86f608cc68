// What the interpreter knows of Python's library, setuptools and PyTorch.
//
// Each of them is a table from dotted names to handlers. A handler sees one
// value for each argument, and returns nothing if it cannot tell the result.

#ifndef EVERYFLAG_MODEL_BUILD_PYTHON_LIBRARY_H
#define EVERYFLAG_MODEL_BUILD_PYTHON_LIBRARY_H

#include "model/build/python/Interpreter.h"

namespace everyflag::python {

/// One of the calls that a call with conditional arguments can be.
struct Call {
  Interpreter &I;
  /// The dotted name, or that of the method.
  llvm::StringRef Name;
  /// For a method, the first is its object.
  Atoms Placed;
  std::map<std::string, Atom> Named = {};

  /// The argument at this place or of this name, or else None.
  Atom operator()(size_t At, const std::string &Keyword = "") const;
  /// The last part of the name.
  llvm::StringRef verb() const { return Name.substr(Name.rfind('.') + 1); }
};

using Outcome = std::optional<Term>;

struct Handler {
  /// Separated by spaces.
  llvm::StringRef Names;
  Outcome (*Run)(const Call &);
};
using Handlers = llvm::ArrayRef<Handler>;

/// The value of a dotted name of another package.
Term external(Interpreter &I, const std::string &Name);
Term callExternal(Interpreter &I, const Atom &Callee, const Arguments &Args);
/// Whether it is of a type whose methods callMethod() stands for.
bool hasMethods(const Atom &A);
Term callMethod(Interpreter &I, const Atom &Self, llvm::StringRef Name,
                const Arguments &Args);
/// An attribute of a path or a version. Has no choice if it is not known.
Term fieldOf(Interpreter &I, const Atom &Owner, llvm::StringRef Name);
Term dictOf(Heap &H, const std::map<std::string, Term> &Entries);

bool isKnown(llvm::StringRef Name);
/// Whether the package is on every machine that runs the build.
bool isInstalled(llvm::StringRef Package);
/// Whether the function is known to change no list or dict that it is given.
bool leavesArguments(llvm::StringRef Name);
/// Whether a change to this object of another package can change a command.
bool decidesCommands(llvm::StringRef Name);

// Builtins.cpp
Handlers builtinFunctions();

// Methods.cpp
Handlers textMethods();
Handlers listMethods();
Handlers dictMethods();
/// Adds the entries of \p From, and the named arguments of \p C.
Term updateDict(const Call &C, Object &Dict, const Atom &From);

// Files.cpp
Handlers fileFunctions();
Handlers pathMethods();
Term fieldOfPath(Interpreter &I, const Atom &Path, llvm::StringRef Name);

// Host.cpp
Handlers hostValues();
Handlers hostFunctions();
bool isEnvironment(const Atom &A);
/// What os.getenv() returns. Reading a variable makes it an option.
Term environmentValue(Interpreter &I, const Atom &Name, const Atom &Default);

} // namespace everyflag::python

#endif
