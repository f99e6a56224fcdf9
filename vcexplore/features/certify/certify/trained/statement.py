"""The sentences and conditions of a certificate for a model on data."""

from vcexplore.core.heldout.losses import GAFFKE
from vcexplore.features.certify.certify import statement
from vcexplore.features.certify.certify.records import MethodLimit
from vcexplore.features.certify.certify.statement import seen
from vcexplore.features.certify.certify.trained.result import ModelCertificate
from vcexplore.features.certify.claim.conditions import random_sample, right_labels
from vcexplore.features.certify.claim.description import Condition, Subject
from vcexplore.report.model import numerals

_UNREVIEWED = "this project's own result, which has not been peer-reviewed"
_FUTURE_BOUNDS = {
    "hypergeometric": "the exact hypergeometric limit",
    "stable-hypergeometric": f"stable-hypergeometric, {_UNREVIEWED}",
}
_ASSUMPTIONS = {
    "independent": "every row is a separate, independent case",
    "unseen": "the model never saw these rows",
    "random": "the model's answer for a row does not depend on other rows",
}


def claim_sentences(result: ModelCertificate, best: MethodLimit, subject: Subject) -> list[str]:
    """Return the statement up to its conditions."""
    averaged = "" if result.group is None else ", averaged over groups,"
    made = "It was fitted beforehand" if result.already_fitted else f"It was trained with seed {result.seed}"
    sentences = [
        statement.rate_sentence(result, f"{best.holds_for}{averaged}"),
        f"That is {subject}.",
        f"{made}, and this is {_describe_evidence(best, result.already_fitted)}{_describe_choice(result)}.",
    ]
    if best.future_bound is not None:
        sentences += statement.future_sentences(result, _FUTURE_BOUNDS[best.future_bound])
    if result.refit_errors is not None and result.unlabelled_size is not None:
        sentences.append(
            f"As a claim of its own, with the same confidence, the model refitted on all {result.examples.rows:,} rows "
            f"makes at most {numerals.plural(result.refit_errors, 'error')} on the "
            f"{numerals.plural(result.unlabelled_size, 'unlabelled case')}: holdout's limit for them, plus the "
            f"{result.refit_disagreements:,} on which the two models disagree (Kääriäinen 2005)."
        )
    return sentences


def closing_sentences(result: ModelCertificate) -> list[str]:
    """Return what the statement says after its conditions."""
    retrained = "any other fit of the model" if result.refit_errors is None else "the refitted model on other cases"
    not_covered = f"Nothing is claimed for {retrained}, or for cases that drift from that source."
    return [not_covered, *statement.guessing_sentences(result)]


def _describe_evidence(best: MethodLimit, already_fitted: bool) -> str:
    """Return the name of the limit and the counts that it rests on."""
    held_out = "held out" if already_fitted else "held out at random"
    errors, rows = numerals.plural(best.errors or 0, "error"), numerals.plural(best.certifying_size or 0, "row")
    rate = seen(best.observed_risk or 0)
    if best.groups is not None:
        return (
            f"Gaffke's one-sided limit ({GAFFKE.origin}) for a mean error rate of {rate} in "
            f"{numerals.plural(best.groups, 'group')} {held_out}, each of which counts once"
        )
    if best.id == "holdout":
        return f"the exact one-sided Clopper–Pearson limit for {errors} on {rows} {held_out} ({rate})"
    if best.id == "growth":
        return (
            f"the one-sided limit hti-sharp ({_UNREVIEWED}) for {errors} on those rows ({rate}), which holds for all "
            f"{best.family} at once"
        )
    picks = numerals.plural(best.picks or 0, "pick")
    return f"the one-sided limit of Campi and Garatti (2023) for Pick-to-Learn, with {picks} and {errors} among {rows}"


def _describe_choice(result: ModelCertificate) -> str:
    """Return a clause on the methods and models that share δ, if there are several."""
    among = [f"{result.sharing_methods} methods"] if result.sharing_methods > 1 else []
    if result.was_searched:
        among.append(f"{statement.tried(result)} models")
    return f", corrected for the choice among {' and '.join(among)}" if among else ""


def list_conditions(result: ModelCertificate, best: MethodLimit) -> list[Condition]:
    """Return everything that must be true for the chosen method's limit to hold."""
    conditions = [random_sample(result.subset, result.group, "rows"), right_labels(), _unseen_condition(result)]
    conditions += [
        Condition(f"{_ASSUMPTIONS[name]}, as you stated", f"{_ASSUMPTIONS[name]}, which was stated and not checked")
        for name in result.assume
    ]
    if result.repeated_rows if result.group is None else result.repeated_across_split:
        separate = "rows with the same inputs are separate cases, not copies"
        counted = f"{result.repeated_rows:,} of the {result.examples.rows:,} repeat an earlier one"
        conditions.append(Condition(separate, f"{separate} ({counted})"))
    if result.refit_errors is not None:
        new = "the unlabelled cases are new, and were drawn from that source in the same way"
        conditions.append(Condition(new, new))
    if best.id == "growth":
        has_missing_numbers = set(result.examples.incomplete) - set(result.examples.categorical)
        alike = "the cases to come have no other classes" + ("" if has_missing_numbers else ", and no missing numbers")
        conditions.append(Condition(alike, alike))
    return conditions


def _unseen_condition(result: ModelCertificate) -> Condition:
    if result.already_fitted:
        return statement.unseen_condition(result)
    brief, full = "nothing else was tried", "no other model, setting or seed was tried"
    if result.was_searched:
        brief = f"at most {statement.tried(result)} runs were tried"
        full = f"at most {statement.tried(result)} choices of model, settings and seed were tried"
    return Condition(
        f"{brief} on the rows, and no input was scaled or chosen by them",
        f"{full} on these rows, and they had no part in any scaling or choice of inputs made beforehand",
    )
