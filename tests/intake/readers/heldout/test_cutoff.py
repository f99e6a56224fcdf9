"""`cutoff` turns a score into classes, and never guesses which class a high score means."""

import json
import shlex

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from vcexplore import InputError, certify

RANDOM = np.random.default_rng(0)
IS_FRAUD = RANDOM.random(1000) < 0.3
SCORES = np.clip(0.3 + 0.4 * IS_FRAUD + RANDOM.normal(0, 0.15, 1000), 0, 1).round(2)
WORDS = np.where(IS_FRAUD, "fraud", "ok")
ERRORS = int(((SCORES >= 0.5) != IS_FRAUD).sum())


@pytest.mark.parametrize(
    ("labels", "name", "arguments", "positive"),
    [
        (IS_FRAUD * 1, "score", {}, "1"),
        (IS_FRAUD, "risk", {}, "True"),
        (IS_FRAUD * 2 - 1, "margin", {}, "1"),
        (np.where(IS_FRAUD, "Yes", "No"), "proba", {}, "Yes"),
        (1 - IS_FRAUD, "p_0", {}, "0"),
        (WORDS, "p_fraud", {"min_recall": "ok=50%"}, "fraud"),
        (WORDS, "score", {"min_recall": "fraud=50%"}, "fraud"),
        (WORDS, "score", {"cutoff": "fraud=50%"}, "fraud"),
        (WORDS, "score", {"cutoff": {"fraud": 0.5}}, "fraud"),
    ],
)
def test_the_positive_class_is_named_or_certain(labels, name, arguments, positive):
    result = certify({"label": labels, name: SCORES}, score=name, **{"cutoff": 0.5} | arguments)
    assert (result.errors, result.positive, result.cutoff, result.tried) == (ERRORS, positive, 0.5, 1)
    assert result.risk_limit == pytest.approx(stats.beta.isf(0.05, ERRORS + 1, 1000 - ERRORS))


@pytest.mark.parametrize(
    ("columns", "arguments"),
    [
        ({"label": WORDS, "score": SCORES}, {}),
        ({"label": WORDS, "score": SCORES}, {"min_recall": "ok=50%"}),
        ({"label": WORDS, "p_not_fraud": 1 - SCORES}, {}),
        ({"label": IS_FRAUD * 1, "p_good": 1 - SCORES}, {}),
        ({"label": IS_FRAUD * 1, "prediction_score": np.maximum(SCORES, 1 - SCORES)}, {"min_recall": "1=90%"}),
        ({"label": IS_FRAUD + 1, "score_2": SCORES}, {}),
    ],
)
def test_the_positive_class_is_never_guessed(columns, arguments):
    with pytest.raises(InputError, match="does not show which class"):
        certify(columns, score=list(columns)[1], cutoff=0.5, **arguments)


def test_the_refusal_gives_the_commands(cli, file_with):
    path = file_with(pd.DataFrame({"label": WORDS, "score": SCORES}).to_csv(index=False))
    _, *words = shlex.split(cli("certify", path, "--score score --cutoff 0.5 --json").err.splitlines()[1])
    assert json.loads(cli(" ".join(words)).out)["errors"] == ERRORS


@pytest.mark.parametrize("kind", [np.float64, np.float32])
def test_the_cutoff_itself_is_included(kind):
    assert certify(label=[0, 1, 1], score=np.array([0.69, 0.7, 0.9], dtype=kind), cutoff=0.7).errors == 0


@pytest.mark.parametrize(
    "arguments",
    [
        {"max_error": 0.2, "min_recall": "fraud=80%", "min_precision": "fraud=70%", "min_f1": "fraud=70%"},
        {"max_error": 0.2, "by": "site"},
        {"max_error": 0.2, "group": "ward"},
        {"max_error": 0.2, "sequential": True},
        {"max_error": 0.2, "prevalence": "fraud=2%", "future_size": None},
        {"max_regression": 0.01, "max_recall_drop": "fraud=5%", "baseline": "old", "future_size": 500},
    ],
)
def test_every_requirement_works_as_for_predictions(arguments):
    rows = np.arange(1000)
    frame = pd.DataFrame({"label": WORDS, "site": rows % 3 + 5, "ward": rows % 97})
    frame["old"] = np.where(rows % 2, WORDS, np.roll(WORDS, 1))
    cut = certify(frame.assign(p_fraud=SCORES), score="p_fraud", cutoff=0.5, **arguments)
    given = certify(frame.assign(pred=np.where(SCORES >= 0.5, "fraud", "ok")), prediction="pred", **arguments)
    assert cut.passed and (cut.requirements, cut.classes) == (given.requirements, given.classes)


def test_the_auc_beside_a_cutoff():
    frame = {"label": WORDS, "score": SCORES}
    error, auc = certify(frame, score="score", cutoff="fraud=0.5", max_error=0.2, min_auc=0.8).requirements
    pairs = stats.mannwhitneyu(SCORES[IS_FRAUD], SCORES[~IS_FRAUD]).statistic
    assert (error.observed, auc.what) == (ERRORS / 1000, "AUC of fraud")
    assert auc.observed == pytest.approx(pairs / IS_FRAUD.sum() / (~IS_FRAUD).sum())


def test_the_claim_names_the_cutoff_and_its_condition_and_other_scores_count_as_tried():
    result = certify({"label": WORDS, "p_fraud": SCORES, "svm_score": SCORES + 0.1}, score="p_fraud", cutoff=0.35)
    assert '"fraud" where "p_fraud" is at least 0.35' in result.statement and result.tried == 2
    assert "the cut-off 0.35 was fixed without these cases" in result.statement


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"cutoff": 0.5}, "score is needed"),
        ({"score": "score", "cutoff": 0.5, "prediction": "pred"}, "prediction cannot be used with cutoff"),
        ({"score": "score", "cutoff": "Fraud=0.5"}, "must name a class"),
        ({"score": "score", "cutoff": "high"}, "cutoff must be"),
        ({"score": "score", "cutoff": 0.5, "label": "three"}, "labels have 3"),
    ],
)
def test_refusals(arguments, words):
    with pytest.raises(InputError, match=words):
        certify({"label": WORDS, "pred": WORDS, "score": SCORES, "three": np.arange(1000) % 3}, **arguments)
