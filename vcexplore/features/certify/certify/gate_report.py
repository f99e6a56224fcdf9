"""What a gate adds to the description of any certificate: its baseline, its slices and the sources of its limits."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from vcexplore.core.heldout.losses import GAFFKE
from vcexplore.features.certify.certify import statement
from vcexplore.features.certify.certify.bound_ids import PAIRS
from vcexplore.features.certify.certify.result import CertifyResult
from vcexplore.features.certify.claim.description import Condition, Description
from vcexplore.report.model.table import ValueTable

if TYPE_CHECKING:
    from vcexplore.features.certify.claim.report import OwnReport
    from vcexplore.report.model.chart import Figure


@dataclass(frozen=True)
class GateReport:
    """A certificate's own report, with what its requirements rest on added to its description."""

    own: "OwnReport"

    def describe(self, result: CertifyResult) -> Description:
        own = self.own.describe(result)
        terms, sentences, conditions = list(own.terms), list(own.sentences), list(own.conditions)
        if result.baseline is not None:
            terms += [("baseline", f'the model in column "{result.baseline}"')]
            terms += [] if statement.PREPRINT in terms else [("compared by", statement.PREPRINT[1])]
            sentences.append(
                f'How far it falls behind the baseline in column "{result.baseline}" is limited case by case, by '
                f"Gaffke's limit ({GAFFKE.origin})."
            )
            conditions.append(_condition("the cases had no part in making the baseline either"))
        if result.bound != PAIRS and any(each.bound == PAIRS for each in result.requirements):
            terms.append(("AUC", f'of the scores in "{result.score}"'))
            sentences.append(f'The AUC is that of the scores in "{result.score}", with Hoeffding\'s (1963) limit.')
        if getattr(result, "group", None) and any(each.what not in ("error", "loss") for each in result.requirements):
            averaged = "a mean over the groups that have a case for it"
            terms.append(("each requirement", averaged))
            sentences.append(f"Each requirement is about {averaged}.")
        if result.by is not None:
            sentences.append(f"Nothing is claimed for a value of {result.by} that the data lack.")
            conditions.append(_condition("the slices and the requirements were chosen before any result was seen"))
        return replace(own, terms=terms, sentences=sentences, conditions=conditions)

    def rows(self, result: CertifyResult) -> list[dict[str, Any]]:
        named = {"by": result.by, "baseline": result.baseline, "score": result.score}
        return [row | {key: name for key, name in named.items() if name is not None} for row in self.own.rows(result)]

    def tables(self, result: CertifyResult) -> list[ValueTable]:
        return self.own.tables(result)

    def charts(self, result: CertifyResult) -> "Iterable[Figure]":
        return self.own.charts(result)


def _condition(words: str) -> Condition:
    return Condition(words, words)
