"""A lesson and its steps. They hold text and values only."""

from typing import NamedTuple

from vcexplore.report.model.markdown import Block, parse_markdown, with_lead


class Scene(NamedTuple):
    """What a step shows in the explorer."""

    pane: str
    view: str
    #: The field that gets the cursor. A large view shows no other.
    focus: str | None
    #: The text of each field that does not show its example.
    values: dict[str, str]
    #: The fields that take what the step before left, if it left anything.
    keep: tuple[str, ...]
    #: Whether the view has the whole window.
    large: bool
    #: Whether the page's own answer stands above a large view.
    shows_answer: bool
    #: Whether slow work, such as training, starts by itself.
    runs: bool
    #: Whether it gives rows of its own, such as measurements, which a run would take the place of.
    gives_rows: bool

    def for_print(self) -> "Scene":
        """Return the scene as a handout needs it: large, and run, since paper has no key to start it with."""
        return self._replace(large=True, runs=self.runs or not self.gives_rows)


class Step(NamedTuple):
    """One step of a lesson. All its texts but the title are Markdown, and may be empty."""

    title: str
    text: str
    change: str
    watch: str
    question: str
    answer: str
    #: None for a step that is text alone.
    scene: Scene | None

    def text_blocks(self) -> list[Block]:
        """Return the step's text."""
        return parse_markdown(self.text)

    def tasks(self, with_answer: bool) -> list[list[Block]]:
        """Return what to try, to watch and to answer, each after its bold word."""
        parts = {"Try:": self.change, "Watch:": self.watch, "Question:": self.question}
        if with_answer:
            parts["Answer:"] = self.answer
        return [with_lead(lead, parse_markdown(text)) for lead, text in parts.items() if text]


class Lesson(NamedTuple):
    title: str
    steps: tuple[Step, ...]
