import csv
import io
import json
import shlex

import pytest

import vcexplore
from tests import oracle
from vcexplore.cli.parser import SHELLS, build_parser
from vcexplore.shared.catalog import all_commands

RUNS = str(oracle.DATA / "deviations" / "logit_d25.csv")
FIT_KEYS = "status vc_dim fits"
#: For each command: a question, and the keys that its JSON is promised to hold.
QUESTIONS = {
    "epsilon": ({"train_size": "500", "mu": "0.1"}, "epsilon numerator denominator pool_errors source eta side"),
    "gap": ({"train_size": "1k", "train_errors": "50", "test_errors": "90"}, "log10_probability least_vc_dim"),
    "interval": ({"train_size": "1,000", "train_errors": "5%"}, "test_errors test_error_rate train_errors delta"),
    "deviation": ({"model": "stump", "data": "sklearn:breast_cancer", "splits": "40"}, "card unseen_share rungs"),
    "compare": ({"train_size": "1e3", "train_errors": "50", "vc_dim": "10"}, "bounds source"),
    "samples": ({"vc_dim": "3", "margin": "20%"}, "bounds margin"),
    "surface": ({"show": "burges"}, "values x_values y_values"),
    "fit": ({"file": RUNS}, FIT_KEYS),
    "measure": ({"model": "threshold", "runs": "4"}, FIT_KEYS),
    "growth": ({"model": "threshold", "pool_sizes": "6,8"}, "degree pools"),
    "simulate": ({"train_size": "50", "trials": "200", "bounds": "hoeffding"}, "uncorrected_failure_rate bounds"),
    "shatter": ({"labelled": "1,1+ 3,4-"}, "fits reachable counts"),
    "select": ({"data": "sklearn:iris", "degrees": "1,2"}, "chosen candidates"),
}


def ask(cli, name, *more):
    words = [
        [value] if key == "file" else ["--" + key.replace("_", "-"), value] for key, value in QUESTIONS[name][0].items()
    ]
    outcome = cli(name, *(Whole(word) for pair in words for word in pair), *more)
    assert outcome.code == 0, outcome.err
    return outcome.out


class Whole:
    """A word that may hold blanks."""

    def __init__(self, word):
        self.word = word

    def __str__(self):
        return self.word


@pytest.mark.parametrize("name", QUESTIONS)
def test_json_is_strict_and_is_what_the_library_gives(name, cli):
    question, keys = QUESTIONS[name]
    printed = json.loads(ask(cli, name, "--json"), parse_constant=pytest.fail)
    assert printed == getattr(vcexplore, name)(**question).to_dict()
    assert printed.keys() >= set(keys.split())


@pytest.mark.parametrize("name", QUESTIONS)
@pytest.mark.slow_but("gap", "growth", "simulate")
def test_words_csv_and_a_figure(name, cli, tmp_path):
    assert ask(cli, name, "--plot", tmp_path / "figure.svg").endswith(".\n")
    assert "<svg" in (tmp_path / "figure.svg").read_text(encoding="utf-8")
    header, *rows = csv.reader(io.StringIO(ask(cli, name, "--csv")))
    assert rows and all(len(row) == len(header) for row in rows)


def test_the_headline_answers(cli):
    quick = cli("epsilon -l 500 --mu 0.1").out
    assert "0.036" in quick and "read from the table" in quick
    interval = cli("interval -l 1000 -k 50").out
    assert "32 to 71 test errors" in interval and "fixed before the split" in interval
    assert "fixed before" not in cli("interval -l 1000 -k 50 --vc-dim 3").out
    assert "heuristic" in cli("interval -l 1000 -k 50 --vc-dim 3.5").out
    assert "not peer-reviewed" in cli("compare -l 1000 -k 50 --vc-dim 10").out
    assert "equivalent linear dimension" in ask(cli, "fit")


