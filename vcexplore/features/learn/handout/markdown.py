"""Write a sheet as Markdown. Only the markup that a lesson may use survives as markup."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from urllib.parse import quote

from vcexplore.features.learn.handout.sheet import Section, Sheet
from vcexplore.report.model.markdown import BULLET, Block, Line, Span
from vcexplore.report.writers.markdown import as_text, backticks_around

_ROOM_FOR_AN_ANSWER = "&nbsp;\n\n&nbsp;"


def write_markdown(sheet: Sheet) -> str:
    """Return the sheet as CommonMark."""
    parts = [f"# {as_text(sheet.title)}", *_write_blocks(sheet.preface)]
    for number, section in enumerate(sheet.sections, start=1):
        parts += _write_section(number, section)
    return "\n\n".join(parts) + "\n"


def _write_section(number: int, section: Section) -> Iterator[str]:
    yield f"## {number}. {as_text(section.title)}"
    yield from _write_blocks(section.text)
    if section.figure:
        yield f"![The figure of step {number}]({quote(section.figure)})"
    if section.rows:
        yield "\n".join(_write_fenced_block(section.rows))
    if section.caption:
        yield f"*{as_text(section.caption)}*"
    yield from _write_blocks(section.tasks)
    if section.has_open_question:
        yield _ROOM_FOR_AN_ANSWER


def _write_blocks(blocks: Sequence[Block]) -> Iterator[str]:
    """Yield the text of each block, and that of a whole quotation as one."""
    for quoted, run in groupby(blocks, key=lambda block: block.quoted):
        text = "\n\n".join(_write_list_items(list(run)))
        yield "\n".join(f"> {line}".rstrip() for line in text.split("\n")) if quoted else text


def _write_list_items(blocks: Sequence[Block]) -> Iterator[str]:
    """Yield each block, indented by the markers of the items that it lies in."""
    widths: list[int] = []
    for block in blocks:
        marker = block.marker and f"{'-' if block.marker == BULLET else block.marker} "
        widths = [*widths[: block.depth - 1], len(marker)] if marker else widths[: block.depth]
        first, *others = _write_lines(block)
        yield "\n".join([marker.rjust(sum(widths)) + first, *(" " * sum(widths) + line for line in others)])


def _write_lines(block: Block) -> list[str]:
    if block.kind == "code":
        return _write_fenced_block([span.text for line in block.lines for span in line])
    lines = [_write_line(line) for line in block.lines]
    if block.kind == "heading":
        return [f"### {' '.join(lines)}"]
    # A backslash at its end keeps a line.
    return [*(f"{line}\\" for line in lines[:-1]), lines[-1]]


def _write_line(line: Line) -> str:
    return "".join(map(_write_span, line))


def _write_span(span: Span) -> str:
    """Return the span with its marks, which must touch its words, and with its outer spaces outside them."""
    words = span.text.strip()
    if not words:
        return span.text
    before, _, after = span.text.partition(words)
    if span.code:
        ticks, padding = backticks_around(words, 1), " " * ("`" in words)
        written = f"{ticks}{padding}{words}{padding}{ticks}"
    else:
        written = as_text(words)
    stars = "*" * (2 * span.bold + span.italic)
    return f"{before}{stars}{written}{stars}{after}"


def _write_fenced_block(rows: Sequence[str]) -> list[str]:
    ticks = backticks_around("\n".join(rows), 3)
    return [f"{ticks}text", *rows, ticks]
