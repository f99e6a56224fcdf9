"""What only a process of its own can show."""

import json
import os
import shlex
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
GRID = oracle.DATA / "formats" / "grid-1.toml"
TALKATIVE, CHATTER = "tests.cli.slow_learner.Talkative", ("iter  1 act", "-- Epoch 1", "chatter")
CTRL_Q, CTRL_R = b"\x11", b"\x12"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals or a pseudo-terminal")


def own_group():
    os.setsid()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


def python(code, **options):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True, **options).stdout


def modules_loaded_by(line):
    code = f"import sys; from vcexplore.cli.main import main; main({line.split()}); print(*sys.modules)"
    return set(python(code).splitlines()[-1].split())


@pytest.mark.parametrize(
    "line", ["epsilon -l 500 --mu 0.1", "interval -l 1000 -k 50", "compare -l 999 -k 5 --vc-dim 3"]
)
def test_a_quick_question_loads_nothing_heavy(line):
    loaded = modules_loaded_by(line)
    assert "numpy" in loaded and not loaded & {"scipy", "textual", "sklearn", "joblib", "matplotlib"}


def test_a_lookup_loads_no_reader_writer_or_bound():
    loaded = modules_loaded_by("epsilon -l 500 --mu 0.1")
    own = ("intake", "learning", "tui", "core.bounds", "core.capacity.families", "features.exact.epsilon.batch")
    needless = ("csv", "xml", "hashlib", "chardet", "pandas", *(f"vcexplore.{name}" for name in own))
    assert "h5py" in loaded and [name for name in loaded if name.startswith(needless)] == []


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


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def outliving(children):
    """Those that do not end soon. They are killed."""
    give_up = time.monotonic() + 30
    while (left := [child for child in children if not has_ended(child)]) and time.monotonic() < give_up:
        time.sleep(0.02)
    for child in left:
        child.kill()
    return left


def stopped_build(folder, send, number):
    """Signals a build once its workers are busy, and waits for all its processes. Gives its code and its messages."""
    grid = folder / "long.toml"
    grid.write_text("[surfaces]\ntrain_size = {start = 1000, stop = 90000, step = 100}\n")
    program = "from vcexplore.cli import main, progress; progress._LOG_SECONDS = 0.05; main.program()"
    line = ["tables", "build", "--jobs", "2", "--grid", grid, "--out", folder / "out.h5"]
    options = {"stderr": subprocess.PIPE, "text": True, "preexec_fn": own_group}
    with subprocess.Popen([sys.executable, "-c", program, *line], **options) as build:
        while (shown := build.stderr.readline()) and (" of " not in shown or " 0 of " in shown):
            pass
        assert shown, "progress must be shown"
        children = psutil.Process(build.pid).children(recursive=True)
        send(build.pid, number)
        assert len(children) >= 2 and not outliving(children)
        printed = build.stderr.read()
    grid.unlink()
    return build.returncode, [line for line in printed.splitlines() if not line.startswith("tables build: ")]


@posix_only
@pytest.mark.parametrize(
    ("send", "name", "code"), [("killpg", "SIGINT", 130), ("kill", "SIGTERM", 143), ("killpg", "SIGHUP", 129)]
)
@pytest.mark.slow_but("killpg-SIGINT-130")
def test_stopping_a_build_is_quiet_and_leaves_nothing(send, name, code, tmp_path):
    assert stopped_build(tmp_path, getattr(os, send), getattr(signal, name)) == (code, [])
    assert not list(tmp_path.iterdir())


@posix_only
@pytest.mark.slow
def test_a_killed_build_takes_its_workers_along_and_the_next_one_clears_up(tmp_path, cli):
    stopped_build(tmp_path, os.kill, signal.SIGKILL)
    assert [path.suffix for path in tmp_path.iterdir()] == [".part"]
    assert cli("tables build --jobs 1 --grid", GRID, "--out", tmp_path / "out.h5").code == 0
    assert [path.name for path in tmp_path.iterdir()] == ["out.h5"]


@posix_only
@pytest.mark.slow
def test_a_build_that_runs_out_of_room_at_any_point_fails_cleanly(tmp_path):
    code = f"""
import resource, vcexplore
def build(): return vcexplore.tables.build(grid={str(GRID)!r}, out="out.h5", jobs=1).bytes
size = build()
for room in [*range(0, size, 700), size - 1]:
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, -1))
    try: print(build())
    except vcexplore.VcexploreError as error: print(error)
print(vcexplore.tables.verify("out.h5").ok)
"""
    *failures, old_file_is_whole = python(code, cwd=tmp_path).splitlines()
    assert set(failures) == {"cannot write out.h5: File too large"} and old_file_is_whole == "True"
    assert [path.name for path in tmp_path.iterdir()] == ["out.h5"]


