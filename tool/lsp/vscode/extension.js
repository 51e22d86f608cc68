// Starts `everyflag lsp` for a window's sources and build files.
"use strict";

const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const languages = ["c", "cpp", "cuda-cpp", "cmake", "makefile"];
// VS Code knows no language for these, unless another extension does.
const patterns = ["**/*.hip", "**/*.in", "**/*.cmake", "**/CMakeLists.txt"];

let client;

exports.activate = () => {
  const settings = workspace.getConfiguration("everyflag");
  client = new LanguageClient(
    "everyflag",
    { command: settings.get("path"), args: ["lsp", ...settings.get("arguments")] },
    {
      documentSelector: [
        ...languages.map((language) => ({ scheme: "file", language })),
        ...patterns.map((pattern) => ({ scheme: "file", pattern })),
      ],
    },
  );
  return client.start();
};

exports.deactivate = () => client?.stop();
