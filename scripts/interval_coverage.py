#!/usr/bin/env python3
"""How often the 95% interval of `measure` holds the true dimension of least squares, as a Markdown table."""

import argparse

import numpy as np

import vcexplore

# The allowance for the linear curve's error was chosen on the seeds 0 to 199.
FIRST_SEED = 5000


def row(inputs: int, seeds: int) -> str:
    fits = [
        vcexplore.measure(model="least-squares", inputs=inputs, seed=FIRST_SEED + number).curves["linear"]
        for number in range(seeds)
    ]
    found, low, high = np.array([(fit.vc_dim, fit.low, fit.high) for fit in fits], dtype=float).T
    truth = inputs + 1
    covered = np.mean((low <= truth) & (truth <= high))
    return f"| {inputs} | {truth} | {found.mean():.2f} | {np.mean(high - low):.2f} | {covered:.1%} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="*", type=int, default=[7, 19, 33], help="numbers of Gaussian inputs")
    parser.add_argument("--seeds", type=int, default=500, help="measurements of each (default 500)")
    given = parser.parse_args()
    print("| inputs | true h | mean estimate | mean width of the interval | intervals that hold the true h |")
    print("|---|---|---|---|---|")
    for inputs in given.inputs:
        print(row(inputs, given.seeds), flush=True)


if __name__ == "__main__":
    main()
