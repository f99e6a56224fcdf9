"""The fields of the pages of Compare that follow from the bounds' declarations."""

from collections.abc import Iterator, Mapping
from typing import Any

from vcexplore.core.bounds import BOUNDS, KINDS, Kind, bound_inputs
from vcexplore.features.bounds.compare.command import ALL, FORMULA, LIMIT_SIDE
from vcexplore.features.bounds.compare.sweep.axes import axes
from vcexplore.params.domains import Choice
from vcexplore.params.parameter import Parameter
from vcexplore.shared.catalog import all_commands
from vcexplore.shared.parameters.bounds import PUBLISHED
from vcexplore.shared.parameters.common import CAPACITY, DELTA, TEST_SIZE, TRAIN_ERRORS, TRAIN_SIZE
from vcexplore.shared.parameters.families import FAMILY_PARAMETERS
from vcexplore.tui import fields
from vcexplore.tui.fields import Item, Only, Spec

EVERY_KIND = "every kind"
KIND = Parameter(
    "bound_kind",
    Choice((*(evidence.subject for evidence in KINDS.values()), EVERY_KIND)),
    label="Bounds for",
    help="what you know about the model",
    detail="A class: you know how much the learner could choose from. Compression: the model can be rebuilt from a "
    "few training points. PAC-Bayes: it is a posterior over classifiers, and you know its distance from a prior. "
    "With every kind, leave empty what you do not know.",
    example=KINDS["class"].subject,
)
_USUAL_AXES = {"train_size": "size l", "vc_dim": "dimension h", "train_error_rate": "error r", "delta": "fail chance δ"}


def axes_by_label() -> dict[str, str]:
    """Return the name of each axis of a sweep, by the words that the chooser shows for it."""
    return {_USUAL_AXES.get(name, axis.words): name for name, axis in axes().items()}


def setting_items() -> Iterator[Item]:
    """Yield the fields that both pages have. A bound's input is shown only with the kinds of bound that take it."""
    yield from (TRAIN_SIZE, TEST_SIZE, TRAIN_ERRORS, _only_for(["class"], *fields.CAPACITY_AMOUNT))
    yield from (_only_for([kind], evidence.key) for kind, evidence in KINDS.items() if evidence.key)
    yield from (DELTA, PUBLISHED, fields.MORE, ALL, Spec(FORMULA, if_empty="the best"))
    yield from (Spec(LIMIT_SIDE, stored_as="limit_side"), KIND)
    yield _only_for(["class"], fields.CAPACITY_KIND, fields.CAPACITY_DETAILS)
    for own in bound_inputs().values():
        if all(own is not evidence.key for evidence in KINDS.values()):
            takers = [bound.kind for bound in BOUNDS.values() if own in bound.inputs]
            # A bound applies once its input is given, so these fields do not open with their examples.
            yield _only_for(takers, Spec(own, Spec(own).text_of(own.default), stored_as=_stored_name(own)))


def _stored_name(given: Parameter[Any]) -> str:
    """Return a name that keeps a user's input apart from another pane's field, or "" if there is no such field."""
    commands = all_commands().values()
    is_taken = any(other.name == given.name for command in commands for other in command.parameters)
    return f"own_{given.name}" if is_taken else ""


def _only_for(kinds: list[Kind], *items: Item) -> Only:
    """Return items that are shown only while one of these kinds of bound, or every kind, is chosen."""
    return Only({KIND.name: (*(KINDS[kind].subject for kind in kinds), EVERY_KIND)}, *items)


def kind_asked(given: Mapping[str, Any]) -> dict[str, str]:
    """Return the chooser's text and the fields to empty, if a command line has the inputs of several kinds."""
    for_a_class = {parameter.name for parameter in (*CAPACITY, *FAMILY_PARAMETERS)}
    kinds = {bound.kind for bound in BOUNDS.values() if any(own.name in given for own in bound.inputs)}
    if len(kinds | ({"class"} if for_a_class & given.keys() else set())) < 2:
        return {}
    unasked = [evidence.key.name for evidence in KINDS.values() if evidence.key and evidence.key.name not in given]
    return {KIND.name: EVERY_KIND} | dict.fromkeys(unasked, "")
