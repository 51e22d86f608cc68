#!/usr/bin/env python3
"""Writes small random CMake and Make projects, and has builds.py compare each with the real tool.

Each step computes a variable from earlier ones, some under an option, and then passes the result
to the compiler in the name of a macro.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

OPTIONS = ["USE_A", "USE_B", "USE_C"]
VARIABLES = ["p", "q", "r", "s"]
WORDS = ["ab", "Cd", "abc", "x1", "x10", "x9", "src/ab.c", "b.tar.gz"]

# <V> is a variable to read, <W> a word, <N> a small number and <O> an option. Each sets `out`.
CMAKE_STEPS = """
set(out <W> ${<V>} <W>)
set(out "${<V>}<W>")
set(out ${<V>}) | list(APPEND out <W>) | list(REMOVE_DUPLICATES out)
set(out ${<V>}) | list(PREPEND out <W>) | list(REVERSE out)
set(out ${<V>} <W>) | list(REMOVE_ITEM out <W>)
set(out ${<V>} <W> <W>) | list(REMOVE_AT out 1)
set(out ${<V>} <W>) | list(INSERT out 1 <W>)
set(out ${<V>} <W>) | list(POP_BACK out)
set(out <W> ${<V>}) | list(POP_FRONT out first) | list(APPEND out ${first})
set(out ${<V>} <W>) | list(SORT out)
set(out ${<V>} <W>) | list(SORT out COMPARE NATURAL ORDER DESCENDING)
set(out ${<V>} <W>) | list(SORT out CASE INSENSITIVE)
set(out ${<V>}) | list(FILTER out INCLUDE REGEX "^[ax]")
set(out ${<V>}) | list(FILTER out EXCLUDE REGEX "[0-9]$")
set(out ${<V>} <W>) | list(TRANSFORM out APPEND z)
set(out ${<V>} <W>) | list(TRANSFORM out TOUPPER REGEX "^a")
set(out <W> <W> <W>) | list(TRANSFORM out PREPEND y AT 0 -1)
set(out ${<V>} <W>) | list(TRANSFORM out REPLACE "([a-z])([0-9]+)" "\\\\2\\\\1")
set(all ${<V>} <W> <W>) | list(SUBLIST all 1 <N> out)
set(all ${<V>} <W> <W>) | list(GET all 0 -1 out)
list(LENGTH <V> out)
list(FIND <V> <W> out)
list(JOIN <V> + out)
string(TOUPPER "${<V>}" out)
string(LENGTH "${<V>}" out)
string(FIND "${<V>}" b out)
string(FIND "${<V>}" b out REVERSE)
string(SUBSTRING "<W>${<V>}" 1 <N> out)
string(REPLACE b "c;d" out "${<V>}")
string(REGEX REPLACE "^(.)(.)" "\\\\2" out "<W>")
string(REGEX MATCHALL "[a-z][0-9]+" out "${<V>}")
string(REGEX MATCH "([a-z]+)([0-9]*)" out "${<V>}") | list(APPEND out ${CMAKE_MATCH_2})
string(CONCAT out <W> ${<V>})
string(JOIN - out ${<V>} <W>)
string(REPEAT <W> <N> out)
string(STRIP " <W> " out)
string(COMPARE LESS <W> <W> out)
set(out <W>) | string(PREPEND out <W>) | string(APPEND out <N>)
string(CONFIGURE "@<V>@" out @ONLY)
math(EXPR out "(<N> + 7) * <N> % 5 - (1 << <N>)")
math(EXPR out "<N> * 20" OUTPUT_FORMAT HEXADECIMAL)
get_filename_component(out <W> NAME_WE)
get_filename_component(out <W> LAST_EXT)
get_filename_component(out <W> DIRECTORY)
set(path <W>) | cmake_path(GET path STEM out)
set(path <W>) | cmake_path(GET path EXTENSION LAST_ONLY out)
set(path <W>) | cmake_path(REPLACE_EXTENSION path o OUTPUT_VARIABLE out)
set(path <W>) | cmake_path(APPEND path <W> OUTPUT_VARIABLE out)
file(RELATIVE_PATH out /src/<W> /src/<W>)
separate_arguments(out UNIX_COMMAND "<W> '<W>'")
set(out) | foreach(item IN LISTS <V> ITEMS <W>) | list(PREPEND out ${item}) | endforeach()
set(out) | foreach(item RANGE 1 7 3) | list(APPEND out ${item}) | endforeach()
set(out) | foreach(a b IN ZIP_LISTS <V> <V>) | list(APPEND out ${b}${a}) | endforeach()
set(out) | foreach(item ${<V>}) | if(item MATCHES x) | break() | endif() | set(out ${item}) \\
| endforeach()
set(out 0) | while(out LESS <N>) | math(EXPR out "${out} + 1") | endwhile()
set(out 0) | if(<W> IN_LIST <V> OR <O> AND NOT <O>) | set(out 1) | endif()
set(out 0) | if("1.<N>.3" VERSION_GREATER 1.2 AND "<N>.4.1" GREATER_EQUAL 2) | set(out 1) | endif()
set(out 0) | if(<V> STREQUAL <W>) | set(out 1) | elseif(DEFINED <V>) | set(out 2) | endif()
pick(out ${<V>} FIRST <W> REST <W> <W>)
swap(out <W> "${<V>}")
set_property(GLOBAL APPEND PROPERTY kept <W>) | get_property(out GLOBAL PROPERTY kept)
block(PROPAGATE out) | set(out <W>) | set(<V> <W>) | endblock()
"""
CMAKE_START = """cmake_minimum_required(VERSION 3.25)
project(random CXX)
function(pick result)
  cmake_parse_arguments(arg "" FIRST REST ${ARGN})
  set(${result} ${arg_REST} ${arg_FIRST} ${arg_UNPARSED_ARGUMENTS} PARENT_SCOPE)
