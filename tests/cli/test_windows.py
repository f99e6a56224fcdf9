"""What Windows does differently, as its documentation describes it. These are imitations, and no run on Windows."""

import errno
import sys
from types import SimpleNamespace

import pytest

from vcexplore.base.errors import InputError
from vcexplore.cli import streams
from vcexplore.store import files
from vcexplore.store.runs import RunLog


def test_a_closed_pipe_is_known_by_its_other_error(monkeypatch, tmp_path):
    def write(text):
        raise OSError(errno.EINVAL, "Invalid argument")

    with (tmp_path / "pipe").open("w") as pipe:
        stdout = SimpleNamespace(write=write, fileno=pipe.fileno)
        monkeypatch.setattr(streams, "sys", SimpleNamespace(platform="win32", stdout=stdout))
        with pytest.raises(BrokenPipeError):
            streams.flush_or_drop("an answer")


def test_two_measurements_cannot_share_a_file(monkeypatch, tmp_path):
    locked = []

    def locking(descriptor, mode, length):
        if locked:
            raise OSError(errno.EACCES, "Permission denied")
        locked.append(descriptor)

    monkeypatch.setitem(sys.modules, "msvcrt", SimpleNamespace(locking=locking, LK_NBLCK=2))
    monkeypatch.setattr(files, "sys", SimpleNamespace(platform="win32"))
    path = tmp_path / "runs.csv"
    with RunLog(path, "test#ab") as first:
        first.append(8, 0, 0.5)
        with pytest.raises(InputError, match="in use"), RunLog(path, "test#ab"):
            pass
    assert path.read_bytes().partition(b",format\n")[2] == b"8,0.5,0,,,,,,,,,test#ab,3\n"


def test_a_file_is_replaced_and_an_abandoned_part_removed_without_posix_calls(monkeypatch, tmp_path):
    monkeypatch.setattr(files, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setitem(sys.modules, "fcntl", None)
    monkeypatch.delattr(files.os, "chown", raising=False)
    (tmp_path / ".out.txt.0123abcd.part").touch()
    for text in ("old", "new\n"):
        files.write_text(tmp_path / "out.txt", text)
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("out.txt", b"new\n")]
