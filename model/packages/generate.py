#!/usr/bin/env python3
"""Writes the tables of what the vendors' headers have, and of the releases that have it."""

import argparse
import json
import re
import subprocess
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from namespaces import contents_of
from signatures import Overload, calls_of, overloads_in

Node = dict[str, Any]


class Library(NamedTuple):
    name: str
    header: str
    # The headers that it builds on, whose names are not its own. Clang reads such a library.
    after: str = ""
    # Otherwise its names are the words of its headers that match this.
    words: str = ""
    # The header that adds the overloads for C++, if that is another.
    overloads: str = ""


class Row(NamedTuple):
    kind: str
    name: str
    # Api.h says what these two hold for each kind.
    owner: str
    type: str


class Entry(NamedTuple):
    library: str
    row: Row
    # The last release before it came, and the first one after it went.
    after: str
    removed: str
    counts: str = ""


Key = tuple[str, ...]
Rows = dict[Key, Row]

STANDARD = "stddef.h stdint.h stdlib.h string.h limits.h stdbool.h"
MATH = ["blas", "fft", "rand", "sparse", "solver"]
CUDA_LIBRARIES = [
    Library("cudart", "cuda_runtime_api.h", f"{STANDARD} vector_types.h", "", "cuda_runtime.h"),
    Library("cuda", "cuda.h", f"{STANDARD} cuda_runtime_api.h"),
    Library("nvml", "nvml.h", words="nvml[A-Z]|NVML_"),
    *(Library(f"cu{m}", f"cu{m}*.h", words=f"cu{m}(?!Lt)[A-Z]|CU{m.upper()}_") for m in MATH),
]
ROCM_LIBRARIES = [
    Library("hip", "hip/hip_runtime_api.h", f"{STANDARD} hip/hip_vector_types.h"),
    Library("rccl", "rccl/rccl.h", words="nccl[A-Z]|NCCL_"),
    *(Library(f"hip{m}", f"hip{m}*/**/*.h", words=f"hip{m}[A-Z]|HIP{m.upper()}_") for m in MATH),
]
NCCL = Library("nccl", "nccl.h", f"{STANDARD} cuda_runtime.h cuda_fp16.h")
# The libraries of templates, with their folders.
CUDA_TEMPLATES = {"thrust": "thrust", "cub": "cub", "libcu++": "cuda"}
ROCM_TEMPLATES = {"rocthrust": "thrust", "hipcub": "hipcub"}
PRIVATE_HEADER = re.compile(r"/_|/(detail|agent|backend|system|dispatch|specializations)/|\.in$")
COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.S)
PUBLIC_MACRO = re.compile(r"cuda|cu[A-Z]|CU|hip[A-Z]|HIP_|nccl|NCCL_")
LONGEST_MACRO = 40
# language.txt has these.
BUILT_IN = re.compile(r"(u?(char|short|int|long|longlong)|float|double)[1-4]$|dim3$")


def run_clang(command: list[str], headers: str, *flags: str) -> str:
    source = "".join(f"#include <{header}>\n" for header in headers.split())
    full = [*command, "-x", "c", "-w", "-D__HIP_PLATFORM_AMD__", *flags, "-"]
    return subprocess.run(full, input=source, stdout=subprocess.PIPE, text=True, check=True).stdout


def type_of(node: Node, last_tag: str) -> str:
    text = str(node["type"]["qualType"]).replace("_Bool", "bool")
    return last_tag if re.search(r"\((unnamed|anonymous)", text) else text


