"""Tables as LaTeX that needs only booktabs. One that is too long or too wide for a page is continued, never cut."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from string import ascii_lowercase

from vcexplore.base.version import __version__
from vcexplore.core.bounds import BOUNDS
from vcexplore.report.model import numerals
from vcexplore.report.model.table import Cell, Number, Row, Span, ValueTable
from vcexplore.report.typesetting import tex
from vcexplore.shared.citations import sources_of

# In digits of the small type, on the narrowest common page: the article class at 10 points.
_PAGE_WIDTH, _COLUMN_GAP, _TEXT_WIDTH = 74, 1.8, 34
_PAGE_LINES = 38
_MOST_DECIMALS = 6
# It hangs outside its column, so that the digits still line up.
_VACUOUS_MARK = r"\rlap{$^{\ast}$}"
_VACUOUS_NOTE = r"$^{\ast}$\,Vacuous: this limit says nothing."


@dataclass(frozen=True)
class _Column:
    """A column whose heading and cells are already LaTeX."""

    heading: str
    cells: list[str]
    #: The lines that each cell takes.
    heights: list[int]
    width: float
    numeric: bool


def as_latex(tables: Sequence[ValueTable]) -> str:
    """Return the tables as LaTeX source."""
    lines = [f"% Made by vcexplore {__version__}. Needs \\usepackage{{booktabs}}."]
    if cited := dict.fromkeys(name for table in tables for name in table.cited if sources_of(name)):
        lines.append(f"% For the references, run: vcexplore cite {' '.join(cited)}")
    floats = [part for table in tables for part in _write_floats(table)]
    for index, part in enumerate(floats, start=1):
        lines += ["", *part]
        # LaTeX can keep only so many tables waiting for a place.
        if index % 12 == 0 and index < len(floats):
            lines.append(r"\clearpage")
    return "\n".join(lines) + "\n"


def _write_floats(table: ValueTable) -> Iterator[list[str]]:
    """Yield the lines of one `table` environment for each page that the table takes."""
    marks = _assign_footnote_marks(table.rows)
    columns = [_format_column(table, index, marks, decimals) for index, decimals in enumerate(_choose_decimals(table))]
    caption = [rf"\caption{{{tex.prose(table.caption)}{_cite_in_caption(table)}}}"]
    for page in _paginate(_split_columns(columns), len(table.caption) // _PAGE_WIDTH):
        lines = [r"\begin{table}[htbp]", r"\centering\small\setlength{\tabcolsep}{4pt}", *caption]
        for block, rows in page:
            lines += [r"\par\medskip", *_write_tabular(block, rows)]
        remarks = dict.fromkeys(
            table.rows[index].remark for _, rows in page for index in rows if table.rows[index].remark
        )
        notes = [f"$^{{{marks[remark]}}}$\\,{tex.prose(remark[0].upper() + remark[1:])}." for remark in remarks]
        if any(_VACUOUS_MARK in line for line in lines):
            notes.append(_VACUOUS_NOTE)
        if notes:
            lines.append(rf"\par\smallskip{{\footnotesize {' '.join(notes)}\par}}")
        yield [*lines, r"\end{table}"]
        caption = [r"\addtocounter{table}{-1}", r"\caption{Continued.}"]


def _cite(name: str) -> str:
    """Return the citation of a bound or method, with the BibTeX keys that `cite` prints; empty if it has none."""
    keys = ",".join(source.key for source in sources_of(name))
    return rf"~\cite{{{keys}}}" if keys else ""


def _cite_in_caption(table: ValueTable) -> str:
    """Return the caption's sentence on the sources that no row cites; empty if there are none."""
    in_rows = {row.cited for row in table.rows}
    names = [name for name in dict.fromkeys(table.cited) if name not in in_rows and sources_of(name)]
    cited = (tex.escape(BOUNDS[name].name if name in BOUNDS else name) + _cite(name) for name in names)
    return f" Sources: {'; '.join(cited)}." if names else ""


def _write_tabular(columns: Sequence[_Column], rows: range) -> list[str]:
    return [
        rf"\begin{{tabular}}{{{''.join('r' if column.numeric else 'l' for column in columns)}}}",
        r"\toprule",
        " & ".join(column.heading for column in columns) + r" \\",
        r"\midrule",
        *(" & ".join(column.cells[index] for column in columns) + r" \\" for index in rows),
        r"\bottomrule",
        r"\end{tabular}",
    ]


def _split_columns(columns: list[_Column]) -> list[list[_Column]]:
    """Split the columns into groups that fit across a page, each starting with the first column."""
    blocks = [columns[:1]]
    for column in columns[1:]:
        width = sum(each.width + _COLUMN_GAP for each in (*blocks[-1], column))
        if width > _PAGE_WIDTH and len(blocks[-1]) > 1:
            blocks.append(columns[:1])
        blocks[-1].append(column)
    return blocks


def _paginate(blocks: list[list[_Column]], used: int) -> Iterator[list[tuple[list[_Column], range]]]:
    """Yield each page's content as (block, rows) pairs. A block is split only if no page can hold it."""
    page: list[tuple[list[_Column], range]] = []
    for block in blocks:
        heights = [max(row) for row in zip(*(column.heights for column in block), strict=True)]
        if page and used + sum(heights) > _PAGE_LINES:
            yield page
            page, used = [], 0
        start = 0
        for index, height in enumerate(heights):
            if used + height > _PAGE_LINES and index > start:
                yield [*page, (block, range(start, index))]
                page, used, start = [], 0, index
            used += height
        page.append((block, range(start, len(heights))))
        # For the next block's heading and rules.
        used += 3
    yield page


