import math

from tests import oracle
from tests.tui.driving import driven, explorer
from vcexplore.cli.explore import explorer_for
from vcexplore.shared.catalog import all_commands
from vcexplore.tui.widgets.plot import Plot


def curves(ui):
    return [series.label for series in ui.app.pane.views.current.query_one(Plot).chart.series]


async def test_compare_ranks_describes_and_draws():
    async with explorer("compare") as ui:
        await ui.press("ctrl+t")
        assert "21.1% tightest" in ui.screen
        await ui.focus("Ranking")
        await ui.press("down", "down", "down")
        assert "relative: Its margin shrinks" in ui.screen
        await ui.press("space", "ctrl+t")
        assert curves(ui) == ["hypergeometric", "relative", "hti-sharp", "burges", "vc-original"]
        await ui.focus("axis")
        await ui.press("down", "down", "tab", "tab", "down")
        assert (
            any(line.rstrip().endswith("VC dimension h") for line in ui.lines) and ui.app.pane.charts_on_show()[0].log_y
        )
        await ui.fill(range="5:x")
        assert "must be a number" in ui.problem("range")


async def test_the_planner():
    async with explorer("samples", {"train_errors": "0", "growth_bound": "power"}) as ui:
        await ui.focus("planner")
        seen = ui.screen
        for _ in range(3):
            await ui.press("pagedown")
            seen += ui.screen
        assert "452,957" in seen


async def test_the_ranking_follows_the_mouse_and_keeps_its_cursor():
    async with explorer("compare") as ui:
        await ui.press("ctrl+t")
        await ui.pilot.click("Ranking", offset=(5, 5))
        await ui.settle()
        assert "✓ relative" in ui.screen and "relative: Its margin shrinks" in ui.screen
        await ui.fill(train_errors="400")
        assert "relative: Its margin shrinks" in ui.screen
        await ui.press("end", "home")
        assert "Transductive: test error" in ui.screen and "hypergeometric: Inverts" in ui.screen


async def test_the_first_view_has_the_best_of_each_kind_and_the_textbook_bound():
    textbook = 0.05 + math.sqrt(8 / 1000 * math.log(4 * oracle.sauer(2000, 10) / 0.05))
    async with explorer("compare") as ui:
        for name, limit in (
            ("hypergeometric", "21.1%"),
            ("hti-sharp†", "16.4%"),
            ("vc-original", f"{textbook:.2%}"[:4]),
        ):
            assert any(name in line and limit in line for line in ui.lines), name
        for words in ("Transductive", "only a random split", "Classical", "i.i.d. data", "(textbook)"):
            assert words in ui.screen


async def test_the_ranking_scrolls_with_its_cursor():
    async with explorer("compare") as ui:
        await ui.press("ctrl+t")
        await ui.focus("Ranking")
        await ui.send(*["down"] * 17)
        await ui.settle()
        name = ui.app.pane.query_one("Ranking").current.id
        assert f"· {name} " in ui.screen and "✓ hypergeometric " not in ui.screen


async def test_one_scale_draws_both_kinds_over_n_and_over_l():
    async with driven(explorer_for(all_commands()["compare"], {"on_test": True, "vc_dim": "10"})) as ui:
        assert "Transductive ≤ 21.1%" in ui.headline and "Classical ≤ 19.4%" in ui.headline
        assert "never saw the test points" in ui.headline
        assert curves(ui) == [
            "transductive: hypergeometric",
            "transductive: hypergeometric-sharp",
            "classical: hti-sharp",
        ]
        assert ui.app.pane.charts_on_show()[0].x_label == "test size n"
        await ui.fill(**{"over-l": "500,1000"})
        assert [series.y[1] for series in ui.app.pane.charts_on_show()[0].series] == [0.211, 0.211, 0.194]
