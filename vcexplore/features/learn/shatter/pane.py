"""The pane Shatter: label a few points, and see which labelings a class can reach."""

from collections.abc import Iterable
from contextlib import suppress
from typing import ClassVar, cast

from textual.binding import Binding, BindingType

from vcexplore.base.errors import InputError
from vcexplore.base.types import no_progress
from vcexplore.core.capacity.shattering import SHAPES, HalfPlanes
from vcexplore.features.learn.shatter import margin_report, report
from vcexplore.features.learn.shatter.command import LABELLED, MARGIN, SHAPE, SHATTER, SWITCH
from vcexplore.features.learn.shatter.pane_gallery import GalleryView
from vcexplore.features.learn.shatter.pane_plane import Plane
from vcexplore.features.learn.shatter.points import mask_of, parse_points
from vcexplore.features.learn.shatter.query import ShatterResult
from vcexplore.report.model.chart import Figure
from vcexplore.report.model.numerals import given, plural
from vcexplore.tui.fields import MORE, Action, Buttons, Only, Spec
from vcexplore.tui.form_pane import Answer, FormPane
from vcexplore.tui.widgets.answer import BigAnswer
from vcexplore.tui.widgets.caption import Caption
from vcexplore.tui.widgets.plot import Plot
from vcexplore.tui.widgets.views import View
from vcexplore.tui.widgets.words import Words

_MARGIN = Spec(MARGIN, stored_as="plane_margin")
_LEAST_ROOMY_HEIGHT = 21


