"""The pane Simulate: samples are drawn before your eyes, and every bound keeps its score."""

import math
from collections.abc import Iterable
from typing import ClassVar, NamedTuple

from textual.binding import Binding, BindingType
from textual.timer import Timer
from textual.widgets import Button

from vcexplore.base.types import Progress
from vcexplore.features.learn.simulate import report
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
from vcexplore.shared.parameters.common import GROWTH_BOUND, PLUGIN, SEED
from vcexplore.tui.exporting import Export, present
from vcexplore.tui.fields import Action, Buttons, Item, Only, Spec, filled
from vcexplore.tui.pane import Pane
from vcexplore.tui.question import Question
from vcexplore.tui.session import Session
from vcexplore.tui.widgets.plot import Plot
from vcexplore.tui.widgets.views import View

_JOB = SIMULATE.name
_BOUNDS = Spec(SIMULATED_BOUNDS, if_empty="all", stored_as="world_bounds")
# Single samples come slowly enough to be read, and then each frame adds a share of those so far. A histogram or a
# failure rate means nothing until there are hundreds, so the other views get there sooner.
_SLOW_SAMPLES, _SLOW_SECONDS = 5, 0.8
_FRAME_SECONDS, _GROWTH = 0.1, 0.06
_ENOUGH_SAMPLES, _QUICK_GROWTH = 500, 0.6


class _Frame(NamedTuple):
    run: "_Run"
    totals: SimulateResult
    is_last: bool


class _Run:
    """The samples for one question. Only the job's thread draws them."""

    def __init__(self, question: Question) -> None:
        self.question = question
        self._sampler: Sampler | None = None

    def totals(self, trials: int, progress: Progress) -> SimulateResult:
        if self._sampler is None or self._sampler.trials > trials:
            self._sampler = make_sampler(self.question.but(**{PLUGIN.name: None}).given())
        return self._sampler.run_to(trials, progress)


class SimulatePane(Pane):
    ABOUT = (
        "In these small worlds every classifier's true risk is known. Each sample is a fresh training set, on which "
        "the classifier with the fewest errors is chosen. A limit that is right for one classifier fixed in advance "
        "(the uncorrected one) fails for the best of many; the bounds pay for the choice, and hold. "
        "Ctrl+R pauses and goes on, and Ctrl+O draws one sample."
    )
    FORM = (
        Buttons("run", "step", "restart", "finish"),
        "The world",
        WORLD,
        Only({WORLD.name: "best-of"}, Spec(RIVALS, "100", stored_as="world_tried")),
        Only({WORLD.name: ("best-of", "threshold", "interval")}, Spec(ERROR_RATE, "0.1")),
        Only({WORLD.name: "needles"}, Spec(NEEDLES, stored_as="world_vc_dim")),
        Only({WORLD.name: ("threshold", "interval", "needles")}, POINTS),
        "The samples",
        Spec(SAMPLE_SIZE, stored_as="world_train_size"),
        Spec(FRESH_SIZE, stored_as="world_test_size"),
        TRIALS,
        SEED,
        "The bounds",
        SIMULATED_DELTA,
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
            "This sample",
            "Each dot is one classifier's training error on the latest sample, and the lowest is chosen. Where its "
            "uncorrected limit lies below its true risk, that limit has failed.",
            Plot("sample"),
        )
        yield View(
            "gaps",
            "Gaps",
            "True risk minus training error, over all the samples so far. A classifier fixed in advance is as often "
            "lucky as unlucky. The best of many is nearly always lucky, so its gaps lie to the right.",
            Plot("gaps"),
        )
        yield View(
            "bounds",
            "Failures",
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
    def _is_finished(self) -> bool:
        frame: _Frame | None = self.answers.get(_JOB)
        return frame is not None and frame.is_last

    def recompute(self) -> None:
        question = self.question(SIMULATE.name, **{TRIALS.name: None})
        if self._run is None or self._run.question != question:
            self._run, self._goal = _Run(question), 1
        self._draw_to(self._goal)

    def _draw_to(self, goal: int) -> None:
        run, typed = self._run, self.fields[TRIALS.name].text.strip()
        assert run is not None

        def work(progress: Progress) -> _Frame:
            most = TRIALS.check(typed or TRIALS.default)
            return _Frame(run, run.totals(min(goal, most), progress), goal >= most)

        if self._next_frame is not None:
            self._next_frame.stop()
        self._goal = goal
        self.ask(_JOB, None, work, self._show)

    def _show(self, frame: _Frame | None) -> None:
        result = frame.totals if frame else None
        self.show_plots((report.latest_sample(result), report.gaps(result)) if result else ())
        self.query_one(Scoreboard).show(result)
        if result is not None:
            self._goal = result.trials
            if self._playing and not self._is_finished:
                is_slow = self._watching_samples and result.trials < _SLOW_SAMPLES
                self._next_frame = self.set_timer(_SLOW_SECONDS if is_slow else _FRAME_SECONDS, self._advance)

    @property
    def _watching_samples(self) -> bool:
        return self.views.current.key == "sample"

    def _advance(self) -> None:
        """A hidden pane rests until it is opened again."""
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
        """The totals on show stay, unless they were for other fields."""
        if job not in self.answers or self.answers[job].run is not self._run:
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

    def headline(self) -> str:
        if (result := self._shown) is None:
            return ""
        state = "done; Ctrl+R replays" if self._is_finished else "Ctrl+R pauses" if self._playing else "Ctrl+R plays"
        return f"Sample {result.trials:,}: {state}\n{report.score_in_brief(result)}"

    def questions(self) -> list[Question]:
        """As many trials as there have been, which gives the totals on show."""
        shown = {TRIALS.name: str(self._shown.trials)} if self._shown else {}
        return [self.question(SIMULATE.name, **shown)]

    def exported(self) -> Export:
        return Export(present(simulate=self._shown), self.charts_on_show())
