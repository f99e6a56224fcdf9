"""The real program, in a pseudo-terminal."""

import json
import os
import select
import subprocess
import sys
import time
from contextlib import contextmanager

import numpy as np
import pytest

from vcexplore.store.settings import settings_path

pty = pytest.importorskip("pty", reason="needs a POSIX system")
fcntl, termios = pytest.importorskip("fcntl"), pytest.importorskip("termios")

TAB, BACKSPACE, CTRL_Q, CTRL_R, CTRL_U, F3 = "\t", "\x7f", "\x11", "\x12", "\x15", "\x1bOR"
# As under a shell, the program gets a hang-up when its terminal closes.
_OWN_TERMINAL = {"start_new_session": True, "preexec_fn": lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0)}


class Terminal:
    def __init__(self, descriptor, process):
        self.descriptor = descriptor
        self.closed = False
        self.process = process
        self.drawn = b""

    def type(self, keys):
        os.write(self.descriptor, keys.encode())

    def read_until(self, done):
        give_up = time.monotonic() + 30
        while not done():
            assert time.monotonic() < give_up, self.drawn[-2000:]
            if select.select([self.descriptor], [], [], 0.02)[0]:
                self.drawn += os.read(self.descriptor, 65536)

    def close(self):
        if not self.closed:
            os.close(self.descriptor)
            self.closed = True

    def saved_values(self):
        if self.closed:
            self.process.wait(60)
        self.read_until(lambda: self.process.poll() is not None)
        return json.loads(settings_path().read_text())["values"]


@contextmanager
def terminal(*words, ready=b"test errors", **variables):
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm-256color", "COLUMNS": "80", "LINES": "24"} | variables
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    with subprocess.Popen(
        [sys.executable, "-m", "vcexplore", *words], env=environment, **streams, **_OWN_TERMINAL
    ) as process:
        opened = Terminal(ours, process)
        try:
            opened.read_until(lambda: ready in opened.drawn)
            yield opened
        finally:
            process.kill()
    opened.close()
    os.close(theirs)


@pytest.mark.slow
def test_keys_sent_in_one_burst_keep_their_order():
    with terminal() as user:
        # The pane that F3 opens has yet to be loaded when the keys after it arrive.
        user.type(f"2000{TAB}500{F3}{TAB}{TAB}99{CTRL_U}71{BACKSPACE}5{CTRL_Q}")
        assert user.saved_values() == {"train_size": "2000", "test_size": "500", "train_errors": "75"}


def test_keys_typed_quickly_keep_their_order_and_closing_the_terminal_saves_them():
    with terminal() as user:
        for key in f"2000{TAB}5007{BACKSPACE}{TAB}{F3}{TAB}{TAB}12345":
            user.type(key)
            time.sleep(0.06)
        # A field draws a key before the pane hears of it, so only the reply shows that it has arrived.
        user.read_until(lambda: b"not 12345" in user.drawn)
        user.close()
        assert user.saved_values() == {"train_size": "2000", "test_size": "500", "train_errors": "12345"}


@pytest.mark.slow
def test_quitting_during_a_fit_in_compiled_code_exits_cleanly(tmp_path):
    rng = np.random.default_rng(0)
    np.savez(tmp_path / "noise.npz", X=rng.normal(size=(40_000, 20)), y=rng.integers(2, size=40_000))
    line = f"certify --model tests.cli.slow_learner.Announcing --data {tmp_path / 'noise.npz'} --explore"
    with terminal(*line.split(), ready=b"Ctrl+R", TRAINED_IN=str(tmp_path)) as user:
        user.type(CTRL_R)
        user.read_until((tmp_path / "fitting").exists)
        user.type(CTRL_Q)
        user.read_until(lambda: user.process.poll() is not None)
        assert user.process.returncode == 0
