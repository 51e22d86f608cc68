// CMake's grammar: a file as nested blocks of commands.

#ifndef EVERYFLAG_MODEL_BUILD_CMAKE_SYNTAX_H
#define EVERYFLAG_MODEL_BUILD_CMAKE_SYNTAX_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace everyflag::cmake {

struct Argument {
  enum Form : uint8_t { Unquoted, Quoted, Bracket };
  Form Kind;
  /// As written, without the delimiters.
  std::string Text;
};

struct Command {
  /// In lower case.
  std::string Name;
  std::vector<Argument> Arguments;
  unsigned Line = 0;
  /// What a block holds. That of an `if` is its arms, each with its own body.
  std::vector<Command> Body = {};
};

struct SyntaxError {
  unsigned Line;
  std::string Message;
};

struct ParsedFile {
  std::vector<Command> Commands;
  std::optional<SyntaxError> Error;
};

ParsedFile parse(llvm::StringRef Text);

} // namespace everyflag::cmake

#endif
