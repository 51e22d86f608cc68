// `everyflag lsp`: speaks the Language Server Protocol to an editor.
//
// The server itself holds only the open texts and the last findings. Each check
// and each question runs in a child process, which starts from the cache. So a
// crash costs one answer, stale work is ended by ending its process, and memory
// does not grow.

#include "model/support/Archive.h"
#include "model/support/Workers.h"
#include "tool/lsp/Diagnostics.h"
#include "tool/lsp/Queries.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/LSP/Transport.h"
#include <unistd.h>

namespace json = llvm::json;

namespace everyflag {
namespace {

/// Standard input, with something to do until a message comes.
class PatientInput : public lsp::JSONTransportInput {
public:
  explicit PatientInput(std::function<void()> AwaitInput)
      : AwaitInput(std::move(AwaitInput)) {
    // What a buffer has read ahead would not show as readable.
    std::setvbuf(stdin, nullptr, _IONBF, 0);
  }

  bool hasError() const override { return Stream.hasError(); }
  bool isEndOfInput() const override { return Stream.isEndOfInput(); }
  llvm::LogicalResult readDelimitedMessage(std::string &Json) override {
    return Stream.readDelimitedMessage(Json);
  }
  llvm::LogicalResult readStandardMessage(std::string &Json) override {
    AwaitInput();
    return Stream.readStandardMessage(Json);
  }

private:
  std::function<void()> AwaitInput;
  lsp::JSONTransportInputOverFile Stream{stdin};
};

json::Value parsed(llvm::StringRef Text) {
  return llvm::cantFail(json::parse(Text));
}

class Server {
public:
  explicit Server(Arguments Given) : Args(std::move(Given)) {
    Args.OnlyChangedFiles = Args.Deep;
    Handler.method("initialize", this, &Server::initialize);
    Handler.method("shutdown", this, &Server::shutDown);
    Handler.notification("textDocument/didOpen", this, &Server::open);
    Handler.notification("textDocument/didChange", this, &Server::change);
    Handler.notification("textDocument/didClose", this, &Server::close);
    Handler.method("textDocument/codeAction", this, &Server::codeActions);
    Handler.method("textDocument/hover", this, &Server::hover);
    Handler.method("textDocument/definition", this, &Server::definitions);
    Handler.method("textDocument/inlayHint", this, &Server::hints);
  }

  /// Whether the editor asked it to shut down before it went away.
  bool run() {
    llvm::consumeError(Transport.run(Handler));
    callOff();
    return IsShutDown;
  }

private:
  using Reply = lsp::Callback<json::Value>;

  void initialize(const lsp::NoParams & /*Unused*/, Reply Send) {
    Send(json::Object{
        {"serverInfo",
         json::Object{{"name", "everyflag"}, {"version", EVERYFLAG_VERSION}}},
        {"capabilities",
         json::Object{
             {"textDocumentSync",
              json::Object{{"openClose", true},
                           {"change", static_cast<int>(
                                          lsp::TextDocumentSyncKind::Full)}}},
             {"codeActionProvider", true},
             {"hoverProvider", true},
             {"definitionProvider", true},
             {"inlayHintProvider", true}}}});
  }
  void shutDown(const lsp::NoParams & /*Unused*/, Reply Send) {
    IsShutDown = true;
    callOff();
    Send(nullptr);
  }

  void open(const lsp::DidOpenTextDocumentParams &Opened) {
    Open.set(Opened.textDocument.uri, Opened.textDocument.text);
    startOver();
  }
  void change(const lsp::DidChangeTextDocumentParams &Changed) {
    if (Changed.contentChanges.empty())
      return;
    Open.set(Changed.textDocument.uri, Changed.contentChanges.back().text);
    startOver();
  }
  void close(const lsp::DidCloseTextDocumentParams &Closed) {
    Open.close(Closed.textDocument.uri);
    startOver();
  }

  void callOff() {
    ++Revision;
    Jobs.cancel();
    State = Activity::Idle;
  }
  void startOver() {
    callOff();
    State = Activity::Due;
    // Their offsets are those of the old text.
    for (EditorReport::OfFile &Each : llvm::make_second_range(Last.Files))
      Each.Fixes.clear();
  }

  void awaitInput() {
    // A check starts in a pause of the typing, and the disk is looked at
    // between checks.
    constexpr int PauseMilliseconds = 50, RestMilliseconds = 1000;
    while (!Jobs.listen(STDIN_FILENO, State == Activity::Due
                                          ? PauseMilliseconds
                                          : RestMilliseconds))
      if (State == Activity::Due)
        check();
      else if (State == Activity::Idle && !IsShutDown &&
               stampOf(Last.Watched) != Last.Stamp)
        startOver();
  }

