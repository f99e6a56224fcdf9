"""A result prints as words, and not as a list of its fields."""

import pytest

import vcexplore
from vcexplore.shared.result import Result


@pytest.mark.parametrize(
    ("line", "ask"),
    [
        ("certify --errors 53 --holdout-size 1000", lambda: vcexplore.certify(errors=53, holdout_size=1000)),
        ("epsilon -l 10 --mu 0.1", lambda: vcexplore.epsilon(train_size=10, mu=0.1)),
        ("interval -l 100 -k 5 --vc-dim 3", lambda: vcexplore.interval(train_size=100, train_errors=5, vc_dim=3)),
        ("cite hti", lambda: vcexplore.cite("hti")),
    ],
)
def test_print_and_the_prompt_give_what_the_command_prints(line, ask, cli):
    result = ask()
    assert str(result) == repr(result) and str(result).split() == cli(line).out.split()


def test_no_class_of_result_lists_its_fields():
    for name in vcexplore.__all__:
        getattr(vcexplore, name)
    kinds = [Result]
    for kind in kinds:
        kinds += kind.__subclasses__()
    assert len(kinds) > 20 and [kind for kind in kinds if kind.__repr__ is not Result.__repr__] == []


def test_a_long_table_loses_its_middle_and_the_notes_come_last():
    sweep = vcexplore.compare(train_errors="5%", vc_dim=10, sweep="l=100:10000:200", bounds="hoeffding")
    assert len(str(sweep).splitlines()) < 60 and "more lines" in str(sweep)
    assert str(vcexplore.certify(errors="5%", holdout_size=30)).endswith("was rounded up to 2.")
