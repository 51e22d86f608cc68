#!/usr/bin/env python3
"""Types into one file of a project through `everyflag lsp`, and times each check.

The ratio is of CPU time, to Clang's parse of that file in a compile_commands.json.
"""

import argparse
import json
import os
import statistics
import sys
from pathlib import Path

from speed import clang_command, cost

sys.path.append(str(Path(__file__).parent.parent / "oracle"))
from editor import Editor  # noqa: E402

TYPED = "static int typed_in_the_editor(int count) { return count + 1; }\n"


def used_by(process: int) -> tuple[float, int]:
    """The CPU seconds of a process and the children that have ended, and its own KiB."""
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    return (sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK"),
            int(fields[21]) * os.sysconf("SC_PAGE_SIZE") >> 10)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("everyflag", type=lambda path: Path(path).resolve())
    parser.add_argument("file", type=lambda path: Path(path).resolve())
    parser.add_argument("commands", type=Path, help="a compile_commands.json")
    parser.add_argument("--clang", default="clang++-22")
    parser.add_argument("--edits", type=int, default=1000)
    parser.add_argument("--timed", type=int, default=20, help="wait for this many checks")
    args = parser.parse_args()

    entry = next(e for e in json.loads(args.commands.read_text())
                 if Path(e["directory"], e["file"]) == args.file)
    parse = cost(*clang_command(args.clang, entry), cwd=entry["directory"])
    editor, text = Editor(args.everyflag, args.file.parent), args.file.read_text()
    editor.open(args.file)
    editor.await_findings(args.file)
    first_memory = used_by(editor.server.pid)[1]
    seconds = []
    for number in range(1, args.edits + 1):
        lines, letters = divmod(number, len(TYPED))
        editor.change(args.file, text + "".join(
            TYPED.replace("editor", f"editor{n}") for n in range(lines)) + TYPED[:letters])
        editor.sync()
        if number % (args.edits // args.timed) == 0:
            before = used_by(editor.server.pid)[0]
            editor.await_findings(args.file)
            seconds.append(used_by(editor.server.pid)[0] - before)
    print(f"median {statistics.median(seconds) / parse.cpu:.2f} of Clang's parse, which takes "
          f"{parse.cpu:.2f} CPU s and ends with status {parse.status}; the server has "
          f"{first_memory} KiB at first and {used_by(editor.server.pid)[1]} at the end")
    return editor.quit()


if __name__ == "__main__":
    sys.exit(main())
