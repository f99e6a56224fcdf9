"""Bounds for a model that is rebuilt from s of its training points, and errs on k of the others."""

from vcexplore.core import bibliography
from vcexplore.core.bounds.base import Condition, Reference
from vcexplore.core.bounds.kinds import COMPRESSION_SIZE, STABLE
from vcexplore.core.bounds.references import SEPARATE_PROGRAM, TENTH
from vcexplore.core.bounds.registry import declare
from vcexplore.core.bounds.scopes import any_scheme, stable_scheme
from vcexplore.core.bounds.setting import Setting
from vcexplore.core.limits.compression import compression_limit, stable_risk_limit, stable_test_errors

_IS_STABLE = Condition(STABLE.flag, lambda setting: bool(setting.inputs.get(STABLE.name)))
_FITS = Condition("at least s + k training points", lambda setting: 0 <= setting.train_errors <= setting.not_kept)
_KEEPS_TEN = TENTH | {"compression_size": 10}


@declare(
    "compression",
    name="Compression",
    target="true_risk",
    holds_for=any_scheme,
    formula="the greatest q with Pr{Binomial(l−s,q) ≤ k} ≥ δ/(l·C(l,s))",
    origin="Floyd, Warmuth 1995; Langford 2005",
    sources=[bibliography.FLOYD_1995, bibliography.LANGFORD_2005],
    about="Takes the points that were not kept as a held-out set, and pays for every choice of those that were.",
    inputs=[COMPRESSION_SIZE],
    conditions=(_FITS,),
    examples=[Reference(_KEEPS_TEN, 0.2375597265, SEPARATE_PROGRAM)],
)
def compression(setting: Setting, *, compression_size: int) -> float:
    return compression_limit(setting.train_size, compression_size, setting.train_errors, setting.delta)


@declare(
    "campi-garatti",
    name="Campi–Garatti",
    target="true_risk",
    holds_for=stable_scheme,
    formula="the q with (δ/l)·Σ_{c≤i<l} [C(i,c)/C(l,c)]·(1−q)^−(l−i) = 1, c = s + k",
    origin="Campi, Garatti 2023, one-sided",
    sources=[bibliography.CAMPI_2023],
    about="For a stable scheme a point kept costs only as much as an error, with no factor of ln l.",
    inputs=[COMPRESSION_SIZE, STABLE],
    conditions=(_IS_STABLE, _FITS),
    examples=[Reference(_KEEPS_TEN | {"stable": True}, 0.1429269984, SEPARATE_PROGRAM)],
)
def campi_garatti(setting: Setting, *, compression_size: int, stable: bool) -> float:
    return stable_risk_limit(setting.train_size, compression_size + setting.train_errors, setting.delta)


@declare(
    "stable-hypergeometric",
    name="Stable hypergeometric",
    target="test_error",
    holds_for=stable_scheme,
    formula="the greatest j/n with (δ/l)·Σ_{c≤i<l} [C(i,c)/C(l,c)]·C(m−i,l−i)/C(m−i−j,l−i) < 1, c = s + k",
    origin="this project's counterpart of campi-garatti for a random split",
    sources=[bibliography.CAMPI_2023],
    about="The limit for a stable scheme on a given test set; it assumes only that the split is random.",
    inputs=[COMPRESSION_SIZE, STABLE],
    conditions=(_IS_STABLE, _FITS),
    reviewed=False,
    examples=[Reference(_KEEPS_TEN | {"stable": True, "test_size": 500}, 0.168, SEPARATE_PROGRAM)],
)
def stable_hypergeometric(setting: Setting, *, compression_size: int, stable: bool) -> float:
    kept = compression_size + setting.train_errors
    return stable_test_errors(setting.train_size, setting.test_size, kept, setting.delta) / setting.test_size
