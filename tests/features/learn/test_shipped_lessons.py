"""Every step of the shipped lessons shows something, fits the screen, and says only what is true of it."""

import json
import math
import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pytest

from tests.tui.driving import explorer
from vcexplore.core.bounds import BOUNDS
from vcexplore.features.learn.handout.rehearsal import read_pane
from vcexplore.tui.lessons.reading import shipped_lesson
from vcexplore.tui.lessons.shipped import SHIPPED
from vcexplore.tui.pages import PANES

NUMBER = re.compile(r"(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?(?:e\d+)?%?")
#: Numbers that are no quantities: those of the paper's equations, and those within a formula.
NO_QUANTITY = re.compile(r"eq\. \d+( and \d+)?|2\^m|⌉ \+ 1")


class Seen(NamedTuple):
    """What a step shows."""

    result: object
    #: The first figure, or None.
    chart: object
    #: The words above the picture and in it, and the values of the fields.
    text: str

    def y(self, label):
        """The values of the one curve that has this label or bound."""
        (series,) = (each for each in self.chart.series if label in (each.label, each.bound))
        return np.asarray(series.y, dtype=float)

    def at(self, label, x):
        (series,) = (each for each in self.chart.series if label in (each.label, each.bound))
        return float(np.interp(math.log(x), np.log(series.x), series.y))

    @property
    def bars(self):
        return {bar.label: bar.high for bar in self.chart.intervals}


def look(ui):
    pane = ui.app.pane
    figures = read_pane(pane).figures
    above_the_words = ui.lines[: ui.app.guide.region.y]
    text = " ".join([*above_the_words, ui.headline, *(field.text for field in pane.fields.values() if field.display)])
    result = pane.result("measure") if pane.id == "effective" else next(iter(pane.exported().results.values()))
    return Seen(result, figures[0] if figures else None, text)


def falls(values):
    return all(later < earlier for earlier, later in pairwise(values))


def phi(h, n, delta=0.05):
    return math.sqrt(8 / n * (h * math.log(n / h) + h + math.log(4 / delta)))


def halves(before, after):
    return after.result.epsilon / before.result.epsilon == pytest.approx(0.5, abs=0.03)


def lucky_until_alone(before, after):
    many, one = before.result, after.result
    return many.chosen_failure_rate > 0.95 and abs(one.mean_true_risk - one.mean_train_error) < 0.001


def is_a_book_of_tables(before, _):
    cells = np.array(before.result.values)
    return cells[0, 10] > cells[5, 10] > cells[-1, 10] and cells[-1, 10] < cells[-1, 30] < cells[-1, 50]


def shows_both_kinds(before, _):
    return {bar.meaning for bar in before.chart.intervals} == {"transductive", "classical"}


def wins_only_in_the_middle(before, _):
    wins = before.y("hypergeometric") < before.y("hti")
    return wins.any() and not wins[0] and not wins[-1]


def gaps_of(seen):
    return {rung.id: rung.gap for rung in seen.result.rungs}


