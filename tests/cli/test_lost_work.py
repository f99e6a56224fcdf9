"""No output destroys a user's file, and a fit that a signal cut short is never kept."""

import os
import signal
import subprocess
import sys

import h5py
import joblib
import pytest
from sklearn.linear_model import RidgeClassifier

import vcexplore
from tests import oracle
from tests.cli.test_process import PROGRAM, own_group, posix_only
from vcexplore import InputError, certify
from vcexplore.store.runs import RunLog
from vcexplore.store.settings import Settings, save_settings

FORMATS = oracle.DATA / "formats"
TRAINING = "certify --model ridge --data sklearn:iris"
COUNTS = "certify --errors 5 --holdout-size 100"
BUILD = ("tables build --jobs 1 --grid", FORMATS / "grid-1.toml", "--out")
CASES = "label,prediction\n" + "a,a\nb,b\nb,a\n" * 5


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(("flag", "name"), [("--save", "notes.txt"), ("--report", "notes.md"), ("--plot", "notes.svg")])
def test_a_file_of_another_kind_needs_force(cli, file_with, flag, name):
    notes = file_with("my notes", name)
    refused = cli(TRAINING, flag, name)
    assert (refused.code, refused.out, notes.read_text()) == (2, "", "my notes") and "--force" in refused.err
    assert cli(TRAINING, flag, name, "--force").code == 0 and notes.read_bytes() != b"my notes"


def test_the_library_refuses_too(file_with):
    notes = file_with("my notes", "notes.txt")
    with pytest.raises(InputError, match="is not a saved model"):
        certify(model="ridge", data="sklearn:iris", save=notes)
    assert notes.read_text() == "my notes"


@pytest.mark.parametrize("earlier", ["saved-model-1/stump.pkl", "saved-model-2/ridge.pkl", "table-1.h5"])
def test_an_output_without_a_seal_proves_nothing(earlier, cli, file_with):
    content = (FORMATS / earlier).read_bytes()
    path = file_with(content, "earlier")
    assert cli(*(BUILD if earlier.endswith(".h5") else [TRAINING, "--save"]), path).code == 2
    assert path.read_bytes() == content


def test_the_users_own_joblib_model_is_kept(cli, tmp_path):
    joblib.dump(RidgeClassifier().fit([[0], [1]], [0, 1]), "m.pkl")
    content = (tmp_path / "m.pkl").read_bytes()
    assert cli(TRAINING, "--save m.pkl").code == 2 and (tmp_path / "m.pkl").read_bytes() == content


@pytest.mark.parametrize("content", [b"CDF\x01" + bytes(28), b"my notes"], ids=["netCDF-3", "text"])
@pytest.mark.parametrize("name", ["mine.nc", "mine.h5"])
def test_a_file_that_is_named_like_a_table_is_kept(content, name, cli, file_with):
    path = file_with(content, name)
    assert cli(*BUILD, path).code == 2
    with pytest.raises(InputError, match="is not a table"):
        vcexplore.tables.build(grid=FORMATS / "grid-1.toml", out=path)
    assert path.read_bytes() == content


def test_a_table_is_replaced_in_silence_until_it_is_edited(cli):
    assert [cli(*BUILD, "t.h5").code for _ in range(2)] == [0, 0]
    with h5py.File("t.h5", "r+") as file:
        file.attrs["note"] = "checked by hand"
    assert cli(*BUILD, "t.h5").code == 2 and cli("tables verify t.h5").code == 0


@pytest.mark.parametrize(
    "edit",
    [lambda page: page + "Signed off.\n", lambda page: page.replace("found", "sound"), lambda page: page[:200]],
    ids=["added to", "one letter", "cut"],
)
def test_an_edited_report_is_kept(edit, cli, tmp_path):
    report = tmp_path / "r.md"
    cli(COUNTS, "--report r.md")
    report.write_text(edited := edit(report.read_text()))
    assert cli(COUNTS, "--report r.md").code == 2 and report.read_text() == edited


def test_another_commands_report_is_kept(cli):
    assert cli(COUNTS, "--report r.md").code == 0
    assert cli("versus --only-first 25 --only-second 10 --holdout-size 1000 --report r.md").code == 2


def test_a_read_only_output_needs_force(cli, tmp_path):
    cli(COUNTS, "--report r.md")
    (tmp_path / "r.md").chmod(0o444)
    refused = cli(COUNTS, "--report r.md")
    assert refused.code == 2 and "read-only" in refused.err
    assert cli(COUNTS, "--report r.md --force").code == 0


