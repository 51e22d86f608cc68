"""Everyday edits, each made only in the code that its author's configuration compiles."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from real_build import Build
from words import Word, words_of

OTHER_NUMBER = {"int": "long", "size_t": "unsigned", "int64_t": "int", "bool": "int",
                "double": "long double", "unsigned": "long", "uint64_t": "unsigned"}
NUMBER = re.compile(rf"(?<![\w:])(?<!unsigned )({'|'.join(OTHER_NUMBER)})(?=\s+\w+\s*[,)])")
HEADER = re.compile(r"\.(h|hh|hpp|cuh)$")
Texts = dict[Path, str]
Found = tuple[Path, Word]
# A file, a range of its text, and what replaces that.
Replacement = tuple[Path, int, int, str]


class Edit(NamedTuple):
    kind: str
    file: Path
    line: int
    subject: str
    # Gives the new text of each file that it writes.
    texts: Callable[[], Texts]
    # The configuration that has to build still, and those of which one has to fail.
    author: Build | None
    victims: list[Build]
    # The files in which a compiler would fail. With none, the whole build is tried.
    left_behind: list[Path]
    # A function that may lose its definition instead, and all files that name it.
    symbol: str = ""
    naming: Sequence[Path] = ()


@cache
def original(file: Path) -> str:
    return file.read_text("latin-1")


def replaced(replacements: Iterable[Replacement], added: Texts | None = None) -> Texts:
    texts = dict(added or {})
    for file, start, end, new in sorted(set(replacements), reverse=True):
        text = texts.get(file) or original(file)
        texts[file] = text[:start] + new + text[end:]
    return texts


def line_range(file: Path, line: int) -> tuple[int, int]:
    lines = original(file).split("\n")
    start = sum(len(text) + 1 for text in lines[:line - 1])
    return start, start + len(lines[line - 1]) + 1


class Author:
    """Someone who builds one configuration, and does not see what only `victim` compiles."""

    def __init__(self, own: Build, victim: Build, words: Callable[[Path], list[Word]]) -> None:
        self.own, self.victim = own, victim
        self.seen: dict[str, list[Found]] = defaultdict(list)
        self.unseen: dict[str, list[Found]] = defaultdict(list)
        for file in sorted({*own.lines, *victim.lines}):
            for word in words(file) if file.is_relative_to(own.source) else []:
                if word.line in own.lines.get(file, ()):
                    self.seen[word.text].append((file, word))
                elif word.line in victim.lines.get(file, ()):
                    self.unseen[word.text].append((file, word))

    def edit(self, kind: str, at: Found, texts: Callable[[], Texts], left: list[Found]) -> Edit:
        # A definition that is left behind may become an overload, which only the linker misses.
        defined = [(file, word) for file, word in left if word.declares and word.brackets]
        files = list(dict.fromkeys(file for file, _ in defined + left))[:2]
        name = at[1].text
        naming = {file for file, word in self.seen[name] + self.unseen[name]
                  if word.line in self.victim.lines.get(file, ())}
        return Edit(kind, at[0], at[1].line, name, texts, self.own, [self.victim], files,
                    name if defined and kind in ("parameter", "type") else "", sorted(naming))

    def left_behind(self, home: Path, declared: Word) -> list[Found]:
        """The unseen places that may mean this declaration."""
        units = set(self.victim.objects.get(home, []))
        return [(file, word) for file, word in self.unseen.get(declared.text, [])
                if ((file, word.body) == (home, declared.body) if declared.body
                    else not units.isdisjoint(self.victim.objects[file]))]

    def edits(self) -> Iterator[Edit]:
        for name, seen in self.seen.items():
            if name in self.own.foreign or not self.unseen.get(name):
                continue
            for home, declared in seen:
                if declared.declares and declared.line in self.victim.lines.get(home, ()) and (
                        left := self.left_behind(home, declared)):
                    yield from self.edits_of((home, declared), seen, left)
                    break
        yield from self.tidied_includes()
        yield from self.added_files()

    def edits_of(self, at: Found, seen: list[Found], left: list[Found]) -> Iterator[Edit]:
        home, declared = at
        if declared.body:
            seen = [(f, w) for f, w in seen if (f, w.body) == (home, declared.body)]
        name = other_name(declared.text)
        yield self.edit("rename", at,
                        partial(replaced, [(f, w.start, w.end, name) for f, w in seen]), left)
        if declared.body:
            return
        if declared.brackets:
            yield self.edit("parameter", at, partial(with_parameter, seen), left)
            # A wider number breaks only a definition, and a type of its own any call.
            is_defined = any(word.declares for _, word in left)
            if retyped := with_other_number(seen) if is_defined else with_own_type(at, seen):
                yield self.edit("type", at, partial(replaced, retyped), left)
        if sum(word.declares and bool(HEADER.search(f.name)) for f, word in seen) == 1 and (
                moved := moved_out(at, seen)):
            yield self.edit("declaration", at, moved.copy, left)

    def tidied_includes(self) -> Iterator[Edit]:
        """Drops an include whose names only the unseen code still needs."""
        needed: dict[str, set[Path]] = defaultdict(set)
        for name, unseen in self.unseen.items():
            homes = {file.name for file, word in self.seen.get(name, []) + unseen
                     if word.declares and not word.body and HEADER.search(file.name)}
            # Many standard headers are named after what they declare.
            for header in homes if len(homes) == 1 else [name]:
                needed[header].update(file for file, _ in unseen)
        for file in sorted(self.own.lines.keys() & self.victim.lines.keys()):
            if not file.is_relative_to(self.own.source):
                continue
            units = set(self.victim.objects[file])
            for line, text in enumerate(original(file).split("\n"), 1):
                include = re.match(r'\s*#\s*include\s*["<](?:.*/)?(.*?)[">]', text)
                if not include or line not in self.own.lines[file] & self.victim.lines[file]:
                    continue
                users = sorted(user for user in needed[include[1]] if user.name != include[1]
                               and not units.isdisjoint(self.victim.objects[user]))
                if users and not self.names_any_of(file, include[1]):
                    yield Edit("include", file, line, include[1],
                               partial(replaced, [(file, *line_range(file, line), "")]), self.own,
                               [self.victim], sorted(users, key=file.__ne__)[:2])

    @cache
    def names_in(self, declared: bool) -> dict[str, set[str]]:
        """By file name, what its seen lines declare outside functions, or else what they name."""
        names = defaultdict(set)
        for name, seen in self.seen.items():
            for file, word in seen:
                if not declared or word.declares and not word.body:
                    names[file.name].add(name)
        return names

    def names_any_of(self, file: Path, header: str) -> bool:
        own = self.names_in(True)[header] - self.own.foreign
        return not self.names_in(False)[file.name].isdisjoint({header, *own})

    def added_files(self) -> Iterator[Edit]:
        """Lists a new source beside one that only the author builds, and calls it from another."""
        sources = [file for file in sorted(self.own.objects) if not HEADER.search(file.name)]

        def target(file: Path) -> str:
            return self.own.objects[file][0].split(".dir/")[0]

        for listing in sorted(self.own.source.rglob("CMakeLists.txt")):
            for own in sources:
                listed = re.search(rf'[^\s(]*\b{re.escape(own.name)}"?(?=[\s)])', original(listing))
                if not listed or own in self.victim.objects or listing.parent not in own.parents:
                    continue
                new = own.with_name("added" + own.suffix)
                for caller in [file for file in sources if file in self.victim.objects
                               and (target(file), file.suffix) == (target(own), own.suffix)][:3]:
                    end = len(original(caller))
                    texts = replaced(
                        [(listing, *listed.span(), f"{listed[0]} "
                          + listed[0].replace(own.name, new.name)),
                         (caller, end, end, "\nint addedCount(void);\n"
                          "int twiceAdded(void) { return 2 * addedCount(); }\n")],
                        {new: "int addedCount(void) { return 1; }\n"})
                    yield Edit("file", caller, 1, own.name, texts.copy, self.own,
                               [self.victim], [caller], "addedCount", [caller])


def other_name(name: str) -> str:
    """Adds a word, changes the last one, or keeps none; the name's own letters decide which."""
    stem = name.rstrip("_")
    word = "_chunk" if "_" in stem else "Chunk"
    kept = [stem, re.sub(r"(?<=.)(_[a-z0-9]+|[A-Z][a-z0-9]*)$|^[a-z]+$", "", stem), ""]
    return (kept[sum(name.encode()) % 3] or "other") + word + name[len(stem):]


