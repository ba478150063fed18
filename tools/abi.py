#!/usr/bin/env python3
"""Usage: abi.py [--record] DIRECTORY RECORD

Builds a shared library from the weft.c and weft.h in DIRECTORY, and fails if it could not take the place of the one
that RECORD describes. With --record it writes RECORD instead. Needs gcc, abidw and abidiff.
"""
from __future__ import annotations

import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

# After expansion: numbers, operators and a cast, and nothing else.
INTEGER = re.compile(r"(?=.*\d)(?:0x[0-9a-fA-F]+|\d|(?<=\w)[uUlL]|\(size_t\)|[-+*/<>|&~() ])+")
# So that a constant handle, such as WEFT_ON_UPDATE, expands to its number.
PRELUDE = '#include "weft.h"\n#undef WEFT_LITERAL_\n#define WEFT_LITERAL_(T, value) (value)\n'


def run(work: Path, *command: str, text: str = "") -> str:
    return subprocess.run(command, cwd=work, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def write_probe(work: Path) -> None:
    """Programs also hold constants, and types that no function mentions. A variable for each puts it in the record."""
    header = run(work, "gcc", "-E", "-P", "-dD", "weft.h")
    code = re.sub(r"^#.*", "", header, flags=re.MULTILINE)
    types = sorted(set(re.findall(r"\b(struct|union|enum) (weft_\w+) \{", code)))
    callbacks = sorted(set(re.findall(r"\btypedef [^;{]*\(\*(weft_\w+)\)\(", code)))
    macros = sorted(set(re.findall(r"^#define (WEFT_(?!VERSION)\w+) ", header, re.MULTILINE)))
    expanded = run(work, "gcc", "-E", "-P", "-", text=PRELUDE + "".join(f'"{name}" {name}\n' for name in macros))
    values = re.findall(r'^"(\w+)" (.*)', expanded, re.MULTILINE)
    lines = [f"WEFT_API {kind} {name} type_{name};" for kind, name in types]
    lines += [f"WEFT_API {name} type_{name};" for name in callbacks]
    lines += [f"WEFT_API enum of_{name} {{ value_of_{name} = {value} }} constant_{name};"
              for name, value in values if INTEGER.fullmatch(value)]
    # In the header, because the record has the types of that file alone.
    with (work / "weft.h").open("a", encoding="utf-8") as file:
        file.write("\n".join(lines) + "\n")


def describe(directory: Path, work: Path) -> str:
    for name in ("weft.c", "weft.h"):
        shutil.copy(directory / name, work)
    write_probe(work)
    major = run(work, "gcc", "-E", "-P", "-", text=PRELUDE + "WEFT_VERSION_MAJOR").split()[-1]
    run(work, "gcc", "-std=c11", "-g", "-shared", "-fPIC", "-fvisibility=hidden", f"-Wl,-soname,libweft.so.{major}",
        "weft.c", "-o", "libweft.so")
    return run(work, "abidw", "--header-file", "weft.h", "--drop-private-types", "--exported-interfaces-only",
               "--drop-undefined-syms", "--no-corpus-path", "--no-comp-dir-path", "--no-show-locs", "--no-elf-needed",
               "--no-parameter-names", "--type-id-style", "hash", "libweft.so")


def offset_of(member: ElementTree.Element) -> int:
    return int(member.attrib["layout-offset-in-bits"])


def cut_reserved(recorded: ElementTree.Element, current: ElementTree.Element) -> None:
    """Leaves out of both what lies where the record has a last member `reserved`. The struct's size still counts."""
    starts = {struct.attrib["name"]: offset_of(struct[-1])
              for struct in recorded.iter("class-decl")
              if struct.find("data-member[last()]/var-decl[@name='reserved']") is not None}
    for struct in [*recorded.iter("class-decl"), *current.iter("class-decl")]:
        for member in struct.findall("data-member"):
            if offset_of(member) >= starts.get(struct.attrib["name"], sys.maxsize):
                struct.remove(member)


def cut_new_enumerators(recorded: ElementTree.Element, current: ElementTree.Element) -> None:
    known = {enumerator.attrib["name"] for enumerator in recorded.iter("enumerator")}
    for enum in current.iter("enum-decl"):
        for enumerator in enum.findall("enumerator"):
            if enumerator.attrib["name"] not in known:
                enum.remove(enumerator)


def compare(record: Path, description: str, work: Path) -> bool:
    recorded, current = ElementTree.parse(record).getroot(), ElementTree.fromstring(description)
    # abidiff's own filter of harmless changes hides a break in a function that has a harmless change too. So the
    # additions are cut out here, and it reports all that remains.
    cut_reserved(recorded, current)
    cut_new_enumerators(recorded, current)
    ElementTree.ElementTree(recorded).write(work / "recorded.xml")
    ElementTree.ElementTree(current).write(work / "current.xml")
    command = ["abidiff", "--harmless", "--no-default-suppression", "--no-added-syms", "recorded.xml", "current.xml"]
    return subprocess.run(command, cwd=work, check=False).returncode == 0


def main(directory: Path, record: Path, recording: bool) -> None:
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        sys.exit("abi: the record is of x86-64 Linux, so run this there")
    with tempfile.TemporaryDirectory() as work:
        description = describe(directory, Path(work))
        if recording:
            record.write_text(description, encoding="utf-8")
        elif not compare(record, description, Path(work)):
            sys.exit(f"abi: programs that were built for {record.name} would break (see docs/contributing.md)")


if __name__ == "__main__":
    paths = [Path(argument) for argument in sys.argv[1:] if argument != "--record"]
    if len(paths) != 2:
        sys.exit(__doc__)
    try:
        main(paths[0], paths[1], "--record" in sys.argv)
    except (OSError, subprocess.CalledProcessError, ElementTree.ParseError) as error:
        sys.exit(f"abi: {error}")
