"""A certificate's notes state facts. Whatever concedes that the limit may be wrong is a doubt."""

import ast
import re
from contextlib import suppress
from dataclasses import replace

import pytest

from tests import oracle
from vcexplore import Fact, InputError, certify

HEDGE = re.compile(r"(?i)\?|\b(may|might|could|perhaps|probably|possibly|seems?|if|unless|assum\w+|make sure)\b")
#: Their notes are about runs and learning curves, and reach no certificate.
OTHER_READERS = {"deviations.py", "learning_curve.py"}


def is_note(node):
    """Whether the node is a call that makes a note, or an assignment of words for one."""
    if isinstance(node, ast.Call):
        return bool(
            re.search(r"^Fact$|\.note$|notes\.append$|^_note_columns$|^_drop_first_row$", ast.unparse(node.func))
        )
    return isinstance(node, ast.Assign | ast.AugAssign) and ast.unparse(node).startswith("remark")


def test_text_that_is_no_fact_cannot_reach_a_certificate():
    result = certify(errors="5%", holdout_size=30)
    assert [type(note) for note in (*result.notes, *result.to_dict()["notes"])] == [Fact, str]
    with pytest.raises(TypeError, match="must be a Fact"):
        replace(result, notes=("The rows may be copies.",))


def test_no_note_in_the_source_hedges():
    sources = [path for path in (oracle.ROOT / "vcexplore").rglob("*.py") if path.name not in OTHER_READERS]
    texts = [text for path in sources if re.search(r"\bFact\b|\.note\(|remark = ", text := path.read_text("utf-8"))]
    words = [
        part.value
        for text in texts
        for node in filter(is_note, ast.walk(ast.parse(text)))
        for part in ast.walk(node)
        if isinstance(part, ast.Constant) and isinstance(part.value, str)
    ]
    assert len(words) > 100 and [each for each in words if HEDGE.search(each)] == []


def test_no_note_on_a_sample_file_hedges():
    notes = []
    for path in (oracle.DATA / "predictions").glob("*.*"):
        with suppress(InputError):
            notes += [note.replace(str(path), "") for note in certify(path).notes]
    assert len(notes) > 5 and [note for note in notes if HEDGE.search(note)] == []


def test_a_score_that_runs_the_wrong_way_is_a_fact_since_the_limit_holds_for_any_score():
    result = certify(label=[0, 1] * 100, score=[0.9, 0.1] * 100, min_recall={1: 0.9})
    assert result.guaranteed and "median score is lower" in result.notes[0] and not HEDGE.search(result.notes[0])
