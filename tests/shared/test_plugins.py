"""Users' own bounds."""

import json
import math
import os
import pickle
import subprocess
import sys

import pytest

import vcexplore
from vcexplore.core.bounds import BOUNDS

QUESTION = {"train_size": 1000, "train_errors": 50, "vc_dim": 10}
FLAGS = "-l 1000 -k 50 --vc-dim 10"
TEXTBOOK = """
import math, vcexplore

@vcexplore.bound("my-bound", target="true_risk")
def my_bound(at):
    return at.rate + math.sqrt(8 * (at.complexity(2 * at.train_size) + math.log(4)) / at.train_size)
"""
WITH_AN_INPUT = """
import math, vcexplore

RADIUS = vcexplore.Parameter("radius", vcexplore.Real(0, 100), label="Radius", help="radius of the data")

@vcexplore.bound("ball", inputs=[RADIUS], holds_for="planes on a ball of radius {radius}")
def ball(at, *, radius):
    return at.rate + radius / math.sqrt(at.train_size)
"""


def textbook_limit(size, rate):
    labelings = sum(math.comb(2 * size, count) for count in range(11))
    return rate + math.sqrt(8 * math.log(4 * labelings / 0.05) / size)


def rows_of(outcome):
    assert outcome.code == 0, outcome.err
    return {row["id"]: row for row in json.loads(outcome.out)["bounds"]}


def test_a_file_adds_a_row_that_is_marked_as_the_users(cli, file_with):
    plugin = file_with(TEXTBOOK, "mine.py")
    row = rows_of(cli("compare --json", FLAGS, "--plugin", plugin))["my-bound"]
    assert row["limit"] == pytest.approx(textbook_limit(1000, 0.05))
    assert (row["built_in"], row["reviewed"]) == (False, False)
    assert "VC dimension" not in row["holds_for"]
    line = next(line for line in cli("compare", FLAGS, "--plugin", plugin).out.splitlines() if "my-bound " in line)
    assert line.endswith("your own")


def test_it_takes_part_in_sweeps_samples_and_figures(file_with):
    plugin = file_with(TEXTBOOK, "mine.py")
    sweep = vcexplore.compare(**QUESTION, sweep="l=1000,4000", bounds="hti,my-bound", plugin=plugin)
    assert sweep.points[1]["my-bound"].limit == pytest.approx(textbook_limit(4000, 0.05))
    assert "my-bound" in [text.get_text() for text in sweep.plot().axes[0].get_legend().get_texts()]
    size = vcexplore.samples(vc_dim=10, margin=0.2, bounds="my-bound")["my-bound"].train_size
    assert textbook_limit(size, 0) <= 0.2 < textbook_limit(size - 1, 0)


def test_an_input_of_its_own_is_a_flag_and_counts_on_the_tables_grid(cli, file_with):
    plugin = file_with(WITH_AN_INPUT, "ball.py")
    row = rows_of(cli("compare --json --radius 2", FLAGS, "--plugin", plugin))["ball"]
    assert row["limit"] == pytest.approx(0.05 + 2 / math.sqrt(1000))
    assert row["holds_for"] == "planes on a ball of radius 2"
    assert rows_of(cli("compare --json", FLAGS, "--plugin", plugin))["ball"]["reason"] == "needs --radius"
    assert "radius of the data (0 to 100)" in cli("compare --plugin", plugin, "--help").out
    assert "--radius must be a number from 0 to 100" in cli("compare --radius 101", FLAGS, "--plugin", plugin).err


@pytest.mark.parametrize("name", ["delta", "ghost_size", "margin", "on_test", "seed"])
def test_an_input_may_have_the_name_of_a_built_in_one(name, cli, file_with):
    plugin = file_with(WITH_AN_INPUT.replace("radius", name), "ball.py")
    rows = rows_of(cli(f"compare --json --ball-{name.replace('_', '-')} 2", FLAGS, "--plugin", plugin))
    assert rows["ball"]["limit"] == pytest.approx(0.05 + 2 / math.sqrt(1000))
    assert rows["ball"]["holds_for"] == "planes on a ball of " + f"{name} 2"
    assert rows["hti"]["limit"] == 0.1905


def test_the_sentence_never_rests_on_a_users_bound_alone(cli, file_with):
    printed = cli("compare --radius 2 --bounds ball,hti", FLAGS, "--plugin", file_with(WITH_AN_INPUT, "ball.py")).out
    assert "(ball, your own); this holds for planes on a ball of radius 2." in printed
    assert "Use Tail inversion (hti), as a rule the tightest: true risk at most 19.05%" in printed
    assert "i.i.d. data. With confidence 95%, this holds for any learner of VC dimension at most 10." in printed


