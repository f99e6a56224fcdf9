"""The forms ask for the confidence, and hand δ to the commands."""

import pytest

from tests.tui.driving import explorer
from vcexplore.shared.parameters.common import DELTA
from vcexplore.tui.confidence import confidence_text, delta_text


@pytest.mark.parametrize("delta", ["0.05", "5%", "0.000001", "0.0000001", "1e-5000", "1/3", "0.5"])
def test_what_is_shown_for_a_delta_reads_back_as_that_delta(delta):
    assert DELTA.check(delta_text(confidence_text(delta))) == DELTA.check(delta)


@pytest.mark.parametrize("typed", ["0.05", "5%", "9", "100", "100%", "1", "-95", "1 -", "1 - 0.7", "nan", "high"])
def test_what_is_no_confidence_never_passes_for_a_delta(typed):
    assert DELTA.domain.read(delta_text(typed)) is None


async def test_a_stored_delta_is_shown_typed_and_stepped_as_a_confidence():
    async with explorer(values={"delta": "0.01"}) as ui:
        assert any(line.split()[:2] == ["Confidence", "99%"] for line in ui.lines)
        await ui.focus("delta")
        await ui.press("down")
        assert "with confidence 98%" in ui.headline
        await ui.press("ctrl+u", "9")
        assert ui.problem("delta") == "Confidence must be a rate from 50% to below 100%"
        await ui.type("0")
        assert (ui.problem("delta"), ui.app.pane.result("interval").delta) == ("", 0.1)
        assert "--delta 0.1" in ui.app.pane.questions()[0].as_command()
