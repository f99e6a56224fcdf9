"""Draw held-out sets where the truth is known, and count how often each claim of `certify` and `versus` is wrong.

Every command runs at its default seed, as it does for users, and several worlds sort their files.
Each shortcut that the commands warn against is simulated too, to show that these worlds can expose a wrong claim.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

import vcexplore


class Claim(NamedTuple):
    words: str
    #: False for a shortcut, which carries no guarantee.
    promised: bool = True


#: Draws one held-out set, and tells for each claim whether it is wrong.
World = Callable[[Generator, float], Iterator[tuple[Claim, bool]]]


def misses(ends: tuple[float, float], truth: float) -> bool:
    """Return whether the truth lies outside the interval."""
    return not ends[0] <= truth <= ends[1]


def one_model(random: Generator, delta: float) -> Iterator[tuple[Claim, bool]]:
    """A model that errs on 5%, with 1,000 held-out cases and 500 to come."""
    errors, to_come = random.binomial((1000, 500), 0.05)
    result = vcexplore.certify(errors=errors, holdout_size=1000, future_size=500, delta=delta)
    yield Claim("true error rate"), result.risk_limit < 0.05
    yield Claim("errors on the next cases"), to_come > result.future_errors
    yield Claim("the limit on the true rate, taken for the next cases", False), to_come / 500 > result.risk_limit


def best_of_many(random: Generator, delta: float) -> Iterator[tuple[Claim, bool]]:
    """The best of 200 models that each err on 10%, independently, with 1,000 held-out cases and 5,000 to come."""
    errors = random.binomial(1000, 0.1, 200).min()
    result: Any = vcexplore.certify(errors=errors, holdout_size=1000, future_size=5000, tried=200, delta=delta)
    yield Claim("true error rate of the best"), result.risk_limit < 0.1
    yield Claim("errors of the best on the next cases"), random.binomial(5000, 0.1) > result.future_errors
    yield Claim("the uncorrected limit", False), result.uncorrected_limit < 0.1


def three_classes(random: Generator, delta: float) -> Iterator[tuple[Claim, bool]]:
    """Three classes with a known confusion matrix and 600 held-out cases; the rarest class, which is 10% of them."""
    joint = np.array([[0.54, 0.04, 0.02], [0.03, 0.24, 0.03], [0.01, 0.02, 0.07]])
    labels, predicted = np.divmod(random.choice(9, 600, p=joint.ravel()), 3)
    result: Any = vcexplore.certify(label=labels, prediction=predicted, delta=delta)
    yield Claim("recall"), misses(result.classes[2].recall, joint[2, 2] / joint[2].sum())
    yield Claim("precision"), misses(result.classes[2].precision, joint[2, 2] / joint[:, 2].sum())


def grouped_rows(random: Generator, delta: float) -> Iterator[tuple[Claim, bool]]:
    """100 patients of 5 to 35 rows, each with an error rate of its own from Beta(0.2, 0.8)."""
    patients = np.repeat(np.arange(100), random.integers(5, 36, 100))
    labels = random.integers(2, size=len(patients))
    predicted = labels ^ (random.random(len(patients)) < random.beta(0.2, 0.8, 100)[patients])
    result: Any = vcexplore.certify(label=labels, prediction=predicted, group=patients, delta=delta)
    yield Claim("true error rate, by group"), result.risk_limit < 0.2
    yield Claim("recall, by group"), misses(result.classes[1].recall, 0.8)
    as_rows = vcexplore.certify(errors=result.errors, holdout_size=len(patients), delta=delta)
    yield Claim("the rows taken as independent", False), as_rows.risk_limit < 0.2


def sorted_losses(random: Generator, delta: float) -> Iterator[tuple[Claim, bool]]:
    """200 losses from −1 to 9, mostly near an end: 10·Beta(0.02, 0.08) − 1, with the worst first."""
    losses = np.sort(10 * random.beta(0.02, 0.08, 200) - 1)[::-1]
    result: Any = vcexplore.certify(loss=losses, loss_range=(-1, 9), delta=delta)
    for bound in result.bounds:
        yield Claim(f"expected loss, by `{bound.id}`"), bound.limit < 1


def rare_losses(random: Generator, delta: float) -> Iterator[tuple[Claim, bool]]:
    """500 losses of 0, 0.2 or 1, with the chances 0.55% and 0.76% for the last two. Many samples are equal."""
    losses = random.choice([0, 0.2, 1], 500, p=[0.9869, 0.0055, 0.0076])
    yield Claim("expected loss"), vcexplore.certify(loss=losses, loss_range=(0, 1), delta=delta).risk_limit < 0.0087


def sorted_groups(random: Generator, delta: float) -> Iterator[tuple[Claim, bool]]:
    """200 patients of 5 rows, each with an error rate from Beta(0.02, 0.08), with the worst first."""
    wrong = random.random((200, 5)) < random.beta(0.02, 0.08, (200, 1))
    wrong, patients = wrong[np.argsort(-wrong.sum(axis=1))].ravel(), np.repeat(np.arange(200), 5)
    result = vcexplore.certify(correct=~wrong, group=patients, delta=delta)
    yield Claim("true error rate, by group"), result.risk_limit < 0.2


def sorted_by_class(random: Generator, delta: float) -> Iterator[tuple[Claim, bool]]:
    """A threshold trained on 150 rows sorted by class. A fifth are positive, whatever the input, so any model errs."""
    points, labels = random.random((150, 1)), np.sort(random.random(150) < 0.2)
    result = vcexplore.certify(model="threshold", data=(points, labels), delta=delta)
    flagged = 1 - min(1, result.model.low_)
    yield Claim("true error rate, by holdout"), result.risk_limit < 0.2 + 0.6 * flagged


def labelled_until_met(random: Generator, delta: float) -> Iterator[tuple[Claim, bool]]:
    """A model that errs on 5%, certified after each of 20 batches of 100 labels."""
    counts = zip(random.binomial(100, 0.05, 20).cumsum(), range(100, 2001, 100), strict=True)
    looks = [{"errors": errors, "holdout_size": size} for errors, size in counts if errors < 0.045 * size]

    def is_ever_wrong(**asked: Any) -> bool:
        return any(vcexplore.certify(**look, **asked, delta=delta).risk_limit < 0.05 for look in looks)

    yield Claim("any of the limits, with `--sequential`"), is_ever_wrong(sequential=True)
    yield Claim("any of the limits, without it", False), is_ever_wrong()


def balanced(random: Generator, delta: float) -> Iterator[tuple[Claim, bool]]:
    """200 cases of each of two classes, with error rates of 10% and 5%, whose shares in use are 5% and 95%."""
    yield from _judged_on_balanced(tuple(random.binomial(200, (0.1, 0.05))), delta).items()


# These limits are slow to find, and the same counts come up again and again.
@cache
def _judged_on_balanced(missed: tuple[int, int], delta: float) -> dict[Claim, bool]:
    asked: dict[str, Any] = {"matrix": "rows", "delta": delta, "min_precision": {0: 0.5}}
    matrix, precision = np.array([[200 - missed[0], missed[0]], [missed[1], 200 - missed[1]]]), 0.045 / (0.045 + 0.0475)
    result: Any = vcexplore.certify(matrix, prevalence={0: 0.05}, **asked)
    as_drawn: Any = vcexplore.certify(matrix, **asked)
    return {
        Claim("true error rate in use"): result.risk_limit < 0.0525,
        Claim("least precision in use"): result.requirements[0].limit > precision,
        Claim("interval on precision in use"): misses(result.classes[0].precision, precision),
        Claim("precision without `--prevalence`", False): as_drawn.requirements[0].limit > precision,
    }


def stratified(random: Generator, delta: float) -> Iterator[tuple[Claim, bool]]:
    """300 and 100 cases of two classes, with error rates of 3% and 15%, whose shares in use are 76% and 24%."""
    limit = _limit_on_stratified(tuple(random.binomial((300, 100), (0.03, 0.15))), delta)
    yield Claim("true error rate in use"), limit < 0.76 * 0.03 + 0.24 * 0.15


@cache
def _limit_on_stratified(missed: tuple[int, int], delta: float) -> float:
    matrix = np.array([[300 - missed[0], missed[0]], [missed[1], 100 - missed[1]]])
    return vcexplore.certify(matrix, matrix="rows", prevalence={0: 0.76}, delta=delta).risk_limit


def thresholds(random: Generator, delta: float) -> Iterator[tuple[Claim, bool]]:
    """1,000 sorted scores, uniform from 0 to 1. A case is positive with the chance of its score."""
    scores = np.sort(random.random(1000))
    labels = (random.random(1000) < scores).astype(int)
    precise: Any = vcexplore.certify(label=labels, score=scores, min_precision={1: 0.8}, delta=delta)
    yield Claim("precision at the cut-off"), precise.passed and (1 + max(0, precise.threshold.value)) / 2 < 0.8
    complete: Any = vcexplore.certify(label=labels, score=scores, min_recall={1: 0.9}, delta=delta)
    yield Claim("recall at the cut-off"), 1 - complete.threshold.value**2 < 0.9
    naive = scores[::-1][np.cumsum(labels[::-1]) >= 0.8 * np.arange(1, 1001)].min()
    yield Claim("the cut-off whose held-out precision is enough", False), (1 + naive) / 2 < 0.8


def two_models(random: Generator, delta: float) -> Iterator[tuple[Claim, bool]]:
    """Two models on 1,000 cases; only the first errs on 6% of all cases, and only the second on 4%."""
    first, second, _ = random.multinomial(1000, (0.06, 0.04, 0.9))
    (pair,) = vcexplore.versus(only_first=first, only_second=second, holdout_size=1000, delta=delta).pairs
    yield Claim("interval on the difference"), misses(pair.difference, 0.02)
    counts: dict[str, Any] = {"only_first": first, "only_second": second, "holdout_size": 1000}
    gate = vcexplore.versus(**counts, baseline="second", max_regression=0.0199, delta=delta)
    yield Claim("a pass of `--max-regression`"), bool(gate.passed)


def release(random: Generator, delta: float) -> Iterator[tuple[Claim, bool]]:
    """A candidate and a baseline on 800 cases, of which a quarter are positive. Each has a normal score."""
    labels = (random.random(800) < 0.25).astype(int)
    noise, other = random.normal(size=(2, 800))
    scores = 2 * labels + noise
    old = 2 * labels + 0.6 * noise + 0.8 * other > 1
    asked: dict[str, Any] = {"min_f1": {1: 0}, "min_auc": 0, "max_regression": "100%", "max_recall_drop": {1: "100%"}}
    result: Any = vcexplore.certify(
        label=labels, prediction=(scores > 1.2) * 1, baseline=old * 1, score=scores, **asked, delta=delta
    )
    f1, auc, regression, drop = result.requirements
    below = NormalDist().cdf
    missed, alarms, old_wrong = below(-0.8), below(-1.2), below(-1)
    yield Claim("F1"), f1.limit > 2 * (1 - missed) / (2 - missed + 3 * alarms)
    yield Claim("AUC"), auc.limit > below(2**0.5)
    yield Claim("regression"), regression.limit < (missed + 3 * alarms) / 4 - old_wrong
    yield Claim("recall drop"), drop.limit < missed - old_wrong
    yield Claim("the held-out F1", False), f1.observed > 2 * (1 - missed) / (2 - missed + 3 * alarms)


def one_bad_slice(random: Generator, delta: float) -> Iterator[tuple[Claim, bool]]:
    """3,000 cases at ten sites. The model errs on 3% at nine, and at one on just over the 10% that is allowed."""
    sites = random.integers(10, size=3000)
    right = random.random(3000) >= np.where(sites == 0, 0.1001, 0.03)
    yield Claim("a pass with `--by`"), bool(vcexplore.certify(correct=right, by=sites, max_error=0.1, delta=delta))
    yield Claim("a pass without it", False), bool(vcexplore.certify(correct=right, max_error=0.1, delta=delta))


def release_in_groups(random: Generator, delta: float) -> Iterator[tuple[Claim, bool]]:
    """150 patients with 4 positive and 4 negative rows. Each model misses all of a patient's positives, or none."""
    patients, labels = np.repeat(np.arange(150), 8), random.permuted(np.tile([0, 1], (150, 4)), axis=1).ravel()
    new, old = (labels * (random.random(150) >= rate)[patients] for rate in (0.2, 0.15))
    asked: dict[str, Any] = {"label": labels, "prediction": new, "baseline": old, "delta": delta}
    asked |= {"min_f1": {1: 0}, "max_recall_drop": {1: "100%"}}
    by_group: Any = vcexplore.certify(**asked, group=patients)
    yield Claim("F1, by group"), by_group.requirements[0].limit > 0.8
    yield Claim("recall drop, by group"), by_group.requirements[1].limit < 0.05
    as_rows: Any = vcexplore.certify(**asked)
    yield Claim("the recall drop with the rows taken as independent", False), as_rows.requirements[1].limit < 0.05


