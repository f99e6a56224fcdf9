"""The declaration of the explorer's page Certify."""

from vcexplore.shared.page import Page

PAGE = Page(
    "certify",
    title="Certify",
    position=1,
    purpose="The error that you can promise for your own model",
    keywords="certificate held-out holdout predictions versus gate audit power",
)
