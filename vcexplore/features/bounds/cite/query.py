"""Answer `cite`: BibTeX for the bounds and methods that a user quotes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from vcexplore.base.errors import InputError
from vcexplore.core.bibliography import Source
from vcexplore.features.bounds.cite.command import CITE, IDS
from vcexplore.report.typesetting.bibtex import as_bibtex
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.citations import THIS_PACKAGE, sources_of
from vcexplore.shared.plugins import Plugins, read_plugins
from vcexplore.shared.result import Result


@dataclass(frozen=True, kw_only=True)
class CiteQuestion:
    """The checked arguments of `cite`."""

    ids: tuple[str, ...]
    notes: tuple[str, ...]

    @classmethod
    def read(cls, given: Arguments) -> "CiteQuestion":
        read_plugins(given)
        ids = given.unchecked(IDS)
        # Each word of the command line may itself be a list, such as "hti,burges".
        words = " ".join(map(str, ids)) if isinstance(ids, Iterable) and not isinstance(ids, str) else ids
        return cls(ids=tuple(IDS.check(words) if words else IDS.domain.suggestions), notes=tuple(given.notes))


@dataclass(frozen=True, kw_only=True)
class CiteResult(Result):
    """What `cite` returns."""

    #: For each bound or method, the keys of its sources.
    keys: dict[str, list[str]]
    sources: tuple[Source, ...]
    bibtex: str


@CITE.documents
def cite(ids: str | Sequence[str] | None = None, *, plugin: Plugins | None = None) -> CiteResult:
    """The works that bounds and methods rest on, as BibTeX.

    A field that no public record confirmed is left out.

    Returns
    -------
    CiteResult
        `bibtex` is the text for a .bib file, and `keys` says which entries belong to which bound.

    References
    ----------
    docs/bounds/papers.md shows how the tables, figures and references go into a paper.

    Examples
    --------
    >>> result = cite("hoeffding")
    >>> result.keys
    {'hoeffding': ['hoeffding1963probability']}
    >>> print(result.bibtex.splitlines()[3])
      author = {Hoeffding, W.},
    """
    return compute_cite(CiteQuestion.read(Arguments(locals())))


def compute_cite(question: CiteQuestion) -> CiteResult:
    """Collect the sources of the bounds and methods asked for, each work once."""
    cited = {name: sources_of(name) for name in question.ids}
    keys = {name: [source.key for source in own] for name, own in cited.items()}
    sources = tuple(dict.fromkeys(source for own in cited.values() for source in own))
    for key, count in Counter(source.key for source in sources).items():
        if count > 1:
            sharing = " and ".join(name for name, own in keys.items() if key in own)
            raise InputError(f"different sources of {sharing} have the key {key}; give yours another")
    index = "".join(f"% {name}: \\cite{{{','.join(own)}}}\n" for name, own in keys.items() if own)
    bibtex = f"{index}\n{as_bibtex(sources)}" if sources else ""
    return CiteResult(keys=keys, sources=sources, bibtex=bibtex, notes=(*question.notes, *_notes_on(cited)))


def _notes_on(cited: Mapping[str, Sequence[Source]]) -> Iterator[str]:
    """Yield notes on the methods that are this project's own or have no source, and each source's own note."""
    for name, sources in cited.items():
        if THIS_PACKAGE in sources:
            yield f"{name} is this project's own, and not peer-reviewed. Its other sources are what it builds on."
        elif not sources:
            yield f"{name} declares no sources, so there is nothing to cite for it."
        yield from (f"{name} rests on {source.short}: {source.note}." for source in sources if source.note)
