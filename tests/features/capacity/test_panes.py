import csv
import threading

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator
from textual import events

import vcexplore
from tests import oracle
from tests.tui.driving import explorer
from vcexplore.features.capacity.select.command import SELECT
from vcexplore.features.capacity.select.pane import EXAMPLE, SelectPane
from vcexplore.report.model import numerals
from vcexplore.tui.exporting import export

RUNS = oracle.DATA / "deviations"
GATE = threading.Event()


class Gated(BaseEstimator):
    """Trains at once on small sets, and on larger ones only when the test lets it."""

    def fit(self, features, labels):
        if len(features) > 16:
            GATE.wait(60)
        return self

    def predict(self, features):
        return features[:, 0] > 0


async def test_effective_takes_pasted_typed_and_saved_rows(tmp_path):
    async with explorer("fit") as ui:
        assert "h ≈ 25.9" in ui.screen and "measured, not proved" in ui.headline
        ui.app.post_message(events.Paste((RUNS / "logit_d25.csv").read_text().replace(",", "\t")))
        await ui.settle()
        assert "h ≈ 26.8" in ui.headline
        await ui.press("9", "space", "x")
        assert "line 522" in ui.problem("deviation_rows") and "h ≈" not in ui.headline
        ui.app.pane.query_one("#file").value = str(RUNS / "1nn.csv")
        await ui.settle()
        assert "saturated" in ui.headline
        await ui.focus("save_rows")
        await ui.press("enter")
        ui.app.screen.query_one("#path").value = str(tmp_path / "saved.csv")
        await ui.press("enter")
        assert (tmp_path / "saved.csv").read_text() == (RUNS / "1nn.csv").read_text()
        await ui.fill(file="-")
        assert "must be a file" in ui.problem("file")


@pytest.mark.parametrize("row", ["20 0.52", "20\t0.52", "20;0.52", "20,0.52", " 20   52% "])
async def test_a_row_typed_under_the_fields_own_header_is_read_as_fit_reads_it(row):
    async with explorer("fit") as ui:
        for above in ("l,deviation\n", ui.text("deviation_rows")):
            await ui.app.show("effective", {"deviation_rows": f"{above}{row}\n"})
            await ui.settle()
            first = ui.app.pane.result("fit").sizes[0]
            assert (first.train_size, first.mean, first.runs) == (20, 0.52, 1)


async def test_select_and_curve_take_rows_with_spaces():
    classes = "name,vc_dim,train_errors\nline 3 200\ndegree 3  10 5%\n"
    async with explorer(pane="select", values={"class_rows": classes}) as ui:
        assert ui.app.pane.result("select")["degree 3"].train_errors == 50
        errors = "size,train_error,test_error\n125 4% 21%\n250 4% 16%\n500 4% 12.5%\n1000 4% 10%\n"
        await ui.app.show("curve", {"curve_of": "your errors", "curve_rows": errors})
        await ui.settle()
        assert "about 3 points lower" in ui.headline


@pytest.mark.parametrize("model", ["interval", "tests.learning.exact_learners:intervals"])
async def test_the_rows_of_a_measurement_keep_its_count(model, tmp_path):
    async with explorer(pane="effective", values={"model": model, "inputs": "1"}) as ui:
        await ui.press("ctrl+r")
        measured, chart = ui.app.pane.result("measure"), ui.app.pane.query_one("#fit").chart
        await ui.focus("save_rows")
        await ui.press("enter")
        ui.app.screen.query_one("#path").value = str(tmp_path / "rows.csv")
        await ui.press("enter")
        for refitted in (ui.app.pane.result("fit"), vcexplore.fit(tmp_path / "rows.csv")):
            assert (refitted.reading, refitted.fits, refitted.notes) == ("counted", measured.fits, ())
        # An interval fits 16 of the 32 labelings of 5 points, and 37 of the 256 of 8.
        curve = chart.series[0]
        assert np.interp([5, 8], curve.x, curve.y) == pytest.approx([16 / 32, 37 / 256], abs=0.03)
        await ui.app.show("effective", {"deviation_rows": ui.text("deviation_rows") + "100 0.2\n"})
        await ui.settle()
        assert ui.app.pane.result("fit").vc_dim == pytest.approx(2, rel=0.05)


def test_a_built_in_data_set_needs_no_prefix_unless_a_file_has_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    few = {"model": "ridge", "sizes": [8], "runs": 2}
    assert vcexplore.measure(data="Breast cancer", **few) == vcexplore.measure(data="sklearn:breast_cancer", **few)
    with pytest.raises(vcexplore.InputError, match="No such file"):
        vcexplore.select(data="iris", test_data="iris")
    (tmp_path / "iris").write_text("x,label\n" + "".join(f"{row * 7 % 11 / 3},{row % 2}\n" for row in range(20)))
    assert vcexplore.measure(data="iris", **few).examples.rows == 20


async def test_a_measured_h_reaches_compare_as_a_heuristic():
    async with explorer("measure", {"runs": "10"}) as ui:
        await ui.press("ctrl+r")
        expected = vcexplore.measure(model="least-squares", inputs=25, runs=10).vc_dim
        assert ui.app.pane.result("fit").vc_dim == expected
        await ui.focus("send")
        await ui.press("enter")
        assert 0 <= float(ui.text("vc_dim")) - expected < 0.1
        assert "a heuristic, no guarantee" in ui.screen


async def test_a_measurement_shows_its_points_and_can_be_cancelled(monkeypatch):
    GATE.clear()
    real = vcexplore.measure
    monkeypatch.setattr(vcexplore, "measure", lambda **given: real(**given | {"model": Gated(), "jobs": 1}))
    async with explorer("measure", {"sizes": "8,50"}) as ui:
        await ui.send("ctrl+r")
        while ui.app.pane.result("fit").sizes[0].train_size != 8 or "Working" not in ui.screen:
            await ui.pilot.pause(0.05)
        await ui.send("escape")
        GATE.set()
        await ui.settle()
        assert ui.text("deviation_rows").count("\n") == 2 and "Working" not in ui.screen