@posix_only
def test_a_run_that_the_disk_takes_only_part_of_is_reported_and_the_rest_resumed(tmp_path):
    code = """
import pathlib, resource, vcexplore
from vcexplore.store.runs import RunLog
def log(): return RunLog(pathlib.Path("runs.csv"), "test#ab")
with log() as runs:
    runs.append(8, 0, 0.5)
    resource.setrlimit(resource.RLIMIT_FSIZE, (pathlib.Path("runs.csv").stat().st_size + 5, -1))
    try: runs.append(8, 1, 0.25)
    except vcexplore.VcexploreError as error: print(error)
with log() as runs: print(runs.earlier)
"""
    assert python(code, cwd=tmp_path) == "cannot write runs.csv: File too large\n{(8, 0): 0.5}\n"


@posix_only
def test_the_answer_is_given_even_if_its_notes_cannot_be():
    reading, writing = os.pipe()
    os.close(reading)
    line = [*PROGRAM, "epsilon", "-l", "5", "--mu", ".33", "--json"]
    done = subprocess.run(line, stdout=subprocess.PIPE, stderr=writing)
    os.close(writing)
    assert done.returncode == 0 and json.loads(done.stdout)["notes"]


@posix_only
@pytest.mark.parametrize("closed", ["2>&-", ">&-", "<&- >&- 2>&-"])
def test_a_closed_stream_is_no_error_and_does_not_mix_with_another(closed):
    line = f"{shlex.join(PROGRAM)} epsilon -l 5 --mu .33 --json {closed}"
    done = subprocess.run(line, shell=True, capture_output=True, text=True)
    assert done.returncode == 0 and "Error" not in done.stderr
    assert " >&-" in line or json.loads(done.stdout)["pool_errors"] == 3


@pytest.fixture
def trained_in(tmp_path, monkeypatch):
    """Gives the ids of the processes in which the talkative learner was trained."""
    folder = tmp_path / "processes"
    folder.mkdir()
    monkeypatch.setenv("TRAINED_IN", str(folder))
    monkeypatch.setenv("PYTHONPATH", str(oracle.ROOT))
    return lambda: {int(path.name) for path in folder.iterdir()}


@posix_only
@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.slow_but("1")
def test_a_talkative_learner_stays_out_of_the_results(jobs, trained_in):
    line = f"measure --model {TALKATIVE} --inputs 3 --sizes 20,40 --runs 2 --json --jobs {jobs}"
    with subprocess.Popen([*PROGRAM, *line.split()], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        out, err = run.communicate()
    assert run.returncode == 0 and "status" in json.loads(out)
    assert all(chatter in err for chatter in CHATTER)
    assert bool(trained_in() - {run.pid}) == (jobs > 1)


@posix_only
@pytest.mark.parametrize("name", ["SIGHUP", "SIGKILL"])
@pytest.mark.slow
def test_the_workers_of_a_measurement_end_with_it(name, trained_in):
    line = f"measure --model {TALKATIVE} --inputs 3 --sizes 2000,4000 --runs 1000 --jobs 2"
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*PROGRAM, *line.split()], preexec_fn=own_group, **quiet) as run:
        while not trained_in() - {run.pid}:
            assert run.poll() is None
            time.sleep(0.05)
        children = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(getattr(signal, name))
        assert children and not outliving(children)


def explorer_in_a_terminal(line, script, environment=()):
    """Types each of the script's keys once its texts are drawn, and gives all that was drawn."""
    import pty
    import select

    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm-256color", "COLUMNS": "80", "LINES": "24"} | dict(environment)
    command = [*PROGRAM, *line.split(), "--explore"]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment) as explorer:
        screen, give_up = b"", time.monotonic() + 40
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
@pytest.mark.slow_but("environment0")
def test_the_explorer_in_a_real_terminal(environment):
    screen = explorer_in_a_terminal("interval -l 1000 -k 50", [(["32 to 71", "training error"], CTRL_Q)], environment)
    assert "Traceback" not in screen


@posix_only
@pytest.mark.slow
def test_the_explorer_trains_in_worker_processes_that_keep_off_the_screen(trained_in):
    script = [
        (["Ctrl+R to start", "h ≈ 25.9"], CTRL_R),
        (["Talkative on 3 Gaussian inputs"], CTRL_Q),
    ]
    screen = explorer_in_a_terminal(f"measure --model {TALKATIVE} --inputs 3 --sizes 20,40 --runs 3", script)
    assert not any(chatter in screen for chatter in CHATTER) and trained_in()


@posix_only
@pytest.mark.slow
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


@posix_only
def test_the_explorer_does_not_pass_a_names_codes_to_the_terminal():
    line = f"select -l 1000 --candidates {oracle.DATA / 'faults' / 'escape-candidate.csv'}"
    assert "\x1b]2;title" not in explorer_in_a_terminal(line, [(["]2;title"], CTRL_Q)])
