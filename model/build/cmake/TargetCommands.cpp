// Commands that make targets and give them sources and flags.

#include "model/build/cmake/Commands.h"

using llvm::StringRef;

namespace everyflag::cmake {

static Value absolutePaths(Interpreter &I, Value Paths) {
  // The pieces of a generator expression that spans elements stay as they are.
  size_t Depth = 0;
  for (Element &E : Paths) {
    const StringRef Text = E.Text;
    const size_t Opened = Depth + Text.count("$<");
    const size_t After = Opened - std::min(Opened, Text.count('>'));
    if (Depth == 0)
      E.Text = Interpreter::absolute(Text, I.sourceFolder());
    Depth = After;
  }
  return Paths;
}

static Value libraryType(Interpreter &I, const Sections &Parts) {
  Value Result;
  for (const std::string Kind :
       {"STATIC", "SHARED", "MODULE", "OBJECT", "INTERFACE", "UNKNOWN"})
    appendUnder(Result, literal(Kind + "_LIBRARY"), Parts.has(Kind));
  if (const Cond Plain = I.R.simplify(!present(Result)); !Plain.isFalse())
    appendUnder(Result,
                either(I.isTrue(I.Vars.get("BUILD_SHARED_LIBS")),
                       "SHARED_LIBRARY", "STATIC_LIBRARY"),
                Plain);
  return Result;
}

/// \p Language, if any, is what the command compiles `.cu` files as.
static Handler addTarget(bool Compiles, StringRef Language = "") {
  return [=](Interpreter &I, Operands Args) {
    I.forEachCase(Args.take_front(), [&](Words Names) {
      if (Names.empty())
        return;
      Reading &R = I.R;
      const Sections Parts(R, flatten(Args.drop_front()),
                           {"STATIC", "SHARED", "MODULE", "OBJECT", "INTERFACE",
                            "UNKNOWN", "IMPORTED", "GLOBAL", "WIN32",
                            "MACOSX_BUNDLE", "EXCLUDE_FROM_ALL"},
                           {"ALIAS"},
                           {"OPTIONS", "HIPCC_OPTIONS", "HCC_OPTIONS",
                            "CLANG_OPTIONS", "NVCC_OPTIONS"});
      Target &T = I.Project.add(Names[0], R.Here, R.Path);
      T.Exists |= R.Path;
      if (!Compiles)
        return;
      const Cond Virtual =
          Parts.has("INTERFACE") | Parts.has("IMPORTED") | Parts.has("ALIAS");
      T.Compiles |= R.Path - Virtual;
      const auto Add = [&](StringRef Property, const Value &Items) {
        appendUnder(T.Own[Property], Items, R.Path);
      };
      Add("SOURCES", Parts[""]);
      Add("ALIASED_TARGET", Parts["ALIAS"]);
      Add("IMPORTED", either(Parts.has("IMPORTED"), "TRUE", ""));
      Add("TYPE", StringRef(I.Current->Name).ends_with("executable")
                      ? literal("EXECUTABLE")
                      : libraryType(I, Parts));
      Add("LINK_OPTIONS", I.Project.Folder->Own.lookup("LINK_OPTIONS"));
      Add("COMPILE_OPTIONS", I.Project.Folder->Own.lookup("COMPILE_OPTIONS"));
      Add("GPU_OPTIONS", Parts["OPTIONS"]);
      Add("GPU_OPTIONS", Parts["HIPCC_OPTIONS"]);
      Add("LINK_LIBRARIES", I.Project.Folder->Own.lookup("LINK_LIBRARIES"));
      Add("GPU_LANGUAGE", literal(Language));
      for (const std::string Property :
           {"COMPILE_WARNING_AS_ERROR", "CXX_STANDARD", "CUDA_STANDARD",
            "HIP_STANDARD", "CUDA_RUNTIME_LIBRARY", "CUDA_ARCHITECTURES"})
        Add(Property, I.Vars.get("CMAKE_" + Property));
    });
  };
}

/// The base folders of a set of headers are include folders. By default that is
/// the current one.
static void addFileSets(Interpreter &I, Target &T, const Value &Words) {
  struct FileSet {
    StringRef Scope;
    Cond When;
    bool OfHeaders = false;
    Value Bases = {};
  };
  std::vector<FileSet> Sets;
  StringRef Scope, Keyword;
  for (const Element &E : Words)
    if (llvm::is_contained({"PUBLIC", "PRIVATE", "INTERFACE"}, E.Text))
      Scope = Keyword = E.Text;
    else if (E.Text == "FILE_SET")
      Sets.push_back({Scope, E.When});
    else if (llvm::is_contained({"TYPE", "BASE_DIRS", "FILES"}, E.Text))
      Keyword = E.Text;
    else if (!Sets.empty() && E.Text == "HEADERS")
      Sets.back().OfHeaders = true;
    else if (!Sets.empty() && Keyword == "BASE_DIRS" &&
             (&E)[-1].Text != "FILE_SET")
      Sets.back().Bases.push_back(E);
  for (const FileSet &Set :
       llvm::make_filter_range(Sets, std::mem_fn(&FileSet::OfHeaders))) {
    const Value Folders =
        absolutePaths(I, Set.Bases.empty() ? literal(".") : Set.Bases);
    if (Set.Scope != "INTERFACE")
      appendUnder(T.Own["INCLUDE_DIRECTORIES"], Folders, I.R.Path & Set.When);
    if (Set.Scope != "PRIVATE")
      appendUnder(T.Own["INTERFACE_INCLUDE_DIRECTORIES"], Folders,
                  I.R.Path & Set.When);
  }
}

/// A command that adds to \p Property and to its INTERFACE_ twin.
static Handler addToTarget(StringRef Property, bool ArePaths = false) {
  return [=](Interpreter &I, Operands Args) {
    I.forEachCase(Args.take_front(), [&](Words Names) {
      Target *T = Names.empty() ? nullptr : I.Project.find(Names[0]);
      if (!T)
        return;
      Value Rest = flatten(Args.drop_front());
      const bool InFront = llvm::is_contained(Rest, Element{Always, "BEFORE"});
      llvm::erase_if(Rest, [](const Element &E) {
        return llvm::is_contained({"SYSTEM", "BEFORE", "AFTER"}, E.Text);
      });
      if (Property == "SOURCES")
        addFileSets(I, *T, Rest);
      const Sections Parts(I.R, Rest, {}, {},
                           {"PUBLIC", "PRIVATE", "INTERFACE", "LINK_PUBLIC",
                            "LINK_PRIVATE", "FILE_SET"});
      for (const StringRef Scope : {"", "PUBLIC", "LINK_PUBLIC", "PRIVATE",
                                    "LINK_PRIVATE", "INTERFACE"}) {
        const Value Items = under(
            ArePaths ? absolutePaths(I, Parts[Scope]) : Parts[Scope], I.R.Path);
        const auto AddTo = [&](Value &List) {
          List.insert(InFront ? List.begin() : List.end(), Items.begin(),
                      Items.end());
        };
        if (Scope != "INTERFACE")
          AddTo(T->Own[Property]);
        if (!Scope.ends_with("PRIVATE"))
          AddTo(T->Own["INTERFACE_" + Property.str()]);
      }
    });
  };
}

static Handler addToFolder(StringRef Property) {
  return [=](Interpreter &I, Operands Args) {
    appendUnder(I.Project.Folder->Own[Property], flatten(Args), I.R.Path);
  };
}

static void includeDirectories(Interpreter &I, Operands Args) {
  const Sections Parts(I.R, flatten(Args), {"SYSTEM", "BEFORE", "AFTER"}, {},
                       {});
  const Value New = under(absolutePaths(I, Parts[""]), I.R.Path);
  Value &Folders = I.Project.Folder->Own["INCLUDE_DIRECTORIES"];
  const Cond InFront =
      Parts.has("BEFORE") |
      (I.isTrue(I.Vars.get("CMAKE_INCLUDE_DIRECTORIES_BEFORE")) -
       Parts.has("AFTER"));
  Folders.insert(InFront.isTrue() ? Folders.begin() : Folders.end(),
                 New.begin(), New.end());
}

static void removeDefinitions(Interpreter &I, Operands Args) {
  const Value Removed = under(flatten(Args), I.R.Path);
  Value &Definitions = I.Project.Folder->Own["DEFINITIONS"];
  Definitions = filter(Definitions, [&](StringRef Text) {
    return !anyElement(Removed,
                       [&](StringRef Gone) { return Cond(Gone == Text); });
  });
}

void addTargetCommands(CommandTable &Table) {
  for (const std::string Kind : {"library", "executable"}) {
    Table["add_" + Kind] = addTarget(true);
    Table["cuda_add_" + Kind] = addTarget(true, "CUDA");
    Table["hip_add_" + Kind] = addTarget(true, "HIP");
  }
  Table["add_custom_target"] = addTarget(false);
  Table["target_sources"] = addToTarget("SOURCES", true);
  Table["target_include_directories"] =
      addToTarget("INCLUDE_DIRECTORIES", true);
  Table["target_precompile_headers"] = addToTarget("PRECOMPILE_HEADERS", true);
  Table["target_compile_definitions"] = addToTarget("COMPILE_DEFINITIONS");
  Table["target_compile_options"] = addToTarget("COMPILE_OPTIONS");
  Table["target_compile_features"] = addToTarget("COMPILE_FEATURES");
  Table["target_link_libraries"] = addToTarget("LINK_LIBRARIES");
  Table["target_link_options"] = addToTarget("LINK_OPTIONS");
  Table["add_link_options"] = addToFolder("LINK_OPTIONS");
  Table["add_custom_command"] = followTranslation;
  Table["include_directories"] = Table["cuda_include_directories"] =
      includeDirectories;
  Table["add_definitions"] = addToFolder("DEFINITIONS");
  Table["remove_definitions"] = removeDefinitions;
  Table["add_compile_definitions"] = addToFolder("COMPILE_DEFINITIONS");
  Table["add_compile_options"] = addToFolder("COMPILE_OPTIONS");
  Table["link_libraries"] = addToFolder("LINK_LIBRARIES");
}

} // namespace everyflag::cmake
