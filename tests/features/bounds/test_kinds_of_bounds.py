"""Families, compression, PAC-Bayes and lower limits, as a user meets them."""

import json
import math
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, special, stats

import vcexplore
from tests import oracle
from vcexplore.core.bounds import BOUNDS, built_in_bounds

TENTH = {"train_size": 1000, "train_errors": 100}


def answering(result):
    return {row.id for row in result.bounds if row.limit is not None}


@pytest.mark.parametrize("case", oracle.cases("modern"), ids=lambda case: f"{case['bound']} {case['flags']}")
def test_the_values_of_a_separate_implementation(case, cli):
    rows = json.loads(cli("compare", case["flags"], "--json").out)["bounds"]
    limit = next(row["limit"] for row in rows if row["id"] == case["bound"])
    assert limit == pytest.approx(float(case["expected_limit"]), abs=1e-9)


@pytest.mark.parametrize("bound", built_in_bounds().values(), ids=lambda bound: bound.id)
def test_every_bound_has_sources_a_reference_value_and_its_proof_if_it_is_ours(bound):
    assert bound.sources and bound.examples
    for example in bound.examples:
        limit = vcexplore.compare(**example.question, bounds=bound.id)[bound.id].limit
        assert limit == pytest.approx(example.limit, abs=example.tolerance), example.source
    if not bound.reviewed:
        page = oracle.ROOT / re.search(r"docs/[\w/]+\.md", bound.cautions)[0]
        assert f"\n## {bound.id}\n" in page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        ({"kl": 0}, {"pac-bayes-kl", "pac-bayes-mcallester", "pac-bayes-lambda", "pac-bayes-transductive"}),
        ({"compression_size": 0}, {"compression"}),
        ({"compression_size": 9, "stable": True}, {"compression", "campi-garatti", "stable-hypergeometric"}),
    ],
)
def test_without_a_capacity_no_bound_takes_a_trained_model_for_a_fixed_one(own, expected, cli):
    """The question lies on the default table's grid, where the limits of one fixed classifier are stored."""
    result = vcexplore.compare(**TENTH, **own)
    assert answering(result) == expected and not result.fixed_classifier
    planned = vcexplore.samples(margin=0.3, **own)
    assert {row.id for row in planned.bounds if row.train_size} == expected
    for shown in (result.to_latex(), result._repr_html_(), json.dumps(result.to_dict()), planned.to_latex()):
        assert "fixed classifier" not in shown and "fixed before the split" not in shown
    assert "clopper-pearson" in answering(vcexplore.compare(**TENTH, **own, tried=1))


def test_whole_kinds_that_do_not_apply_are_not_listed_one_by_one(cli):
    out = " ".join(cli("compare -l 1000 -k 100 --kl 5").out.split())
    assert "the bounds for a class (each needs a capacity" in out and "hti" not in out and "campi" not in out
    assert "(pac-bayes-kl): Gibbs risk at most 15.21%" in out
    assert "this holds for the randomised (Gibbs) classifier" in out


def test_beside_a_compression_size_the_bounds_for_a_class_say_which_errors_they_count():
    result = vcexplore.compare(**TENTH, vc_dim=3, compression_size=4)
    assert "each of them is counted as an error" in result["hti"].holds_for


def test_the_points_kept_count_as_errors_for_a_class(cli):
    line = "compare -l 1000 -k 0 --vc-dim 3 --compression-size 288 --stable"
    result = vcexplore.compare(train_size=1000, train_errors=0, vc_dim=3, compression_size=288, stable=True, kl=2)
    growth = sum(math.comb(2000, chosen) for chosen in range(4))
    assert result["vc-original"].limit == pytest.approx(0.288 + math.sqrt(8 / 1000 * math.log(4 * growth / 0.05)))
    assert min(row.limit for row in result.bounds if row.limit is not None) > 0.288
    assert "2.65%" not in cli(line).out


