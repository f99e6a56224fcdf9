"""`confidence` in place of `delta`, and a confidence that was typed as δ."""

from decimal import Decimal
from fractions import Fraction

import pytest

from vcexplore import InputError, certify
from vcexplore.cli.explore import make_explorer
from vcexplore.shared.catalog import all_commands
from vcexplore.tui.lessons.reading import read_lesson

COUNTS = "certify --errors 53 --holdout-size 1000"


@pytest.mark.parametrize(
    "line",
    [
        COUNTS,
        "versus --only-first 25 --only-second 10 --holdout-size 1000",
        "interval -l 100 -k 5",
        "gap -l 100 -k 5 --test-errors 9",
        "compare -l 100 -k 5 --bounds hoeffding",
        "samples --margin 0.1 --bounds hoeffding",
        "surface --show hti",
        "simulate --world best-of --tried 10 --trials 20 --bounds clopper-pearson",
    ],
)
def test_a_confidence_gives_the_answer_of_its_delta(line, cli):
    by_confidence = cli(line, "--confidence 99% --json")
    assert by_confidence.code == 0 and by_confidence.out == cli(line, "--delta 0.01 --json").out


@pytest.mark.parametrize(
    ("confidence", "delta"),
    [(0.99, Decimal("0.01")), ("2/3", Fraction(1, 3)), ("0." + "9" * 60, Decimal("1e-60")), ("50%", Decimal("0.5"))],
)
def test_a_confidence_is_read_exactly(confidence, delta):
    assert certify(errors=1, holdout_size=10, confidence=confidence).terms.delta == delta


def test_both_together_are_refused_even_at_the_default():
    with pytest.raises(InputError, match="give only one"):
        certify(errors=1, holdout_size=10, delta=0.05, confidence=0.99)


@pytest.mark.parametrize(
    ("flags", "meant"),
    [
        ("--delta 99%", "--confidence 99%"),
        ("--delta 0.95", "--confidence 95%"),
        ("--delta 95", "--confidence 95%"),
        ("--delta 5", "--delta 5%"),
        ("--confidence 99.9", "--confidence 99.9%"),
        ("--confidence 0.05", "--delta 5%"),
    ],
)
def test_a_refusal_says_what_was_probably_meant(flags, meant, cli):
    outcome = cli(COUNTS, flags)
    assert outcome.code == 2 and f"you probably mean {meant}" in outcome.err
    assert f"{flags.split()[0]} must be" in outcome.err


@pytest.mark.parametrize("flags", ["--confidence 1", "--confidence 100%", "--confidence x", "--delta 1e999999999999"])
def test_a_refusal_guesses_nothing_where_nothing_is_likely(flags, cli):
    outcome = cli(COUNTS, flags)
    assert outcome.code == 2 and "probably" not in outcome.err


def test_the_explorer_and_its_lessons_take_a_confidence(file_with):
    lesson = 'format = 2\n[[step]]\ntitle = "t"\npane = "interval"\ntext = "t"\nvalues = { confidence = "99%" }\n'
    assert read_lesson(file_with(lesson, "lesson.toml")).steps[0].scene.values == {"delta": "0.01"}
    with pytest.raises(InputError, match="give only one"):
        make_explorer(all_commands()["interval"], {"confidence": "99%", "delta": "0.1"})


def test_every_command_that_takes_a_delta_takes_a_confidence():
    lacking = [
        name for name, each in all_commands().items() if ("delta" in each.by_name) != ("confidence" in each.by_name)
    ]
    assert not lacking, "put CONFIDENCE beside DELTA in the command, and `confidence` in its function's signature"
