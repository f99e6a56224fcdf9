import json
import re
import shlex
import shutil
import threading

import pytest

import vcexplore
from tests import oracle
from tests.tui.driving import driven, explorer
from vcexplore.cli.explore import make_explorer
from vcexplore.cli.parser import build_parser
from vcexplore.core.numerics.interruption import checkpoint, interrupt_with
from vcexplore.features.capacity.fit.command import FIT
from vcexplore.intake.text import Text
from vcexplore.machine.parallel import on_cores
from vcexplore.store.settings import load_settings
from vcexplore.tui.form import Form
from vcexplore.tui.pages import PANES
from vcexplore.tui.palette import offers
from vcexplore.tui.question import Question
from vcexplore.tui.session import restore_values

SIX_PANES = ["Interval", "Compare", "Tables", "Effective h", "Learn", "Certify"]


async def test_values_are_shared_and_restored_with_the_theme(tmp_path):
    settings = tmp_path / "deep" / "settings.json"
    async with explorer(settings_file=settings) as ui:
        await ui.fill(train_size="2k")
        await ui.press("f3")
        assert (ui.app.pane.id, ui.app.pane.result("ranking").train_size) == ("compare", 2000)
        ui.app.theme = "textual-light"
        await ui.press("ctrl+q")
    async with explorer(settings_file=settings) as ui:
        assert (ui.app.theme, ui.app.pane.id, ui.text("train_size")) == ("textual-light", "compare", "2k")
    async with explorer("interval", {"train_size": "77"}, settings_file=settings) as ui:
        assert (ui.app.pane.id, ui.text("train_size")) == ("interval", "77")


async def test_the_stored_sample_of_format_1_opens(tmp_path):
    settings = tmp_path / "settings.json"
    shutil.copy(oracle.DATA / "formats" / "settings-1.json", settings)
    async with explorer(settings_file=settings) as ui:
        result = ui.app.pane.result("ranking")
        assert (ui.app.theme, result.train_size, result.vc_dim) == ("textual-light", 2000, 7)


def test_format_1_with_every_field_set_loses_no_value():
    stored = load_settings(oracle.DATA / "formats" / "settings-1-every-field.json").values
    restored = restore_values(stored)
    assert len(stored) > 150 and restored == stored | {"loss_bound": "gaffke"}
    specs = [spec for page in PANES.values() for spec in Form(page.load().items()).specs.values()]
    assert {spec.name for spec in specs} >= set(stored)
    for spec in specs:
        if spec.choices and (text := restored.get(spec.name)):
            assert text in spec.choices, spec.name


async def test_format_1_opens_with_a_bound_that_is_gone(tmp_path, file_with):
    losses = file_with("error\n" + "0.1\n0.3\n0.2\n" * 20, "losses.csv")
    values = {"certify_task": "losses", "certify_file": str(losses), "loss": "error", "loss_range": "0,1"}
    settings = tmp_path / "settings.json"
    settings.write_text(json.dumps({"format": 1, "pane": "certify", "values": values | {"loss_bound": "betting"}}))
    async with explorer(settings_file=settings) as ui:
        assert ui.app.pane.result("certify").bound == ui.app.session.values["loss_bound"] == "gaffke"


async def test_format_1_restores_the_fields_that_have_changed_since(tmp_path):
    values = {"vc_dim": "", "card": "500", "axis": "risk δ", "range": "0.01,0.1", "curves": "hti,serfling"}
    values |= {"surface_show": "hti", "surface_x": "delta", "learner_vc_dim": "3", "among": "kernels"}
    settings = tmp_path / "settings.json"
    settings.write_text(json.dumps({"format": 1, "theme": "nord", "pane": "compare", "values": values}))
    async with explorer(settings_file=settings) as ui:
        await ui.press("ctrl+t", "ctrl+t")
        curves = ui.app.pane.result("curves")
        assert [(point.delta, point.card) for point in curves.points] == [(0.01, 500), (0.1, 500)]
        assert {bound.id for bound in curves.points[0].bounds} == {"hti", "serfling"}
        await ui.press("f4")
        assert (ui.app.pane.result("map").show, ui.app.pane.result("map").x) == ("hti", "delta")
        await ui.app.show("capacity")
        await ui.settle()
        assert ui.app.pane.result("growth").vc_dim == 3
        await ui.app.show("select")
        assert ui.app.pane.fields["degrees"].display


@pytest.mark.parametrize(
    "content",
    [
        b"\xff{",
        b"[]",
        b'{"format": 1, "theme": 3, "pane": [], "values": {"side": "up", "mu": 1}}',
        b'{"format": 2}',
        None,
    ],
)
async def test_unusable_settings_are_no_obstacle(content, file_with):
    # A path below a file can be neither read nor written, even by root.
    path = file_with(content or b"", "settings.json")
    async with explorer(settings_file=path if content else path / "settings.json") as ui:
        assert "0 to 213 test errors" in ui.screen
    assert content != b'{"format": 2}' or path.read_bytes() == content


