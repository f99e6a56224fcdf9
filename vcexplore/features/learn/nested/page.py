"""The declaration of the explorer's page Nested."""

from vcexplore.shared.page import Page

PAGE = Page(
    "nested",
    title="Nested",
    position=3,
    purpose="Fit ever larger classes, and choose by their limits",
    keywords="structural risk minimisation SRM overfitting intervals",
)