def equal_models(random: Generator, delta: float) -> Iterator[tuple[Claim, bool]]:
    """Four models that each err on 20%, independently, on 500 cases."""
    labels = random.integers(2, size=500)
    models = {name: labels ^ (random.random(500) < 0.2) for name in "abcd"}
    pairs = vcexplore.versus(label=labels, prediction=models, delta=delta).pairs
    yield Claim("any verdict that one is better"), any(pair.better for pair in pairs)
    yield Claim("the intervals, all at once"), any(misses(pair.joint_difference, 0) for pair in pairs)
    yield Claim("any p-value without Holm's adjustment", False), any(float(pair.p_value) <= delta for pair in pairs)


def equal_models_in_groups(random: Generator, delta: float) -> Iterator[tuple[Claim, bool]]:
    """Two models on 150 patients of 10 rows; each errs on each at a rate from Beta(0.2, 0.3). The file is sorted."""
    patients, labels = np.repeat(np.arange(150), 10), random.integers(2, size=1500)
    models = {name: labels ^ (random.random(1500) < random.beta(0.2, 0.3, 150)[patients]) for name in "ab"}
    leads = ((models["a"] != labels) * 1 - (models["b"] != labels)).reshape(150, 10).sum(axis=1)
    order = np.argsort(leads[patients], kind="stable")
    labels, models = labels[order], {name: predicted[order] for name, predicted in models.items()}
    (pair,) = vcexplore.versus(label=labels, prediction=models, group=patients, delta=delta).pairs
    yield Claim("a verdict by group"), pair.better is not None
    yield Claim("interval on the difference, by group"), misses(pair.difference, 0)
    counts = {"only_first": pair.only_first, "only_second": pair.only_second, "holdout_size": 1500}
    (as_rows,) = vcexplore.versus(**counts, delta=delta).pairs  # type: ignore[arg-type]
    yield Claim("a verdict with the rows taken as independent", False), as_rows.better is not None


