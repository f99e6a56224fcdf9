#!/usr/bin/env python3
"""The same as `vcexplore tables build`. With neither --grid nor --out, it rebuilds the default table."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def main(arguments: list[str]) -> int:
    if not any(argument.startswith(("--grid", "--out")) for argument in arguments):
        arguments = [*arguments, "--out", str(ROOT / "tables" / "default.h5"), "--force"]
    try:
        from vcexplore.cli.main import main as vcexplore
    except ImportError:
        return subprocess.call([ROOT / "scripts" / "run", "tables", "build", *arguments])
    return vcexplore(["tables", "build", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
