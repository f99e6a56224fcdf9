"""A form asks for the confidence, and stores δ = 1 − confidence, as commands, lessons and settings have it."""

import re
from decimal import Decimal

from vcexplore.params.numbers import as_exact, is_percentage
from vcexplore.shared.parameters.confidence import CONFIDENCE, replace_confidence

_ONE_MINUS = "1 − "
_TYPED_ONE_MINUS = re.compile(r"1\s*[-−]\s*")
# With more decimals than this, a row of nines is harder to read than 1 − δ.
_MOST_DECIMALS = 6


def confidence_text(delta: str) -> str:
    """Return what the field shows for a stored δ.

    >>> [confidence_text(delta) for delta in ("0.05", "0.1%", "1e-30", "1/3", "", delta_text("most"))]
    ['95%', '99.9%', '1 − 1e-30', '1 − 1/3', '', 'most']
    """
    if not delta.strip() or delta.startswith(_ONE_MINUS):
        return delta.removeprefix(_ONE_MINUS)
    chance = as_exact(delta)
    if isinstance(chance, Decimal) and 0 < chance < 1 and chance == round(chance, _MOST_DECIMALS):
        return f"{(100 - 100 * chance).normalize():f}%"
    return _ONE_MINUS + delta


def delta_text(typed: str) -> str:
    """Return the δ to store for what was typed. Text that is no confidence gives text that is no δ.

    >>> [delta_text(typed) for typed in ("99%", "0.99", "99", "1 - 1e-30", "0.05")]
    ['0.01', '0.01', '0.01', '1e-30', '1 − 0.05']
    """
    typed = typed.strip()
    if one_minus := _TYPED_ONE_MINUS.match(typed):
        return typed[one_minus.end() :] or _ONE_MINUS + typed
    for spelling in (typed,) if is_percentage(typed) else (typed, f"{typed}%"):
        if CONFIDENCE.domain.read(spelling) is not None:
            return str(replace_confidence({CONFIDENCE.name: spelling})["delta"])
    return typed and _ONE_MINUS + typed
