#!/usr/bin/env python3
"""The same as `vcexplore tables build`. With neither --grid nor --out, it rebuilds the default table."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def main(arguments: list[str]) -> None:
    if not any(argument.startswith(("--grid", "--out")) for argument in arguments):
        arguments = [*arguments, "--out", str(ROOT / "tables" / "default.h5"), "--force"]
    sys.argv[1:] = ["tables", "build", *arguments]
    try:
        from vcexplore.cli.main import program
    except ImportError:
        sys.exit(subprocess.call([ROOT / "scripts" / "run", *sys.argv[1:]]))
    program()


if __name__ == "__main__":
    main(sys.argv[1:])