@pytest.mark.parametrize(
    ("line", "job"),
    [
        ("epsilon -m 300 -n 100 -p 7 --eta 1e-400 --side lower", "epsilon"),
        ("interval -l 1k -k 5%", "interval"),
        ("gap -l 90 -k 3 --test-errors 20 --vc-dim 2 --estimated", "gap"),
        ("compare -l 300 -k 9 --card 1e6 --ghost-size 500", "ranking"),
        ("samples --margin 0.2 --train-error-rate 0.125 --vc-dim 3", "planner"),
        ("surface --show hti --over burges --x train-error-rate --delta 1%", "map"),
        ("growth --model ridge --param alpha=2 --inputs 2 --pool-sizes 6,8 --vc-dim 3", "growth"),
    ],
)
async def test_explore_shows_what_the_command_prints_and_copies_it_back(line, job, cli):
    printed = json.loads(cli(line, "--json").out)
    given = vars(build_parser().parse_args(line.split()))
    command = given.pop("command")
    async with driven(make_explorer(command, given)) as ui:
        assert ui.app.pane.result(job).to_dict() == printed
        await ui.press("ctrl+y")
        copied = next(text for text in ui.app.clipboard.splitlines() if text.startswith(f"vcexplore {command.name}"))
    assert json.loads(cli(*shlex.split(copied)[1:], "--json").out) == printed


def test_typed_rows_are_copied_as_standard_input():
    command = Question(FIT, {"file": Text("rows", "10,0.5\n"), "scale": "", "seed": "3"}).as_command()
    assert command == "vcexplore fit - --seed 3 <<'END_OF_ROWS'\n10,0.5\nEND_OF_ROWS"


async def test_export_asks_before_replacing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.json").write_text("precious")
    async with explorer() as ui:
        await ui.press("ctrl+s", "enter", "ctrl+s")
        await ui.type("a.json")
        await ui.press("enter", "enter")
        assert "exists" in ui.screen and (tmp_path / "a.json").read_text() == "precious"
        await ui.focus("replace")
        await ui.press("enter")
    assert json.loads((tmp_path / "a.json").read_text()) and (tmp_path / "interval.csv").exists()


async def test_export_never_replaces_a_file_that_a_field_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text(rows := "size,train_error,test_error\n100,0,.2\n300,0,.15\n1000,0,.1\n")
    async with explorer("curve", {"file": "in.csv"}) as ui:
        await ui.press("ctrl+s")
        await ui.type("./in.csv")
        await ui.press("enter")
        assert "in use" in ui.screen and not ui.app.screen.query_one("#replace").display
    assert (tmp_path / "in.csv").read_text() == rows


async def test_help_follows_the_focus():
    async with explorer() as ui:
        await ui.focus("vc_dim")
        await ui.press("f1")
        assert "label in every possible way" in " ".join(ui.screen.replace("│", "").split())
        await ui.press("escape", "f5", "f1")
        (field, _), _, (_, about), *_ = ui.app.screen.sections
        assert field in ui.screen and about == ui.app.pane.ABOUT and "label in every" not in ui.screen


async def test_the_palette_finds_a_page_by_what_it_is_about():
    wanted = {"table": "surfaces", "Kernels": "select", "transductive": "compare", "heat map": "surfaces"}
    async with explorer() as ui:
        for query, pane in wanted.items():
            best = max(offers(ui.app.screen), key=lambda offer: offer.score(query))
            assert best.title == f"Go to {PANES[pane].full_title}", query
        assert not any(offer.score("table zebra") for offer in offers(ui.app.screen))
        await ui.press("ctrl+p")
        await ui.type("table")
        await ui.press("enter")
        assert ui.app.pane.id == "surfaces"


async def test_the_mouse_reaches_panes_views_and_choices():
    async with explorer() as ui:
        await ui.click_on("Compare")
        await ui.click_on("Curves")
        await ui.focus("growth_bound")
        await ui.pilot.click("#compare #growth_bound")
        await ui.settle()
        await ui.pilot.click("OptionList", offset=(4, 4))
        await ui.settle()
        assert ui.app.pane.result("curves").points[0].growth_bound == "power"


async def test_six_tabs_share_a_row_and_only_the_page_on_show_is_loaded():
    async with explorer() as ui:
        assert re.split(r"  +", ui.lines[0].strip()) == SIX_PANES
        assert len(ui.app.query("Pane")) == 1
        await ui.press("ctrl+g", "down", "enter")
        assert ui.app.pane.id == "epsilon"


async def test_a_tab_opens_the_page_that_was_last_on_show():
    async with explorer() as ui:
        await ui.click_on("Gap ε")
        await ui.click_on("Tables")
        await ui.click_on("Interval")
        assert ui.app.pane.id == "epsilon"
        await ui.send("f4", "f2")
        assert ui.app.pane.id == "epsilon"
        other_pages = sum(page.tab == "Interval" for page in PANES.values()) - 1
        await ui.send(*["f2"] * other_pages)
        assert ui.app.pane.id == "interval"


