"""The declaration of the explorer's page Growth. Stored lessons and settings know it as capacity."""

from vcexplore.shared.page import Page

PAGE = Page(
    "capacity",
    title="Growth",
    position=4,
    purpose="Count what a class can do, and find its VC dimension",
    keywords="capacity growth function Sauer union bound error vectors",
)
