"""Each limit says what it holds for."""

import pytest

import vcexplore
from vcexplore.report.writers.paper import charts_of

NO_ERRORS = {"train_size": 1000, "test_size": 1, "train_errors": 0}


def test_a_count_of_error_vectors_is_no_guarantee_on_the_true_risk(cli):
    printed = cli("compare -l 1000 -n 1 -k 0 --card 1001").out
    assert "true risk is at most 0.9856% (clopper-pearson); this holds for a class of at most 1,001 members" in printed
    assert "growth gives, does not qualify" in printed
    for row in vcexplore.compare(**NO_ERRORS, card=1001).bounds:
        if row.limit is not None:
            assert ("can reach at most" in row.holds_for) == (row.target == "test_error"), row.id


def test_a_figure_says_so_too():
    question = {"card": 1001, "bounds": "hypergeometric,hoeffding"}
    for result in (vcexplore.compare(**NO_ERRORS, **question), vcexplore.samples(margin=0.2, **question)):
        assert ["at most 1,001 members" in chart.title for chart in charts_of(result)] == [False, True]


def test_tried_counts_classifiers_fixed_in_advance():
    row = vcexplore.compare(**NO_ERRORS, tried=200)["clopper-pearson"]
    assert row.limit == pytest.approx(1 - (0.05 / 200) ** (1 / 1000))
    assert row.holds_for == "each of 200 classifiers, all fixed before the data were seen"


@pytest.mark.parametrize("flags", ["--tried 0", "--tried 2.5", "--tried 3 --card 3", "--tried 3 --vc-dim 3"])
def test_tried_is_checked(flags, cli):
    outcome = cli("compare -l 100 -k 0", flags)
    assert outcome.code == 2 and "--tried" in outcome.err


@pytest.mark.parametrize(
    "command", ["compare -l 900 -k 9", "interval -l 900 -k 9", "samples --margin 0.3 --bounds hti,burges"]
)
def test_an_estimate_is_never_passed_off_as_a_guarantee(command, cli):
    assert "heuristic, not a guarantee" in cli(command, "--vc-dim 4.5").out
    assert "heuristic" not in cli(command, "--vc-dim 4").out


def test_a_caveat_is_printed_as_it_was_declared(cli):
    vcexplore.bound("mine", reviewed=True, caveat="only for large l")(lambda at: 0.3)
    printed = cli("compare -l 100 -k 0 --bounds mine").out
    assert "only for large l" in printed and "peer-reviewed" not in printed


def test_bounds_that_do_not_apply_fold_into_a_line(cli):
    printed = cli("compare -l 1000 -k 50 --vc-dim 10 --all").out
    (line,) = (line for line in printed.splitlines() if "hoeffding" in line or "blumer" in line)
    assert "blumer (needs zero training errors)" in line
    assert "margin ÷ best" in printed
