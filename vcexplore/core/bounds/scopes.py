"""For which classifiers a statement holds. Each phrase completes "This holds for …"."""

from collections.abc import Callable

from vcexplore.core.bounds.kinds import COMPRESSION_SIZE, KL, Kind
from vcexplore.core.bounds.setting import TARGETS, Setting, Target
from vcexplore.core.capacity.growth import Capacity
from vcexplore.params.exact import Exact
from vcexplore.params.numbers import written

Scope = Callable[[Setting], str]


def learners_within(capacity: Capacity) -> str:
    """Where only the error vectors on the pool matter, as for the test error."""
    if capacity.family is not None:
        return (
            f"any learner that picks among the {capacity.family.description}, a family fixed before the data were seen"
        )
    if capacity.vc_dim is not None and capacity.estimated:
        return (
            f"a learner whose VC dimension really is at most {written(capacity.vc_dim)}; "
            "h is an estimate, so this is a heuristic, not a guarantee"
        )
    if capacity.is_one_classifier:
        return "a classifier fixed before the split, and not for one trained on it"
    if capacity.card is None:
        return f"any learner of VC dimension at most {written(capacity.vc_dim or 0)}"
    if capacity.tried:
        return f"each of {written(capacity.card)} classifiers, all fixed before the data were seen"
    return f"any learner that can reach at most {written(capacity.card)} error vectors on the pool"


def on_the_pool(at: Setting) -> str:
    return _for_a_class(at, learners_within(at.capacity))


def whole_class(at: Setting) -> str:
    """For the true risk, a count must be one of classifiers.

    On one pool with a single test point, even nearest-neighbour on noise reaches only l + 1 error vectors.
    """
    return _for_a_class(at, _members(at.capacity)) if _counts_error_vectors(at.capacity) else on_the_pool(at)


def _counts_error_vectors(capacity: Capacity) -> bool:
    return capacity.card is not None and not capacity.tried and not capacity.is_one_classifier


def _members(capacity: Capacity) -> str:
    return (
        f"a class of at most {written(capacity.card or 1)} members, all fixed before the data were seen; "
        "a count of error vectors, such as growth gives, does not qualify"
    )


def _for_a_class(at: Setting, words: str) -> str:
    if "class" not in at.kinds:
        return "a class of classifiers whose capacity is given"
    return _on_every_point(at, words)


def _on_every_point(at: Setting, words: str) -> str:
    """For the bounds that count the errors on all l points, which k does not do beside a compression size."""
    if at.inputs.get(COMPRESSION_SIZE.name):
        counted_as = "an error" if at.side == "upper" else "correct"
        return f"{words}; k leaves out the points kept, so each of them is counted as {counted_as}"
    return words


def with_provisos(words: str, at: Setting, kind: Kind, target: Target) -> str:
    """A user's own scope, with what its author cannot know: how far this question's inputs can be trusted."""
    capacity = at.capacity
    if kind == "class" and capacity.estimated:
        words += "; h is an estimate, so a limit that rests on it is a heuristic, not a guarantee"
    if kind == "class" and _counts_error_vectors(capacity) and not TARGETS[target].needs_test_set:
        words += f"; a limit that rests on the count needs {_members(capacity)}"
    return words if kind == "compression" else _on_every_point(at, words)


def any_scheme(at: Setting) -> str:
    return f"a model that a rule fixed in advance rebuilds from {_kept(at)}"


def stable_scheme(at: Setting) -> str:
    return f"a model that a stable scheme fixed in advance rebuilds from {_kept(at)}"


def _kept(at: Setting) -> str:
    size = at.inputs.get(COMPRESSION_SIZE.name)
    return f"{'some' if size is None else written(size)} of its training points, with k counted on the others"


def gibbs(at: Setting, also: str = "") -> str:
    divergence = at.inputs.get(KL.name)
    distance = "a known KL" if divergence is None else f"KL = {written(divergence)}"
    return _on_every_point(
        at,
        f"the randomised (Gibbs) classifier, not a single draw or a vote, of a posterior within {distance} "
        f"of a prior fixed before the data were seen{also}",
    )


def held_out_models(tried: Exact | int) -> str:
    """Return the words that complete "This holds for …" where `tried` models were scored on held-out cases."""
    if tried == 1:
        return "one model that was fixed without the held-out cases"
    return f"each of {written(tried)} models, all fixed without the held-out cases"
