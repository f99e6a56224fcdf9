"""The declaration of the explorer's page Fit."""

from vcexplore.shared.page import Page

PAGE = Page(
    "effective",
    title="Fit",
    position=1,
    purpose="Measure a learner's capacity, or fit it to your own runs",
    keywords="effective VC dimension estimate measure label switching side by side",
)
