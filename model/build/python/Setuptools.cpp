#include "model/build/python/Interpreter.h"
#include "model/build/python/Pip.h"
#include "model/build/python/System.h"

using llvm::StringRef;

namespace everyflag::python {
namespace {

/// The code behind a `raise` is read too, and may make no sense there.
void dropRefusedDoubts(Reading &R) {
  Cond Valid = Always;
  for (const Constraint &C : R.Model.Constraints)
    Valid = Valid - C.Refused;
  if (R.S.possible(Valid))
    llvm::erase_if(R.Model.Unread, [&](const Uncertainty &U) {
      return !R.S.possible(U.When, Valid);
    });
}

class SetuptoolsSystem : public PipSystem {
public:
  SetuptoolsSystem()
      : PipSystem({.Name = "setuptools",
                   .TopFiles = {"setup.py"},
                   .MacroVariables = {"CPPFLAGS", "NVCC_APPEND_FLAGS",
                                      "HIPCC_COMPILE_FLAGS_APPEND"},
                   .AlsoForPackaging = true,
                   .BuildsInPlace = true}) {}

  bool startsProject(StringRef Text) const override {
    return Text.contains("ext_modules") || Text.contains("Extension");
  }

  bool standsAlone(StringRef Text, bool /*AtRoot*/) const override {
    return startsProject(Text);
  }

  void read(Reading &R) const override {
    Interpreter I(R);
    I.runModule(R.Model.File, "__main__");
    if (!I.CallsSetup && whereTouched(R.Model.Unread, Facts::Sources).isFalse())
      R.skip("no call of setuptools' setup() is found", Facts::Sources);
    dropRefusedDoubts(R);
  }

private:
  StringRef backEnd() const override { return "setuptools"; }
};

} // namespace

const BuildSystem &setuptools() {
  static const SetuptoolsSystem System;
  return System;
}

} // namespace everyflag::python