async def test_capacity_counts_as_you_type_and_waits_for_slow_learners():
    async with explorer("growth", {"model": "threshold", "pool_sizes": "8,12"}) as ui:
        assert "degree 0.9" in ui.headline and "Sauer, h = 1" in ui.screen
        await ui.press("ctrl+t")
        assert "real share" in ui.screen
        await ui.fill(model="sklearn.svm.Nil")
        assert "Press Ctrl+R" in ui.headline
        await ui.press("ctrl+r")
        assert "cannot be loaded" in ui.problem("model")


async def test_select_chooses_classes_and_kernels():
    async with explorer("select") as ui:
        assert "Chosen degree 3" in ui.screen and "capacity term" in ui.screen
        assert [series.label for series in ui.app.pane.query_one("#errors").chart.series] == ["training", "test"]
        await ui.press("down")
        await ui.fill(data="sklearn:iris")
        await ui.fill(degrees="1,2")
        await ui.press("ctrl+r")
        assert "the least score" in ui.headline and "Cross-validation" in ui.headline
        await ui.press("ctrl+t")
        assert "cross-validated" in ui.screen


@pytest.mark.parametrize(("given", "among"), [({}, "classes"), ({"data": "iris"}, "kernels"), ({"seed": 3}, "kernels")])
async def test_the_command_line_opens_select_on_what_it_asks_about(given, among):
    async with explorer(pane="select", values=SelectPane.opening(SELECT, given)) as ui:
        assert ui.text("among") == among


async def test_effective_marks_its_example_and_says_what_is_proved():
    async with explorer("measure", {"sizes": "10,20,40", "runs": "6"}) as ui:
        assert "An example" in ui.screen and ui.app.pane.fields["inputs"].display
        await ui.fill(model="interval")
        await ui.press("ctrl+r")
        assert "An example" not in ui.screen and " Inputs " not in ui.screen
        assert "Effective h ≈" in ui.headline
        assert "proved to be at most 2" in str(ui.app.pane.views.current.query_one(".remark").content)
        await ui.app.show("effective", {"file": str(RUNS / "1nn.csv")})
        await ui.settle()
        assert "saturated" in ui.headline


async def test_capacity_opens_on_numbers_that_mean_something():
    async with explorer("growth") as ui:
        assert "all 2^m" in ui.screen and "VC dimension about 1" in ui.headline
        for pool in ui.app.pane.result("growth").pools[1:-1]:
            # A threshold can cut m points in m + 1 places.
            assert pool.pool_size < pool.card <= pool.pool_size + 1 and pool.exhaustive
            assert 0 < pool.union_probability < pool.union_bound < 1 and pool.epsilon_from_card < 1


def test_the_example_of_select_is_a_real_experiment_whose_test_error_turns_up():
    rng = np.random.default_rng(0)
    across, up = rng.uniform(-1, 1, (21_000, 2)).T
    above = up > 2 * across**3 + 0.5 * across**2 - 1.2 * across - 0.15
    labels = np.where(above ^ (rng.random(21_000) < 0.05), 1, -1)
    rows = list(csv.DictReader(EXAMPLE.splitlines()))
    for row in rows:
        degree = int(row["name"].split()[1])
        terms = [first + second <= degree for first in range(degree + 1) for second in range(degree + 1)]
        inputs = np.polynomial.legendre.legvander2d(across, up, [degree, degree])[:, terms]
        wrong = np.sign(inputs @ np.linalg.lstsq(inputs[:1000], labels[:1000])[0]) != labels
        assert (inputs.shape[1], wrong[:1000].sum()) == (int(row["vc_dim"]), int(row["train_errors"]))
        assert wrong[1000:].mean() == pytest.approx(float(row["test_error_rate"]), abs=6e-4)
    tested = [float(row["test_error_rate"]) for row in rows]
    assert min(tested) < 0.75 * min(tested[0], tested[-1])


async def test_measurements_stay_side_by_side_with_whole_numbers_and_are_exported(tmp_path):
    async with explorer(pane="effective", values={"inputs": "4", "sizes": "20,40,80", "runs": "4"}) as ui:
        await ui.press("ctrl+r")
        await ui.fill(inputs="9")
        await ui.press("ctrl+r")
        export(ui.app.pane.exported(), tmp_path / "kept.csv")
        kept = pd.read_csv(tmp_path / "kept.csv")
        assert kept.name.tolist() == [f"least-squares on {count} Gaussian inputs" for count in (4, 9)]
        assert kept.vc_dim[0] < kept.vc_dim[1] and "95% interval" in ui.screen
        assert all(numerals.number(high, 3, "up") in ui.screen for high in kept.high)


async def test_the_sweep_and_the_curve_answer_on_ctrl_r():
    values = {"model_sweep": "alpha=1,100", "sizes": "20,40", "runs": "2", "data": "sklearn:iris"}
    async with explorer(pane="sweep", values=values) as ui:
        await ui.press("ctrl+r")
        assert "at alpha = 1" in ui.headline and "Least cross-validated error" in ui.headline
        await ui.app.show("curve", {"model": "ridge", "curve_repeats": "1"})
        await ui.press("ctrl+r")
        assert "the rows" in ui.headline and "heuristic" in ui.headline


async def test_the_example_of_select_keeps_its_own_size():
    async with explorer(pane="interval") as ui:
        await ui.fill(train_size="10000")
        await ui.app.show("select")
        await ui.settle()
        assert ui.app.pane.result("select").train_size == 1000
