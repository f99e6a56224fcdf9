"""Requirements, and the limits for the ways in which test sets are made."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tests import oracle
from vcexplore import InputError, certify, versus

DATA = oracle.DATA / "predictions"
SCORED, BALANCED = DATA / "scored.csv", DATA / "balanced.csv"


def least(hits, size, level=0.05):
    return 1 - oracle.binomial_limit(size - hits, size, level)


@pytest.mark.parametrize("tried", [1, 7])
def test_each_requirement_has_a_one_sided_limit_at_the_whole_level_of_its_model(tried):
    result = certify(SCORED, max_error="30%", min_recall="cat=0.6", min_precision={"dog": 0.9}, tried=tried)
    level = 0.05 / tried
    expected = [oracle.binomial_limit(18, 120, level), least(41, 49, level), least(32, 38, level)]
    assert [each.limit for each in result.requirements] == pytest.approx(expected)
    assert [each.met for each in result.requirements] == [True, True, False] and result.passed is False


def test_a_gate_on_counts_pays_for_the_models_that_were_tried():
    alone, searched = (certify(errors=40, holdout_size=1000, max_error="5.5%", tried=tried) for tried in (1, 20))
    assert searched.requirements[0].limit == pytest.approx(oracle.binomial_limit(40, 1000, 0.05 / 20))
    assert (alone.passed, searched.passed) == (True, False)


def test_the_exit_code_tells_a_miss_from_a_pass_and_from_bad_input(cli):
    passed, missed, bad = (cli("certify --json --max-error", most, SCORED) for most in ("21.5%", "21.4%", "5"))
    assert (passed.code, missed.code, bad.code) == (0, 3, 2)
    printed = json.loads(missed.out)
    assert printed["passed"] is False and {"what", "required", "limit", "met"} <= printed["requirements"][0].keys()
    assert json.loads(cli("certify --json", SCORED).out)["passed"] is None


def test_a_gated_result_is_true_only_if_it_passed():
    missed = certify(errors=400, holdout_size=1000, max_error=0.05)
    assert not missed and missed.requirements[0].missed_by == pytest.approx(missed.risk_limit - 0.05)
    assert certify(errors=4, holdout_size=1000, max_error=0.05) and certify(errors=400, holdout_size=1000)
    assert not versus(only_first=40, only_second=4, holdout_size=1000, baseline="second", max_regression=0)


@pytest.mark.parametrize("most", ["0.5", "1", "5", "100"])
@pytest.mark.parametrize(
    "line",
    [
        "certify --errors 400 --holdout-size 1000 --max-error",
        "certify --model ridge --data sklearn:iris --max-error",
        "versus --only-first 400 --only-second 4 --holdout-size 1000 --baseline second --max-regression",
    ],
)
def test_a_lax_requirement_needs_its_percent_sign(line, most, cli):
    outcome = cli(line, most)
    assert outcome.code == 2 and f"write {most}%" in outcome.err


def test_the_percent_sign_is_needed_in_python_too_and_only_where_a_slip_would_be_lax():
    with pytest.raises(InputError, match="100% if you do mean"):
        certify(SCORED, max_error=1)
    assert certify(SCORED, max_error="50%", min_recall={"cat": 0.6}, min_precision={"cat": 0.5}).passed
    assert certify(loss=[0.1, 0.2] * 9, loss_range=(0, 1), max_error=0.5).passed
    with pytest.raises(InputError, match="any model would meet"):
        certify(loss=[0.9, 1] * 9, loss_range=(0, 1), max_error=1)


def test_a_gate_judges_one_named_model_and_says_what_was_left_out():
    frame = pd.read_csv(SCORED).assign(other="cat")
    with pytest.raises(InputError, match="never the best of several"):
        certify(frame, max_error=0.3)
    named = certify(frame, max_error=0.3, prediction="model")
    assert named.passed and "also counted as tried: other" in named.notes[0] and named.tried == 2
    assert not certify(frame, max_error=0.3, prediction="model", tried=2).notes


def test_a_loss_is_gated_in_its_own_units():
    losses = np.random.default_rng(0).uniform(0, 4, 300)
    results = [certify(loss=losses, loss_range=(0, 10), max_error=most, tried=3) for most in (2.6, 2.2)]
    assert [each.passed for each in results] == [True, False]
    assert results[0].requirements[0].limit == results[0].risk_limit > results[0].uncorrected_limit


def test_groups_are_gated_as_groups():
    frame = pd.read_csv(SCORED).assign(patient=np.arange(120) // 6)
    result = certify(frame, group="patient", max_error="25%", min_recall="cat=60%")
    assert result.requirements[0].limit == result.risk_limit > 0.25 > oracle.binomial_limit(18, 120)
    assert result.requirements[1].limit < least(41, 49) and result.passed is False


def test_a_constant_model_is_shown_to_be_no_better_than_guessing():
    result = certify(DATA / "constant.csv")
    assert (result.commonest_class.label, result.commonest_class.error_rate) == ("0", 0.02)
    assert "does not show that the model does better" in result.statement
    assert "does better" not in certify(SCORED).statement


def test_sequential_limits_reach_every_claim_and_change_the_conditions():
    result = certify(errors=40, holdout_size=1000, sequential=True, max_error="6%")
    assert result.risk_limit == pytest.approx(0.0610322858) and result.passed is False
    assert "may stop at any time" in result.statement and "fixed before" not in result.statement
    by_class = certify(SCORED, sequential=True, min_recall="cat=0.5", min_precision="cat=0.5")
    as_counts = [certify(errors=errors, holdout_size=size, sequential=True) for errors, size in ((8, 49), (5, 46))]
    assert [each.limit for each in by_class.requirements] == pytest.approx([1 - each.risk_limit for each in as_counts])
    assert by_class.classes[0].recall[0] < by_class.requirements[0].limit


def test_a_balanced_set_gives_the_precision_in_use():
    result = certify(BALANCED, prevalence="fraud=5%", min_precision="fraud=0.5", delta=0.025)
    assert result.requirements[0].limit == pytest.approx(0.315342, abs=1e-6)
    assert certify(BALANCED, prevalence={"fraud": 0.05}).classes[0].precision[0] == pytest.approx(0.315342, abs=1e-6)
    assert result.observed_risk == pytest.approx(0.05 * 0.1 + 0.95 * 0.05) and "not stratified" not in result.statement


@pytest.mark.parametrize(("delta", "tried"), [(0.05, 1), (0.2, 4)])
def test_the_risk_in_use_from_a_matrix(delta, tried):
    matrix = np.array([[188, 12, 0], [0, 170, 30], [7, 0, 93]])
    result = certify(matrix, matrix="rows", prevalence="0=0.7,1=0.2", delta=delta, tried=tried)
    assert result.risk_limit == pytest.approx(0.11869160, abs=1e-8)


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ({"sequential": True, "prevalence": "cat=0.5,dog=0.3"}, "fixed in advance"),
        ({"sequential": True, "future_size": 10}, "fixed in advance"),
        ({"prevalence": "cat=0.5,dog=0.3", "future_size": 10}, "drawn as they will be"),
        ({"sequential": True, "group": "label"}, "must be fixed"),
        ({"score": "label", "group": "label", "max_error": 0.1}, "independent rows"),
        ({"prevalence": "cat=0.5"}, "may leave out one class"),
        ({"prevalence": "cat=0.5,dog=0.3,fox=0.3"}, "add up to 1"),
        ({"min_recall": "cow=0.5"}, "a class that has held-out cases"),
        ({"min_recall": "cat=90"}, "from 0 to 1"),
    ],
)
def test_what_has_no_proof_or_no_meaning_is_refused_with_the_reason(asked, words):
    with pytest.raises(InputError, match=words):
        certify(SCORED, **asked)


def scores(size=2000):
    rng = np.random.default_rng(0)
    score = rng.random(size).round(3)
    return pd.DataFrame({"label": (rng.random(size) < score).astype(int), "pred": 1, "score": score})


def widest(frame, most, level):
    """Learn then Test on the grid of ranks."""
    ranks = [int(np.ceil(np.log(level) / np.log(1 - most)))]
    while (rank := int(np.ceil(1.25 * ranks[-1]))) < len(frame):
        ranks.append(rank)
    falling = np.sort(frame.score)[::-1]
    accepted = [frame[frame.score > value] for value in (*falling[ranks], -1)]
    limits = [oracle.binomial_limit((rows.label == 0).sum(), len(rows), level / len(accepted)) for rows in accepted]
    return max((len(rows), limit) for rows, limit in zip(accepted, limits, strict=True) if limit <= most)


@pytest.mark.parametrize("tried", [1, 5])
def test_a_cut_off_for_error_or_precision_is_the_widest_that_passes(tried):
    frame = scores()
    cases, limit = widest(frame, 0.2, 0.05 / tried)
    answering = certify(frame, score="score", max_error=0.2, tried=tried)
    flagging = certify(frame, score="score", min_precision="1=0.8", tried=tried)
    assert (answering.threshold.cases, answering.threshold.limit) == (cases, pytest.approx(limit))
    assert (flagging.threshold.cases, flagging.requirements[0].limit) == (cases, pytest.approx(1 - limit))
    assert (frame.score > answering.threshold.value).sum() == cases == answering.threshold.share * 2000


@pytest.mark.parametrize("tried", [1, 5])
def test_a_cut_off_for_recall_is_a_tolerance_limit(tried):
    frame = scores()
    positives = np.sort(frame.score[frame.label == 1])
    allowed = np.flatnonzero(stats.binom.cdf(np.arange(len(positives)), len(positives), 0.1) <= 0.05 / tried).max()
    result = certify(frame, score="score", min_recall="1=0.9", tried=tried)
    assert (result.threshold.value, result.threshold.rule, result.passed) == (positives[allowed], "at or above", True)
    assert result.requirements[0].limit == pytest.approx(least(len(positives) - allowed, len(positives), 0.05 / tried))


def test_where_no_cut_off_passes_there_is_none(cli, tmp_path):
    scores(60).to_csv(tmp_path / "scores.csv", index=False)
    done = cli("certify --json --score score --max-error 1% --plot", tmp_path / "trade.svg", tmp_path / "scores.csv")
    assert (done.code, json.loads(done.out)["threshold"]) == (3, None) and (tmp_path / "trade.svg").exists()
    with pytest.raises(InputError, match="exactly one requirement"):
        certify(scores(), score="score")


def test_a_cut_off_from_pooled_folds_passes_no_gate():
    result = certify(scores().assign(fold=np.arange(2000) % 5), score="score", max_error=0.2)
    assert (result.guaranteed, result.passed) == (False, False)


def test_a_requirement_is_about_the_class_that_is_spelled_as_typed():
    labels = ["3.1"] * 100 + ["3.10"] * 100 + ["3.9.2"] * 10
    predicted = ["3.1"] * 150 + ["3.10"] * 50 + ["3.9.2"] * 10
    (requirement,) = certify(label=labels, prediction=predicted, min_recall="3.10=90%").requirements
    assert not requirement.met and requirement.limit == pytest.approx(least(50, 100))