#: What each step's words claim, by its title. `after` is what it shows once its reader has typed what it asks for.
CLAIMS = {
    "tour": {
        "How bad can the test error be?": lambda before, after: after.result.train_errors == 200,
        "One classifier": halves,
        "A book of tables": is_a_book_of_tables,
        "The best of many": lucky_until_alone,
        "Endless classes, few labelings": lambda before, _: before.result.shattered and before.result.vc_dim == 3,
        "From h to an interval": lambda before, after: (
            after.result.log10_eta < before.result.log10_eta
            and after.result.test_errors[1] > before.result.test_errors[1]
        ),
        "Transductive against classical": shows_both_kinds,
        "Measure the capacity": lambda before, _: before.result.proved_vc_dim == 11 and before.result.vc_dim > 10,
        "Certify your model": lambda before, _: "5.18%" in before.text,
    },
    "classical": {
        "One classifier": lambda before, _: f"{0.05 + math.sqrt(math.log(20) / 2000):.6f}" in before.text,
        "Luck looks like skill": lambda before, _: before.result.chosen_failure_rate > 0.95,
        "The union bound": lambda before, after: (
            all(row.failure_rate <= 0.05 for row in before.result.bounds)
            and after.result.uncorrected_failure_rate <= 0.05
        ),
        "Shattering": lambda before, _: before.result.reachable == 8,
        "The VC dimension": lambda before, _: (before.result.reachable, before.result.vc_dim) == (14, 3),
        "Sauer's lemma": lambda before, _: before.result.reachable <= before.result.sauer <= (math.e * 12 / 3) ** 3,
        "φ, with numbers in it": lambda before, _: f"{phi(10, 10_000):.5f}" in before.text,
        "The curve of φ": lambda before, after: (
            falls(before.y("vc-phi"))
            and before.at("vc-phi", 1e4) == pytest.approx(phi(10, 1e4), rel=0.01)
            and after.at("vc-phi", 1e5) == pytest.approx(before.at("vc-phi", 1e4), rel=0.05)
        ),
        "Better proofs of one theorem": lambda before, _: (
            (before.y("hti") < before.y("burges")) & (before.y("burges") < before.y("vc-phi"))
        ).all(),
        "How much data?": lambda before, after: all(
            3 <= after.bars[name] / size <= 5 for name, size in before.bars.items()
        ),
        "The gap closes on real data": lambda before, _: (
            (gaps := before.y("test error") - before.y("training"))[-1] < gaps[0] / 10
        ),
        "Nested classes": lambda before, _: (
            (largest := before.result.candidates[-1]).train_error_rate < 0.05
            and largest.test_error_rate > before.result["k ≤ 3"].test_error_rate
        ),
        "Structural risk minimisation": lambda before, after: (
            before.result.chosen == "k ≤ 3" and after.result.chosen in ("k ≤ 1", "k ≤ 2")
        ),
        "The margin": lambda before, _: before.chart.band is not None and before.chart.ring is not None,
        "A margin rules labelings out": lambda before, after: after.result.reached == {0, 63},
        "Kernels": lambda before, _: 0 < np.argmin(before.y("score")) < 4 and before.result.heuristic,
    },
    "paper": {
        "One classifier, one pool": halves,
        "Exact against formulas": lambda before, _: (
            (waste := before.y("absolute") - before.y("exact ε")).min() > 0 and waste.argmax() in (0, waste.size - 1)
        ),
        "A book of tables": is_a_book_of_tables,
        "A learner chooses": lucky_until_alone,
        "Only error vectors count": lambda before, _: before.result.reachable == 5,
        "What a huge count costs": lambda before, after: (
            after.result.card == 1e7 * before.result.card
            and max(after.chart.borders) / max(before.chart.borders) == pytest.approx(2, abs=0.15)
        ),
        "The interval": lambda before, after: before.result.test_errors[1] == 211 and "outside" in after.text,
        "Transductive against classical": shows_both_kinds,
        "Which is tighter?": wins_only_in_the_middle,
        "Count, and do not bound": lambda before, after: (
            [round(seen.result.degree) for seen in (before, after)] == [2, 1]
            and before.result.pools[-1].method == "sequential"
        ),
        "Is the union bound tight?": lambda before, _: (
            max(before.bars[f"real share, m = {size}"] for size in (12, 14, 16, 18)) < 0.05 / 4
        ),
        "Count h by memorising": lambda before, _: before.result.exact and round(before.result.vc_dim) == 2,
        "Switch half of the labels": lambda before, _: len(before.result.switching.switched) == 3,
        "Measure h": lambda before, _: before.result.vc_dim < 60 and before.result.proved_vc_dim == 65,
        "Use the measured h": lambda before, _: before.result.heuristic and "heuristic" in before.text,
        "What weight decay does": lambda before, _: (
            falls([point.vc_dim for point in before.result.sweep])
            and np.argmin([point.test_error for point in before.result.sweep]) == 1
        ),
        "The truth, on real data": lambda before, _: falls(
            [gaps_of(before)[rung] for rung in ("capacity", "counted", "uniform")]
        ),
        "Where the rest is lost": lambda before, _: gaps_of(before)["counted"] < 1.35 * gaps_of(before)["uniform"],
    },
}


async def finish(ui):
    """Wait for the step's work. A simulation would go on for as long as it is watched."""
    if ui.app.pane is not None and ui.app.pane.id == "simulate":
        await ui.settle()
        ui.app.pane.perform("finish")
    await ui.settle()


def check_the_words(ui, step):
    """The title and each line stand whole on a row of their own, with no need to scroll."""
    rows = [line.strip(" ▌•") for line in ui.lines[ui.app.guide.region.y :]]
    blocks = [*step.text_blocks(), *(block for task in step.tasks(with_answer=True) for block in task)]
    lines = [
        f"{block.marker.strip('•') * (not index)} {''.join(span.text for span in line)}".strip()
        for block in blocks
        for index, line in enumerate(block.lines)
    ]
    assert [line for line in (step.title, *lines) if line not in rows] == []


