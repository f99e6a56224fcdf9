"""The page for an audit."""

import gzip
import hashlib
import io
import re
import shlex
import sys

import numpy as np
import pandas as pd
import pytest
import sklearn
from markdown_it import MarkdownIt

import vcexplore
from tests import oracle
from vcexplore import certify

DATA = oracle.DATA / "predictions"


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def digest(content):
    return hashlib.sha256(content).hexdigest()


def test_it_has_everything_and_its_command_repeats_it(cli, tmp_path):
    files = DATA / "probabilities.npy", DATA / "labels.txt"
    result = certify(files[0], label_file=files[1], max_error="25%", min_recall={1: 0.9}, report="r.md")
    page = (tmp_path / "r.md").read_text()
    shown = MarkdownIt().enable("table").render(page)
    assert "**Not passed: 1 of 2" in page and f"vcexplore {vcexplore.__version__} on 20" in page
    assert all(digest(file.read_bytes()) in page for file in files)
    assert "provided that:</p>\n<ol>" in shown and "highest value" in result.notes[0] and "highest value" in shown
    assert "<td>recall of 1</td>" in shown and "true precision" in shown

    _, *words = shlex.split(re.search(r"```sh\n(.*)\n```", page)[1])
    (tmp_path / "r.md").unlink()
    assert cli(*map(type(tmp_path), words)).code == 3
    assert (tmp_path / "r.md").read_text().partition("Made by")[0] == page.partition("Made by")[0]


def test_the_checksum_is_that_of_the_bytes_as_given(cli, tmp_path, monkeypatch):
    packed = gzip.compress((DATA / "scored.csv").read_bytes())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(packed)))
    assert cli("certify - --report r.md").code == 0 and digest(packed) in (tmp_path / "r.md").read_text()


def test_a_trained_model_has_the_checksum_of_its_data(tmp_path):
    pd.DataFrame({"x": [0.37 * row % 1 for row in range(40)], "label": [0, 1] * 20}).to_csv("data.csv", index=False)
    certify(model="stump", data="data.csv", report="r.md")
    assert digest((tmp_path / "data.csv").read_bytes()) in (tmp_path / "r.md").read_text()


def test_it_gives_its_verdict_once_and_says_which_limits_are_one_sided(tmp_path):
    certify(DATA / "scored.csv", max_error="25%", report="r.md")
    page = (tmp_path / "r.md").read_text()
    assert len(re.findall("(?i)passed", page)) == 1 and "| one-sided limit |" in page
    assert all(f"“{term}”" in page for term in ("one-sided", "two-sided", "Recall", "held-out")) and "“AUC”" not in page
    assert f"numpy {np.__version__}, " in page and f"scikit-learn {sklearn.__version__}" in page


def test_it_has_the_checksum_of_a_saved_model_only_if_this_run_saved_it(tmp_path):
    asked = {"model": "ridge", "data": "sklearn:breast_cancer", "save": "model.pkl", "report": "r.md"}
    certify(**asked)
    saved = digest((tmp_path / "model.pkl").read_bytes())
    assert f"| model.pkl | {(tmp_path / 'model.pkl').stat().st_size:,} | `{saved}` |" in (tmp_path / "r.md").read_text()
    assert not certify(**asked, max_error="0.1%") and saved not in (tmp_path / "r.md").read_text()


def test_no_guarantee_is_the_first_thing_that_it_says(tmp_path):
    certify(DATA / "repeated-folds.csv", report="r.md")
    assert (tmp_path / "r.md").read_text().splitlines()[2].startswith("**This is not a guarantee")


@pytest.mark.parametrize("name", ["<img src=x>", "a|b", "**b**", "[x](http://y)", "`c`", "# h", "a\n\n# b", "$x$"])
def test_users_text_stays_text(name, tmp_path):
    certify(pd.DataFrame({"label": [name, "z"] * 9, name: [name] * 18}), min_recall={name: 0.5}, report="r.md")
    shown = MarkdownIt().enable("table").render((tmp_path / "r.md").read_text())
    tags = re.findall(r"<(\w+)", shown.partition("<h2>How to repeat")[0])
    assert not {"img", "a", "code", "em"} & set(tags) and (tags.count("strong"), tags.count("h1")) == (1, 1)
    assert "\n" in name or f"<td>{name.replace('<', '&lt;').replace('>', '&gt;')}</td>" in shown


def test_an_escape_in_a_name_reaches_neither_the_statement_nor_its_html():
    result = certify(oracle.DATA / "faults" / "escape-name.csv")
    assert "\x1b" in result.chosen and "\x1b" not in result.statement + result._repr_html_()
