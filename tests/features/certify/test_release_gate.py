"""One gate for a whole release: F1, AUC, a baseline and slices, from every kind of evidence."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.svm import LinearSVC

from vcexplore import InputError, certify

EVERYTHING = {
    "max_error": 0.3,
    "min_recall": {"fraud": 0.5},
    "min_precision": {"fraud": 0.5},
    "min_f1": {"fraud": 0.5},
    "min_auc": {"fraud": 0.7},
    "max_regression": 0.1,
    "max_recall_drop": {"fraud": 0.2},
}


def cases(size=3000, seed=0):
    random = np.random.default_rng(seed)
    is_fraud = random.random(size) < 0.3
    score, old = (2.5 * is_fraud + random.normal(size=size) for _ in range(2))
    names = np.array(["ok", "fraud"])
    columns = {"label": names[is_fraud * 1], "new": names[(score > 1.4) * 1], "old": names[(old > 1.4) * 1]}
    return pd.DataFrame(columns | {"score": score.round(1), "site": random.choice(["north", "south", "west"], size)})


def gate(table, **changes):
    return certify(table, **{"baseline": "old", "score": "score", "by": "site"} | EVERYTHING | changes)


def limits(result):
    return {(each.what, each.slice): each.limit for each in result.requirements}


def counted(**rows):
    """Each keyword spells a label, a prediction and the baseline's, with p for positive."""
    return pd.DataFrame([[*name, count] for name, count in rows.items()], columns=["label", "new", "old", "count"])


def test_the_reference_values():
    f1 = certify(np.array([[890, 10], [20, 80]]), matrix="rows", min_f1="1=0.78")
    assert f1.passed and f1.requirements[0].limit == pytest.approx(0.78695877, abs=1e-8)
    table = counted(pnp=12, ppn=3, ppp=180, pnn=5, nnn=700, npn=9)
    drop = certify(table, count="count", baseline="old", max_recall_drop="p=8%")
    assert not drop.passed and drop.requirements[0].limit == pytest.approx(0.08323329, abs=1e-7)
    # Of 150 positives, 15 tie with every negative, and the others score higher.
    labels, scores = np.repeat([1, 1, 0], [135, 15, 400]), np.repeat([2.5, 1.5, 1.5], [135, 15, 400])
    (auc,) = certify(label=labels, score=scores, min_auc=0.89).requirements
    assert (auc.observed, auc.limit) == pytest.approx((0.95, 0.89429833), abs=1e-8) and auc.met


def test_a_candidate_whose_recall_fell_is_stopped(cli, tmp_path):
    counted(ppp=260, pnp=40, ppn=12, pnn=88, nnn=9400, nnp=120, npn=30, npp=50).to_csv(tmp_path / "a.csv", index=False)
    asked = f"certify {tmp_path}/a.csv --baseline old --max-regression 0.5% --min-recall p=60%"
    assert cli(asked).code == 0
    run = cli(f"{asked} --max-recall-drop p=2% --json")
    answer = json.loads(run.out)
    assert run.code == 3 and "recall drop of p" in run.err and (answer["tried"], answer["chosen"]) == (1, "new")
    assert [each["met"] for each in answer["requirements"]] == [True, True, False]
    assert answer["requirements"][2]["observed"] == pytest.approx(0.75 - 0.68)


def test_each_slice_has_the_limits_of_its_own_rows():
    table = cases()
    result = gate(table)
    assert result.passed and len(result.requirements) == 7 * 4 and result.tried == 1
    for site, rows in [(None, table), *table.groupby("site")]:
        alone = limits(gate(rows.drop(columns="site"), by=None))
        assert {what: limits(result)[what, site] for what, _ in alone} == pytest.approx(
            {what: limit for (what, _), limit in alone.items()}, abs=1e-6
        )
        errors = (rows.label != rows.new).sum()
        assert limits(result)["error", site] == pytest.approx(stats.beta.ppf(0.95, errors + 1, len(rows) - errors))


def test_every_form_of_the_same_cases_gives_the_same_gate(tmp_path):
    table = cases()
    expected = limits(gate(table))
    table.to_csv(tmp_path / "all.csv", index=False)
    table[["label", "site"]].to_csv(tmp_path / "labels.csv", index=False)
    table[["new", "old", "score"]].to_csv(tmp_path / "models.csv", index=False)
    arrays = {"label": table.label, "prediction": table.new, "baseline": table.old, "score": table.score}
    for result in (
        gate(tmp_path / "all.csv"),
        gate(tmp_path / "models.csv", label_file=tmp_path / "labels.csv", label="label"),
        gate(None, **{name: column.to_numpy() for name, column in arrays.items()}, by=list(table.site)),
        gate(table.value_counts().reset_index(), count="count"),
    ):
        assert result.guaranteed and limits(result) == pytest.approx(expected)


