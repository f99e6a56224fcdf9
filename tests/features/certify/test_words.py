"""What a claim says: its subject first, all on one screen, and nothing like a guarantee under a doubt."""

import json
import re
import shlex

import numpy as np
import pandas as pd
import pytest
from rich.cells import cell_len
from rich.console import Console

import vcexplore
from tests import oracle
from vcexplore.report.finding import report_of

ROWS = 600
#: A score that "is at least 0.5" is the rule of a cut-off, and no promise.
PROMISE = r"(?i)at most|at least(?! 0\.5,)|confidence|is better|\bholds\b|\btrue\b|\bshown\b"
#: The command line, a requirement for it, and the names that its first lines must hold.
KINDS = {
    "counts": ("certify --errors 53 --holdout-size 1000 --future-size 5000", "--max-error 6%", ()),
    "predictions": ("certify a.csv --prediction svm --tried 1", "--max-error 9% --min-recall cat=90%", ("svm",)),
    "ten classes": ("certify digits.csv", "--max-error 9%", ("y_pred",)),
    "several models": ("certify a.csv --prediction svm,tree", None, ("svm",)),
    "rivals noted": ("certify a.csv --prediction svm", "--max-error 9%", ("svm",)),
    "slices": ("certify a.csv --prediction svm --tried 1 --by half --max-error 9% --min-f1 cat=80%", None, ("svm",)),
    "baseline": ("certify a.csv --prediction svm --tried 1 --baseline tree --max-error 20%", None, ("svm",)),
    "AUC": ("certify a.csv --score risk --tried 1 --min-auc dog=80%", None, ("risk",)),
    "fixed cut-off": ("certify a.csv --score risk --tried 1 --cutoff dog=0.5", "--max-error 9%", ("risk",)),
    "two losses": ("versus a.csv --loss cost,price --loss-range 0,1", "--baseline price", ("cost", "price")),
    "groups": ("certify a.csv --prediction svm --tried 1 --group ward", "--max-error 9%", ("svm",)),
    "shares": ("certify a.csv --prediction svm --tried 1 --prevalence cat=10%", "--max-error 9%", ("svm",)),
    "sequential": ("certify a.csv --prediction svm --tried 1 --sequential", "--max-error 9%", ("svm",)),
    "losses": ("certify a.csv --loss cost --loss-range 0,1", "--max-error 0.3", ("cost",)),
    "recall at a cut-off": ("certify a.csv --score risk --tried 1 --min-recall dog=80%", None, ("risk",)),
    "error at a cut-off": ("certify a.csv --score risk --prediction svm --tried 1 --max-error 30%", None, ("svm",)),
    "no cut-off": ("certify a.csv --score risk --tried 1 --min-precision dog=99.9%", None, ("risk",)),
    "trained": ("certify --model ridge --data train.csv", "--max-error 9%", ("ridge",)),
    "two methods": ("certify --model ridge --data train.csv --method holdout,growth", "--max-error 9%", ("ridge",)),
    "two counts": ("versus --only-first 25 --only-second 10 --holdout-size 1000", "--baseline first", ()),
    "two models": ("versus a.csv --prediction svm,tree --tried 2", "--baseline tree", ("svm", "tree")),
    "three models": ("versus a.csv --prediction svm,tree,net", "--baseline tree", ("svm", "tree", "net")),
}
FROM_A_FILE = [name for name, (line, _, _) in KINDS.items() if ".csv" in line and name != "ten classes"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    rng, path = np.random.default_rng(0), tmp_path_factory.mktemp("cases")
    is_dog = rng.random(ROWS) < 0.5
    names = {"target": 0, "svm": 0.08, "tree": 0.15, "net": 0.12}
    cases = pd.DataFrame(
        {name: np.where(is_dog ^ (rng.random(ROWS) < rate), "dog", "cat") for name, rate in names.items()}
    )
    cases["risk"], cases["cost"] = (is_dog + rng.normal(0, 0.5, ROWS)).round(3), rng.random(ROWS).round(2) / 2
    cases["price"] = (cases["cost"] + rng.random(ROWS) / 4).round(2)
    cases["site"], cases["half"] = rng.choice(["A", "B"], ROWS), rng.choice(["early", "late"], ROWS)
    cases.to_csv(path / "a.csv", index=False)
    cases.assign(ward=rng.integers(0, 30, ROWS)).to_csv(path / "wards.csv", index=False)
    cases.assign(case_id=np.arange(ROWS) // 2).to_csv(path / "twice.csv", index=False)
    digits = rng.integers(0, 10, ROWS)
    predicted = np.where(rng.random(ROWS) < 0.08, rng.integers(0, 10, ROWS), digits)
    pd.DataFrame({"target": digits, "y_pred": predicted}).to_csv(path / "digits.csv", index=False)
    rows = pd.DataFrame(
        {"x": is_dog + rng.normal(0, 0.35, ROWS), "z": rng.normal(size=ROWS), "target": cases["target"]}
    )
    rows.to_csv(path / "train.csv", index=False)
    rows.assign(target=rows["target"].mask(np.arange(ROWS) % 9 == 0, "other")).to_csv(path / "other.csv", index=False)
    rows.assign(case_id=np.arange(ROWS) // 2).to_csv(path / "train-twice.csv", index=False)
    return path


@pytest.fixture
def run(cli, folder, monkeypatch):
    monkeypatch.chdir(folder)

    def run_line(line):
        line = line.replace("a.csv", "wards.csv") if "--group" in line else line
        line += " --max-regression 1%" * ("--baseline" in line)
        outcome = cli(*shlex.split(line))
        assert outcome.code in (0, 3), outcome.err
        return outcome

    return run_line


def with_and_without_a_gate(kinds):
    lines = {}
    for name in kinds:
        line, gate, names = KINDS[name]
        lines |= {name: (line, names)} | ({f"{name}, gated": (f"{line} {gate}", names)} if gate else {})
    return pytest.mark.parametrize(("line", "names"), lines.values(), ids=lines)


@with_and_without_a_gate(KINDS)
def test_an_answer_fits_on_one_screen_with_its_notes_and_the_next_prompt(line, names, run, monkeypatch):
    monkeypatch.setattr(Console, "is_terminal", True)
    monkeypatch.setenv("COLUMNS", "80")
    outcome = run(line)
    shown = re.sub(r"\x1b\[[\d;]*m", "", outcome.err + outcome.out)
    assert sum(max(1, -(-cell_len(each) // 80)) for each in shown.splitlines()) <= 23, shown
    assert "No cut-off" in shown or len(re.findall(r"(?m)^- ", shown)) >= 3
    assert "(1)" not in shown and not re.search("uncorrected|hoeffding|Tango", shown)


@with_and_without_a_gate(FROM_A_FILE)
def test_the_first_lines_name_the_model_the_labels_the_cases_and_the_subset(line, names, run, tmp_path):
    is_trained = "--data" in line
    subset = "the cases whose label is not other" if is_trained else "the cases where site is A"
    line = line.replace("train.csv", "other.csv") + (" --ignore-label other" if is_trained else " --where site=A")
    result = json.loads(run(f"{line} --json").out)
    printed = run(f"{line} --report {tmp_path}/r.md").out
    page = (tmp_path / "r.md").read_text()
    wanted = [*names, subset, f"{result['holdout_size']} ", *([] if "--loss" in line else ['"target"'])]
    opening = " ".join(re.split(r"(?<=[a-z)%\"])\. ", result["statement"])[:2])
    for first_lines in (printed.partition("\n\n")[0], opening, page.partition("\n## ")[0]):
        assert [words for words in wanted if words not in first_lines] == [], first_lines
    assert subset in printed.splitlines()[0] and subset in page.splitlines()[2]
    assert "filtered" not in printed + result["statement"] + page


def test_the_figure_of_a_doubted_answer_draws_no_limit(folder):
    for asked in ({"prediction": "svm", "future_size": 100}, {"score": "risk", "min_recall": "dog=80%"}):
        result = vcexplore.certify(folder / "twice.csv", **asked)
        (chart,) = report_of(result).charts(result)
        assert "not a guarantee" in chart.title and result.plot().axes
        assert all(each.high is None for each in getattr(chart, "intervals", ()))
        assert all(each.label == "held out" for each in getattr(chart, "series", ()))


def test_a_subset_reaches_the_tables_the_rows_and_the_figures():
    result = vcexplore.certify(oracle.DATA / "faults" / "ignored-class.csv", ignore_label="other", max_error=0.1)
    report = report_of(result)
    assert result.subset == "the cases whose label is not other" and result.subset in result._repr_html_()
    assert set(result.to_frame()["subset"]) == {result.subset}
    assert all(result.subset in table.caption for table in report.tables(result))
    assert all(result.subset in chart.setting for chart in report.charts(result))


@with_and_without_a_gate([name for name in FROM_A_FILE if name != "groups"])
def test_a_doubted_answer_promises_nothing(line, names, run, tmp_path):
    line = line.replace("a.csv", "twice.csv").replace("train.csv", "train-twice.csv")
    printed = run(f"{line} --report {tmp_path}/r.md").out
    page = (tmp_path / "r.md").read_text().partition("## How to repeat")[0]
    assert printed.startswith("This is not a guarantee") and "case_id" in printed
    for words in (printed, page, json.loads(run(f"{line} --json").out)["statement"], run(f"{line} --latex").out):
        assert not re.search(PROMISE, words), words
