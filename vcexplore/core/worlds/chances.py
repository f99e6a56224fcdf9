"""Probabilities as logarithms. They share no code with the bounds, so a fault there cannot hide itself here."""

import math
from functools import cache

import numpy as np

from vcexplore.base.types import Floats, Ints


def log_factorials(most: int) -> Floats:
    """ln i! for every i up to `most` at least."""
    return _log_factorials(1 << most.bit_length())


@cache
def _log_factorials(count: int) -> Floats:
    return np.fromiter(map(math.lgamma, range(1, count + 1)), float, count)


def log_ways(total: int, chosen: Ints) -> Floats:
    """ln C(total, chosen), which is −∞ for an impossible choice."""
    table, possible = log_factorials(total), np.minimum(np.maximum(chosen, 0), total)
    return np.where(possible == chosen, table[total] - table[possible] - table[total - possible], -np.inf)


def log_binomial(counts: Ints, size: int, rate: float) -> Floats:
    """Return ln Pr{Binomial(size, rate) = count} for each count. The rate must be strictly between 0 and 1."""
    return np.asarray(log_ways(size, counts) + counts * math.log(rate) + (size - counts) * math.log1p(-rate))


def log_hypergeometric(counts: Ints, drawn: int, marked: int, total: int) -> Floats:
    """Return the log-probability of each count of marked items, in a draw without replacement."""
    everything = log_ways(total, np.array([drawn]))
    return log_ways(marked, counts) + log_ways(total - marked, drawn - counts) - everything


def log_poisson(counts: Ints, mean: float) -> Floats:
    """Return ln Pr{Poisson(mean) = count} for each count."""
    if mean <= 0:
        return np.where(counts == 0, 0.0, -np.inf)
    return counts * math.log(mean) - mean - log_factorials(int(counts.max()))[counts]


def log_sum(logs: Floats) -> float:
    """Return the logarithm of the sum of exp(logs)."""
    top = float(logs.max(initial=-np.inf))
    return top if top == -math.inf else top + math.log(np.exp(logs - top).sum())


def log_any(log_chance: float, tries: int) -> float:
    """ln(1 − (1−F)^N): at least one of N independent events of chance F."""
    if log_chance > -1e-15:
        return 0.0
    # The hazards −ln(1−F) of independent events add up. Below e⁻⁴⁰ a chance and its hazard are the same float.
    log_hazard = log_chance if log_chance < -40 else math.log(-math.log1p(-math.exp(log_chance)))
    log_hazard += math.log(tries)
    return log_hazard if log_hazard < -40 else math.log(-math.expm1(-math.exp(min(log_hazard, 10.0))))


def log_of_chance(chance: float) -> float:
    """Return the logarithm of a probability: −∞ for 0, and at most 0 whatever its rounding."""
    return min(0.0, math.log(chance)) if chance > 0 else -math.inf
