"""What the explorer says when a measurement gives no estimate, fails, or cannot be resumed."""

import sys
import threading

import numpy as np
import pytest

from tests import oracle
from tests.learning.own_learners import NearestMean
from tests.tui.driving import explorer

LOCK = threading.Lock()


class Exiting(NearestMean):
    def fit(self, features, labels):
        sys.exit()


class Undecided(NearestMean):
    def predict(self, features):
        return np.full(len(features), np.nan)


class Locking(NearestMean):
    def fit(self, features, labels):
        with LOCK:
            return super().fit(features, labels)


def measuring(model, **more):
    return explorer("measure", {"model": f"{__name__}.{model}", "sizes": "20", "runs": "2", **more}, size=(140, 40))


async def test_saturated_runs_give_the_least_h():
    async with explorer("fit", {"file": str(oracle.DATA / "deviations" / "forest.csv")}) as ui:
        assert "h is at least 173" in ui.headline and "saturated" in ui.headline


@pytest.mark.parametrize(("model", "message"), [("Exiting", "called sys.exit"), ("Undecided", "returned NaN")])
@pytest.mark.slow
async def test_a_learners_failure_is_shown(model, message):
    async with measuring(model) as ui:
        await ui.press("ctrl+r")
        assert message in " ".join(ui.screen.split())


@pytest.mark.slow
async def test_the_user_decides_whether_to_resume_each_time(tmp_path):
    async with measuring("Locking", out=str(tmp_path / "runs.csv")) as ui:
        await ui.press("ctrl+r", "ctrl+r")
        assert "no telling" in ui.problem("out") and "Same learner" in ui.problem("out")
        await ui.fill(same_learner="yes")
        await ui.press("ctrl+r")
        assert ui.app.pane.result("measure").resumed_runs == 2
        assert ui.text("same_learner") == "no"
