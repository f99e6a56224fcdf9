"""A bound's formula with a user's numbers in it, as data for the terminal, JSON and LaTeX alike."""

from dataclasses import dataclass, field

from vcexplore.core.bounds import Target
from vcexplore.shared.result import INTERNAL


@dataclass(frozen=True, kw_only=True)
class Step:
    """One symbol of a formula: what it stands for, and how its value comes about."""

    symbol: str
    about: str
    #: The unrounded value, as text if it lies outside the range of a float.
    value: float | str
    #: Expressions that each equal the symbol: its formula, that with numbers, its sums, and the rounded value.
    lines: tuple[str, ...]
    #: The symbol, and then each of the lines.
    latex: tuple[str, ...] = field(metadata=INTERNAL, repr=False)


@dataclass(frozen=True, kw_only=True)
class Working:
    """One bound, worked out from the user's numbers down to its limit."""

    id: str
    title: str
    target: Target
    #: The claim in symbols, such as "true risk ≤ r + √(8E)".
    formula: str
    formula_latex: str = field(metadata=INTERNAL, repr=False)
    given: tuple[Step, ...] = ()
    #: The terms in the order of their use, with the limit last. There are none if the bound does not apply.
    steps: tuple[Step, ...] = ()
    limit: float | None = None
    #: The claim with its limit, rounded to the safe side, such as "true risk ≤ 77.27%"; or why there is none.
    conclusion: str
    #: Whole sentences on the confidence, the scope, and any change to the user's numbers.
    remarks: tuple[str, ...] = ()
