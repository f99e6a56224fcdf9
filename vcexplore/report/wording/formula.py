"""Work out a bound's formula with a user's numbers in it, term by term, down to its limit."""

import math
from collections.abc import Collection, Iterator
from decimal import Decimal

from vcexplore.core.bounds import TARGETS, Bound, Setting, Target
from vcexplore.core.bounds.formula import symbols
from vcexplore.core.bounds.formula.expression import Expression, Precedence, Symbol, Term, Values
from vcexplore.core.bounds.formula.inversions import solution
from vcexplore.core.bounds.formula.notation import write
from vcexplore.core.bounds.on_test import limit_on_test, split_delta
from vcexplore.core.capacity.growth import Capacity, GrowthBound
from vcexplore.report.model import numerals
from vcexplore.report.model.working import Step, Working
from vcexplore.report.typesetting import tex
from vcexplore.report.wording.bounds import ASSUMPTIONS, SIDE_WORDS, name_and_id

_DIGITS, _GIVEN_DIGITS = 5, 10
_GROWTH_FORMULAS: dict[GrowthBound, str] = {
    "sauer": "Sauer's sum of C(x, i) over i ≤ h",
    "vapnik": "1.5·x^h/h!, or Sauer's sum if that is more",
    "exponential": "(e·x/h)^h, or 2^x up to x = h",
    "power": "x^h + 1",
}


def work_out(bound: Bound, setting: Setting, *, on_test: bool = False) -> Working:
    """Return the working of a bound in a setting. With `on_test`, a limit on the true risk goes on to the test error.

    >>> from vcexplore.core.bounds import BOUNDS
    >>> from vcexplore.core.numerics.level import Level
    >>> working = work_out(BOUNDS["hoeffding"], Setting(1000, 1000, 50, Capacity(), Level(math.log(0.05))))
    >>> working.steps[-1].lines
    ('r + √(ln(N/δ)/(2l))', '0.05 + √(ln(1/0.05)/(2·1000))', '0.05 + 0.038702', '0.088702')
    >>> working.conclusion
    'true risk ≤ 8.871%'
    """
    is_moved = on_test and bound.target == "true_risk"
    target: Target = "test_error" if is_moved else bound.target
    outcome = limit_on_test(bound, setting) if is_moved else bound.evaluate(setting)
    title = ", ".join((name_and_id(bound.id, bound.description), *bound.description.warnings))
    if outcome.limit is None:
        formula = bound.formula or "Its formula is not known."
        reason = f"It gives no limit here: {'' if outcome.failed else 'it '}{outcome.reason}."
        return Working(id=bound.id, title=title, target=target, formula=formula, formula_latex="", conclusion=reason)

    values = Values(bound.setting_for_formula(split_delta(setting)[0] if is_moved else setting))
    expression, is_transcribed = _choose_expression(bound, values)
    if setting.side == "lower":
        expression = symbols.maximum(0, 1 - Term("U", "the upper limit of the opposite classifier", expression))
    if is_moved:
        expression = _move_to_test(expression, setting, outcome.limit)
    parts = list(dict.fromkeys(expression.walk(values)))
    given = {part.text: part for part in parts if isinstance(part, Symbol)}
    terms = {part.text: part for part in parts if isinstance(part, Term)}
    words, quantity = SIDE_WORDS[setting.side], TARGETS[target].name
    claim = f"{quantity} {words.sign}"
    last = _work_step(Term("limit", "", expression), values)
    return Working(
        id=bound.id,
        title=title,
        target=target,
        formula=f"{claim} {last.lines[0]}" if is_transcribed else bound.formula or "Its formula is not known.",
        formula_latex=f"{tex.mathematics(claim)} {last.latex[1]}" if is_transcribed else "",
        given=tuple(_work_step(symbol, values) for symbol in given.values()),
        steps=(*(_work_step(term, values) for term in terms.values()), last),
        limit=outcome.limit,
        conclusion=f"{claim} {numerals.percent(outcome.limit, words.rounding)}",
        remarks=tuple(_list_remarks(bound, setting, terms.values(), is_moved, is_transcribed)),
    )


def _choose_expression(bound: Bound, values: Values) -> tuple[Expression, bool]:
    """Return the bound's expression and True, or, for a user's function that has none, a call of it and False."""
    if isinstance(bound.compute, Expression):
        return bound.compute, True
    setting, inputs = values.setting, bound.values(values.setting)
    limit = float(bound.compute(setting, **inputs) or 0)
    try:
        if bound.expression is not None and math.isclose(bound.expression(setting), limit, rel_tol=1e-9):
            return bound.expression, True
    except (ArithmeticError, TypeError, ValueError):
        pass
    operands = [symbols.train_size, symbols.test_size, symbols.train_errors, symbols.delta]
    operands += [] if setting.capacity.vc_dim is None else [symbols.vc_dim]
    operands += [_fixed_symbol(name, "", value) for name, value in inputs.items() if isinstance(value, int | float)]
    call = f"f({', '.join(f'#{index}' for index in range(len(operands)))})"
    return Expression(call, call, tuple(operands), lambda values: limit), False


def _fixed_symbol(name: str, about: str, value: float) -> Symbol:
    return Symbol(name, about, lambda setting: value)


