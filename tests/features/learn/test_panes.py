"""The panes Simulate and Shatter, as a user drives them."""

import json
import math
import shlex

import pytest
from textual import events

import vcexplore
from tests.tui.driving import explorer
from vcexplore.features.learn.shatter.command import LABELLED
from vcexplore.features.learn.shatter.pane_plane import Plane
from vcexplore.features.learn.shatter.pane_plane_cells import BAND, NEGATIVE, POSITIVE, SHADE
from vcexplore.features.learn.simulate import pane as simulate

SMALL = {"world_train_size": "100", "world_bounds": "hoeffding,serfling", "trials": "40"}


@pytest.fixture
def no_frames(monkeypatch):
    """A pane that plays never gets to its next frame."""
    monkeypatch.setattr(simulate, "_SLOW_SECONDS", 1000)
    monkeypatch.setattr(simulate, "_FRAME_SECONDS", 1000)


def totals(ui):
    return ui.app.pane.exported().results["simulate"]


def state(ui):
    """The samples so far, and what the first button offers."""
    assert f"of {totals(ui).trials:,}" in ui.headline
    return totals(ui).trials, str(ui.app.pane.query_one("#run").label)


async def test_it_plays_by_itself_to_the_commands_answer(monkeypatch):
    monkeypatch.setattr(simulate, "_SLOW_SECONDS", 0.001)
    monkeypatch.setattr(simulate, "_FRAME_SECONDS", 0.001)
    async with explorer(values=SMALL | {"trials": "8"}, pane="simulate") as ui:
        for _ in range(1000):
            await ui.settle()
            if totals(ui).trials == 8:
                break
        assert totals(ui) == vcexplore.simulate(train_size=100, bounds="hoeffding,serfling", trials=8)


async def test_pause_step_and_the_copied_command(no_frames, cli):
    async with explorer(values=SMALL, pane="simulate") as ui:
        assert state(ui) == (1, "Pause")
        await ui.press("ctrl+r")
        assert state(ui) == (1, "Play")
        await ui.focus("trials")
        await ui.send("ctrl+o", "ctrl+o", "ctrl+o")
        await ui.settle()
        assert state(ui) == (4, "Play")
        await ui.press("ctrl+r", "escape")
        assert state(ui) == (5, "Play")
        shown, (question,) = totals(ui), ui.app.pane.questions()
    assert json.loads(cli(*shlex.split(question.as_command())[1:], "--json").out) == shown.to_dict()


async def test_the_end_fewer_samples_and_another_world(no_frames):
    async with explorer(values=SMALL, pane="simulate", size=(140, 40)) as ui:
        ui.app.pane.perform("finish")
        await ui.settle()
        assert state(ui) == (40, "Play")
        await ui.click_on("Failures")
        (bars,) = ui.app.pane.charts_on_show()
        assert {bar.label: bar.high for bar in bars.intervals} == {
            "The uncorrected limit": totals(ui).uncorrected.failures / 40,
            "Allowed: δ": 0.05,
            "Hoeffding": totals(ui)["hoeffding"].failures / 40,
            "Serfling": totals(ui)["serfling"].failures / 40,
        }
        await ui.click_on("Details")
        await ui.press("ctrl+l")
        (line,) = (line for line in ui.lines if line.startswith("The uncorrected limit, "))
        assert f" {2.5 * totals(ui).uncorrected.failures:.3g}" in line and "fails too often" in line
        await ui.press("ctrl+l")
        await ui.fill(trials="7")
        assert totals(ui).trials == 7
        await ui.fill(world="needles")
        assert (totals(ui).trials, totals(ui).vc_dim) == (1, 10)
        assert "Hoeffding does not apply" in ui.screen
        await ui.fill(points="3")
        assert "at least twice h" in ui.problem("points") and "uncorrected" not in ui.screen


async def test_a_hidden_pane_rests(no_frames):
    async with explorer(values=SMALL, pane="simulate") as ui:
        pane = ui.app.pane
        await ui.press("ctrl+n")
        pane._advance()
        await ui.press("f9")
        assert state(ui) == (1, "Pause")


def drawn_plane(ui):
    plane = ui.app.pane.query_one(Plane)
    return plane, [plane.render_line(row).text for row in range(plane.grid.size[1])]