def _assign_footnote_marks(rows: Sequence[Row]) -> dict[str, str]:
    remarks = dict.fromkeys(row.remark for row in rows if row.remark)
    return {remark: ascii_lowercase[index] if index < 26 else str(index + 1) for index, remark in enumerate(remarks)}


def _format_column(table: ValueTable, index: int, marks: dict[str, str], decimals: int | None) -> _Column:
    values = [row.cells[index] for row in table.rows]
    cells, heights, widths = [], [], []
    for row, value in zip(table.rows, values, strict=True):
        # The names of quantities are the product's own words, and may hold its notation.
        cell = tex.prose(str(value)) if table.mixed and index == 0 else _format_cell(value, decimals)
        bold = row.best or (isinstance(value, Number) and value.bold)
        width = _estimate_width(cell) * (1.15 if bold else 1)
        wraps = width > _TEXT_WIDTH
        if wraps and isinstance(value, str):
            cell = " ".join(map(_allow_breaks, value.split()))
        if index == 0 and row.remark:
            cell += f"$^{{{marks[row.remark]}}}$"
        if bold:
            cell = rf"\textbf{{\boldmath {cell}}}" if "$" in cell else rf"\textbf{{{cell}}}"
        if isinstance(value, Number) and value.vacuous:
            cell += _VACUOUS_MARK
        if index == 0 and row.cited:
            cell += _cite(row.cited)
        cells.append(rf"\parbox[t]{{{_TEXT_WIDTH / 2:g}em}}{{\raggedright {cell}\strut}}" if wraps else cell)
        heights.append(int(1.1 * width / _TEXT_WIDTH) + 1 if wraps else 1)
        widths.append(min(_TEXT_WIDTH, width))
    numeric = any(value is not None and not isinstance(value, str) for value in values)
    heading, heading_width = _format_heading(table.columns[index], max([9, *widths]), numeric)
    return _Column(heading, cells, heights, max([heading_width, *widths]), numeric)


def _format_heading(text: str, room: float, numeric: bool) -> tuple[str, float]:
    """Wrap a heading to the column's width where its words allow, and return its LaTeX and its width."""
    lines: list[str] = []
    for word in re.split(r"(?<!=) (?!=)", text):
        if lines and (_estimate_width(tex.prose(f"{lines[-1]} {word}")) <= room or len(word) == 1):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    written = [tex.prose(line) for line in lines]
    stack = rf"\shortstack[{'r' if numeric else 'l'}]{{\strut " + r"\\[-3pt]\strut ".join(written) + "}"
    return stack if len(written) > 1 else written[0], max(map(_estimate_width, written))


def _allow_breaks(word: str) -> str:
    """Escape a word, and let LaTeX break it every few characters if it is long."""
    pieces = [word] if len(word) <= 20 else [word[index : index + 4] for index in range(0, len(word), 4)]
    return r"\allowbreak{}".join(map(tex.escape, pieces))


def _estimate_width(written: str) -> float:
    """Estimate the printed width of LaTeX text, in digits."""
    shown = re.sub(r"\\[A-Za-z]+|\\.", "w", written)
    narrow = sum(character in "fijlrt.,:;()[]- '" for character in shown)
    wide = sum(character.isupper() or character in "mw+=" for character in shown)
    return len(re.sub(r"[{}$^_]", "", shown)) - 0.35 * narrow + 0.55 * wide


def _choose_decimals(table: ValueTable) -> list[int | None]:
    """Return the decimals of each column's numbers, or None for a column in which each number has its own."""
    indices = range(len(table.columns))
    if table.uniform:
        needs = (_decimals_of(cell) for row in table.rows for cell in row.cells if isinstance(cell, Number))
        return [min(_MOST_DECIMALS, max(needs, default=0))] * len(indices)
    return [None if table.mixed else _column_decimals([row.cells[index] for row in table.rows]) for index in indices]


def _column_decimals(cells: Sequence[Cell]) -> int | None:
    """Return the decimals that give every number of a column its digits, or None if that would be too many."""
    parts = (part for cell in cells for part in (cell if isinstance(cell, Span) else (cell,)))
    needs = [_decimals_of(part) for part in parts if isinstance(part, Number)]
    return max(needs) if needs and max(needs) <= _MOST_DECIMALS else None


def _decimals_of(number: Number) -> int:
    value = _in_its_unit(number)
    # A value that ends sooner, such as 0.2, asks for no zeros after it.
    significant = min(number.digits, len("".join(map(str, value.as_tuple().digits)).rstrip("0")))
    return max(2 if number.unit else 0, significant - 1 - value.adjusted() if value else 0)


def _in_its_unit(number: Number) -> Decimal:
    value = Decimal(str(number.value))
    return value * 100 if number.unit == "%" else value


def _format_cell(cell: Cell, decimals: int | None) -> str:
    if cell is None:
        return "--"
    if isinstance(cell, str):
        return tex.escape(cell)
    if isinstance(cell, Span):
        return f"{_format_cell(cell.low, decimals)} to {_format_cell(cell.high, decimals)}"
    if not isinstance(cell, Number):
        return _typeset_number(f"{cell:,}" if isinstance(cell, int) else numerals.number(cell, 50))
    value = _in_its_unit(cell)
    decimals = _decimals_of(cell) if decimals is None else decimals
    if decimals > _MOST_DECIMALS or value.adjusted() >= 12:
        text = numerals.number(value, cell.digits, cell.direction)
    else:
        text = numerals.fixed(value, decimals, cell.direction)
    return _typeset_number(text) + tex.escape(cell.unit)


def _typeset_number(number: str) -> str:
    sign, (digits, _, exponent) = "$-$" if number.startswith("-") else "", number.lstrip("-").partition("e")
    return sign + (f"${tex.power(digits, exponent)}$" if exponent else digits)
