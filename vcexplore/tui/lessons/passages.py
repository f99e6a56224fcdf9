"""A step's Markdown in the terminal."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, RenderResult
from rich.style import Style
from rich.text import Text

from vcexplore.report.model.markdown import Block, Span
from vcexplore.report.writers.console import printable

_INDENT = 3
_QUOTED = "▌ "


@dataclass
class Passages:
    """A Rich renderable that keeps every line, and indents what wraps in a list or a quotation."""

    passages: Sequence[Sequence[Block]]
    #: Whether an empty row parts the passages. One always parts the paragraphs of a passage.
    spaced: bool

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for number, passage in enumerate(self.passages):
            if number and self.spaced:
                yield Text()
            for index, block in enumerate(passage):
                if index and not (block.marker and passage[index - 1].depth):
                    yield Text(_QUOTED * (block.quoted and passage[index - 1].quoted), "dim")
                yield from _wrap_block(block, console, options.max_width)


def _wrap_block(block: Block, console: Console, width: int) -> list[Text]:
    """Return the block's rows, with its marker before the first."""
    bar = _QUOTED * block.quoted
    indent = max(min(_INDENT * block.depth, width // 2), len(block.marker) + 1 if block.marker else 0)
    rows: list[Text] = []
    for line in block.lines:
        text = Text.assemble(*((printable(span.text), _style_of(span, block)) for span in line))
        rows += text.wrap(console, max(1, width - len(bar) - indent))
    margins = [f"{block.marker} ".rjust(indent) if block.marker else " " * indent, *[" " * indent] * (len(rows) - 1)]
    for row in rows:
        row.rstrip()
    return [Text.assemble((bar, "dim"), margin, row) for margin, row in zip(margins, rows, strict=True)]


def _style_of(span: Span, block: Block) -> Style:
    is_heading, is_inline_code = block.kind == "heading", span.code and block.kind != "code"
    return Style(bold=span.bold or is_heading or is_inline_code, italic=span.italic, underline=is_heading)
