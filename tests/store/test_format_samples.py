"""Every version of every stored format has a sample, which other tests open."""

import pytest

from tests import oracle
from vcexplore.core.effective.measurements import RUNS_FORMAT, SWEEP_FORMAT
from vcexplore.store import models
from vcexplore.store.settings import SETTINGS_FORMAT
from vcexplore.store.tables.grid import GRID_FORMAT
from vcexplore.store.tables.layout import FORMAT_VERSION
from vcexplore.tui.lessons.reading import LESSON_FORMAT

NEWEST = {
    "table": FORMAT_VERSION,
    "grid": GRID_FORMAT,
    "runs": max(RUNS_FORMAT, SWEEP_FORMAT),
    "settings": SETTINGS_FORMAT,
    "lesson": LESSON_FORMAT,
    "saved-model": models.FORMAT,
}


@pytest.mark.parametrize("kind", NEWEST)
def test_every_version_has_a_sample(kind):
    samples = {path.stem for path in (oracle.DATA / "formats").iterdir()}
    assert {f"{kind}-{version}" for version in range(1, NEWEST[kind] + 1)} <= samples
