"""The declaration of the command `handout`."""

from vcexplore.params.domains import Free, Switch
from vcexplore.params.parameter import Parameter
from vcexplore.shared.command import Command
from vcexplore.shared.parameters.common import FORCE, LESSON, PLUGIN

PRINTED_LESSON = LESSON.but(help="tour, paper, classical, or a TOML file of steps", positional=True)
ANSWERS = Parameter("answers", Switch(), label="Answers", help="give the answers to its questions too", default=False)
LATEX = Parameter("latex", Switch(), label="LaTeX", help="write a LaTeX document, and not Markdown", default=False)
FIGURES = Parameter(
    "figures",
    Free("FOLDER", "path"),
    label="Figures",
    help="the folder for the figures, which the sheet names as you type it",
    unset="the lesson's name with -figures",
)

HANDOUT = Command(
    "handout",
    position=4,
    purpose="print a lesson as a sheet, and save the figures that its steps show",
    example="handout classical --answers",
    parameters=(PRINTED_LESSON, ANSWERS, LATEX, FIGURES, FORCE, PLUGIN),
    has_rows=False,
    has_figure=False,
)
