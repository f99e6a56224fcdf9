"""The declaration of the explorer's page Interval."""

from vcexplore.shared.page import Page

PAGE = Page(
    "interval",
    title="Interval",
    position=1,
    purpose="How many errors to expect on a test set, and why",
    keywords="transductive confidence test errors tails Vorontsov",
    shows_bounds=False,
)
