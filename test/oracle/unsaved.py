#!/usr/bin/env python3
"""Types random edits into `everyflag lsp`, and holds it to `check` on the saved files."""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from editor import Editor
from incremental import edited, write_project

# With the file's URI, the line, the check and the message.
Finding = tuple[str, int, str, str]


def saved_findings(everyflag: Path, tree: Path, files: list[Path]) -> set[Finding]:
    """Without the errors that every configuration has, which are left to clangd."""
    done = subprocess.run([everyflag, "check", "--format=json", *files], cwd=tree,
                          capture_output=True)
    return {((tree / f["file"]).as_uri(), f["line"], f["check"], f["message"])
            for f in json.loads(done.stdout)["findings"]
            if f["condition"] != "always" or not f["file"].endswith((".h", ".cpp"))
            or f["check"] not in ("compile-error", "undeclared-in-branch")}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("everyflag", type=lambda path: Path(path).resolve())
    parser.add_argument("--seeds", type=int, default=4)
    parser.add_argument("--edits", type=int, default=6)
    args = parser.parse_args()

    count = 0
    for seed in range(args.seeds):
        with tempfile.TemporaryDirectory() as scratch:
            tree, chance = Path(scratch).resolve(), random.Random(seed)
            texts = {file: file.read_text() for file in write_project(tree, seed)}
            editor = Editor(args.everyflag, tree)
            for file in texts:
                editor.open(file)
            for _ in range(args.edits):
                file = chance.choice(list(texts))
                texts[file] = edited(texts[file], chance)
                editor.change(file, texts[file])
                # Otherwise the next edit comes while the check is under way.
                if chance.random() < 0.5:
                    editor.await_findings(file)
            editor.change(file, texts[file])
            editor.sync()
            editor.await_findings(file)
            shown = {(uri, d["range"]["start"]["line"] + 1, d["code"], d["message"].split("\n")[0])
                     for uri, listed in editor.diagnostics.items() for d in listed}
            editor.quit()
            for file, text in texts.items():
                file.write_text(text)
            if differing := shown ^ saved_findings(args.everyflag, tree, list(texts)):
                sys.exit(f"seed {seed}: only one of the two has {differing}")
            count += len(shown)
    print(f"{args.seeds} projects agree, on {count} findings")
    return 0


if __name__ == "__main__":
    sys.exit(main())
