"""For which classifiers a statement holds. Each phrase completes "This holds for …"."""

from collections.abc import Callable

from vcexplore.core.bounds.kinds import COMPRESSION_SIZE, KL, Kind
from vcexplore.core.bounds.setting import TARGETS, Setting, Target
from vcexplore.core.capacity.growth import Capacity
from vcexplore.params.exact import Exact
from vcexplore.params.numbers import written

Scope = Callable[[Setting], str]

#: With these words, the warning on an estimated h begins. It is a clause of its own in a scope.
ESTIMATE_CAVEAT = "h is an estimate, so"


def learners_within(capacity: Capacity) -> str:
    """Describe the learners that a capacity covers where only error vectors on the pool matter."""
    if capacity.family is not None:
        return (
            f"any learner that picks among the {capacity.family.description}, a family fixed before the data were seen"
        )
    if capacity.vc_dim is not None and capacity.estimated:
        return (
            f"a learner whose VC dimension really is at most {written(capacity.vc_dim)}"
            f"; {ESTIMATE_CAVEAT} this is a heuristic, not a guarantee"
        )
    if capacity.is_one_classifier:
        return "a classifier fixed before the split, and not for one trained on it"
    if capacity.card is None:
        return f"any learner of VC dimension at most {written(capacity.vc_dim or 0)}"
    if capacity.tried:
        return f"each of {written(capacity.card)} classifiers, all fixed before the data were seen"
    return f"any learner that can reach at most {written(capacity.card)} error vectors on the pool"


def on_the_pool(setting: Setting) -> str:
    """Describe the learners that a limit on the test error covers."""
    return _describe_class(setting, learners_within(setting.capacity))


def whole_class(setting: Setting) -> str:
    """Describe the learners that a limit on the true risk covers. There a count must be one of classifiers.

    On one pool with a single test point, even nearest-neighbour on noise reaches only l + 1 error vectors.
    """
    return (
        _describe_class(setting, _describe_finite_class(setting.capacity))
        if _counts_error_vectors(setting.capacity)
        else on_the_pool(setting)
    )


def _counts_error_vectors(capacity: Capacity) -> bool:
    return capacity.card is not None and not capacity.tried and not capacity.is_one_classifier


def _describe_finite_class(capacity: Capacity) -> str:
    return (
        f"a class of at most {written(capacity.card or 1)} members, all fixed before the data were seen; "
        "a count of error vectors, such as growth gives, does not qualify"
    )


def _describe_class(setting: Setting, words: str) -> str:
    if "class" not in setting.kinds:
        return "a class of classifiers whose capacity is given"
    return _add_compression_proviso(setting, words)


def _add_compression_proviso(setting: Setting, words: str) -> str:
    """Add a proviso for bounds that count errors on all l points, where k leaves out the points kept."""
    if setting.inputs.get(COMPRESSION_SIZE.name):
        counted_as = "an error" if setting.side == "upper" else "correct"
        return f"{words}; k leaves out the points kept, so each of them is counted as {counted_as}"
    return words


def with_provisos(words: str, setting: Setting, kind: Kind, target: Target) -> str:
    """Add to the scope of a user's bound the provisos that follow from this setting's inputs."""
    capacity = setting.capacity
    if kind == "class" and capacity.estimated:
        words += f"; {ESTIMATE_CAVEAT} a limit that rests on it is a heuristic, not a guarantee"
    if kind == "class" and _counts_error_vectors(capacity) and not TARGETS[target].needs_test_set:
        words += f"; a limit that rests on the count needs {_describe_finite_class(capacity)}"
    return words if kind == "compression" else _add_compression_proviso(setting, words)


def any_scheme(setting: Setting) -> str:
    """Describe the models that a bound for any compression scheme covers."""
    return f"a model that a rule fixed in advance rebuilds from {_describe_kept_points(setting)}"


def stable_scheme(setting: Setting) -> str:
    """Describe the models that a bound for stable compression schemes covers."""
    return f"a model that a stable scheme fixed in advance rebuilds from {_describe_kept_points(setting)}"


def _describe_kept_points(setting: Setting) -> str:
    size = setting.inputs.get(COMPRESSION_SIZE.name)
    return f"{'some' if size is None else written(size)} of its training points, with k counted on the others"


def gibbs(setting: Setting, also: str = "") -> str:
    """Describe the randomised classifier that a PAC-Bayes bound covers."""
    divergence = setting.inputs.get(KL.name)
    distance = "a known KL" if divergence is None else f"KL = {written(divergence)}"
    return _add_compression_proviso(
        setting,
        f"the randomised (Gibbs) classifier, not a single draw or a vote, of a posterior within {distance} "
        f"of a prior fixed before the data were seen{also}",
    )


def held_out_models(tried: Exact | int) -> str:
    """Return the words that complete "This holds for …" where `tried` models were scored on held-out cases."""
    if tried == 1:
        return "one model that was fixed without the held-out cases"
    return f"each of {written(tried)} models, all fixed without the held-out cases"
