"""The paragraph for an audit of a model that `certify` trained."""

from vcexplore.core.heldout.losses import GAFFKE
from vcexplore.features.certify.certify import statement
from vcexplore.features.certify.certify.statement import seen
from vcexplore.features.certify.certify.trained.result import MethodLimit, ModelCertificate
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


def nothing_certified(result: ModelCertificate) -> str:
    why = "; ".join(f"{method.id} does not apply, since {method.reason}" for method in result.methods)
    return f"Nothing is certified: {why}. The methods holdout and compression take any model."


def paragraph(result: ModelCertificate, best: MethodLimit) -> str:
    fitted = f"The model is {result.model_name}, trained on {result.data} with seed {result.seed}"
    if result.already_fitted:
        fitted = f"The model is {result.model_name}, and all the rows of {result.data} were its held-out cases"
    averaged = "" if result.group is None else ", averaged over groups,"
    sentences = [
        f"{statement.rate_claim(result, f'{best.holds_for}{averaged}')}.",
        f"{fitted}.",
        f"This is {_evidence(best, result.already_fitted)}{_sharing(result)}.",
    ]
    if best.future_errors is not None and result.future_size is not None:
        bound = _FUTURE_BOUNDS[best.future_bound or ""]
        sentences.append(statement.future_claim(best.future_errors, result.future_size, bound))
    if result.refit_errors is not None and result.unlabelled_size is not None:
        sentences.append(
            f"As a claim of its own, with the same confidence, the model refitted on all {result.examples.rows:,} rows "
            f"makes at most {numerals.plural(result.refit_errors, 'error')} on the "
            f"{numerals.plural(result.unlabelled_size, 'unlabelled case')}: holdout's limit for them, plus the "
            f"{result.refit_disagreements:,} on which the two models disagree (Kääriäinen 2005)."
        )
    subject = "This holds" if len(sentences) == 3 else "These hold"
    retrained = "any other fit of the model" if result.refit_errors is None else "the refitted model on other cases"
    sentences += [
        f"{subject} provided that {statement.numbered(_conditions(result, best))}.",
        f"Nothing is claimed for {retrained}, or for cases that drift from that source.",
        *statement.baseline(result),
    ]
    return " ".join(sentences)


def _evidence(best: MethodLimit, already_fitted: bool) -> str:
    held_out = "held out" if already_fitted else "held out at random"
    errors, size = numerals.plural(best.errors or 0, "error"), best.certifying_size or 0
    rate = seen(best.observed_risk or 0)
    if best.groups is not None:
        return (
            f"Gaffke's limit ({GAFFKE.origin}) for a mean error rate of {rate} in "
            f"{numerals.plural(best.groups, 'group')} {held_out}, each of which counts once"
        )
    if best.id == "holdout":
        rows = numerals.plural(size, "row")
        return f"the exact one-sided Clopper–Pearson limit for {errors} on {rows} {held_out} ({rate})"
    if best.id == "growth":
        return (
            f"the limit hti-sharp ({_UNREVIEWED}) for {errors} on those rows ({rate}), which holds for all "
            f"{best.family} at once"
        )
    return (
        f"the limit of Campi and Garatti (2023) for Pick-to-Learn, with {numerals.plural(best.picks or 0, 'pick')} "
        f"and {errors} among {numerals.plural(size, 'row')}"
    )


def _sharing(result: ModelCertificate) -> str:
    among = [f"{result.sharing_methods} methods"] if result.sharing_methods > 1 else []
    if result.was_searched:
        among.append(f"{statement.tried(result)} models")
    return f", corrected for the choice among {' and '.join(among)}" if among else ""


def _conditions(result: ModelCertificate, best: MethodLimit) -> list[str]:
    units = "rows" if result.group is None else f"groups (by {result.group})"
    altered = "stratified, balanced or filtered" + (" in any other way" if result.subset else "")
    drawn = (
        f"the {units} were drawn independently and at random from the same source as the cases to come, not "
        f"{altered}, and their labels are right"
    )
    if result.was_searched:
        fixed = f"at most {statement.tried(result)} choices of model, settings and seed were tried on these rows"
    else:
        fixed = "no other model, setting or seed was tried on these rows"
    conditions = [drawn, f"{fixed}, and they had no part in any scaling or choice of inputs made beforehand"]
    if result.already_fitted:
        others = f"at most {statement.tried(result)} models were" if result.was_searched else "no other model was"
        conditions[1] = (
            f"these rows had no part in training, preprocessing or tuning the model, and {others} scored on them"
        )
    conditions += [f"{_ASSUMPTIONS[name]}, which was stated and not checked" for name in result.assume]
    if result.repeated_rows if result.group is None else result.repeated_across_split:
        conditions.append(
            f"rows with the same inputs are separate cases, not copies ({result.repeated_rows:,} of the "
            f"{result.examples.rows:,} repeat an earlier one)"
        )
    if result.refit_errors is not None:
        conditions.append("the unlabelled cases are new, and were drawn from that source in the same way")
    if result.subset:
        conditions.append(f"the claim is used only for {result.subset}")
    if best.id == "growth":
        gaps = "" if set(result.examples.incomplete) - set(result.examples.categorical) else ", and no missing numbers"
        conditions.append(f"the cases to come have no other classes{gaps}")
    return conditions
