"""The state that all panes share."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from vcexplore.shared.parameters.common import CARD, PLUGIN, TABLES, VC_DIM
from vcexplore.store.files import user_path
from vcexplore.tui.fields import BY_CARD, CAPACITY_KIND, Texts

#: These are given once, on the command line, and have no fields.
FOR_THE_SESSION = (PLUGIN.name, TABLES.name)
#: Choices that stored settings and lessons may name, by field, with what has taken their place.
REPLACED_CHOICES = {("loss_bound", "betting"): "gaffke"}


@dataclass(frozen=True)
class Visit:
    """A pane that is open on values which another pane looked up, and how to undo that."""

    #: The id of the pane to go back to.
    origin: str
    #: The session's own dictionary of texts, which the visit changes in place.
    values: dict[str, str]
    #: What each of the visited pane's fields held before, or None if it had not been set.
    before: Mapping[str, str | None]

    def values_without_visit(self) -> dict[str, str]:
        """Return a copy of the values as they would be without the visit."""
        return {name: text for name, text in {**self.values, **self.before}.items() if text is not None}


@dataclass
class Session:
    """The values and arguments that all panes share."""

    #: The text of every field that has been set, by name. The others show their example.
    values: dict[str, str] = field(default_factory=dict)
    #: The values of the parameters that hold for the whole session, by name.
    arguments: dict[str, Any] = field(default_factory=dict)
    #: During a lesson, the values that the user had before it.
    put_aside: dict[str, str] | None = None
    #: What `--lesson` named.
    lesson_file: str | None = None
    visit: Visit | None = None

    @property
    def in_a_lesson(self) -> bool:
        return self.put_aside is not None

    @property
    def own_values(self) -> dict[str, str]:
        """The texts that the user set, without those of a lesson or a visit."""
        own = self.values if self.put_aside is None else self.put_aside
        return self.visit.values_without_visit() if self.visit and self.visit.values is own else own

    def begin_visit(self, origin: str, fields: Iterable[str]) -> None:
        """Remember what these fields hold, so that `end_visit` can put it back."""
        self.visit = Visit(origin, self.values, {name: self.values.get(name) for name in fields})

    def end_visit(self) -> None:
        """Put back what the visited pane's fields held, if there is a visit."""
        if self.visit is not None:
            own = self.visit.values_without_visit()
            self.visit.values.clear()
            self.visit.values.update(own)
            self.visit = None

    @property
    def tables(self) -> str | None:
        return self.arguments.get(TABLES.name)

    def files_in_use(self) -> list[tuple[str, Path]]:
        """Return what the fields of any page, or the command line, may name as a file, after words for its role.

        The table in use is left out: only Build writes tables, and it does not read one.
        """
        texts = [*self.values.values(), *self.own_values.values(), *self.arguments.get(PLUGIN.name, ())]
        texts.append(self.lesson_file or "")
        names = {str(text).strip() for text in texts}
        return [("in use in the explorer", user_path(name)) for name in names if name and name.isprintable()]


def restore_values(stored: Texts) -> dict[str, str]:
    """Return stored values as today's fields take them, converting those of earlier releases."""
    values = {name: REPLACED_CHOICES.get((name, text), text) for name, text in stored.items()}
    if values.get(CARD.name) and values.get(VC_DIM.name) == "":
        values.setdefault(CAPACITY_KIND.name, BY_CARD)
    if values.get("axis") == "risk δ":
        values["axis"] = "fail chance δ"
    # Select shared its training size with the other panes.
    if (values.get("class_rows") or values.get("candidates")) and "train_size" in values:
        values.setdefault("class_train_size", values["train_size"])
    return values
