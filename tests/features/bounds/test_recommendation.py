"""Which bound `compare` recommends, and which bounds it shows."""

import json

import pytest

import vcexplore
from vcexplore.core.bounds import BOUNDS

FLAGS = "compare -l 1000 -k 50 --vc-dim 10"


def picks(**question):
    return [choice.id for choice in vcexplore.compare(**question).recommended]


@pytest.mark.parametrize("side", ["upper", "lower"])
@pytest.mark.parametrize(
    "setting", [{"vc_dim": 1}, {"vc_dim": 10, "test_size": 10**5}, {"vc_dim": 40}, {"tried": 9}, {"kl": 3}]
)
def test_the_choice_never_depends_on_the_training_errors(setting, side):
    choices = [picks(train_size=200, train_errors=errors, side=side, **setting) for errors in (0, 3, 40, 120, 200)]
    assert len(choices[0]) == 2 and all(choice == choices[0] for choice in choices)


def test_the_choice_never_depends_on_the_points_kept():
    question = {"train_size": 500, "train_errors": 5, "stable": True}
    assert len({tuple(picks(**question, compression_size=kept)) for kept in (0, 5, 100, 490)}) == 1


def test_the_sentence_keeps_to_the_choice_where_another_bound_is_tighter():
    result = vcexplore.compare(train_size=1000, train_errors=600, vc_dim=10)
    assert result.tightest("true_risk").id == "hti-quantile"
    assert "hti-quantile" not in result.statement and "the tightest here" not in result.statement


@pytest.mark.parametrize("on_test", [False, True])
def test_the_statement_gives_each_limit_once_with_its_confidence_and_scope(on_test):
    statement = vcexplore.compare(train_size=1000, train_errors=50, vc_dim=10, on_test=on_test).statement
    for words in ("19.4%", "21.1%", "confidence 95%", "any learner of VC dimension at most 10"):
        assert statement.count(words) == 1


def test_one_sentence_puts_both_kinds_on_one_scale(cli):
    sentence = cli(FLAGS).out.splitlines()[-1].partition(" With confidence")[0]
    for words in ("Use Sharp tail inversion (hti-sharp, not peer-reviewed)", "19.4%", "21.1%", "first assumes more"):
        assert words in sentence
    choices = json.loads(cli(FLAGS, "--json").out)["recommended"]
    assert [(each["id"], each["test_error_limit"]) for each in choices] == [
        ("hti-sharp", 0.194),
        ("hypergeometric", 0.211),
    ]


def test_a_users_bound_is_shown_and_never_recommended(cli):
    vcexplore.bound("wishful")(lambda at: at.rate)
    assert "wishful" not in picks(train_size=1000, train_errors=50, vc_dim=10) and "wishful" in cli(FLAGS).out


def test_five_bounds_are_listed_until_all_are_asked_for(cli):
    def listed(*flags):
        return [line.split()[0] for line in cli(FLAGS, *flags).out.splitlines() if "×" in line]

    assert listed() == ["hypergeometric", "relative", "hti-sharp", "hti", "vc-original"]
    applying = [row["id"] for row in json.loads(cli(FLAGS, "--json").out)["bounds"] if row["limit"] is not None]
    assert listed("--all") == applying and len(applying) > 20


@pytest.mark.parametrize("command", [FLAGS, f"{FLAGS} --sweep h=2,3", "samples --vc-dim 3 --margin 0.3"])
def test_published_leaves_out_the_projects_own(command, cli):
    own = ("hti-sharp", "hti-quantile", "hypergeometric-sharp", "stable-hypergeometric")
    answer = json.loads(cli(command, "--published --json").out)
    rows = answer.get("points", [answer])[0]["bounds"]
    assert {row["id"] for row in rows} == BOUNDS.keys() - set(own)
    refused = cli(command, "--published --bounds hti,hti-sharp")
    assert refused.code == 2 and "--published leaves out hti-sharp" in refused.err
