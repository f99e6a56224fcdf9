"""Every argument in plain words: the commands' help and the explorer's labels and F1 pages all come from here."""

from typing import NamedTuple


class Term(NamedTuple):
    #: Beside a field of the explorer.
    label: str
    #: One line, for --help.
    brief: str
    #: More, for someone who has not read the paper.
    detail: str = ""
    short_flag: str | None = None
    #: What --help shows for the value; None for a switch.
    value: str | None = "N"


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


TERMS = {
    "train_size": Term(
        "Train size l",
        "number of training points",
        "Picture all your examples as one pool, split at random into l for training and n for testing. "
        "The larger l is, the closer the training error stays to the test error.",
        "-l",
    ),
    "test_size": Term(
        "Test size n",
        "number of test points (default: the same as l)",
        "The examples that the learner does not see. Their error is what the interval predicts.",
        "-n",
    ),
    "pool_size": Term(
        "Pool size m",
        "training and test points together; give any two of l, n and m",
        "The pool is all the examples, before they are split: m = l + n.",
        "-m",
    ),
    "train_errors": Term(
        "Train errors k",
        "errors on the training points: a count, or a percentage such as 5%",
        "How many training examples the classifier gets wrong. A percentage is rounded up to a count.",
        "-k",
    ),
    "test_errors": Term(
        "Test errors j",
        "errors on the test points: a count, or a percentage",
        "If you have already tested, enter the result to learn how surprising its distance from the training "
        "error is, and how much capacity a learner needs to show such a gap.",
    ),
    "mu": Term(
        "Pool error μ",
        "error rate on the whole pool",
        "The share of all m examples that one classifier gets wrong. A random split spreads those errors over "
        "both parts, and ε says how unevenly. μ is moved to the nearest multiple of 1/m.",
        value="RATE",
    ),
    "pool_errors": Term("Pool errors p", "errors on the whole pool, in place of μ", short_flag="-p"),
    "eta": Term(
        "Level η",
        "failure probability for one classifier (default 0.05; down to 1e-1000000)",
        "The share of random splits on which one classifier's training and test error may be more than ε apart.",
        value="LEVEL",
    ),
    "delta": Term(
        "Risk δ",
        "failure probability for all of a learner's classifiers together (default 0.05)",
        "The chance that the statement is wrong: 0.05 gives 95% confidence. A learner chooses among many "
        "classifiers, so δ is shared out among all that it could choose.",
        value="LEVEL",
    ),
    "side": Term(
        "Side",
        "two (default), upper (test above training) or lower",
        "Which surprises count. 'two' limits the distance between test and training error in both directions, "
        "'upper' only how much worse the test error can be, and 'lower' only how much better.",
        value="SIDE",
    ),
    "vc_dim": Term(
        "VC dim h",
        "VC dimension of the learner",
        "The learner's capacity: the most points that it can label in every possible way. A plane in d "
        "dimensions has h = d + 1. With neither h nor a count, an answer holds only for one classifier that "
        "was fixed before the data were seen.",
        value="H",
    ),
    "card": Term(
        "or count N",
        "number of distinct error vectors that the learner can reach, in place of h",
        "An error vector marks the examples that a classifier gets wrong. If you choose among N classifiers "
        "fixed in advance, the count is at most N. The paper calls it Card Δ.",
    ),
    "growth_bound": Term(
        "Growth bound",
        "sauer (default, tightest), vapnik, exponential or power",
        "Turns h into a limit G on the labelings of x points. sauer: the sum of C(x,i) up to h. "
        "vapnik: 1.5·x^h/h!. exponential: (e·x/h)^h. power: x^h + 1, which textbooks use.",
        value="FORM",
    ),
    "estimated": Term(
        "h is",
        "h was measured, not proved: label the result a heuristic",
        "A bound is a guarantee only if h is proved. With a measured h it is a heuristic, and is labelled so. "
        "An h that is not whole always counts as estimated.",
        value=None,
    ),
    "ghost_size": Term(
        "Ghost size g",
        "ghost sample of hti and hti-quantile (default 4l and 3l)",
        "The proofs of these two bounds imagine a second sample of g points. Any g is valid if you choose it "
        "before you see the training errors; tuning it afterwards voids the guarantee.",
    ),
    "bounds": Term("Bounds", "only these bounds, with commas between their ids", value="IDS"),
    "sweep": Term(
        "Axis",
        "vary l, h, r or delta: AXIS=FROM:TO[:POINTS] or AXIS=A,B,C",
        "The quantity that the curves run along, while the others stay as entered. Along l, the training "
        "error rate r stays the same.",
        value="RANGE",
    ),
    "margin": Term(
        "Margin",
        "how far above the training error the limit may be",
        "The planner finds, for each bound, the least training size at which its limit is at most the "
        "training error plus this margin.",
        value="RATE",
    ),
    "train_error_rate": Term(
        "Train error r", "training error as a rate (default 0 for samples)", "k divided by l.", value="RATE"
    ),
    "train_share": Term("Train share", "l as a share of the pool", "l divided by m.", value="RATE"),
    "show": Term(
        "Show",
        "epsilon (default), or a bound's id",
        "What the colours stand for: the exact ε, or one bound's limit. On a bound's surface, h = 0 is one "
        "classifier fixed before the data.",
        value="WHAT",
    ),
    "over": Term(
        "Divided by",
        "divide by this bound's limit",
        "Shows the ratio of two limits: above 1, the bound that you divide by is the tighter.",
        value="ID",
    ),
    "x": Term("Across", "the axis that runs across", value="AXIS"),
    "y": Term("Upwards", "the axis that runs upwards", value="AXIS"),
    "file": Term(
        "Open file",
        "a table with the columns l,deviation; - is standard input",
        "Type its path. Commas, semicolons, tabs or spaces may separate the columns.",
        value="FILE",
    ),
    "scale": Term(
        "Scale s",
        "scaling factor of the vll curve (default 1)",
        "The vll curve is multiplied by s. It cannot be fitted together with h, so give it, or calibrate it "
        "on a learner whose h you know. The linear curve has no such factor.",
        value="S",
    ),
    "calibrate": Term(
        "Calibrate on",
        "runs of a learner of known h, to find the scaling factor",
        "A file of runs made in the same way with a learner whose dimension you know.",
        value="FILE",
    ),
    "known_vc_dim": Term("its known h", "the VC dimension of the calibration's learner", value="H"),
    "model": Term(
        "Model",
        "least-squares, ridge, logistic, threshold, interval, stump, or a dotted name such as sklearn.svm.SVC",
        "The learner to study. Any scikit-learn classifier works by its dotted name, and several names with "
        "commas between them make a pipeline. threshold and interval take one input.",
        value="MODEL",
    ),
    "param": Term(
        "Parameters",
        "a parameter of the model, such as alpha=10; may be repeated",
        "In the explorer, put semicolons between several: C=10; kernel=poly.",
        value="K=V",
    ),
    "inputs": Term(
        "Inputs",
        "train on this many Gaussian inputs, with random labels",
        "Made-up examples show the learner's capacity at its fullest. Real data usually show less.",
        value="D",
    ),
    "data": Term(
        "Data",
        "examples: a CSV, .npz or LIBSVM file, sklearn:digits or sklearn:breast_cancer",
        "A row for each example, with numbers for features and a column of labels. In the explorer, data "
        "take the place of Gaussian inputs.",
        value="FILE",
    ),
    "label": Term(
        "Label column",
        "the column of labels, by name or by number from 1 (default: label, target, class or y)",
        value="COLUMN",
    ),
    "sizes": Term("Sizes", "half sizes l to run, such as 50,100,200 (default: chosen by a pilot)", value="LIST"),
    "runs": Term("Runs", "runs of each size (default: 20, or up to 60 where h is small)"),
    "max_size": Term("Largest size", "largest half size l to try; the search does not give up before it"),
    "scheduler": Term("Scheduler", "send the work to this Dask scheduler (needs the extra 'cluster')", value="ADDRESS"),
    "pool_sizes": Term(
        "Pool sizes m",
        "pool sizes to count at, with commas (default 8,12,16,20)",
        "The learner is trained on every split of each pool into halves. A pool of 20 has 184,756 splits; "
        "larger ones are sampled.",
        value="LIST",
    ),
    "training": Term(
        "Training",
        "flip (default) or ordinary",
        "ordinary trains on one half of the pool. flip trains on all of it with the other half's labels "
        "switched, which drives the two errors as far apart as the learner can.",
        value="KIND",
    ),
    "repeats": Term(
        "Pools",
        "pools of each size to average over (default 8; 3 for scikit-learn models)",
        "More pools narrow the interval of the degree.",
    ),
    "splits": Term(
        "Most splits",
        "splits to try for each pool (default 200,000; 1,000 for scikit-learn models)",
        "A pool with more splits than this has them sampled, and its count may then be too low.",
    ),
    "candidates": Term(
        "Open file",
        "classes to choose among: a table with the columns name,vc_dim,train_errors",
        "Type its path; it then takes the place of the rows above.",
        value="FILE",
    ),
    "bound": Term(
        "Bound",
        "the bound that gives the limits (default: the tightest on the true risk)",
        "The default is chosen from the sizes and dimensions alone, never from your errors.",
        value="ID",
    ),
    "degrees": Term(
        "Degrees",
        "degrees of the kernel (x·y/d + coef0)^degree, with commas (default 1,2,3,4,5)",
        "A higher degree can draw more winding boundaries. d is the number of features.",
        value="LIST",
    ),
    "gammas": Term(
        "RBF γ",
        "values of γ for the kernel exp(-γ·|x-y|²), with commas",
        "A larger γ makes each example's influence more local.",
        value="LIST",
    ),
    "coef0": Term(
        "coef0",
        "the constant in the polynomial kernel (default 1)",
        "0 leaves out the lower degrees.",
        value="C",
    ),
    "test_data": Term(
        "Test data", "held-out examples, for the real error", "They play no part in the choice.", value="FILE"
    ),
    "folds": Term(
        "Folds",
        "folds of cross-validation, or 0 for none (default 5 up to 2,000 rows, else 0)",
        "Cross-validation estimates each kernel's real error, as a check on the score.",
    ),
    "seed": Term("Seed", "seed of the random numbers (default 0)", "The same seed gives the same answer."),
    "batch": Term("Batch", "answer each row of a CSV file (m,l,p,eta,side); - is standard input", value="FILE"),
    "tables": Term("Tables", "the table to look answers up in (also VCEXPLORE_TABLES)", value="FILE"),
    "grid": Term("Grid", "a TOML grid (default: the grid of the shipped table)", value="FILE"),
    "out": Term(
        "Keep runs in",
        "a file to append the runs to, and to resume from",
        "Each run is added to this file as it finishes, and the same experiment resumes from it.",
        value="FILE",
    ),
    "jobs": Term("Jobs", "cores to use (default: all)"),
    "sample": Term("Sample", "cells to recompute (default 2,000)"),
    "force": Term("Force", "replace an existing file without asking", value=None),
    "plot": Term("Plot", "also save a figure as .svg, .png or .pdf", value="FILE"),
    "json": Term("JSON", "print JSON", value=None),
    "csv": Term("CSV", "print CSV", value=None),
    "explore": Term("Explore", "open the explorer with these values", value=None),
}
