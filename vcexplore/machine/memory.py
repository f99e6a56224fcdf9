"""How much memory one piece of work may take."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

_USABLE_SHARE = 0.7
_OWN_PROCESS = Path("/proc/self")


class _GroupFiles(NamedTuple):
    """Where one version of Linux's control groups keeps its figures."""

    limits: tuple[str, ...]
    usage: str
    #: The lines of memory.stat that count cached files, which the system drops when it needs the room.
    cached: tuple[str, ...]


_GROUP_FILES = {
    "cgroup": _GroupFiles(
        ("memory.limit_in_bytes",), "memory.usage_in_bytes", ("total_active_file", "total_inactive_file")
    ),
    "cgroup2": _GroupFiles(("memory.max", "memory.high"), "memory.current", ("active_file", "inactive_file")),
}


def spare_bytes() -> float:
    """Return how many bytes one piece of work may take: a safe share of those available."""
    return _USABLE_SHARE * available_bytes()


def available_bytes() -> int:
    """The least room left on the machine, under `ulimit`, and in any control group around this process."""
    import psutil

    return max(0, min([int(psutil.virtual_memory().available), *_room_under_ulimit(), *_room_in_groups()]))


def _room_under_ulimit() -> Iterator[int]:
    """Yield the bytes that are left under each `ulimit` on memory."""
    import psutil

    process = psutil.Process()
    if not hasattr(process, "rlimit"):
        return
    used = process.memory_info()
    for resource, taken in ((psutil.RLIMIT_AS, used.vms), (psutil.RLIMIT_DATA, used.data)):
        limit, _ = process.rlimit(resource)
        if limit != psutil.RLIM_INFINITY:
            yield limit - taken


def _room_in_groups() -> Iterator[int]:
    """Yield the bytes that are left under each control group's limit."""
    for folder, files in _find_groups():
        for name in files.limits:
            # A group without a limit lacks the file, or has "max" in it.
            with suppress(OSError, ValueError):
                yield int((folder / name).read_bytes()) - _bytes_in_use(folder, files)


def _bytes_in_use(folder: Path, files: _GroupFiles) -> int:
    """Return the bytes that a control group uses, not counting cached files."""
    used = 0
    with suppress(OSError, ValueError):
        used = int((folder / files.usage).read_bytes())
        figures = dict(line.split() for line in _read_lines(folder / "memory.stat"))
        used -= sum(int(figures.get(name, 0)) for name in files.cached)
    return max(0, used)


def _find_groups() -> Iterator[tuple[Path, _GroupFiles]]:
    """Yield this process's control group and its parents. Slurm and systemd set their limits part of the way up."""
    own = {}
    for line in _read_lines(_OWN_PROCESS / "cgroup"):
        _, controllers, group = line.split(":", 2)
        if not controllers or "memory" in controllers.split(","):
            own["cgroup" if controllers else "cgroup2"] = PurePosixPath(group)
    for line in _read_lines(_OWN_PROCESS / "mountinfo"):
        mount_fields, _, system = line.partition(" - ")
        kind = system.partition(" ")[0]
        if kind in own:
            # A container sees only its own branch of the groups, mounted as if it were the whole.
            branch, mount = mount_fields.split(" ")[3:5]
            inside = own[kind].relative_to(branch) if own[kind].is_relative_to(branch) else PurePosixPath()
            for group_path in (inside, *inside.parents):
                yield Path(mount, group_path), _GROUP_FILES[kind]


def _read_lines(path: Path) -> list[str]:
    """Return a file's lines, or an empty list if it cannot be read."""
    try:
        return path.read_text(encoding="utf-8", errors="surrogateescape").splitlines()
    except OSError:
        return []
