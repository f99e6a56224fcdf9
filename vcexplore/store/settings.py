"""Load and save what the explorer remembers between starts. A missing, damaged or read-only file is ignored."""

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
    """The theme, the last page and the fields' texts."""

    theme: str = ""
    pane: str = ""
    #: The text of each field, by its name.
    values: dict[str, str] = field(default_factory=dict)


def settings_path() -> Path:
    """Return the path of the settings file in the platform's folder for settings."""
    return user_config_path("vcexplore", appauthor=False) / "settings.json"


def load_settings(path: Path) -> Settings:
    """Return the stored settings, or empty ones if the file is missing, damaged or of another format."""
    stored = _read_json(path)
    if stored.get("format") != SETTINGS_FORMAT:
        return Settings()
    values = stored.get("values")
    texts = {name: text for name, text in values.items() if isinstance(text, str)} if isinstance(values, dict) else {}
    return Settings(str(stored.get("theme", "")), str(stored.get("pane", "")), texts)


def save_settings(settings: Settings, path: Path) -> None:
    """Write the settings, unless the file is read-only or a newer release's."""
    stored_format = _read_json(path).get("format")
    if isinstance(stored_format, int) and stored_format > SETTINGS_FORMAT:
        return
    with suppress(OSError, InputError):
        if is_read_only(path):
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        write_text(path, json.dumps({"format": SETTINGS_FORMAT} | asdict(settings), indent=2) + "\n")


def _read_json(path: Path) -> dict[str, Any]:
    """Return the JSON object in a file, or an empty one if there is none."""
    try:
        stored = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    return stored if isinstance(stored, dict) else {}