async def test_points_are_placed_by_keys_until_nothing_fits():
    async with explorer(values={"labelled": "", "shape": "intervals"}, pane="shatter") as ui:
        await ui.send("space", "right", "right", "minus")
        await ui.settle()
        assert (
            ui.text("labelled") == "10,5+ 12,5-"
            and "An interval fits" in ui.headline
            and "2 points: shattered" in ui.headline
        )
        await ui.press("i")
        assert ui.text("labelled") == "10,5+ 12,5-"
        await ui.press("right", "right", "space")
        assert "No interval fits" in ui.headline and "7 of 8" in ui.headline
        assert "!+!" in ui.screen and SHADE not in ui.screen
        await ui.press("shift+up", "shift+left", "shift+left", "shift+left")
        assert ui.text("labelled") == "10,5+ 12,5- 11,6+" and "An interval fits" in ui.headline
        await ui.press("n")
        assert ui.text("labelled") == "10,5- 12,5+ 11,6+"
        await ui.press("i")
        assert ui.text("labelled") == "10,5+ 12,5+ 11,6-"
        await ui.press("x")
        assert ui.text("labelled") == "10,5+ 12,5+"


@pytest.mark.parametrize("size", [(60, 20), (80, 24), (140, 40)])
@pytest.mark.slow_but("size0")
async def test_the_mouse_places_switches_drags_and_removes(size):
    async with explorer(values={"labelled": "3,3-"}, pane="shatter", size=size) as ui:
        plane = ui.app.pane.query_one(Plane)

        async def mouse(kind, place, button=1):
            x, y = plane.region.offset + plane.grid.cell_of(place)
            ui.app.post_message(kind(None, x, y, 0, 0, button, False, False, False, x, y))
            await ui.settle()

        async def click(place, button=1):
            await mouse(events.MouseDown, place, button)
            await mouse(events.MouseUp, place, button)

        for place in ((20, 10), (0, 0), (3, 3)):
            await click(place)
        assert ui.text("labelled") == "3,3+ 20,10+ 0,0+"
        await mouse(events.MouseDown, (3, 3))
        await mouse(events.MouseMove, (9, 8))
        await mouse(events.MouseUp, (9, 8))
        await click((0, 0), button=3)
        assert ui.text("labelled") == "9,8+ 20,10+"


async def test_the_shading_is_the_classifier():
    async with explorer(values={"shape": "boxes", "labelled": "2,2+ 6,4+ 9,3-"}, pane="shatter") as ui:
        plane, rows = drawn_plane(ui)

        def at(place):
            column, row = plane.grid.cell_of(place)
            return rows[row][column]

        assert [at(place) for place in ((2, 2), (9, 3), (4, 3), (6, 2), (7, 3), (4, 5))] == [
            *(POSITIVE, NEGATIVE, SHADE, SHADE, "·", "·")
        ]


async def test_every_class_shatters_its_h_points_and_bad_points_are_named():
    async with explorer(pane="shatter") as ui:
        assert ui.text("labelled") == LABELLED.example
        for shape, count in (("thresholds", 2), ("half-planes", 8), ("boxes", 16)):
            await ui.fill(shape=shape)
            ui.app.pane.perform("shattered")
            await ui.settle()
            assert f"{count} of {count} labelings fit" in ui.headline
        await ui.fill(labelled="99,1+")
        assert "x from 0 to 20" in ui.problem("labelled")


@pytest.mark.parametrize("size", [(80, 24), (140, 40)])
async def test_the_circle_is_round_and_the_band_lies_between_the_labels(size):
    async with explorer(values={"labelled": "6,5- 14,5+", "margin": "4"}, pane="shatter", size=size) as ui:
        assert "the widest margin is 4" in ui.headline and "R = 4: R²/M² = 1, so h ≤ 2" in ui.headline
        for _ in ("as it opens", "enlarged"):
            plane, rows = drawn_plane(ui)
            (left, middle), (right, _) = map(plane.grid.cell_of, ((6, 5), (14, 5)))
            ring = [(x, y) for y, row in enumerate(rows) for x, glyph in enumerate(row) if "⠁" <= glyph <= "⣿"]
            # A character is twice as high as it is wide.
            distances = [math.hypot(x - (left + right) / 2, 2 * (y - middle)) for x, y in ring]
            assert len(ring) > 30 and all(abs(each - (right - left) / 2) < 1.6 for each in distances)
            assert (rows[0].index(BAND), rows[0].rindex(BAND)) == (left, right)
            await ui.press("ctrl+l")
        await ui.press("m")
        assert ui.text("plane_margin") == "4.5" and "Too narrow" in ui.headline and "2 of 4" in ui.headline


