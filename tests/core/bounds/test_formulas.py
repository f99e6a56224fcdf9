"""Each bound's working, against a calculation in whole numbers or mpmath."""

import json
import math
import re
from fractions import Fraction

import mpmath
import pytest
from matplotlib.mathtext import MathTextParser
from mpmath import e, exp, log, mpf, sqrt

import vcexplore
from tests import oracle
from vcexplore.core.bounds import built_in_bounds

SIZE, TEST, ERRORS, DIMENSION, KEPT, DIVERGENCE, DELTA = 300, 300, 12, 3, 5, 4, mpf("0.05")
RATE = mpf(ERRORS) / SIZE
COUNTS = {"train_size": SIZE, "test_size": TEST, "train_errors": ERRORS}


def question_for(name):
    bound = built_in_bounds()[name]
    if bound.kind == "compression":
        return COUNTS | {"compression_size": KEPT, "stable": True}
    if bound.kind == "posterior":
        return COUNTS | {"kl": DIVERGENCE, "catoni_c": 0.5}
    if name in ("clopper-pearson", "kl-chernoff", "hoeffding"):
        return COUNTS | {"tried": 7}
    changes = {"blumer": {"train_errors": 0}, "hypergeometric-sharp": {"test_size": 6000}}
    return COUNTS | {"vc_dim": DIMENSION} | changes.get(name, {})


def growth(points):
    return mpf(oracle.sauer(points, DIMENSION))


def chance_of(counts, pool, marked, drawn):
    ways = sum(math.comb(marked, i) * math.comb(pool - marked, drawn - i) for i in counts if i <= drawn)
    return mpf(ways) / math.comb(pool, drawn)


def first_count(holds, low, high):
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if holds(middle) else (middle + 1, high)
    return low


def least_pool_errors(level, pool):
    return first_count(lambda count: chance_of(range(ERRORS + 1), pool, count, SIZE) <= level, ERRORS, pool - SIZE)


def root(rising, low=1e-9):
    return mpmath.findroot(rising, (low, 1 - 1e-9), solver="bisect", tol=1e-24, verify=False)


def kl(rate, risk):
    return rate * log(rate / risk) + (1 - rate) * log((1 - rate) / (1 - risk))


def at_least(count, trials, risk):
    return mpmath.betainc(count, trials - count + 1, 0, risk, regularized=True)


def ghost_terms(ghosts, level):
    return {"g": ghosts, "G(l + g)": growth(SIZE + ghosts), "α": level, "P": least_pool_errors(level, SIZE + ghosts)}


def quantile_terms(ghosts, beta):
    terms = ghost_terms(ghosts, beta * DELTA / growth(SIZE + ghosts))
    return terms | {"β": beta, "t": terms["P"] - ERRORS}


def sharp_terms(thinning=lambda ghosts: 1):
    first = log(growth(SIZE) / DELTA)
    ghosts = math.ceil(1.5 * sqrt(SIZE * first) + first + 4 * first**2 / SIZE)
    cost = log(growth(SIZE + ghosts) / DELTA)
    damping = (1 + ERRORS / (2 * cost)) ** -0.5
    beta = (1 + 3 * damping * SIZE / (4 * ghosts)) ** (-4 * cost / (3 * damping) * thinning(ghosts))
    return {"G(l)": growth(SIZE), "A₀": first, "A": cost, "u": damping} | quantile_terms(ghosts, beta)


