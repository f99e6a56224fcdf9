"""The doubts of a certificate for a model on data, less those that `assume` settles."""

from dataclasses import replace

from vcexplore.base.types import Ints
from vcexplore.core.data.dataset import Dataset
from vcexplore.core.data.doubt import Doubt
from vcexplore.features.certify.certify.trained.question import TrainingQuestion
from vcexplore.intake.readers.heldout.doubts import doubt_twin_classes
from vcexplore.intake.readers.heldout.rows import keeps_every_label
from vcexplore.shared.inputs.data import find_dependent_rows


def doubts_of_data(dataset: Dataset, kinds: Ints, question: TrainingQuestion) -> list[Doubt]:
    """Return what the data show against a guarantee. `kinds` are the `row_kinds` of their `case_features`."""
    doubts = [*dataset.doubts, *_doubt_gated_classes(dataset, question)]
    if "independent" in question.assume:
        return doubts
    overruling = "if every row is a separate, independent case, give --assume independent"
    return doubts + [
        replace(each, remedy=f"{each.remedy}; {overruling}") for each in find_dependent_rows(dataset, kinds)
    ]


def doubts_of_batches(is_row_by_row: bool, question: TrainingQuestion) -> list[Doubt]:
    """Return a doubt if the model's answers depend on the batch, so that its errors are not independent."""
    if is_row_by_row or "random" in question.assume:
        return []
    remedy = (
        "let it classify each row alone, scaled by its training rows and not by the batch; if it only answers at "
        "random, give --assume random"
    )
    return [Doubt("the model's answer for a row changes with the rows beside it", remedy)]


def _doubt_gated_classes(dataset: Dataset, question: TrainingQuestion) -> list[Doubt]:
    if keeps_every_label(question.reading.ignore_label):
        return []
    remedy = "spell each class in one way; if they are two classes, give --ignore-label none"
    return doubt_twin_classes(question.gate.classes, dataset.classes, dataset.classes, remedy)
