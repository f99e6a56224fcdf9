"""The declaration of the explorer's page Curve."""

from vcexplore.shared.page import Page

PAGE = Page(
    "curve",
    title="Curve",
    position=3,
    purpose="See what more data would buy",
    keywords="learning curve forecast rows conjecture",
)
