#!/usr/bin/env python3
"""Time each figure beside its peer, in one run, and print a Markdown table. Needs a POSIX system.

No size here is on the default table's grid, and no answer is cached.
"""

import argparse
import math
import os
import pty
import select
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median

import numpy as np
import psutil
from scipy.stats import hypergeom
from usps import DEGREES, read_usps

import vcexplore

#: (work, result, target, whether it is met)
Row = tuple[str, str, str, bool]

PROGRAM = str(Path(sys.executable).with_name("vcexplore"))
# Calls in one timing, so that the smallest pool's takes about as long as its peer's.
CALLS = 10
LEVELS = np.array([0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 1e-3, 1e-4, 1e-5, 1e-6])


def seconds(*works: Callable[[], object], repeats: int = 7) -> list[float]:
    """The median time of each. They take turns, so that a slow spell of the machine hits all alike."""
    times = np.zeros((repeats + 1, len(works)))
    for repeat, place in np.ndindex(times.shape):
        start = time.perf_counter()
        works[place]()
        times[repeat, place] = time.perf_counter() - start
    return list(np.median(times[1:], axis=0))


def span(duration: float) -> str:
    unit, name = next(((unit, name) for unit, name in ((1, "s"), (1e-3, "ms")) if duration >= unit), (1e-6, "µs"))
    return f"{duration / unit:.3g} {name}"


def faster(work: str, ours: float, peer: float, times: float) -> Row:
    return work, f"{span(ours)} against {span(peer)}: {peer / ours:,.1f}×", f"≥ {times}×", peer / ours >= times


def within(work: str, duration: float, most: float) -> Row:
    return work, span(duration), f"≤ {span(most)}", duration <= most


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, capture_output=True)


