"""LaTeX, BibTeX and figures that go straight into a paper."""

import csv
import io
import json
import re

import numpy as np
import pytest

import vcexplore
from vcexplore.core.bounds import built_in_bounds
from vcexplore.report.drawing.looks import bound_look
from vcexplore.report.model.palette import colour_of
from vcexplore.report.wording.bounds import bound_name

QUESTION = {"train_size": 1000, "train_errors": 50, "vc_dim": 10}
FLAGS = "-l 1000 -k 50 --vc-dim 10"


def curves_of(figure):
    """The lines of the last panel, by their names in its legend."""
    axes = figure.axes[-1]
    return dict(zip((text.get_text() for text in axes.get_legend().get_texts()), axes.get_lines(), strict=True))


def test_a_table_has_its_setting_and_rounds_limits_up(cli):
    printed = cli("compare --latex --bounds hti-quantile,vc-original", FLAGS).out
    assert all(rule in printed for rule in (r"\toprule", r"\midrule", r"\bottomrule")) and printed.isascii()
    # The limits are 0.17447215 and 0.77260…
    assert r"17.45\%" in printed and r"77.27\%" in printed
    assert "$h$~=~10" in printed and "any learner of VC dimension at most 10" in printed
    assert "Not peer-reviewed" in printed
    assert printed == vcexplore.compare(**QUESTION, bounds="hti-quantile,vc-original").to_latex()


def test_a_long_table_is_continued_and_never_cut(cli):
    printed = cli(
        "compare -k 0 --vc-dim 3 --bounds burges --latex --sweep l=" + ",".join(map(str, range(100, 200)))
    ).out
    assert re.findall(r"(?m)^(\d+) & ", printed) == [str(size) for size in range(100, 200)]
    assert r"\caption{Continued.}" in printed


def test_users_text_is_escaped(cli, file_with):
    names = file_with("name,vc_dim,train_errors\n50% a_b & \\input{x} #1 $,3,50\n")
    printed = cli("select -l 1000 --latex --candidates", names).out
    assert r"50\% a\_b \& \textbackslash{}input\{x\} \#1 \$" in printed and r"\input" not in printed


def test_cite_prints_the_works_of_the_bounds_named(cli):
    printed = cli("cite clopper-pearson mcnemar").out
    assert printed.count("@article{") == 2
    assert all(part in printed for part in ("Pearson", "journal = {Biometrika}", "year = {1934}", "McNemar, Quinn"))
    refused = cli("cite nonsense")
    assert refused.code == 2 and "IDS must be one of" in refused.err


def test_every_built_in_bound_has_something_to_cite():
    result = vcexplore.cite()
    assert all(result.keys[name] for name in built_in_bounds())
    keys = re.findall(r"@\w+\{(.*),", result.bibtex)
    assert len(keys) == len(set(keys)) == len(result.sources)
    assert result.bibtex.isascii() and result.bibtex.count("{") == result.bibtex.count("}")


def test_an_unpublished_bound_is_not_credited_to_the_work_it_builds_on():
    result = vcexplore.cite("hti-quantile")
    assert result.keys["hti-quantile"][0] == "vcexplore" and "not peer-reviewed" in result.notes[0]


def test_json_csv_and_frames_carry_the_origin_and_the_version(cli):
    content = json.loads(cli("compare --json --bounds hti", FLAGS).out)
    (row,) = csv.DictReader(io.StringIO(cli("compare --csv --bounds hti", FLAGS).out))
    assert content["version"] == row["version"] == vcexplore.__version__
    assert content["bounds"][0]["origin"] == row["origin"] == "Leboeuf, LeBlanc, Marchand 2021"
    frame = vcexplore.compare(**QUESTION, bounds="hti").to_frame()
    assert list(frame.columns) == list(row) and frame["limit"].tolist() == [0.1905]


def test_a_figure_shows_the_limit_the_margin_or_the_ratio():
    result = vcexplore.compare(**QUESTION, bounds="hti,vc-original", sweep="l=1000,2000")
    heights = {
        shown: curves_of(result.plot(show_as=shown))["VC, original"].get_ydata()[0]
        for shown in ("limit", "margin", "ratio")
    }
    assert heights == pytest.approx({"limit": 0.7726, "margin": 0.7226, "ratio": 0.7226 / 0.1405}, rel=1e-3)
    assert [result.plot(scale_y=scale).axes[0].get_yscale() for scale in ("log", "linear")] == ["log", "linear"]