def tag_rows(node: Node, name: str) -> Iterator[Row]:
    if node["kind"] == "EnumDecl":
        yield Row("enum", name, "", "")
        for child in node.get("inner", []):
            if child["kind"] == "EnumConstantDecl":
                yield Row("enumerator", child["name"], name, "")
        return
    fields, last_tag = [], ""
    for index, child in enumerate(node.get("inner", [])):
        if child["kind"] in ("RecordDecl", "EnumDecl"):
            inner = child.get("name") or f"{name}_{index}"
            last_tag = f"{child.get('tagUsed', 'enum')} {inner}"
            yield from tag_rows(child, inner)
        elif child["kind"] in ("FieldDecl", "IndirectFieldDecl") and "name" in child:
            field_type = type_of(child, last_tag) if "type" in child else "int"
            fields.append(Row("field", child["name"], name, field_type))
    if node.get("completeDefinition"):
        yield Row(node["tagUsed"], name, "", "")
        yield from fields


def declaration_rows(command: list[str], headers: str) -> Iterator[Row]:
    dump = run_clang(command, headers, "-fsyntax-only", "-Xclang", "-ast-dump=json")
    nodes = [node for node in json.loads(dump)["inner"] if not node.get("isImplicit")]
    last_tag = ""
    for node, following in zip(nodes, [*nodes[1:], {}]):
        if node["kind"] in ("RecordDecl", "EnumDecl"):
            # An unnamed tag takes the name of the typedef that follows it.
            name = node.get("name") or following.get("name") or node["inner"][0]["name"] + "_tag"
            last_tag = f"{node.get('tagUsed', 'enum')} {name}"
            yield from tag_rows(node, name)
        elif node["kind"] == "TypedefDecl":
            yield Row("typedef", node["name"], "", type_of(node, last_tag))
        elif node["kind"] == "FunctionDecl":
            result = type_of(node, last_tag).partition("(")[0].strip()
            yield Row("function", node["name"], "", result)


def macros(command: list[str], headers: str) -> dict[str, str]:
    found = re.findall(r"^#define (\w+)(?: (.*))?$", run_clang(command, headers, "-E", "-dM"), re.M)
    return {name: body.strip() for name, body in sorted(found) if PUBLIC_MACRO.match(name)}


def declared_rows(command: list[str], library: Library) -> Iterator[Row]:
    headers = f"{library.after} {library.header}"
    seen = set(declaration_rows(command, library.after))
    functions: dict[str, list[Row]] = {}
    for row in declaration_rows(command, headers):
        if row not in seen and not BUILT_IN.match(row.owner or row.name):
            seen.add(row)
            if row.kind == "function":
                functions.setdefault(row.name, []).append(row)
            yield row
    inherited = macros(command, library.after)
    for name, body in macros(command, headers).items():
        function = re.sub(r"^\w+\((\w+)\)$", r"\1", body)
        if function in functions:
            # A function under the name that programs use, without its _v2.
            if function != name:
                yield from (row._replace(name=name) for row in functions[function])
        elif name not in inherited and not name.endswith(("_H", "_H_")):
            yield Row("macro", name, "", body if len(body) <= LONGEST_MACRO else "0")


def code_of(paths: Iterable[Path]) -> str:
    return "\n".join(COMMENT.sub(" ", p.read_text(errors="replace")) for p in sorted(paths))


def worded_rows(folder: Path, library: Library) -> Iterator[Row]:
    code = code_of(folder.glob(library.header))
    # What is defined in a header, for the host or the device, needs no library.
    inline = set(re.findall(r"(\w+)\s*\([^;{}()]*\)\s*\{", code))
    called = set(re.findall(r"(\w+)\s*\(", re.sub(r"#\s*define\s+\w+", "", code))) - inline
    called |= {new for new, old in re.findall(r"#\s*define\s+(\w+)\s+(\w+)", code) if old in called}
    for name in sorted(set(re.findall(rf"\b(?:{library.words})\w*", code))):
        if not name.endswith(("_H", "_H_", "_", "EXPORT")):
            yield Row("function" if name in called and name[0].islower() else "name", name, "", "")


class Release(NamedTuple):
    version: tuple[int, int]
    folder: Path

    def __str__(self) -> str:
        return ".".join(map(str, self.version))