@pytest.mark.parametrize(("side", "errors"), [("upper", 140), ("lower", 100)])
def test_beside_a_compression_size_other_kinds_answer_for_the_worst_count(side, errors):
    question = {"train_size": 1000, "vc_dim": 3, "kl": 2, "side": side, "on_test": True}
    kept = vcexplore.compare(**question, train_errors=100, compression_size=40)
    for row in vcexplore.compare(**question, train_errors=errors).bounds:
        if row.declaration.kind != "compression":
            found = kept[row.id].limit, kept[row.id].test_error_limit
            assert found == pytest.approx((row.limit, row.test_error_limit))


def test_sweeps_and_sample_sizes_count_the_points_kept_too():
    question = {"vc_dim": 3, "bounds": "vc-original"}
    swept = vcexplore.compare(train_size=1000, train_errors=0, sweep="compression_size=0,100", **question)
    none, hundred = (point["vc-original"].limit for point in swept.points)
    assert hundred == pytest.approx(none + 0.1)
    size = vcexplore.samples(margin=0.1, compression_size=5000, **question)["vc-original"].train_size
    growth = sum(math.comb(2 * size, chosen) for chosen in range(4))
    assert 5000 / size + math.sqrt(8 / size * math.log(4 * growth / 0.05)) == pytest.approx(0.1, abs=1e-5)


@pytest.mark.parametrize("side", ["upper", "lower"])
def test_a_gibbs_error_is_not_rounded_to_a_count(side):
    result = vcexplore.compare(train_size=100, train_errors="32.5%", kl=2, side=side)
    margin = math.sqrt((2 + math.log(20 / 0.05)) / 200)
    assert result["pac-bayes-mcallester"].limit == pytest.approx(0.325 + (margin if side == "upper" else -margin))
    assert not result.notes and vcexplore.compare(**result.arguments) == result


def test_lower_limits_equal_the_lower_ends_of_known_intervals():
    lower = vcexplore.compare(**TENTH, test_size=300, side="lower")
    assert lower["clopper-pearson"].limit == pytest.approx(stats.beta.ppf(0.05, 100, 901), abs=1e-9)
    assert lower["clopper-pearson"].limit <= stats.beta.ppf(0.05, 100, 901)
    least = next(j for j in range(301) if stats.hypergeom.sf(99, 1300, 100 + j, 1000) > 0.05)
    assert lower["hypergeometric"].limit == least / 300
    assert [row.id for row in lower.bounds if row.tightest] == ["hypergeometric", "clopper-pearson"]
    assert lower["hoeffding"].margin == pytest.approx(math.sqrt(math.log(20) / 2000))

    compressed = vcexplore.compare(**TENTH, compression_size=2, stable=True, side="lower")
    level = 0.05 / (1000 * math.comb(1000, 2))
    assert compressed["compression"].limit == pytest.approx(stats.beta.ppf(level, 100, 899), abs=1e-9)
    assert answering(compressed) == {"compression"} and "not stable" in compressed["campi-garatti"].reason

    moment = sum(math.perm(1000, i) / 1000**i for i in range(1001))
    allowed = (5 + math.log(moment / 0.05)) / 1000
    root = optimize.brentq(lambda q: special.rel_entr(0.1, q) + special.rel_entr(0.9, 1 - q) - allowed, 1e-9, 0.1)
    assert vcexplore.compare(**TENTH, kl=5, side="lower")["pac-bayes-kl"].limit == pytest.approx(root, abs=1e-8)


def test_a_lower_limit_is_rounded_down_and_called_one(cli, tmp_path):
    line = "compare -l 1000 -k 10.05% --side lower --bounds clopper-pearson,blumer"
    outcome = cli(line)
    out = " ".join(outcome.out.split())
    # Beta(100, 901) has its 5% point at 0.0847847.
    assert "is at least 8.478%" in out and "at most" not in out and "rounded down to 100" in outcome.err
    assert "blumer (needs an error on every training point)" in out
    assert r"8.47\%" in cli(line, "--latex").out and "rounded down" in cli(line, "--latex").out
    swept = cli(line, "--sweep l=1000,2000")
    assert "8.478%" in swept.out and "lower limits" in swept.out


