"""Write an expression as plain text or as LaTeX."""

import re
from collections.abc import Callable

from vcexplore.core.bounds.formula.expression import Expression, Precedence, Symbol, Term, Values

#: Gives what to write in place of a part, such as its value, with the precedence of that; or None to write it out.
Replacer = Callable[[Expression], tuple[str, Precedence] | None]

_OPERAND = re.compile(r"#(\d+)")


def write(expression: Expression, replace: Replacer, values: Values | None, *, latex: bool = False) -> str:
    """Return the expression with no more brackets than it needs. Given `values`, it is that of their setting."""
    return _write_part(expression, replace, values, latex)[0]


def by_name(part: Expression) -> tuple[str, Precedence] | None:
    """Replace each symbol and term by its name."""
    return (part.text, Precedence.ATOM) if isinstance(part, Symbol | Term) else None


def general_formula(expression: Expression) -> str:
    """Return the formula for all settings in one line, followed by the definitions of its terms."""
    terms = dict.fromkeys(part for part in expression.walk(None) if isinstance(part, Term))
    definitions = ((term.text, write(term.definition, by_name, None)) for term in reversed(terms))
    named = dict.fromkeys(f"{name} = {text}" for name, text in definitions if name != text)
    return "; ".join([write(expression, by_name, None), *named])


def _write_part(part: Expression, replace: Replacer, values: Values | None, latex: bool) -> tuple[str, Precedence]:
    part = part.shown(values)
    if (replaced := replace(part)) is not None:
        return replaced
    template, operands = part.latex if latex else part.text, []
    for index, operand in enumerate(part.operands):
        text, precedence = _write_part(operand, replace, values, latex)
        # LaTeX shows the extent of what stands in a fraction, a root or an exponent.
        if part.needs and precedence < part.needs[index] and not (latex and f"{{#{index}}}" in template):
            text = rf"\left({text}\right)" if latex else f"({text})"
        operands.append(text)
    if part.precedence is Precedence.PRODUCT and _needs_no_dot(operands[0], operands[1], latex):
        template = r"#0\,#1" if latex else "#0#1"
    written = _OPERAND.sub(lambda match: operands[int(match[1])], template)
    is_fraction = latex and part.precedence is Precedence.QUOTIENT
    return written, Precedence.PRODUCT if is_fraction else part.precedence


def _needs_no_dot(left: str, right: str, latex: bool) -> bool:
    """Return whether a product reads clearly without its sign, as 2l does."""
    if latex:
        return not (right[0].isdigit() or right.startswith(r"\frac"))
    return left.isdigit() and not re.match(r"\d|[a-zA-Z]{2}|[eC]", right)