def with_parameter(seen: list[Found]) -> Texts:
    changes = []
    for file, word in seen:
        if word.brackets:
            start, end = word.brackets
            new = "int /*flags*/" if word.declares else "0"
            if original(file)[start:end].strip() in ("", "void"):
                changes.append((file, start, end, new))
            else:
                changes.append((file, start, start, new + ", "))
    return replaced(changes)


def with_other_number(seen: list[Found]) -> list[Replacement]:
    """Changes the first number that each declaration takes by value."""
    return [(file, *found.span(), OTHER_NUMBER[found[0]])
            for file, word in seen if word.declares and word.brackets
            if (found := NUMBER.search(original(file), word.brackets[0], word.brackets[1] + 1))]


def arguments(file: Path, word: Word) -> list[tuple[int, int]]:
    start, end = word.brackets or (0, 0)
    bounds, depth = [start - 1], 0
    for at, letter in enumerate(original(file)[start:end], start):
        depth += (letter in "([{") - (letter in ")]}")
        bounds += [at] * (letter == "," and depth == 0)
    return [(first + 1, last) for first, last in zip(bounds, [*bounds[1:], end])]


def with_own_type(at: Found, seen: list[Found]) -> list[Replacement]:
    """Wraps the first number that the function takes in a class that has to be named."""
    home = at[0]
    numbers = [(index, found[0]) for index, (start, end) in enumerate(arguments(*at))
               if (found := NUMBER.search(original(home), start, end + 1))]
    include = re.search(r"^#\s*include.*\n", original(home), re.M)
    if not numbers or not include:
        return []
    index, old = numbers[0]
    number = "long" if old.endswith("_t") else old
    changes = [(home, include.end(), include.end(),
                "struct Amount { long n; explicit Amount(long n) : n(n) {}\n"
                f"  operator {number}() const {{ return n; }} }};\n")]
    for file, word in seen:
        for start, end in arguments(file, word)[index:][:1] if word.brackets else []:
            text = original(file)[start:end]
            new = text.replace(old, "Amount", 1) if word.declares else f"Amount({text})"
            changes.append((file, start, end, new))
    return changes