def engine() -> Iterator[Row]:
    for pool, target in ((211, 100), (2003, 250), (20_011, 400)):
        every, some = np.arange(pool + 1)[:, None], np.linspace(0, pool, 32).astype(int)[1:-1, None]
        ours, peer = seconds(
            partial(_all_at_once, pool, every),
            partial(hypergeom.ppf, LEVELS, pool, some, pool // 2),
        )
        work = f"ε for every p and ten levels, m = {pool:,}, per value, against `hypergeom.ppf`"
        yield faster(work, ours / CALLS / every.size / LEVELS.size, peer / some.size / LEVELS.size, target)
    for pool in (2003, 2_000_003):
        counts = np.linspace(0, pool, 22).astype(int)[1:-1].tolist()
        ours, peer = seconds(partial(_one_by_one, pool, counts), partial(_scipy_one_by_one, pool, counts))
        yield faster(f"one ε, m = {pool:,}, against `ppf` and `isf`", ours / len(counts), peer / len(counts), 3)
    huge = partial(vcexplore.epsilon, pool_size=10**9, train_size=5 * 10**8 - 1, mu=0.5)
    levels = ("0.999", "0.5", "0.05", "1e-12", "1e-300", "1e-1000000")
    times = seconds(*(partial(huge, eta=eta, side=side) for eta in levels for side in ("two", "upper")))
    yield within("one ε, m = 1e9, the slowest of six levels and two sides", max(times), 0.01)


def _all_at_once(pool: int, counts: np.ndarray) -> None:
    for _ in range(CALLS):
        vcexplore.epsilon(pool_size=pool, train_size=pool // 2, pool_errors=counts, eta=LEVELS)


def _one_by_one(pool: int, counts: list[int]) -> None:
    for errors in counts:
        vcexplore.epsilon(pool_size=pool, train_size=pool // 2, pool_errors=errors)


def _scipy_one_by_one(pool: int, counts: list[int]) -> None:
    for errors in counts:
        hypergeom.ppf(0.025, pool, errors, pool // 2)
        hypergeom.isf(0.025, pool, errors, pool // 2)


def bounds() -> Iterator[Row]:
    fresh = count(1)
    interval, compare, samples = seconds(
        lambda: vcexplore.interval(train_size=500_000 + next(fresh), train_errors="5%", vc_dim=1000),
        lambda: vcexplore.compare(train_size=100_000 + next(fresh), train_errors="5%", vc_dim=100),
        lambda: vcexplore.samples(vc_dim=10 + next(fresh), margin=0.05, train_error_rate=0.05),
    )
    yield within("`interval`, m = 1e6, h = 1,000", interval, 0.1)
    yield within("`compare`, l = 100,000, h = 100", compare, 0.05)
    yield within("`samples`, margin 5% above a training error of 5%", samples, 1)


@contextmanager
def explorer(*arguments: str) -> Iterator[tuple[int, Callable[[str], float]]]:
    """The real program in a 140×40 pseudo-terminal: its keyboard, and a wait for some text to be drawn."""
    ours, theirs = pty.openpty()

    def wait_for(text: str) -> float:
        """The moment at which the text was drawn; for no text, that of the last drawing before a lull."""
        drawn, last = b"", time.perf_counter()
        while not text or text.encode() not in drawn:
            if not select.select([ours], [], [], 60 if text else 0.3)[0]:
                if text:
                    raise TimeoutError(f"the explorer never showed {text}")
                break
            chunk = os.read(ours, 1 << 20)
            drawn += chunk
            # A blinking cursor is not a redraw.
            last = time.perf_counter() if text or len(chunk) > 1000 else last
        return last

    with tempfile.TemporaryDirectory() as home:
        terminal = {"TERM": "xterm-256color", "COLUMNS": "140", "LINES": "40", "HOME": home, "XDG_CONFIG_HOME": home}
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        with subprocess.Popen([PROGRAM, *arguments], env=os.environ | terminal, **streams) as process:  # type: ignore[call-overload]
            try:
                yield ours, wait_for
            finally:
                process.kill()
    os.close(ours)
    os.close(theirs)


def start() -> Iterator[Row]:
    lookup, scipy = seconds(
        partial(run, PROGRAM, "epsilon", "-l", "500", "--mu", "0.1"),
        partial(run, sys.executable, "-c", "import scipy.stats"),
    )
    yield faster("`vcexplore epsilon -l 500 --mu 0.1`, against `import scipy.stats`", lookup, scipy, 3)
    frames = []
    for _ in range(7):
        (textual,) = seconds(partial(run, sys.executable, "-c", "import textual.app"), repeats=1)
        begun = time.perf_counter()
        with explorer() as (_, wait_for):
            frames.append((textual, wait_for("Surfaces") - begun, wait_for("beyond ε") - begun))
    textual, first, answered = np.median(frames, axis=0)
    against = f"against {span(textual)}: "
    yield (
        "the explorer's first frame, against `import textual.app`",
        f"{span(first)} {against}{first / textual:.1f} times as long",
        "≤ 2.5 times",
        first <= 2.5 * textual,
    )
    yield (
        "its first frame with the answers and plots",
        f"{span(answered)} {against}{answered / textual:.1f} times as long",
        "",
        True,
    )


def keys() -> Iterator[Row]:
    for pane, command in (("Interval", "epsilon"), ("Compare", "compare")):
        with explorer(
            command,
            "-l",
            "1234",
            "--vc-dim" if pane == "Compare" else "--mu",
            "10" if pane == "Compare" else "0.1",
            "--explore",
        ) as (keyboard, wait_for):
            wait_for("Train size")
            time.sleep(2)
            wait_for("")
            times = []
            for _ in range(9):
                pressed = time.perf_counter()
                os.write(keyboard, b"\x1b[A")
                times.append(
                    (wait_for("ε = " if pane == "Interval" else "Test error ≤") - pressed, wait_for("") - pressed)
                )
        answer, everything = np.median(times, axis=0)
        yield within(f"{pane}: key press to the new answer, 140×40", answer, 0.1)
        yield f"{pane}: key press to the last plot or table", span(everything), "", True


def tables() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        out, grid = Path(folder, "table.h5"), Path(folder, "grid.toml")
        begun = time.perf_counter()
        run(PROGRAM, "tables", "build", "--out", out)
        yield within(f"building the default table ({out.stat().st_size / 1e6:.2f} MB)", time.perf_counter() - begun, 60)
        grid.write_text(
            "[epsilon]\nmu = {start = 0, stop = 1, step = 0.00099}\n"
            "[surfaces]\ntrain_error_rate = {start = 0, stop = 0.495, step = 0.005}\n"
        )
        build = psutil.Popen(
            [PROGRAM, "tables", "build", "--grid", grid, "--out", out],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        peak = 0
        while build.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(part.memory_info().rss for part in (build, *build.children(recursive=True))))
            time.sleep(0.05)
        work = f"peak memory of a build of {vcexplore.tables.info(out).cells:,} cells, all processes"
        yield work, f"{peak / 1e6:.0f} MB", "≤ 500 MB", peak <= 500e6


def learning() -> Iterator[Row]:
    seeds = count()
    (duration,) = seconds(lambda: vcexplore.measure(model="least-squares", inputs=50, seed=next(seeds)), repeats=5)
    yield within("`measure`, least squares, 50 inputs", duration, 2)
    for model, inputs in (("threshold", 1), ("least-squares", 2)):
        counting = partial(vcexplore.growth, model=model, inputs=inputs, pool_sizes=[20], repeats=1)
        times = seconds(*(partial(counting, training=kind) for kind in ("flip", "ordinary")), repeats=3)
        yield within(f"`growth`, {model}, all 184,756 splits of m = 20, the slower training", max(times), 2)
    with tempfile.TemporaryDirectory() as folder:
        rng, files = np.random.default_rng(0), [Path(folder, "small.csv"), Path(folder, "large.csv")]
        for path, rows in zip(files, (10**5, 10**6), strict=True):
            sizes = 50 * 2 ** rng.integers(8, size=rows)
            runs = np.c_[sizes, (2 + rng.normal(0, 0.58, rows)) / np.sqrt(sizes)]
            np.savetxt(path, runs, fmt="%d,%.6f", header="l,deviation", comments="")
        small, large = seconds(*(partial(vcexplore.fit, path) for path in files), repeats=3)
    yield (
        "`fit`, 1e6 rows against 1e5",
        f"{span(large)} against {span(small)}: {large / small:.1f} times as long",
        "≤ about 10 times",
        large <= 11 * small,
    )


def accuracy() -> Iterator[Row]:
    for inputs in (10, 25, 50, 100):
        fits = [
            vcexplore.measure(model="least-squares", inputs=inputs, seed=seed).fits["linear"] for seed in range(200)
        ]
        found, low, high = np.array([(fit.vc_dim, fit.low, fit.high) for fit in fits], dtype=float).T / (inputs + 1)
        tolerance = 0.12 if inputs < 25 else 0.06
        near, covered = np.mean(np.abs(found - 1) <= tolerance), np.mean((low <= 1) & (high >= 1))
        result = f"{near:.1%} within {tolerance:.0%}, {covered:.1%} covered, mean error {found.mean() - 1:+.1%}"
        yield f"`measure`, least squares, D = {inputs}, 200 seeds", result, "≥ 90% each", min(near, covered) >= 0.9


def quantile_gain() -> Iterator[Row]:
    ratios = []
    for size, vc_dim, tenths in np.ndindex(10, 10, 6):
        question = partial(
            vcexplore.compare, train_size=100 * (size + 1), train_errors=f"{10 * tenths}%", vc_dim=5 * (vc_dim + 1)
        )
        ghosts = np.geomspace(100 * (size + 1), 1600 * (size + 1), 60).round().astype(int)
        published = min(
            question(bounds="hti", growth_bound="exponential", ghost_size=ghost)["hti"].margin or math.inf
            for ghost in ghosts
        )
        if published + tenths / 10 < 0.95:
            ratios.append((question(bounds="hti-quantile")["hti-quantile"].margin or math.inf) / published)
    work = (
        f"margin of `hti-quantile` over that of `hti` (`exponential`, best of 60 ghost sizes), {len(ratios)} settings"
    )
    yield (
        work,
        f"median {median(ratios):.3f}, most {max(ratios):.3f}",
        "≤ 0.90, < 1",
        median(ratios) <= 0.9 and max(ratios) < 1,
    )


def usps(path: Path) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, "train.csv"), Path(folder, "test.csv")]
        header = ",".join([*(f"pixel{at}" for at in range(256)), "label"])
        for file, (pixels, labels) in zip(files, read_usps(path), strict=True):
            np.savetxt(file, np.c_[pixels, labels], fmt="%.6g", delimiter=",", header=header, comments="")
        begun = time.perf_counter()
        vcexplore.select(data=files[0], test_data=files[1], degrees=DEGREES, coef0=0)
        yield within("`select` on USPS from CSV files, degrees 1 to 7", time.perf_counter() - begun, 60)


PARTS: dict[str, Callable[[], Iterator[Row]]] = {
    part.__name__: part for part in (engine, bounds, start, keys, tables, learning, accuracy, quantile_gain)
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--usps", type=Path, help="also time the sweep on this usps.h5")
    given = parser.parse_args()
    if unknown := set(given.parts) - PARTS.keys():
        parser.error(f"no part is named {unknown.pop()}")
    parts = [PARTS[name] for name in given.parts or PARTS] + [partial(usps, given.usps)] * bool(given.usps)
    print("| work | result | target |\n|---|---|---|")
    all_met = True
    for part in parts:
        for work, result, target, met in part():
            print(f"| {work} | {result} | {target}{' (missed)' * (not met)} |", flush=True)
            all_met &= met
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
