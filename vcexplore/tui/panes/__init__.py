"""The explorer's panes. Each is loaded when it is first opened, so the first frame does not wait for them."""

from typing import NamedTuple


class Entry(NamedTuple):
    title: str
    #: In the module of the same name as its key.
    pane_class: str
    purpose: str
    #: The commands whose `--explore` opens it.
    commands: tuple[str, ...]


PANES = {
    "interval": Entry(
        "Interval",
        "IntervalPane",
        "Exact ε, the interval for the test error, and the gap",
        ("epsilon", "interval", "gap"),
    ),
    "compare": Entry("Compare", "ComparePane", "Every bound side by side, and sample sizes", ("compare", "samples")),
    "surfaces": Entry("Surfaces", "SurfacesPane", "The precomputed tables as heat maps", ("surface",)),
    "effective": Entry(
        "Effective h",
        "EffectivePane",
        "Fit or measure a learner's effective VC dimension",
        ("fit", "measure"),
    ),
    "capacity": Entry(
        "Capacity", "CapacityPane", "Count a learner's error vectors, and test the union bound", ("growth",)
    ),
    "select": Entry("Select", "SelectPane", "Choose a class by its bound, or a kernel by its margin", ("select",)),
}
