"""Bounds on the true risk that invert the hypergeometric tail against a ghost sample of g points."""

from vcexplore.core.binomial import rate_with_at_least
from vcexplore.core.bounds.base import Family, Setting
from vcexplore.core.interval import most_test_errors
from vcexplore.core.level import Level
from vcexplore.core.ties import Judge

FAMILY = Family("true_risk")


def _quantile_ghost_size(at: Setting) -> int:
    return at.ghost_size or 3 * at.train_size


def _mean_ghost_size(at: Setting) -> int:
    return at.ghost_size or 4 * at.train_size


@FAMILY.declare(
    "hti-quantile",
    sides=1,
    formula="the q with Pr{Binomial(g,q) ≥ Kinv(k, l, βδ/G(l+g), l+g) − k} = β, "
    "ln(1/β) = (ln G(l+g) + 3)/4; g = 3l unless given",
    origin="this project's refinement of hti",
    about="Usually the tightest limit on the true risk of a class; it uses a quantile where hti uses a mean.",
    constants=lambda at: {"ghost_size": _quantile_ghost_size(at)},
    caveat="not peer-reviewed; its proof is in docs/bounds.md",
)
def hti_quantile(at: Setting) -> float:
    ghost_size = _quantile_ghost_size(at)
    log_count = at.capacity.log_count(at.train_size + ghost_size)
    log_beta = -(log_count + 3) / 4
    judge = Judge(Level(log_beta + at.delta.log - log_count))
    too_many = most_test_errors(at.train_size, ghost_size, at.train_errors, judge) + 1
    return rate_with_at_least(too_many, ghost_size, log_beta)


@FAMILY.declare(
    "hti",
    sides=1,
    formula="max(1, Kinv(k, l, δ/(4G(l+g)), l+g) − 1 − k)/g; g = 4l unless given",
    origin="Leboeuf, LeBlanc, Marchand 2021",
    about="Hypergeometric tail inversion: as a rule the tightest published limit here for a VC class.",
    constants=lambda at: {"ghost_size": _mean_ghost_size(at)},
)
def hti(at: Setting) -> float:
    ghost_size = _mean_ghost_size(at)
    level = at.capacity.share(at.delta, at.train_size + ghost_size).among(4)
    return max(1, most_test_errors(at.train_size, ghost_size, at.train_errors, Judge(level))) / ghost_size