def test_a_sweep_as_csv(cli):
    rows = list(
        csv.DictReader(io.StringIO(cli("compare -k 5% --vc-dim 10 --sweep l=100,1000 --bounds hti-quantile --csv").out))
    )
    assert [row["train_size"] for row in rows] == ["100", "1000"]
    assert float(rows[1]["limit"]) == pytest.approx(0.17447215, abs=1e-7)


def test_notes_go_to_standard_error(cli):
    outcome = cli("epsilon -l 7 --mu 0.3 --json")
    assert json.loads(outcome.out)["pool_errors"] == 4 and "4/14" in outcome.err


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("epsilon -l 0 --mu 0.1", "--train-size must be a whole number from 1 to 999,999,999, not 0"),
        ("epsilon -l -1e5 --mu 0.1", "--train-size must be"),
        ("epsilon -l abc --mu 0.1", "not 'abc'"),
        ("epsilon -l 10.5 --mu 0.1", "--train-size"),
        ("epsilon -l 1e99999999999 --mu 0.1", "--train-size"),
        ("epsilon -l 6e8 --mu 0.1", "the most is 1,000,000,000"),
        ("epsilon -l 10 -n 10 -m 30 --mu 0.1", "--pool-size must be"),
        ("epsilon -l 10 -m 10 --mu 0.1", "less than --pool-size"),
        ("epsilon -m 10 --mu 0.1", "--train-size is needed"),
        ("epsilon -l 10", "--mu is needed"),
        ("epsilon -l 10 --mu nan", "--mu must be"),
        ("epsilon -l 10 --mu 5", "--mu must be"),
        ("epsilon -l 10 --mu 0.1 -p 2", "contradicts"),
        ("epsilon -l 10 -l 20 --mu 0.1", "given twice"),
        ("epsilon -l 10 -p 21", "--pool-errors"),
        ("epsilon -l 10 -p 2 --eta 0", "--eta"),
        ("epsilon -l 10 -p 2 --eta 1", "--eta"),
        ("epsilon -l 10 -p 2 --eta 1e-1000001", "--eta"),
        ("epsilon -l 10 -p 2 --side both", "one of two, upper, lower"),
        ("epsilon -l 10 -p 2 --json --csv", "contradicts"),
        ("epsilon -l 10 -p 2 --plot figure.gif", "--plot"),
        ("epsilon -l 10 -p 2 --js", "unrecognized"),
        ("interval -l 10 -k 11", "--train-errors"),
        ("interval -l 10 -k 0.1", "or a percentage"),
        ("interval -l 10 -k 1 --vc-dim 2 --card 4", "contradicts"),
        ("interval -l 10 -k 1 --vc-dim 2e9", "--vc-dim"),
        ("interval -l 10 -k 1 --vc-dim inf", "--vc-dim"),
        ("interval -l 10 -k 1 --card 0", "--card"),
        ("gap -l 10 -k 1", "--test-errors is needed"),
        ("compare -l 10 -k 1 --ghost-size 0", "--ghost-size"),
        ("compare -l 10 -k 1 --bounds best", "--bounds"),
        ("compare -l 10 -k 1 --sweep x=1:2", "--sweep"),
        ("compare -l 10 -n 10 -k 1 --sweep l=1:9e8", "--sweep"),
        ("compare -k 3 --sweep l", "percentage"),
        ("samples --margin 0", "--margin"),
        ("samples --margin 0.6 --train-error-rate 0.4", "less than 1"),
        ("surface --eta 0.07", "on the table's grid"),
        ("surface --x mu --y mu", "must differ"),
        ("fit", "FILE is needed"),
        ("fit absent.csv", "absent.csv"),
        ("fit absent.csv --scale 1 --calibrate other.csv", "contradicts"),
        ("measure --inputs 3", "--model is needed"),
        ("measure --model ridge", "--inputs is needed"),
        ("measure --model ridge --inputs 3 --param beta=1", "only alpha"),
        ("measure --model threshold --inputs 3", "takes 1"),
        ("measure --model os.getcwd --inputs 3", "must name a scikit-learn estimator"),
        ("measure --model sklearn.svm.Nothing --inputs 3", "cannot be loaded"),
        ("measure --model sklearn.svm.SVC --param c=1 --inputs 3", "--param must name"),
        ("growth --model threshold --pool-sizes 8,5000", "--pool-sizes"),
        ("select", "--candidates or --data"),
        ("select --data sklearn:iris -l 5", "cannot be used"),
        ("select --data sklearn:iris --folds 1", "--folds"),
        ("tables build", "--out is needed"),
        ("tables", "required"),
        ("nonsense", "invalid choice"),
    ],
)
def test_bad_input_exits_2_with_one_message(line, words, cli):
    outcome = cli(line)
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert words in outcome.err


