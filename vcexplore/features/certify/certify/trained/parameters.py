"""The parameters with which `certify` trains a model itself."""

from typing import Literal

from vcexplore.base.types import MAX_POOL_SIZE
from vcexplore.params.domains import Choice, File, OutputFile, Rate, Several, Whole
from vcexplore.params.parameter import Parameter
from vcexplore.shared.parameters import data as examples
from vcexplore.shared.parameters import learner as learner_parameters
from vcexplore.shared.parameters.common import SEED
from vcexplore.shared.parameters.data import DROP, KEEP, MISSING, SHEET

Method = Literal["holdout", "growth", "compression"]
METHODS: tuple[Method, ...] = ("holdout", "growth", "compression")
Assumption = Literal["independent", "unseen", "random"]
ASSUMPTIONS: tuple[Assumption, ...] = ("independent", "unseen", "random")


MODEL = learner_parameters.MODEL.but(
    help=f"train this on the data, and certify it: {learner_parameters.MODEL.help}",
    detail="Any scikit-learn classifier works by its dotted name, and several names with commas between them make "
    "a pipeline. Put scaling, feature selection and tuning inside it: done beforehand, they see the rows that "
    "certify it. A model that is already fitted is not trained again: all the rows are its held-out cases.",
)
DATA = examples.DATA.but(
    detail="A row for each labelled case. Give all that you have, as they were drawn: the method divides them itself."
)
METHOD = Parameter(
    "method",
    Several(Choice(METHODS), 10, "METHODS"),
    label="Methods",
    help="how to certify the model; several share δ, so you may take the best",
    detail="holdout trains on some rows and counts the errors on the rest, and is nearly always the tightest. "
    "growth trains on all rows, for linear models and single trees. compression trains on the rows that "
    "Pick-to-Learn picks, for any model. Each certifies a different fitted model.",
    unset="holdout",
)
HOLDOUT = Parameter(
    "holdout",
    Rate(
        "a share above 0 and below 1 (with 0 the hold-out is empty, and with 1 the training set)", lambda x: 0 < x < 1
    ),
    label="Share held out",
    help="share of the rows that the method holdout keeps from training",
    detail="They are drawn at random, and not stratified. More of them narrow the margin, but leave fewer to learn "
    "from.",
    unset="0.3",
    metavar="SHARE",
)
SET_ASIDE = Parameter(
    "set_aside",
    Rate("a share from 0 to below 1", lambda share: 0 <= share < 1),
    label="Share set aside",
    help="share of the rows that the method compression puts into every fit; only the rest count towards the limit",
    detail="The model then starts out good, and needs far fewer picks. Half is a good choice.",
    unset="0",
    metavar="SHARE",
)
MAX_PICKS = Parameter(
    "max_picks",
    Whole(0, MAX_POOL_SIZE),
    label="Most picks",
    help="stop the method compression after it has picked this many rows; rows that are still wrong then raise the "
    "limit",
    detail="It saves time. Choose it before you see a limit. Without rows set aside, a model that is stopped early "
    "is often poor.",
    unset="no cap",
)
UNLABELLED = Parameter(
    "unlabelled",
    File("path, array or data frame"),
    label="Unlabelled cases",
    help="also refit the model on all the rows, and limit its errors on the cases in this file; needs the method "
    "holdout",
    detail="They must come from the same source as the data, and have the same columns.",
)
SAVE = Parameter(
    "save",
    OutputFile("a saved model"),
    label="Save model in",
    help="write the certified model to this file, for joblib.load or pickle.load",
    detail="It predicts on rows with the columns of the data, as they are.",
)
SAVE_REFIT = SAVE.but(
    name="save_refit",
    label="Save refit in",
    help="write the model refitted on all the rows to this file; needs unlabelled cases",
    detail="Only its errors on the unlabelled cases are certified.",
)
ASSUME = Parameter(
    "assume",
    Several(Choice(ASSUMPTIONS), len(ASSUMPTIONS), "FACTS"),
    label="Assume",
    help="overrule a doubt about a model on data; the certificate then lists this among its conditions",
    detail="independent: every row is a separate case, although some look like copies or a time series. unseen: the "
    "fitted model never saw these rows. random: the model's answers vary at random, and not with the other rows.",
    unset="nothing",
)
SPLIT_SEED = SEED.but(default=None, unset="0, or a fresh one to split fewer than 32 distinct rows")
#: With the label, which a file of predictions has too.
TRAINED = (
    *(MODEL, learner_parameters.PARAM, DATA, DROP, KEEP, MISSING, SHEET),
    *(METHOD, HOLDOUT, SET_ASIDE, MAX_PICKS, UNLABELLED, SAVE, SAVE_REFIT, ASSUME),
)