@pytest.mark.parametrize("taken", ["hti", "tightest", "mine"])
def test_a_taken_id_is_refused(taken):
    vcexplore.bound("mine")(lambda at: 1)
    before = dict(BOUNDS)
    with pytest.raises(vcexplore.InputError, match=f"{taken} is taken"):
        vcexplore.bound(taken)(lambda at: 0)
    assert before == BOUNDS


def test_only_a_users_bound_can_be_replaced():
    vcexplore.bound("mine")(lambda at: 1)
    vcexplore.bound("mine", replace=True)(lambda at: 0.5)
    assert vcexplore.compare(**QUESTION)["mine"].limit == 0.5
    with pytest.raises(vcexplore.InputError, match="taken"):
        vcexplore.bound("hti", replace=True)


@pytest.mark.parametrize(
    "formula",
    [lambda at: 1 / 0, lambda at: math.nan, lambda at: -1, lambda at: "0.2", lambda at: sys.exit(3)],
    ids=["raises", "nan", "negative", "text", "exits"],
)
def test_a_failing_bound_costs_only_its_own_row(formula):
    vcexplore.bound("broken")(formula)
    result = vcexplore.compare(**QUESTION)
    assert result["broken"].limit is None and "broken" in result["broken"].reason
    assert any("broken" in note for note in result.notes)
    assert result["hti"].limit == 0.1905
    sizes = vcexplore.samples(vc_dim=3, margin=0.2, bounds="broken,burges")
    assert sizes["broken"].train_size is None and "broken" in sizes["broken"].reason and sizes["burges"].train_size


def test_a_bound_that_reads_h_does_not_apply_without_one():
    vcexplore.bound("mine")(lambda at: at.vc_dim / at.train_size)
    result = vcexplore.compare(train_size=100, train_errors=0)
    assert (result["mine"].reason, result.notes) == ("needs a VC dimension", ())


def test_select_never_defaults_to_a_users_bound(file_with):
    vcexplore.bound("wishful")(lambda at: at.rate)
    question = {"candidates": file_with("name,vc_dim,train_errors\na,3,50\nb,9,20\n"), "train_size": 1000}
    assert vcexplore.select(**question).bound != "wishful"
    assert vcexplore.select(**question, bound="wishful").chosen == "b"


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("x = 1\n", "declares no bound"),
        ("x = 1\ndef f(:\n", "line 2: SyntaxError"),
        (TEXTBOOK + "raise KeyError('later')\n", "line 7: KeyError"),
        (TEXTBOOK.replace("my-bound", "hti"), "line 4: the id hti is taken"),
        (TEXTBOOK.replace("true_risk", "risk"), "target must be one of"),
        (WITH_AN_INPUT + WITH_AN_INPUT.replace('"ball"', '"sphere"'), "has the name of another parameter"),
    ],
)
def test_a_bad_file_gets_one_message_and_declares_nothing(content, words, cli, file_with):
    before = dict(BOUNDS)
    outcome = cli("compare", FLAGS, "--plugin", file_with(content, "bad.py"))
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert words in outcome.err and before == BOUNDS


def test_what_a_plugin_prints_stays_out_of_the_json(cli, file_with):
    plugin = file_with("print('loading')\n" + TEXTBOOK.replace("    return", "    print('here')\n    return"), "p.py")
    assert rows_of(cli("compare --json", FLAGS, "--plugin", plugin))["my-bound"]["limit"]


def test_installed_packages_register_and_a_broken_one_is_skipped(tmp_path):
    (tmp_path / "their_bounds.py").write_text(TEXTBOOK)
    record = tmp_path / "theirs-1.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: theirs\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text("[vcexplore.bounds]\nbroken = absent_module\ngood = their_bounds\n")
    done = subprocess.run(
        [sys.executable, "-m", "vcexplore", "compare", "--json", *FLAGS.split()],
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
        check=True,
    )
    assert "my-bound" in [row["id"] for row in json.loads(done.stdout)["bounds"]]
    assert "broken (absent_module) was skipped" in done.stderr


@pytest.mark.parametrize(
    ("given", "proviso"),
    [
        ({"vc_dim": 5, "estimated": True}, "a heuristic, not a guarantee"),
        ({"card": 1001}, "a count of error vectors, such as growth gives, does not qualify"),
        ({"vc_dim": 5, "compression_size": 3}, "is counted as an error"),
    ],
)
def test_a_users_scope_gains_the_provisos_of_the_question(given, proviso):
    vcexplore.bound("mine", holds_for="any learner within the capacity given")(lambda at: 0.5)
    result = vcexplore.compare(train_size=1000, train_errors=0, bounds="mine", **given)
    assert result["mine"].holds_for.startswith("any learner within the capacity given; ")
    assert proviso in result.statement
    assert proviso in result.to_latex().replace("\n", " ")


