"""The pane Simulate: samples are drawn before your eyes, and every bound keeps its score."""

import math
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import ClassVar, NamedTuple

from textual.binding import Binding, BindingType
from textual.timer import Timer
from textual.widgets import Button

from vcexplore.base.types import Progress
from vcexplore.features.learn.simulate import charts, report
from vcexplore.features.learn.simulate.command import (
    ERROR_RATE,
    FRESH_SIZE,
    MOST_TRIALS,
    NEEDLES,
    POINTS,
    RIVALS,
    SAMPLE_SIZE,
    SIMULATE,
    SIMULATED_BOUNDS,
    SIMULATED_DELTA,
    TRIALS,
    WORLD,
)
from vcexplore.features.learn.simulate.pane_scoreboard import Scoreboard
from vcexplore.features.learn.simulate.query import make_sampler
from vcexplore.features.learn.simulate.question import usual_bounds
from vcexplore.features.learn.simulate.result import SimulateResult
from vcexplore.features.learn.simulate.sampler import Sampler
from vcexplore.features.learn.simulate.wording import format_rate
from vcexplore.report.model.chart import Figure
from vcexplore.report.model.numerals import plural
from vcexplore.shared.parameters.common import GROWTH_BOUND, PLUGIN, SEED
from vcexplore.tui.exporting import Export, drop_missing
from vcexplore.tui.fields import MORE, Action, Buttons, Item, Only, Spec, filled
from vcexplore.tui.pane import Pane
from vcexplore.tui.question import Question
from vcexplore.tui.session import Session
from vcexplore.tui.widgets.answer import BigAnswer
from vcexplore.tui.widgets.caption import Caption
from vcexplore.tui.widgets.plot import Plot
from vcexplore.tui.widgets.views import View, Views

_JOB = SIMULATE.name
_BOUNDS = Spec(SIMULATED_BOUNDS, if_empty="all", stored_as="world_bounds")
# Single samples come slowly enough to be read, and then each frame adds a share of those so far. A histogram or a
# failure rate means nothing until there are hundreds, so the other views get there sooner.
_SLOW_SAMPLES, _SLOW_SECONDS = 5, 0.8
_FRAME_SECONDS, _GROWTH = 0.1, 0.06
_ENOUGH_SAMPLES, _QUICK_GROWTH = 500, 0.6
# The bounds wait so long after a preview, or their thread would slow its drawing down.
_PREVIEW_SECONDS = 0.02
_CHARTS: dict[str, Callable[[SimulateResult], Figure]] = {
    "sample": charts.latest_sample,
    "gaps": charts.gaps,
    "bounds": charts.failure_bars,
}
_VIEWS_WITHOUT_BOUNDS = ("sample", "gaps")


class _Frame(NamedTuple):
    run: "_Run"
    totals: SimulateResult
    is_last: bool
    #: The first sample without the bounds, which take several frames to score.
    is_preview: bool = False


class _Run:
    """The samples for one question. Only the job's thread draws them."""

    def __init__(self, question: Question) -> None:
        self.question = question
        self._sampler: Sampler | None = None

    def preview(self, progress: Progress) -> SimulateResult:
        """Return the first sample, with no bound but the uncorrected limit."""
        return Sampler(replace(self._make_sampler().question, bounds=())).run_to(1, progress)

    def _make_sampler(self) -> Sampler:
        return make_sampler(self.question.but(**{PLUGIN.name: None}).given())

    def totals(self, trials: int, progress: Progress) -> SimulateResult:
        """Return the totals after so many samples."""
        if self._sampler is None or self._sampler.trials > trials:
            self._sampler = self._make_sampler()
        return self._sampler.run_to(trials, progress)


