#include "model/verify/Parse.h"

#include "model/support/Installation.h"
#include "model/support/StandardHeaders.h"
#include "model/support/Tree.h"
#include "model/verify/ast/NameUses.h"
#include "model/verify/ast/StandInTypes.h"
#include "model/verify/slice/Slice.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Decl.h"
#include "clang/AST/DeclGroup.h"
#include "clang/AST/DeclLookups.h"
#include "clang/Basic/Stack.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Parse/Parser.h"
#include "clang/Sema/EnterExpressionEvaluationContext.h"
#include "clang/Sema/SemaConsumer.h"
#include "clang/Serialization/ASTWriter.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/VirtualFileSystem.h"

using llvm::StringRef;
namespace vfs = llvm::vfs;

namespace everyflag {
namespace {

constexpr llvm::StringLiteral PreamblePath = "/everyflag-sdk/preamble.pch";

/// A missing include would otherwise end template instantiation.
class SkipMissing : public clang::PPCallbacks {
public:
  explicit SkipMissing(ParseResult &Out) : Out(Out) {}

  bool FileNotFound(StringRef Spelling) override {
    Out.LacksStandardHeaders |= Spelling == "cstdlib" || Spelling == "stdlib.h";
    return true;
  }

private:
  ParseResult &Out;
};

using Inspector = llvm::function_ref<void(clang::ASTContext &)>;

class Consumer : public clang::SemaConsumer {
public:
  Consumer(const ParseInput &Input, Inspector Inspect,
           const std::optional<Slice> &Part, ParseResult &Out)
      : Input(Input), Inspect(Inspect), Part(Part), Out(Out) {}

  void InitializeSema(clang::Sema &Semantics) override {
    standInFor(Input, Semantics);
    // run() gives each parse such a client.
    static_cast<ErrorCollector *>(Semantics.getDiagnostics().getClient())
        ->Semantics = &Semantics;
  }

  bool shouldSkipFunctionBody(clang::Decl *D) override {
    const clang::SourceManager &Sources = D->getASTContext().getSourceManager();
    const clang::SourceLocation At = Sources.getExpansionLoc(D->getLocation());
    if (Sources.isInSystemHeader(At))
      return true;
    if (Part && !Part->WithoutBody.contains(D->getLocation()))
      return false;
    const std::string Path = Input.realPath(pathOf(Sources, At));
    if (!Part && mayNeedBody(*D, Path))
      return false;
    const uint32_t Offset = Sources.getFileOffset(At);
    Out.LeftOut[Path].emplace_back(Offset, Offset);
    return true;
  }

  /// Clang also reports each function that it has instantiated here.
  bool HandleTopLevelDecl(clang::DeclGroupRef Group) override {
    constexpr unsigned MaxInstances = 2;
    for (clang::Decl *D : Group) {
      const auto *Function = llvm::dyn_cast<clang::FunctionDecl>(D);
      if (Input.WithTemplates || !Function ||
          Function->getTemplateSpecializationKind() !=
              clang::TSK_ExplicitInstantiationDefinition)
        continue;
      // Other code needs the bodies of these to be understood.
      if (clang::FunctionDecl *Pattern =
              Function->getTemplateInstantiationPattern();
          Pattern && !Pattern->isConstexpr() &&
          !Pattern->getReturnType()->getContainedDeducedType() &&
          ++Instances[Pattern] == MaxInstances)
        Pattern->setHasSkippedBody();
    }
    return true;
  }

  void HandleTranslationUnit(clang::ASTContext &Context) override {
    std::vector<clang::Decl *> Own;
    llvm::copy_if(Context.getTranslationUnitDecl()->noload_decls(),
                  std::back_inserter(Own),
                  [](const clang::Decl *D) { return !D->isFromASTFile(); });
    Context.setTraversalScope(Own);
    Inspect(Context);
  }

private:
  /// In a unit that is not cut into declarations, it goes by files.
  bool mayNeedBody(const clang::Decl &D, const std::string &Path) const {
    const auto Focused = Input.Focus.lower_bound({Path, 0});
    return Input.WithBodies.contains(Path) ||
           Input.WithCalledBodies.contains(Path) || !Input.Sought.empty() ||
           (Focused != Input.Focus.end() &&
            (Focused->first.first == Path || Path == Input.Main)) ||
           (Input.WithTemplates && D.isTemplated());
  }

