from tests import oracle
from tests.tui.driving import explorer


async def test_interval_opens_on_an_example_and_updates_as_you_type():
    async with explorer() as ui:
        assert "0 to 213 test errors" in ui.screen and "your learner" in ui.screen and "transductive" in ui.screen
        assert not any(word in ui.screen.lower() for word in ("observed", "log10", "δ/g", "your test"))
        assert "3.2% to 7.1%" in ui.screen
        await ui.fill(vc_dim="", test_errors="90")
        assert "32 to 71 test errors" in ui.screen and "fixed before the split" in ui.headline
        assert "You observed 90 test errors: outside" in ui.headline
        await ui.click_on("Details")
        await ui.press("ctrl+l")
        assert "0.000588" in ui.screen


async def test_the_lookup_of_epsilon_is_one_step_away():
    async with explorer() as ui:
        await ui.press("ctrl+n")
        assert f"ε = {oracle.epsilon(2000, 1000, 200, '0.05', 'two') / 10**6}" in ui.screen
        assert "beyond ε" in ui.screen
        await ui.fill(train_size="0.5k")
        assert "ε = 0.036, read from the table" in ui.screen
        await ui.press("ctrl+t")
        assert "absolute" in ui.screen and "relative" in ui.screen and "Gap at most 3.6%" in ui.screen


async def test_a_bad_value_is_explained_beside_its_field_and_spares_the_other_answers():
    async with explorer() as ui:
        await ui.focus("test_errors")
        await ui.type("1.5")
        row = next(at for at, line in enumerate(ui.lines) if line.startswith(" Test errors j     1.5"))
        assert ui.lines[row + 1].startswith(" Test errors j must be a whole")
        assert "observed" not in ui.headline and "0 to 213 test errors" in ui.headline
        await ui.press("%")
        assert ui.problem("test_errors") == "" and "You observed 15 test errors" in ui.headline


async def test_arrow_keys_step_numbers_and_choices():
    async with explorer("epsilon") as ui:
        await ui.press("up", "up", "down")
        await ui.focus("side")
        await ui.press("down")
        assert (ui.text("train_size"), ui.text("side")) == ("1100", "upper")
        await ui.press("enter", "down", "enter")
        await ui.focus("eta")
        await ui.press("down")
        expected = oracle.epsilon(2200, 1100, 220, "0.02", "lower")
        assert ui.app.pane.result("epsilon").numerator == expected


async def test_a_table_that_is_too_wide_comes_in_parts_with_every_number_whole():
    async with explorer(pane="compare", values={"train_errors": "30%", "all": "yes"}) as ui:
        await ui.click_on("Size")
        words = ui.app.pane.query_one("#all-sizes")
        text = "\n".join(line.text for line in words._lines)
        assert not words.max_scroll_x and "least possible" in text and "size ÷ best" in text
