"""Time each figure beside its peer, in one run, and print a Markdown table. Needs a POSIX system.

No size here is on the default table's grid, and no answer is cached.
"""

import argparse
import inspect
import pkgutil
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path

from . import areas
from .measuring import Row

Measurement = Callable[..., Iterator[Row]]

AREAS = [module.name for module in pkgutil.iter_modules(areas.__path__)]
#: A measurement asks for one of these by having an argument of its name.
_FILES = {"usps": "this usps.h5", "learning_curves": "this file of learning curves"}


def measurements(area: str) -> dict[str, Measurement]:
    """Return the public generator functions of an area's module, in the order written."""
    module = import_module(f"{areas.__name__}.{area}")
    return {
        name: function
        for name, function in vars(module).items()
        if inspect.isgeneratorfunction(function) and function.__module__ == module.__name__ and not name.startswith("_")
    }


def _named(part: str) -> list[Measurement]:
    """Return the measurements that AREA or AREA.MEASUREMENT names."""
    area, _, name = part.partition(".")
    if area not in AREAS:
        raise argparse.ArgumentTypeError(f"no area is named {area}; there are {', '.join(AREAS)}")
    found = measurements(area)
    if name and name not in found:
        raise argparse.ArgumentTypeError(f"{area} has no measurement {name}; it has {', '.join(found)}")
    return [found[name]] if name else list(found.values())


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument(
        "parts",
        nargs="*",
        type=_named,
        metavar="AREA[.MEASUREMENT]",
        help=f"any of {', '.join(AREAS)}, or one measurement of an area (default: all)",
    )
    for name, about in _FILES.items():
        parser.add_argument(
            f"--{name.replace('_', '-')}", type=Path, help=f"also take the measurements that need {about}"
        )
    given = parser.parse_args()
    chosen = [measurement for part in given.parts or map(_named, AREAS) for measurement in part]
    print("| work | result | target |\n|---|---|---|")
    all_met = True
    for measurement in chosen:
        files = {name: getattr(given, name) for name in inspect.signature(measurement).parameters if name in _FILES}
        if None in files.values():
            continue
        for work, result, target, met in measurement(**files):
            verdict = target if met else f"{target} (missed)"
            print(f"| {work} | {result} | {verdict} |", flush=True)
            all_met &= met
    return 0 if all_met else 1
