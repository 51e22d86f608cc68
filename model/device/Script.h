// A function reduced to what can bear on the current device, as plain data that
// outlives the AST and can be joined across files. Replay.h runs it.
//
//   if (pick(job) > 0)          Call    t1 = pick(job)
//     cudaSetDevice(job.gpu);   Branch  t1 > 0
//                                 Call  cudaSetDevice(job.gpu)
//
// Each call is a step of its own, so that an expression has no effects.

#ifndef EVERYFLAG_MODEL_DEVICE_SCRIPT_H
#define EVERYFLAG_MODEL_DEVICE_SCRIPT_H

#include "model/build/BuildModel.h"
#include "model/device/ApiRoles.h"
#include <set>

namespace clang {
class ASTContext;
} // namespace clang

namespace everyflag {

/// An expression without calls; their results are in variables.
struct ScriptExpression {
  enum Form : uint8_t {
    Unknown,
    Number,
    Variable,
    This,
    Field,
    Element,
    Address,
    Target,
    Function,
    Operator
  };

  Form Is = Unknown;
  /// The number, the slot, the function's key or the operator.
  std::string Text = {};
  std::vector<ScriptExpression> Parts = {};
  /// Of a number that may be a device's.
  Place Where = {};
};

/// The field that holds how many elements a container has.
inline constexpr const char *SizeField = "size()";

struct Step {
  enum Form : uint8_t {
    /// Operands: the target and the value.
    Assign,
    /// The same, for the end of a container.
    Append,
    /// Gives its operand a new object, which Name destroys.
    Create,
    /// Operands: the result, the receiver and the arguments.
    Call,
    /// With a Name, it is the `&&` or the `||` that may skip its right side.
    Branch,
    /// Operands: the counter, its first value and its bound.
    Loop,
    /// Runs Body, and then destroys its operand however Body ends.
    Scope,
    Return,
    Break,
    Continue,
    /// The program or the path ends: exit, abort or throw.
    Stop,
    Goto,
    Label,
  };

  Form Is;
  Place Where = {};
  std::vector<ScriptExpression> Operands = {};
  /// A callee's own name, or a label.
  std::string Name = {};
  /// A callee's key; empty if it cannot be told, or is the system's.
  std::string Callee = {};
  ApiRole Api = {};
  /// A call of the system's, which can have no bearing on the device.
  bool IsHarmless = false;
  /// For a member that a constructor makes, its declaration.
  Place Member = {};
  std::vector<Step> Body = {}, Otherwise = {};
  /// Whether it is the way out of a macro that checks for an error.
  bool IsFailure = false;
  /// Whether it neither reaches a vendor's call nor leaves its block.
  bool OnlyComputes = false;
};

struct Script {
  enum Form : uint8_t { Plain, Constructor, Destructor, Lambda };

  std::string Key, Name, Class;
  Place Where;
  Form Is = Plain;
  std::vector<std::string> Parameters;
  /// The variables that end with it.
  std::set<std::string> Locals;
  std::vector<Step> Body;
  /// How many steps it has, inner ones too.
  size_t Size = 0;
};

struct Scripts {
  /// A function has several if its arms differ between configurations.
  std::map<std::string, std::vector<Script>> ByKey;
  /// For each field that holds an object by value, the fields of that object.
  std::map<std::string, std::vector<std::string>> NestedFields;

  void merge(Scripts Other);
  /// The longest of that key, or null.
  const Script *find(const std::string &Key) const;
};

/// Of the functions that have a body and are not in system headers.
Scripts writeScripts(clang::ASTContext &Context);

/// Visits each step, inner ones too.
void forEachStep(llvm::ArrayRef<Step> Steps,
                 llvm::function_ref<void(const Step &)> Visit);

} // namespace everyflag

#endif
