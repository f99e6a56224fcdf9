"""The declaration of the explorer's page Lessons."""

from vcexplore.shared.page import Page

PAGE = Page(
    "lessons",
    title="Lessons",
    position=4,
    purpose="Take the tour, or a lesson on the paper or classical theory",
    keywords="teach lecture course guided",
)