async def test_the_keys_open_the_tabs_from_left_to_right():
    async with explorer("compare") as ui:
        for key, tab in enumerate([*SIX_PANES, "Certify", "Learn", "Learn"], start=2):
            await ui.send(f"f{key}", draw=False)
            assert PANES[ui.app.pane.id].tab == tab
        assert ui.app.pane.id == "shatter"


@pytest.mark.parametrize("size", [(80, 24), (140, 40)])
@pytest.mark.slow_but("size0")
async def test_one_key_enlarges_a_view_and_brings_the_form_back(size):
    async with explorer("compare", size=size) as ui:
        await ui.press("tab", "ctrl+l")
        for view in ui.app.pane.views.views.values():
            assert view.region.width == size[0] and (view.needs_headline or view.region.height == size[1] - 2)
            await ui.press("7", "ctrl+t")
        await ui.press("escape")
        assert (ui.app.focused.id, ui.text("test_size")) == ("test_size", "")


async def test_a_window_that_is_too_small_says_so():
    async with explorer(size=(40, 12)) as ui:
        assert "too small" in ui.screen
        await ui.resize(80, 24)
        await ui.type("7")
        assert "too small" not in ui.screen and ui.text("train_size") == "7"


async def test_a_pane_can_be_opened_with_values_a_view_and_the_focus():
    async with explorer() as ui:
        pane = await ui.app.show("compare", {"train_size": "300"}, view="curves", focus="vc_dim")
        await ui.settle()
        assert (pane.result("ranking").train_size, pane.views.current.key) == (300, "curves")
        assert ui.app.focused.id == "vc_dim"


async def test_reset_keeps_typed_rows_only():
    async with explorer("compare", {"train_size": "300", "class_rows": "a,1,2"}) as ui:
        ui.app.action_reset()
        assert (ui.text("train_size"), ui.app.session.values) == ("1000", {"class_rows": "a,1,2"})


async def test_a_stale_answer_never_replaces_a_newer_one(monkeypatch):
    real, started, release, shown = vcexplore.interval, threading.Event(), threading.Event(), []

    def slow_for_seven(**given):
        if given.get("train_errors") == "7":
            started.set()
            release.wait(60)
        return real(**given)

    monkeypatch.setattr(vcexplore, "interval", slow_for_seven)
    async with explorer() as ui:
        await ui.fill(train_errors="")
        await ui.focus("train_errors")
        monkeypatch.setattr(ui.app.pane, "_show_words", lambda _: shown.append(ui.app.pane.result("interval")))
        await ui.send("7")
        while not started.is_set():
            await ui.pilot.pause(0.01)
        await ui.send("0")
        assert ui.text("train_errors") == "70", "the screen must not freeze"
        release.set()
        await ui.settle()
    assert {result.train_errors for result in shown if result} == {70}


async def test_superseded_work_stops_inside_its_search(monkeypatch):
    """The search is held at its first checkpoint, so nothing but that checkpoint can end it."""
    reached, release, ended = threading.Event(), threading.Event(), []

    def held():
        if not reached.is_set():
            reached.set()
            release.wait(60)
            with pytest.raises(vcexplore.Cancelled):
                checkpoint()
            ended.append(True)
        checkpoint()

    async with explorer("samples", {"train_errors": "30%"}) as ui:
        await ui.fill(margin="0.06")
        monkeypatch.setattr("vcexplore.core.numerics.search.checkpoint", held)
        ui.app.pane.fields["margin"].edit("0.0001")
        while not reached.is_set():
            await ui.pilot.pause(0.01)
        ui.app.pane.fields["margin"].edit("0.05")
        await ui.send()
        release.set()
        await ui.settle()
        assert ended and ui.app.pane.result("planner").margin == 0.05


async def test_escape_stops_a_question_and_all_that_follows_from_it(monkeypatch):
    real, release = vcexplore.compare, threading.Event()
    async with explorer("compare", size=(140, 40)) as ui:
        await ui.click_on("Curves")
        monkeypatch.setattr(vcexplore, "compare", lambda **given: release.wait(60) and real(**given))
        await ui.send("7", "0", "0", "escape")
        release.set()
        await ui.settle()
        assert not ui.app.pane.answers and "tightest" not in ui.screen
        await ui.press("ctrl+r")
        assert set(ui.app.pane.answers) == {"ranking", "curves"}


def test_a_wait_for_workers_can_be_stopped():
    def stop():
        raise vcexplore.Cancelled("stopped")

    release, finished = threading.Event(), []
    with interrupt_with(stop), pytest.raises(vcexplore.Cancelled):
        next(on_cores(lambda task: finished.append(release.wait(60)), [1, 2], 2, threads=True))
    assert not finished
    release.set()
