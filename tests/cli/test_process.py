"""What only a process of its own can show."""

import json
import os
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import psutil
import pytest

from tests import oracle

PROGRAM = [sys.executable, "-m", "vcexplore"]
CTRL_Q, CTRL_R, CTRL_T = b"\x11", b"\x12", b"\x14"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals or a pseudo-terminal")


def own_group():
    os.setsid()
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def python(code, **options):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True, **options).stdout


@pytest.mark.parametrize(
    "line", ["epsilon -l 500 --mu 0.1", "interval -l 1000 -k 50", "compare -l 999 -k 5 --vc-dim 3"]
)
def test_a_quick_question_loads_nothing_heavy(line):
    code = f"import sys; from vcexplore.cli.main import main; main({line.split()}); print(*sys.modules)"
    loaded = set(python(code).splitlines()[-1].split())
    assert "numpy" in loaded and not loaded & {"scipy", "textual", "sklearn", "joblib", "matplotlib"}


def test_the_wheel_works_from_any_folder_with_its_table(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=oracle.ROOT, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {"vcexplore/py.typed", "vcexplore/tui/explorer.tcss"} <= set(wheel.namelist())
        wheel.extractall(tmp_path / "site")
    code = "import vcexplore as v; print(v.tables.info().file, v.epsilon(train_size=500, mu=0.1).source)"
    printed = python(code, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path / "site")})
    assert printed.startswith(str(tmp_path / "site")) and printed.endswith(" table\n")


def test_standard_input_and_a_latin_1_locale():
    environment = os.environ | {"PYTHONIOENCODING": "latin-1"}
    done = subprocess.run(
        [*PROGRAM, "epsilon", "--batch", "-"], input="l,μ\n500,0.1\n".encode(), capture_output=True, env=environment
    )
    assert done.stdout.decode().startswith("l,μ,epsilon") and b"0.036" in done.stdout


@posix_only
def test_a_closed_pipe_is_quiet():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*PROGRAM, "tables", "info"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, b"Error" in done.stderr) == (141, False)


@posix_only
@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_stopping_a_build_is_quiet_and_leaves_nothing(number, code, tmp_path, file_with):
    grid = file_with("[surfaces]\ntrain_size = {start = 1000, stop = 90000, step = 100}\n", "long.toml")
    command = [*PROGRAM, "tables", "build", "--grid", grid, "--out", tmp_path / "out.h5"]

    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=own_group) as build:
        while (line := build.stderr.readline()) and (" of " not in line or " 0 of " in line):
            pass
        assert line, "progress must be shown"
        (os.killpg if number == signal.SIGINT else os.kill)(build.pid, number)
        assert "Traceback" not in build.stderr.read()
    assert build.returncode == code and list(tmp_path.iterdir()) == [grid]


@posix_only
@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.parametrize(
    ("model", "chatter"), [("svm.LinearSVC", "iter  1 act"), ("linear_model.Perceptron", "-- Epoch 1")]
)
def test_a_talkative_learner_stays_out_of_the_results(model, chatter, jobs):
    line = f"measure --model sklearn.{model} --param verbose=1 --inputs 3 --sizes 20,40 --runs 2 --json --jobs {jobs}"
    done = subprocess.run([*PROGRAM, *line.split()], capture_output=True, text=True, check=True)
    assert "status" in json.loads(done.stdout) and chatter in done.stderr


def explorer_in_a_terminal(line, script, environment=()):
    """Types each of the script's keys once its texts are drawn, and gives all that was drawn."""
    import pty
    import select

    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm-256color", "COLUMNS": "80", "LINES": "24"} | dict(environment)
    command = [*PROGRAM, *line.split(), "--explore"]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment) as explorer:
        screen, give_up = b"", time.monotonic() + 120
        while explorer.poll() is None and time.monotonic() < give_up:
            if select.select([ours], [], [], 0.1)[0]:
                screen += os.read(ours, 65536)
            if script and all(text.encode() in screen for text in script[0][0]):
                os.write(ours, script.pop(0)[1])
        explorer.kill()
    os.close(ours)
    os.close(theirs)
    assert not script and explorer.returncode == 0, screen[-2000:]
    return screen.decode()


@posix_only
@pytest.mark.parametrize("environment", [{}, {"NO_COLOR": "1", "PYTHONIOENCODING": "latin-1"}])
def test_the_explorer_in_a_real_terminal(environment):
    screen = explorer_in_a_terminal("interval -l 1000 -k 50", [(["32 to 71", "beyond ε"], CTRL_Q)], environment)
    assert "Traceback" not in screen


@posix_only
def test_the_explorer_trains_in_worker_processes_that_keep_off_the_screen():
    script = [(["Ctrl+R to start", "h ≈ 25.9"], CTRL_T * 2 + CTRL_R), (["6 runs at 2 sizes"], CTRL_Q)]
    line = "measure --model tests.cli.slow_learner.Slow --inputs 3 --sizes 20,40 --runs 3"
    assert "chatter" not in explorer_in_a_terminal(line, script, {"PYTHONPATH": str(oracle.ROOT)})


@posix_only
def test_stopping_a_measurement_while_workers_start_is_quiet_and_says_how_to_resume(tmp_path):
    line = f"measure --model tests.cli.slow_learner.Slow --inputs 3 --jobs 2 --out {tmp_path / 'runs.csv'}"
    options = {"stderr": subprocess.PIPE, "text": True, "preexec_fn": own_group, "cwd": oracle.ROOT}
    with subprocess.Popen([*PROGRAM, *line.split()], **options) as run:
        while not any("LokyProcess" in " ".join(child.cmdline()) for child in psutil.Process(run.pid).children()):
            assert run.poll() is None
            time.sleep(0.05)
        time.sleep(0.2)
        os.killpg(run.pid, signal.SIGINT)
        printed = run.stderr.read()
    assert run.returncode == 130 and "Traceback" not in printed and "the same command resumes" in printed


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a full device")
def test_a_full_disk_is_one_message():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*PROGRAM, "tables", "info"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1 and "No space" in done.stderr and "Exception ignored" not in done.stderr
