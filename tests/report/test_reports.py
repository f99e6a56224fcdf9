import pytest
from rich.console import Console

import vcexplore
from vcexplore.features.bounds.samples import report as samples
from vcexplore.report.model import numerals
from vcexplore.report.writers.console import as_tables


@pytest.mark.parametrize(
    ("rate", "up", "down"),
    [(0.211, "21.1%", "21.1%"), (0.174472, "17.45%", "17.44%"), (1e-12, "1e-10%", "1e-10%"), (0, "0%", "0%")],
)
def test_limits_are_rounded_outwards(rate, up, down):
    assert (numerals.percent(rate, "up"), numerals.percent(rate, "down")) == (up, down)


def test_no_positive_probability_is_shown_as_zero(cli):
    outcome = cli("gap -l 50000 -n 9950000 -k 10001 --test-errors 989999 --side lower")
    assert "1.91e-973" in outcome.out
    assert numerals.power_of_ten(-3e8) == "1e-300000000"
    assert (numerals.confidence(1e-30), numerals.confidence("1e-5000")) == ("1 − 1e-30", "1 − 1e-5000")


def test_results_show_themselves_in_a_notebook():
    assert "0.036</td>" in vcexplore.epsilon(train_size=500, mu=0.1)._repr_html_()
    assert "the first 20 are shown" in vcexplore.epsilon(train_size=50, pool_errors=range(30))._repr_html_()
    page = vcexplore.select(candidates=[("<b>", 3, 5)], train_size=100)._repr_html_()
    assert "&lt;b&gt;" in page and "<b>" not in page


def test_terminal_codes_in_a_file_are_not_passed_on(cli, file_with):
    outcome = cli("select -l 100 --candidates", file_with("name,vc_dim,train_errors\n\x1b[2Jx,3,5\n"))
    assert "[2Jx" in outcome.out and "\x1b" not in outcome.out


def test_remarks_move_below_a_narrow_table():
    result = vcexplore.samples(vc_dim=10, margin=0.05, bounds="hti-quantile,hti")

    def drawn(width):
        console = Console(width=width)
        with console.capture() as captured:
            console.print(as_tables(samples.summary(result)))
        return captured.get()

    assert "hti-quantile: not peer-reviewed" in drawn(66)
    assert "×  not peer-reviewed" in drawn(100)
