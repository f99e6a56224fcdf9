"""The declaration of the explorer's page One scale."""

from vcexplore.shared.page import Page

PAGE = Page(
    "one-scale",
    title="One scale",
    position=2,
    purpose="Transductive against classical, both as limits on the test error",
    keywords="on-test inductive test size",
)
