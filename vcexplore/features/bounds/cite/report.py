"""The report of `cite`."""

from typing import Any, NoReturn

from vcexplore.base.errors import InputError
from vcexplore.features.bounds.cite.query import CiteResult
from vcexplore.report.model import numerals
from vcexplore.report.model.summary import Line, Listing, Summary
from vcexplore.shared.result import plain


def text(result: CiteResult) -> str:
    return result.bibtex


def summary(result: CiteResult) -> Summary:
    lines = tuple(Line((source.key, source.short, source.title)) for source in result.sources)
    count = numerals.plural(len(lines), "work")
    listings = (Listing(("key", "by", "title"), lines),) if lines else ()
    return Summary(count, listings, f"{count} to cite. The attribute bibtex has the entries.")


def rows(result: CiteResult) -> list[dict[str, Any]]:
    return [plain(source) | {"authors": " and ".join(source.authors)} for source in result.sources]


def charts(result: CiteResult) -> NoReturn:
    raise InputError("references have no figure")
