"""A claim as one page of Markdown, for an audit or a model card. Nothing from a user's file can become markup."""

import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace

from vcexplore.base.version import __version__
from vcexplore.features.certify.claim import report, wording
from vcexplore.features.certify.claim.description import Description
from vcexplore.features.certify.claim.invocation import invocation
from vcexplore.features.certify.claim.provenance import Checksum, Provenance, find_versions
from vcexplore.features.certify.claim.result import Claim
from vcexplore.report.model.numerals import listed
from vcexplore.report.model.summary import Listing
from vcexplore.report.writers.markdown import as_text, backticks_around

_EVERY_ROW = sys.maxsize
#: Each term is explained if the page matches its pattern.
_GLOSSARY = (
    ("held.out", "A “held-out” case was kept from the model while it was made, so it tests the model fairly."),
    (
        r"\btrue\b|expected",
        "A “true” rate, or an “expected” loss, is that over all the cases to come. The cases that were checked are "
        "only a sample of those, so their result can be better or worse by luck. A “limit” allows for that luck.",
    ),
    (
        "confidence",
        "“Confidence” says how reliable the method is. At 95%, at most 1 sample in 20 leads to a limit that is wrong.",
    ),
    (
        "at (most|least)",
        "A limit that says “at most” or “at least” is “one-sided”: it says how bad the model can be, and not how good.",
    ),
    (
        r"\d%? to -?\d",
        "An interval from one number “to” another is “two-sided”: it limits the true value from below and above.",
    ),
    (
        "requirement",
        "A requirement is “shown” if its limit meets it. One that is not shown may still be met, but these cases do "
        "not prove it.",
    ),
    ("recall", "“Recall” is the share of a class's cases that the model finds."),
    ("precision", "“Precision” is the share of the cases taken for a class that do belong to it."),
    (r"\bF1\b", "“F1” is one number for recall and precision together. It is high only if both are."),
    (r"\bAUC\b", "“AUC” is the chance that a case of the class gets a higher score than a case outside it."),
    (r"\bslices?\b", "A “slice” is the cases that share one value of a column, such as those of one site."),
    ("recall drop", "A “recall drop” is how much less of a class the model finds than the baseline, the model in use."),
    ("regression( of| \\|)", "A “regression” is how much more often a model errs than the baseline, the model in use."),
    (r"\bp = |\| p \|", "“p” is the chance of so large a difference between two models that are equally good."),
    (r"\bpoints\b", "“Points” are percentage points: from 4% to 5% is 1 point."),
)


def as_markdown(claim: Claim, provenance: Provenance) -> str:
    """Return the page: the verdict, its numbers, its conditions, its terms explained, and how to repeat it."""
    description = report.describe(claim)
    verdict, *others = report.headline_lines(claim, description)
    facts = [": ".join(line.cells) for line in report.facts_listing(claim, description).lines]
    findings = [
        f"**{as_text(verdict)}**",
        _write_list(others),
        *(_write_requirements(claim) if claim.guaranteed and claim.requirements else ()),
        "## What was found",
        _write_list(facts),
        *(
            _write_guarantee(claim, description)
            if claim.guaranteed
            else ["Nothing is certified until that is settled."]
        ),
    ]
    page = "\n".join(findings)
    explained = [words for pattern, words in _GLOSSARY if re.search(pattern, page, re.IGNORECASE)]
    versions = as_text(listed([" ".join(pair) for pair in find_versions(getattr(claim, "model", None)).items()]))
    blocks = [
        f"# Report of vcexplore {provenance.command.name}",
        *findings,
        *(["## How to read this", _write_list(explained)] if claim.guaranteed else ()),
        *(["## How the input was read", _write_list(claim.notes)] if claim.notes else ()),
        "## How to repeat it",
        _write_checksums("input", provenance.inputs) or "No file was read, so there is no SHA-256 to give.",
        _write_checksums("saved model", provenance.saved_models),
        f"Made by vcexplore {__version__} on {provenance.date:%Y-%m-%d at %H:%M} UTC, with {versions}, by running:",
        _write_code(*invocation(provenance.command, provenance.arguments)),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _write_requirements(claim: Claim) -> list[str]:
    listing = report.requirements_listing(claim, _EVERY_ROW)
    columns = tuple("one-sided limit" if name == "limit" else name for name in listing.columns)
    return [
        "## Requirements",
        *_write_table(replace(listing, columns=columns)),
        *map(as_text, wording.prospects(claim)),
    ]


def _write_guarantee(claim: Claim, description: Description) -> list[str]:
    """Return the tables of limits, and the statement with its conditions as a list."""
    blocks = [block for table in description.tables for block in _write_table(table(_EVERY_ROW))]
    if any(each.slice is not None for each in claim.requirements):
        blocks += _write_table(report.slices_listing(claim))
    blocks += ["## The claim and its conditions", as_text(" ".join(report.claim_sentences(claim, description)))]
    if description.conditions:
        numbered = (f"{number}. {as_text(each.full)}" for number, each in enumerate(description.conditions, start=1))
        blocks += ["No program can check the following for you. The claim holds provided that:", "\n".join(numbered)]
    return [*blocks, as_text(" ".join(description.closing))]


def _write_list(lines: Iterable[str]) -> str:
    return "\n".join(f"- {as_text(line)}" for line in lines)


def _write_table(listing: Listing) -> list[str]:
    columns = listing.columns
    rule = ["---:" if index in listing.right_aligned else "---" for index in range(len(columns))]
    rows = [map(as_text, columns), rule, *(map(as_text, line.cells) for line in listing.lines)]
    return [listing.title and f"### {as_text(listing.title)}", "\n".join(f"| {' | '.join(row)} |" for row in rows)]


def _write_checksums(title: str, files: Sequence[Checksum]) -> str:
    """Return a table of the files, or nothing if there are none."""
    rows = [f"| {as_text(file.name)} | {file.size:,} | `{file.sha256}` |" for file in files]
    return "\n".join([f"| {title} | bytes | SHA-256 |", "| --- | ---: | --- |", *rows]) if rows else ""


def _write_code(language: str, line: str) -> str:
    """Return a block of code, with a fence that nothing in the line can close."""
    fence = backticks_around(line, 3)
    return f"{fence}{language}\n{line}\n{fence}"
