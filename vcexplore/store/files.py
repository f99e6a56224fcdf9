"""Replace a file in one step, so that a failure or an open reader never sees half of it."""

import errno
import glob
import os
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from vcexplore.base.errors import InputError, VcexploreError

_STORAGE_FAILURES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)
# A temporary name keeps this many letters of the real one, so that it fits wherever that does.
_KEPT_LETTERS = 50
_RANDOM_BYTES = 4
_LOCKED_BYTE = 2**31 - 2


class WriteError(VcexploreError, OSError):
    """The path was valid, but writing failed: the disk is full, for example."""

    def __init__(self, message: str, number: int | None = None) -> None:
        super().__init__(message)
        self.errno = number


def write_error(path: Path, error: OSError) -> WriteError:
    """Return a `WriteError` that names the path and the system's reason."""
    return WriteError(f"cannot write {path}: {error.strerror or error}", error.errno)


def user_path(path: str | os.PathLike[str]) -> Path:
    """Return a typed path as a `Path`, with ~ expanded to the home folder."""
    if not isinstance(path, str | os.PathLike) or "\0" in os.fspath(path):
        raise InputError(f"expected the path of a file, not {path!r}")
    return Path(os.path.expanduser(path))  # noqa: PTH111


def is_read_only(path: Path) -> bool:
    """Return whether an existing file is protected from writing. A rename would ignore that, and so would root."""
    return path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK))


@contextmanager
def replace_atomically(path: Path) -> Iterator[Path]:
    """Yield a temporary path to write to, and move it onto `path` if the block ends without an error.

    The new file gets the permissions of the one that it replaces.
    """
    target, temporary, descriptor = _start_replacement(path)
    try:
        with open(descriptor, "rb+", buffering=0) as holder:  # noqa: PTH123
            try:
                yield temporary
            except OSError as error:
                if error.errno not in _STORAGE_FAILURES:
                    raise
                raise write_error(path, error) from None
            try:
                os.fsync(descriptor)
                _copy_permissions(target, temporary)
                if sys.platform == "win32":
                    holder.close()  # Windows renames no open file
                temporary.replace(target)
            except OSError as error:
                raise write_error(path, error) from None
    finally:
        with suppress(OSError):
            temporary.unlink()


def write_text(path: Path, text: str) -> None:
    """Write text to a file as UTF-8, replacing the file in one step."""
    with replace_atomically(path) as temporary:
        temporary.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")


def check_writable(path: Path) -> None:
    """Raise an `InputError` if the path cannot be written, so that it is known before any slow work."""
    _, temporary, descriptor = _start_replacement(path)
    os.close(descriptor)
    temporary.unlink(missing_ok=True)


def _start_replacement(path: Path) -> tuple[Path, Path, int]:
    """Return the real file behind `path`, a new temporary file beside it, and the latter's open descriptor."""
    try:
        target = Path(os.path.realpath(path))
        with suppress(FileNotFoundError):
            if not stat.S_ISREG(target.stat().st_mode):
                raise InputError(f"cannot write {path}: it is not a regular file")
        _remove_abandoned(target)
        return target, *_create_temporary(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def _create_temporary(target: Path) -> tuple[Path, int]:
    """Create an empty file beside `target`, and return it with a descriptor that locks it while it is open."""
    # What replaces a file may be private, so nobody else can read it until it has that file's permissions.
    mode = 0o600 if target.exists() else 0o666
    while True:
        temporary = target.with_name(f".{target.name[:_KEPT_LETTERS]}.{os.urandom(_RANDOM_BYTES).hex()}.part")
        descriptor = os.open(temporary, os.O_RDWR | os.O_CREAT | os.O_EXCL, mode)
        with suppress(OSError):  # some network file systems have no locks
            _lock(descriptor, wait=True)
        # Until it was locked, another writer could take it for abandoned.
        if temporary.exists():
            return temporary, descriptor
        os.close(descriptor)


def _remove_abandoned(target: Path) -> None:
    """Remove the temporary files that killed writers left. A running writer's file is locked, and stays."""
    pattern = f".{glob.escape(target.name[:_KEPT_LETTERS])}.{'[0-9a-f]' * 2 * _RANDOM_BYTES}.part"
    for part in target.parent.glob(pattern):
        with suppress(OSError):
            if sys.platform == "win32":
                part.unlink()
            else:
                with part.open("rb+", buffering=0) as file:
                    _lock(file.fileno(), wait=False)
                    part.unlink()


def try_lock(file: IO[bytes]) -> bool:
    """Lock an open file against other writers until it is closed. Return False if another writer holds it."""
    try:
        if sys.platform == "win32":
            import msvcrt

            # A lock on Windows shuts readers out too, so it is taken on a byte that the file will not reach.
            file.seek(_LOCKED_BYTE)
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            _lock(file.fileno(), wait=False)
    except (BlockingIOError, PermissionError):
        return False
    except OSError:
        pass  # some network file systems have no locks
    return True


def _lock(descriptor: int, *, wait: bool) -> None:
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)


def _copy_permissions(old: Path, new: Path) -> None:
    """Copy the mode and access list to the new file, and the owner and group where this user may set them."""
    try:
        status = old.stat()
    except FileNotFoundError:
        return
    if sys.platform != "win32":
        for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(OSError):
                os.chown(new, owner, group)
    with suppress(OSError):  # some file systems have no modes
        shutil.copystat(old, new)
    with suppress(OSError):
        os.utime(new)
        if new.stat().st_gid != status.st_gid:
            new.chmod(stat.S_IMODE(status.st_mode) & ~stat.S_IRWXG)
