"""Upper limits on the mean of independent losses in [0, 1], for a model that was fixed without them.

The level is δ, or δ/N when N models were tried.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from vcexplore.core import bibliography
from vcexplore.core.heldout import gaffke
from vcexplore.core.heldout.binomial import rate_with_at_most
from vcexplore.core.heldout.tally import Tally
from vcexplore.core.numerics.divergence import kl_inverse
from vcexplore.core.numerics.level import Level


def hoeffding(losses: Tally, level: Level) -> float:
    """Return r + √(ln(1/δ)/(2l)), for the mean r of l losses."""
    return losses.mean + math.sqrt(-level.log / (2 * losses.size))


def kl_chernoff(losses: Tally, level: Level) -> float:
    """Return kl⁻¹(r, ln(1/δ)/l), for the mean r of l losses."""
    return kl_inverse(losses.mean, -level.log / losses.size)


def empirical_bernstein(losses: Tally, level: Level) -> float:
    """Return Maurer and Pontil's limit, which uses the variance of the losses."""
    cost = (math.log(2) - level.log) / (losses.size - 1)
    return losses.mean + math.sqrt(2 * losses.variance * cost) + 7 * cost / 3


def hoeffding_bentkus(losses: Tally, level: Level) -> float:
    """Return the lower of Chernoff's limit and Bentkus's, which is the binomial limit at the level δ/e."""
    by_binomial = rate_with_at_most(math.ceil(losses.total), round(losses.size), level.log - 1)
    return min(kl_chernoff(losses, level), by_binomial)


class LossBound(NamedTuple):
    """One way to limit a mean loss, with its sources and the fewest losses that it needs."""

    id: str
    limit: Callable[[Tally, Level], float]
    sources: tuple[bibliography.Source, ...]
    least_size: int = 1

    @property
    def origin(self) -> str:
        """Its sources in short, with any note on them."""
        return "; ".join(f"{each.short}: {each.note}" if each.note else each.short for each in self.sources)


GAFFKE = LossBound(
    "gaffke", gaffke.limit, (bibliography.GAFFKE_2005, bibliography.LEARNED_MILLER_2019, bibliography.VLASSIS_2026)
)
LOSS_BOUNDS = (
    GAFFKE,
    LossBound("hoeffding-bentkus", hoeffding_bentkus, (bibliography.BATES_2021, bibliography.BENTKUS_2004)),
    LossBound("empirical-bernstein", empirical_bernstein, (bibliography.MAURER_2009,), least_size=2),
    LossBound("kl-chernoff", kl_chernoff, (bibliography.HOEFFDING_1963,)),
    LossBound("hoeffding", hoeffding, (bibliography.HOEFFDING_1963,)),
)