def test_counted_rows_are_found_by_slice_and_their_totals_refused():
    table = cases()[["site", "label", "new"]]
    counts, totals = (each.value_counts().reset_index() for each in (table, table.assign(site="all")))
    assert limits(certify(counts, by="site", max_error=0.2)) == limits(certify(table, by="site", max_error=0.2))
    with pytest.raises(InputError, match="remove the totals"):
        certify(pd.concat([counts, totals], ignore_index=True), by="site", max_error=0.2)


def test_a_bad_slice_stops_a_release_and_is_named(cli, tmp_path):
    table = cases()
    table.loc[(table.site == "west") & (table.index % 2 == 0), "new"] = "ok"
    table.drop(columns=["old", "score"]).to_csv(tmp_path / "a.csv", index=False)
    asked = f"certify {tmp_path}/a.csv --prediction new --min-recall fraud=65% --max-error 30%"
    assert cli(asked).code == 0
    run = cli(f"{asked} --by site --report {tmp_path}/report.md")
    assert run.code == 3 and "1 of 2 requirements is not shown, judged by site" in run.out
    assert "west" in run.out and "north" not in run.out and "recall of fraud where site is west" in run.err
    assert "chosen before any result was seen" in (tmp_path / "report.md").read_text()


def test_a_slice_without_the_cases_is_not_shown():
    table = cases()
    table.loc[(table.label == "ok") & (table.new == "ok") & (table.index < 400), "site"] = "east"
    result = gate(table, min_recall={"fraud": 0})
    east = {each.what: each for each in result.requirements if each.slice == "east"}
    assert not result.passed and {what for what, each in east.items() if each.met} == {"error", "regression"}
    assert {each.limit for each in east.values() if not each.met} == {None}
    assert "too few cases in east" in result.statement


def test_groups_count_once_in_each_slice():
    table = cases().drop(columns="score")
    table["patient"] = np.arange(len(table)) // 10
    asked = {"group": "patient", "score": None, "min_auc": None}
    rows = table[table.site == "west"].assign(hit=lambda rows: (rows.label == "fraud") & (rows.new == "fraud"))
    sums = (
        rows.assign(both=(rows.label == "fraud") * 1 + (rows.new == "fraud")).groupby("patient")[["hit", "both"]].sum()
    )
    f1 = (2 * sums.hit / sums.both).dropna()
    expected = 1 - certify(loss=1 - f1.to_numpy(), loss_range=(0, 1)).risk_limit
    assert limits(gate(table, **asked))["F1 of fraud", "west"] == pytest.approx(expected, abs=1e-6)


def test_a_loss_in_each_slice():
    table = cases()[["site"]].assign(loss=np.random.default_rng(0).random(3000) * 4)
    result = certify(table, loss="loss", loss_range=(0, 4), max_error=2.2, by="site")
    alone = certify(loss=table.loss[table.site == "south"].to_numpy(), loss_range=(0, 4))
    assert result.passed and limits(result)["loss", "south"] == pytest.approx(alone.risk_limit, abs=1e-5)


@pytest.mark.parametrize("model", [LogisticRegression(), LinearSVC()])
def test_a_fitted_model_is_gated_as_its_predictions_are(model):
    training, table = cases(seed=1), cases()
    table["x"] = table.pop("score") + np.random.default_rng(0).random(3000) / 10
    model.fit(training[["score"]].set_axis(["x"], axis=1), training.label)
    result = certify(model=model, data=table.drop(columns="new"), baseline="old", by="site", **EVERYTHING)
    scored = table.assign(new=model.predict(table[["x"]])).rename(columns={"x": "score"})
    assert result.passed and limits(result) == pytest.approx(limits(gate(scored)))


