"""Reads what the public namespaces of Thrust, CUB, libcu++ and their ROCm twins hold.

No one parse sees all of their headers and arms, so this follows the tokens.
"""

import re
from itertools import product
from pathlib import Path
from typing import NamedTuple

TOKEN = re.compile(
    r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])\'|\d[\w.\']*'
    r"|(^[ \t]*#(?:\\\n|[^\n])*|\w+|::|[^\s\w])",
    re.S | re.M,
)
PUBLIC = ("thrust", "cub", "hipcub", "cuda", "cuda::std")
OPENERS = {
    "THRUST_NAMESPACE_BEGIN": "thrust",
    "CUB_NAMESPACE_BEGIN": "cub",
    "BEGIN_HIPCUB_NAMESPACE": "hipcub",
    **{
        f"_{library}_BEGIN_NAMESPACE_{name}": scope
        for library in ("LIBCUDACXX", "CCCL")
        for name, scope in (
            ("CUDA", "cuda"),
            ("CUDA_STD", "cuda::std"),
            ("CUDA_STD_NOVERSION", "cuda::std"),
            ("STD", "cuda::std"),
            ("STD_NOVERSION", "cuda::std"),
        )
    },
}
OPENER = re.compile(r"\w*(BEGIN\w*_NAMESPACE|NAMESPACE_BEGIN)\w*$")
CLOSER = re.compile(r"\w*(END\w*_NAMESPACE|NAMESPACE_END)\w*$")
PUBLIC_MACRO = re.compile(r"\s*#\s*define\s+((?:THRUST|CUB|HIPCUB)_(?!PP_)\w+|CubDebug\w*)")
NO_NAME = re.compile(r"_|(THRUST|CUB|HIPCUB)_|(operator|static_assert|decltype|noexcept|alignas)$")
HIDDEN = "?"

Names = set[tuple[str, str]]


class Contents(NamedTuple):
    """By namespace and name. A macro has no namespace."""

    # What is certainly declared; and all that may be, such as the arguments of a macro.
    declared: Names
    possible: Names


def within(outer: str, name: str) -> str:
    return f"{outer}::{name}" if outer else name


def declares(before: str, word: str, after: str) -> bool:
    if NO_NAME.match(word):
        return False
    if before in ("struct", "class", "using", "namespace", "enum") or before == "::":
        return after not in ("::", ",", ">")
    return bool(re.match(r"[\w>&*]", before)) and after in ("(", "=", "{", ";")


def read_header(text: str, into: Contents) -> None:
    tokens = [token for token in TOKEN.findall(text) if token]
    scopes = [""]
    at_if: list[list[str]] = []
    statement: list[str] = []
    depth = 0
    for word, after in zip(tokens, [*tokens[1:], ""]):
        scope = scopes[-1]
        if directive := re.match(r"\s*#\s*(\w*)", word):
            if macro := PUBLIC_MACRO.match(word):
                into.declared.add(("", macro[1]))
                into.possible.add(("", macro[1]))
            elif directive[1].startswith("if"):
                at_if.append(list(scopes))
            elif directive[1].startswith("el") and at_if:
                scopes, depth = list(at_if[-1]), 0
            elif directive[1] == "endif" and at_if:
                at_if.pop()
            continue
        if OPENER.match(word):
            # Those for namespaces inside cuda and cuda::std end in their names.
            into.possible.update(product(("cuda", "cuda::std"), [word.split("_")[-1].lower()]))
            scopes.append(OPENERS.get(word, HIDDEN))
        elif word == "}" or CLOSER.match(word):
            scopes = scopes[:-1] or [""]
        elif word == "{":
            if "namespace" in statement:
                start = statement.index("namespace")
                if "inline" not in statement[:start]:
                    for name in filter(re.compile(r"[a-z]\w*$").match, statement[start + 1:]):
                        scope = within(scope, name)
            elif "enum" not in statement or {"class", "struct"} & set(statement):
                scope = HIDDEN
            scopes.append(scope)
        elif word != ";":
            depth += (word == "(") - (word == ")")
            before = statement[-1] if statement else ""
            imported = "using" in statement and "=" not in statement and after == ";"
            if scope in PUBLIC and word.isidentifier() and (before != "::" or imported):
                if depth == 0 or re.match(r"[A-Z_]{4}", "".join(statement[:1])):
                    into.possible.add((scope, word))
                in_template_head = statement.count("<") > statement.count(">")
                if depth == 0 and not in_template_head and declares(before, word, after):
                    into.declared.add((scope, word))
            statement.append(word)
            continue
        statement = []
        depth = 0 if word == ";" else depth


def contents_of(folder: Path) -> Contents:
    found = Contents(set(), set())
    for path in sorted(folder.rglob("*")):
        if path.is_file():
            # Old releases of libcu++ hold a copy of libc++, most of which they do not offer.
            into = found._replace(declared=set()) if "libcxx" in path.parts else found
            text = path.read_text(errors="replace")
            read_header(text, into)
            # Its macros open namespaces in too many ways, so any word of it may be a member.
            if folder.name == "cuda":
                words = {word for word in TOKEN.findall(text) if word.isidentifier()}
                found.possible.update(product(("cuda", "cuda::std"), words))
    return found