def test_read_only_settings_stay(file_with):
    path = file_with("{}", "settings.json")
    path.chmod(0o444)
    save_settings(Settings(theme="nord"), path)
    assert path.read_text() == "{}"


@posix_only
@pytest.mark.parametrize("name", ["mine.py", "helpers.py", "link.pkl"])
def test_the_code_behind_a_model_is_never_replaced(name, cli, file_with, tmp_path):
    file_with("from helpers import fit\n", "mine.py")
    file_with("def fit(X, y): ...\n", "helpers.py")
    (tmp_path / "link.pkl").symlink_to("mine.py")
    refused = cli("certify --model mine:fit --data sklearn:iris --force --save", name)
    assert refused.code == 2 and "Python code" in refused.err and "fit" in (tmp_path / name).read_text()


@posix_only
@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_input_is_known_through_a_link(link, cli, file_with):
    link(file_with(CASES, "in.csv"), "r.md")
    assert "also FILE" in cli("certify in.csv --report r.md --force").err


def test_a_file_on_standard_input_is_never_replaced(cli, file_with, monkeypatch):
    path = file_with(CASES, "in.csv")
    with path.open() as redirected:
        monkeypatch.setattr(sys, "stdin", redirected)
        refused = cli("certify - --report in.csv --force")
    assert refused.code == 2 and "standard input" in refused.err and path.read_text() == CASES


@posix_only
@pytest.mark.parametrize("report", ["/dev/stdout", "build.log"])
def test_a_log_on_standard_output_keeps_its_lines(report, file_with):
    path = file_with("earlier\n", "build.log")
    with path.open("a") as log:
        line = [*PROGRAM, *COUNTS.split(), "--force", "--report", report]
        assert subprocess.run(line, stdout=log, stderr=log, check=False).returncode == 2
    assert path.read_text().startswith("earlier\nvcexplore: error:") and "standard output" in path.read_text()


def test_a_remark_at_the_end_of_a_file_of_runs_is_not_taken_for_a_broken_row(file_with):
    path = file_with(content := "l,deviation,run,experiment,format\nrun on the old laptop")
    with pytest.raises(InputError, match="line 2"), RunLog(path, "mine #1"):
        pass
    assert path.read_text() == content


def test_a_saved_model_and_a_report_are_replaced_in_silence(cli):
    for _ in range(2):
        assert cli(TRAINING, "--save m.pkl --report r.md").code == 0


@pytest.mark.parametrize(
    "line",
    [
        f"{TRAINING} --save m.svg --plot m.svg",
        f"{TRAINING} --save m.md --report ./m.md",
        "measure --model ridge --inputs 3 --out m.svg --plot m.svg",
        "certify --model ridge --data data.csv --save data.csv --force",
        "certify data.csv --report data.csv --force",
    ],
)
def test_two_uses_of_one_path_are_refused_before_any_work(cli, file_with, tmp_path, line):
    data = file_with("x,label\n1,a\n2,b\n", "data.csv")
    refused = cli(line)
    assert refused.code == 2 and "would overwrite" in refused.err
    assert list(tmp_path.iterdir()) == [data] and data.read_text().startswith("x,label")


@posix_only
@pytest.mark.parametrize(
    ("line", "number"),
    [
        ("certify --model tests.cli.slow_learner.Swallowing --data sklearn:iris --save", signal.SIGINT),
        ("certify --model tests.cli.slow_learner.Swallowing --data sklearn:iris --save", signal.SIGTERM),
        ("certify --model tests.cli.slow_learner.Deaf --data sklearn:iris --save", signal.SIGINT),
        ("measure --model tests.cli.slow_learner.Swallowing --inputs 2 --jobs 1 --out", signal.SIGINT),
    ],
    ids=["swallowed", "terminated", "in compiled code", "measure"],
)
@pytest.mark.slow_but("swallowed")
def test_a_signal_during_a_fit_ends_the_program_and_discards_the_fit(tmp_path, line, number):
    kept = tmp_path / "kept"
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "cwd": oracle.ROOT}
    with subprocess.Popen([*PROGRAM, *line.split(), kept], preexec_fn=own_group, **options) as program:
        try:
            while (said := program.stderr.readline()) and "fitting" not in said:
                pass
            program.send_signal(number)
            printed, messages = program.communicate(timeout=60)
        finally:
            program.kill()
    assert (program.returncode, printed) == (128 + number, "") and "error" not in messages
    assert not kept.exists() or len([row for row in kept.read_text().splitlines() if row[:1].isdigit()]) == 0
