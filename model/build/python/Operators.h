// Python's operators, on one value for each operand.

#ifndef EVERYFLAG_MODEL_BUILD_PYTHON_OPERATORS_H
#define EVERYFLAG_MODEL_BUILD_PYTHON_OPERATORS_H

#include "model/build/python/Objects.h"

namespace everyflag::python {

Cond equal(Heap &H, const Atom &A, const Atom &B);
Cond contains(Heap &H, const Atom &Whole, const Atom &Part);
/// \p Operator is a class of `ast`, such as "LtE" or "NotIn".
Cond compare(Heap &H, llvm::StringRef Operator, const Atom &A, const Atom &B);
/// \p Operator is such as "Add".
Term binary(Heap &H, llvm::StringRef Operator, const Atom &A, const Atom &B);
/// Has no choice where there is no such item.
Term subscript(Heap &H, const Atom &Whole, const Atom &Index);
/// \p Bounds are the start, the end and the step, each of which may be None.
Term slice(Heap &H, const Atom &Whole, Atoms Bounds);
/// As os.path.join() does it.
std::string joined(llvm::StringRef Base, llvm::StringRef Path);

} // namespace everyflag::python

#endif