@pytest.mark.parametrize("scope", [lambda at: f"h = {at.vc_dim}", lambda at: 1 / 0])
def test_a_scope_that_raises_costs_no_row(scope):
    vcexplore.bound("mine", holds_for=scope)(lambda at: 0.5)
    result = vcexplore.compare(train_size=100, train_errors=5)
    assert result["mine"].holds_for.startswith("whatever its author has proved")
    assert result["hoeffding"].limit == pytest.approx(0.05 + math.sqrt(math.log(20) / 200))


@pytest.mark.parametrize("argument", ["holds_for", "name", "origin", "caveat"])
def test_words_that_are_no_text_are_refused(argument):
    with pytest.raises(vcexplore.InputError, match=f"the {argument} of mine must be text"):
        vcexplore.bound("mine", **{argument: 3})


def test_a_margin_returned_for_a_limit_is_pointed_out():
    vcexplore.bound("mine")(lambda at: 0.01)
    assert "below the training error" in vcexplore.compare(**QUESTION).notes[0]
    assert not vcexplore.compare(**QUESTION | {"train_errors": 10}).notes


def test_a_bound_with_an_input_of_its_own_is_not_said_to_need_a_fixed_classifier(cli, file_with):
    asked = ("compare -l 1000 -k 50 --radius 2 --plugin", file_with(WITH_AN_INPUT, "ball.py"))
    assert "No capacity is given" not in cli(*asked, "--bounds ball").out
    assert "a limit other than that of ball does not hold" in cli(*asked).out


def test_a_file_imports_the_modules_beside_it(file_with):
    file_with("LIMIT = 0.4", "beside_the_plugin.py")
    plugin = file_with("import vcexplore, beside_the_plugin as it\nvcexplore.bound('x')(lambda at: it.LIMIT)", "x.py")
    assert vcexplore.compare(**QUESTION, plugin=plugin)["x"].limit == 0.4
    assert str(plugin.parent) not in sys.path


def test_what_a_formula_prints_for_a_figure_stays_out_of_the_json(cli, file_with, tmp_path):
    plugin = file_with("import vcexplore\nvcexplore.bound('x')(lambda at: print('here') or 0.4)", "x.py")
    outcome = cli("compare --json --bounds x", FLAGS, "--plugin", plugin, "--plot", tmp_path / "x.svg")
    assert rows_of(outcome)["x"]["limit"] == 0.4


def test_a_result_outlives_the_bound_and_is_never_drawn_with_another_formula():
    vcexplore.bound("mine", name="Ours")(lambda at: 0.4)
    result = vcexplore.compare(**QUESTION, bounds="mine")
    others = [
        vcexplore.compare(**QUESTION, bounds="mine", sweep="l=100,200"),
        vcexplore.samples(margin=0.5, bounds="mine"),
        vcexplore.select(candidates=[("a", 3, 10)], train_size=100, bound="mine"),
    ]
    vcexplore.bound("mine", replace=True)(lambda at: 0.3)
    with pytest.raises(vcexplore.VcexploreError, match="gives another limit now"):
        result.plot()
    del BOUNDS["mine"]
    for kept in pickle.loads(pickle.dumps([result, *others])):
        assert "Ours" in kept.to_latex() or "mine" in kept.to_latex()
        assert kept.statement


def test_a_formula_cannot_change_the_question_for_the_others():
    vcexplore.bound("meddling", inputs=["kl"])(lambda at, kl: at.inputs.update(kl=0))
    vcexplore.bound("later", inputs=["kl"])(lambda at, kl: kl / 10)
    result = vcexplore.compare(train_size=100, train_errors=5, kl=4)
    assert (result["meddling"].limit, result["later"].limit, result.to_dict()["kl"]) == (None, 0.4, 4)


def test_an_input_with_a_default_is_repeated_and_rules_out_a_lower_limit():
    radius = vcexplore.Parameter("radius", vcexplore.Real(0, 10), default=2)
    vcexplore.bound("ball", inputs=[radius])(lambda at, radius: at.rate + radius / 100)
    assert vcexplore.compare(**QUESTION).to_dict()["radius"] == 2
    assert vcexplore.compare(**QUESTION, bounds="hti").to_dict()["radius"] is None
    assert vcexplore.compare(**QUESTION, side="lower")["ball"].limit is None


def test_two_works_cannot_share_a_key():
    mine = vcexplore.Source(key="hoeffding1963probability", authors=(), title="Another", kind="misc")
    vcexplore.bound("mine", sources=[mine])(lambda at: 0.5)
    with pytest.raises(vcexplore.InputError, match="sources of hoeffding and mine have the key"):
        vcexplore.cite("hoeffding mine")
