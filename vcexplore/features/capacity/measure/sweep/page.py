"""The declaration of the explorer's page Sweep."""

from vcexplore.shared.page import Page

PAGE = Page(
    "sweep",
    title="Sweep",
    position=2,
    purpose="See what a setting does to h and to the errors",
    keywords="regularisation regularization weight decay pruning PCA preprocessing parameter",
)
