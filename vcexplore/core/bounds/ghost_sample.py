"""Bounds that invert the hypergeometric tail against a ghost sample of g points."""

from vcexplore.base.types import MAX_POOL_SIZE
from vcexplore.core import bibliography
from vcexplore.core.bounds.base import Constants, Reference
from vcexplore.core.bounds.references import (
    HTI_RESULTS,
    MPMATH,
    SEPARATE_PROGRAM,
    TENTH,
    USUAL,
)
from vcexplore.core.bounds.registry import declare
from vcexplore.core.bounds.scopes import on_the_pool, whole_class
from vcexplore.core.bounds.setting import Setting
from vcexplore.core.bounds.transductive import hypergeometric
from vcexplore.core.limits import ghost
from vcexplore.params.domains import Whole
from vcexplore.params.parameter import Parameter

GHOST_SIZE = Parameter(
    "ghost_size",
    Whole(1, 10 * MAX_POOL_SIZE),
    label="Ghost size g",
    help="size of the ghost sample in the proofs of the hti bounds and hypergeometric-sharp",
    detail="These proofs imagine a second sample of g points. Any g is valid if you choose it "
    "before you see the training errors; tuning it afterwards voids the guarantee.",
    unset="automatic",
)
# The ghost size, in training sizes, unless one is given.
_QUANTILE_TIMES, _MEAN_TIMES = 3, 4


def _ghost_size(times: int) -> Constants:
    """Return a function that reports the ghost size: the one given, or else `times` the training size."""
    return lambda setting: {GHOST_SIZE.name: setting.inputs.get(GHOST_SIZE.name, times * setting.train_size)}


def _one_ghost_error(setting: Setting) -> float:
    """Return 1/g, the limit's rounding step, if the user fixed g so that it does not grow with l; else 0."""
    ghost_size: int | None = setting.inputs.get(GHOST_SIZE.name)
    return 1 / ghost_size if ghost_size else 0.0


def _sharp_ghost_size(setting: Setting) -> int:
    return setting.inputs.get(GHOST_SIZE.name) or ghost.sharp_ghost_size(
        setting.train_size, setting.capacity, setting.delta
    )


def _uses_part_of_test_set(setting: Setting) -> bool:
    return ghost.part_does_better(
        setting.train_size, setting.test_size, _sharp_ghost_size(setting), setting.capacity, setting.delta
    )


@declare(
    "hypergeometric-sharp",
    name="Hypergeometric, sharp",
    target="test_error",
    holds_for=on_the_pool,
    formula="that of hypergeometric if g ≥ n or L < 1.25·A; else the greatest j/n at which g of the n test points "
    "hold at least Kinv(k, l, βδ/G(l+g), l+g) − k errors with probability below β; g and A are those of hti-sharp, "
    "and ln β is (n−g)/m times its ln β",
    origin="this project's refinement of hypergeometric",
    sources=[bibliography.DERBEKO_2004, bibliography.LEBOEUF_2021],
    about="Pays for the labelings of only a part of the test set, so it is as a rule tighter than hypergeometric "
    "once n is about 10·l, and the same while n is near l.",
    inputs=[GHOST_SIZE],
    constants=lambda setting: {GHOST_SIZE.name: _sharp_ghost_size(setting)} if _uses_part_of_test_set(setting) else {},
    same_as=lambda setting: None if _uses_part_of_test_set(setting) else "hypergeometric",
    reviewed=False,
    examples=[Reference(USUAL | {"test_size": 10_000}, 0.1686, SEPARATE_PROGRAM)],
)
def hypergeometric_sharp(setting: Setting, *, ghost_size: int | None) -> float:
    if not _uses_part_of_test_set(setting):
        return hypergeometric(setting)
    sizes = setting.train_size, setting.test_size, _sharp_ghost_size(setting)
    return ghost.sharp_test_errors(*sizes, setting.train_errors, setting.capacity, setting.delta) / setting.test_size


