"""Which columns are models, and the class that each model predicts for each case.

A model is named by the user, or is certain: its name says so, or nothing else in the table is unexplained.
"""

from typing import Any

import numpy as np

from vcexplore.base.errors import InputError, UnclearColumns, listed, quoted
from vcexplore.base.types import Ints
from vcexplore.core.data.cells import plain_number
from vcexplore.intake.readers.heldout.cases import CaseTable
from vcexplore.intake.readers.heldout.categories import require_present
from vcexplore.intake.readers.heldout.probabilities import ClassScores, class_scores_in, is_one_hot, predict_likeliest
from vcexplore.intake.table.classes import Classes, classes_in
from vcexplore.intake.table.names import (
    is_truth_name,
    names_learner,
    role_of,
    says_model,
    says_prediction,
    says_result,
    says_score,
    says_truth,
    says_wrong,
)
from vcexplore.intake.table.table import Table

#: A column of predicted classes, or a column for each class.
Model = int | ClassScores

_AS_NUMBER = {"False": "0", "True": "1"}
_AS_TRUTH = {number: truth for truth, number in _AS_NUMBER.items()}
_YES_OR_NO = {"0", "1", "false", "true", "no", "yes", "n", "y"}
_SAMPLE_ROWS = 1000
_FEW_CLASSES, _LEAST_CORRELATION = 20, 0.3
FOR_REGRESSION = "for regression, give a column of each case's error as `loss`, with `loss_range`"
_NAME_THEM = "; if it holds no predictions, name the columns that do with `prediction`"


