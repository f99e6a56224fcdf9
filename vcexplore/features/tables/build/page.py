"""The declaration of the explorer's page Build one."""

from vcexplore.shared.page import Page

PAGE = Page(
    "build",
    title="Build one",
    position=2,
    purpose="Precompute a grid of your own",
    keywords="new table TOML HDF5",
    shows_bounds=False,
)
