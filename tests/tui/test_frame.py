"""What every page gets from the frame: the large answer, More, pickers, keys, and how charts are drawn."""

from pathlib import Path

import pytest
from textual.widgets import Digits

from tests.tui.driving import explorer
from vcexplore.report.drawing.figure import draw_figure
from vcexplore.report.model.chart import Chart, Interval, IntervalChart, Series
from vcexplore.report.model.palette import colour_of, colours_of
from vcexplore.tui.themes import DARK, LIGHT
from vcexplore.tui.widgets.axes import Axis
from vcexplore.tui.widgets.plot import Plot

MEANINGS = ["transductive", "classical", "measured", "yours", "reference"]
LINES = Chart(
    "Two lines",
    "size",
    "limit",
    (
        Series("up", [0, 5, 10], [0, 5, 10], meaning="classical"),
        Series("down", [0, 5, 10], [10, 5, 0], meaning="transductive", chosen=True),
    ),
)
BARS = IntervalChart(
    "Two bars",
    "limit",
    (Interval("long", high=0.4, meaning="classical"), Interval("short", high=0.20001, meaning="transductive")),
    percent=True,
    bars=True,
)


async def drawn(ui, chart):
    plot = ui.app.pane.views.current.query_one(Plot)
    plot.show(chart)
    await ui.settle()
    return [plot.render_line(y) for y in range(plot.size.height)]


async def test_the_large_answer_rounds_to_the_safe_side_and_goes_with_its_question():
    async with explorer(values={"test_size": "700"}) as ui:
        digits = ui.app.pane.query_one(Digits)
        for side, words, end, sign in (("two", "at most", 1, 1), ("lower", "at least", 0, -1)):
            await ui.fill(side=side, train_errors="400")
            rate = ui.app.pane.result("interval").test_error_rate[end]
            assert 0 <= sign * (float(digits.value.rstrip("%")) - 100 * rate) < 0.1
            assert f"Test error {words} {digits.value}" in ui.screen
        await ui.fill(estimated="estimated")
        assert "no guarantee" in ui.screen and "with confidence" not in ui.screen
        await ui.fill(train_errors="x")
        assert not digits.value and "Test error" not in ui.screen


async def test_a_long_number_never_pushes_its_words_off_the_screen():
    async with explorer(values={"train_size": "1e8", "train_errors": "0", "vc_dim": "3.5"}, size=(60, 20)) as ui:
        assert "Test error at most" in ui.screen and "a heuristic" in ui.screen
        await ui.resize(140, 40)
        assert ui.app.pane.query_one(Digits).display


async def test_more_hides_its_fields_until_they_are_changed_wrong_or_asked_for():
    async with explorer() as ui:
        assert len(ui.app.screen.focus_chain) == 6 and "Side" not in ui.screen
        await ui.fill(side="upper")
        assert "Side              upper" in ui.screen and "Growth bound" not in ui.screen
        await ui.focus("more")
        await ui.press("enter")
        assert "Growth bound" in ui.screen
        await ui.press("enter")
        await ui.fill(test_errors="x")
        assert "Growth bound" in ui.screen and "must be a whole" in ui.screen
        await ui.press("enter")
        await ui.app.show("interval", focus="growth_bound")
        assert ui.app.focused.id == "growth_bound"


async def test_a_larger_window_shows_one_larger_view():
    async with explorer() as ui:
        small = ui.app.pane.views.current.size
        await ui.resize(140, 40)
        (view,) = (view for view in ui.app.pane.views.views.values() if view.display)
        assert view.size.width > 2 * small.width and view.size.height > small.height


async def test_enter_lists_data_sets_and_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner" / "[b]rows.csv").touch()
    async with explorer(pane="sweep") as ui:
        (name,) = (name for name, field in ui.app.pane.fields.items() if field.spec.parameter.name == "data")
        await ui.focus(name)
        await ui.press("enter", "down", "enter")
        assert ui.text(name) == "sklearn:breast_cancer"
        await ui.press("enter", "end", "enter")
        assert "[b]rows.csv" in ui.screen
        await ui.press("end", "enter")
        assert Path(ui.text(name)) == Path("inner", "[b]rows.csv")


async def test_help_the_palette_and_quitting_have_keys_that_editors_leave_alone():
    async with explorer() as ui:
        for key, screen in (("ctrl+underscore", "HelpPage"), ("ctrl+b", "CommandPalette")):
            await ui.press(key)
            assert type(ui.app.screen).__name__ == screen
            await ui.press("escape")
        await ui.press("ctrl+c")
        assert ui.app.return_code is None and ui.app.clipboard == "1000"
        await ui.send("ctrl+c", draw=False)
        assert ui.app.return_code == 0


async def test_lines_are_named_at_their_ends_and_bars_are_to_scale():
    async with explorer() as ui:
        _, top, *middle, bottom, _, _, _ = rows = await drawn(ui, LINES)
        assert top.text.rstrip().endswith(" up") and bottom.text.rstrip().endswith(" down")
        assert not any(letter.isalpha() for row in middle for letter in row.text)
        colours = {part.text.strip(): part.style.color.name.upper() for row in rows for part in row}
        assert (colours["up"], colours["down"]) == ("#E69F00", "#56B4E9")
        long, short = (row.text for row in await drawn(ui, BARS) if "█" in row.text)
        assert abs(long.count("█") - 2 * short.count("█")) <= 1 and "40%" in long and "20.1%" in short


def test_an_export_has_the_same_bars_and_colours():
    from matplotlib.colors import to_hex

    bars, lines = draw_figure([BARS, LINES]).axes
    assert [bar.get_width() for bar in bars.patches] == [0.4, 0.20001]
    assert [to_hex(bar.get_facecolor()) for bar in bars.patches] == [to_hex(line.get_color()) for line in lines.lines]
    assert lines.lines[1].get_zorder() > lines.lines[0].get_zorder()


@pytest.mark.parametrize(("low", "high"), [(0, 21.3), (-64, 0), (0.013, 0.94), (-3, 7)])
@pytest.mark.parametrize("cells", [24, 44, 91])
def test_a_tick_stands_in_the_middle_of_a_cell_at_its_value(low, high, cells):
    axis, ticks = Axis(low, high).snapped(cells, most=6)
    assert axis.low <= low + 1e-9 and high - 1e-9 <= axis.high and len(ticks) > 1
    for share, label in ticks:
        column = round(share * (cells - 1))
        assert axis.low + column / (cells - 1) * (axis.high - axis.low) == pytest.approx(float(label), abs=1e-9)


@pytest.mark.parametrize("theme", [DARK, LIGHT])
def test_every_meaning_is_legible_and_has_its_colour_to_itself(theme):
    def luminance(colour):
        shares = (each / 255 for each in bytes.fromhex(colour[1:]))
        linear = (each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in shares)
        return sum(weight * each for weight, each in zip((0.2126, 0.7152, 0.0722), linear, strict=True))

    for meaning in MEANINGS:
        darker, lighter = sorted(map(luminance, (colour_of(meaning, on_dark=theme.dark), theme.background)))
        # WCAG's least contrast for text.
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, meaning
    assert len(set(colours_of([*MEANINGS, *[None] * 10], on_dark=theme.dark))) == 15