endfunction()
macro(swap result first second)
  set(${result} ${second} ${first} ${ARGC})
endmacro()
add_executable(app main.cpp)
function(show step)
  string(REPLACE ";" "_and_" text "${out}")
  string(MAKE_C_IDENTIFIER "S${step}_${text}" text)
  target_compile_definitions(app PRIVATE ${text})
endfunction()
"""
MAKE_STEPS = """
<W> $(<V>) <W>
$(subst b,c d,$(<V>))
$(patsubst x%,%y,$(<V>))
$(<V>:.c=.o)
$(<V>:a%=%)
$(strip  $(<V>)   <W> )
$(findstring ab,$(<V>))
$(filter x% %.c,$(<V>))
$(filter-out <W> a%,$(<V>))
$(sort $(<V>) <W>)
$(word 2,$(<V>))
$(wordlist 2,<N>,$(<V>))
$(words $(<V>))
$(firstword $(<V>)) $(lastword $(<V>))
$(dir $(<V>))
$(notdir $(<V>))
$(suffix $(<V>))
$(basename $(<V>))
$(addsuffix .o,$(<V>))
$(addprefix <W>,$(<V>))
$(join $(<V>),<W> <W>)
$(if $(filter <W>,$(<V>)),yes,no)
$(or $(filter x%,$(<V>)),<W>)
$(and $(<V>),<W>)
$(foreach item,$(<V>),z$(item))
$(call swap,<W>,$(<V>))
$(eval made := $(<V>) <W>)$(made)
$(flavor <V>) $(origin <V>)
$($(firstword <V> <V>))
"""
MAKE_START = """empty :=
space := $(empty) $(empty)
swap = $(2) $(1)
name = $(subst /,_,$(subst .,_,$(subst $(space),_and_,$(strip $(1)))))
"""


def filled(form: str, chance: random.Random) -> str:
    choices = {"V": VARIABLES, "W": WORDS, "N": ["1", "2", "3"], "O": OPTIONS}
    return re.sub("<([VWNO])>", lambda kind: chance.choice(choices[kind[1]]), form)


def script(steps: int, is_cmake: bool, chance: random.Random) -> str:
    forms = (CMAKE_STEPS if is_cmake else MAKE_STEPS).replace("\\\n", "").strip().split("\n")
    lines = [CMAKE_START if is_cmake else MAKE_START]
    lines += [f'option({name} "" OFF)' if is_cmake else f"{name} ?= 0" for name in OPTIONS]
    for step in range(steps):
        # Values start afresh now and then, or they would only grow.
        for name in VARIABLES if step % 6 == 0 else []:
            lines.append(filled(
                f"set({name} <W>)\nif(<O>)\n  list(APPEND {name} <W> <W>)\nendif()" if is_cmake
                else f"{name} := <W>\nifeq ($(<O>),1)\n{name} += <W> <W>\nendif", chance))
        form = filled(chance.choice(forms), chance)
        lines.append(filled(
            form.replace(" | ", "\n") + f"\nshow({step})\nif(<O>)\n  set(<V> ${{out}})\nendif()"
            if is_cmake else f"out := {form}\nFLAGS := $(FLAGS) -DS{step}_$(call name,$(out))\n"
            "ifneq ($(<O>),1)\n<V> := $(out)\nendif", chance))
    if not is_cmake:
        lines.append("app: main.cpp\n\t$(CXX) $(FLAGS) $< -o $@")
    return "\n".join(lines) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bin", help="the folder with everyflag and model-facts")
    parser.add_argument("--first", type=int, default=0, help="the first seed; odd ones are Make")
    parser.add_argument("--count", type=int, default=2)
    parser.add_argument("--steps", type=int, default=120)
    parser.add_argument("--samples", default="3")
    parser.add_argument("--keep", type=Path, help="a folder for the projects that disagree")
    args = parser.parse_args()

    failed = 0
    for seed in range(args.first, args.first + args.count):
        name = "Makefile" if seed % 2 else "CMakeLists.txt"
        text = script(args.steps, seed % 2 == 0, random.Random(seed))
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, name).write_text(text)
            Path(folder, "main.cpp").write_text("int main() {}\n")
            print(f"seed {seed}:", flush=True)
            differs = subprocess.call([sys.executable, Path(__file__).with_name("builds.py"),
                                       args.bin, Path(folder, name), f"--seed={seed}",
                                       f"--samples={args.samples}"])
        failed += differs != 0
        if differs and args.keep:
            args.keep.mkdir(parents=True, exist_ok=True)
            (args.keep / f"{seed}-{name}").write_text(text)
    print(f"{args.count - failed} of {args.count} projects agree")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
