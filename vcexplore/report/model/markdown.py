"""A lesson's Markdown as plain data, for the terminal and for a handout alike.

Emphasis, code, headings, lists and quotations are understood, and every line break is kept. HTML, links and images stay
text, so that a stranger's lesson can make no viewer load anything.
"""

import re
import string
from collections.abc import Iterator
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from vcexplore.base.errors import InputError

_RULES = ("backticks", "blockquote", "emphasis", "entity", "escape", "fence", "heading", "list", "newline")
_MOST_LEVELS = 20
BULLET = "•"


class Span(NamedTuple):
    """A run of text in one style."""

    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False


Line = tuple[Span, ...]


class Block(NamedTuple):
    """A paragraph, a heading or some code, with the lists and quotations that it lies in."""

    kind: Literal["paragraph", "heading", "code"]
    lines: tuple[Line, ...]
    #: How many lists it lies in.
    depth: int = 0
    #: The bullet or the number, such as "2.", if it begins an item of a list.
    marker: str = ""
    quoted: bool = False


def parse_markdown(text: str) -> list[Block]:
    r"""Return the blocks of a Markdown text in order, or raise an `InputError` if they are nested too deeply.

    >>> (item,) = parse_markdown("3. **h** is\n   <b>")
    >>> item.marker, [[span.text for span in line] for line in item.lines], item.lines[0][0].bold
    ('3.', [['h', ' is'], ['<b>']], True)
    """
    # Past its own limit the parser would drop text in silence, so that limit lies beyond the one that is checked.
    tokens = MarkdownIt("zero", {"maxNesting": 2 * _MOST_LEVELS}).enable(_RULES).parse(text)
    if any(part.level > _MOST_LEVELS for token in tokens for part in (token, *(token.children or ()))):
        raise InputError(f"its lists, quotations or emphasis lie more than {_MOST_LEVELS} levels deep")
    return list(_read_blocks(SyntaxTreeNode(tokens), 0, False))


def escape_markdown(text: str) -> str:
    """Return Markdown that `parse_markdown` reads as exactly this line of plain text."""
    return re.sub(f"[{re.escape(string.punctuation)}]", r"\\\g<0>", text)


def with_lead(lead: str, blocks: list[Block]) -> list[Block]:
    """Return the blocks with some bold words, such as "Try:", before their first."""
    if blocks and blocks[0] == Block("paragraph", blocks[0].lines):
        first, *others = blocks[0].lines
        return [Block("paragraph", ((Span(lead, bold=True), Span(" "), *first), *others)), *blocks[1:]]
    return [Block("paragraph", ((Span(lead, bold=True),),)), *blocks]


def _read_blocks(parent: SyntaxTreeNode, depth: int, quoted: bool) -> Iterator[Block]:
    for node in parent.children:
        if node.type == "fence":
            lines = tuple((Span(line, code=True),) for line in node.content.removesuffix("\n").split("\n"))
            yield Block("code", lines, depth, quoted=quoted)
        elif node.type in ("paragraph", "heading"):
            yield Block("heading" if node.type == "heading" else "paragraph", _read_lines(node), depth, quoted=quoted)
        elif node.type == "blockquote":
            yield from _read_blocks(node, depth, True)
        else:
            for number, item in enumerate(node.children, start=int(node.attrs.get("start", 1))):
                blocks = list(_read_blocks(item, depth + 1, quoted))
                if not blocks or blocks[0].marker:
                    blocks.insert(0, Block("paragraph", ((),), depth + 1, quoted=quoted))
                yield blocks[0]._replace(marker=f"{number}." if node.type == "ordered_list" else BULLET)
                yield from blocks[1:]


def _read_lines(paragraph: SyntaxTreeNode) -> tuple[Line, ...]:
    lines: list[list[Span]] = [[]]

    def read(node: SyntaxTreeNode, bold: bool, italic: bool) -> None:
        if node.type in ("softbreak", "hardbreak"):
            lines.append([])
        elif node.type in ("text", "code_inline") and node.content:
            lines[-1].append(Span(node.content, bold, italic, code=node.type == "code_inline"))
        for child in node.children:
            read(child, bold or node.type == "strong", italic or node.type == "em")

    read(paragraph, False, False)
    return tuple(map(tuple, lines))