def two_losses(random: Generator, delta: float) -> Iterator[tuple[Claim, bool]]:
    """Two losses from 0 to 10 on 200 cases. The new one is 0, but 10 on 0.3% of them; the old one is 0.03."""
    old = np.full(200, 0.03)
    losses = {"new": np.where(random.random(200) < 0.003, 10.0, 0.0), "old": old}
    gate = vcexplore.versus(loss=losses, loss_range=(0, 10), baseline="old", max_regression=-1e-6, delta=delta)
    yield Claim("the interval on the difference in loss"), misses(gate.pairs[0].difference, 0)
    yield Claim("a pass of `--max-regression` on a loss"), bool(gate.passed)
    differences = losses["new"] - old
    top = differences.mean() + NormalDist().inv_cdf(1 - delta) * differences.std(ddof=1) / np.sqrt(200)
    yield Claim("a pass by the normal approximation", False), top < 0


def two_smooth_losses(random: Generator, delta: float) -> Iterator[tuple[Claim, bool]]:
    """Two losses from 0 to 10 on 500 cases, each 10 times a draw from Beta(0.5, 0.5)."""
    losses = {name: 10 * random.beta(0.5, 0.5, 500) for name in ("new", "old")}
    gate = vcexplore.versus(loss=losses, loss_range=(0, 10), baseline="old", max_regression=-1e-6, delta=delta)
    yield Claim("the interval on the difference in a smooth loss"), misses(gate.pairs[0].difference, 0)
    yield Claim("a pass of `--max-regression` on a smooth loss"), bool(gate.passed)


WORLDS: tuple[World, ...] = (
    one_model,
    best_of_many,
    three_classes,
    grouped_rows,
    sorted_losses,
    rare_losses,
    sorted_groups,
    sorted_by_class,
    labelled_until_met,
    balanced,
    stratified,
    thresholds,
    two_models,
    release,
    one_bad_slice,
    release_in_groups,
    equal_models,
    equal_models_in_groups,
    two_losses,
    two_smooth_losses,
)


def failures(world: World, trials: int, delta: float, seed: int) -> Counter[Claim]:
    random, counts = np.random.default_rng(seed), Counter[Claim]()
    for _ in range(trials):
        for claim, is_wrong in world(random, delta):
            counts[claim] += bool(is_wrong)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=4000)
    parser.add_argument("--delta", type=float, default=0.05)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    print("| world | claim | wrong |\n|---|---|---|")
    for world in WORLDS:
        about = world.__doc__
        for claim, count in failures(world, given.trials, given.delta, given.seed).items():
            words = claim.words if claim.promised else f"*shortcut: {claim.words}*"
            print(f"| {about} | {words} | {count / given.trials:.1%} |", flush=True)
            about = ""


if __name__ == "__main__":
    main()
