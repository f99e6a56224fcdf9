"""`handout`: a lesson as a sheet, with the figures that its steps show."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import vcexplore
from tests import oracle
from tests.tui.driving import explorer
from vcexplore.report.model.markdown import parse_markdown
from vcexplore.tui.exporting import export
from vcexplore.tui.lessons.reading import read_lesson

SAMPLE = oracle.DATA / "formats" / "lesson-3.toml"
ONE_FIGURE = 'format = 3\n[[step]]\ntitle = "t"\ntext = "t"\npane = "shatter"\n'
#: Markup of Markdown, HTML and TeX that a lesson does not understand, and so must print as it is.
FOREIGN = r"<b>a</b> ![b](c.png) [d](e) | f | $g$ 5% #h ~i~ {j} \input{k} &copy l_m ^n"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def lesson_with(**texts):
    lines = "".join(f"{key} = {json.dumps(text)}\n" for key, text in texts.items())
    Path("a.toml").write_text(f"format = 3\n[[step]]\n{lines}", encoding="utf-8")
    return "a.toml"


def test_the_sheet_has_every_step_and_figure_and_hides_the_answers(cli):
    outcome = cli("handout", SAMPLE)
    assert outcome.code == 0 and "saved 3 figures in lesson-3-figures" in outcome.err
    titles = re.findall(r"(?m)^## \d\. (.*)", outcome.out)
    assert titles == ["What will we see?", "More capacity", "Counting", "Counting more"]
    named = re.findall(r"!\[.*\]\((.*)\)", outcome.out)
    assert named == [f"lesson-3-figures/step-0{step}.svg" for step in (2, 3, 4)] and all(
        map(Path.is_file, map(Path, named))
    )
    assert "Does the interval double" in outcome.out and "square root" not in outcome.out
    most = vcexplore.interval(train_size=2000, train_errors="5%", vc_dim=20).test_errors[1]
    assert f"0 to {most} test errors" in outcome.out and "VC dimension at most 20" in outcome.out


async def test_a_figure_is_the_one_that_its_step_exports():
    """This also calls it where an event loop is running, as a notebook does."""
    lesson = lesson_with(title="t", text="t", pane="interval", view="tails", question="Why?", answer="Luck.")
    sheet = vcexplore.handout(lesson, answers=True, figures="my pictures")
    assert "**Answer:** Luck." in sheet.text and "(my%20pictures/step-01.svg)" in sheet.text
    async with explorer(lesson=read_lesson(lesson)) as ui:
        export(ui.app.pane.exported(), Path("shown.svg"))
    assert Path(sheet.figures[0]).read_bytes().startswith(Path("shown.svg").read_bytes())


def test_a_view_without_a_figure_is_printed_as_its_text():
    sheet = vcexplore.handout(lesson_with(title="t", text="t", pane="shatter", view="words"))
    assert not sheet.figures and re.search(r"```text\n(?s:.*)\n *6 +32 +42 +64\n", sheet.text)


@pytest.mark.parametrize(
    "text",
    [
        "**bold**, *italic*, ***both*** and `` a`b ``\nnext line",
        "9. nine\n10. ten\n    - inner\n      more\n\n    after\n\n> quoted\n> - item\n\nend",
        "# Heading\n\n````\n```\n  code <b>\n````",
        "\\# no heading\n1\\. no list\n\\- nor this\n===",
        "*(a)*, **b:** c",
    ],
)
def test_markdown_keeps_its_meaning_in_the_sheet(text):
    sheet = vcexplore.handout(lesson_with(title="t", text=text))
    assert parse_markdown(sheet.text)[2:] == parse_markdown(text)


def test_other_markup_stays_text_in_markdown():
    sheet = vcexplore.handout(lesson_with(title=FOREIGN, text=FOREIGN.replace("\\", "\\\\")))
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(sheet.text)
    _, title, text = (token.children for token in tokens if token.type == "inline")
    assert [(part.type, part.content) for part in (*title, *text)] == [("text", f"1. {FOREIGN}"), ("text", FOREIGN)]


def test_other_markup_stays_text_in_latex():
    text = f"{FOREIGN}\n`{FOREIGN}`\n```\n{FOREIGN}\n\\end{{document}}\n```"
    sheet = vcexplore.handout(lesson_with(title=FOREIGN, text=text), latex=True).text
    assert sheet.isascii() and r"\input" not in sheet and sheet.count(r"\end{document}") == 1
    assert not re.search(r"(?<!\\)[%$#&]", sheet.partition(r"\begin{document}")[2])


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdfLaTeX")
@pytest.mark.slow
def test_pdflatex_sets_the_sheet():
    table = "[[step]]\ntitle='t'\ntext='t'\npane='shatter'\nview='words'"
    text = f"{ONE_FIGURE}question = '''{FOREIGN}\n\n- δ ≤ 5%\n'''\n{table}"
    Path("a.toml").write_text(text, encoding="utf-8")
    Path("a.tex").write_text(vcexplore.handout("a.toml", latex=True, figures="my_new figures").text)
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "a.tex"], capture_output=True, check=False
    )
    assert done.returncode == 0 and b"step-01.pdf" in done.stdout.replace(b"\n", b"")


def test_only_its_own_unedited_figures_are_replaced_without_force(cli):
    Path("a.toml").write_text(ONE_FIGURE)
    assert [cli("handout a.toml").code for _ in range(2)] == [0, 0]
    figure = Path("a-figures/step-01.svg")
    figure.write_bytes(edited := figure.read_bytes().replace(b"<svg", b"<svg  "))
    refused = cli("handout a.toml")
    assert (refused.code, refused.out, figure.read_bytes()) == (2, "", edited) and "--force" in refused.err
    assert cli("handout a.toml --force").code == 0 and figure.read_bytes() != edited


def test_the_lesson_itself_is_never_replaced(cli):
    Path("step-01.svg").write_text(ONE_FIGURE)
    assert cli("handout step-01.svg --figures . --force").code == 2 and Path("step-01.svg").read_text() == ONE_FIGURE


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "LESSON is needed"),
        ("nowhere.toml", "nowhere.toml"),
        ("a.toml --figures a.toml", "--figures must be a folder"),
        ("a.toml --figures no/such", "--figures must be a folder"),
        ("a.toml --latex --figures 50%", "LaTeX cannot name the folder"),
        ("a.toml", "step 2, 'odd', has no answer"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(cli, words, message):
    odd = '[[step]]\ntitle = "odd"\ntext = "t"\npane = "shatter"\nvalues = { labelled = "1,1+", switch = 1 }'
    Path("a.toml").write_text(ONE_FIGURE + odd)
    outcome = cli(f"handout {words}")
    assert outcome.code == 2 and message in outcome.err and not list(Path().rglob("step-*"))
