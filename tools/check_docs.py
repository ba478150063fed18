#!/usr/bin/env python3
"""Compiles and runs the C and C++ in README.md and docs/. Each block must be one of these:

- A whole program: it defines main, and must return 0.
- A part of a program in tests/docs, which has the line BLOCK("guide/world#errors"); in its place. The name is the page
  and the heading above the block; a second block under that heading is BLOCK("guide/world#errors", 2);
  Programs in plugins/ become build/libNAME.so, for the others to load. Those in unlinked/ are only compiled.
- An excerpt, listed in tests/docs/excerpts.txt with its source file. An empty line or ... in it stands for a gap.
"""
import argparse
import re
import shlex
import subprocess
import sys
import tempfile
import textwrap
from dataclasses import dataclass
from pathlib import Path

SUFFIXES = {"c": ".c", "h": ".c", "cpp": ".cpp", "c++": ".cpp", "cxx": ".cpp", "hpp": ".cpp"}
HEADING_OR_FENCE = re.compile(r"^#+ (?P<heading>.*)$|^ *```(?P<language>.*)\n(?P<code>(?:.*\n)*?) *```$", re.MULTILINE)
PLACE = re.compile(r' *BLOCK\("(?P<section>[^"]+)"(?:, (?P<number>\d+))?\);')
FLAGS = ["-O0", "-Wall", "-Wpedantic", "-Werror", "-Wno-unused-variable", "-Wno-missing-braces"]
SECONDS_ALLOWED = 120


class Failure(Exception):
    pass


@dataclass
class Block:
    page: Path
    line: int
    suffix: str
    code: str
    checked: bool = False

    def source(self) -> str:
        """The code, marked so that the compiler and assert point at the page."""
        return f'#line {self.line} "{self.page}"\n{self.code}'


class Manual:
    def __init__(self, root: Path) -> None:
        self.sections: dict[str, list[Block]] = {}
        self.read(root / "README.md", "README")
        for page in sorted((root / "docs").rglob("*.md")):
            self.read(page, page.relative_to(root / "docs").with_suffix("").as_posix())
        self.blocks = [block for section in self.sections.values() for block in section]

    def read(self, page: Path, name: str) -> None:
        text = page.read_text(encoding="utf-8")
        anchor = ""
        for match in HEADING_OR_FENCE.finditer(text):
            if match["heading"] is not None:
                anchor = re.sub(r"[^\w -]", "", match["heading"].lower()).replace(" ", "-")
            elif suffix := SUFFIXES.get(match["language"].strip().lower()):
                line = text.count("\n", 0, match.start("code")) + 1
                block = Block(page, line, suffix, textwrap.dedent(match["code"]))
                self.sections.setdefault(f"{name}#{anchor}", []).append(block)

    def take(self, section: str, number: int, asker: str) -> Block:
        blocks = self.sections.get(section, [])
        if not 1 <= number <= len(blocks):
            raise Failure(f"{asker}: the manual has no block {number} under {section}")
        blocks[number - 1].checked = True
        return blocks[number - 1]


def fill_in(template: Path, manual: Manual) -> str:
    lines = [f'#line 1 "{template}"']
    for number, line in enumerate(template.read_text(encoding="utf-8").splitlines(), 1):
        if place := PLACE.fullmatch(line):
            block = manual.take(place["section"], int(place["number"] or 1), f"{template}:{number}")
            line = f'{block.source()}#line {number + 1} "{template}"'
        lines.append(line)
    return "\n".join(lines) + "\n"


def write_programs(templates: Path, manual: Manual, scratch: Path) -> None:
    for template in sorted(templates.rglob("*")):
        if template.suffix in (".c", ".cpp", ".h"):
            program = scratch / template.relative_to(templates)
            program.parent.mkdir(exist_ok=True)
            program.write_text(fill_in(template, manual), encoding="utf-8")
    for block in manual.blocks:
        if re.search(r"^int main\(", block.code, re.MULTILINE):
            block.checked = True
            (scratch / f"{block.page.stem}-{block.line}{block.suffix}").write_text(block.source(), encoding="utf-8")


def check_excerpt(block: Block, source: Path) -> None:
    rest = " ".join(source.read_text(encoding="utf-8").split())
    for piece in re.split(r"\.\.\.|\n\n", block.code):
        words = " ".join(piece.split())
        if words not in rest:
            raise Failure(f"{block.page}:{block.line}: {source} does not have this part of the excerpt: {words}")
        rest = rest[rest.index(words) + len(words):]


def check_excerpts(root: Path, manual: Manual) -> None:
    listing = root / "tests/docs/excerpts.txt"
    for line in listing.read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            section, number, source = line.split()
            check_excerpt(manual.take(section, int(number), str(listing)), root / source)


def run(command: list[str], scratch: Path) -> bool:
    result = subprocess.run(command, cwd=scratch, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                            errors="replace", timeout=SECONDS_ALLOWED, check=False)
    if result.returncode != 0:
        print(f"{shlex.join(command)}\n{result.stdout}failed with status {result.returncode}\n", file=sys.stderr)
    return result.returncode == 0


def build_and_run(root: Path, scratch: Path, compilers: dict[str, list[str]], library: Path) -> None:
    def compile_with(source: Path, *options: str) -> bool:
        includes = [f"-I{folder}" for folder in (scratch, root / "include", root / "examples")]
        return run([*compilers[source.suffix], *FLAGS, *includes, str(source), *options], scratch)

    def sources(folder: str) -> list[Path]:
        return sorted(path for path in (scratch / folder).glob("*") if path.suffix in compilers)

    link = [str(library), f"-Wl,-rpath,{library.parent}", "-lm"]
    (scratch / "build").mkdir()
    results = [compile_with(source, "-fsyntax-only") for source in sources("unlinked")]
    results += [compile_with(source, "-shared", "-fPIC", "-fvisibility=hidden", f"-obuild/lib{source.stem}.so", *link)
                for source in sources("plugins")]
    results += [compile_with(source, f"-obuild/{source.stem}", *link) and run([f"build/{source.stem}"], scratch)
                for source in sources(".")]
    if not all(results):
        raise Failure(f"{results.count(False)} of {len(results)} programs failed")


def check(root: Path, compilers: dict[str, list[str]], library: Path) -> None:
    manual = Manual(root)
    check_excerpts(root, manual)
    with tempfile.TemporaryDirectory(prefix="weft-docs-") as scratch:
        write_programs(root / "tests/docs", manual, Path(scratch))
        if unchecked := [block for block in manual.blocks if not block.checked]:
            raise Failure("\n".join(f"{block.page}:{block.line}: nothing checks this block; give it a place in "
                                    "tests/docs (tools/check_docs.py --help says how)" for block in unchecked))
        build_and_run(root, Path(scratch), compilers, library)
    print(f"{len(manual.blocks)} blocks passed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("root", type=Path, help="the checkout")
    parser.add_argument("library", type=Path, help="the shared libweft")
    parser.add_argument("cc", type=shlex.split, help="the C compiler, with any flags")
    parser.add_argument("cxx", type=shlex.split, help="the C++ compiler, with any flags")
    arguments = parser.parse_args()
    compilers = {".c": [*arguments.cc, "-std=c11"], ".cpp": [*arguments.cxx, "-std=c++17"]}
    try:
        check(arguments.root.resolve(), compilers, arguments.library.resolve())
    except (Failure, OSError, subprocess.TimeoutExpired) as failure:
        sys.exit(str(failure))


if __name__ == "__main__":
    main()