async def test_a_run_shows_the_switched_labels_until_the_plane_is_edited():
    async with explorer(values={"labelled": "1,5- 7,5- 13,5- 19,5-", "shape": "thresholds"}, pane="shatter") as ui:
        await ui.press("s", "s")
        assert "Run 2" in ui.headline and ui.screen.count(f"({POSITIVE})") == 2
        await ui.press("n")
        assert ui.text("labelled") == "1,5+ 7,5- 13,5- 19,5-" and not ui.text("switch")
        await ui.press("space", "s")
        assert "even number of points, not 5" in ui.problem("switch")


async def test_the_gallery_marks_the_crossed_labelings_and_a_click_picks_one():
    async with explorer(values={"labelled": "4,5- 9,9- 16,4- 11,1-"}, pane="shatter") as ui:
        await ui.press("ctrl+t")
        gallery = ui.app.pane.query_one("#gallery")
        rows = [gallery.render_line(row).text for row in range(1, gallery.size.height)]
        assert ["".join(rows).count(glyph) for glyph in ("✓", "✗", POSITIVE, NEGATIVE)] == [14, 2, 32, 32]
        row = next(at for at, text in enumerate(rows) if "✗" in text)
        await ui.pilot.click(gallery, offset=(rows[row].index("✗"), row))
        await ui.settle()
        assert ui.text("labelled") == "4,5+ 9,9- 16,4+ 11,1-" and "✗◆" in ui.screen


async def test_the_export_is_the_view_on_show(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with explorer(values={"margin": "2"}, pane="shatter") as ui:
        await ui.press("ctrl+s", "enter")
        picture = (tmp_path / "plane.svg").read_text(encoding="utf-8")
        assert "enclosing circle" in picture and "Sauer" not in picture
        for title in ("reach 10 of 64 labelings", "Labelings that half-planes reach", "The wider the margin"):
            await ui.press("ctrl+t")
            (figure,) = ui.app.pane.exported().figures
            assert title in figure.title


async def test_more_data_afford_a_larger_class_and_select_gives_the_same_choice(cli, file_with):
    async with explorer(values={"train_size": "2000"}, pane="nested") as ui:
        assert "k ≤ 3 ◆" in ui.screen
        (question,), shown = ui.app.pane.questions(), ui.app.pane.exported().results["select"]
        assert 0 <= float(ui.app.pane.big_answer().number.rstrip("%")) - 100 * shown["k ≤ 3"].limit < 0.1
        await ui.fill(nested_train_size="20")
        assert "k ≤ 1 ◆" in ui.screen or "k ≤ 2 ◆" in ui.screen
        await ui.fill(nested_error_rate="2")
        assert "from 0 to 1" in ui.problem("nested_error_rate") and "truth" not in ui.screen
    command, _, rows = question.as_command().removesuffix("END_OF_ROWS").partition(" <<'END_OF_ROWS'\n")
    words = [file_with(rows, "rows.csv") if word == "-" else word for word in shlex.split(command)[1:]]
    assert json.loads(cli(*words, "--json").out)["candidates"] == shown.to_dict()["candidates"]


async def test_the_histogram_fills_within_a_few_frames(no_frames):
    async with explorer(values=SMALL | {"trials": "1000"}, pane="simulate") as ui:
        await ui.press("ctrl+t")
        for _ in range(12):
            ui.app.pane._advance()
            await ui.settle()
        assert totals(ui).trials > 200


def test_a_few_unlucky_samples_are_not_held_against_a_bound():
    few = (vcexplore.simulate(train_size=100, bounds="clopper-pearson", trials=8, seed=seed) for seed in range(100))
    unlucky = next(result for result in few if result.bounds[0].failures == 1)
    assert "12.5%, which may be chance" in simulate.report.worst_bound_in_brief(unlucky)
