"""Guesses, from a file's tokens, which of its names are declarations."""

import re
from pathlib import Path
from typing import NamedTuple

TOKEN = re.compile(
    r"""//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
    r"|^[ \t]*\#[ \t]*(?:include|if|el|endif|pragma|error).*|\d[\w.]*|\w+|::|->|&&|\S", re.M)
BEFORE_USES = {"return", "else", "new", "delete", "throw", "case", "do", "goto", "sizeof",
               "define", "const", "typename", "public", "namespace", "operator", "using"}


class Word(NamedTuple):
    text: str
    line: int
    start: int
    declares: bool
    # Where the brackets after it begin and end, if it has any.
    brackets: tuple[int, int] | None
    # Where the body of the function around it begins, if it is in one.
    body: int | None
    # What opens each block around it, such as "namespace a {" or "struct B {".
    blocks: tuple[str, ...]

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def words_of(file: Path) -> list[Word]:
    text = file.read_text("latin-1")
    tokens = [t for t in TOKEN.finditer(text) if not re.match(r"//|/\*|\s*#.", t[0])]
    spelt = [token[0] for token in tokens] + [""]
    closers, opened = {}, []
    for at, word in enumerate(spelt):
        if word == "(":
            opened.append(at)
        elif word == ")" and opened:
            closers[opened.pop()] = at

    result: list[Word] = []
    blocks: list[tuple[str, int | None]] = []
    line, counted, statement, depth = 1, 0, 0, 0
    for at, token in enumerate(tokens):
        line, counted = line + text.count("\n", counted, token.start()), token.start()
        body = blocks[-1][1] if blocks else None
        if token[0] == "{":
            head = spelt[statement:at + 1]
            blocks.append((" ".join(head), body or (token.start() if ")" in head else None)))
        elif token[0] == "}" and blocks:
            blocks.pop()
        depth += (token[0] == "(") - (token[0] == ")")
        statement = at + 1 if token[0] in "{};" else statement
        if not token[0].isidentifier():
            continue
        before = at - 1
        while spelt[before] == "::" and body is None:
            before -= 2
        follows_type = (spelt[before].isidentifier() and spelt[before] not in BEFORE_USES
                        or spelt[before] in "*&>" and body is None)
        declares = follows_type and depth == 0 and spelt[at + 1] in ("(", ";", "=", "{", ":", "[")
        brackets = (tokens[at + 1].end(), tokens[closers[at + 1]].start()) \
            if at + 1 in closers else None
        result.append(Word(token[0], line, token.start(), declares, brackets, body,
                           tuple(head for head, _ in blocks)))
    return result
