import re
import shlex
import shutil
import threading
from fractions import Fraction
from math import ceil

import pytest

import vcexplore
from tests import oracle
from tests.tui.driving import driven, explorer
from vcexplore.cli.explore import make_explorer
from vcexplore.features.tables.surface.command import SURFACE
from vcexplore.features.tables.surface.pane_cells import cell_formatter, describe_cell
from vcexplore.store.tables import build

SMALL = {"grid_pool_size": "30, 60", "grid_train_share": "1e-1; 50%", "grid_mu": "0 to 0.5 by 0.1", "jobs": "1"}


def exact(pool, train, errors, eta="0.05", side="two"):
    return Fraction(oracle.epsilon(pool, train, errors, eta, side), train * (pool - train))


def at_the_cursor(ui):
    (text,) = re.findall(r"\[(\S+)\]", ui.screen)
    return text


def printed(ui):
    """The cells on show, by the headings of their row and column."""
    _, heads, *rows = (line[34:].partition("│") for line in ui.lines if "│" in line[34:])
    return {
        (name.strip(), head): cell
        for name, _, cells in rows
        for head, cell in zip(heads[2].split(), re.findall(r"[^\s\[\]]+", cells), strict=True)
    }


async def test_it_opens_on_numbers_that_are_exact_and_rounded_up():
    async with explorer("surface") as ui:
        cells = printed(ui)
        assert len(cells) >= 10 * 4 and "default.h5" in ui.screen
        for name, pool in {"100": 100, "500": 500, "2k": 2000}.items():
            for mu in ("0.08", "0.1", "0.11"):
                wanted = exact(pool, pool // 2, int(Fraction(mu) * pool))
                assert Fraction(cells[name, mu]) == Fraction(ceil(wanted * 10**4), 10**4)
        values = vcexplore.surface().values
        assert all(0 <= float(cells["50k", f"{at / 100}"]) - values[8][at] < 1e-4 for at in range(8, 12))
        assert at_the_cursor(ui) == cells["1k", "0.1"] and "μ=0.1, l=500, m=1k\nwith confidence 95%" in ui.headline


async def test_the_cursor_reaches_every_corner_and_the_fields_follow_it_both_ways():
    async with explorer("surface", size=(60, 20)) as ui:
        await ui.send("end", "pagedown", "down")
        assert ("1M", "1") in printed(ui) and (ui.text("surface_mu"), ui.text("surface_pool_size")) == (
            "1.0",
            "1000000",
        )
        await ui.send("home", "pageup", "pageup", "shift+right", "right")
        assert printed(ui)["100", "0.11"] == at_the_cursor(ui) == f"{float(exact(100, 50, 11)):.4f}"
        await ui.focus("surface_mu")
        await ui.type("37%")
        await ui.focus("surface_pool_size")
        await ui.type("2k")
        assert printed(ui)["2k", "0.37"] == at_the_cursor(ui) == f"{float(exact(2000, 1000, 740)):.4f}"
        await ui.focus("NumberTable")
        await ui.press("s")
        assert printed(ui)["0.37", "2k"] == at_the_cursor(ui) and "μ=0.37, l=1k, m=2k" in ui.headline
        await ui.press("ctrl+t", "down")
        assert "μ=0.38" in ui.headline and ui.app.focused.heat is not None


async def test_a_cell_opens_in_the_pane_that_computes_it():
    async with explorer("surface") as ui:
        ui.app.session.values["side"] = "lower"
        await ui.pilot.click("NumberTable", offset=(8, 3), times=2)
        await ui.settle()
        assert (ui.app.pane.id, ui.text("mu")) == ("epsilon", "0.08")
        assert f"ε = {float(exact(100, 50, 8))}" in ui.headline
        ui.app.session.values["side"] = "lower"
        await ui.app.show("surfaces", {"surface_show": "hypergeometric"})
        await ui.settle()
        assert at_the_cursor(ui) == "21.10%" and "Test error ≤ 21.1%" in ui.headline
        assert "≥100%" in ui.screen
        await ui.press("enter")
        limits = {bound.id: bound.limit for bound in ui.app.pane.result("ranking").bounds}
        assert (ui.app.pane.id, limits["hypergeometric"]) == ("compare", pytest.approx(0.211))


@pytest.mark.parametrize("kind", ["ε", "Bound surfaces"])
async def test_opening_a_cell_changes_no_question_that_was_typed(kind, tmp_path):
    typed = {"train_size": "2000", "test_size": "500", "train_errors": "80", "growth_bound": "power"}
    async with explorer("interval", typed, settings_file=tmp_path / "settings.json") as ui:
        answer = ui.headline
        await ui.app.show("surfaces", {"surface_kind": kind})
        await ui.settle()
        before = dict(ui.app.session.values)
        await ui.press("enter")
        assert ui.text("train_size") != "2000" and "for this page only" in ui.screen
        await ui.fill(train_size="700")
        assert ui.app.session.own_values == before
        await ui.press("escape")
        assert ui.app.pane.id == "surfaces" and "for this page only" not in ui.screen
        await ui.press("enter", "f2")
        assert (ui.headline, ui.app.session.values) == (answer, before)

        await ui.press("f4", "enter")
        looked_up = ui.text("train_size")
        await ui.click_on("Keep them")
        await ui.app.show("interval")
        assert ui.text("train_size") == looked_up


async def test_the_first_choice_is_between_epsilon_and_the_bounds():
    async with explorer("surface") as ui:
        shown = [name for name, field in ui.app.pane.fields.items() if field.region]
        assert shown[0] == "surface_kind" and len(shown) <= 6
        await ui.fill(surface_kind="Bound surfaces")
        await ui.fill(surface_show="burges")
        assert ui.app.pane.result("map").show == "burges" and "Burges (burges)" in ui.screen
        assert sum(bool(field.region) for field in ui.app.pane.fields.values()) == 6
        await ui.fill(surface_kind="ε")
        assert ui.app.pane.result("map") == vcexplore.surface()


async def test_the_heat_map_runs_the_same_way_as_the_numbers():
    async with explorer("surface", size=(140, 40)) as ui:
        for _ in ("numbers", "map"):
            labels = re.findall(r"(?m)^.{42} +(100|1M)[│ ]", ui.screen)
            assert labels == ["100", "1M"]
            await ui.press("ctrl+t")


def test_a_cell_is_read_out_with_its_warnings_and_never_as_a_limit_that_it_is_not():
    def reading(result, column, row):
        answer, sentence = describe_cell(result, column, row, "")
        return answer.claim, sentence

    sharp = vcexplore.surface(show="hti-sharp")
    assert "not peer-reviewed" in reading(sharp, 3, 4)[1] and "one fixed classifier" in reading(sharp, 3, 0)[1]
    assert reading(vcexplore.surface(show="vc-original"), 0, 10)[0].startswith("Vacuous")
    assert reading(vcexplore.surface(show="hoeffding"), 3, 4)[0] == "No value"
    assert "true risk ÷ test error" in reading(vcexplore.surface(show="hti", over="hypergeometric"), 3, 4)[1]
    write, _ = cell_formatter(sharp)
    assert [write(value)[0] for value in (0.123401, 1.5, None)] == ["12.35%", "≥100%", "–"]


async def test_explore_keeps_the_axes_that_the_command_would_choose():
    async with driven(make_explorer(SURFACE, {"y": "mu", "eta": "1%"})) as ui:
        assert ui.app.pane.result("map") == vcexplore.surface(y="mu", eta="1%")


async def test_another_table_is_opened_for_every_pane_and_a_bad_file_is_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old").mkdir()
    shutil.copy(oracle.DATA / "formats" / "table-1.h5", tmp_path / "old" / "[b]mine.h5")
    (tmp_path / "notes.h5").write_text("no table")
    async with explorer("surface") as ui:
        ui.app.pane.perform("open_table")
        await ui.settle()
        await ui.press("down", "down", "enter")
        assert "not a vcexplore table" in ui.screen
        await ui.press("down", "enter", "down", "enter")
        assert "[b]mine.h5" in ui.screen
        assert ui.app.pane.result("map") == vcexplore.surface(tables="old/[b]mine.h5")
        await ui.press("enter")
        assert "read from the table" in ui.headline and "mine.h5" in ui.app.pane.questions()[0].as_command()
        (tmp_path / "old" / "[b]mine.h5").unlink()
        await ui.press("f4")
        assert "cannot read the table" in ui.headline
        ui.app.pane.perform("open_table")
        await ui.settle()
        await ui.press("down", "enter")
        assert "ε = " in ui.headline and ui.app.session.tables is None


async def test_a_typed_grid_is_built_and_opened_and_its_command_builds_the_same(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with explorer(values=SMALL, pane="build") as ui:
        assert f"{2 * 2 * 6 * 2 * 2} cells" in ui.headline
        for wrong, why in {"1,000": "cannot hold 000", "1": "whole numbers from 2", "3 to 1 by 1": "rise"}.items():
            await ui.fill(grid_pool_size=wrong)
            await ui.send("ctrl+r")
            assert why in ui.problem("grid_pool_size") and len(ui.app.screen_stack) == 1
        await ui.fill(grid_pool_size="30 60")
        command, _, grid = ui.app.pane.questions()[0].as_command().partition(" <<'END_OF_ROWS'\n")
        await ui.press("ctrl+s", "enter", "ctrl+r", "enter")
        assert (ui.app.pane.id, ui.app.session.tables) == ("surfaces", "mine.h5")
        assert Fraction(printed(ui)["30", "0.2"]) == Fraction(ceil(1000 * exact(30, 15, 6)), 1000)
    assert shlex.split(command) == ["vcexplore", "tables", "build", "--jobs", "1", "--grid", "-", "--out", "mine.h5"]
    (tmp_path / "copied.toml").write_text(grid.removesuffix("END_OF_ROWS"))
    for name in ("copied", "mine"):
        vcexplore.tables.build(grid=f"{name}.toml", out="again.h5", jobs=1)
        assert (tmp_path / "again.h5").read_bytes() == (tmp_path / "mine.h5").read_bytes()


async def test_a_grid_is_typed_by_training_size(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with explorer(
        values={"grid_kind": "both", "grid_sizes_by": "training size", "jobs": "1"}, pane="build"
    ) as ui:
        await ui.fill(grid_epsilon_train_size="0", grid_train_size="30", grid_vc_dim="3")
        assert "whole numbers" in ui.problem("grid_epsilon_train_size") and not ui.problem("grid_train_size")
        await ui.fill(grid_epsilon_train_size="15, 40")
        await ui.press("ctrl+r", "enter")
        assert Fraction(printed(ui)["15", "0.1"]) == Fraction(ceil(1000 * exact(30, 15, 3)), 1000)
        assert ui.text("surface_train_size") == "40" and not ui.app.pane.fields["surface_pool_size"].display
        await ui.press("enter")
        assert (ui.text("train_size"), ui.text("test_size")) == ("40", "40")


async def test_a_build_shows_its_progress_and_escape_leaves_the_old_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.h5").write_text("precious")
    shutil.copy(oracle.DATA / "formats" / "grid-1.toml", tmp_path)
    real, computed, release = build.compute_slab, [], threading.Event()

    def held_at_the_second(*arguments):
        computed.append(arguments)
        assert len(computed) == 1 or release.wait(60)
        return real(*arguments)

    monkeypatch.setattr(build, "compute_slab", held_at_the_second)
    async with explorer(values={"grid": "grid-1.toml", "jobs": "1"}, pane="build") as ui:
        await ui.press("ctrl+r", "enter")
        assert "exists" in ui.screen
        await ui.focus("replace")
        await ui.send("enter")
        while "Working… 1 of" not in ui.screen:
            await ui.pilot.pause(0.05)
        await ui.send("escape")
        release.set()
        await ui.settle()
        assert (ui.app.pane.id, len(computed)) == ("build", 2) and "Ctrl+R builds" in ui.headline
    assert (tmp_path / "mine.h5").read_text() == "precious" and len(list(tmp_path.glob("*mine*"))) == 1
