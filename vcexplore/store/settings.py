"""What the explorer remembers between starts. A missing, damaged or read-only file is never an obstacle."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from platformdirs import user_config_path

from vcexplore.base.errors import InputError
from vcexplore.store.files import is_read_only, write_text

SETTINGS_FORMAT = 1


@dataclass
class Settings:
    theme: str = ""
    pane: str = ""
    #: The text of each field, by its name.
    values: dict[str, str] = field(default_factory=dict)


def settings_path() -> Path:
    return user_config_path("vcexplore", appauthor=False) / "settings.json"


def load_settings(path: Path) -> Settings:
    stored = _read(path)
    if stored.get("format") != SETTINGS_FORMAT:
        return Settings()
    values = stored.get("values")
    texts = {name: text for name, text in values.items() if isinstance(text, str)} if isinstance(values, dict) else {}
    return Settings(str(stored.get("theme", "")), str(stored.get("pane", "")), texts)


def save_settings(settings: Settings, path: Path) -> None:
    """Write the settings, unless the file is read-only or a newer release's."""
    stored_format = _read(path).get("format")
    if isinstance(stored_format, int) and stored_format > SETTINGS_FORMAT:
        return
    with suppress(OSError, InputError):
        if is_read_only(path):
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        write_text(path, json.dumps({"format": SETTINGS_FORMAT} | asdict(settings), indent=2) + "\n")


def _read(path: Path) -> dict[str, Any]:
    try:
        stored = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    return stored if isinstance(stored, dict) else {}
