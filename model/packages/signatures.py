"""Reads from a header's text which calls its functions take."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

ANY = "any"
ATTRIBUTE = re.compile(r"__attribute__\s*\(\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)\)")
# A word or a star stands before the name of a function that is declared, and none before a call.
DECLARATION = re.compile(r"(\w+|\*)\s+\*?(\w+)\s*\(((?:[^(){};]|\([^(){};]*\))*)\)\s*[;{]")
NUMBER = re.compile(r"(unsigned|signed|char|short|int|long|float|double|size_t|u?int\d+_t|enum)$")


class Overload(NamedTuple):
    least: int
    # The class of each parameter: "number" or "struct", with a star for a pointer to one.
    classes: tuple[str, ...]

    def takes(self, count: int) -> bool:
        return self.least <= count <= len(self.classes)


def class_of(text: str, typedefs: dict[str, str]) -> str:
    """ANY for what arguments of several classes convert to, and for what is not understood."""
    stars = 0
    while True:
        if re.search(r"[(\[<]", text):
            return ANY
        stars += text.count("*")
        word = next((w for w in re.findall(r"\w+", text) if w not in ("const", "volatile")), "")
        if word not in typedefs:
            break
        text = typedefs[word]
    if stars > 1:
        return "pointer*"
    if NUMBER.match(word):
        return "number" + "*" * stars
    return "struct" + "*" * stars if word in ("struct", "union") and "dim3" not in text else ANY


def split_parameters(text: str) -> Iterator[str]:
    depth, start = 0, 0
    for index, char in enumerate(text + ","):
        depth += (char in "(<") - (char in ")>")
        if char == "," and depth == 0:
            yield text[start:index].strip()
            start = index + 1


def overloads_in(code: str, typedefs: dict[str, str]) -> dict[str, list[Overload]]:
    """A variadic function is left out, with all its overloads."""
    found: dict[str, list[Overload]] = {}
    variadic = set()
    for before, name, text in DECLARATION.findall(ATTRIBUTE.sub(" ", code)):
        if before in ("return", "else", "define"):
            continue
        if "..." in text or "#" in text:
            variadic.add(name)
        parts = [part for part in split_parameters(text) if part not in ("", "void")]
        classes = tuple(class_of(part.partition("=")[0], typedefs) for part in parts)
        found.setdefault(name, []).append(Overload(sum("=" not in p for p in parts), classes))
    return {name: each for name, each in found.items() if name not in variadic}


# Whether the overloads of one release take a call; None if a coarser test already refuses it.
Test = Callable[[list[Overload]], bool | None]


def takes_count(count: int) -> Test:
    return lambda overloads: any(each.takes(count) for each in overloads)


def takes_argument(count: int, index: int, given: str) -> Test:
    def test(overloads: list[Overload]) -> bool | None:
        wanted = {each.classes[index] for each in overloads if each.takes(count)}
        return bool(wanted & {given, ANY}) if wanted else None

    return test


def calls_of(overloads: list[Overload]) -> dict[tuple[str, str, str], Test]:
    """The calls that any of them takes, by the kind, the owner and the type of their rows."""
    calls = {}
    for each in overloads:
        for count in range(each.least, len(each.classes) + 1):
            calls["form", str(count), ""] = takes_count(count)
            for index, given in enumerate(each.classes[:count]):
                # An object of the caller's own class may convert to anything.
                if given in ("number", "number*", "pointer*"):
                    key = "argument", f"{count}:{index + 1}", given
                    calls[key] = takes_argument(count, index, given)
    return calls
