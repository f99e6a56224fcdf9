"""The fields that name a learner and its examples, as two panes have them."""

from typing import Any

from vcexplore.learning.models import BUILT_IN
from vcexplore.tui import stepping
from vcexplore.tui.fields import Spec
from vcexplore.tui.panes.base import Pane

DATA = Spec("data", placeholder="Gaussian")
LABEL = Spec("label", placeholder="automatic")


def learner_fields(inputs: str) -> tuple[Spec, ...]:
    return (
        Spec("model", "least-squares", suggestions=tuple(BUILT_IN)),
        Spec("param", placeholder="none"),
        Spec("inputs", inputs, step=stepping.count),
        DATA,
        LABEL,
    )


def learner_arguments(pane: Pane) -> dict[str, Any]:
    """Fields that the others make idle are left out, so that nobody has to clear them."""
    given = pane.texts("model", "param", "inputs", "data", "label")
    given["param"] = [part.strip() for part in given["param"].split(";") if part.strip()]
    if given["data"] or (given["model"] in BUILT_IN and BUILT_IN[given["model"]].inputs):
        del given["inputs"]
    if not given["data"]:
        del given["label"]
    return given