def test_a_trained_model_is_gated_on_its_held_out_rows():
    table = cases()
    inputs = table[["score"]].to_numpy() + np.random.default_rng(0).random((3000, 2))
    sites = np.where(table.index == 7, "lone", table.site)
    asked = EVERYTHING | {"min_auc": 0.7, "baseline": table.old, "by": sites}
    result = certify(model=LogisticRegression(), data=(inputs, table.label), **asked)
    assert {each.slice for each in result.requirements if not each.met} == {"lone"}
    auc = next(each for each in result.requirements if each.bound == "auc")
    assert auc.observed == pytest.approx(roc_auc_score(table.label == "fraud", inputs.sum(axis=1)), abs=0.02)
    assert "old" not in certify(model="ridge", data=table, baseline="old", max_regression=0.1).examples.columns


def test_an_auc_needs_no_predictions_and_has_every_output():
    result = certify(cases()[["label", "score", "site"]], score="score", min_auc="fraud=0.85", by="site")
    assert result.passed and result.risk_limit is None and "AUC of fraud" in result.statement
    assert len(result.to_frame()) == 5 and "AUC" in result.to_latex() and result.to_dict()["score"] == "score"


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"by": "label"}, "cannot slice by"),
        ({"by": "score"}, "cannot slice by"),
        ({"by": "new", "prediction": "new"}, "cannot slice by"),
        ({"by": "old"}, "must not both be"),
        (
            {"by": "old", "prediction": "new"} | dict.fromkeys(["baseline", "max_regression", "max_recall_drop"]),
            "holds labels or predictions",
        ),
        ({"sequential": True}, "one number of cases"),
        ({"group": "site"}, "AUC needs independent rows"),
        ({"prevalence": "fraud=2%"}, "not of each slice"),
        ({"prevalence": "fraud=2%", "by": None}, "min_f1 cannot be used with prevalence"),
        ({"min_auc": None}, "a rule fixed beforehand"),
        ({"score": None}, "score is needed"),
        ({"baseline": None}, "baseline is needed"),
        ({"max_regression": None, "max_recall_drop": None}, "baseline needs a requirement"),
        ({"prediction": "old"}, "beside the baseline's"),
        ({"max_recall_drop": "fraud=1"}, "needs a percent sign"),
        ({"min_f1": "frod=0.5"}, "must name a class"),
        (dict.fromkeys([*EVERYTHING, "score", "baseline"]), "by needs a requirement"),
        (dict.fromkeys([*EVERYTHING, "baseline"]) | {"min_auc": 0.7, "prediction": "new"}, "as fraud=0.7 or ok=0.7"),
    ],
)
def test_what_has_no_proof_or_no_meaning_is_refused(changes, words):
    with pytest.raises(InputError, match=words):
        gate(cases(300), **changes)


@pytest.mark.parametrize("asked", [{"by": "site"}, {"min_f1": "a=0.5"}, {"baseline": "old", "max_regression": 0}])
def test_other_evidence_refuses_what_it_cannot_judge(asked):
    with pytest.raises(InputError, match="cannot be used with errors"):
        certify(errors=1, holdout_size=100, max_error=0.2, **asked)
    with pytest.raises(InputError, match="holdout alone"):
        certify(model="ridge", data=cases(300), method="growth", max_error=0.2, **asked)


def test_slices_that_are_missing_alike_or_pooled_fits_pass_nothing():
    table = cases()
    with pytest.raises(InputError, match="the slice is missing"):
        gate(table.assign(site=table.site.where(table.index != 5)))
    with pytest.raises(InputError, match="at most 1,000 slices"):
        gate(table.assign(site=np.arange(3000) / 7))
    twins = table.assign(site=table.site.replace("west", "North"))
    assert "look alike" in gate(twins).doubts[0].shows and gate(twins, drop="site").passed
    assert not gate(table.rename(columns={"site": "fold"}), by="fold").guaranteed


def test_slices_coded_like_the_labels_are_refused_only_as_a_copy():
    labels, predicted, sex = np.random.default_rng(0).integers(2, size=(3, 200))
    assert len(certify(label=labels, prediction=predicted, by=sex, max_error=0.4).requirements) == 3
    for copy in (labels, predicted):
        with pytest.raises(InputError, match="holds labels or predictions"):
            certify(label=labels, prediction=predicted, by=copy, max_error=0.4)


def test_slices_explain_a_repeated_category_but_not_a_repeated_person():
    table = cases()
    assert gate(table.rename(columns={"site": "site_id"}), by="site_id").passed and gate(table.set_index("site")).passed
    assert not gate(table.rename(columns={"site": "patient_id"}), by="patient_id").guaranteed


