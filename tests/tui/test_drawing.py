import numpy as np
import pytest
from rich.color import Color, ColorSystem

from tests.tui.driving import explorer
from vcexplore.report.model.palette import colours_of
from vcexplore.tui.internals import lines_of
from vcexplore.tui.widgets.containers import CachedLines
from vcexplore.tui.widgets.heat_map import HeatMapView
from vcexplore.tui.widgets.views import IdleWhileHidden


@pytest.mark.parametrize("size", [(80, 24), (140, 40), (171, 45)])
async def test_the_first_heat_map_is_symmetric_in_mu_and_has_even_ticks(size, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with explorer("surface", size=size) as ui:
        await ui.press("ctrl+t")
        left, top, right, bottom = ui.app.pane.query_one(HeatMapView).region.corners
        *picture, ticks, _ = (line[left + 8 : right] for line in ui.lines[top:bottom])
        assert all(line == line[::-1] for line in picture if "X" not in line)
        places = [float(tick) for tick in ticks.split()]
        assert len(places) > 2 and np.allclose(places, np.linspace(0, 1, len(places)))


async def test_drawn_widgets_follow_the_theme_and_the_focus():
    async with explorer("compare", size=(140, 40)) as ui:

        def paper(kind):
            corner = ui.app.pane.query_one(kind).region.offset + (2, 4)  # noqa: RUF005
            return ui.app.screen.get_style_at(*corner).bgcolor.get_truecolor()

        await ui.click_on("Rank")
        cursor = paper("Ranking")
        await ui.focus("Ranking")
        assert paper("Ranking") != cursor
        await ui.click_on("Curves")
        dark = paper("Plot")
        ui.app.theme = "textual-light"
        await ui.settle()
        assert sum(dark) < 150 < 600 < sum(paper("Plot"))


@pytest.mark.parametrize("dark", [True, False])
def test_no_two_curves_share_a_colour_even_among_256(dark):
    shown = [
        Color.parse(colour).downgrade(ColorSystem.EIGHT_BIT).number for colour in colours_of([None] * 40, on_dark=dark)
    ]
    assert len(set(shown)) == 40


async def test_skipping_work_never_changes_what_is_drawn(monkeypatch):
    async def screens():
        seen = []
        async with explorer("interval") as ui:
            for keys in (["up"], ["ctrl+t"], ["up", "ctrl+t"], ["tab", "tab", "x"], ["backspace"], ["f4", "ctrl+t"]):
                await ui.press(*keys)
                ui.app.focused.cursor_blink = False
                await ui.settle()
                seen.append([list(line.simplify()) for line in lines_of(ui.app.screen)])
            ui.app.theme = "vcexplore-light"
            await ui.resize(100, 30)
            return [*seen, [list(line.simplify()) for line in lines_of(ui.app.screen)]]

    quick = await screens()
    monkeypatch.delattr(CachedLines, "render_lines")
    monkeypatch.delattr(IdleWhileHidden, "refresh")
    assert quick == await screens()