def check_the_numbers(step, before, after):
    """Each number in the step's words is on the screen, in a field, or a figure of the answer."""

    def numbers(text):
        return {number.replace(",", "") for number in NUMBER.findall(text)}

    def shown(seen):
        figures = [value for value in seen.result.to_dict().values() if isinstance(value, int | float)]
        return numbers(f"{seen.text} {json.dumps(figures, separators=(' ', ' '))}")

    assert numbers(NO_QUANTITY.sub("", step.text)) <= shown(before), step.title
    tasks = NO_QUANTITY.sub("", " ".join((step.change, step.watch, step.question, step.answer)))
    assert numbers(tasks) <= shown(before) | shown(after), step.title


def check_that_no_step_gave_another_limit(limits, result, answer):
    """Two pages that limit one quantity in one setting must not show two numbers."""
    if answer and " at most " in answer.claim and hasattr(result, "train_errors"):
        setting = (answer.claim.split(" at most ")[0], result.train_size, result.train_errors, result.vc_dim)
        assert limits.setdefault(setting, answer.number) == answer.number


@pytest.mark.parametrize("name", SHIPPED)
@pytest.mark.slow_but("tour")
async def test_every_step_shows_what_its_words_say_and_the_users_values_come_back(name, tmp_path):
    lesson = shipped_lesson(name)
    assert list(CLAIMS[name]) == [step.title for step in lesson.steps if step.scene]
    limits = {}
    async with explorer(pane="interval", settings_file=tmp_path / "settings.json") as ui:
        await ui.fill(train_size="777")
        await ui.app.teach(lesson)
        for number, step in enumerate(lesson.steps, start=1):
            await finish(ui)
            assert f"step {number} of {len(lesson.steps)}" in ui.screen and "Answer:" not in ui.screen
            if step.answer:
                await ui.press("pagedown")
            check_the_words(ui, step)
            if step.scene:
                shown = read_pane(ui.app.pane)
                assert shown.figures or len(shown.rows) > 8, step.title
                assert not ui.app.pane.problem_messages() and "No room" not in ui.screen, step.title
                before = look(ui)
                check_that_no_step_gave_another_limit(limits, before.result, ui.app.pane.big_answer())
                if typed := re.search(r"[Tt]ype `(.+?)`(, and press Ctrl\+R)?", step.change + step.answer):
                    await ui.send(*typed[1], *["ctrl+r"] * bool(typed[2]))
                    await finish(ui)
                    assert ui.app.pane.fields[ui.app.pane.form.spec_for(step.scene.focus).name].text == typed[1]
                after = look(ui)
                check_the_numbers(step, before, after)
                assert CLAIMS[name][step.title](before, after), step.title
            await ui.send("pagedown")
        await ui.app.show("interval")
        assert ui.text("train_size") == "777" and not ui.app.guide.display


def test_the_lessons_visit_what_they_promise():
    scenes = {name: [step.scene for step in shipped_lesson(name).steps if step.scene] for name in SHIPPED}
    assert {PANES[scene.pane].tab for scene in scenes["tour"]} == {page.tab for page in PANES.values()}
    lectures = scenes["paper"] + scenes["classical"]
    assert {scene.pane for scene in lectures} == PANES.keys() - {"build", "lessons", "certify"}
    assert {scene.view for scene in lectures if scene.pane == "shatter"} == {"plane", "gallery", "counts", "margins"}
    assert shipped_lesson("paper").steps[-1].scene.pane == "deviation"
    comparing = [scene for name in SHIPPED for scene in scenes[name] if PANES[scene.pane].tab == "Compare"]
    assert all(scene.values["published"] == "yes" for scene in comparing)


def test_the_theorem_is_stated_as_the_bound_computes_it():
    (theorem,) = (step for step in shipped_lesson("classical").steps if step.title == "The VC theorem")
    stated = re.search(r"φ\(h, n, δ\) = (.*)", theorem.text)[1].replace(" ", "")
    assert stated == "√((8/n)·(h·ln(n/h)+h+ln(4/δ)))" and stated in BOUNDS["vc-phi"].formula.replace(" ", "")
