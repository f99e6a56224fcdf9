"""Sources as BibTeX."""

import re
from collections.abc import Iterable

from vcexplore.core.bibliography import Source
from vcexplore.report.typesetting import tex

_VENUE_FIELDS = {
    "article": "journal",
    "inproceedings": "booktitle",
    "incollection": "booktitle",
    "book": "publisher",
    "techreport": "institution",
    "misc": "howpublished",
}
# Most styles set a title in lower case, except for what is in braces.
_NAMES = re.compile(r"\b(VC|PAC|Bayesian|Bernstein|Cervonenkis|Chervonenkis|Gaussian|Hoeffding|Pick-to-Learn|Vapnik)\b")


def as_bibtex(sources: Iterable[Source]) -> str:
    return "\n".join(map(_format_entry, sources))


def _format_entry(source: Source) -> str:
    fields = {
        "author": " and ".join(map(_format_author, source.authors)),
        # Styles sort and label an entry without authors by this.
        "key": "" if source.authors else source.key,
        "title": _NAMES.sub(r"{\1}", tex.escape(source.title)),
        "publisher": tex.escape(source.publisher),
        _VENUE_FIELDS[source.kind]: tex.escape(source.venue),
        "volume": tex.escape(source.volume),
        "number": tex.escape(source.number),
        "pages": tex.escape(source.pages),
        "year": source.year,
        "doi": source.doi,
        "eprint": source.arxiv,
        "archiveprefix": "arXiv" if source.arxiv else "",
        "note": tex.escape(source.note[:1].upper() + source.note[1:]),
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{source.kind}{{{source.key},\n{lines}}}\n"


def _format_author(name: str) -> str:
    """Escape an author's name. One without a comma gets braces, or BibTeX would find a given name in it."""
    return tex.escape(name) if "," in name else f"{{{tex.escape(name)}}}"