def expected_terms(name):
    """Every term of a bound, and its limit, written from the published formulas."""
    size, rate, pool, h = mpf(SIZE), RATE, SIZE + TEST, DIMENSION
    share, cost = DELTA / growth(pool), log(growth(pool) / DELTA)
    on_pool, doubled = {"G(m)": growth(pool)}, {"G(2l)": growth(2 * SIZE)}
    entropy = log(4 * growth(2 * SIZE) / DELTA) / size
    posterior = DIVERGENCE + log(2 * sqrt(size) / DELTA)
    kept = KEPT + ERRORS

    def stable_sum(factor):
        ways = math.comb(SIZE, kept)
        return DELTA / size * sum(mpf(math.comb(i, kept)) / ways * factor(i) for i in range(kept, SIZE))

    match name:
        case "hypergeometric":
            least = least_pool_errors(share, pool)
            return on_pool | {"η": share, "p": least}, mpf(least - 1 - ERRORS) / TEST
        case "hypergeometric-two-sided":
            # With equal halves the law is symmetric, so each tail has half of the level.
            most = least_pool_errors(share / 2, pool) - 1 - ERRORS
            return on_pool | {"η": share, "j": most}, mpf(most) / TEST
        case "absolute":
            return on_pool | {"η": share}, rate + sqrt((cost + log(2)) / (size - 1))
        case "relative":
            c = (cost + log(2)) / size
            return on_pool | {"η": share, "c": c}, rate + c + sqrt(c**2 + 4 * c * rate)
        case "serfling":
            return on_pool | {"L": cost}, rate + sqrt(pool * (TEST + 1) * cost / (2 * size * TEST**2))
        case "bardenet-maillard":
            unseen = 1 - (size - 1) / pool
            return on_pool | {"ρ": unseen, "L": cost}, rate + 2 * sqrt(unseen * cost / (2 * size))
        case "hypergeometric-sharp":
            terms = sharp_terms(lambda ghosts: (1 - mpf(ghosts) / 6000) * 6000 / (6000 + size))
            enough = range(terms["t"], terms["g"] + 1)
            most = first_count(lambda j: chance_of(enough, 6000, j, terms["g"]) >= terms["β"], 0, 6000) - 1
            return terms | {"j": most}, mpf(most) / 6000
        case "hti-sharp" | "hti-quantile":
            fixed = exp(-(log(growth(4 * SIZE)) + 3) / 4)
            terms = sharp_terms() if name == "hti-sharp" else quantile_terms(3 * SIZE, fixed)
            return terms, root(lambda risk: at_least(terms["t"], terms["g"], risk) - terms["β"])
        case "hti" | "hti-relative":
            terms = ghost_terms(4 * SIZE, DELTA / (4 * growth(5 * SIZE)))
            terms["j"] = terms["P"] - 1 - ERRORS
            if name == "hti":
                return terms, terms["j"] / (4 * size)
            u = (terms["P"] - 1) / (5 * size)
            d = max(1 / sqrt(4 * size), 5 / 4 * (u - rate) / sqrt(u))
            return terms | {"d": d}, rate + d**2 / 2 + d / 2 * sqrt(d**2 + 4 * rate)
        case "vapnik-additive":
            return doubled | {"E": entropy}, rate + 1 / size + sqrt(entropy)
        case "vapnik-relative":
            return doubled | {"E": entropy}, rate + 2 * entropy + 2 * sqrt(entropy**2 + rate * entropy)
        case "vc-original":
            return doubled | {"E": entropy}, rate + sqrt(8 * entropy)
        case "burges":
            return {}, rate + sqrt(log((2 * e * size / h) ** h * 4 / DELTA) / size)
        case "vc-phi":
            phi = sqrt(8 * log((e * size / h) ** h * 4 / DELTA) / size)
            return {"φ(h, n, δ)": phi}, rate + phi
        case "rademacher":
            penalty = sqrt(2 * log(2 * size * growth(SIZE)) / size)
            return {"G(l)": growth(SIZE)}, rate + penalty + sqrt(-2 * log(DELTA) / size) + 1 / size
        case "parrondo":
            return doubled, rate + root(lambda gap: gap**2 - (2 * gap + log(6 * growth(2 * SIZE) / DELTA)) / size)
        case "devroye":
            total = log(4 * growth(SIZE**2) / DELTA)
            return {"G(l²)": growth(SIZE**2)}, rate + root(
                lambda gap: gap**2 - (4 * gap * (1 + gap) + total) / (2 * size)
            )
        case "blumer":
            return doubled, 2 * log(2 * growth(2 * SIZE) / DELTA, 2) / size
        case "catoni":
            costs = {c: (1 + mpf(1) / c) ** 2 * (h * log(e * (c + 1) * size / h) - log(DELTA)) for c in range(1, 99)}
            a = costs[c := min(costs, key=costs.get)]
            top = rate + a / size + sqrt(2 * a * rate * (1 - rate) * size + a**2) / size
            return {"c": c, "A": a / size}, top / (1 + 2 * a / size)
        case "chaining":
            a = (h + 1) * (2 + log(2)) / (2 * h)
            integral = mpmath.quad(lambda x: sqrt(a - log(x)), [0, 1])
            return {"a": a}, rate + 24 * sqrt(2 * h / size) * integral + sqrt(-log(DELTA) / (2 * size))
        case "clopper-pearson":
            return {"η": DELTA / 7}, root(lambda risk: at_least(ERRORS + 1, SIZE, risk) - 1 + DELTA / 7)
        case "kl-chernoff":
            return {}, root(lambda risk: size * kl(rate, risk) - log(7 / DELTA), rate)
        case "hoeffding":
            return {}, rate + sqrt(log(7 / DELTA) / (2 * size))
        case "compression":
            level = DELTA / (SIZE * math.comb(SIZE, KEPT))
            return {"η": level}, root(lambda risk: at_least(ERRORS + 1, SIZE - KEPT, risk) - 1 + level)
        case "campi-garatti":
            return {"c": kept}, root(lambda risk: stable_sum(lambda i: (1 - risk) ** (i - SIZE)) - 1)
        case "stable-hypergeometric":

            def total(j):
                return stable_sum(lambda i: mpf(math.comb(pool - i, SIZE - i)) / math.comb(pool - i - j, SIZE - i))

            most = first_count(lambda j: total(j) >= 1, 0, TEST) - 1
            return {"c": kept, "j": most}, mpf(most) / TEST
        case "pac-bayes-kl":
            moment = float(sum(Fraction(math.perm(SIZE, i), SIZE**i) for i in range(SIZE + 1)))
            return {"ξ": moment}, root(lambda risk: size * kl(rate, risk) - DIVERGENCE - log(moment / DELTA), rate)
        case "pac-bayes-mcallester":
            return {"B": posterior}, rate + sqrt(posterior / (2 * size))
        case "pac-bayes-lambda":
            best = 2 / (sqrt(2 * ERRORS / posterior + 1) + 1)
            return {"B": posterior, "λ": best}, rate / (1 - best / 2) + posterior / (best * (1 - best / 2) * size)
        case "pac-bayes-catoni":
            return {}, (1 - exp(-rate / 2 - (DIVERGENCE - log(DELTA)) / size)) / (1 - exp(-0.5))
        case "pac-bayes-transductive":
            moment = 3 * log(size) * sqrt(size / 2)
            allowed = DIVERGENCE + log(moment / DELTA)
            limit = root(lambda t: size * (kl(rate, (rate + t) / 2) + kl(t, (rate + t) / 2)) - allowed, rate)
            return {"T": moment, "B": allowed}, limit