  void check() {
    State = Activity::Checking;
    Jobs.start([&] { return pack(diagnose(Open, Args)); },
               [this, Of = Revision](const std::optional<std::string> &Bytes) {
                 if (Of != Revision)
                   return;
                 State = Activity::Idle;
                 publish(Bytes ? Unpacker(*Bytes).next<EditorReport>()
                               : EditorReport{.Files = {},
                                              .Failures = {"the check crashed"},
                                              .Watched = Last.Watched,
                                              .Stamp = stampOf(Last.Watched)});
               });
  }

  void publish(EditorReport New) {
    std::set<std::string> Uris;
    for (const EditorReport *Each : {&Last, &New})
      for (const auto &Entry : Each->Files)
        Uris.insert(Entry.first);
    for (const auto &Project : Open.byProject())
      for (const std::string &Path : Project.second)
        Uris.insert(Open.uriOf(Path));
    for (const std::string &Uri : Uris) {
      json::Array List;
      if (const auto It = New.Files.find(Uri); It != New.Files.end())
        llvm::transform(It->second.Diagnostics, std::back_inserter(List),
                        parsed);
      Transport.notify(
          "textDocument/publishDiagnostics",
          json::Object{{"uri", Uri}, {"diagnostics", std::move(List)}});
    }
    for (const std::string &Failure : New.Failures)
      if (!llvm::is_contained(Last.Failures, Failure))
        Transport.notify(
            "window/showMessage",
            json::Object{{"type", static_cast<int>(lsp::MessageType::Warning)},
                         {"message", "everyflag: " + Failure}});
    Last = std::move(New);
  }

  void codeActions(const lsp::CodeActionParams &Asked, Reply Send) {
    json::Array Result;
    if (const auto It = Last.Files.find(Asked.textDocument.uri.uri().str());
        It != Last.Files.end())
      for (const std::string &Text : It->second.Fixes) {
        json::Value Action = parsed(Text);
        const auto Mended =
            llvm::cantFail(lsp::MessageHandler::parse<lsp::Diagnostic>(
                Action.getAsObject()->getArray("diagnostics")->front(),
                "a fix's", "finding"));
        if (Mended.range.start.line <= Asked.range.end.line &&
            Asked.range.start.line <= Mended.range.end.line)
          Result.push_back(std::move(Action));
      }
    Send(std::move(Result));
  }

  void hover(const lsp::TextDocumentPositionParams &Asked, Reply Send) {
    ask(Asked.textDocument.uri, std::move(Send),
        [&](Queries &Q) { return Q.hover(Asked.position); });
  }
  void definitions(const lsp::TextDocumentPositionParams &Asked, Reply Send) {
    ask(Asked.textDocument.uri, std::move(Send),
        [&](Queries &Q) { return Q.definitions(Asked.position); });
  }
  void hints(const lsp::InlayHintsParams &Asked, Reply Send) {
    ask(Asked.textDocument.uri, std::move(Send),
        [&](Queries &Q) { return Q.hints(Asked.range); });
  }

  /// Why a project cannot be read is said with the findings, so here the answer
  /// is only null.
  void ask(const lsp::URIForFile &Uri, Reply Send,
           llvm::function_ref<json::Value(Queries &)> Question) {
    Jobs.start(
        [&] {
          auto Index = llvm::expectedToOptional(
              Queries::about(Buffers::pathOf(Uri), Open, Args));
          return llvm::formatv("{0}", Index ? Question(*Index) : nullptr).str();
        },
        [this, Of = Revision, Send = std::make_shared<Reply>(std::move(Send))](
            const std::optional<std::string> &Text) {
          if (Of != Revision)
            (*Send)(llvm::make_error<lsp::LSPError>(
                "the text has changed", lsp::ErrorCode::ContentModified));
          else
            (*Send)(parsed(Text.value_or("null")));
        });
  }

  static constexpr unsigned MostJobs = 8;

  Arguments Args;
  Buffers Open;
  EditorReport Last;
  /// Counts the changes, to tell a stale result.
  uint64_t Revision = 0;
  enum class Activity : uint8_t { Idle, Due, Checking } State = Activity::Idle;
  bool IsShutDown = false;
  lsp::JSONTransport Transport{
      std::make_unique<PatientInput>([this] { awaitInput(); }), llvm::outs()};
  lsp::MessageHandler Handler{Transport};
  JobSlots Slots{MostJobs};
  Workers Jobs{Slots};
};

} // namespace

llvm::Expected<ExitCode> runLanguageServer(const Arguments &Args) {
  if (auto Checks = selectChecks(Args.Checks); !Checks)
    return Checks.takeError();
  // The protocol asks for status 1 after an exit with no shutdown.
  return Server(Args).run() ? Clean : FoundFaults;
}

} // namespace everyflag
