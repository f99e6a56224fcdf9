"""The export of a view as a 16:9 slide."""

import pytest
from matplotlib.axes import Axes
from PIL import Image

import vcexplore
from tests.tui.driving import explorer
from vcexplore.report.drawing.figure import draw_figure
from vcexplore.report.model.chart import Interval, IntervalChart
from vcexplore.report.model.pictures import Stripe, Stripes
from vcexplore.report.writers.paper import charts_of

#: Of a usual slide, in inches.
SLIDE_WIDTH = 40 / 3


async def test_the_dialog_saves_a_slide_with_the_users_title(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with explorer(pane="shatter") as ui:
        await ui.press("ctrl+d")
        await ui.type("$5 <b>")
        await ui.press("enter")
        with Image.open(tmp_path / "slide.png") as image:
            assert image.size == (1920, 1080)
        await ui.press("ctrl+d")
        await ui.type("$5 or $6")
        await ui.press("enter")
        assert "slide.png exists" in ui.screen
        await ui.press("tab")
        await ui.type("a.svg")
        await ui.press("enter")
    assert "<!-- $5 or $6 -->" in (tmp_path / "a.svg").read_text(encoding="utf-8")


def bars(count):
    rows = tuple(Interval(f"bound number {row}", high=0.1) for row in range(count))
    return [IntervalChart("Bars", "limit", rows, bars=True, setting="h = 10")]


def stripes():
    rows = tuple(Stripe(f"k ≤ {k}", ((0.1, 0.3),), ("10%", "20%")) for k in range(8))
    return [Stripes("Classes", "x", rows, ("class", "train", "limit"), "positive")]


@pytest.mark.parametrize(
    ("make_charts", "least_points"),
    [
        (lambda: charts_of(vcexplore.shatter(labelled="1,1+ 5,5-"))[-1:], 17),
        (lambda: bars(6), 17),
        (stripes, 15),
        (lambda: bars(25), 6),
        (lambda: charts_of(vcexplore.shatter(labelled="1,1+ 5,5-"))[:2], 11),
    ],
)
def test_the_type_is_large_and_nothing_leaves_the_slide(make_charts, least_points):
    charts = make_charts()
    page = draw_figure(charts, slide_title="A long title, of the kind that runs over the end of its first line")
    width, height = page.get_size_inches()
    assert width / height == pytest.approx(16 / 9)
    labels = [label for axes in page.axes for label in (axes.title, axes.xaxis.label)]
    assert min(label.get_fontsize() for label in labels) * SLIDE_WIDTH / width >= least_points
    drawn = page.get_tightbbox()
    assert min(drawn.x0, drawn.y0) >= 0 and drawn.x1 <= width and drawn.y1 <= height
    assert all(chart.setting in axes.get_title() for chart, axes in zip(charts, page.axes, strict=True))
    for axes in filter(Axes.get_legend, page.axes):
        covered = [axes.bbox, *(beside.yaxis.get_tightbbox() for beside in axes.child_axes)]
        assert not axes.get_legend().get_window_extent().count_overlaps(covered)
