"""How `certify` reads the data of a model."""

from vcexplore.features.certify.certify.command import TrainingQuestion
from vcexplore.intake.readers.examples.dataset import Reading
from vcexplore.shared.inputs.data import reading_for


def certifying_reading(asked: TrainingQuestion) -> Reading:
    return reading_for(asked)._replace(certifies=True, ignore_label=asked.ignore_label)
