#include "model/build/cmake/Commands.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace everyflag::cmake {

static const CommandTable &builtins() {
  static const CommandTable Table = [] {
    CommandTable Result;
    for (const auto Add :
         {addVariableCommands, addListCommands, addStringCommands,
          addFileCommands, addTemplateCommands, addProjectCommands,
          addProbeCommands, addTargetCommands, addPropertyCommands,
          addPackageCommands, addModuleCommands, addRocmCommands})
      Add(Result);
    return Result;
  }();
  return Table;
}

static bool isIgnoredName(StringRef Name) {
  static const llvm::StringSet<> Names{"add_dependencies",
                                       "add_feature_info",
                                       "add_file_dependencies",
                                       "add_test",
                                       "check_pie_supported",
                                       "cmake_pop_check_state",
                                       "cmake_print_properties",
                                       "cmake_print_variables",
                                       "cmake_push_check_state",
                                       "cmake_reset_check_state",
                                       "define_property",
                                       "doxygen_add_docs",
                                       "enable_testing",
                                       "export",
                                       "feature_summary",
                                       "fetchcontent_declare",
                                       "find_package_message",
                                       "fortrancinterface_header",
                                       "fortrancinterface_verify",
                                       "gtest_add_tests",
                                       "gtest_discover_tests",
                                       "include_regular_expression",
                                       "install_files",
                                       "install_programs",
                                       "install_targets",
                                       "link_directories",
                                       "make_directory",
                                       "mark_as_advanced",
                                       "set_package_properties",
                                       "set_tests_properties",
                                       "source_group",
                                       "target_link_directories",
                                       "variable_watch",
                                       "write_basic_package_version_file"};
  return Names.contains(Name) || Name.starts_with("cpack_");
}

bool isIgnored(const Command &C) {
  static constexpr std::array Chatter{
      "STATUS", "WARNING", "VERBOSE", "DEBUG", "AUTHOR_WARNING", "DEPRECATION"};
  return isIgnoredName(C.Name) ||
         (C.Name == "message" && !C.Arguments.empty() &&
          llvm::is_contained(Chatter, C.Arguments.front().Text));
}

bool isBuiltin(StringRef Name) {
  return builtins().contains(Name) || isIgnoredName(Name);
}

bool runBuiltin(Interpreter &I, StringRef Name, Operands Args) {
  const auto It = builtins().find(Name);
  if (It == builtins().end())
    return isIgnoredName(Name);
  It->second(I, Args);
  return true;
}

Handler eachCase(size_t Least, void (*Body)(Interpreter &, Words)) {
  return [=](Interpreter &I, Operands Args) {
    I.forEachCase(Args, [&](Words Texts) {
      if (Texts.size() >= Least)
        Body(I, Texts);
    });
  };
}

bool mentions(const Command &C, StringRef Word) {
  return llvm::any_of(C.Arguments,
                      [&](const Argument &A) {
                        return StringRef(A.Text).contains(Word);
                      }) ||
         llvm::any_of(C.Body, [&](const Command &Inner) {
           return mentions(Inner, Word);
         });
}

StringRef after(Words Args, StringRef Keyword) {
  const auto *It = llvm::find(Args, Keyword);
  return It == Args.end() || It + 1 == Args.end() ? StringRef() : It[1];
}

Sections::Sections(Reading &R, const Value &Args, ArrayRef<StringRef> Flags,
                   ArrayRef<StringRef> Single, ArrayRef<StringRef> Multiple) {
  // Where each keyword is the one that takes the next argument.
  std::vector<std::pair<StringRef, Cond>> Active{{"", Always}};
  const auto Switch = [&](StringRef To, Cond If) {
    for (auto &[Keyword, When] : Active)
      When = R.simplify(When - If);
    llvm::erase_if(Active, [](const auto &A) { return A.second.isFalse(); });
    const auto It =
        llvm::find_if(Active, [&](auto &A) { return A.first == To; });
    if (It == Active.end())
      Active.emplace_back(To, If);
    else
      It->second = R.simplify(It->second | If);
  };
  for (const Element &E : Args) {
    const bool IsFlag = llvm::is_contained(Flags, E.Text);
    if (IsFlag || llvm::is_contained(Single, E.Text) ||
        llvm::is_contained(Multiple, E.Text)) {
      Seen[E.Text] |= E.When;
      Switch(IsFlag ? StringRef() : E.Text, E.When);
      continue;
    }
    Cond Satisfied = Never;
    for (const auto &[Keyword, When] : Active) {
      const Cond Both = R.simplify(When & E.When);
      if (!Both.isFalse())
        Values[Keyword].push_back({Both, E.Text});
      if (llvm::is_contained(Single, Keyword))
        Satisfied |= Both;
    }
    if (!Satisfied.isFalse())
      Switch("", Satisfied);
  }
}

} // namespace everyflag::cmake