  const ParseInput &Input;
  Inspector Inspect;
  const std::optional<Slice> &Part;
  ParseResult &Out;
  llvm::DenseMap<const clang::FunctionDecl *, unsigned> Instances;
};

class Action : public clang::ASTFrontendAction {
public:
  Action(const ParseInput &Input, Inspector Inspect, ParseResult &Out)
      : Input(Input), Inspect(Inspect), Out(Out) {}

protected:
  std::unique_ptr<clang::ASTConsumer>
  CreateASTConsumer(clang::CompilerInstance &Compiler, StringRef) override {
    Compiler.getFrontendOpts().SkipFunctionBodies = true;
    Compiler.getFrontendOpts().DisableFree = true;
    Compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<SkipMissing>(Out));
    return std::make_unique<Consumer>(Input, Inspect, Part, Out);
  }
  /// The identifiers of the preamble are known only now.
  void ExecuteAction() override {
    clang::CompilerInstance &Compiler = getCompilerInstance();
    NameWatcher Names(Input, Compiler.getPreprocessor());
    Compiler.createSema(getTranslationUnitKind(), nullptr);
    clang::Sema &Semantics = Compiler.getSema();
    clang::Preprocessor &Lexer = Compiler.getPreprocessor();
    clang::Parser Reader(Lexer, Semantics, /*SkipFunctionBodies=*/true);
    Lexer.EnterMainSourceFile();
    if (auto *Preamble = Compiler.getASTContext().getExternalSource())
      Preamble->StartTranslationUnit(&Compiler.getASTConsumer());
    Reader.Initialize();
    // Clang's wrapper of <complex> has pragmas that take effect as they are
    // lexed, so that header must not be lexed ahead.
    if (Reader.getCurToken().isNot(clang::tok::eof) &&
        (!Compiler.getLangOpts().CUDA ||
         Compiler.getASTContext().getExternalSource()))
      feedSlice(Reader.getCurToken(), Lexer);
    const clang::EnterExpressionEvaluationContext Evaluated(
        Semantics,
        clang::Sema::ExpressionEvaluationContext::PotentiallyEvaluated);
    clang::Parser::DeclGroupPtrTy Group;
    clang::Sema::ModuleImportState Imports{};
    for (bool AtEnd = Reader.ParseFirstTopLevelDecl(Group, Imports); !AtEnd;
         AtEnd = Reader.ParseTopLevelDecl(Group, Imports))
      if (Group)
        Compiler.getASTConsumer().HandleTopLevelDecl(Group.get());
    Compiler.getASTConsumer().HandleTranslationUnit(Compiler.getASTContext());
    Out.Fates = Names.finish(Compiler.getASTContext());
    Out.Work =
        workOf(Lexer.getTokenCount(),
               Compiler.getASTContext().getAllocator().getBytesAllocated());
  }

private:
  static uint64_t workOf(uint64_t Tokens, uint64_t BytesOfTree) {
    constexpr uint64_t ToStart = 20, TokensInOne = 4000, BytesInOne = 55000;
    return ToStart + (Tokens / TokensInOne) + (BytesOfTree / BytesInOne);
  }

  /// Lexes the rest of the unit, and puts back the part of it that is needed.
  void feedSlice(const clang::Token &First, clang::Preprocessor &Lexer) {
    // The parser looks ahead, and there is nothing after these.
    constexpr size_t Ends = 16;
    Fed = {First};
    while (Fed.back().isNot(clang::tok::eof))
      Lexer.Lex(Fed.emplace_back());
    const clang::Token End = Fed.back();
    Fed.pop_back();
    Part = sliceOf(Fed, Input, Lexer);
    if (Part) {
      Fed = std::move(Part->Kept);
      Out.LeftOut = std::move(Part->LeftOut);
    }
    Fed.insert(Fed.end(), Ends, End);
    Lexer.EnterTokenStream(llvm::ArrayRef(Fed).drop_front(),
                           /*DisableMacroExpansion=*/true, /*IsReinject=*/true);
  }

