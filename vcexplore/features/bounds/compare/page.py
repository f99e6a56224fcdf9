"""The declaration of the explorer's page Compare."""

from vcexplore.shared.page import Page

PAGE = Page(
    "compare",
    title="Compare",
    position=1,
    purpose="Transductive against classical bounds, and the data that each needs",
    keywords="inductive VC Vapnik PAC sample size complexity samples ranking curves",
)