@pytest.mark.parametrize(
    ("family", "count"),
    [
        ({"family": "linear", "inputs": 3}, 2 * oracle.sauer(299, 3)),
        ({"family": "polynomial", "inputs": 2, "degree": 2}, 2 * oracle.sauer(299, 5)),
        ({"family": "stump", "inputs": 7}, 2 + 14 * 299),
        ({"family": "tree", "inputs": 5, "leaves": 3}, 2 * 1500**2 * 8),
    ],
)
def test_interval_and_gap_count_a_family_on_the_pool(family, count):
    split = {"train_size": 200, "test_size": 100, "train_errors": 10}
    result = vcexplore.interval(**split, **family)
    assert result.test_errors == vcexplore.interval(**split, card=count).test_errors
    assert vcexplore.interval(**split, **result.capacity_arguments) == result
    gap = vcexplore.gap(**split, test_errors=70, **family)
    assert gap.log10_probability - gap.log10_probability_fixed == pytest.approx(math.log10(count))


def test_each_bound_counts_a_family_on_the_points_of_its_own_proof():
    result = vcexplore.compare(**TENTH, family="stump", inputs=4)

    def stumps(points):
        return 2 + 8 * (points - 1)

    assert result["vc-original"].limit == pytest.approx(0.1 + math.sqrt(8 * math.log(4 * stumps(2000) / 0.05) / 1000))
    devroye = (1 + math.sqrt(1 + 998 * math.log(4 * stumps(10**6) / 0.05) / 2)) / 998
    assert result["devroye"].limit == pytest.approx(0.1 + devroye)
    assert result["burges"].limit == vcexplore.compare(**TENTH, vc_dim=4)["burges"].limit
    assert result["hoeffding"].limit is None and result.source == "computed"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--family linear --inputs 2 --vc-dim 3", "--family 'linear' contradicts --vc-dim 3"),
        ("--family stump --inputs 2 --tried 3", "--tried 3 contradicts --family"),
        ("--family linear", "--inputs is needed with --family linear"),
        ("--family tree --inputs 2", "--leaves is needed with --family tree"),
        ("--family linear --inputs 2 --degree 3", "--degree 3 needs --family polynomial, not linear"),
        ("--inputs 2", "--inputs 2 needs --family"),
        ("--family stump --inputs 2 --growth-bound power", "--growth-bound power contradicts --family stump"),
        ("--family stump --inputs 2 --estimated", "--estimated contradicts --family stump"),
        ("--family polynomial --inputs 1e9 --degree 900", "VC dimension above 1e300"),
        ("--compression-size 91", "--compression-size 91 and --train-errors 10 add up to more than --train-size 100"),
        ("--compression-size 91 --sweep delta", "add up to more than"),
        ("--stable", "--compression-size is needed with --stable"),
        ("--catoni-c 1", "--kl is needed with --catoni-c"),
        ("--kl -1", "--kl must be a number from 0"),
        ("--side two", "--side must be one of upper, lower"),
        ("--sweep stable=0,1", "compression-size, kl"),
    ],
)
def test_contradictions_get_one_message(flags, message, cli):
    outcome = cli("compare -l 100 -k 10", flags)
    assert (outcome.code, outcome.out) == (2, "") and message in outcome.err and outcome.err.count("error:") == 1


@pytest.mark.parametrize(
    ("sweep", "others", "values"),
    [
        ("kl=1:100:3", {}, [1, 10, 100]),
        ("catoni-c=0.5,2", {"kl": 1}, [0.5, 2]),
        ("compression-size=0:10:3", {"stable": True}, [0, 5, 10]),
        ("ghost_size=100:400:3", {"vc_dim": 2}, [100, 200, 400]),
        ("leaves=2:4:9", {"family": "tree", "inputs": 3}, [2, 3, 4]),
    ],
)
def test_a_sweep_along_an_input_answers_as_single_questions_do(sweep, others, values):
    result = vcexplore.compare(**TENTH, **others, sweep=sweep)
    assert result.values == values
    assert list(result.points) == [vcexplore.compare(**TENTH, **others, **{result.sweep: value}) for value in values]
    assert result.to_latex() and len(result.to_frame()) == len(values) * len(BOUNDS)