def test_a_model_without_scores_and_a_slice_too_small_for_its_bound():
    with pytest.raises(InputError, match="predict_proba or decision_function"):
        certify(model="stump", data="sklearn:breast_cancer", min_auc=0.8)
    asked = {"loss_range": (0, 1), "max_error": 0.9, "loss_bound": "empirical-bernstein"}
    assert certify(loss=np.arange(31) / 40, by=[1] * 30 + [2], **asked).requirements[-1].limit is None


def test_a_baseline_that_spells_a_class_in_its_own_way_flatters_no_model():
    table = cases().assign(old=lambda table: table.old.replace("fraud", "suspect"))
    assert "another spelling" in gate(table).doubts[0].shows and gate(table, ignore_label="none").passed


def test_the_labels_needed_for_a_slice_count_the_whole_set():
    rows = {"site": list("aabb"), "label": ["x"] * 4, "prediction": list("xyxy"), "count": [96, 4, 890, 10]}
    (missed,) = (each for each in certify(rows, count="count", by="site", max_error=0.07).requirements if not each.met)
    sizes = np.arange(1, missed.new_set_size)
    chances = stats.binom.cdf(stats.binom.ppf(0.05, sizes, 0.07) - 1, sizes, 0.04)
    assert missed.slice == "a" and 0.8 <= stats.binom.pmf(sizes, missed.new_set_size, 0.1) @ chances < 0.83


@pytest.mark.parametrize("evidence", ["predictions", "score alone", "fitted model", "trained model"])
def test_the_models_tried_share_delta_in_every_requirement_and_slice(evidence):
    table = cases(600)
    model = LogisticRegression()
    if evidence == "fitted model":
        model.fit(table[["score"]], table.label)
    asked = EVERYTHING | {"model": model, "data": table.drop(columns="new"), "baseline": "old"}
    if evidence == "predictions":
        asked = EVERYTHING | {"file": table, "baseline": "old", "score": "score"}
    elif evidence == "score alone":
        asked = {"file": table[["label", "score", "site"]], "score": "score", "min_auc": "fraud=0.7"}
    shared, alone = certify(**asked, by="site", tried=10), certify(**asked, by="site", delta=0.005)
    assert limits(shared) == pytest.approx(limits(alone), abs=1e-6)


@pytest.mark.parametrize("sizes", [(400, 20), (20, 400)])
def test_the_smaller_class_limits_the_auc(sizes):
    (auc,) = certify(label=np.repeat([1, 0], sizes), score=np.repeat([2.5, 1.5], sizes), min_auc=0.9).requirements
    assert not auc.met and auc.limit == pytest.approx(0.05 ** (1 / 20))


def test_the_auc_of_one_class_among_three_has_no_limit_at_other_shares():
    asked = {"label": list("abc") * 30, "score": np.arange(90) / 7, "min_auc": "a=0.5"}
    with pytest.raises(InputError, match="more than two classes"):
        certify(**asked, prevalence="a=0.1,b=0.1")


def test_a_trained_model_meets_its_baseline_and_its_slices_on_the_same_rows():
    table = cases(600)
    inputs = table[["score"]].to_numpy() + np.random.default_rng(0).random((600, 2))
    old = table.label.where(table.site != "west", table.label.map({"ok": "fraud", "fraud": "ok"}))
    asked = {"baseline": old, "by": table.site, "max_error": 0.3, "max_regression": 0.3}
    result = certify(model=LogisticRegression(), data=(inputs, table.label), **asked)
    seen = {(each.what, each.slice): each.observed for each in result.requirements}
    assert seen["regression", "north"] == pytest.approx(seen["error", "north"])
    assert seen["regression", "west"] == pytest.approx(seen["error", "west"] - 1)


def test_scores_that_depend_on_the_batch_get_no_guarantee_for_their_auc():
    class Centred(LinearSVC):
        def predict(self, rows):
            return self.classes_[(super().decision_function(rows) > 0) * 1]

        def decision_function(self, rows):
            return stats.zscore(super().decision_function(rows))

    labels = np.random.default_rng(0).integers(2, size=400)
    inputs = np.random.default_rng(1).normal(size=(400, 2)) + labels[:, None]
    asked = {"model": Centred().fit(inputs[:200], labels[:200]), "data": (inputs[200:], labels[200:])}
    assert certify(**asked).guaranteed and "rows beside it" in certify(**asked, min_auc=0.5).doubts[0].shows