def moved_out(at: Found, seen: list[Found]) -> Texts:
    """Moves a declaration to a new header, which the files that are seen to name it include."""
    home, declared = at
    text = original(home)
    start = line_range(home, declared.line)[0]
    # A statement, or a definition that ends where a line starts with a brace.
    whole = re.compile(r"[^;{}#]*(;|\{[^#]*?\n\};?)").match(text, start)
    spaces = [re.search(r"namespace [\w: ]+\{$", block) for block in declared.blocks]
    if not whole or not all(spaces) or not HEADER.search(home.name) or \
            not re.search(r"[\n;{}/]\s*\n$", text[:start]):
        return {}
    new, end = home.with_name("moved" + home.suffix), whole.end()
    lines = ["#pragma once", f'#include "{home.name}"', *(space[0] for space in spaces if space),
             whole[0], "}" * len(spaces), ""]
    changes = [(home, start, end, "")]
    for user in {file for file, _ in seen} - {home}:
        first = re.search(r"^\s*#\s*include.*\n", original(user), re.M)
        place = first.end() if first else 0
        changes.append((user, place, place, f'#include "{os.path.relpath(new, user.parent)}"\n'))
    return replaced(changes, {new: "\n".join(lines)})


def everyday_edits(builds: list[Build]) -> Iterator[Edit]:
    words = cache(words_of)
    for own in builds:
        for victim in builds:
            if victim is not own:
                yield from Author(own, victim, words).edits()
