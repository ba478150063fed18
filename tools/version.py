#!/usr/bin/env python3
"""Usage: version.py include/weft/base.h

Prints the version. Its three numbers in that header are the only statement of it.
"""
import re
import sys
from pathlib import Path


def read_version(header: Path) -> str:
    text = header.read_text(encoding="utf-8")
    return ".".join(re.findall(r"^#define WEFT_VERSION_(?:MAJOR|MINOR|PATCH) (\d+)$", text, re.MULTILINE))


if __name__ == "__main__":
    print(read_version(Path(sys.argv[1])))
