"""The part of an editor that speaks to `everyflag lsp`, for tests and benchmarks."""

import json
import subprocess
from pathlib import Path
from typing import Any


class Editor:
    def __init__(self, everyflag: str | Path, folder: Path) -> None:
        self.server = subprocess.Popen([everyflag, "lsp"], cwd=folder,
                                       stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.count = 0
        # By URI.
        self.diagnostics: dict[str, list[Any]] = {}
        self.shown: list[str] = []
        self.request("initialize", capabilities={})
        self.notify("initialized")

    def send(self, **message: Any) -> None:
        assert self.server.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n" % len(body) + body)
        self.server.stdin.flush()

    def receive(self) -> Any:
        assert self.server.stdout
        length = int(self.server.stdout.readline().split(b":")[1])
        self.server.stdout.readline()
        message = json.loads(self.server.stdout.read(length))
        if message.get("method") == "textDocument/publishDiagnostics":
            self.diagnostics[message["params"]["uri"]] = message["params"]["diagnostics"]
        elif message.get("method") == "window/showMessage":
            self.shown.append(message["params"]["message"])
        return message

    def notify(self, method: str, **params: Any) -> None:
        self.send(method=method, params=params)

    def request(self, method: str, **params: Any) -> Any:
        self.count += 1
        self.send(id=self.count, method=method, params=params)
        while (message := self.receive()).get("id") != self.count:
            pass
        return message.get("result", message.get("error"))

    def ask(self, method: str, file: Path, line: int, character: int) -> Any:
        """The line is counted from 1."""
        position = {"line": line - 1, "character": character}
        return self.request(f"textDocument/{method}", textDocument={"uri": file.as_uri()},
                            position=position)

    def open(self, file: Path) -> None:
        self.notify("textDocument/didOpen", textDocument={
            "uri": file.as_uri(), "languageId": "cpp", "version": 0, "text": file.read_text()})

    def change(self, file: Path, text: str) -> None:
        self.count += 1
        self.notify("textDocument/didChange", contentChanges=[{"text": text}],
                    textDocument={"uri": file.as_uri(), "version": self.count})

    def sync(self) -> None:
        """Returns once all that the server said before it read the last message has come."""
        start = {"line": 0, "character": 0}
        self.request("textDocument/codeAction", textDocument={"uri": "file:///none"},
                     range={"start": start, "end": start}, context={"diagnostics": []})

    def await_findings(self, file: Path) -> list[Any]:
        """Of the next check, which always ends with the open files' findings."""
        while self.receive().get("params", {}).get("uri") != file.as_uri():
            pass
        self.sync()
        return self.diagnostics[file.as_uri()]

    def quit(self) -> int:
        self.request("shutdown")
        self.notify("exit")
        return self.server.wait()
