"""The view Formula of the page Interval."""

import pytest

import vcexplore
from tests.tui.driving import explorer
from vcexplore.features.exact.interval.formula import work_out_interval
from vcexplore.tui.exporting import export


@pytest.mark.parametrize("side", ["two", "upper", "lower"])
@pytest.mark.parametrize(
    "capacity", [{}, {"vc_dim": 3}, {"vc_dim": 2.5}, {"tried": 20}, {"card": 500}, {"family": "stump", "inputs": 4}]
)
def test_the_working_ends_at_the_end_of_the_interval(side, capacity):
    result = vcexplore.interval(train_size=900, test_size=350, train_errors=270, side=side, **capacity)
    working = work_out_interval(result)
    assert working.limit == pytest.approx(result.test_error_rate[side != "lower"])
    assert ("heuristic" in " ".join([working.conclusion, *working.remarks])) == result.heuristic


async def test_the_view_follows_the_fields_and_exports_its_latex(tmp_path):
    async with explorer(size=(140, 60)) as ui:
        await ui.click_on("Formula")
        assert "l = 1000" in ui.screen
        await ui.fill(train_size="2000")
        assert "l = 2000" in ui.screen
        export(ui.app.pane.exported(), tmp_path / "formula.tex")
        await ui.fill(train_size="x")
        assert "l = 2000" not in ui.screen
    assert r"\begin{align*}" in (tmp_path / "formula.tex").read_text(encoding="utf-8")
