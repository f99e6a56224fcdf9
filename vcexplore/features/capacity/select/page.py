"""The declaration of the explorer's page Select."""

from vcexplore.shared.page import Page

PAGE = Page(
    "select",
    title="Select",
    position=5,
    purpose="Choose a class by its bound, or a kernel by its margin",
    keywords="structural risk minimisation SRM SVM model selection",
)
