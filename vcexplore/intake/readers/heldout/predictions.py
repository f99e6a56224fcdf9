"""Each held-out case's label, and the class that each model predicts for it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from vcexplore.base.errors import InputError, listed, quoted
from vcexplore.base.types import Bools, Floats, Ints
from vcexplore.core.data.cells import plain_number
from vcexplore.core.data.doubt import Doubt, Fact
from vcexplore.intake.readers.heldout.cases import CaseTable
from vcexplore.intake.readers.heldout.categories import note_lookalikes, require_present
from vcexplore.intake.readers.heldout.counts import counts_in, find_count_column, grand_total, refuse_totals
from vcexplore.intake.readers.heldout.cutoff import classify_scores
from vcexplore.intake.readers.heldout.doubts import doubt_twin_classes
from vcexplore.intake.readers.heldout.held_out import HeldOut
from vcexplore.intake.readers.heldout.matrix import COLUMNS, matrix_in
from vcexplore.intake.readers.heldout.models import FOR_REGRESSION, Model, ModelFinder, columns_of
from vcexplore.intake.readers.heldout.probabilities import ClassScores
from vcexplore.intake.readers.heldout.rows import keep_wanted_rows, keeps_every_label, leave_out_unlabelled
from vcexplore.intake.readers.heldout.slices import doubt_baseline_spelling, doubt_guessing_baseline, read_slices
from vcexplore.intake.readers.heldout.source import Cutoff, HeldOutSource
from vcexplore.intake.table.classes import Classes, classes_in
from vcexplore.intake.table.labels import refuse_a_summary
from vcexplore.intake.table.names import says_prediction, says_result, says_wrong
from vcexplore.intake.table.table import Table

_RIGHT = ("1", "true", "yes", "correct", "right", "pass", "c")
_WRONG = ("0", "false", "no", "incorrect", "wrong", "fail", "i")
_MOST_FRACTIONAL_CLASSES = 100
_SAMPLE_ROWS = 1000
_ONLY_RESULTS = "it takes the place of labels and predictions"
#: Arguments that rule each other out, and why.
_CLASHES = (
    *(("correct", other, _ONLY_RESULTS) for other in ("prediction", "label_file")),
    ("group", "count", "it needs a row for each case"),
    *((other, "cutoff", "the predictions then come from `score`") for other in ("prediction", "correct")),
)
_NOT_FOR_A_MATRIX = ("prediction", "correct", "count", "score", "group", "where", "drop", "label_file", "by")


@dataclass(frozen=True)
class Predictions:
    """The held-out labels and each model's predictions, coded by class."""

    cases: HeldOut
    #: The name of the column of labels. None if the file only says which cases are right; it then has no classes.
    label: str | None
    classes: list[str]
    #: Each row's index in `classes`.
    labels: Ints
    #: Each model's predictions. A prediction that is no label has the index len(classes).
    #: With `scores`, there may be none.
    models: dict[str, Ints]
    #: The cases that each row stands for, if not one. Such rows have no groups.
    counts: Ints | None = None
    #: The column that `score` names.
    scores: Floats | None = None
    #: The one of `models` that the others are to be compared with.
    baseline: str | None = None
    #: How the first of `models` was made from `scores`, if it was.
    cutoff: Cutoff | None = None
    #: The name of the column of `scores`.
    score: str | None = None

    def wrong(self, model: str) -> Bools:
        """Return a mask of the rows that a model gets wrong."""
        return np.not_equal(self.models[model], self.labels)

    def cases_in(self, rows: Bools) -> int:
        """Return the number of cases that those rows stand for."""
        return int(np.count_nonzero(rows) if self.counts is None else self.counts[rows].sum())


@dataclass(frozen=True)
class _Scored:
    labels: Classes
    models: dict[str, Ints]
    baseline: str | None
    cutoff: Cutoff | None = None


