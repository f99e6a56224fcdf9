"""What the name of a column says about it. Tools agree on these names far more than on anything else."""

import re
from enum import Enum, auto
from functools import lru_cache

from vcexplore.intake.table.records import plain_name
from vcexplore.intake.table.table import LABEL_NAMES

#: As `plain_name` spells them. The later ones count only without the first: SAS calls its row numbers Obs.
TRUTH_NAMES = (
    (*LABEL_NAMES, "ytrue", "ytest", "true", "truth", "truelabel", "trueclass", "groundtruth", "actual", "gold"),
    ("truelabels", "actuallabel", "actualclass", "goldlabel", "labelid", "labelids", "targets", "gt", "doclabel"),
    ("obs", "observed", "reference", "references"),
)
PREDICTION_NAMES = (
    *("prediction", "predictions", "predicted", "pred", "preds", "ypred", "yhat"),
    *("predlabel", "predictedlabel", "predclass", "predictedclass"),
)
USUAL_NAMES = (*(name for names in TRUTH_NAMES for name in names), *PREDICTION_NAMES)


class Role(Enum):
    """What a column is for, if it holds neither labels nor predictions."""

    #: It numbers or names the cases, or those whom they came from.
    IDENTIFIER = auto()
    #: Each of its values stands for another fitted model.
    FOLD = auto()
    #: The same if the cases were stacked once for each value. Otherwise it may describe the cases.
    SETTING = auto()
    SPLIT = auto()
    WEIGHT = auto()
    COUNT = auto()


_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*|\d+")
# These are searched for in a name's words, so that a predator is no prediction, and a problem no probability.
_PREDICTING = re.compile(r"pred(s|ict|icted|ictions?)?(labels?|class)?\b|\by ?hat\b|^model (output|answer)$")
_TRUE = re.compile(r"(tru(e|th)|actual|gold)(?! (pos|neg))|^expected( (label|class|answer|output))?$")
_SCORING = re.compile(r"prob(s|as?|abilit\w+)?\b|scores?\b|logits?\b|\bconf(idence)?\b")
_RIGHT = re.compile(r"\b(correct|right|match|hit|acc|accuracy|em)\b")
_WRONG = re.compile(r"\b(incorrect|wrong|err|errors?|misclassified|loss|losses)\b")
_WEIGHING = re.compile(r"(weights?|\bwts?|wgt\w?)$|^(w|sw|ipw|iptw)$")
# A name that is missing here only has to be given as `prediction`.
_LEARNER = re.compile(
    r"\b([a-z]( \d+)?|class|response|output|guess|answer|decision|result|system|candidate|challenger|champion|new|old"
    r"|final|best|ours?|mine|prod|production|baseline|clf|lr|rf|dt|nb|nn|ai|ml|[ckr]nn|mlp|lstm|gru|vit|vgg|[lq]da|gbt"
    r"|llm|ridge|lasso)\b|model|classifier|estimator|forest|tree|boost|xgb|lgb|gbm|sv[mc]|logi[st]|logreg|linear|bayes"
    r"|net(work)?\b|neural|bert|gpt|llama|transformer|ensemble|neighbo"
)
_NUMBERED = r"( (id|idx|index|no|nr|num|number|name))?"
_CASE = "row|case|sample|example|instance|inst|item|record|obs|doc|document|image|img|file|question|test|data|orig"
_SUBJECT = "patient|subject|participant|person|user|customer|speaker|mrn"
_COUNTED = "row|case|record|obs|observation|instance|example|sample|duplicate|occurrence"
_WEIGHED = "sample|case|instance|example|row|obs|survey|sampling|importance|class"
# Each is matched with the whole of a name's words, in lower case and with blanks between them. The first counts.
_ROLES = {
    Role.FOLD: rf"((cv|k|outer|inner|test|val) ?)?(fold|resample|epoch|checkpoint|ckpt){_NUMBERED}|global step",
    Role.SETTING: rf"(cv|rep|repeat|repetition|(random )?seed|run|trial|step|iter|iteration|round|config|setting|filter"
    rf"|experiment){_NUMBERED}|(model|method|classifier|algorithm|learner|wflow) (id|name)",
    Role.SPLIT: rf"((data|dataset) ?)?(split|partition|subset|set){_NUMBERED}|(is|in) ?(train|training|test|holdout)"
    r"|train(ing)?|h[eo]ld ?out",
    Role.WEIGHT: rf"(({_WEIGHED}) ?)?(weights?|wts?)",
    Role.COUNT: rf"n|counts?|freq|frequency|cases|(n|num|number of) ?({_COUNTED})s?|({_COUNTED}) ?counts?",
    # A class_id or a category_id names a kind of case, and a body_mass_index measures one.
    Role.IDENTIFIER: r"(?!(.* )?(class|label|target|pred[a-z]*|true|gold|category|type|token) )((.* )?(id|uu?id|guid)"
    rf"( [xy])?|({_CASE}|{_SUBJECT}) ?(ids?|idx|index|no|nr|num|number|names?|path|hash))"
    rf"|unnamed( \d+)*|index( level \d+)?|level 0|idx|row|inst|image|file|path|url|{_SUBJECT}",
}
_CASE_NAME = re.compile(rf"unnamed.*|(({_CASE}|{_SUBJECT}) ?)?(id|uu?id|idx|index)|row|inst|{_SUBJECT}")


