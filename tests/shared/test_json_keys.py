"""The page of JSON keys names the keys that real results print, and no others."""

import re

import numpy as np
import pytest

from tests import oracle
from vcexplore.shared.catalog import all_commands

PAGE = (oracle.ROOT / "docs" / "json.md").read_text(encoding="utf-8")
SECTIONS = {
    title.lower().replace(" ", "-"): text for title, text in re.findall(r"(?ms)^##+ ([^\n]*)\n(.*?)(?=^##|\Z)", PAGE)
}
#: The page's introduction names these.
EVERYWHERE = {"version", "notes", "statement"}

LABELS = np.arange(300) % 2
RIGHT = np.where(np.arange(300) % 25, LABELS, 1 - LABELS)
SCORES = RIGHT / 2 + np.arange(300) / 700
SMALL_RUN = {"sizes": "8,16", "runs": 3, "jobs": 1}
#: By section: its command, and the arguments of a question that fills every list.
QUESTIONS = {
    "interval": ("interval", {"train_size": 100, "train_errors": 5}),
    "gap": ("gap", {"train_size": 100, "train_errors": 5, "test_errors": 9}),
    "epsilon": ("epsilon", {"train_size": 100, "mu": 0.1}),
    "deviation": ("deviation", {"model": "stump", "data": "iris", "splits": 40, "jobs": 1}),
    "compare": ("compare", {"train_size": 100, "train_errors": 5}),
    "sweepresult": ("compare", {"train_size": 100, "train_errors": 5, "sweep": "h=1,2"}),
    "formularesult": ("compare", {"train_size": 100, "train_errors": 5, "formula": "hoeffding"}),
    "samples": ("samples", {"margin": 0.2}),
    "plannedsamples": ("samples", {"margin": 0.2, "power": 0.8}),
    "cite": ("cite", {}),
    "surface": ("surface", {}),
    "tables-info": ("tables info", {}),
    "fit": ("fit", {"file": oracle.DATA / "formats" / "runs-3.csv"}),
    "measure": ("measure", {"model": "ridge", "data": "iris", **SMALL_RUN}),
    "measuresweep": ("measure", {"model": "ridge", "data": "iris", "sweep": "alpha=1,9", **SMALL_RUN}),
    "curve": ("curve", {"model": "least-squares", "data": "breast_cancer", "repeats": 1, "jobs": 1}),
    "growth": ("growth", {"model": "threshold", "pool_sizes": "6,32", "repeats": 1, "jobs": 1}),
    "select": ("select", {"data": "iris", "degrees": 1}),
    "simulate": ("simulate", {"train_size": 20, "trials": 20, "bounds": "hoeffding"}),
    "shatter": ("shatter", {"labelled": "2,2+ 8,2+ 8,8- 2,8-", "margin": 1, "switch": 1}),
    "check-bound": ("check-bound", {"bound": "hoeffding", "quick": True}),
    "certify": ("certify", {"errors": 5, "holdout_size": 100, "max_error": "20%"}),
    "modelcertificate": ("certify", {"model": "ridge", "data": "iris"}),
    "predictionscertificate": ("certify", {"label": LABELS, "prediction": RIGHT}),
    "losscertificate": ("certify", {"loss": SCORES, "loss_range": "0,1"}),
    "rankingcertificate": ("certify", {"label": LABELS, "score": SCORES, "min_auc": "60%"}),
    "thresholdcertificate": ("certify", {"label": LABELS, "score": SCORES, "min_recall": "1=50%"}),
    "versus": ("versus", {"label": LABELS, "prediction": {"a": RIGHT, "b": 1 - RIGHT}}),
}


def read_keys(section, path=""):
    """Return the paths of the keys that a section lists, with those of the sections that it links to."""
    text = SECTIONS[section]
    keys = read_sentences(text.partition("| key |")[0], path)
    for key, meaning in re.findall(r"(?m)^\| `(.*?)` \| (.*) \|$", text):
        keys |= {path + key} | read_sentences(meaning, f"{path}{key}.")
    return keys


def read_sentences(text, path):
    before, _, plain = " ".join(text.split()).partition("Plain keys: ")
    keys = {key for base in re.findall(r"Keys as in \[\w+\]\(#(.*?)\)", before) for key in read_keys(base, path)}
    for key, part in re.findall(r"`(.*?)`(?: \(\[\w+\]\(#(.*?)\))?", plain):
        keys |= {path + key} | (read_keys(part, f"{path}{key}.") if part else set())
    return keys


def strip_marks(path):
    return path.replace("[]", "").removesuffix(".NAME")


def find_objects(value, documented, path=""):
    """Yield the path and the keys of each object in the JSON whose keys the page lists."""
    if isinstance(value, list):
        for item in value:
            yield from find_objects(item, documented, path)
    elif isinstance(value, dict) and any(key.startswith(f"{path}NAME.") for key in documented):
        yield from find_objects(list(value.values()), documented, f"{path}NAME.")
    elif isinstance(value, dict) and any(key.startswith(path) for key in documented):
        yield path, set(value)
        for key, item in value.items():
            yield from find_objects(item, documented, f"{path}{key}.")


@pytest.mark.parametrize("section", QUESTIONS)
def test_a_section_has_the_keys_that_its_result_prints(section):
    name, arguments = QUESTIONS[section]
    command = all_commands()[name]
    printed = command.function(**arguments).to_dict()
    documented = {strip_marks(key) for key in read_keys(section)}
    for path, keys in find_objects(printed, documented):
        listed = {key.removeprefix(path).partition(".")[0] for key in documented if key.startswith(path)}
        is_result = "notes" in keys
        assert listed <= keys, path
        assert keys - listed <= ({*EVERYWHERE, *command.by_name} if is_result else set()), path


def test_every_row_has_a_meaning():
    assert "|  |" not in PAGE and "model_name" not in PAGE
