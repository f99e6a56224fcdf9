"""The declaration of the explorer's page Gap ε."""

from vcexplore.shared.page import Page

PAGE = Page(
    "epsilon",
    title="Gap ε",
    position=2,
    purpose="Look up the exact gap of one classifier",
    keywords="epsilon hypergeometric distribution quantile",
)
