"""The page Curve: how the error falls with more rows, and what still more would buy."""

from collections.abc import Iterable

from vcexplore.features.capacity.curve.command import (
    CASES,
    CURVE,
    CURVE_COLUMNS,
    CURVE_FILE,
    CURVE_GROUP,
    CURVE_REPEATS,
    CURVE_SIZES,
    CURVE_VC_DIM,
    CURVE_WHERE,
    MEASURE_H,
    TIMES,
)
from vcexplore.features.capacity.curve.report import (
    describe_gain,
    describe_rows,
    format_gain,
    leading_forecast,
)
from vcexplore.features.capacity.curve.result import CurveResult
from vcexplore.intake.text import Text
from vcexplore.params.domains import Choice
from vcexplore.params.parameter import Parameter
from vcexplore.shared.parameters.common import DELTA, ESTIMATED, SEED
from vcexplore.shared.parameters.data import DATA
from vcexplore.shared.parameters.learner import MODEL, PARAM
from vcexplore.tui.fields import MORE, Action, Buttons, Only, Spec, Texts, filled
from vcexplore.tui.form_pane import Answer, FormPane
from vcexplore.tui.learner_fields import (
    FILE_OPTIONS,
    LABEL_FIELD,
    ON_THIS_MACHINE,
    about_the_data,
    encoding_field,
    reads_a_file,
)
from vcexplore.tui.question import Question
from vcexplore.tui.widgets.answer import BigAnswer
from vcexplore.tui.widgets.caption import Caption
from vcexplore.tui.widgets.plot import Plot
from vcexplore.tui.widgets.rows import CLEAR, clear_rows, has_no_rows
from vcexplore.tui.widgets.views import View
from vcexplore.tui.widgets.words import Words

_HERE, _ELSEWHERE = "a learner", "your errors"
_SOURCE = Parameter(
    "curve_of",
    Choice((_HERE, _ELSEWHERE)),
    label="Curve of",
    help="a learner that is trained here, or errors that you measured elsewhere",
    example=_HERE,
)
_HEADER = "size,train_error,test_error"
_ROWS = Spec(
    CURVE_FILE.but(label="Errors by size", help="a row for each size: its training error and its test error"),
    f"{_HEADER}\n",
    _HEADER,
    stored_as="curve_rows",
    rows=True,
)
_USUAL_DATA = "sklearn:digits"


def _takes_a_given_h(texts: Texts) -> bool:
    return texts[_SOURCE.name] == _ELSEWHERE or not Spec(MEASURE_H).argument(texts[MEASURE_H.name])


class CurvePane(FormPane):
    COMMAND = CURVE
    INVITATION = "Press Ctrl+R to see how the error falls with more rows, and what still more would buy."
    ABOUT = (
        "The learner is cross-validated on ever more of the rows, and the curve is continued to sizes that you do "
        "not have yet. That forecast is a heuristic. With a proved or measured h, the bounds are drawn over the gap "
        "between test and training error, to show how loose they are."
    )
    FORM = (
        _SOURCE,
        Only(
            {_SOURCE.name: _HERE},
            Spec(MODEL, "logistic"),
            PARAM,
            Spec(DATA, if_empty=_USUAL_DATA),
            LABEL_FIELD,
            MEASURE_H,
            Buttons("run", "stop"),
        ),
        Only(
            {_SOURCE.name: _ELSEWHERE},
            _ROWS,
            Buttons(CLEAR.name),
            Spec(CURVE_FILE, stored_as="curve_file"),
            Spec(CASES, stored_as="curve_cases"),
        ),
        MORE,
        TIMES,
        Only(
            _takes_a_given_h,
            Spec(CURVE_VC_DIM, stored_as="curve_vc_dim"),
            Only(filled("curve_vc_dim"), Spec(ESTIMATED, stored_as="curve_estimated", states=("proved", "estimated"))),
        ),
        DELTA,
        Only(
            {_SOURCE.name: _HERE},
            FILE_OPTIONS,
            Only(reads_a_file, Spec(CURVE_GROUP, stored_as="curve_group")),
            Spec(CURVE_SIZES, stored_as="curve_sizes"),
            Spec(CURVE_REPEATS, stored_as="curve_repeats"),
            SEED,
        ),
        Only(
            {_SOURCE.name: _ELSEWHERE},
            Spec(CURVE_COLUMNS, stored_as="curve_columns"),
            Spec(CURVE_WHERE, stored_as="curve_where"),
        ),
        encoding_field(DATA.name, "curve_file"),
    )
    ACTIONS = (
        Action("run", "Measure", "Measure the learning curve (Ctrl+R)"),
        Action("stop", "Stop", "Stop measuring (Esc)"),
        CLEAR,
    )
    WITHOUT_FIELD = ON_THIS_MACHINE

    def make_views(self) -> Iterable[View]:
        yield View(
            "curve",
            "Answer",
            "The measured errors, and the forecast with its 80% range.",
            Plot("curve"),
            Caption(
                "The forecast continues the curve as a power law, for more rows of the same kind.", classes="remark"
            ),
            needs_headline=True,
        )
        yield View(
            "gap",
            "Bounds",
            "The measured gap between test and training error, under what the bounds allow at each h that is known. "
            "They are taken at the mean training error, so they certify no model.",
            Plot("gap"),
        )
        yield View("words", "Details", "The forecasts, the measured errors, and what they mean.", Words())

    def questions(self) -> list[Question]:
        question = self.question(self.COMMAND)
        return [question.but(data=_USUAL_DATA) if question.arguments.get(DATA.name) == "" else question]

    def is_quick(self, question: Question) -> bool:
        return CURVE_FILE.name in question.arguments and not self._is_empty()

    def _is_empty(self) -> bool:
        rows = self.question(self.COMMAND).arguments.get(CURVE_FILE.name)
        return isinstance(rows, Text) and has_no_rows(rows.content, _ROWS)

    def show(self, answer: Answer | None) -> None:
        self.show_plots(answer.figures if answer else ())
        self.query(".remark").set(visible=answer is not None)
        if answer and len(answer.figures) == 1:
            needed = f"The bounds need an h: type one under {MORE}, or turn on {MEASURE_H.label}."
            self.query_one("#gap", Plot).show(None, needed)
        words = self.query_one(Words)
        words.show(answer.summary if answer else None, answer.result.notes if answer else (), tables_first=True)

    def big_answer(self) -> BigAnswer | None:
        if not isinstance(result := self.result(self.COMMAND.name), CurveResult):
            return None
        ahead = leading_forecast(result)
        gain, details = format_gain(ahead), (f"with {describe_rows(ahead)}", "a heuristic, no guarantee")
        return BigAnswer(gain if gain == "0" else f"-{gain}", f"Error {describe_gain(ahead)}", details, "measured")

    def headline(self) -> str:
        if isinstance(result := self.result(self.COMMAND.name), CurveResult):
            doubt = ["The measured curve rises, so trust the forecast less."] if result.rising else []
            subject = [f"{result.model} on {result.data}"] if result.model else []
            return "\n".join([*(doubt or subject), *about_the_data(result, "Details")])
        if self._is_empty():
            return "Type or paste a row such as 1000 4% 10% for each of three or more sizes."
        return super().headline()

    def action_clear_rows(self) -> None:
        clear_rows(self.fields[_ROWS.name])
