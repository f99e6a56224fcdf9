import json
import re
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

import vcexplore
from vcexplore.features.learn.shatter.command import LABELLED
from vcexplore.report.finding import report_of

DIAMOND = "4,5+ 9,9- 16,4+ 11,1-"
TWELVE = "1,1- 2,7- 5,4- 6,9- 7,0- 9,6- 11,2+ 12,10+ 14,5+ 17,8+ 18,1+ 20,4+"


@pytest.mark.parametrize(
    ("shape", "counts"),
    [
        ("thresholds", [m + 1 for m in range(7)]),
        ("intervals", [m * (m + 1) // 2 + 1 for m in range(7)]),
        ("half-planes", [1] + [m * m - m + 2 for m in range(1, 7)]),  # Cover 1965
    ],
)
def test_the_example_follows_the_growth_function(shape, counts):
    assert list(vcexplore.shatter(shape=shape, labelled=LABELLED.example).counts) == counts


@pytest.mark.parametrize("shape", ["thresholds", "intervals", "half-planes", "boxes"])
def test_the_example_fits_and_leaves_all_labelings_just_after_h(shape):
    result = vcexplore.shatter(shape=shape, labelled=LABELLED.example)
    assert [count == 2**size for size, count in enumerate(result.counts)] == [m <= result.vc_dim for m in range(7)]
    for x, y, positive in result.labelled:
        assert all(a * x + b * y > c for a, b, c in result.classifier) == positive


def test_crossed_labels_defeat_a_half_plane_but_not_a_box():
    crossed = vcexplore.shatter(labelled=f"{DIAMOND} 0,10-")
    assert not crossed.fits and " ".join(map(str, crossed.conflict)) == DIAMOND
    assert vcexplore.shatter(shape="boxes", labelled=[(4, 5, 1), (9, 9, -1), (16, 4, True), (11, 1, 0)]).shattered


@pytest.mark.parametrize("shape", ["intervals", "half-planes", "boxes"])
@pytest.mark.parametrize(
    "labelled", ["1,1+ 1,5-", "1,1- 1,5+", "1,1+ 5,1-", "1,1+ 4,3-", "1,4+ 2,3- 0,9+", "3,3- 4,1+"]
)
def test_the_classifier_in_words_gives_the_labels(shape, labelled):
    result = vcexplore.shatter(shape=shape, labelled=labelled)
    words = report_of(result).summary(result).headline.splitlines()[0]
    assert result.fits == (shape != "intervals" or not labelled.endswith(("1,5-", "1,5+")))
    if result.fits:
        rule = re.sub(r"(\d)([xy])", r"\1*\2", words.partition("where ")[2].replace("−", "-"))
        assert all(eval(rule, {"x": x, "y": y}) == positive for x, y, positive in result.labelled)


@pytest.mark.parametrize(
    "labelled", ["1,1", "21,0+", "1.5,2+", "1,1+ 1,1-", 7, [(1, 2)], [(1, 2, 5)], [(x, 0, 1) for x in range(13)]]
)
def test_bad_points_are_refused(labelled):
    with pytest.raises(vcexplore.InputError, match="labelled"):
        vcexplore.shatter(labelled=labelled)


def test_the_command_counts_at_a_margin(cli):
    """The sides of this square are 6 apart, and a corner is 6/√2 from the other three."""
    outcome = cli("shatter --margin 2.5 --json --labelled", Path("2,2+ 8,2+ 8,8- 2,8-"))
    answer = json.loads(outcome.out)
    assert [answer[key] for key in ("reachable", "widest_margin", "centre", "fits")] == [6, 3, [5, 5], True]
    assert (answer["radius"], answer["squared_ratio"]) == pytest.approx((18**0.5, 18 / 2.5**2))
    assert answer["by_margin"] == [
        {"margin": pytest.approx(4.5**0.5), "reachable": 14},
        {"margin": 3, "reachable": 6},
    ]


def test_every_margin_that_is_given_out_reaches_its_count_when_typed_in():
    result = vcexplore.shatter(labelled=TWELVE, margin=0)
    printed = [line.cells for line in report_of(result).summary(result).listings[1].lines[:-1]]
    pairs = [(step.margin, step.reachable) for step in result.by_margin[::4]] + [(m, int(n)) for m, _, n in printed]
    assert len(pairs) > 15
    for margin, count in pairs:
        assert vcexplore.shatter(labelled=TWELVE, margin=margin).reachable == count


@pytest.mark.parametrize(
    ("labelled", "count"), [("", 1), ("3,3+", 2), ("3,3+ 4,3+", 4), ("0,0+ 1,1- 2,2+", 6), (DIAMOND, 14)]
)
@pytest.mark.parametrize("margin", [0, "1e-100", "1e100"])
def test_degenerate_points_and_margins_get_words_and_pictures(labelled, count, margin):
    result = vcexplore.shatter(labelled=labelled, margin=margin)
    assert json.dumps(result.to_dict(), allow_nan=False) and "inf" not in result.statement
    assert result.reachable == (min(2, count) if margin == "1e100" else count)
    assert report_of(result).charts(result)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"margin": -1}, "margin"),
        ({"margin": 1, "shape": "boxes"}, "for half-planes only"),
        ({"switch": 1, "labelled": "1,1+"}, "even number of points, not 1"),
    ],
)
def test_a_margin_or_a_run_that_cannot_be_is_refused(arguments, words):
    with pytest.raises(vcexplore.InputError, match=words):
        vcexplore.shatter(**arguments)


def test_a_run_has_the_greatest_deviation_of_any_threshold():
    labels = np.array([0, 0, 1, 0, 1, 1], dtype=bool)
    wrong = (np.arange(6) >= np.arange(7)[:, None]) != labels

    def greatest(half):
        switched = np.isin(np.arange(6), half)
        return (wrong[:, switched].mean(axis=1) - wrong[:, ~switched].mean(axis=1)).max()

    points = [(x, 0, label) for x, label in enumerate(labels)]
    runs = [vcexplore.shatter(shape="thresholds", labelled=points, switch=run).switching for run in range(1, 30)]
    for run in runs:
        assert len(run.switched) == 3 and run.deviation == pytest.approx(greatest(run.switched))
        assert run.deviation == pytest.approx(1 - 2 * len(run.misfitted) / 6)
        assert run.mean_deviation == pytest.approx(np.mean([greatest(half) for half in combinations(range(6), 3)]))
    assert len({run.switched for run in runs}) > 10


def test_the_figure_has_a_plane_on_one_scale_with_its_circle():
    plane, gallery, counts, margins = vcexplore.shatter(labelled="6,5- 14,5+", margin=1).plot(scale_y="log").axes
    (circle,) = (patch for patch in plane.patches if hasattr(patch, "radius"))
    assert plane.get_aspect() == 1 and (circle.center, circle.radius) == ((10, 5), 4)
    assert "4 of 4" in gallery.get_title() and counts.get_yscale() == "log" and margins.get_xlabel() == "margin M"


def test_a_margin_given_as_a_fraction_is_charted():
    result = vcexplore.shatter(labelled="0,0+ 6,0-", margin="1/3")
    assert list(report_of(result).charts(result)[-1].series[-1].x) == [1 / 3]