def value_of_line(line):
    """What a reader gets from a line of numbers on a calculator."""
    code = line.replace("−", "-").replace("·", "*").replace("²", "**2").replace("⌈", "ceil(").replace("⌉", ")")
    code = re.sub(r"√([\d.]+(?:e-?\d+)?|π)", r"√(\1)", code).replace("log₂", "binary").replace("π", "pi")
    code = re.sub(r"(?<=\d)(?=[(√])", "*", code).replace("√", "sqrt")
    names = vars(math) | {"ln": math.log, "binary": math.log2, "C": math.comb}
    return eval(code, names | {"G": lambda points: oracle.sauer(points, DIMENSION)})


def assert_lines_add_up(working):
    for step in working.steps:
        for line in step.lines[0 if step.symbol.startswith("G(") else 1 :]:
            if not line.startswith(("the ", "Σ")):
                assert value_of_line(line) == pytest.approx(step.value, rel=2e-3, abs=0), (step.symbol, line)


@pytest.mark.parametrize("name", built_in_bounds())
def test_every_term_is_right_and_the_last_line_is_the_limit(name):
    working = vcexplore.compare(**question_for(name), formula=name).working
    with mpmath.workdps(30):
        terms, limit = expected_terms(name)
    expected = {symbol: float(value) for symbol, value in (terms | {"limit": limit}).items()}
    assert {step.symbol: step.value for step in working.steps} == pytest.approx(expected, rel=1e-8, abs=0)
    assert working.steps[-1].value == working.limit == vcexplore.compare(**question_for(name))[name].limit
    printed = float(working.conclusion.partition("≤ ")[2].removesuffix("%")) / 100
    assert working.limit <= printed + 1e-15 <= working.limit * 1.001
    assert_lines_add_up(working)


