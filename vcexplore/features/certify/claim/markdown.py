"""A claim as one page of Markdown, for an audit or a model card. Nothing from a user's file can become markup."""

import html
import re
from collections.abc import Iterable

from vcexplore.base.version import __version__
from vcexplore.features.certify.claim.invocation import invocation
from vcexplore.features.certify.claim.result import Claim, Provenance
from vcexplore.report.finding import report_of
from vcexplore.report.model.summary import Listing
from vcexplore.report.writers.console import one_line

# Besides the marks themselves: what would begin a list or a rule, and what some sites make into a link or an emoji.
_MARKUP = re.compile(r"[\\`*\[\]|#~$@{}]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.|^[-+=](?!\d)", re.IGNORECASE)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")


def as_markdown(claim: Claim, provenance: Provenance) -> str:
    summary = report_of(claim).summary(claim)
    verdict, *claims = summary.headline.split("\n")
    blocks = [
        f"# Report of vcexplore {provenance.command.name}",
        f"**{as_text(verdict)}**",
        _items(claims),
        "## The claim and its conditions",
        as_text(summary.sentence),
        "## The numbers",
        *(block for listing in summary.listings for block in _table(listing.in_full())),
        _items(summary.asides),
        "## Notes",
        _items(claim.notes) or "There were none.",
        "## How to repeat it",
        *_inputs(provenance),
        f"Made by vcexplore {__version__} on {provenance.date:%Y-%m-%d at %H:%M} UTC, with:",
        _code(*invocation(provenance.command, provenance.arguments)),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def as_text(words: str) -> str:
    r"""One line that Markdown shows as it is.

    >>> print(as_text("y_true | <b> *a* [x](y)"))
    y_true \| &lt;b&gt; \*a\* \[x\](y)
    """
    marked = _MARKUP.sub(r"\\\g<0>", one_line(words).strip())
    return _LIST_NUMBER.sub(r"\1\\\2", html.escape(marked, quote=False))


def _items(lines: Iterable[str]) -> str:
    return "\n".join(f"- {as_text(line)}" for line in lines)


def _table(listing: Listing) -> list[str]:
    columns = listing.columns or ("quantity", "value")
    rule = ["---:" if at in listing.right_aligned else "---" for at in range(len(columns))]
    rows = [map(as_text, columns), rule, *(map(as_text, line.cells) for line in listing.lines)]
    return [listing.title and f"### {as_text(listing.title)}", "\n".join(f"| {' | '.join(row)} |" for row in rows)]


def _inputs(provenance: Provenance) -> list[str]:
    if not provenance.files:
        return ["No file was read, so there is no SHA-256 to give."]
    rows = (f"| {as_text(file.name)} | {file.size:,} | `{file.sha256}` |" for file in provenance.files)
    return ["\n".join(["| input | bytes | SHA-256 |", "| --- | ---: | --- |", *rows])]


def _code(language: str, line: str) -> str:
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", line)))
    return f"{fence}{language}\n{line}\n{fence}"
