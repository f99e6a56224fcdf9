"""Write a sheet as a LaTeX document. Nothing in a lesson can become a command."""

import re
from collections.abc import Iterator, Sequence

from vcexplore.features.learn.handout.sheet import Section, Sheet
from vcexplore.report.model.markdown import Block, Line, Span
from vcexplore.report.typesetting.tex import escape
from vcexplore.report.writers.working import working_as_latex

_PREAMBLE = r"""\documentclass[a4paper]{article}
\usepackage[margin=22mm]{geometry}
\usepackage{amsmath,graphicx}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.6em}
\raggedbottom
% A heading moves to the next page unless its text and figure have room on this one.
\newcommand{\step}[2]{\par\vskip 0pt plus #1\penalty-200\vskip 0pt plus -#1\section{#2}}
\begin{document}"""
#: The lines, blocks and arrowheads that a terminal draws tables with. TeX has none of them.
_BOX_DRAWING = re.compile("[\u2500-\u25ff]")


def write_latex(sheet: Sheet) -> str:
    """Return a whole document, which pdfLaTeX sets with its standard packages."""
    parts = [_PREAMBLE, rf"{{\LARGE\bfseries {escape(sheet.title)}\par}}", *map(_write_block, sheet.preface)]
    for section in sheet.sections:
        parts += _write_section(section)
    return "\n\n".join([*parts, r"\end{document}"]) + "\n"


def _write_section(section: Section) -> Iterator[str]:
    yield rf"\step{{{'12cm' if section.figure or section.rows else '3cm'}}}{{{escape(section.title)}}}"
    yield from map(_write_block, section.text)
    if section.figure:
        size = r"width=0.8\linewidth,height=8cm,keepaspectratio"
        yield rf"\nopagebreak{{\centering\includegraphics[{size}]{{{section.figure}}}\par}}"
    if section.working:
        yield working_as_latex(section.working, cited=False).strip()
    elif section.rows:
        yield rf"{{\footnotesize {_write_fixed_width(section.rows)}\par}}"
    if section.caption:
        yield rf"\nopagebreak{{\small\itshape {escape(section.caption)}\par}}"
    yield from map(_write_block, section.tasks)
    if section.has_open_question:
        yield r"\nopagebreak\mbox{}\vspace{15mm}"


def _write_block(block: Block) -> str:
    if block.kind == "code":
        text = _write_fixed_width([span.text for line in block.lines for span in line])
    else:
        text = "\\newline\n".join(map(_write_line, block.lines))
    if block.kind == "heading":
        text = rf"\textbf{{{text}}}"
    if block.marker:
        text = rf"\leavevmode\llap{{{escape(block.marker)}\ }}{text}"
    indent = 2 * (block.depth + block.quoted)
    return rf"{{\leftskip={indent}em {text}\par}}" if indent else text


def _write_line(line: Line) -> str:
    return "".join(map(_write_span, line)) or r"\mbox{}"


def _write_span(span: Span) -> str:
    text = escape(span.text)
    for applies, command in ((span.code, "texttt"), (span.italic, "emph"), (span.bold, "textbf")):
        if applies:
            text = rf"\{command}{{{text}}}"
    return text


def _write_fixed_width(rows: Sequence[str]) -> str:
    """Return rows in a typewriter's letters, in which every character has one width, so that columns line up."""

    def write_character(character: str) -> str:
        if character == " " or _BOX_DRAWING.match(character):
            return "~"
        is_plain = character.isascii() and escape(character) == character
        return character if is_plain and character != "-" else rf"\makebox[0.525em]{{{escape(character)}}}"

    return "\\newline\n".join(
        rf"\texttt{{\frenchspacing\mbox{{}}{''.join(map(write_character, row))}}}" for row in rows
    )
