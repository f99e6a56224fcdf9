"""What the panes have in common."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from vcexplore.shared.parameters.common import CARD, PLUGIN, TABLES, VC_DIM
from vcexplore.store.files import user_path
from vcexplore.tui.fields import BY_CARD, CAPACITY_KIND, Texts

#: These are given once, on the command line, and have no fields.
FOR_THE_SESSION = (PLUGIN.name, TABLES.name)


@dataclass
class Session:
    #: The text of every field that has been set, by name. The others show their example.
    values: dict[str, str] = field(default_factory=dict)
    #: The values of the parameters that hold for the whole session, by name.
    arguments: dict[str, Any] = field(default_factory=dict)
    #: During a lesson, the values that the user had before it.
    put_aside: dict[str, str] | None = None
    #: What `--lesson` named.
    lesson_file: str | None = None

    @property
    def in_a_lesson(self) -> bool:
        return self.put_aside is not None

    @property
    def own_values(self) -> dict[str, str]:
        return self.values if self.put_aside is None else self.put_aside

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


def restored(stored: Texts) -> dict[str, str]:
    """Stored values as the fields take them, also from releases whose fields differ."""
    values = dict(stored)
    if values.get(CARD.name) and values.get(VC_DIM.name) == "":
        values.setdefault(CAPACITY_KIND.name, BY_CARD)
    if values.get("axis") == "risk δ":
        values["axis"] = "fail chance δ"
    # Select shared its training size with the other panes.
    if (values.get("class_rows") or values.get("candidates")) and "train_size" in values:
        values.setdefault("class_train_size", values["train_size"])
    return values
