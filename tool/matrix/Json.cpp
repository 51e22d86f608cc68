#include "tool/JsonText.h"
#include "tool/matrix/MatrixReport.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::StringRef;
namespace json = llvm::json;

namespace everyflag {

static constexpr int64_t FormatVersion = 1;

static void printValues(json::OStream &J, StringRef Key,
                        const Settings &Values) {
  J.attributeObject(Key, [&] {
    for (const auto &[Name, Text] : Values)
      J.attribute(jsonText(Name), jsonText(Text));
  });
}

static void printCells(json::OStream &J, StringRef Key,
                       llvm::ArrayRef<CellResult> Cells) {
  J.attributeArray(Key, [&] {
    for (const CellResult &C : Cells)
      J.object([&] {
        J.attribute("id", C.Id);
        J.attribute("build", jsonText(C.Build));
        printValues(J, "options", C.Options);
        printValues(J, "settings", C.Passed);
        J.attribute("sdks", json::Array(C.Sdks));
        J.attribute("gpus", C.Gpus);
        J.attribute("status", nameOf(C.State));
        J.attribute("stage", jsonTextOrNull(nameOf(C.Stopped)));
        J.attribute("reason", jsonTextOrNull(C.Reason));
        J.attribute("expected", C.ExpectedFailure);
        J.attribute("purpose", jsonTextOrNull(C.Purpose));
        J.attribute("command", jsonTextOrNull(C.Command));
        J.attribute("predicted", C.Predicted);
        J.attribute("log", jsonTextOrNull(C.Log));
        J.attributeBegin("seconds");
        J.rawValue(llvm::formatv("{0:f2}", C.Seconds).str());
        J.attributeEnd();
      });
  });
}

void printJson(const MatrixReport &R, llvm::raw_ostream &Out) {
  json::OStream J(Out, 2);
  J.object([&] {
    J.attribute("version", FormatVersion);
    J.attribute("shard", jsonTextOrNull(R.Shard));
    J.attribute("plan", jsonTextOrNull(R.Plan));
    J.attribute("strict", R.Strict);
    printCells(J, "cells", R.Cells);
    printCells(J, "trials", R.Trials);
    J.attributeArray("causes", [&] {
      for (const Cause &C : R.Causes)
        J.object([&] {
          J.attribute("build", jsonText(C.Build));
          printValues(J, "options", C.Options);
          J.attribute("message", jsonText(C.Message));
          J.attribute("cells", json::Array(C.Cells));
        });
    });
  });
  Out << '\n';
}

/// A key that is absent or null leaves \p To as it is.
template <typename T>
static bool mapIfSet(json::ObjectMapper &Fields, llvm::StringLiteral Key,
                     T &To) {
  std::optional<T> Value;
  if (!Fields.map(Key, Value))
    return false;
  To = Value.value_or(To);
  return true;
}

template <typename Enum>
static bool named(llvm::ArrayRef<llvm::StringLiteral> Names, StringRef Name,
                  Enum &To) {
  To = static_cast<Enum>(llvm::find(Names, Name) - Names.begin());
  return llvm::is_contained(Names, Name);
}

bool fromJSON(const json::Value &Value, CellResult &C, json::Path Where) {
  json::ObjectMapper Fields(Value, Where);
  std::map<std::string, std::string> Options, Passed;
  std::string State, Stopped;
  std::optional<int> Gpus;
  if (!Fields || !Fields.map("id", C.Id) || !Fields.map("build", C.Build) ||
      !Fields.map("options", Options) || !Fields.map("status", State) ||
      !mapIfSet(Fields, "settings", Passed) ||
      !mapIfSet(Fields, "sdks", C.Sdks) || !Fields.map("gpus", Gpus) ||
      !mapIfSet(Fields, "stage", Stopped) ||
      !mapIfSet(Fields, "reason", C.Reason) ||
      !Fields.map("expected", C.ExpectedFailure) ||
      !mapIfSet(Fields, "purpose", C.Purpose) ||
      !mapIfSet(Fields, "command", C.Command) ||
      !Fields.map("predicted", C.Predicted) ||
      !mapIfSet(Fields, "log", C.Log) ||
      !mapIfSet(Fields, "seconds", C.Seconds))
    return false;
  C.Gpus = Gpus;
  C.Options.assign(Options.begin(), Options.end());
  C.Passed.assign(Passed.begin(), Passed.end());
  // The id becomes the name of a file.
  if (C.Id.empty() ||
      !llvm::all_of(C.Id, [](char L) { return llvm::isAlnum(L) || L == '-'; }))
    Where.field("id").report("expected letters, digits and '-'");
  else if (!named(StatusNames, State, C.State))
    Where.field("status").report("unknown status");
  else if (!named(StageNames, Stopped, C.Stopped))
    Where.field("stage").report("unknown stage");
  else
    return true;
  return false;
}

llvm::Expected<MatrixReport> readReport(const std::string &File) {
  const auto Refuse = [&](const llvm::Twine &Why) {
    return llvm::createStringError(File + ": " + Why);
  };
  const auto Buffer = llvm::MemoryBuffer::getFile(File);
  if (!Buffer)
    return Refuse(Buffer.getError().message());
  StringRef Text = (*Buffer)->getBuffer();
  Text.consume_front("\xEF\xBB\xBF");
  auto Value = json::parse(Text);
  if (!Value)
    return Refuse("not JSON: " + llvm::toString(Value.takeError()));
  json::Path::Root Top("report");
  json::ObjectMapper Fields(*Value, Top);
  MatrixReport R;
  int64_t Version = 0;
  if (Fields && Fields.map("version", Version) && Version > FormatVersion)
    return Refuse("this report needs a newer everyflag");
  if (!Fields || !Fields.map("version", Version) ||
      !Fields.map("cells", R.Cells) || !mapIfSet(Fields, "trials", R.Trials) ||
      !mapIfSet(Fields, "shard", R.Shard) ||
      !mapIfSet(Fields, "plan", R.Plan) ||
      !mapIfSet(Fields, "strict", R.Strict))
    return Refuse("not a report of everyflag matrix: " +
                  llvm::toString(Top.getError()));
  return R;
}

} // namespace everyflag
