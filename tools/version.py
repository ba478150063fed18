#!/usr/bin/env python3
"""Usage: version.py include/weft/base.h

Prints the version. Its three numbers in that header are the only statement of it.
"""
import re
import sys
from pathlib import Path

header = Path(sys.argv[1]).read_text(encoding="utf-8")
print(".".join(re.findall(r"^#define WEFT_VERSION_(?:MAJOR|MINOR|PATCH) (\d+)$", header, re.MULTILINE)))
