"""Classes from a score, at a cut-off that was fixed beforehand."""

import re
from collections.abc import Sequence

import numpy as np

from vcexplore.base.errors import InputError, UnclearColumns, listed, quoted
from vcexplore.base.types import Floats, Ints
from vcexplore.intake.readers.heldout.source import Cutoff
from vcexplore.intake.table.classes import Classes, find_class
from vcexplore.intake.table.names import split_words
from vcexplore.intake.table.table import Table
from vcexplore.params.numbers import written

#: Pairs of classes of which everyone takes the second for the positive one.
_NO_AND_YES = (
    *(("0", "1"), ("-1", "1"), ("false", "true"), ("no", "yes"), ("n", "y")),
    *(("neg", "pos"), ("negative", "positive")),
)
_UNCLEAR_NAME = re.compile(r"\b(not?|non|neg(ative)?|0|conf(idence)?|max)\b")
# In standard errors, how far the scores of the two classes must lie apart to show which are the higher.
_CLEAR_LEAD = 3
_LEAST_TELLING_ROWS = 20


def classify_scores(
    table: Table, index: int, labels: Classes, cutoff: Cutoff, gated: Sequence[object]
) -> tuple[Ints, Cutoff]:
    """Return the class that each row's score predicts, and the cut-off with its `positive` class filled in.

    A score equal to the cut-off is positive. `gated` has the classes that the requirements name.
    """
    classes, scores = labels.names, table.numbers(index)
    if len(classes) > 2:
        raise InputError(
            f"`cutoff` makes two classes of a score, but the labels have {len(classes):,} "
            f"({listed(classes)}); give the predicted classes as `prediction`, or each case's error as `loss`"
        )
    if cutoff.positive is None:
        positive = find_positive_class(table.names[index], scores, labels, gated)
    elif (code := find_class(cutoff.positive, classes)) is not None:
        positive = classes[code]
    else:
        raise InputError(f"`cutoff` must name a class of the labels ({listed(classes)}), not {quoted(cutoff.positive)}")
    if positive is None:
        ways = [f"{name}={written(cutoff.value)}" for name in classes]
        raise UnclearColumns(
            f"{table.name} does not show which class a high {table.names[index]} speaks for; name it in `cutoff`, "
            f"as {' or '.join(ways)}",
            [{"cutoff": way} for way in ways],
        )
    high = classes.index(positive) if positive in classes else len(classes)
    # In the column's own type, so that a float32 of 0.7 reaches the cut-off 0.7, as it does in NumPy.
    with np.errstate(over="ignore"):
        is_high = table.column(index).values >= cutoff.value
    return np.where(is_high, high, 1 - high), Cutoff(cutoff.value, positive)


def find_positive_class(name: str, scores: Floats, labels: Classes, gated: Sequence[object]) -> str | None:
    """Return the class that a high score speaks for, or None if that would be a guess.

    The score's `name` may tell, as p_fraud does; or the labels, as 0 and 1 do; or the one class that is `gated`, if
    its scores are clearly the higher. Scores that clearly say the opposite make it unknown.
    """
    classes, words = labels.names, split_words(name)

    def lead_of(positive: str) -> float:
        """Return by how many standard errors that class's scores exceed the other's."""
        own = labels.codes == (classes.index(positive) if positive in classes else -1)
        if own.all() or not own.any() or scores.min() == scores.max():
            return 0.0
        # Scaled first, so that huge scores cannot overflow.
        return float(np.corrcoef(own, scores / np.abs(scores).max())[0, 1] * np.sqrt(len(scores)))

    # A model's confidence in its own answer is at least a half, and speaks for neither class.
    if len(scores) >= _LEAST_TELLING_ROWS and scores.min() >= 0.5 and scores.max() <= 1:
        return None
    named = [each for each in classes if _names_class(words, each)]
    pair = next((pair for pair in _NO_AND_YES if {each.lower() for each in classes} <= set(pair)), None)
    if named:
        positive = max(named, key=len)
        rest = words.replace(split_words(positive), "", 1)
        is_clear = all(each in positive for each in named) and not _UNCLEAR_NAME.search(rest)
    elif pair:
        positive = next((each for each in classes if each.lower() == pair[1]), pair[1])
        is_clear = not _UNCLEAR_NAME.search(words)
    elif len(codes := {code for typed in gated if (code := find_class(typed, classes)) is not None}) == 1:
        positive = classes[codes.pop()]
        is_clear = lead_of(positive) > _CLEAR_LEAD and not _UNCLEAR_NAME.search(words)
    else:
        return None
    return positive if is_clear and lead_of(positive) > -_CLEAR_LEAD else None


def _names_class(words: str, label: str) -> bool:
    """Return whether the words of a score's name hold a class. The 2 of score_2 may number a model, but not in p_2."""
    own = re.escape(split_words(label))
    if label.isdecimal():
        return re.fullmatch(rf"((p|pred|prob\w*|logits?) )?(class )?{own}", words) is not None
    return bool(re.search(r"[^\W\d]", own)) and re.search(rf"\b{own}\b", words) is not None