@pytest.mark.parametrize("side", ["upper", "lower"])
def test_a_sweep_passes_over_sizes_that_cannot_hold_the_points_kept(side):
    result = vcexplore.compare(train_errors="10%", compression_size=50, side=side, sweep="l=20,54,1000")
    assert [point["compression"].reason for point in result.points] == ["needs at least s + k training points"] * 2 + [
        None
    ]


def test_a_users_bound_can_be_of_any_kind_and_has_its_own_axis():
    slack = vcexplore.Parameter("slack", vcexplore.Real(-1, 1), label="Slack ξ", default=0)
    vcexplore.bound("mine", target="gibbs_risk", inputs=["kl", slack])(lambda at, kl, slack: 0.5 + kl / 100 + slack)
    result = vcexplore.compare(**TENTH, kl=5, sweep="slack=-0.1:0.1:3")
    assert [point["mine"].limit for point in result.points] == pytest.approx([0.45, 0.55, 0.65])
    assert vcexplore.compare(**TENTH, vc_dim=3)["mine"].reason == "needs --kl"


def test_a_users_bound_with_an_input_of_its_own_gives_no_lower_limit():
    radius = vcexplore.Parameter("radius", vcexplore.Real(0, 1))
    vcexplore.bound("mine", inputs=[radius])(lambda at, radius: at.rate + radius)
    assert "--side upper" in vcexplore.compare(**TENTH, radius=0.01, side="lower")["mine"].reason


_SIZES = st.sampled_from([1, 2, 19, 20, 1000, 10**6, 5 * 10**8])
_LEARNERS = st.one_of(
    st.fixed_dictionaries({"kl": st.sampled_from([0, 3, 1e12]), "catoni_c": st.sampled_from([1e-9, 1, 1000])}),
    st.fixed_dictionaries({"compression_size": st.floats(0, 1), "stable": st.just(True)}),
    st.fixed_dictionaries({"family": st.sampled_from(["linear", "stump"]), "inputs": _SIZES}),
    st.fixed_dictionaries({"family": st.just("tree"), "inputs": _SIZES, "leaves": _SIZES}),
    st.fixed_dictionaries({"family": st.just("polynomial"), "inputs": _SIZES, "degree": st.integers(1, 30)}),
)


@settings(max_examples=60)
@given(_SIZES, _SIZES, st.floats(0, 1), st.sampled_from(["0.5", "0.05", "1e-1000000"]), _LEARNERS)
def test_limits_are_numbers_on_their_own_side_over_the_whole_range(size, test_size, rate, delta, learner):
    errors = round(rate * size)
    if "compression_size" in learner:
        learner = learner | {"compression_size": round(learner["compression_size"] * (size - errors))}
    question = {"train_size": size, "test_size": test_size, "train_errors": errors, "delta": delta, **learner}
    upper, lower = vcexplore.compare(**question), vcexplore.compare(**question, side="lower")
    for row in upper.bounds:
        assert row.reason if row.limit is None else 0 <= row.limit < math.inf
        below = lower[row.id].limit
        # Both hold at once with a probability above 0, so they cannot cross.
        if row.limit is not None and below is not None and delta != "0.999":
            assert 0 <= below <= row.limit


def test_a_table_from_before_these_bounds_still_answers():
    question = {"train_size": 50, "train_errors": 5, "vc_dim": 3}
    old = oracle.DATA / "formats" / "table-1.h5"
    assert vcexplore.compare(**question, tables=old, bounds="hti-quantile").source == "table"
    for others in ({}, {"side": "lower"}, {"vc_dim": None, "kl": 1}):
        with_table, without = vcexplore.compare(**question | others, tables=old), vcexplore.compare(**question | others)
        limits = [{row.id: row.limit for row in result.bounds if not row.reason} for result in (with_table, without)]
        assert limits[0] == pytest.approx(limits[1], rel=1e-12) and with_table.source == "computed"
