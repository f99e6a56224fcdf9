"""The declaration of the explorer's page Simulate."""

from vcexplore.shared.page import Page

PAGE = Page(
    "simulate",
    title="Simulate",
    position=1,
    purpose="Watch limits hold and fail as samples are drawn",
    keywords="overfitting coverage Monte Carlo",
)