def predictions_in(
    source: HeldOutSource,
    baseline: Any = None,
    gated: Sequence[object] = (),
    *,
    compares: bool = False,
    gates_on_baseline: bool = True,
) -> Predictions:
    """Return the labels and each model's predictions.

    `baseline` names one more model, which need not be among those of `prediction` or `correct`, or holds its
    predictions. `gated` has the classes that requirements name, as the user typed them. If the caller `compares`, it
    needs two models. Unless it `gates_on_baseline`, the baseline may be one that only guesses.
    """
    cases = _open_cases(source, baseline)
    baseline = cases.named.get("baseline", baseline)
    score_index, count_index = cases.column("score"), cases.column("count")
    if "correct" in cases.named:
        cases.columns("correct")
    cases.find_labels(required="correct" not in cases.named)
    if "prediction" in cases.named:
        # It may also name class probabilities, which are found only once the classes are known.
        with suppress(InputError):
            named = cases.table.find_all("prediction", cases.named["prediction"])
            cases.roles = dict.fromkeys(named, "prediction") | cases.roles
    cases.find_slices()
    keep_wanted_rows(cases)
    leave_out_unlabelled(cases)

    def score() -> _Scored:
        if "correct" in cases.named:
            return _read_results(cases, baseline)
        return _read_predictions(cases, baseline, gated, compares=compares)

    counts = None if count_index is None else _read_counts(cases, count_index)
    scored = score()
    columns = [scored.labels.codes, *scored.models.values()]
    if count_index is None and cases.slice_index is not None:
        columns.append(read_slices(cases.table, cases.slice_index).codes)
    if count_index is None and (count_index := find_count_column(cases, columns, len(scored.labels.names))) is not None:
        cases.assign("count", [count_index])
        if len(counts := _read_counts(cases, count_index)) < len(scored.labels.codes):
            scored = score()
    if counts is not None and not cases.is_matrix:
        others = [
            index for index in range(cases.table.width) if cases.roles.get(index) in ("label", "prediction", "correct")
        ]
        refuse_totals(cases.table, others, counts)
        sliced = [] if cases.slice_index is None else [cases.slice_index]
        refuse_totals(cases.table, [*others, *sliced, *cases.unexplained], counts)
    if counts is not None and cases.labels and scored.models and not keeps_every_label(source.ignore_label):
        cases.doubts += grand_total(scored.labels, next(iter(scored.models.values())), counts)
    if source.prediction is None and source.correct is None and source.cutoff is None:
        _note_unused_columns(cases)
    cases.doubts += _doubt_gated_classes(cases, scored.labels.names, gated)
    if scored.baseline and scored.baseline in cases.table.names and scored.labels.names and cases.checks_labels:
        index, predictions = cases.table.names.index(scored.baseline), scored.models[scored.baseline]
        cases.doubts += doubt_baseline_spelling(cases.table, index, scored.labels.names, predictions)
    if scored.baseline and gates_on_baseline:
        cases.doubts += doubt_guessing_baseline(
            scored.baseline, scored.labels.codes, scored.models[scored.baseline], counts
        )
    scores = None if score_index is None else cases.table.numbers(score_index)
    predicted = next(iter(scored.models.values()), None)
    errors = None if predicted is None else (predicted != scored.labels.codes).astype(np.float64)
    if errors is not None and not scored.labels.names and cases.labels:
        # Beside right and wrong, the file also has labels. An error predicts some other class.
        codes, names = cases.label_classes(literal=True)
        predicted = np.where(errors, len(names) + 1, np.where(codes < 0, len(names), codes))
    return Predictions(
        cases.held_out(errors, predicted, counts),
        _label_name(*cases.labels) if cases.labels and scored.labels.names else None,
        scored.labels.names,
        scored.labels.codes,
        scored.models,
        counts,
        scores,
        scored.baseline,
        scored.cutoff,
        None if score_index is None else cases.table.names[score_index],
    )


def _open_cases(source: HeldOutSource, baseline: Any) -> CaseTable:
    """Check that the arguments agree, and open the table. A confusion matrix becomes counted rows."""
    for argument, other, reason in _CLASHES:
        if getattr(source, argument) is not None and getattr(source, other) is not None:
            raise InputError(f"`{argument}` cannot be used with `{other}`: {reason}")
    if source.cutoff is not None and source.score is None:
        raise InputError("`score` is needed: the column that `cutoff` turns into classes")
    if source.file is None and source.matrix is not None:
        raise InputError("`file` is needed: the confusion matrix")
    if source.file is None and source.label is None and source.label_file is None and source.correct is None:
        raise InputError("`label` is needed: the true class of each case, or else a `file` that holds them")
    names = ("label", "prediction", "correct", "count", "score")
    arguments = {name: getattr(source, name) for name in names}
    if isinstance(baseline, str | int | np.integer):
        cases = CaseTable(source, arguments, also_expected=baseline)
    else:
        cases = CaseTable(source, arguments | {"baseline": baseline})
    may_be_matrix = source.file is not None and (source.label_file is None or source.matrix is not None)
    has_label = source.label is not None or source.correct is not None
    if may_be_matrix and (matrix := matrix_in(cases.table, source.matrix, has_label=has_label)) is not None:
        stray = [name for name in _NOT_FOR_A_MATRIX if getattr(source, name) is not None]
        if source.label is not None and cases.table.find("label", source.label) != 0:
            stray.append("label")
        if stray := stray + ([] if baseline is None else ["baseline"]):
            raise InputError(f"`{stray[0]}` cannot be used with {cases.table.name}, which is a confusion matrix")
        cases.table, cases.named = matrix.pairs, dict(zip(COLUMNS, COLUMNS, strict=True))
        cases.doubts += matrix.doubts
        cases.has_header = cases.is_matrix = True
    return cases