@declare(
    "hti-sharp",
    name="HTI, sharp",
    target="true_risk",
    holds_for=whole_class,
    formula="the q with Pr{Binomial(g,q) ≥ Kinv(k, l, βδ/G(l+g), l+g) − k} = β, ln(1/β) = (4A/(3u))·ln(1 + 3ul/(4g)), "
    "A = ln(G(l+g)/δ), u = 1/√(1 + k/(2A)); g = ⌈1.5·√(l·A₀) + A₀ + 4·A₀²/l⌉ with A₀ = ln(G(l)/δ), unless given",
    origin="this project's refinement of hti",
    sources=[bibliography.LEBOEUF_2021],
    about="Usually the tightest limit on the true risk of a class; its quantile moves with the training errors, "
    "which allows a small ghost sample.",
    inputs=[GHOST_SIZE],
    constants=lambda setting: {GHOST_SIZE.name: _sharp_ghost_size(setting)},
    tooth=lambda setting: ghost.sharp_tooth(
        setting.train_size, _sharp_ghost_size(setting), setting.train_errors, setting.capacity, setting.delta
    ),
    reviewed=False,
    examples=[Reference(TENTH | {"vc_dim": 10}, 0.2354213874, SEPARATE_PROGRAM)],
)
def hti_sharp(setting: Setting, *, ghost_size: int | None) -> float:
    return ghost.sharp_limit(
        setting.train_size, _sharp_ghost_size(setting), setting.train_errors, setting.capacity, setting.delta
    )


@declare(
    "hti-quantile",
    name="HTI, quantile",
    target="true_risk",
    holds_for=whole_class,
    formula="the q with Pr{Binomial(g,q) ≥ Kinv(k, l, βδ/G(l+g), l+g) − k} = β, "
    "ln(1/β) = (ln G(l+g) + 3)/4; g = 3l unless given",
    origin="this project's refinement of hti",
    sources=[bibliography.LEBOEUF_2021],
    about="Uses a quantile where hti uses a mean; it can beat hti-sharp where the limit is nearly vacuous.",
    inputs=[GHOST_SIZE],
    constants=_ghost_size(_QUANTILE_TIMES),
    tooth=_one_ghost_error,
    reviewed=False,
    examples=[Reference(USUAL, 0.17447215, MPMATH, 1e-6)],
)
def hti_quantile(setting: Setting, *, ghost_size: int | None) -> float:
    ghost_size = ghost_size or _QUANTILE_TIMES * setting.train_size
    log_count = setting.capacity.log_count(setting.train_size + ghost_size)
    log_beta = -(log_count + 3) / 4
    return ghost.quantile_limit(
        setting.train_size, ghost_size, setting.train_errors, log_beta, log_count - setting.delta.log
    )


@declare(
    "hti",
    name="HTI",
    target="true_risk",
    holds_for=whole_class,
    formula="max(1, Kinv(k, l, δ/(4G(l+g)), l+g) − 1 − k)/g; g = 4l unless given",
    origin="Leboeuf, LeBlanc, Marchand 2021",
    sources=[bibliography.LEBOEUF_2021],
    about="Hypergeometric tail inversion: as a rule the tightest published limit here for a VC class.",
    inputs=[GHOST_SIZE],
    constants=_ghost_size(_MEAN_TIMES),
    tooth=_one_ghost_error,
    examples=[Reference(USUAL | {"growth_bound": "exponential", "ghost_size": 5701}, 0.19224697421505, HTI_RESULTS)],
)
def hti(setting: Setting, *, ghost_size: int | None) -> float:
    ghost_size = ghost_size or _MEAN_TIMES * setting.train_size
    return (
        max(
            1,
            ghost.most_ghost_errors(
                setting.train_size, ghost_size, setting.train_errors, setting.capacity, setting.delta
            ),
        )
        / ghost_size
    )


@declare(
    "hti-relative",
    name="HTI, relative",
    target="true_risk",
    holds_for=whole_class,
    formula="r + η²/2 + (η/2)·√(η² + 4r), η = max(1/√g, (M/g)(u − r)/√u), u = (Kinv(k, l, δ/(4G(M)), M) − 1)/M, "
    "M = l + g; g = 4l unless given",
    origin="Leboeuf, LeBlanc, Marchand 2021",
    sources=[bibliography.LEBOEUF_2021],
    about="Hypergeometric tail inversion on relative deviations; usually looser than hti.",
    inputs=[GHOST_SIZE],
    constants=_ghost_size(_MEAN_TIMES),
    tooth=_one_ghost_error,
    examples=[Reference(TENTH | {"vc_dim": 10, "growth_bound": "exponential"}, 0.2871158926, SEPARATE_PROGRAM)],
)
def hti_relative(setting: Setting, *, ghost_size: int | None) -> float:
    ghost_size = ghost_size or _MEAN_TIMES * setting.train_size
    return ghost.relative_limit(setting.train_size, ghost_size, setting.train_errors, setting.capacity, setting.delta)
