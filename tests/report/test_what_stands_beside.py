"""What stands beside a number says all that the number depends on, in every form of the answer."""

import dataclasses
import json
import math
import pickle

import pytest

import vcexplore
from vcexplore.report.writers.paper import charts_of

QUESTION = {"train_size": 1000, "train_errors": 50}
CLASSES = {"candidates": [("line", 3, 200), ("cubic", 10, 50)], "train_size": 1000}


def latex(result):
    return " ".join(result.to_latex().split())


@pytest.mark.parametrize(
    "ask",
    [
        lambda: vcexplore.compare(**QUESTION, vc_dim=10),
        lambda: vcexplore.compare(**QUESTION, kl=1, sweep="l=100,200"),
        lambda: vcexplore.samples(margin=0.2, vc_dim=3, bounds="hti,catoni"),
        lambda: vcexplore.samples(margin=0.1, train_error_rate=0.1, power=0.8, tried=3, bounds="hoeffding"),
        lambda: vcexplore.certify(model="sklearn.svm.SVC", data="sklearn:iris", method="growth"),
        lambda: vcexplore.select(**CLASSES),
        lambda: vcexplore.simulate(world="best-of", train_size=20, tried=2, trials=10, bounds="hti"),
    ],
)
def test_a_result_with_bounds_is_plain_data(ask):
    result = ask()
    restored = pickle.loads(pickle.dumps(result))
    assert (restored.to_dict(), restored.to_latex()) == (result.to_dict(), result.to_latex())


def test_the_released_results_still_go_through_asdict_and_hash():
    for capacity in ({"vc_dim": 10}, {"card": 1001}):
        for ask in (vcexplore.compare, vcexplore.interval):
            assert json.loads(json.dumps(dataclasses.asdict(ask(**QUESTION, **capacity))))["train_errors"] == 50
    assert len({vcexplore.samples(margin=0.2, bounds="hoeffding") for _ in range(2)}) == 1


@pytest.mark.parametrize(
    ("given", "log_count"),
    [
        ({"tried": "1e1000000"}, 10**6 * math.log(10)),
        ({"card": "10/3"}, math.log(10 / 3)),
        ({"card": 3**200}, 200 * math.log(3)),
        ({"family": "linear", "inputs": 2}, math.log(14)),
        ({"vc_dim": 2, "growth_bound": "power"}, math.log(17)),
    ],
)
def test_a_result_gives_back_the_capacity_that_it_was_asked_with(given, log_count):
    assert vcexplore.compare(**QUESTION, **given, bounds="hti").capacity.log_count(4) == pytest.approx(log_count)


def test_beside_a_compression_size_every_other_bound_says_that_k_leaves_points_out():
    result = vcexplore.compare(**QUESTION, vc_dim=5, kl=3, catoni_c=1, compression_size=5)
    for row in result.bounds:
        assert ("is counted as an error" in row.holds_for) == (row.declaration.kind != "compression")


def test_a_percentage_beside_a_compression_size_says_of_what():
    result = vcexplore.compare(train_size=1000, train_errors="5%", compression_size=500, side="lower")
    assert result.train_errors == 50
    assert "all l training points" in result.notes[0]


@pytest.mark.parametrize("idle", [{"estimated": True}, {"growth_bound": "power"}])
@pytest.mark.parametrize("capacity", [{}, {"card": 300}, {"tried": 3}])
def test_what_is_only_about_h_is_not_dropped_in_silence(idle, capacity):
    assert "has no effect" in vcexplore.compare(**QUESTION, **capacity, **idle, bounds="hti").notes[0]
    assert not vcexplore.compare(**QUESTION, vc_dim=3, **idle, bounds="hti").notes


def test_an_input_that_rules_bounds_out_is_not_said_to_have_no_effect():
    result = vcexplore.compare(**QUESTION, kl=1, bounds="hti")
    assert result["hti"].limit is None
    assert result.notes == ("None of the bounds chosen takes --kl.",)


def test_select_names_its_test_size_and_its_bounds_warnings():
    result = vcexplore.select(**CLASSES, test_size=300, bound="hypergeometric")
    assert result.to_dict()["test_size"] == 300
    assert "test error on 300 points" in result.statement
    statement = vcexplore.select(**CLASSES, bound="hti-sharp").statement
    assert "Sharp tail inversion (hti-sharp, not peer-reviewed)" in statement


def test_a_table_of_sizes_carries_its_assumptions():
    caption = latex(vcexplore.samples(margin=0.2, card=100, bounds="hypergeometric"))
    assert "card stays the same" in caption
    assert "comes out as assumed" in caption
    assert "Hoeffding" in latex(vcexplore.samples(margin=0.2, card=100, power=0.8, bounds="hoeffding"))


def test_a_table_of_sizes_shows_the_least_possible_where_sizes_were_skipped():
    result = vcexplore.samples(margin=0.001, train_error_rate=0.3, vc_dim=10, bounds="hti-sharp")
    assert result.bounds[0].least_possible < result.bounds[0].train_size
    assert f"{result.bounds[0].least_possible:,}" in latex(result)


def test_a_surface_says_what_it_limits_and_for_what():
    result = vcexplore.surface(show="hypergeometric", over="hti-sharp")
    assert result.bounds["hti-sharp"]["target"] == "true_risk"
    figure = result.plot()
    drawn = " ".join(" ".join((figure.get_suptitle(), figure.axes[0].get_title())).split())
    for words in (result.statement, latex(result), drawn):
        assert "test error by Hypergeometric over the limit on the true risk by Sharp tail inversion (not peer" in words
    assert "VC dimension at most h" in result.statement
    assert "not peer-reviewed" in result.to_frame()["caveat"][0]


def test_a_check_gives_one_table_of_probabilities():
    table = latex(vcexplore.check_bound("hoeffding", quick=True))
    assert "log10" not in table
    assert table.count("\\begin{table}") == 1


def test_a_huge_count_is_typeset_like_any_other():
    assert "e+" not in latex(vcexplore.compare(**QUESTION, tried="1e1000", bounds="hoeffding"))


def test_a_sweep_states_its_level_and_every_training_error_that_it_used():
    result = vcexplore.compare(train_errors="5%", vc_dim=1, delta=0.01, sweep="l=10,25", bounds="hti")
    assert "training error 8% to 10%" in result.statement
    assert "δ = 0.01" in result.statement
    assert "training error 8\\% to 10\\%" in latex(result)


def test_a_lower_limit_that_was_cut_off_shows_no_margin():
    result = vcexplore.compare(train_errors="5%", vc_dim=3, side="lower", sweep="l=100,10000", bounds="hti")
    assert [point["hti"].vacuous for point in result.points] == [True, False]
    assert "0.00\\%\\rlap{$^{\\ast}$} & -- & --" in latex(result.points[0])
    assert math.isnan(charts_of(result, show_as="margin")[0].series[0].y[0])


def test_an_error_spells_an_argument_as_its_own_command_does(cli, file_with):
    classes = file_with("name,vc_dim,train_errors\na,3,5\n")
    assert "error: --bound must be" in cli("select -l 100 --bound none --candidates", classes).err
    assert "error: ID must be" in cli("check-bound none").err
