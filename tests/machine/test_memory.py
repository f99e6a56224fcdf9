import subprocess
import sys

import pytest

from vcexplore.machine import memory

MB = 10**6
NO_LIMIT_V1 = 9223372036854771712


@pytest.fixture
def system(tmp_path, monkeypatch):
    """A mock of the process's own files, and of a tree of control groups."""

    def make(membership, kind, branch, files):
        mounts = f"22 1 8:1 / / rw - ext4 /dev/sda1 rw\n30 22 0:26 {branch} {tmp_path} rw shared:4 - {kind} none rw\n"
        for name, content in ({"self/cgroup": membership, "self/mountinfo": mounts} | files).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{content}\n".replace("\n\n", "\n"))
        monkeypatch.setattr(memory, "_OWN_PROCESS", tmp_path / "self")

    return make


def test_a_limit_above_the_own_group_counts_less_what_is_in_use(system):
    files = {
        "slurm/job/step/memory.max": "max",
        "slurm/job/memory.max": 100 * MB,
        "slurm/job/memory.current": 70 * MB,
        "slurm/job/memory.stat": f"anon {40 * MB}\nactive_file {10 * MB}\ninactive_file {20 * MB}",
        "slurm/memory.max": 90 * MB,
        "slurm/other/memory.max": MB,
    }
    system("0::/slurm/job/step", "cgroup2", "/", files)
    assert memory.available_bytes() == 60 * MB


def test_the_first_version_of_groups_in_a_container(system):
    files = {
        "memory.limit_in_bytes": NO_LIMIT_V1,
        "job/memory.limit_in_bytes": 50 * MB,
        "job/memory.usage_in_bytes": 30 * MB,
        "job/memory.stat": f"inactive_file 0\ntotal_inactive_file {5 * MB}",
    }
    system("5:cpu:/\n4:memory:/docker/abc/job", "cgroup", "/docker/abc", files)
    assert memory.available_bytes() == 25 * MB


def test_a_group_over_its_limit_has_no_room(system):
    system("0::/", "cgroup2", "/", {"memory.high": MB, "memory.current": 2 * MB})
    assert memory.available_bytes() == 0


def test_a_system_without_groups_has_the_machines_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "_OWN_PROCESS", tmp_path)
    assert memory.available_bytes() > 100 * MB


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces these limits")
@pytest.mark.parametrize("limit", ["RLIMIT_AS", "RLIMIT_DATA"])
def test_ulimit_counts_and_the_room_can_really_be_taken(limit):
    code = (
        f"import resource; resource.setrlimit(resource.{limit}, ({200 * MB},) * 2); "
        "from vcexplore.machine import memory; "
        "held = bytes(10**8); room = memory.available_bytes(); bytes(int(0.95 * room)); print(room)"
    )
    assert 10 * MB < int(subprocess.check_output([sys.executable, "-c", code])) < 100 * MB