class SimulatePane(Pane):
    ABOUT = (
        "In these small worlds every classifier's true risk is known. Each sample is a fresh training set, on which "
        "the classifier with the fewest errors is chosen. A limit that is right for one classifier fixed in advance "
        "(the uncorrected one) fails for the best of many; the bounds pay for the choice, and hold. "
        "Ctrl+R pauses and goes on, and Ctrl+O draws one sample."
    )
    FORM = (
        WORLD,
        Only({WORLD.name: "best-of"}, Spec(RIVALS, "100", stored_as="world_tried")),
        Only({WORLD.name: ("best-of", "threshold", "interval")}, Spec(ERROR_RATE, "0.1")),
        Only({WORLD.name: "needles"}, Spec(NEEDLES, stored_as="world_vc_dim")),
        Spec(SAMPLE_SIZE, stored_as="world_train_size"),
        SIMULATED_DELTA,
        Buttons("run", "step", "restart", "finish"),
        MORE,
        Only({WORLD.name: ("threshold", "interval", "needles")}, POINTS),
        Spec(FRESH_SIZE, stored_as="world_test_size"),
        TRIALS,
        SEED,
        _BOUNDS,
        GROWTH_BOUND,
    )
    ACTIONS = (
        Action("run", "Pause", "Pause the samples, or go on (Ctrl+R)"),
        Action("step", "Step", "Draw one sample (Ctrl+O)"),
        Action("restart", "Again", "Start again from the first sample"),
        Action("finish", "End", "Draw all the samples at once"),
    )
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+o", "step", "Step")]

    def __init__(self, name: str, session: Session) -> None:
        super().__init__(name, session)
        self._run: _Run | None = None
        #: The number of samples that was last asked for.
        self._goal = 1
        self._playing = True
        self._next_frame: Timer | None = None
        self._latest: _Frame | None = None

    @classmethod
    def items(cls) -> Iterable[Item]:
        yield from cls.FORM
        usual = [parameter for bound in usual_bounds() for parameter in bound.inputs]
        for parameter in SIMULATE.by_name.values():
            if parameter not in SIMULATE.parameters:
                field = Spec(parameter, "", stored_as=f"world_{parameter.name}")
                yield field if parameter in usual else Only(filled(_BOUNDS.name), field)

    def make_views(self) -> Iterable[View]:
        yield View(
            "sample",
            "Sample",
            "Each dot is one classifier's training error on the latest sample, and the lowest is chosen. Where its "
            "uncorrected limit lies below its true risk, that limit has failed.",
            Plot("sample"),
            Caption("The best of many looks better than it is.", classes="remark"),
        )
        yield View(
            "gaps",
            "Gaps",
            "True risk minus training error, over all the samples so far. A classifier fixed in advance is as often "
            "lucky as unlucky. The best of many is nearly always lucky, so its gaps lie to the right.",
            Plot("gaps"),
            Caption(
                "A fixed classifier's gaps centre on 0. Those of the best of many lie to the right.", classes="remark"
            ),
        )
        yield View(
            "bounds",
            "Failures",
            "How often a limit has failed for any of the classifiers: the uncorrected one, and the three bounds that "
            "have failed most. A sound bound fails on at most a share δ of the samples.",
            Plot("failures"),
            Caption("A sound bound fails on at most a share δ.", classes="remark"),
        )
        yield View(
            "details",
            "Details",
            "How often each bound has failed for any of the classifiers, which should be at most δ, and the 95% "
            "interval of that rate. Then its mean limit, and the least that would have done in this world, which "
            "only hindsight knows.",
            Scoreboard(),
        )

    @property
    def _shown(self) -> SimulateResult | None:
        frame: _Frame | None = self.answers.get(_JOB)
        return frame.totals if frame else None

    @property
    def _scored(self) -> SimulateResult | None:
        """The totals on show, once they have the bounds."""
        frame: _Frame | None = self.answers.get(_JOB)
        return frame.totals if frame and not frame.is_preview else None

    @property
    def _is_finished(self) -> bool:
        frame: _Frame | None = self.answers.get(_JOB)
        return frame is not None and frame.is_last

    def recompute(self) -> None:
        question = self.question(SIMULATE, **{TRIALS.name: None})
        if self._run is None or self._run.question != question:
            self._run, self._goal = _Run(question), 1
            self._draw_to(1, preview=self.views.current.key in _VIEWS_WITHOUT_BOUNDS)
        else:
            self._draw_to(self._goal)

    def _draw_to(self, goal: int, preview: bool = False, delay: float = 0) -> None:
        run, typed = self._run, self.fields[TRIALS.name].text.strip()
        assert run is not None

        def work(progress: Progress) -> _Frame:
            time.sleep(delay)
            most = TRIALS.check(typed or TRIALS.default)
            if preview:
                return _Frame(run, run.preview(progress), is_last=False, is_preview=True)
            return _Frame(run, run.totals(min(goal, most), progress), goal >= most)

        if self._next_frame is not None:
            self._next_frame.stop()
        self._goal = goal
        self.ask(_JOB, None, work, self._show)

    def _show(self, frame: _Frame | None) -> None:
        before, self._latest = self._latest, frame
        follows_preview = before and frame and before.is_preview and (before.run, 1) == (frame.run, frame.totals.trials)
        if not follows_preview or self.views.current.key not in _VIEWS_WITHOUT_BOUNDS:
            self._show_the_view()
        if frame is not None and frame.is_preview:
            self._draw_to(1, delay=_PREVIEW_SECONDS)
        elif frame is not None:
            self._goal = frame.totals.trials
            if self._playing and not self._is_finished:
                is_slow = self._watching_samples and self._goal < _SLOW_SAMPLES
                self._next_frame = self.set_timer(_SLOW_SECONDS if is_slow else _FRAME_SECONDS, self._advance)

    def _show_the_view(self) -> None:
        """Draw the view on show. The others would cost time at every frame."""
        result, view = self._shown, self.views.current
        if view.key in _CHARTS:
            view.query_one(Plot).show(_CHARTS[view.key](result) if result else None)
        else:
            view.query_one(Scoreboard).show(result)

    def on_views_changed(self, event: Views.Changed) -> None:
        self._show_the_view()

    def run_for_lesson(self) -> None:
        """Play, also if an earlier step was paused."""
        self._playing = True

    @property
    def _watching_samples(self) -> bool:
        return self.views.current.key == "sample"

    def _advance(self) -> None:
        """Draw the next frame's samples. A hidden pane rests until it is opened again."""
        if self._playing and self.display and not self.working:
            growth = _GROWTH if self._watching_samples or self._goal >= _ENOUGH_SAMPLES else _QUICK_GROWTH
            self._draw_to(self._goal + math.ceil(growth * self._goal))

    def action_run(self) -> None:
        if self._is_finished:
            self._playing = True
            self.action_restart()
            return
        self._playing = not self._playing
        self._advance()
        self.refresh_messages()

    def action_step(self) -> None:
        self._playing = False
        self._draw_to(self._goal + 1)

    def action_restart(self) -> None:
        self._draw_to(1)

    def action_finish(self) -> None:
        self._draw_to(MOST_TRIALS)

    def action_stop(self) -> None:
        self._playing = False
        super().action_stop()

    def stopped(self, job: str) -> None:
        """Keep the totals on show, unless they were for other fields."""
        if self._scored is None or self.answers[job].run is not self._run:
            super().stopped(job)
        self._goal = self._shown.trials if self._shown else 1

    def action_export(self) -> None:
        self.action_stop()
        super().action_export()

    def refresh_messages(self) -> None:
        label = "Pause" if self._playing and not self._is_finished else "Play"
        if (button := self.query_one("#run", Button)).label != label:
            button.label = label
        super().refresh_messages()

    def big_answer(self) -> BigAnswer | None:
        if (result := self._shown) is None:
            return None
        rate = format_rate(result.uncorrected_failure_rate)
        details = f"on {rate} of {plural(result.trials, 'sample')}", f"against δ = {format_rate(float(result.delta))}"
        return BigAnswer(rate, "Uncorrected limit fails", details, "measured")

    def headline(self) -> str:
        return (
            report.worst_bound_in_brief(self._scored) if self._scored else "Scoring the bounds…" if self._shown else ""
        )

    def questions(self) -> list[Question]:
        """Return the command with as many trials as there have been, which gives the totals on show."""
        shown = {TRIALS.name: str(self._shown.trials)} if self._shown else {}
        return [self.question(SIMULATE, **shown)]

    def exported(self) -> Export:
        return Export(drop_missing(simulate=self._scored), self.charts_on_show())
