"""The declaration of the explorer's page Capacity."""

from vcexplore.shared.page import Page

PAGE = Page(
    "capacity",
    title="Capacity",
    position=4,
    purpose="Count the patterns of errors that a learner reaches",
    keywords="growth function Sauer union bound error vectors",
)