def release_in(folder: Path) -> Release:
    code = code_of(chain(folder.glob("cuda_runtime_api.h"), folder.glob("hip/hip_version.h")))
    number = dict(re.findall(r"#define (\w+)\s+(\d+)", code))
    if cuda := int(number.get("CUDART_VERSION", 0)):
        return Release((cuda // 1000, cuda % 1000 // 10), folder)
    return Release((int(number["HIP_VERSION_MAJOR"]), int(number["HIP_VERSION_MINOR"])), folder)


@cache
def words_in(folder: Path) -> set[str]:
    """Of the top headers; a name that has only moved between them is not gone."""
    headers = chain(
        folder.glob("*.h"), folder.glob("hip/*.h"), folder.glob("hip/amd_detail/*interop.h")
    )
    return set(re.findall(r"\w+", code_of(h for h in headers if "Typedefs" not in h.name)))


def plain(tag: str) -> str:
    """HIP 6 keeps a struct's name as a macro for one with a suffix."""
    return tag.removesuffix("R0600")


def identity(row: Row) -> Key:
    if row.kind == "field":
        return row.kind, row.name, plain(row.owner)
    return (
        ("tag", plain(row.name)) if row.kind in ("enum", "struct", "union") else ("name", row.name)
    )


def merged(samples: list[Rows]) -> list[Row]:
    """The newest rows, in which each follows what it needs, and then those that are gone."""
    blocks: dict[Key, Rows] = {}
    seen: set[Key] = set()
    for rows in reversed(samples):
        for key, row in rows.items():
            tag = ("tag", plain(row.owner))
            if key in seen:
                continue
            seen.add(key)
            if row.kind in ("field", "enumerator") and tag in blocks:
                # An old field goes among the new ones, where its own type may not be declared yet.
                text = (
                    "int"
                    if row.type and rows is not samples[-1] and tag in samples[-1]
                    else row.type
                )
                blocks[tag][key] = row._replace(owner=blocks[tag][tag].name, type=text)
            else:
                blocks[key] = {key: row}
    ordered = [row for block in blocks.values() for row in block.values()]
    return sorted(ordered, key=lambda row: row.kind == "macro")


def overloads_of(
    clang: str, library: Library, folder: Path, rows: Rows
) -> dict[str, list[Overload]]:
    """Under the names that programs use too, without a _v2."""
    header = library.overloads or library.header
    if library.words:
        code = code_of(folder.glob(header))
        aliases = re.findall(r"#\s*define\s+(\w+)\s+(\w+)\s*$", code, re.M)
    elif (folder / header).exists():
        command = [clang, f"-isystem{folder}"]
        as_gpu_code = "-x c++ -D__CUDACC__ -D__HIP__ -D__NV_NO_HOST_COMPILER_CHECK"
        code = run_clang(command, header, "-E", "-P", *as_gpu_code.split())
        bodies = macros(command, library.header).items()
        aliases = [(name, re.sub(r"^\w+\((\w+)\)$", r"\1", body)) for name, body in bodies]
    else:
        return {}
    tags = {r.name: f"{r.kind} {r.name}" for r in rows.values() if identity(r)[0] == "tag"}
    typedefs = {r.name: r.type for r in rows.values() if r.kind == "typedef"}
    found = overloads_in(code, tags | typedefs)
    for name, meaning in aliases:
        if name != meaning and meaning in found:
            found[name] = found.get(name, []) + found[meaning]
    return found


def bounds(answers: Iterable[tuple[object, bool | None]]) -> tuple[str, str]:
    """The releases just before and after those that say True. Those that say None are skipped."""
    known = [(str(release), has) for release, has in answers if has is not None]
    having = [index for index, (_, has) in enumerate(known) if has]
    first, last = having[0], having[-1]
    return known[first - 1][0] if first else "", known[last + 1][0] if known[last + 1:] else ""


def call_entries(
    library: Library, name: str, samples: list[tuple[Release, list[Overload]]]
) -> Iterator[Entry]:
    """The calls of a function that only some of its releases take."""
    calls = calls_of([each for _, overloads in samples for each in overloads])
    for (kind, owner, given), test in sorted(calls.items()):
        after, removed = bounds((release, test(overloads)) for release, overloads in samples)
        # Of a library that is read by its words, the types are not known.
        if not (after or removed) or (kind == "argument" and library.words):
            continue
        if kind == "argument":
            count, place = map(int, owner.split(":"))
            refusing = next(each for release, each in samples if str(release) == (removed or after))
            given += ">" + next(each.classes[place - 1] for each in refusing if each.takes(count))
        yield Entry(library.name, Row(kind, name, owner, given), after, removed)


def history(clang: str, library: Library, releases: list[Release]) -> Iterator[Entry]:
    samples = [
        {
            identity(row): row
            for row in (
                worded_rows(folder, library)
                if library.words
                else declared_rows([clang, f"-isystem{folder}"], library)
            )
        }
        for _, folder in releases
    ]
    overloads = [overloads_of(clang, library, r.folder, rows) for r, rows in zip(releases, samples)]

    def lacking(index: int, row: Row) -> str:
        if not 0 <= index < len(releases):
            return ""
        if row.kind == "field":
            # It may only have been renamed with its struct, or be in one with no name.
            unnamed = re.search(r"_\d+$", row.owner)
            moved = bool(unnamed) or ("tag", plain(row.owner)) not in samples[index]
        else:
            moved = row.name in words_in(releases[index].folder)
        return "" if moved else str(releases[index])

    for row in merged(samples):
        having = [index for index, rows in enumerate(samples) if identity(row) in rows]
        entry = Entry(library.name, row, lacking(having[0] - 1, row), lacking(having[-1] + 1, row))
        calls = [(r, found[row.name]) for r, found in zip(releases, overloads) if row.name in found]
        if row.kind != "function" or not calls:
            yield entry
            continue
        every = [each for _, some in calls for each in some]
        least, most = min(e.least for e in every), max(len(e.classes) for e in every)
        yield entry._replace(counts=f"{least}-{most}")
        yield from call_entries(library, row.name, calls)


def nccl_history(clang: str, cuda: Path, headers: list[Path]) -> Iterator[Entry]:
    """NCCL has releases of its own. Clang reads the newest, and the others are dated by words."""
    texts = {}
    for path in headers:
        number = dict(re.findall(r"#define NCCL_(\w+)\s+(\d+)", path.read_text()))
        texts[tuple(int(number[part]) for part in ("MAJOR", "MINOR", "PATCH"))] = path
    words = {
        ".".join(map(str, version)): set(re.findall(r"\w+", code_of([path])))
        for version, path in sorted(texts.items())
    }
    newest = NCCL._replace(header=str(texts[max(texts)].resolve()))
    rows = {identity(row): row for row in declared_rows([clang, f"-isystem{cuda}"], newest)}
    for row in merged([rows]):
        answers = [(version, row.name in each) for version, each in words.items()]
        dated = row.kind != "field" and answers[-1][1]
        yield Entry(NCCL.name, row, bounds(answers)[0] if dated else "", "")


def template_folder(release: Release, name: str) -> Path:
    """CUDA 13 keeps them one folder down."""
    inner = release.folder / "cccl" / name
    return inner if inner.is_dir() else release.folder / name


def template_history(library: str, name: str, releases: list[Release]) -> Iterator[Entry]:
    """Only what some releases lack."""
    folders = {release: template_folder(release, name) for release in releases}
    contents = {release: contents_of(folder) for release, folder in folders.items()}
    headers = {
        release: {str(p.relative_to(folder.parent)) for p in folder.rglob("*") if p.is_file()}
        for release, folder in folders.items()
    }
    for scope, word in sorted(set().union(*(each.declared for each in contents.values()))):
        if scope.split("::")[0] == name or (not scope and word.lower().startswith(name)):
            span = bounds((r, (scope, word) in each.possible) for r, each in contents.items())
            if any(span):
                yield Entry(library, Row("scoped", word, scope, ""), *span)
    for header in sorted(set().union(*headers.values())):
        span = bounds((release, header in each) for release, each in headers.items())
        if any(span) and not PRIVATE_HEADER.search(header):
            yield Entry(library, Row("header", header, "", ""), *span)


def counterparts(hipify: Path) -> dict[str, str]:
    """From the vendor's own table of translations: HIP's name for each of CUDA's."""
    parts = re.findall(r"^sub (?:simple|experimental)Subst.*?^}", hipify.read_text(), re.M | re.S)
    return dict(re.findall(r'subst\("(\w+)", "(\w+)"', "".join(parts)))


def twins_of(table: list[Entry], hipify: Path) -> dict[tuple[str, str], str]:
    """By library and name, in both directions."""
    of_amd = {library.name for library in ROCM_LIBRARIES}
    amd = {entry.row.name for entry in table if entry.library in of_amd}
    twins = counterparts(hipify)
    for library, row, *_ in table:
        guess = re.sub(
            "^CU(DA_)?",
            "HIP_" if row.name[:3] in ("CU_", "CUD") else "HIP",
            re.sub("^cu(da)?", "hip", row.name),
        )
        if library not in of_amd and guess in amd:
            twins.setdefault(row.name, guess)
    gone = {entry.row.name for entry in table if entry.removed and entry.row.kind == "function"}
    # Of several names for one of HIP's, the last counts: a current one, and the runtime's.
    ranked = sorted(twins, key=lambda cuda: (cuda not in gone, cuda.startswith("cuda")))
    back = {twins[cuda]: cuda for cuda in ranked}
    return {
        (library, row.name): (back if library in of_amd else twins).get(row.name, "")
        for library, row, *_ in table
    }


def write_table(path: Path, table: list[Entry], twins: dict[tuple[str, str], str]) -> None:
    lines = [["library", *Row._fields, "after", "removed", "counterpart", "counts"]]
    for library, row, after, removed, counts in table:
        named = row.kind not in ("field", "form", "argument")
        twin = twins.get((library, row.name), "") if named else ""
        lines.append([library, *row, after, removed, twin, counts])
    path.write_text("".join("\t".join(line).rstrip() + "\n" for line in lines))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cuda", nargs="+", type=Path, required=True, help="include folders")
    parser.add_argument("--rocm", nargs="+", type=Path, required=True, help="include folders")
    parser.add_argument("--nccl", nargs="+", type=Path, required=True, help="copies of nccl.h")
    parser.add_argument("--hipify", type=Path, required=True, help="the script hipify-perl")
    parser.add_argument("--clang", default="clang-22")
    parser.add_argument("--out", type=Path, default=Path(__file__).parent, help="a folder")
    args = parser.parse_args()
    cuda, rocm = (sorted(map(release_in, folders)) for folders in (args.cuda, args.rocm))
    names: list[Entry] = []
    templates: list[Entry] = []
    read: dict[str, list[Release]] = {}
    for libraries, folders, releases in (
        (CUDA_LIBRARIES, CUDA_TEMPLATES, cuda),
        (ROCM_LIBRARIES, ROCM_TEMPLATES, rocm),
    ):
        for library in libraries:
            read[library.name] = [r for r in releases if any(r.folder.glob(library.header))]
            names += history(args.clang, library, read[library.name])
        if releases is cuda:
            names += nccl_history(args.clang, cuda[-1].folder, args.nccl)
        for name, folder in folders.items():
            read[name] = [r for r in releases if template_folder(r, folder).is_dir()]
            templates += template_history(name, folder, read[name])
    write_table(args.out / "api.tsv", names, twins_of(names, args.hipify))
    write_table(args.out / "templates.tsv", templates, {})
    lines = [f"{name}\t{' '.join(map(str, releases))}\n" for name, releases in read.items()]
    (args.out / "releases.tsv").write_text("library\tread from\n" + "".join(lines))


if __name__ == "__main__":
    main()