@lru_cache(maxsize=1 << 14)
def role_of(name: str) -> Role | None:
    """Return the role that a column's name suggests, or None if it suggests none and so may be a model's.

    >>> [role_of(name) and role_of(name).name for name in ("rowIndex", ".row", "Resample", "class_id", "forest")]
    ['IDENTIFIER', 'IDENTIFIER', 'FOLD', None, None]
    """
    words = split_words(name)
    return next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, words)), None)


def names_cases(name: str) -> bool:
    """Return whether a name surely identifies a case or a person. A site_id may be only a category."""
    return _CASE_NAME.fullmatch(split_words(name)) is not None


def is_truth_name(name: str) -> bool:
    """Return whether this is a usual name for the column of labels."""
    return any(plain_name(name) in names for names in TRUTH_NAMES)


def says_truth(name: str) -> bool:
    """Return whether a name speaks of the true classes, as gold_answer does."""
    return is_truth_name(name) or (_TRUE.search(split_words(name)) is not None and not says_prediction(name))


def says_prediction(name: str) -> bool:
    """Return whether a name speaks of predicted classes, and not of their scores or of whether they are right.

    >>> [says_prediction(name) for name in ("y_pred", "PredictedLabel", "predator", "pred_proba", "pred_is_correct")]
    [True, True, False, False, False]
    """
    return _PREDICTING.search(split_words(name)) is not None and not says_score(name) and not says_result(name)


def says_model(name: str) -> bool:
    """Return whether a name is such as model, model_a or model2."""
    return re.fullmatch(r"model( \w| \d+)?", split_words(name)) is not None


def names_learner(name: str) -> bool:
    """Return whether a name is one that models go by, such as xgboost, candidate or m7, and no input such as smoker."""
    return _LEARNER.search(split_words(name)) is not None


def says_weight(name: str) -> bool:
    """Return whether a name speaks of a weight, which may be a row's or a body's."""
    return role_of(name) is Role.WEIGHT or _WEIGHING.search(split_words(name)) is not None


def says_score(name: str) -> bool:
    """Return whether a name speaks of a probability, a logit or another score."""
    return _SCORING.search(split_words(name)) is not None


def says_right(name: str) -> bool:
    """Return whether a name speaks of a result for which more is better, as is_correct does."""
    return _RIGHT.search(split_words(name)) is not None and not says_wrong(name)


def says_wrong(name: str) -> bool:
    """Return whether a name speaks of a result for which less is better, as abs_error does."""
    return _WRONG.search(split_words(name)) is not None


def says_result(name: str) -> bool:
    """Return whether a name speaks of how a model did on a case."""
    return says_right(name) or says_wrong(name)


def split_words(name: str) -> str:
    """Return a name's words in lower case, or "unnamed" for the headings that tools give an unnamed index."""
    return "unnamed" if name in ("", "#", "...1") else " ".join(_WORD.findall(name)).lower()


def is_index_name(name: str) -> bool:
    """Return whether a name is that of a row index, which may have been renumbered after rows were copied."""
    return re.fullmatch(r"unnamed.*|index.*|level 0|idx|row.*", split_words(name)) is not None