def _read_counts(cases: CaseTable, index: int) -> Ints:
    """Return each row's number of cases, and remove the rows that have none from the table."""
    counts = counts_in(cases.table, index)
    if not counts.all():
        cases.keep(counts > 0)
    return counts[counts > 0]


def _label_name(table: Table, index: int) -> str:
    return table.names[index] if table.header or table.width > 1 else table.name


def _read_predictions(cases: CaseTable, baseline: Any, gated: Sequence[object], *, compares: bool) -> _Scored:
    """Return the labels, and the predictions of the models that are named or certain."""
    table, labels = cases.table, _read_labels(cases)
    finder, is_named = ModelFinder(cases, labels), "prediction" in cases.named
    if "label" not in cases.named and cases.source.label_file is None:
        finder.refuse_other_labels()
    cases.roles = {
        index: argument for index, argument in cases.roles.items() if argument not in ("prediction", "rival")
    }
    cases.rivals = []
    found: list[Model] = []
    if (cutoff := cases.source.cutoff) is None:
        found = finder.named("prediction", cases.named["prediction"]) if is_named else finder.certain()
    chosen = list(found)
    standard = [] if baseline is None else finder.named("baseline", baseline)
    if len(standard) > 1:
        raise InputError(f"`baseline` must be one model, not {len(standard):,}")
    found += [model for model in standard if model not in found]
    # The score for a threshold may be one of the class probabilities.
    used = [
        index for model in found for index in columns_of(model) if index == model or cases.roles.get(index) != "score"
    ]
    cases.assign("prediction", used)
    predicted = [finder.predicted(model, is_named=is_named) for model in found]
    if is_named:
        finder.find_rivals(chosen)
    if (score := cases.column("score")) is not None:
        # A model and its score are one try.
        models_rivals, cases.rivals = cases.rivals, []
        finder.find_rival_scores(score)
        cases.rivals = max(models_rivals, cases.rivals, key=len)

    def name(model: Model) -> str:
        if isinstance(model, ClassScores):
            return model.name + "*" * (model.name in table.names)
        return "prediction" if table.width == 1 and table.header is None else table.names[model]

    models = dict(zip(map(name, found), predicted, strict=True))
    if score is not None and cutoff is not None:
        if score in found:
            raise InputError(f"`baseline` and `score` must not both be {table.column_name(score)}")
        from_scores, cutoff = classify_scores(table, score, labels, cutoff, gated)
        models = {table.names[score]: from_scores} | models
    elif not is_named:
        finder.refuse_other_results(models)
    if compares and len(models) == 1:
        finder.refuse_a_lone_model(next(iter(models)), is_named=is_named)
    return _Scored(labels, models, name(standard[0]) if standard else None, cutoff)


def _doubt_gated_classes(cases: CaseTable, classes: list[str], gated: Sequence[object]) -> list[Doubt]:
    """Return a doubt for each gated class that is also spelled in another way, since those rows would not count."""
    if not gated or keeps_every_label(cases.source.ignore_label):
        return []
    table, spellings = cases.table, list(classes)
    for index in (index for index, role in cases.roles.items() if role == "prediction"):
        if table.column(index).words is not None:
            spellings += classes_in(table, index, classes).names
    remedy = "spell each class in one way; if these are two classes, overrule this with --ignore-label none"
    return doubt_twin_classes(gated, classes, spellings, remedy)


def _note_unused_columns(cases: CaseTable) -> None:
    table, free = cases.table, [index for index in cases.free if index not in cases.index_columns]
    if names := [
        table.names[index] if table.header and table.header[index] else f"column {index + 1}" for index in free
    ]:
        table.notes.append(Fact(f"{table.name}: not taken for models: {listed(names)}; --prediction overrules that."))