class ModelFinder:
    """Finds the columns that hold models' predictions, by their names and their first rows."""

    def __init__(self, cases: CaseTable, labels: Classes) -> None:
        self.cases, self.table, self.labels = cases, cases.table, labels
        self.start = self.table.start(_SAMPLE_ROWS + 2 * len(labels.names))
        self._classes = {*labels.names, *map(plain_number, labels.names)} - {None}
        if self._classes & {"True", "False", 0, 1} == self._classes - {"0", "1"}:
            self._classes |= {"True", "False", "0", "1", 0.0, 1.0}
        self._numbers = [name for name in self._classes if isinstance(name, float)]
        self._header = cases.header_of

    def named(self, argument: str, wanted: Any) -> list[Model]:
        """Return the models that an argument names: by column, or by the common part of their class columns' names."""
        try:
            columns = self.table.find_all(argument, wanted)
        except InputError:
            sets = {each.name: each for each in self._class_scores(self._unused())}
            items = (
                [part.strip() for part in wanted.split(",")] if isinstance(wanted, str) else np.ravel(wanted).tolist()
            )
            if sets.keys().isdisjoint(items):
                raise
            return [sets[item] if item in sets else self.table.find(argument, item) for item in items]
        if not columns:
            raise InputError(f"`{argument}` must be {self.table.choices}")
        found = self._class_scores(columns)
        taken = {index for each in found for index in columns_of(each)}
        models: list[Model] = [*(index for index in columns if index not in taken), *found]
        position = {index: position for position, index in enumerate(columns)}
        return sorted(models, key=lambda model: position[columns_of(model)[0]])

    def certain(self) -> list[Model]:
        """Return the models of a table in which the user named none, or refuse if that would take a guess."""
        sets = self._class_scores(self._unused())
        in_sets = {index for each in sets for index in columns_of(each)}
        rest = [
            index for index in self.cases.unexplained if index not in in_sets and not says_result(self._header(index))
        ]
        with_classes = [index for index in rest if self._has_classes(index)]
        if named := [index for index in with_classes if says_prediction(self._header(index))]:
            return [*named]
        named_sets = [each for each in sets if _names_scores(each)]
        if not with_classes and (named_sets or (sets and not rest)):
            return [*(named_sets or sets)]
        # Reading a column that is named as predictions, but lacks the classes, tells what is wrong with it.
        if named := [index for index in rest if says_prediction(self._header(index)) and not self._is_score(index)]:
            return [*named]
        plain = [index for index in with_classes if not self._says_otherwise(index) and not self._is_copy(index)]
        if with_classes and all(says_model(self._header(index)) for index in with_classes):
            return [*with_classes]
        # A loss, like a score, shows that there is a model, but not that it is one of these columns.
        has_losses = any(says_result(self._header(index)) and not self._is_binary(index) for index in self.cases.free)
        if len(with_classes) == 1 and any(self._is_likeliest(with_classes[0], each) for each in named_sets):
            return [*with_classes]
        if rest and plain == rest and not sets and not has_losses and not self._may_be_input(plain):
            self._refuse_one_hot(plain)
            return [*plain]
        if self.cases.source.score is not None:
            return []
        if not with_classes and (len(rest) == 1 or (rest and all(says_model(self._header(index)) for index in rest))):
            return [*rest]
        raise self._unclear(with_classes, sets)

    def find_rivals(self, chosen: list[Model]) -> None:
        """Find the other models in the table, of the same form as the chosen ones."""
        if columns := [model for model in chosen if isinstance(model, int)]:
            sets = self._class_scores(self.cases.free)
            in_sets = {index for each in sets for index in columns_of(each)}

            def has_predictions(index: int) -> bool:
                return index not in in_sets and not says_result(self._header(index)) and self._has_classes(index)

            self.cases.find_rivals(columns, says_prediction, has_predictions)
        else:
            self.cases.rivals += [each.name for each in self._class_scores(self.cases.free)]

    def find_rival_scores(self, chosen: int) -> None:
        """Find the other models' scores. The probabilities that one model gives the classes count once."""
        sets = self._class_scores(self._unused())
        extra = {index for each in sets for index in columns_of(each)[0 if chosen in columns_of(each) else 1 :]}

        def has_scores(index: int) -> bool:
            is_alike = self._is_number(index) and (self._is_score(index) or not self._is_score(chosen))
            return index not in extra and is_alike and not self._has_classes(index)

        self.cases.find_rivals([chosen], says_score, has_scores)

    def refuse_other_results(self, models: dict[str, Ints]) -> None:
        """Refuse models that the user did not name, if a column of right and wrong agrees with none of them."""
        for index in self.cases.unexplained if models else ():
            name = self.table.names[index]
            if not (says_result(name) and self._is_binary(index)):
                continue
            wrong = (classes_in(self.table, index).codes == 1) == says_wrong(name)
            if not any(np.array_equal(wrong, codes != self.labels.codes) for codes in models.values()):
                raise UnclearColumns(
                    f"{self.table.name}: {name} disagrees with {listed(list(models))} on which cases are right. Name "
                    "the model's column with `prediction`, or its results with `correct`",
                    [{"correct": name}] * (not says_wrong(name)) + [{"prediction": ",".join(models)}],
                )

    def refuse_other_labels(self) -> None:
        """Refuse labels that were found by their name, if another column is named for the truth and differs."""
        assert self.cases.labels is not None
        for index in self.cases.unexplained:
            if says_truth(self._header(index)) and self._has_classes(index) and not self._is_copy(index):
                names = [self.table.names[each] for each in (index, self.cases.labels[1])]
                message = f"`label` must say which is meant in {self.table.name}: {' or '.join(names)}"
                raise UnclearColumns(message, [{"label": name} for name in names])

    def predicted(self, model: Model, *, is_named: bool) -> Ints:
        """Return the class that a model predicts for each case. `is_named` says whether the user named it."""
        if isinstance(model, int):
            advice = "" if is_named else _NAME_THEM
            self._refuse_quantities(model)
            _refuse_scores(self.start, model, self.labels.names, advice)
            return read_predicted_codes(self.table, model, self.labels.names, advice)
        predicted = predict_likeliest(self.table, model, self.labels)
        if not is_named and not _names_scores(model) and np.array_equal(predicted, self.labels.codes):
            raise InputError(
                f"{self.table.name}: {listed([self.table.names[index] for index in model.columns])} give the label in "
                "every row, as a copy of the labels does; name the columns of predictions with `prediction`"
            )
        return predicted

    def refuse_a_lone_model(self, name: str, *, is_named: bool) -> None:
        """Refuse to compare one model, and offer the other columns that have the classes, if there are any."""
        others = [self.table.names[index] for index in self.cases.unexplained if self._has_classes(index)]
        if others := [*self.cases.rivals, *others]:
            ways = [] if is_named else [{"prediction": ",".join([name, *others])}]
            raise UnclearColumns(
                f"{self.table.name}: only {name} is named as a model, and a comparison needs two. Name the others too "
                f"with `prediction`, or one as `baseline`; the labels' classes are also in {listed(others)}",
                [*ways, {"baseline": others[-1]}],
            )

    def _refuse_quantities(self, index: int) -> None:
        """Refuse many numeric classes, if they are no codes from 0 or 1 and the predictions mostly come near them."""
        names, guesses = self.labels.names, self.start.try_numbers(index)
        if guesses is None or len(names) <= _FEW_CLASSES or not self.cases.checks_labels:
            return
        numbers = np.array([plain_number(name) for name in names], dtype=np.float64)
        truths = numbers[self.labels.codes[: len(guesses)]]
        missed = np.isfinite(guesses) & (guesses != truths)
        are_codes = numbers[0] in (0, 1) and (np.diff(numbers) == 1).all()
        if are_codes or np.isnan(numbers).any() or 2 * missed.sum() <= len(guesses):
            return
        with np.errstate(all="ignore"):
            are_near = np.corrcoef(truths[missed], guesses[missed])[0, 1] > _LEAST_CORRELATION
        if are_near:
            raise InputError(
                f"{self.table.name}: the labels are {len(names):,} numbers that {self.table.column_name(index)} comes "
                f"near, so they look like a quantity; {FOR_REGRESSION}. If they are classes, give `ignore_label` none"
            )

    def _unclear(self, with_classes: list[int], sets: list[ClassScores]) -> InputError:
        """Return the refusal of a table whose models are not certain, with the likely ways to name them."""
        table, labels = self.table, self.cases.labels
        assert labels is not None
        copies = [index for index in with_classes if self._is_copy(index)]
        likely = [index for index in with_classes if index not in copies]
        # Predictions are usually added to the right of the labels, so a "label" in that position can be one.
        later = [index for index in likely if labels[0] is not table or index > labels[1]]
        ways = [{"prediction": ",".join(table.names[index] for index in later or likely)}] if likely else []
        if likely and not later and "label" not in self.cases.named:
            label, other = table.names[labels[1]], table.names[likely[-1]]
            ways = [{"label": other, "prediction": label}, {"label": label, "prediction": other}]
        ways += [{"prediction": ",".join(table.names[index] for index in each.columns)} for each in sets[:1]]
        ways = [{"correct": name} for name in self.cases.results[:1]] + ways
        found = ["has no column of predictions beside the labels"] if not with_classes else []
        if likely:
            names = listed([table.names[index] for index in likely])
            found.append(f"has the labels' classes in {names}, but no column that is named as predictions")
        if copies:
            found.append(f"has a copy of the labels in {listed([table.names[index] for index in copies])}")
        told = ", or ".join(" ".join(f"`{name}` {value}" for name, value in way.items()) for way in ways)
        advice = f"Name the model's column, as with {told}" if ways else "Name the model's column with `prediction`"
        if not ways and any(says_score(name) for name in table.names):
            advice += ", or give certify its scores with `score`"
        advice += "".join(f". {sentence}" for sentence in self.cases.advice_on_losses if not ways)
        return UnclearColumns(table.refusal(f"{table.name} {', and '.join(found)}. {advice}").args[0], ways)

    def _refuse_one_hot(self, columns: list[int]) -> None:
        if len(columns) == len(self.labels.names) > 1 and is_one_hot(self.start, columns):
            names = listed([self.table.names[index] for index in columns])
            raise InputError(
                f"{self.table.name}: the columns {names} have exactly one 1 "
                "in each row, like one prediction in one-hot form; name each by its class, or if they are separate "
                "models, name them with `prediction`"
            )

    def _says_otherwise(self, index: int) -> bool:
        """Return whether a column is named for scores or for the truth. Beside a file of labels, `label` is neither."""
        name = self._header(index)
        return says_score(name) or (says_truth(name) and not (self.cases.source.label_file and is_truth_name(name)))

    def _may_be_input(self, columns: list[int]) -> bool:
        """Return whether a lone column of yes and no may be an input, such as smoker, and no model."""
        classes = {name.lower() for name in self.labels.names}
        is_alone = len(columns) == 1 and self.cases.has_header and self.cases.source.label_file is None
        return is_alone and classes <= _YES_OR_NO and not names_learner(self._header(columns[0]))

    def _is_likeliest(self, index: int, scores: ClassScores) -> bool:
        """Return whether a column has the class with the highest score in each of the first rows."""
        highest = np.array([self.start.column(column).values for column in scores.columns]).argmax(axis=0)
        codes, names = classes_in(self.start, index, self.labels.names)
        is_same = np.array([*names, ""])[codes] == np.array(self.labels.names)[highest]
        return bool(is_same.all()) and not self._is_copy(index)

    def _is_copy(self, index: int) -> bool:
        """Return whether a column equals the labels in every row, if need be with True for 1."""
        codes, names = classes_in(self.table, index, self.labels.names)
        own, theirs = ([_AS_NUMBER.get(name.title(), name) for name in each] for each in (names, self.labels.names))
        return own == theirs and np.array_equal(codes, self.labels.codes)

    def _unused(self) -> list[int]:
        """Return the columns that may hold class probabilities, among them the one that `score` names."""
        return [
            index for index in range(self.table.width) if self.cases.roles.get(index) in (None, "score", "prediction")
        ]

    def _class_scores(self, columns: list[int]) -> list[ClassScores]:
        """Return the sets of class probabilities or scores among these columns."""
        classes, plain = self.labels.names, [index for index in columns if role_of(self._header(index)) is None]
        if self.cases.has_header:
            names = {
                index: self._header(index)
                for index in columns
                if self._header(index) in classes or not role_of(self._header(index))
            }
        else:
            names = {index: str(position) for position, index in enumerate(plain)}
        return class_scores_in(
            self.start, {index: name for index, name in names.items() if self._is_number(index)}, classes
        )

    def _is_binary(self, index: int) -> bool:
        """Return whether a column holds both 0 and 1, or both False and True, and nothing else."""
        values = self.start.try_numbers(index)
        is_possible = values is None or bool(np.isin(values, (0, 1)).all())
        return is_possible and classes_in(self.table, index).names in (["0", "1"], ["False", "True"])

    def _is_number(self, index: int) -> bool:
        return self.start.try_numbers(index) is not None

    def _is_score(self, index: int) -> bool:
        """Return whether the user named a score, and this column holds fractions as scores do."""
        values = self.start.try_numbers(index)
        return self.cases.source.score is not None and values is not None and bool((values > np.floor(values)).any())

    def _has_classes(self, index: int) -> bool:
        """Return whether most of a column's values are among the labels' classes."""
        if (values := self.start.try_numbers(index)) is not None:
            present = values[~np.isnan(values)]
            return 2 * int(np.isin(present, self._numbers).sum()) >= len(present) > 0
        for table in (self.start, self.table):
            codes, names = classes_in(table, index)
            known = np.array([*(not self._classes.isdisjoint((name, plain_number(name))) for name in names), False])
            if 2 * np.count_nonzero(known[codes]) >= np.count_nonzero(codes >= 0) > 0:
                return True
            # A sorted file may begin with the rows on which a model abstains.
            if len(names) > len(self.labels.names) + 1:
                break
        return False