def test_a_failing_learner_exits_1(cli):
    outcome = cli("measure --model sklearn.svm.SVC --param C=-1 --inputs 3 --jobs 1")
    assert outcome.code == 1 and "l = 8" in outcome.err and "'C' parameter" in outcome.err


@pytest.mark.parametrize("command", all_commands().values(), ids=lambda command: command.name)
def test_help_has_an_example_that_parses(command, cli):
    assert f"vcexplore {command.example}" in cli(command.name, "--help").out
    assert build_parser().parse_args(shlex.split(command.example)).command == command


def test_version_and_completion(cli):
    assert cli("--version").out == f"vcexplore {vcexplore.__version__}\n"
    for shell in SHELLS:
        assert "growth-bound" in cli("completion", shell).out


@pytest.mark.parametrize(("suffix", "signature"), [("png", b"\x89PNG"), ("pdf", b"%PDF")])
def test_a_figure_never_replaces_a_file_unasked(suffix, signature, cli, file_with):
    path = file_with("precious", f"figure.{suffix}")
    assert cli("epsilon -l 9 -p 4 --plot", path).code == 2
    assert path.read_text() == "precious"
    assert cli("epsilon -l 9 -p 4 --force --plot", path).code == 0
    assert path.read_bytes().startswith(signature)


def test_the_explorer_without_a_terminal(cli):
    for line in ("", "interval -l 10 -k 1 --explore"):
        outcome = cli(line)
        assert outcome.code == 1 and "needs an interactive terminal" in outcome.err


def test_a_batch_names_the_values_that_stood_in_for_columns_it_did_not_read(cli, file_with):
    near_misses = cli("epsilon --batch", file_with("pool,l,p,level\n3000,500,100,0.001\n")).err
    assert "eta = 0.05, side = two, n = l" in near_misses and "pool, level" in near_misses
    assert "0.2 was not used" in cli("epsilon --eta 0.2 --batch", file_with("l,p,eta\n500,100,0.01\n")).err
    assert not cli("epsilon --batch", file_with("name,m,l,p,eta,side\na,1000,500,100,0.01,two\n")).err


def test_a_significant_gap_is_never_put_down_to_chance(cli):
    assert "Chance" not in cli("gap -l 1000 -k 50 --test-errors 70 --growth-bound power --side upper").out


def test_completion_does_not_quote_its_help_twice(cli):
    """As shtab 1.9.0 and 1.9.1 did."""
    assert '"[show this help message and exit]"' in cli("completion zsh").out


def test_completion_offers_values(cli):
    assert all(value in cli("completion bash").out for value in ("upper", "stump", "hti-quantile", "ordinary"))


def test_a_count_that_follows_the_splits_is_not_called_a_dimension(cli):
    printed = cli("growth --model least-squares --inputs 30 --pool-sizes 8,12").out
    assert "Saturated" in printed and "effective dimension" not in printed


def test_the_figure_of_a_billion_training_points(cli, tmp_path):
    assert cli("compare -l 1e9 -k 0 --vc-dim 1e6 --plot", tmp_path / "figure.svg").code == 0
    assert (tmp_path / "figure.svg").stat().st_size
