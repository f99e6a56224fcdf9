"""The declaration of the explorer's page Look up."""

from vcexplore.shared.page import Page

PAGE = Page(
    "surfaces",
    title="Look up",
    position=1,
    purpose="Read ε or a bound from a precomputed table",
    keywords="epsilon surfaces heat map lookup numbers HDF5 open file",
)
