"""The view Formula: a bound's formula, and the same with the user's numbers in it."""

from vcexplore.report.model.chart import meaning_of_bound
from vcexplore.report.model.palette import colour_of
from vcexplore.report.model.working import Working
from vcexplore.report.writers.working import WorkingText
from vcexplore.tui.widgets.views import View
from vcexplore.tui.widgets.words import Words


class Formula(Words):
    """A bound's working, with its formula and its limit in the colour of its kind."""

    #: What is on show.
    working: Working | None = None

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.show_working(self.working))

    def show_working(self, working: Working | None) -> None:
        self.working = working
        if working is None:
            self.show_text("")
            return
        colour = colour_of(meaning_of_bound(working.id) or "yours", on_dark=self.app.current_theme.dark)
        self.show_text(WorkingText(working, f"bold {colour}"))


def formula_view(more_help: str = "", widget: type[Formula] = Formula) -> View:
    """Return the view. `more_help` says how its page chooses the bound."""
    about = (
        "The bound's formula, and then the same with your numbers in it, term by term, down to the limit. Terms are "
        "shown to five digits, and the limit is rounded to the safe side. Export it to a .tex file for LaTeX."
    )
    return View("formula", "Formula", f"{about} {more_help}".strip(), widget(id="formula"))