def _move_to_test(risk: Expression, setting: Setting, limit: float) -> Expression:
    """Return the step from a limit on the true risk to `limit`, the one on the test error."""
    log_rest = split_delta(setting)[1].log
    rest = Symbol("δ′", "the rest of your δ", lambda setting: math.exp(log_rest), log=lambda values: log_rest)
    # The lecture form has n for the training size.
    is_taken = any(part.text == "n" and part is not symbols.test_size for part in risk.walk(None))
    size = _fixed_symbol("n′", "test points", setting.test_size) if is_taken else symbols.test_size
    extreme, operator, sign = ("least", "min", ">") if setting.side == "upper" else ("greatest", "max", "<")
    errors = solution(
        f"the {extreme} j with Pr{{Binomial(#0, min(1, #1)) {sign} j}} ≤ #2",
        rf"\{operator}\left\{{j : \Pr\left[\mathrm{{Binomial}}(#0, \min(1, #1)) {sign} j\right] \leq #2\right\}}",
        (size, Term("R", "the limit on the true risk", risk), rest),
        lambda values: round(limit * setting.test_size),
    )
    return Term("J", "the limit on the test errors", errors) / size


def _work_step(part: Symbol | Term, values: Values) -> Step:
    """Return the step for a symbol, which is only its value, or for a term, which comes from its definition."""
    lines: dict[str, str] = {}
    if isinstance(part, Term):
        outer = _find_summands(part.definition, values)
        inner = [each for summand in outer for each in _find_summands(summand, values) or [summand]]
        for evaluated in (None, (), inner, outer):
            text, latex = (_write_line(part.definition, values, evaluated, latex) for latex in (False, True))
            lines.setdefault(text, latex)
        # G(2l) is its own formula.
        lines.pop(part.text, None)
    lines.setdefault(_write_number(part, values, latex=False)[0], _write_number(part, values, latex=True)[0])
    value = _evaluate_part(part, values)
    return Step(
        symbol=part.text,
        about=part.about,
        value=numerals.number(value, _GIVEN_DIGITS) if isinstance(value, Decimal) else value,
        lines=tuple(lines),
        latex=(tex.mathematics(part.text), *lines.values()),
    )


def _find_summands(expression: Expression, values: Values) -> list[Expression]:
    """Return the terms of the outermost sums, or the operands of a statement such as "the greatest q with …"."""
    part = expression.shown(values)
    if isinstance(part, Term):
        return []
    if part.precedence is Precedence.STATEMENT:
        return [operand.shown(values) for operand in part.operands]
    if not _is_sum(part):
        return [summand for operand in part.operands for summand in _find_summands(operand, values)]
    left, right = (operand.shown(values) for operand in part.operands)
    return [*(_find_summands(left, values) if _is_sum(left) else [left]), right]


def _is_sum(part: Expression) -> bool:
    return part.precedence is Precedence.SUM and len(part.operands) == 2


def _write_line(expression: Expression, values: Values, evaluated: Collection[Expression] | None, latex: bool) -> str:
    """Write an expression with numbers for its symbols and for the parts `evaluated`; for None, in symbols."""

    def replace(part: Expression) -> tuple[str, Precedence] | None:
        is_named = isinstance(part, Symbol | Term)
        if evaluated is None:
            return (tex.mathematics(part.text) if latex else part.text, Precedence.ATOM) if is_named else None
        return _write_number(part, values, latex) if is_named or part in evaluated else None

    return write(expression, replace, values, latex=latex)


def _write_number(part: Expression, values: Values, latex: bool) -> tuple[str, Precedence]:
    value = _evaluate_part(part, values)
    # Commas separate the arguments of a function here, so they cannot group digits too.
    text = numerals.number(value, _GIVEN_DIGITS if isinstance(part, Symbol) else _DIGITS).replace(",", "")
    digits, _, exponent = text.partition("e")
    precedence = Precedence.SUM if value < 0 else Precedence.POWER if exponent else Precedence.ATOM
    return tex.power(digits, exponent) if latex and exponent else text, precedence


def _evaluate_part(part: Expression, values: Values) -> float | Decimal:
    """Return a part's value. One that lies outside the range of a float comes from its logarithm, as a Decimal."""
    try:
        value: float = part.value(values)
    except ArithmeticError:
        value = math.inf
    if 1e-300 < abs(value) < 1e300:
        return value
    try:
        return numerals.exp10(part.log(values) / math.log(10))
    except ValueError:
        return 0


def _list_remarks(
    bound: Bound, setting: Setting, terms: Collection[Term], is_moved: bool, is_transcribed: bool
) -> Iterator[str]:
    if not is_transcribed:
        yield "f is your function. It is shown term by term only where it is plain arithmetic."
    elif bound.stated_formula:
        yield f"Its author writes it as {bound.stated_formula}."
    if any(term.about == symbols.LABELINGS for term in terms):
        yield _describe_growth(setting.capacity)
    if setting.side == "lower":
        yield "For a lower limit, right and wrong are swapped: k and r count the points that are classified correctly."
    if is_moved:
        yield "The formula spends 0.9 of your δ, and δ′ pays for the luck of test points that the model never saw."
    assumption = ASSUMPTIONS[TARGETS[bound.target].approach].plain
    yield f"The bound assumes {assumption}, and holds for {bound.scope(setting)}."


def _describe_growth(capacity: Capacity) -> str:
    if capacity.family is not None:
        return f"G(x) counts the labelings of x points by the {capacity.family.description}."
    if capacity.vc_dim is None:
        return "G(x) is the count given, whatever x is." if capacity.is_given else "G(x) is 1 for one fixed classifier."
    return f"G(x) is {_GROWTH_FORMULAS[capacity.growth_bound]}, with h = {numerals.given(capacity.vc_dim)}."