def _read_labels(cases: CaseTable) -> Classes:
    """Return the labels coded by class, and refuse any that are missing or are measurements."""
    assert cases.labels is not None
    table, index = cases.labels
    _refuse_measurements(table, index)
    is_literal = keeps_every_label(cases.source.ignore_label) or cases.is_matrix
    codes, classes = cases.label_classes(literal=is_literal)
    remedy = "fill it in, or leave such rows out with `ignore_label`"
    if (codes < 0).any() and (word := _first_missing_word(cases, codes)):
        remedy += f" {quoted(word)}; if that is a class, give `ignore_label` none"
    else:
        remedy += " ''"
    require_present(table, index, codes < 0, "the label is missing", remedy)
    refuse_a_summary(table, codes)
    note_lookalikes(table, index, classes, "classes")
    odd = [position for position, name in enumerate(classes) if plain_number(name) is None]
    if 0 < 2 * len(odd) < len(classes):
        rows = table.where_all(np.isin(codes, odd))
        table.note(
            index, f"has {listed([classes[position] for position in odd])} among numbers, taken as a class: {rows}"
        )
    return Classes(codes, classes)


def _first_missing_word(cases: CaseTable, codes: Ints) -> str:
    """Return the text of the first missing label, such as NA."""
    written = cases.label_classes(literal=True)
    return [*written.names, ""][int(written.codes[(codes < 0).argmax()])]


def _refuse_measurements(table: Table, index: int) -> None:
    """Refuse labels that are many different fractions. A few that recur, such as half stars, are classes."""
    start = table.start(_SAMPLE_ROWS)
    codes, names = classes_in(start, index)
    numbers = [plain_number(name) for name in names]
    fractions = np.array([*(bool(number and number % 1) for number in numbers), False])[codes]
    if None not in numbers and fractions.any() and len(names) > min(_MOST_FRACTIONAL_CLASSES, start.rows / 2):
        row = int(fractions.argmax())
        raise table.error(
            row,
            index,
            f"{names[codes[row]]} looks like a measurement or a probability, not a class; check `label`, or, "
            + FOR_REGRESSION,
        )


def _read_results(cases: CaseTable, baseline: Any) -> _Scored:
    """Read the `correct` columns as predictions: every label is 0, and a wrong prediction is 1."""
    table, chosen = cases.table, cases.columns("correct")
    standard = None if baseline is None else table.find("baseline", baseline)
    columns = chosen if standard is None or standard in chosen else [*chosen, standard]
    cases.assign("correct", columns)
    start = table.start(_SAMPLE_ROWS)

    def has_results(index: int) -> bool:
        name = table.names[index]
        return (says_result(name) or not says_prediction(name)) and _are_results(start, index)

    cases.find_rivals(chosen, says_result, has_results)
    return _Scored(
        Classes(np.zeros(table.rows, dtype=np.int64), []),
        {table.names[column_index]: _read_wrong_cases(table, column_index) for column_index in columns},
        None if standard is None else table.names[standard],
    )


def _are_results(start: Table, index: int) -> bool:
    """Return whether a column holds nothing but words for right and wrong."""
    if (values := start.try_numbers(index)) is not None:
        return bool(np.isin(values, (0, 1)).all())
    return {name.lower() for name in classes_in(start, index).names} <= {*_RIGHT, *_WRONG}


def _read_wrong_cases(table: Table, index: int) -> Ints:
    """Return 1 for each case that a `correct` column marks as wrong, and 0 for the others."""
    codes, values = classes_in(table, index)
    require_present(
        table, index, codes < 0, "the result is missing", "dropping such rows could flatter the model, so fill them in"
    )
    is_known = np.array([value.lower() in (*_RIGHT, *_WRONG) for value in values])[codes]
    if not is_known.all():
        row = int(is_known.argmin())
        raise table.error(
            row,
            index,
            f"`correct` must be 1 or true for a case that is right, and 0 or false for one that is wrong, not "
            f"{quoted(values[codes[row]])}; certify partial credit as a `loss`",
        )
    if says_wrong(table.names[index]):
        raise InputError(
            f"`correct` must mark the cases that are right, and {table.column_name(index)} of {table.name} is named "
            "for the wrong ones; rename or invert it, or certify it as a `loss` from 0 to 1"
        )
    return np.array([value.lower() in _WRONG for value in values], dtype=np.int64)[codes]
