import errno
import os
import stat
import sys

import pytest

import vcexplore
from vcexplore.store.files import replace_atomically, write_text

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes and links")


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


@posix_only
@pytest.mark.parametrize("mode", [0o600, 0o640, 0o664, 0o444, 0o755])
def test_a_replaced_file_keeps_its_mode_and_is_never_more_open_meanwhile(mode, file_with):
    path = file_with("old")
    path.chmod(mode)
    os.utime(path, (0, 0))
    with replace_atomically(path) as temporary:
        temporary.write_text("new")
        assert mode_of(temporary) == 0o600
    assert (path.read_text(), mode_of(path)) == ("new", mode) and path.stat().st_mtime > 0


def test_a_new_file_has_the_usual_mode(file_with, tmp_path):
    write_text(tmp_path / "new.csv", "new")
    assert mode_of(tmp_path / "new.csv") == mode_of(file_with("usual"))


@posix_only
def test_a_link_is_followed_and_a_loop_of_links_is_refused(file_with, tmp_path):
    real, link, loop = file_with("old"), tmp_path / "link", tmp_path / "loop"
    link.symlink_to(real)
    loop.symlink_to(loop)
    write_text(link, "new")
    assert link.is_symlink() and real.read_text() == "new"
    with pytest.raises(vcexplore.InputError, match="cannot write"):
        write_text(loop, "new")


@pytest.mark.parametrize("name", ["out.h5", "[a].h5", "n" * 250], ids=["plain", "brackets", "long"])
def test_an_abandoned_part_goes_and_one_in_use_stays(name, tmp_path, file_with):
    path = tmp_path / name
    with replace_atomically(path) as in_use:
        abandoned = in_use.with_suffix("").with_suffix(".0123abcd.part")
        abandoned.touch()
        mine = file_with("notes", f".{name[:50]}.notes.part")
        write_text(path, "first")
        assert set(tmp_path.iterdir()) == {path, in_use, mine}
        in_use.write_text("second")
    assert path.read_text() == "second"


def test_a_full_disk_names_the_file_and_keeps_the_old_one(file_with, tmp_path):
    path = file_with("old")
    with (
        pytest.raises(vcexplore.VcexploreError, match=r"cannot write .*input.csv: full") as caught,
        replace_atomically(path),
    ):
        raise OSError(errno.ENOSPC, "full")
    assert isinstance(caught.value, OSError) and caught.value.errno == errno.ENOSPC
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"
