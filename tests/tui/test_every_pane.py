"""What holds for every pane, also for one that is added later."""

import json
import random

import pytest

import vcexplore
from tests.tui.driving import explorer
from vcexplore.report.writers.outputs import TEXT_FORMATS
from vcexplore.shared.catalog import all_commands
from vcexplore.tui.exporting import export
from vcexplore.tui.pages import PANES
from vcexplore.tui.palette import offers
from vcexplore.tui.widgets.chooser import Chooser
from vcexplore.tui.widgets.form_panel import More

#: With these, the marks alone tell the curves or the values apart.
WITHOUT_COLOUR = {"interval": ("o one classifier", "x δ", "+ δ/G", "◆ yours"), "surfaces": ("[0.0360]", *"░▒▓█")}
#: For the panes that open without an answer.
QUICK = {
    "curve": {"curve_of": "your errors", "curve_rows": "size,train_error,test_error\n100,0,.3\n300,0,.2\n900,0,.15"}
}


@pytest.mark.parametrize("pane", PANES)
@pytest.mark.slow_but("interval", "surfaces", "sweep", "certify", "nested")
async def test_a_pane_fits_exports_and_needs_no_colour(pane, tmp_path, monkeypatch):
    """One explorer serves all the checks, since starting it is most of their time."""
    monkeypatch.setenv("NO_COLOR", "1")
    async with explorer(pane=pane) as ui:
        await check_that_nothing_is_cut_off(ui)
        check_the_palette(ui)
        if any(command.pane == pane for command in all_commands().values()):
            if not ui.app.pane.answers:
                await ui.fill(**QUICK[pane])
            check_the_exports(ui, tmp_path)
        seen = ""
        for _ in ui.app.pane.views.views:
            await ui.press("ctrl+t")
            seen += ui.screen
            assert not any(words.max_scroll_x for words in ui.app.pane.views.current.query("Words")), ui.screen
        for size in ((60, 20), (140, 40)):
            await ui.resize(*size)
            await ui.press("ctrl+t")
            assert ui.headline[:10] in ui.screen
        assert all(mark in seen for mark in WITHOUT_COLOUR.get(pane, ()))


async def check_that_nothing_is_cut_off(ui):
    results = " ".join(" ".join(line[34:] for line in ui.lines).split())
    assert all(" ".join(line.split()) in results for line in ui.headline.splitlines()) and "Quit" in ui.lines[-1]
    for more in ui.app.pane.query(More):
        more.set_open(True)
    await ui.settle()
    reached = {part.id for part in ui.app.screen.focus_chain}
    for name, field in ui.app.pane.fields.items():
        # A long text scrolls within its field.
        if field.display and not field.has_class("-stacked") and (field.spec.choices or len(field.text) < 15):
            captions = {key: words for chooser in field.query(Chooser) for key, words in chooser.captions.items()}
            shown = field.spec.shown(field.text or field.spec.placeholder)
            line = f" {field.spec.label:<18}{captions.get(field.text, shown)}"
            if line not in ui.screen:
                await ui.focus(name)
            assert name in reached and line in ui.screen, ui.screen


def check_the_palette(ui):
    titles = {command.title for command in offers(ui.app.screen)}
    assert titles >= {f"Go to {entry.full_title}" for entry in PANES.values()} | {
        "Export",
        "Copy as command",
        "Theme",
        "Quit",
    }
    for action in ui.app.pane.ACTIONS:
        assert action.title in titles and callable(getattr(ui.app.pane, f"action_{action.name}"))


def check_the_exports(ui, folder):
    written = {}
    for suffix in (*(each.suffix for each in TEXT_FORMATS), ".svg"):
        export(ui.app.pane.exported(), folder / f"a{suffix}")
        written[suffix] = (folder / f"a{suffix}").read_text(encoding="utf-8")
    assert json.loads(written[".json"]) and "<svg" in written[".svg"]
    assert all(text.count("\n") > 1 for text in written.values())


VALUES = [
    "",
    "0",
    "1",
    "2",
    "7",
    "-3",
    "0.5",
    "5%",
    "100%",
    "1e-400",
    "30k",
    "1e99",
    "1/3",
    "nan",
    "[/x]",
    "ε",
    "1:9",
    "4,6",
    "~no/",
]
KEYS = ["tab"] * 6 + [
    "shift+tab",
    "up",
    "down",
    "left",
    "right",
    "enter",
    "space",
    "escape",
    "backspace",
    "ctrl+t",
    "f1",
    "ctrl+l",
    "ctrl+y",
]


@pytest.mark.parametrize("pane", PANES)
@pytest.mark.slow_but("epsilon")
async def test_random_keys_and_values_raise_nothing(pane, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = random.Random(pane)
    quick = {"pool_sizes": "6,8", "runs": "2", "degrees": "1", "data": "sklearn:iris" if pane == "select" else ""}
    quick["world_bounds"] = "hoeffding,serfling"
    async with explorer(values=quick, pane=pane, size=rng.choice([(80, 24), (140, 40)])) as ui:
        for step in range(45):
            field = rng.choice(list(ui.app.pane.fields.values()))
            before = field.text
            if not field.spec.choices:
                ui.app.pane.fill(**{field.spec.name: rng.choice(VALUES)})
                ui.app.pane.activate(focus=field.spec.name)
            await ui.send(rng.choice(KEYS), rng.choice(KEYS), draw=step % 9 == 0)
            unexpected = [
                error for error in ui.app.pane._problems.values() if not isinstance(error, vcexplore.VcexploreError)
            ]
            assert not unexpected, ui.app.session.values
            if field.is_attached and rng.random() < 0.8:
                field.query_ancestor("Pane").fill(**{field.spec.name: before})
    assert ui.app.return_code in (0, None)
