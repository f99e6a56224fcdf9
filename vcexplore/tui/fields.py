"""The declarations that forms are built from. A field gets its label, help, choices and check from its `Parameter`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from vcexplore.intake.text import Text
from vcexplore.params.domains import Choice
from vcexplore.params.parameter import Parameter
from vcexplore.shared.command import capitalised
from vcexplore.shared.parameters import common as shared
from vcexplore.shared.parameters.confidence import CONFIDENCE, FailChance
from vcexplore.shared.parameters.families import FAMILY, FAMILY_SIZES, families_with
from vcexplore.tui.confidence import confidence_text
from vcexplore.tui.typed_rows import match_header

#: The text of each field, by its name.
Texts = Mapping[str, str]
_ROOM_FOR_PLACEHOLDER = 14


@dataclass(frozen=True)
class Spec:
    """The declaration of a field: a parameter, and how it is shown. A form may list a bare `Parameter` instead."""

    parameter: Parameter[Any]
    #: The text to open with, if not the parameter's example or default.
    opens_with: str | None = None
    #: What an empty field means, if not what the parameter says.
    if_empty: str | None = None
    #: Fields of the same name share their value between panes. This keeps one apart from its parameter's name.
    stored_as: str = ""
    #: For a switch: the words for off and on.
    states: tuple[str, str] = ("no", "yes")
    #: It holds the rows of a file. A path in a later field for the same parameter takes their place.
    rows: bool = False

    @property
    def name(self) -> str:
        """The name under which the field's text is shared and stored."""
        return self.stored_as or self.parameter.name

    @property
    def is_confidence(self) -> bool:
        """Whether it stores a δ, which the field shows and takes as the confidence 1 − δ."""
        return isinstance(self.parameter.domain, FailChance)

    @property
    def label(self) -> str:
        return label_of(CONFIDENCE if self.is_confidence else self.parameter)

    def shown(self, text: str) -> str:
        """Return a stored text as the field shows it."""
        return confidence_text(text) if self.is_confidence else text

    @property
    def example(self) -> str:
        """The text that the field has until the user changes it."""
        parameter = self.parameter
        if self.opens_with is not None:
            return self.opens_with
        return self.text_of(parameter.default if parameter.example is None else parameter.example)

    @property
    def placeholder(self) -> str:
        """The faint text of an empty field, which says what leaving it empty means."""
        if self.if_empty is not None:
            return self.if_empty
        usual = self.parameter.default_text
        if len(usual) > _ROOM_FOR_PLACEHOLDER:
            return "automatic"
        return usual or ("" if self.example else "none")

    @property
    def is_needed(self) -> bool:
        """Whether the field must be filled for there to be an answer."""
        return self.rows or not (self.placeholder or self.parameter.is_switch)

    @property
    def choices(self) -> tuple[str, ...]:
        """The choices, or none for a text field. An optional choice has the empty text first."""
        domain = self.parameter.domain
        if self.parameter.is_switch:
            return self.states
        if not isinstance(domain, Choice):
            return ()
        return domain.suggestions if self.example else ("", *domain.suggestions)

    @property
    def help(self) -> str:
        if self.is_confidence:
            return f"The chance 1 − δ that the answer holds, such as 99% or 1 - 1e-9. {self.parameter.detail}"
        return f"{capitalised(self.parameter.brief or self.label)}. {self.parameter.detail}".strip()

    def text_of(self, value: object) -> str:
        """Return the text that stands for an argument's value in the field."""
        if self.parameter.is_switch:
            return self.states[bool(value)]
        if isinstance(value, list | tuple):
            return ("; " if self.parameter.repeatable else ",").join(map(str, value))
        return "" if value is None else str(value)

    def argument(self, text: str) -> Any:
        """Return the argument that the field's text stands for."""
        if self.rows:
            return Text("rows", match_header(text, self.placeholder))
        if self.parameter.is_switch:
            return text == self.states[True]
        if self.parameter.repeatable:
            return [part.strip() for part in text.split(";") if part.strip()]
        return text.strip()


class Buttons:
    """A row of buttons in a form, by the names of their actions."""

    def __init__(self, *actions: str) -> None:
        self.actions = actions


class Only:
    """Items that are shown, and whose values count, only while a condition holds.

    The condition gives the wanted choices of other fields, as in `{"world": ("best-of", "needles")}`, or else is a
    function of all the fields' texts. With the first kind, setting one of the items also sets those choices.
    """

    def __init__(self, condition: Mapping[str, str | tuple[str, ...]] | Callable[[Texts], bool], *items: "Item"):
        self.items = items
        self._test = condition if callable(condition) else None
        wanted = {} if callable(condition) else condition
        self.choices = {name: (texts,) if isinstance(texts, str) else texts for name, texts in wanted.items()}

    def holds(self, texts: Texts) -> bool:
        """Return whether the condition is true of the fields' texts."""
        chosen = all(texts[name] in wanted for name, wanted in self.choices.items())
        return chosen and (self._test is None or self._test(texts))


def filled(name: str) -> Callable[[Texts], bool]:
    """Return a condition for `Only` that is true while the named field is not blank."""
    return lambda texts: bool(texts[name].strip())


#: In a form, all that follows it is folded away until it is opened.
MORE = "More"
#: Text is a heading.
Item = Parameter[Any] | Spec | Buttons | Only | str


class Action(NamedTuple):
    """Something that a pane can do, for its buttons and the palette. The method `action_<name>` does it."""

    name: str
    title: str
    about: str


def label_of(parameter: Parameter[Any]) -> str:
    """Return a parameter's label, or its name in words if it has none."""
    return parameter.label or capitalised(parameter.name.replace("_", " "))


BY_DIMENSION, BY_FAMILY, BY_TRIED, BY_CARD = "VC dimension", "model family", "models tried", "error vectors"
CAPACITY_KIND = Parameter(
    "capacity_kind",
    Choice((BY_DIMENSION, BY_FAMILY, BY_TRIED, BY_CARD)),
    label="Capacity by",
    help="how you say how much the learner can choose from",
    detail="The more classifiers a learner can choose from, the likelier it is that one of them does well on the "
    "training points by luck. Give its VC dimension, its family (such as trees), the number of fixed models "
    "that you tried, or the number of error vectors that it can reach. With none given, an answer holds only for one "
    "classifier fixed in advance.",
    example=BY_DIMENSION,
)
_BY_DIMENSION = {CAPACITY_KIND.name: BY_DIMENSION}
#: The one field of the kind of capacity that is chosen.
CAPACITY_AMOUNT: tuple[Item, ...] = (
    Only(_BY_DIMENSION, Spec(shared.VC_DIM, if_empty="none")),
    Only({CAPACITY_KIND.name: BY_FAMILY}, Spec(FAMILY, FAMILY.domain.suggestions[0])),
    Only({CAPACITY_KIND.name: BY_TRIED}, Spec(shared.TRIED, "100", if_empty="none")),
    Only({CAPACITY_KIND.name: BY_CARD}, Spec(shared.CARD, "1000", if_empty="none")),
)
#: What few need to change about a VC dimension, and the sizes of a family. They follow the kind, under `MORE`.
CAPACITY_DETAILS = Only(
    {},
    Only(_BY_DIMENSION, Spec(shared.ESTIMATED, states=("proved", "estimated")), shared.GROWTH_BOUND),
    Only({CAPACITY_KIND.name: BY_FAMILY}, *(Only({FAMILY.name: families_with(size)}, size) for size in FAMILY_SIZES)),
)
CAPACITY: tuple[Item, ...] = (CAPACITY_KIND, *CAPACITY_AMOUNT, CAPACITY_DETAILS)