def test_a_figure_states_its_setting_and_its_legend_covers_nothing():
    figure = vcexplore.compare(**QUESTION).plot()
    assert all(part in figure.get_suptitle() for part in ("h = 10", "δ = 0.05", "training error 5%"))
    figure.draw_without_rendering()
    for axes in figure.axes:
        assert not any(axes.get_legend().get_window_extent().overlaps(other.bbox) for other in figure.axes)


def test_a_bound_keeps_its_look_and_no_two_are_alike_in_grey():
    alone, beside = (
        curves_of(vcexplore.compare(**QUESTION, bounds=bounds, sweep="h=1,5").plot())["Burges"]
        for bounds in ("burges", "hti,burges")
    )
    assert (alone.get_linestyle(), alone.get_marker()) == (beside.get_linestyle(), beside.get_marker())
    assert np.array_equal(alone.get_ydata(), beside.get_ydata())
    vcexplore.bound("mine")(lambda at: 1)
    in_grey = [bound_look(name) for name in (*built_in_bounds(), "mine")]
    assert len(set(in_grey)) == len(in_grey)


def test_a_curve_has_the_colour_of_its_kind_whatever_else_is_drawn():
    for name in "abc":
        vcexplore.bound(name)(lambda at: 0.5)
    for bounds in ("hti,burges,vc-original,a,b,hypergeometric", "burges,a,hypergeometric"):
        result = vcexplore.compare(**QUESTION, sweep="h=1,5", bounds=bounds)
        colours = {
            text.get_text(): line.get_color()
            for axes in result.plot().axes
            for text, line in zip(axes.get_legend().get_texts(), axes.get_lines(), strict=True)
        }
        kinds = {"Burges": "classical", "a": "yours", bound_name("hypergeometric"): "transductive"}
        assert all(colours[name] == colour_of(kind, on_dark=False) for name, kind in kinds.items())
        assert len(set(colours.values())) == 3


@pytest.mark.parametrize("sweep", [None, "h=10,11"])
@pytest.mark.parametrize(("side", "vacuous"), [("upper", "chaining"), ("lower", "vc-original")])
def test_a_vacuous_limit_is_marked_and_no_other_is(side, vacuous, sweep):
    question = QUESTION | {"train_errors": 300, "side": side, "sweep": sweep}
    marked = vcexplore.compare(**question, bounds=["hti", vacuous]).to_latex()
    assert marked.count(r"\%\rlap{$^{\ast}$}") == (2 if sweep else 1) and "Vacuous" in marked
    assert r"\ast" not in vcexplore.compare(**question, bounds="hti").to_latex()


@pytest.mark.parametrize("sweep", [None, "h=10,11"])
def test_a_table_cites_with_the_keys_of_the_bibtex_that_it_asks_for(sweep, cli):
    source = vcexplore.Source(key="mine2026", authors=("Doe, J.",), title="A Bound")
    vcexplore.bound("mine", sources=[source])(lambda at: 0.5)
    vcexplore.bound("bare")(lambda at: 0.6)
    latex = vcexplore.compare(**QUESTION, sweep=sweep).to_latex()
    cited = {key for keys in re.findall(r"\\cite\{(.*?)\}", latex) for key in keys.split(",")}
    command = re.search(r"run: vcexplore (.*)", latex)[1]
    assert cited == set(re.findall(r"@\w+\{(.*),", cli(command).out))
    assert {"derbeko2004explicit", "mine2026", "vcexplore"} <= cited and "your own" not in latex.lower()
    assert r"Burges~\cite{burges1998tutorial}" in latex


@pytest.mark.parametrize("suffix", ["pdf", "svg"])
@pytest.mark.slow_but("svg")
def test_the_same_command_gives_the_same_bytes(suffix, cli, tmp_path, monkeypatch):
    paths = [tmp_path / f"{name}.{suffix}" for name in "ab"]
    for day, path in enumerate(paths):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", str(day * 86400))
        assert cli("compare --bounds hti,burges --sweep h=1,5 --show-as margin", FLAGS, "--plot", path).code == 0
    assert paths[0].read_bytes() == paths[1].read_bytes()
    assert b"/Type3" not in paths[0].read_bytes()


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--show-as ratio", "needs --plot"),
        ("--scale-y cubic --plot x.svg", "linear, log"),
        ("--latex --csv", "only one"),
    ],
)
def test_output_flags_are_checked(flags, words, cli):
    outcome = cli("compare", FLAGS, flags)
    assert (outcome.code, outcome.out) == (2, "") and words in outcome.err
