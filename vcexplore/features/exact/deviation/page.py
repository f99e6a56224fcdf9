"""The declaration of the explorer's page Deviation."""

from vcexplore.shared.page import Page

PAGE = Page(
    "deviation",
    title="Deviation",
    position=3,
    purpose="Measure the largest gap on real data, and set the bounds beside it",
    keywords="uniform deviation rungs tails looseness union bound splits",
    shows_bounds=False,
)
