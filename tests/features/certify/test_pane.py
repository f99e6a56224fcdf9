"""The pane Certify."""

import hashlib
import json
import shlex

import pytest
from scipy import stats

from tests import oracle
from tests.tui.driving import driven, explorer
from vcexplore.cli.explore import make_explorer
from vcexplore.cli.parser import build_parser
from vcexplore.features.certify.certify import pane as certify
from vcexplore.features.certify.certify.pane_form import FORM, TASKS
from vcexplore.tui.fields import MORE
from vcexplore.tui.form import Form

ROWS = "label,a,b,ward,cost\n" + "".join(
    f"{row % 2},{(row + (row < 9)) % 2},{(row + (row > 30)) % 2},w{row // 3},{row % 5}\n" for row in range(60)
)


async def test_counts_answer_as_you_type_and_the_search_is_drawn_when_it_is_looked_at():
    async with explorer(pane="certify") as ui:
        await ui.fill(errors="0", holdout_size="300", certify_tried="20")
        assert ui.app.pane.result("certify").risk_limit == pytest.approx(stats.beta.isf(0.05 / 20, 1, 300))
        assert "True error rate at most 1.98%" in ui.screen and "charts" not in ui.app.pane.answers
        await ui.click_on("Search")
        assert "models tried" in ui.screen
        await ui.fill(errors="301")
        assert "from 0 to 300" in ui.problem("errors") and "1.98%" not in ui.screen


@pytest.mark.parametrize("task", TASKS)
def test_each_question_has_at_most_six_fields_above_more(task):
    form = Form(FORM[: FORM.index(MORE)])
    assert 4 < sum(form.is_shown(name, {"certify_task": task}) for name in form.specs) <= 6


async def test_the_report_has_the_numbers_on_show_although_the_file_has_changed(file_with, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    values = {"certify_task": "predictions", "certify_file": str(file_with(ROWS)), "prediction": "a"}
    async with explorer(pane="certify", values=values) as ui:
        shown = ui.app.pane.big_answer().claim
        file_with("label,a\n" + "0,0\n1,1\n" * 50)
        ui.app.pane.perform("report")
        await ui.settle()
        await ui.press("enter")
    page = (tmp_path / "report.md").read_text()
    assert shown in page and "9 of 60" in page and hashlib.sha256(ROWS.encode()).hexdigest() in page


async def test_the_paragraph_is_copied():
    async with explorer(pane="certify") as ui:
        await ui.focus("max_error")
        await ui.focus("copy_statement")
        await ui.press("enter")
        assert ui.app.clipboard == ui.app.pane.result("certify").statement


async def test_a_small_file_is_read_at_once_and_a_large_one_when_asked(file_with, monkeypatch):
    async with explorer(pane="certify") as ui:
        await ui.fill(certify_task="predictions")
        assert ui.headline.startswith("Type the path")
        await ui.fill(certify_file=str(file_with("label,a\n0,0\n1,0.7\n", "bad.csv")))
        assert "looks like a probability" in ui.problem("score")
        await ui.fill(prediction="a,b", certify_file=str(file_with(ROWS)))
        assert '"a", the best of 2' in ui.headline
        monkeypatch.setattr(certify, "_QUICK_FILE_BYTES", 10)
        await ui.fill(group="ward")
        assert "Ctrl+R" in ui.headline
        await ui.press("ctrl+r")
        assert ui.app.pane.result("certify").groups == 20


async def test_training_waits_for_ctrl_r():
    async with explorer(pane="certify") as ui:
        await ui.fill(certify_task="train a model", certify_model="ridge")
        assert ui.app.pane.result("certify") is None and "Ctrl+R" in ui.headline
        await ui.press("ctrl+r")
        assert ui.app.pane.result("certify").holdout_size == 171 and ui.headline.startswith("True error rate at most")
        await ui.fill(holdout="0.5")
        assert ui.app.pane.result("certify") is None


@pytest.mark.parametrize(
    "line",
    [
        "certify --errors 5% --holdout-size 400 --tried 3",
        "certify FILE --prediction a,b --future-size 70",
        "certify FILE --loss cost --loss-range 0,4 --group ward",
        "certify --model ridge --data sklearn:iris --method compression --set-aside 0.5",
        "versus --only-first 3 --only-second 12 --holdout-size 90 --tried 4",
        "versus FILE --prediction a,b",
    ],
)
async def test_explore_shows_what_the_command_prints_and_copies_it_back(line, cli, file_with):
    words = line.replace("FILE", str(file_with(ROWS))).split()
    printed = json.loads(cli(*words, "--json").out)
    given = vars(build_parser().parse_args(words))
    async with driven(make_explorer(given.pop("command"), given)) as ui:
        await ui.press("ctrl+r")
        assert ui.app.pane.result("certify").to_dict() == printed
        await ui.press("ctrl+y")
        copied = ui.app.clipboard
    assert json.loads(cli(*shlex.split(copied)[1:], "--json").out) == printed


async def test_a_power_opens_the_planner_here():
    given = vars(build_parser().parse_args(["samples", "--margin", "1%", "--train-error-rate", "5%", "--power", "0.8"]))
    async with driven(make_explorer(given.pop("command"), given)) as ui:
        assert ui.headline.startswith("3,419 held-out cases") and "at most 6%" in ui.headline


async def test_the_gate_folds_away_and_a_report_is_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with explorer(pane="certify") as ui:
        assert "Error at most" not in ui.screen and "▸ More" in ui.screen
        await ui.fill(max_error="6%")
        assert "Not passed" in ui.screen and "--max-error 6%" in ui.app.pane.questions()[0].as_command()
        ui.app.pane.perform("report")
        await ui.settle()
        await ui.press("enter")
        assert "**Not passed" in (tmp_path / "report.md").read_text()
        await ui.fill(certify_more="no")
        assert ui.headline.startswith("True error rate") and "Not passed" not in ui.screen


async def test_no_guarantee_is_the_first_line():
    values = {"certify_task": "predictions", "certify_file": str(oracle.DATA / "predictions" / "duplicated.csv")}
    async with explorer(pane="certify", values=values) as ui:
        assert ui.headline.startswith("This is not a guarantee") and "image_index" in ui.screen
        assert ui.app.pane.big_answer() is None and "limit" not in ui.screen


async def test_labels_are_planned_for_a_recall_in_place_of_the_error():
    values = {"certify_task": "labels needed", "certify_margin": "5%", "recall": "90%", "class_share": "2%"}
    async with explorer(pane="certify", values=values) as ui:
        assert ui.app.pane.result("certify").class_cases == 304
        assert "cases of the class" in ui.screen and "True error rate" not in ui.screen


async def test_a_gate_against_a_baseline_in_slices(file_with):
    rows = "label,a,b,site\n" + "".join(
        f"{row % 2},{row % 2},{(row + (row % 5 == 0)) % 2},s{row // 100}\n" for row in range(200)
    )
    values = {"certify_task": "predictions", "certify_file": str(file_with(rows)), "prediction": "a", "by": "site"}
    values |= {"certify_baseline": "b", "certify_max_recall_drop": "1=2%", "min_f1": "1=90%"}
    async with explorer(pane="certify", values=values) as ui:
        result = ui.app.pane.result("certify")
        assert result.passed and len(result.requirements) == 6 and "Passed" in ui.screen
