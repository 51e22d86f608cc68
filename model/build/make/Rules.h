// The rules of a makefile.

#ifndef EVERYFLAG_MODEL_BUILD_MAKE_RULES_H
#define EVERYFLAG_MODEL_BUILD_MAKE_RULES_H

#include "model/build/BuildModel.h"

namespace everyflag::make {

struct RecipeLine {
  Cond When;
  std::string Text;
  Place Where;
};

using Recipe = std::vector<RecipeLine>;

/// A rule for one target, or for one pattern.
struct Rule {
  Cond When;
  std::string Target;
  Value Prerequisites, OrderOnly;
  /// Shared by all the targets on the rule's line.
  std::shared_ptr<Recipe> Commands;
  std::string Stem;
  bool BuiltIn = false;
};

/// `target: NAME += text`
struct TargetAssignment {
  Cond When;
  std::string Pattern, Name, Operator, Text;
};

struct Rules {
  std::map<std::string, std::vector<Rule>> Explicit;
  std::vector<Rule> Patterns;
  std::vector<TargetAssignment> Assignments;
  /// The first target.
  Value DefaultGoal;
  /// The folders that `vpath` names.
  Value SearchPath;
};

} // namespace everyflag::make

#endif