class ShatterPane(FormPane):
    COMMAND = SHATTER
    ABOUT = (
        "A class of classifiers shatters some points if it can label them in every way. Its VC dimension h is the "
        "most points that it can shatter. Place points, switch their labels, and look for a labeling that nothing "
        "fits. With more than h points there always is one, and the count of those that fit falls ever further "
        "behind 2^m. That is why learning is possible."
    )
    FORM = (
        SHAPE,
        Spec(LABELLED, if_empty="none"),
        Only({SHAPE.name: HalfPlanes.name}, _MARGIN),
        Buttons("next_labeling", "impossible"),
        MORE,
        Buttons("shattered", "example", "clear"),
        Only({SHAPE.name: HalfPlanes.name}, Buttons("wider", "narrower")),
        SWITCH,
        Buttons("switch", "restore"),
    )
    ACTIONS = (
        Action("next_labeling", "Next", "Go on to the next labeling of these points (N)"),
        Action("impossible", "Impossible", "Go on to the next labeling that nothing fits (I)"),
        Action("wider", "Wider margin", "Ask for a wider margin, and show the band and the circle (M)"),
        Action("narrower", "Narrower", "Ask for a narrower margin, down to none"),
        Action("switch", "Switch half", "Switch the labels of a random half, and fit them: one run (S)"),
        Action("restore", "Undo", "Put the switched labels back"),
        Action("shattered", "Just h", "Place h points that this class shatters"),
        Action("example", "Example", "Place the six points of the example"),
        Action("clear", "Clear", "Remove all the points"),
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n,N", "next_labeling", show=False),
        Binding("i,I", "impossible", show=False),
        Binding("m,M", "wider", show=False),
        Binding("s,S", "switch", show=False),
    ]

    def make_views(self) -> Iterable[View]:
        yield View(
            "plane",
            "Plane",
            "Arrows move the cursor. Space or a click places a point or switches its label, and + and - give that "
            "label. X or a right click removes a point, and Shift+arrows or a drag moves it. The shading is where a "
            "fitting classifier is positive. If none fits, ! marks points that are already too much for the class. "
            "With a margin, it shows the widest empty band between the labels, and the smallest circle around the "
            "points. N and I go to the next labeling and the next impossible one. "
            "M widens the margin, and S switches the labels of a random half.",
            Plane(),
            needs_headline=True,
        )
        yield View(
            "gallery",
            "Gallery",
            "Every labeling of your points, and whether the class reaches it. A click gives the points that labeling.",
            GalleryView(),
        )
        yield View(
            "counts",
            "Counts",
            "The labelings that the class reaches on your first m points, on a log axis. They can keep up with 2^m "
            "as far as the upright line at h, and can never pass Sauer's limit.",
            Plot("counts"),
            Caption("Up to h points the count can double. Beyond h it grows at most like m^h.", classes="remark"),
        )
        yield View(
            "margins",
            "Margin",
            "The labelings of your points that a line can give while it stays at least M away from them all. In the "
            "end only the two are left in which all the labels are alike.",
            Plot("margins"),
            Caption("A wider margin leaves fewer labelings: it makes the class smaller.", classes="remark"),
        )
        yield View("words", "Details", "The same counts as numbers, and what they mean.", Words())

    @property
    def _plane(self) -> Plane:
        return self.query_one(Plane)

    def activate(self, focus: str | None = None) -> None:
        super().activate(focus)
        if focus is None and self.views.current.key in ("plane", "gallery"):
            self.views.focus_current()

    def on_resize(self) -> None:
        self.set_class(self.app.size.height < _LEAST_ROOMY_HEIGHT, "-cramped")

    def recompute(self) -> None:
        with suppress(InputError):  # the answer will say what is wrong
            self._plane.points = list(parse_points(self.fields[LABELLED.name].text))
        super().recompute()

    @property
    def _shown(self) -> ShatterResult | None:
        return cast(ShatterResult | None, self.result(self.COMMAND.name))

    def show(self, answer: Answer | None) -> None:
        result = self._shown
        self._plane.show(report.plane(result) if result else None)
        self.query_one(GalleryView).show(report.gallery(result) if result else None)
        self.query_one("#counts", Plot).show(report.counts(result) if result else None)
        falling = margin_report.chart(result) if result and result.radius is not None else None
        self.query_one("#margins", Plot).show(falling, "Margins need half-planes, and some points.")
        self.query_one(Words).show(answer.summary if answer else None, tables_first=True)

    def big_answer(self) -> BigAnswer | None:
        if (result := self._shown) is None or not result.labelled:
            return None
        if (run := result.switching) is not None:
            half, (deviation, mean) = len(run.switched), (f"{each:.2f}" for each in (run.deviation, run.mean_deviation))
            errors = f"({run.errors_on_switched} − {run.errors_on_others})/{half} in this run"
            return BigAnswer(
                deviation, f"Deviation {deviation}", (errors, f"its mean over all runs is {mean}"), "measured"
            )
        verdict = "shattered" if result.shattered else "not shattered"
        details = f"{plural(len(result.labelled), 'point')}: {verdict}", f"{result.shape} have h = {result.vc_dim}"
        if result.margin is not None and result.radius is not None:
            details = details[0], f"at a margin of {given(result.margin)}"
        claim = f"{result.reachable:,} of {result.labelings:,} labelings fit"
        return BigAnswer(str(result.reachable), claim, details, "measured")

    def headline(self) -> str:
        if (result := self._shown) is None:
            return ""
        if result.switching is not None:
            return report.describe_switching(result, result.switching)[0]
        if result.margin is None or not result.labelled:
            return report.describe_fit(result).replace(": ", ":\n")
        fit = margin_report.describe_fit(result) or report.describe_fit(result)
        return f"{fit}\n{margin_report.describe_ratio(result)}"

    def charts_on_show(self) -> list[Figure]:
        pictures = {"plane": self._plane.picture, "gallery": self.query_one(GalleryView).picture}
        return [picture] if (picture := pictures.get(self.views.current.key)) else super().charts_on_show()

    def export_name(self) -> str:
        return super().export_name() if self.views.current.key == "words" else f"{self.views.current.key}.svg"

    def _change(self, **texts: str) -> None:
        self.fill(**texts)
        self.recompute()

    def on_plane_edited(self) -> None:
        """Copy the points to their field. The edit is to the original labels, so a switched run ends."""
        self._change(**{LABELLED.name: " ".join(map(str, self._plane.points)), SWITCH.name: ""})

    def on_gallery_view_picked(self, event: GalleryView.Picked) -> None:
        self._plane.relabel(event.labeling)

    def action_next_labeling(self) -> None:
        self._plane.relabel(mask_of(self._plane.points) + 1)

    def action_impossible(self) -> None:
        points = self._plane.points
        try:
            result = self.question(self.COMMAND, labelled=points, switch=None).ask(no_progress)
        except InputError:  # the field already says what is wrong
            return
        following = ((mask_of(points) + step) % result.labelings for step in range(1, result.labelings + 1))
        if (found := next((mask for mask in following if mask not in result.reached), None)) is None:
            self.notify("Every labeling fits, so these points are shattered. Add another.")
        else:
            self._plane.relabel(found)

    def action_wider(self) -> None:
        self._change(margin=MARGIN.domain.stepped(self.fields[_MARGIN.name].text.strip() or "0", 1), switch="")

    def action_narrower(self) -> None:
        typed = self.fields[_MARGIN.name].text.strip()
        narrower = MARGIN.domain.stepped(typed, -1)
        self._change(margin="" if narrower == typed else narrower)

    def action_switch(self) -> None:
        self._change(switch=SWITCH.domain.stepped(typed, 1) if (typed := self.fields[SWITCH.name].text) else "1")

    def action_restore(self) -> None:
        self._change(switch="")

    def action_shattered(self) -> None:
        """Place the first h points of the example, which every class shatters."""
        self._plane.edit(list(parse_points(LABELLED.example))[: SHAPES[self.fields[SHAPE.name].text].vc_dim])

    def action_example(self) -> None:
        self._plane.edit(list(parse_points(LABELLED.example)))

    def action_clear(self) -> None:
        self._plane.edit([])