  const ParseInput &Input;
  Inspector Inspect;
  ParseResult &Out;
  std::optional<Slice> Part;
  std::vector<clang::Token> Fed;
};

class Precompile : public clang::ASTFrontendAction {
public:
  explicit Precompile(std::shared_ptr<clang::PCHBuffer> Out)
      : Out(std::move(Out)) {}

protected:
  clang::TranslationUnitKind getTranslationUnitKind() override {
    return clang::TU_Prefix;
  }
  std::unique_ptr<clang::ASTConsumer>
  CreateASTConsumer(clang::CompilerInstance &Compiler, StringRef) override {
    Compiler.getFrontendOpts().SkipFunctionBodies = true;
    Compiler.getLangOpts().CompilingPCH = true;
    return std::make_unique<clang::PCHGenerator>(
        Compiler.getPreprocessor(), Compiler.getModuleCache(), PreamblePath, "",
        Out, Compiler.getCodeGenOpts(),
        llvm::ArrayRef<std::shared_ptr<clang::ModuleFileExtension>>());
  }

private:
  std::shared_ptr<clang::PCHBuffer> Out;
};

/// The machine's headers, and none of its other files.
class SystemHeaders : public vfs::ProxyFileSystem {
public:
  explicit SystemHeaders(const ParseInput &Input)
      : ProxyFileSystem(vfs::createPhysicalFileSystem()), Input(Input) {}

  /// Until this is called, the driver may look for the compiler's folders.
  void allowOnly(const clang::HeaderSearchOptions &Search) {
    Folders = {libraryFolder()};
    for (const auto &Entry : Search.UserEntries)
      if (Entry.Group > clang::frontend::Angled)
        Folders.push_back(joinPath("/", Entry.Path));
  }

  llvm::ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const llvm::Twine &Path) override {
    const std::string File = joinPath("/", Path.str());
    const auto Has = [&](StringRef Folder) { return isWithin(Folder, File); };
    // The project's own files are there only as the input has them.
    if ((Has(Input.Root) && llvm::none_of(Input.ThirdParty, Has) &&
         !Has(libraryFolder()) && !standardHeaders().contains(File)) ||
        (!Folders.empty() && llvm::none_of(Folders, Has)))
      return std::make_error_code(std::errc::no_such_file_or_directory);
    return ProxyFileSystem::openFileForRead(Path);
  }

private:
  const ParseInput &Input;
  std::vector<std::string> Folders;
};

class Confined : public clang::WrapperFrontendAction {
public:
  Confined(std::unique_ptr<clang::FrontendAction> Job, SystemHeaders &Machine)
      : WrapperFrontendAction(std::move(Job)), Machine(Machine) {}

protected:
  bool PrepareToExecuteAction(clang::CompilerInstance &Compiler) override {
    Machine.allowOnly(Compiler.getHeaderSearchOpts());
    return WrapperFrontendAction::PrepareToExecuteAction(Compiler);
  }

private:
  SystemHeaders &Machine;
};

llvm::IntrusiveRefCntPtr<vfs::FileSystem> fileSystemOf(const ParseInput &Input,
                                                       StringRef Preamble,
                                                       SystemHeaders &Machine) {
  const auto Memory = llvm::makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  auto Both = llvm::makeIntrusiveRefCnt<vfs::OverlayFileSystem>(&Machine);
  Both->pushOverlay(Memory);
  for (const auto &[Path, Text] : Input.Files)
    Memory->addFile(Path, 0, llvm::MemoryBuffer::getMemBuffer(Text));
  for (const auto &[Path, Target] : Input.Links)
    Memory->addHardLink(Path, Target);
  Memory->addFile(PreamblePath, 0,
                  llvm::MemoryBuffer::getMemBuffer(Preamble, "", false));
  return Both;
}

