"""The fields that name a learner and its examples, as several pages have them."""

from vcexplore.learning.learners.built_in import BUILT_IN
from vcexplore.report.wording.examples import examples_line
from vcexplore.shared.inputs.data import find_bundled
from vcexplore.shared.parameters.common import ENCODING, JOBS
from vcexplore.shared.parameters.data import DATA, EXAMPLES, LABEL, MISSING
from vcexplore.shared.parameters.learner import INPUTS, MODEL, PARAM
from vcexplore.shared.result import Result
from vcexplore.tui.fields import Item, Only, Spec, Texts

#: The options for reading a file of examples.
READING = tuple(parameter for parameter in EXAMPLES if parameter is not DATA)
#: For `WITHOUT_FIELD`.
ALL_CORES = {JOBS.name: "the explorer uses all cores"}
ON_THIS_MACHINE = ALL_CORES | {"scheduler": "work for a cluster is long, so it belongs on the command line"}


def reads_a_file(texts: Texts) -> bool:
    """Return whether to show the options for reading `data`: if it is a file, or if one of them is set already."""
    is_set = any(texts[parameter.name].strip() not in ("", MISSING.default) for parameter in READING)
    return _names_a_file(texts[DATA.name]) or (is_set and bool(texts[DATA.name].strip()))


#: The one option that most files need, and the others, which belong under `MORE`.
LABEL_FIELD = Only(reads_a_file, LABEL)
FILE_OPTIONS = Only(reads_a_file, *(parameter for parameter in READING if parameter is not LABEL))


def learner_fields(model: str, inputs: str, data: str = "") -> tuple[Item, ...]:
    """Return the fields for a model and its examples, of which at most four show. Add `FILE_OPTIONS` under `MORE`."""
    return (
        Spec(MODEL, model),
        PARAM,
        Spec(DATA, data, if_empty="Gaussian"),
        Only(_takes_gaussian_inputs, Spec(INPUTS, inputs)),
        LABEL_FIELD,
    )


def encoding_field(*paths: str) -> Item:
    """Return the field for the encoding, which shows while any of these fields names a file."""
    return Only(lambda texts: any(_names_a_file(texts[name]) for name in paths), ENCODING)


def about_the_data(result: Result, view: str) -> list[str]:
    """Return a line for the headline that names what was left out of the data, and points to the notes in a view."""
    examples = getattr(result, "examples", None)
    left_out = examples_line(examples) if examples and (examples.dropped or examples.dropped_rows) else ""
    notes = f"See the {'note' if len(result.notes) == 1 else 'notes'} under {view}." if result.notes else ""
    return [f"{left_out} {notes}".strip()] if left_out or notes else []


def _names_a_file(text: str) -> bool:
    return bool(text.strip()) and find_bundled(text.strip()) is None


def _takes_gaussian_inputs(texts: Texts) -> bool:
    built_in = BUILT_IN.get(texts[MODEL.name].strip())
    return not texts[DATA.name].strip() and not (built_in and built_in.inputs)
