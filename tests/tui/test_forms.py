"""What follows from the declarations: fields, steps, `--explore` and the generic pane."""

import shlex
import sys
from types import ModuleType

import pytest

from tests.tui.driving import driven, explorer
from vcexplore.base.errors import InputError
from vcexplore.cli.explore import make_explorer
from vcexplore.features.capacity.select.command import FOLDS
from vcexplore.params.domains import Errors, Probability, Rate, Real, Whole
from vcexplore.report.model.chart import Interval, IntervalChart
from vcexplore.shared.catalog import all_commands, all_parameters
from vcexplore.shared.page import Page
from vcexplore.shared.plugins import load_plugins
from vcexplore.tui.form import Form
from vcexplore.tui.form_pane import FormPane
from vcexplore.tui.pages import PANES, ListedPage
from vcexplore.tui.widgets.plot import Plots

PLUGIN = """
import vcexplore
RADIUS = vcexplore.Parameter("radius_of_the_data", vcexplore.Real(0, 100), help="how far the points reach")

@vcexplore.bound("mine", inputs=[RADIUS])
def mine(at, *, radius_of_the_data):
    return at.rate + radius_of_the_data / 100
"""


@pytest.mark.parametrize(
    ("domain", "below", "above"),
    [
        (Whole(1, 5000), "99", "100"),
        (Whole(1, 5000), "990", "1000"),
        (Whole(1, 5000), "1000", "1100"),
        (Real(0, 100), "9", "10"),
        (Real(0.01, 100), "0.99", "1"),
        (Real(0.01, 100), "1", "1.1"),
        (Rate(), "0.1", "0.11"),
        (Errors(1000), "4%", "5%"),
        (Probability(), "0.05", "0.1"),
        (Probability(), "2%", "5%"),
        (FOLDS.domain, "0", "2"),
    ],
)
def test_a_step_down_undoes_a_step_up(domain, below, above):
    assert (domain.stepped(below, 1), domain.stepped(above, -1)) == (above, below)


def test_steps_never_leave_a_domain():
    for parameter in all_parameters().values():
        for direction in (1, -1):
            text = str(parameter.example or "")
            for _ in range(30):
                before, text = text, parameter.domain.stepped(text, direction)
                assert text == before or parameter.check(text) is not None


@pytest.mark.parametrize(
    ("command", "given", "message"),
    [
        ("compare", {"vc_dim": "3", "card": "9"}, "does not go with"),
        ("compare", {"json": True}, "json cannot be used with explore"),
        ("interval", {"side": "up"}, "side must be one of"),
        ("surface", {"eta": "0.0123"}, "on the table's grid"),
        ("fit", {"file": "-"}, "standard input"),
    ],
)
def test_explore_refuses_what_its_pane_would_not_show(command, given, message):
    with pytest.raises(InputError, match=message):
        make_explorer(all_commands()[command], given)


def test_every_field_has_help_and_a_name_of_its_own():
    for entry in PANES.values():
        form = Form(entry.load().items())
        specs = [line.item for line in form.lines if hasattr(line.item, "parameter")]
        assert len(specs) == len(form.specs) and all(spec.parameter.help for spec in specs)


async def test_setting_a_hidden_field_brings_it_into_view_and_hidden_fields_do_not_count():
    async with explorer("compare") as ui:
        assert "tried" not in ui.app.pane.questions()[0].arguments
        await ui.app.show("compare", {"tried": "20"}, focus="tried")
        await ui.settle()
        result = ui.app.pane.result("ranking")
        assert (result.tried, result.vc_dim, ui.app.focused.id) == (20, None, "tried")
        assert "VC dimension h" not in ui.screen


async def test_a_pane_needs_only_its_command(monkeypatch, cli):
    module = ModuleType("plain.pane")
    members = {"COMMAND": all_commands()["interval"], "ABOUT": "Plain.", "__module__": "plain.pane"}
    module.Plain = type("Plain", (FormPane,), members)
    monkeypatch.setitem(sys.modules, "plain.pane", module)
    monkeypatch.setitem(all_commands(), "interval", all_commands()["interval"]._replace(pane="plain"))
    monkeypatch.setitem(PANES, "plain", ListedPage(Page("plain", "Plain", 1, "A plain page"), "Plain", "plain"))
    app = make_explorer(all_commands()["interval"], {"pool_size": "2000", "train_size": "1000", "train_errors": "50"})
    async with driven(app) as ui:
        assert "Plain" in ui.screen and "32 to 71 test errors" in ui.headline
        await ui.press("ctrl+t", "ctrl+y", "escape")
        assert len(ui.app.pane.charts_on_show()) == 4
        lines = (Interval("first", 0.1, 0.3, 0.2), Interval("second", 0.3, 0.5, style="best"))
        app.pane.query_one(Plots).show([IntervalChart("Limits", "error", lines, percent=True)])
        await ui.settle()
        first, second = (next(line for line in ui.lines if stroke in line) for stroke in ("─┤", "┣━"))
        assert first.index("┤") == second.index("┣") and "20%" in ui.screen
        await ui.fill(train_errors="x")
        assert "must be a whole number" in ui.problem("train_errors")
    assert "32 to 71" in cli(*shlex.split(app.clipboard)[1:]).out


async def test_a_users_bound_has_its_field_its_mark_and_its_curve(file_with):
    plugin = str(file_with(PLUGIN, "mine.py"))
    load_plugins(plugin)
    given = {"radius_of_the_data": "3", "vc_dim": "10", "plugin": [plugin]}
    async with driven(make_explorer(all_commands()["compare"], given), (140, 40)) as ui:
        await ui.click_on("Curves")
        assert "Radius of the data" in ui.screen and "mine (yours)" in ui.screen
        assert ui.app.pane.result("ranking")["mine"].limit == pytest.approx(0.08)
        assert "mine" in {bound.id for bound in ui.app.pane.result("curves").points[0].bounds}
        assert f"--plugin {plugin}" in ui.app.pane.questions()[0].as_command()


async def test_typing_jumps_to_a_choice_in_a_list():
    async with explorer("surface", {"surface_show": "hti"}) as ui:
        await ui.focus("surface_show")
        await ui.press("enter")
        await ui.type("cato")
        await ui.press("enter")
        assert ui.text("surface_show") == "catoni"
        await ui.press("ctrl+g")
        assert not any(line[2].islower() for line in ui.lines[1:-1] if line.startswith("│")), ui.screen
        await ui.type("shatter")
        await ui.press("enter")
        assert ui.app.pane.id == "shatter"
