#!/usr/bin/env python3
"""Draw the README's picture of the deviation, docs/deviation.svg."""

from pathlib import Path

import vcexplore

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "deviation.svg"

if __name__ == "__main__":
    vcexplore.deviation(model="stump", data="sklearn:breast_cancer").plot().savefig(PICTURE)
