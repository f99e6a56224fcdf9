"""The declaration of the explorer's page Shatter."""

from vcexplore.shared.page import Page

PAGE = Page(
    "shatter",
    title="Shatter",
    position=2,
    purpose="Label a few points, and see what a class can fit",
    keywords="VC dimension labelings gallery plane margin band circle label switching",
    shows_bounds=False,
)
