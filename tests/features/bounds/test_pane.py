import math
from itertools import pairwise

import pytest
from scipy import stats

from tests import oracle
from tests.tui.driving import driven, explorer
from vcexplore.cli.explore import make_explorer
from vcexplore.report.drawing.figure import draw_figure
from vcexplore.shared.catalog import all_commands
from vcexplore.tui.exporting import export
from vcexplore.tui.widgets.plot import Plot


def curves(ui):
    return [series.label for series in ui.app.pane.views.current.query_one(Plot).chart.series]


async def test_compare_ranks_describes_and_draws():
    async with explorer("compare") as ui:
        await ui.press("ctrl+t")
        assert any("Hypergeometric" in line and "21.1%" in line for line in ui.lines)
        await ui.focus("Ranking")
        await ui.press("up")
        assert "Relative deviation (relative): Its" in ui.screen
        await ui.press("space", "ctrl+t")
        assert curves(ui) == ["hypergeometric", "relative", "hti-sharp", "hti", "vc-original"]
        await ui.fill(axis="dimension h", scales="log x and y")
        assert any(line.rstrip().endswith("VC dimension h") for line in ui.lines)
        assert ui.app.pane.charts_on_show()[0].log_y
        await ui.fill(range="5:x")
        assert "must be a number" in ui.problem("range")


def bar_of(ui, name):
    """The row of the bar whose label, in the row above it, has that name."""
    return next(bar for label, bar in pairwise(ui.lines) if name in label and set(bar) & set("█▉▊▋▌▍▎▏"))


@pytest.mark.parametrize("values", [{}, {"bound_kind": "compression", "stable": "yes"}, {"bound_kind": "PAC-Bayes"}])
async def test_a_small_window_has_room_for_every_bar(values):
    async with explorer("compare", values) as ui:
        (chart,) = ui.app.pane.charts_on_show()
        assert len(chart.intervals) > 2 and all(bar.text in ui.screen for bar in chart.intervals)


async def test_curves_are_named_in_words_and_a_family_adds_no_field():
    async with explorer("compare", {"capacity_kind": "model family", "family": "polynomial"}) as ui:
        assert len([field for field in ui.app.pane.fields.values() if field.region]) == 6
        await ui.click_on("Curves")
        assert "── Tail inversion" in ui.screen and "hti" not in ui.screen


async def test_the_planner():
    async with explorer("samples", {"train_errors": "0", "growth_bound": "power"}) as ui:
        assert "452,957" in bar_of(ui, "VC, original")
        least = min(size.train_size for size in ui.app.pane.result("planner").bounds)
        assert f"{least:,} training points" in ui.headline


async def test_the_ranking_follows_the_mouse_and_keeps_its_cursor():
    async with explorer("compare") as ui:
        await ui.press("ctrl+t")
        await ui.pilot.click("Ranking", offset=(5, 2))
        await ui.settle()
        assert "✓ Relative deviation" in ui.screen and "(relative): Its" in ui.screen
        await ui.fill(train_errors="400")
        assert "(relative): Its" in ui.screen
        await ui.focus("Ranking")
        await ui.press("end", "home")
        assert "Transductive: test error" in ui.screen and "Hypergeometric: Inverts" in ui.screen


async def test_the_first_view_recommends_and_has_five_bars_on_one_scale():
    risk = 0.05 + math.sqrt(8 / 1000 * math.log(4 * oracle.sauer(2000, 10) / 0.045))
    textbook = stats.binom.isf(0.005, 1000, risk) / 1000
    async with explorer("compare") as ui:
        bars = {"Hypergeometric": "21.1%", "Sharp tail inversion†": "19.4%", "VC, original": f"{textbook:.1%}"}
        for name, limit in bars.items():
            assert limit in bar_of(ui, name), name
        assert len(ui.app.pane.charts_on_show()[0].intervals) == 5
        assert "Test error at most 19.4%" in ui.headline and "Use Sharp tail inversion" in ui.screen
        await ui.fill(published="yes")
        assert "Test error at most 21.1%" in ui.headline and "†" not in ui.screen and "Use Hypergeometric" in ui.screen


async def test_the_ranking_lists_all_when_asked_and_scrolls_with_its_cursor():
    async with explorer("compare") as ui:
        await ui.press("ctrl+t")
        await ui.focus("Ranking")
        assert "Devroye" not in ui.screen and "more: press a" in ui.screen
        await ui.press("a", "end")
        assert "Hoeffding: it does not apply" in ui.screen and "✓ Hypergeometric " not in ui.screen


async def test_the_formula_follows_the_chosen_bound_and_is_exported(tmp_path):
    async with explorer("compare", size=(140, 40)) as ui:
        await ui.fill(formula="vc-phi")
        assert "√((8/1000)·(10·ln(1000/10) + 10 + ln(4/0.05)))" in ui.screen
        assert "True risk at most 74.6%" in ui.headline
        export(ui.app.pane.exported(), tmp_path / "phi.tex")
        assert r"\sqrt{\frac{8}{1000}" in (tmp_path / "phi.tex").read_text()
        await ui.focus("ChosenFormula")
        await ui.press("right")
        assert "true risk ≤ r + √(8E)" in ui.screen


async def test_an_exported_figure_says_what_each_curve_limits():
    async with explorer("compare") as ui:
        await ui.click_on("Curves")
        figure = draw_figure(ui.app.pane.exported().figures)
    legend = [" ".join(text.get_text().split()) for text in figure.axes[0].get_legend().get_texts()]
    assert "Hypergeometric: transductive, on the test error" in legend
    assert "VC, original: classical, on the true risk" in legend


async def test_one_scale_draws_both_kinds_over_n_and_over_l():
    async with driven(make_explorer(all_commands()["compare"], {"on_test": True, "vc_dim": "10"})) as ui:
        assert "Test error at most 19.4%" in ui.headline and "unseen test points" in ui.screen
        assert curves(ui) == ["hypergeometric", "hypergeometric-sharp", "hti-sharp", "hti"]
        assert ui.app.pane.charts_on_show()[0].x_label == "test size n"
        await ui.fill(**{"over-l": "500,1000"})
        assert [series.y[1] for series in ui.app.pane.charts_on_show()[0].series][:3] == [0.211, 0.211, 0.194]
