"""The pane Compare with families, compression, PAC-Bayes and lower limits."""

import json
import shlex

import pytest

from tests.tui.driving import driven, explorer
from vcexplore.cli.explore import make_explorer
from vcexplore.cli.parser import build_parser

OF_A_KIND = {
    "vc_dim",
    "family",
    "inputs",
    "degree",
    "leaves",
    "ghost_size",
    "compression_size",
    "stable",
    "kl",
    "catoni_c",
}


def on_show(ui):
    return {name for name in OF_A_KIND if ui.app.pane.form.is_shown(name, ui.app.pane.session.values)}


def advice(ui):
    return str(ui.app.pane.query_one("#advice").content)


async def test_the_form_shows_only_the_inputs_of_the_kind_chosen():
    async with explorer("compare", size=(140, 40)) as ui:
        assert on_show(ui) == {"vc_dim", "ghost_size"} and "pac-bayes" not in ui.screen
        await ui.fill(capacity_kind="model family", family="tree", train_errors="100")
        assert on_show(ui) == {"family", "inputs", "leaves", "ghost_size"}
        assert "(true risk 21.13%)" in advice(ui)
        await ui.fill(bound_kind="compression", stable="yes")
        assert on_show(ui) == {"compression_size", "stable"} and "hti" not in ui.screen
        assert "14.3%" in advice(ui) and "Campi–Garatti" in advice(ui)
        await ui.fill(bound_kind="PAC-Bayes")
        await ui.fill(axis="divergence KL")
        assert on_show(ui) == {"kl", "catoni_c"} and "Gibbs risk at most 15.3%" in ui.headline
        assert ui.app.pane.result("curves").sweep == "kl"
        await ui.fill(kl="")
        assert "is needed" in ui.problem("kl") and "at most" not in ui.headline
        await ui.fill(bound_kind="a class", limit_side="lower")
        assert ui.app.pane.result("curves").sweep == "train_size" and "Test error at least" in ui.headline


@pytest.mark.parametrize(
    ("line", "job"),
    [
        ("compare -l 300 -k 9 --family polynomial --inputs 2 --degree 3 --side lower", "ranking"),
        ("compare -l 300 -k 9 --kl 2 --vc-dim 3", "ranking"),
        ("compare -l 300 -k 9 --stable --sweep compression-size=1,5", "curves"),
        ("compare -l 300 -k 9 --vc-dim 3 --formula vc-phi", "formula"),
        ("compare -l 300 -k 9 --vc-dim 3 --on-test --published --formula hti", "formula"),
        ("samples --margin 0.2 --kl 0", "planner"),
    ],
)
async def test_explore_takes_every_kind(line, job, cli):
    given = vars(build_parser().parse_args(line.split()))
    async with driven(make_explorer(given.pop("command"), given)) as ui:
        shown = ui.app.pane.result(job).to_dict()
        copied = ui.app.pane.questions()[0].as_command()
    drawn = "--bounds compression,campi-garatti,stable-hypergeometric" if job == "curves" else ""
    assert shown == json.loads(cli(line, drawn, "--json").out)
    assert shown == json.loads(cli(*shlex.split(copied)[1:], "--json").out)


async def test_fields_beyond_the_sixth_fold_under_more_and_still_count():
    async with explorer("compare", size=(80, 24)) as ui:
        await ui.fill(delta="0.01", bound_kind="every kind")
        ui.app.pane.query_one("#more").set_open(False)
        await ui.press("tab")
        above, _, below = ui.screen.partition("▸ More")
        assert "Divergence KL" in above and "Confidence" not in above and "Published only" not in ui.screen
        assert "Confidence" in below and ui.app.pane.ranking.delta == 0.01
        await ui.fill(bound_kind="a class")
        assert "Published only" in ui.screen.partition(" More")[0]


async def test_an_estimated_h_is_called_a_heuristic_once_and_keeps_the_other_conditions():
    async with explorer("compare", size=(80, 24)) as ui:
        await ui.fill(vc_dim="25.9")
        assert ui.screen.count("heuristic") == 1 and "█" in ui.screen
        await ui.fill(bound_kind="every kind")
        assert "k leaves out the points kept" in ui.headline
