#!/usr/bin/env python3
"""Prints api.tsv: the names in the vendors' headers, and the releases that have them."""

import argparse
import json
import re
import subprocess
from collections.abc import Iterator
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

Node = dict[str, Any]


class Library(NamedTuple):
    name: str
    header: str
    # The headers that it builds on, whose names are not its own. Clang reads such a library.
    after: str = ""
    # Otherwise its names are the words of its headers that match this.
    words: str = ""


class Row(NamedTuple):
    kind: str
    name: str
    # The struct or enum of a field or enumerator; for a form of a call, its count of arguments.
    owner: str
    type: str


Key = tuple[str, ...]
Rows = dict[Key, Row]

STANDARD = "stddef.h stdint.h stdlib.h string.h limits.h stdbool.h"
MATH = ["blas", "fft", "rand", "sparse", "solver"]
CUDA_LIBRARIES = [
    Library("cudart", "cuda_runtime_api.h", f"{STANDARD} vector_types.h"),
    Library("cuda", "cuda.h", f"{STANDARD} cuda_runtime_api.h"),
    Library("nccl", "nccl.h", f"{STANDARD} cuda_runtime.h cuda_fp16.h"),
    Library("nvml", "nvml.h", words="nvml[A-Z]|NVML_"),
    *(Library(f"cu{m}", f"cu{m}*.h", words=f"cu{m}(?!Lt)[A-Z]|CU{m.upper()}_") for m in MATH),
]
ROCM_LIBRARIES = [
    Library("hip", "hip/hip_runtime_api.h", f"{STANDARD} hip/hip_vector_types.h"),
    Library("rccl", "rccl/rccl.h", words="nccl[A-Z]|NCCL_"),
    *(Library(f"hip{m}", f"hip{m}/**/*.h", words=f"hip{m}[A-Z]|HIP{m.upper()}_") for m in MATH),
]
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
            count = sum(child["kind"] == "ParmVarDecl" for child in node.get("inner", []))
            yield Row("form", node["name"], str(count), "")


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
            if row.kind in ("function", "form"):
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


def code_of(paths: Iterator[Path]) -> str:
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
    if row.kind in ("field", "form"):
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


def history(
    clang: str, library: Library, releases: list[Release]
) -> Iterator[tuple[Row, str, str]]:
    """Each row, with the last release before it came and the first one after it went."""
    releases = [release for release in releases if any(release.folder.glob(library.header))]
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

    def lacking(index: int, row: Row) -> str:
        if not 0 <= index < len(releases):
            return ""
        (major, minor), folder = releases[index]
        if row.kind == "field":
            # It may only have been renamed with its struct, or be in one with no name.
            unnamed = re.search(r"_\d+$", row.owner)
            moved = bool(unnamed) or ("tag", plain(row.owner)) not in samples[index]
        else:
            moved = row.kind != "form" and row.name in words_in(folder)
        return "" if moved else f"{major}.{minor}"

    for row in merged(samples):
        having = [index for index, rows in enumerate(samples) if identity(row) in rows]
        after, removed = lacking(having[0] - 1, row), lacking(having[-1] + 1, row)
        # Only the driver has no overloads or default arguments that could keep an old form.
        changed = removed and library.name == "cuda" and ("name", row.name) in samples[-1]
        if row.kind != "form" or changed:
            yield row, after, removed


def counterparts(hipify: Path) -> dict[str, str]:
    """From the vendor's own table of translations: HIP's name for each of CUDA's."""
    entries = re.findall(
        r'\{"([\w./]+)",\s*\{"([\w./]+)",([^}]*)\}', code_of(hipify.glob("CUDA2HIP*.cpp"))
    )
    return {
        cuda: hip
        for cuda, hip, flags in entries
        if "UNSUPPORTED" not in flags.replace("ROC_UNSUPPORTED", "")
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cuda", nargs="+", type=Path, required=True, help="include folders")
    parser.add_argument("--rocm", nargs="+", type=Path, required=True, help="include folders")
    parser.add_argument("--hipify", type=Path, required=True, help="the src folder of HIPIFY")
    parser.add_argument("--clang", default="clang-22")
    args = parser.parse_args()
    table = [
        (library, *entry)
        for libraries, folders in ((CUDA_LIBRARIES, args.cuda), (ROCM_LIBRARIES, args.rocm))
        for library in libraries
        for entry in history(args.clang, library, sorted(map(release_in, folders)))
    ]
    amd = {row.name for library, row, *_ in table if library in ROCM_LIBRARIES}
    twins = counterparts(args.hipify)
    for library, row, *_ in table:
        guess = re.sub(
            "^CU(DA_)?",
            "HIP_" if row.name[:3] in ("CU_", "CUD") else "HIP",
            re.sub("^cu(da)?", "hip", row.name),
        )
        if library in CUDA_LIBRARIES and guess in amd:
            twins.setdefault(row.name, guess)
    back = {
        hip: cuda
        for cuda, hip in sorted(twins.items(), key=lambda pair: pair[0].startswith("cuda"))
    }
    print("library", *Row._fields, "after", "removed", "counterpart", sep="\t")
    for library, row, after, removed in table:
        twin = (
            ""
            if row.kind in ("field", "form")
            else (twins if library in CUDA_LIBRARIES else back).get(row.name, "")
        )
        print("\t".join([library.name, *row, after, removed, twin]).rstrip())


if __name__ == "__main__":
    main()