def _names_scores(scores: ClassScores) -> bool:
    """Return whether the columns' names, such as p_cat or logit_0, say that they are a model's."""
    return scores.name.lower() == "p" or says_prediction(scores.name) or says_score(scores.name)


def columns_of(model: Model) -> list[int]:
    """Return all the columns that belong to a model."""
    return [*model.columns, *model.further] if isinstance(model, ClassScores) else [model]


def read_predicted_codes(table: Table, index: int, classes: list[str], advice: str) -> Ints:
    """Return each row's prediction as an index into `classes`, or len(classes) if no label has that value."""
    codes, values = classes_in(table, index, classes)
    remedy = "dropping such rows would flatter the model, so fill them in: a word such as abstain counts as an error"
    require_present(table, index, codes < 0, "the prediction is missing", remedy + advice)
    for spelling in (_AS_NUMBER, _AS_TRUTH):
        if spelling.keys() >= {value.title() for value in values} and set(spelling.values()) >= set(classes):
            values = [spelling[value.title()] for value in values]
            table.note(index, "was matched to the labels with True as 1 and False as 0")
    code_of = {name: index for index, name in enumerate(classes)}
    strangers = [value for value in values if value not in code_of]
    if len(strangers) == len(values):
        raise InputError(
            f"{table.name}, {table.column_name(index)}: the predictions ({listed(values)}) share no value with the "
            f"labels ({listed(classes)}); spell the classes alike in both{advice}"
        )
    predicted = codes if values == classes else np.array([code_of.get(value, len(classes)) for value in values])[codes]
    if strangers:
        rows = table.where_all(predicted == len(classes))
        table.note(index, f"has values that no label has ({listed(strangers)}), which count as errors: {rows}")
    return predicted


def _refuse_scores(table: Table, index: int, classes: list[str], advice: str) -> None:
    """Refuse a column of scores. `table` has the first rows, since a million different numbers take long to name."""
    codes, values = classes_in(table, index)
    numbers, known = [plain_number(value) for value in values], set(map(plain_number, classes)) - {None}
    strange = np.array([*(number is not None and number % 1 > 0 and number not in known for number in numbers), False])
    rows = strange[codes]
    # Among classes such as half stars or 3.1, one that no case has may still be predicted now and then.
    may_be_class = any(number and number % 1 for number in known) or not (known or set(values).isdisjoint(classes))
    if None not in numbers and rows.any() and (not may_be_class or 2 * rows.sum() > len(rows)):
        row = int(rows.argmax())
        advice = f"; {FOR_REGRESSION}" if len(known) > 2 else advice
        kind = "probability" if all(0 <= (number or 0) <= 1 for number in numbers) else "score"
        raise table.error(
            row,
            index,
            f"{quoted(values[codes[row]])} looks like a {kind}, not a class ({listed(classes)}). Give a column for "
            f"each class; or give it to certify as `score`, with a `cutoff` that was fixed without these cases or to "
            f"find one{advice}",
        )
