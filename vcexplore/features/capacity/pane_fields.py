"""The fields that say how label-switching runs are made and kept."""

from vcexplore.features.capacity.measure.command import MAX_SIZE, RUNS, RUNS_OUT, SAME_LEARNER, SIZES
from vcexplore.shared.parameters.common import SEED
from vcexplore.tui.fields import Item, Only, Spec, filled

#: How label-switching runs are made.
MEASURING: tuple[Item, ...] = (SEED, SIZES, RUNS, Spec(MAX_SIZE, if_empty="automatic"))


def out_fields(name: str) -> tuple[Item, ...]:
    """Return the fields for the file of runs. A file holds one experiment, so each page has its own `name`."""
    return Spec(RUNS_OUT, if_empty="no file", stored_as=name), Only(filled(name), SAME_LEARNER)
