"""The conditions that most claims share."""

from vcexplore.features.certify.claim.description import Condition

NOT_COVERED = "It does not cover a model that is retrained afterwards, or cases that drift from that source."


def random_sample(subset: str | None, group: str | None = None, cases: str = "held-out cases") -> Condition:
    """Return the condition on how the cases, or their groups, were drawn."""
    units, drawn = ("cases", cases) if group is None else ("groups", f"groups (by {group})")
    full = f"the {drawn} were drawn independently and at random from the same source as those to come"
    if subset is None:
        brief = f"the {units} are an independent, random, unfiltered sample of those to come"
        return Condition(brief, f"{full}, not stratified, balanced or filtered")
    brief = f"the {units} are an independent random sample of that subset, named in advance"
    return Condition(brief, f"{full}, with no selection but {named_in_advance(subset)}")


def random_within_class(which: str, subset: str | None) -> Condition:
    """Return the condition on a set that was drawn class by class. `which` is "each class", or the name of one."""
    full = f"the held-out cases of {which} were drawn independently and at random from that class's cases to come"
    if subset is None:
        return Condition(f"the cases of {which} are an independent random sample of that class", full)
    brief = f"the cases of {which} are a random sample within a subset named in advance"
    return Condition(brief, f"{full}, with no selection but {named_in_advance(subset)}")


def named_in_advance(subset: str) -> str:
    """Return the phrase that says that a subset must not have been picked for its result."""
    return f"that of {subset}, which was decided before any result was seen"


def right_labels(*, sequential: bool = False) -> Condition:
    """Return the condition on the labels, and on when labelling stopped."""
    if sequential:
        return Condition(
            "the labels are right, and every labelled case counts, in the order drawn",
            "the labels are right, and every case that was labelled counts, in the order drawn; labelling may stop at "
            "any time",
        )
    return Condition(
        "the labels are right, and their number was fixed before any result was seen",
        "the labels are right, and the size of the set was fixed before any result was seen",
    )


def unseen_cases(tried: str | None) -> Condition:
    """Return the condition that no model was made with the cases. `tried` counts the models, if there were several."""
    if tried is None:
        return Condition(
            "the cases had no part in making the model, and no other was scored on them",
            "these cases had no part in training, preprocessing, tuning or choosing the model, and no other was "
            "scored on them",
        )
    return Condition(
        f"at most {tried} models were scored on the cases, and none was made with them",
        f"no more than {tried} models were scored on these cases, which had no part in training, preprocessing or "
        "proposing any of them",
    )
