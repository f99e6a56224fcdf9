"""The fields for a learner and its data, which several panes share."""

from vcexplore.learning.learners.built_in import BUILT_IN
from vcexplore.report.wording.examples import examples_line
from vcexplore.shared.parameters.common import ENCODING, JOBS
from vcexplore.shared.parameters.data import DATA, EXAMPLES, MISSING
from vcexplore.shared.parameters.learner import INPUTS, MODEL, PARAM
from vcexplore.shared.result import Result
from vcexplore.tui.fields import Item, Only, Spec, Texts

#: How a file of examples is read.
READING = tuple(parameter for parameter in EXAMPLES if parameter is not DATA)
#: For `WITHOUT_FIELD`.
ALL_CORES = {JOBS.name: "the explorer uses all cores"}
ON_THIS_MACHINE = ALL_CORES | {"scheduler": "work for a cluster is long, so it belongs on the command line"}


def learner_fields(model: str, inputs: str, data: str = "") -> tuple[Item, ...]:
    """Return the fields for a model and its data, with those examples. Fields that do not apply are hidden."""
    return (
        Spec(MODEL, model),
        PARAM,
        Spec(DATA, data, if_empty="Gaussian"),
        Only(_uses_generated_inputs, Spec(INPUTS, inputs)),
        Only(reads_a_file, *READING),
    )


def reads_a_file(texts: Texts) -> bool:
    """Return whether to show the options for reading data: for a file, or if one of them is already set."""
    data = texts[DATA.name].strip()
    instructed = any(texts[parameter.name].strip() not in ("", MISSING.default) for parameter in READING)
    return bool(data) and (instructed or not data.startswith("sklearn:"))


def encoding_field(*paths: str) -> Item:
    """Return a field for the encoding, which is shown while any of the named fields holds a file."""

    def names_a_file(texts: Texts) -> bool:
        return any(texts[name].strip() and not texts[name].startswith("sklearn:") for name in paths)

    return Only(names_a_file, ENCODING)


def about_the_data(result: Result, view: str) -> list[str]:
    """Return a headline's line on what was left out of the data, which points to the notes in `view`."""
    examples = getattr(result, "examples", None)
    left_out = examples_line(examples) if examples and (examples.dropped or examples.dropped_rows) else ""
    notes = f"See the {'note' if len(result.notes) == 1 else 'notes'} under {view}." if result.notes else ""
    return [f"{left_out} {notes}".strip()] if left_out or notes else []


def _uses_generated_inputs(texts: Texts) -> bool:
    """Return whether the inputs are generated, so that their number can be chosen."""
    built_in = BUILT_IN.get(texts[MODEL.name].strip())
    return not texts[DATA.name].strip() and not (built_in and built_in.inputs)