@pytest.mark.parametrize("name", built_in_bounds())
@pytest.mark.parametrize("changes", [{"side": "lower", "train_errors": 200}, {"on_test": True}, {"delta": "1e-5000"}])
def test_the_last_line_is_the_limit_from_below_on_one_scale_and_beyond_floats(name, changes):
    question = question_for(name) | changes
    result = vcexplore.compare(**question, formula=name)
    (row,) = vcexplore.compare(**question, bounds=name).shown_bounds
    assert (result.working.limit, result.working.target) == (row.limit, row.target)
    if row.limit is None:
        assert row.reason in result.working.conclusion
    else:
        assert result.working.steps[-1].value == pytest.approx(row.limit, rel=1e-12)
    assert json.dumps(result.to_dict(), allow_nan=False) and result.to_latex().isascii()


@pytest.mark.parametrize("name", ["vc-phi", "hti-sharp", "pac-bayes-catoni"])
def test_the_latex_is_well_formed(name):
    for step in vcexplore.compare(**question_for(name), formula=name).working.steps:
        MathTextParser("path").parse("$" + " = ".join(step.latex).replace(r"\mbox", r"\mathrm") + "$")


def test_the_lecture_form_is_written_as_in_a_lecture(cli):
    asked = "compare -l 1000 -k 50 --vc-dim 10 --formula vc-phi"
    assert (
        "φ(h, n, δ) = √((8/n)·(h·ln(n/h) + h + ln(4/δ)))\n"
        "           = √((8/1000)·(10·ln(1000/10) + 10 + ln(4/0.05)))\n"
        "           = √((8/1000)·(46.052 + 10 + 4.382))\n"
        "           = 0.69532\n"
    ) in cli(asked).out
    assert r"\sqrt{\frac{8}{n}\,\left(h\,\ln\left(\frac{n}{h}\right) + h + " in cli(asked, "--latex").out


def test_a_count_beyond_the_floats_is_shown_by_its_power_of_ten():
    steps = vcexplore.compare(train_size=10**5, train_errors=0, vc_dim=500, formula="vc-original").working.steps
    assert steps[0].lines[-1].endswith(f"e{int(math.log10(oracle.sauer(2 * 10**5, 500)))}")


def test_a_users_function_is_shown_term_by_term():
    radius = vcexplore.Parameter("radius", vcexplore.Real(0, 100), help="radius of the data")
    factor = 8

    @vcexplore.bound("mine", inputs=[radius])
    def mine(at, *, radius):
        if at.train_errors > 100:
            raise vcexplore.DoesNotApply("few errors")
        cost = at.complexity(2 * at.train_size) + math.log(radius)
        return at.rate + math.sqrt(factor * cost / at.train_size)

    working = vcexplore.compare(**question_for("burges"), radius=4, formula="mine").working
    assert working.formula == "true risk ≤ r + √(factor·cost/l)"
    cost = float(log(4 * growth(2 * SIZE) / DELTA))
    expected = [float(growth(2 * SIZE)), cost, 0.04 + math.sqrt(8 * cost / SIZE)]
    assert [step.value for step in working.steps] == pytest.approx(expected)
    assert_lines_add_up(working)


def test_a_function_that_is_no_plain_arithmetic_shows_its_code_its_numbers_and_its_limit():
    def sqrt(number):
        return number / 2

    @vcexplore.bound("loop")
    def loop(at):
        return sum(at.rate for _ in range(3))

    @vcexplore.bound("misleading", formula="half of r")
    def misleading(at):
        return sqrt(at.rate)

    for name, words, limit in (("loop", "for _ in range(3)", 0.12), ("misleading", "half of r", 0.02)):
        working = vcexplore.compare(**question_for("burges"), formula=name).working
        assert words in working.formula and working.steps[-1].value == pytest.approx(limit)
        assert working.steps[-1].lines[:2] == ("f(l, n, k, δ, h)", "f(300, 300, 12, 0.05, 3)")
