"""The four pictures of the interval."""

import math
from fractions import Fraction

import pytest

import vcexplore
from tests import oracle
from tests.tui.driving import driven, explorer
from vcexplore.cli.explore import make_explorer
from vcexplore.cli.parser import build_parser
from vcexplore.features.exact.interval.charts import describe_shares, interval_charts

USUAL = {"train_size": 1000, "train_errors": 50, "vc_dim": 10}


def by_label(chart):
    return {series.label: series for series in chart.series}


def chance_of_the_gap(train, test, seen, tested):
    return oracle.chance_of_at_least(train + test, train, seen + tested, seen, "upper")


def test_the_cut_off_stands_where_the_tail_crosses_the_shared_level():
    result = vcexplore.interval(train_size=60, test_size=40, train_errors=3, vc_dim=2, side="upper")
    level = Fraction(1, 20) / (1 + 100 + 4950)
    last = max(count for count in range(41) if chance_of_the_gap(60, 40, 3, count) > level)
    pictures = interval_charts(result, 9)
    tails = by_label(pictures.tails)
    assert tails["δ/G"].y[0] == pytest.approx(math.log10(level)) and tails["δ"].y[0] == pytest.approx(math.log10(0.05))
    assert pictures.tails.borders == pytest.approx((last / 40 - 3 / 60,))
    for series in (tails["one classifier"], tails["observed"]):
        expected = [math.log10(chance_of_the_gap(60, 40, 3, round((gap + 3 / 60) * 40))) for gap in series.x]
        assert list(series.y) == pytest.approx(expected, abs=1e-9)
    assert by_label(pictures.capacity)["yours"].y == pytest.approx(list(pictures.tails.borders))
    assert [row.high for row in pictures.interval.intervals[::2]] == [last / 40, 9 / 40]
    assert "5,051 error patterns" in describe_shares(result)


@pytest.mark.parametrize(
    "question",
    [
        {"train_size": 1, "train_errors": 0},
        {"train_size": 5, "test_size": 1, "train_errors": 5, "vc_dim": 100, "side": "lower"},
        {"train_size": 1000, "train_errors": 0, "tried": "1e1000000", "delta": "1e-1000000"},
        {"train_size": 1000, "train_errors": 50, "family": "linear", "inputs": 4, "side": "upper"},
        {"train_size": 10**8, "train_errors": 10**6, "vc_dim": 1000},
    ],
)
def test_the_edges_of_the_range_can_be_drawn(question):
    pictures = interval_charts(vcexplore.interval(**question), 0)
    for chart in pictures[1:]:
        values = [value for series in chart.series for value in (*series.x, *series.y)]
        assert values and all(map(math.isfinite, values))


async def test_every_field_moves_a_picture():
    changes = {
        "train_size": "2000",
        "train_errors": "150",
        "vc_dim": "100",
        "estimated": "estimated",
        "growth_bound": "power",
        "test_size": "300",
        "delta": "1e-9",
        "side": "upper",
        "test_errors": "200",
        "capacity_kind": "models tried",
    }
    async with explorer(pane="interval", size=(140, 40)) as ui:

        async def pictures():
            drawn = []
            for key in ("interval", "law", "tails", "capacity"):
                ui.app.pane.views.select(key)
                await ui.settle()
                plot = ui.app.pane.views.current.query_one("Plot")
                drawn.append([plot.render_line(y).text for y in range(plot.size.height)])
            return drawn

        assert changes.keys() == {name for name, field in ui.app.pane.fields.items() if field.display}
        before = await pictures()
        for name, text in changes.items():
            await ui.fill(**{name: text})
            assert before != (before := await pictures()), name


async def test_a_gap_that_the_capacity_explains_is_told_plainly():
    async with explorer(pane="interval") as ui:
        await ui.fill(test_errors="90")
        await ui.click_on("Details")
        await ui.press("ctrl+l")
        words = " ".join(ui.screen.split())
        assert ui.text("vc_dim") == "10" and "cannot call such a gap unlikely" in words
        assert "no limit below 1" not in words


async def test_explore_invents_no_observation_and_points_to_certify_without_a_capacity():
    given = vars(build_parser().parse_args(["interval", "-l", "1000", "-k", "50"]))
    async with driven(make_explorer(given.pop("command"), given)) as ui:
        assert "observed" not in ui.headline and "Certify" in ui.headline
        await ui.press("f3")
        assert "Certify" in ui.headline
        await ui.fill(vc_dim="10")
        assert "Certify" not in ui.headline