void run(const ParseInput &Input, StringRef Preamble,
         std::unique_ptr<clang::FrontendAction> Job, ParseResult &Result) {
  std::vector<std::string> Command{"clang",
                                   "-fsyntax-only",
                                   "-ferror-limit=0",
                                   "-fno-spell-checking",
                                   "-fno-caret-diagnostics",
                                   "-resource-dir",
                                   libraryFolder() + "/clang"};
  llvm::append_range(Command, standardHeaders().flags());
  for (const std::string &Warning : Input.FatalWarnings)
    Command.push_back("-W" + Warning);
  if (Input.FatalWarnings.empty() || !Input.WithWarnings)
    Command.emplace_back("-w");
  llvm::append_range(Command, Input.Language);
  if (!Preamble.empty())
    llvm::append_values(Command, "-Xclang", "-include-pch", "-Xclang",
                        PreamblePath.str());
  llvm::append_range(Command, Input.Arguments);
  llvm::append_values(Command, "-include",
                      llvm::is_contained(Input.Language, "c") ? "stdlib.h"
                                                              : "cstdlib",
                      Input.Main);
  clang::noteBottomOfStack();
  const auto Machine = llvm::makeIntrusiveRefCnt<SystemHeaders>(Input);
  const auto Files = llvm::makeIntrusiveRefCnt<clang::FileManager>(
      clang::FileSystemOptions(), fileSystemOf(Input, Preamble, *Machine));
  ErrorCollector Errors(Result.Errors, Input.FatalWarnings);
  clang::tooling::ToolInvocation Invocation(
      Command, std::make_unique<Confined>(std::move(Job), *Machine),
      Files.get());
  Invocation.setDiagnosticConsumer(&Errors);
  Invocation.run();
}

} // namespace

std::string precompile(const ParseInput &Input) {
  const auto Buffer = std::make_shared<clang::PCHBuffer>();
  ParseResult Result;
  run(Input, "", std::make_unique<Precompile>(Buffer), Result);
  return Buffer->IsComplete
             ? std::string(Buffer->Data.begin(), Buffer->Data.end())
             : "";
}

/// Loads \p Preamble, which was made from \p Input, into an empty unit.
static ParseResult parseNothing(ParseInput Input, StringRef Preamble,
                                Inspector Inspect) {
  Input.Main += ".empty";
  Input.Files[Input.Main] = "";
  ParseResult Result;
  run(Input, Preamble, std::make_unique<Action>(Input, Inspect, Result),
      Result);
  return Result;
}

bool isCurrent(StringRef Preamble, ParseInput Input) {
  llvm::append_values(Input.Arguments, "-Xclang",
                      "-fmodules-validate-system-headers");
  bool Parsed = false;
  return parseNothing(std::move(Input), Preamble,
                      [&](clang::ASTContext &) { Parsed = true; })
             .Errors.empty() &&
         Parsed;
}

llvm::StringSet<> globalsOf(StringRef Preamble, ParseInput Input) {
  llvm::StringSet<> Names;
  parseNothing(std::move(Input), Preamble, [&](clang::ASTContext &Context) {
    const auto All = Context.getTranslationUnitDecl()->lookups();
    for (auto It = All.begin(); It != All.end(); ++It)
      Names.insert(It.getLookupName().getAsString());
  });
  return Names;
}

ParseResult parse(const ParseInput &Input, StringRef Preamble) {
  ParseResult Result;
  // Without a tree there is no answer, whatever kept Clang from making one.
  Result.Crashed = true;
  const auto Extract = [&](clang::ASTContext &Tree) {
    Result.Crashed = false;
    for (const Extractor &Each : Input.Extractors)
      Result.Extracted[Each.Name.str()] = Each.Run(Tree);
  };
  run(Input, Preamble, std::make_unique<Action>(Input, Extract, Result),
      Result);
  for (CompileError &E : Result.Errors)
    E.File = Input.realPath(E.File);
  return Result;
}

} // namespace everyflag
