"""The explorer's own themes. Their frame is grey and violet, which leaves the other hues to the charts' meanings."""

from textual.theme import Theme

DARK = Theme(
    name="vcexplore-dark",
    primary="#8b7cf0",
    secondary="#6f7891",
    accent="#b4a9ff",
    foreground="#e1e4ec",
    background="#14161d",
    surface="#1b1e27",
    panel="#262a36",
    success="#2fc59a",
    warning="#e6c84f",
    error="#ff6b7a",
    dark=True,
)
LIGHT = Theme(
    name="vcexplore-light",
    primary="#6650d0",
    secondary="#6f7891",
    accent="#5740c0",
    foreground="#20232c",
    background="#fdfcfa",
    surface="#f3f1ec",
    panel="#e6e3dc",
    success="#007a58",
    warning="#8a6d00",
    error="#c0182c",
    dark=False,
)
