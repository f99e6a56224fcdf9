"""A real Dask cluster of two processes, on the loopback address only."""

import logging
import os
import signal

import numpy as np
import pytest
from distributed import Client, LocalCluster

import vcexplore
from vcexplore.learning.experiments import workers

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture(scope="module")
def cluster():
    options = {"n_workers": 2, "threads_per_worker": 1, "silence_logs": logging.CRITICAL}
    loopback = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    with LocalCluster(
        **options, **loopback, scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    ) as running:
        yield running


def test_counting_on_a_cluster_equals_counting_here(cluster):
    question = {"model": "interval", "pool_sizes": [8, 10], "repeats": 2}
    assert vcexplore.growth(**question, scheduler=cluster.scheduler_address) == vcexplore.growth(**question, jobs=1)


def test_counting_point_by_point_on_a_cluster_equals_counting_here(cluster):
    question = {"model": "threshold", "pool_sizes": [40], "repeats": 2}
    remote = vcexplore.growth(**question, scheduler=cluster.scheduler_address)
    assert remote.pools[0].method == "sequential" and remote == vcexplore.growth(**question, jobs=1)


@pytest.mark.parametrize(("model", "splits"), [("stump", 600), ("logistic", 45)])
def test_splitting_on_a_cluster_equals_splitting_here(model, splits, cluster):
    points = np.random.default_rng(0).normal(size=(50, 3))
    question = {"model": model, "data": (points[:, :2], points.sum(axis=1) > 0), "splits": splits}
    remote = vcexplore.deviation(**question, scheduler=cluster.scheduler_address)
    here = vcexplore.deviation(**question, jobs=1)
    assert remote == here and np.array_equal(remote.vector_index(), here.vector_index())
    assert np.array_equal(remote.error_vectors(), here.error_vectors())


@pytest.mark.parametrize(
    ("change", "problem"),
    [("package.__version__ = '0.1'", "has vcexplore 0.1"), ("sys.modules['vcexplore'] = None", "cannot import")],
    ids=["another version", "not installed"],
)
@pytest.mark.parametrize("joins_late", [False, True])
def test_a_worker_without_this_version_is_named(change, problem, joins_late, cluster, monkeypatch):
    keep = "import sys, vcexplore as package; sys.kept = package, package.__version__; "
    restore = "import sys; sys.modules['vcexplore'], sys.kept[0].__version__ = sys.kept"
    if joins_late:
        checks = iter([lambda client: None])
        real = workers._check_workers
        monkeypatch.setattr(workers, "_check_workers", lambda client: next(checks, real)(client))
    with Client(cluster, set_as_default=False) as client:
        client.run(lambda: exec(keep + change, {}))
        try:
            with pytest.raises(vcexplore.VcexploreError, match=f"worker at tcp://127.* {problem}"):
                vcexplore.growth(model="interval", pool_sizes=[8], repeats=2, scheduler=cluster.scheduler_address)
        finally:
            client.run(lambda: exec(restore, {}))


def test_a_scheduler_of_another_version_is_named(cluster, monkeypatch):
    """The scheduler of a local cluster runs in this process."""
    monkeypatch.setattr(vcexplore, "__version__", "0.1")
    with pytest.raises(vcexplore.VcexploreError, match=r"scheduler at \S+ has vcexplore 0.1"):
        vcexplore.growth(model="interval", pool_sizes=[8], scheduler=cluster.scheduler_address)


@pytest.mark.slow
def test_a_learner_that_raises_on_a_worker_is_reported(cluster):
    with pytest.raises(vcexplore.LearnerError, match=r"l = 8 .*n_neighbors"):
        vcexplore.measure(
            model="sklearn.neighbors.KNeighborsClassifier",
            param={"n_neighbors": 5000},
            inputs=2,
            scheduler=cluster.scheduler_address,
        )


@pytest.mark.slow
def test_a_worker_lost_midway_changes_nothing(cluster):
    question = {"model": "least-squares", "data": "sklearn:digits", "sizes": [400, 800], "runs": 60}
    victim, killed = next(iter(cluster.workers.values())).pid, []

    def kill_a_worker(done, total):
        if done == 5 and not killed:
            os.kill(victim, signal.SIGKILL)
            killed.append(victim)

    remote = vcexplore.measure(**question, scheduler=cluster.scheduler_address, progress=kill_a_worker)
    assert killed and remote == vcexplore.measure(**question, jobs=1)


def test_a_scheduler_without_workers_gets_one_note_and_its_loss_one_error(caplog, monkeypatch):
    monkeypatch.setattr("vcexplore.learning.experiments.workers._SILENT_SECONDS", 0)
    monkeypatch.setattr("vcexplore.learning.experiments.workers._POLL_SECONDS", 0.02)
    monkeypatch.setattr(logging.getLogger("distributed"), "propagate", True)
    loopback = {"host": "127.0.0.1", "dashboard_address": None}
    options = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=0, scheduler_kwargs=options, **loopback) as empty:
        waits = []

        def close_after_a_while(done, total):
            waits.append(total)
            if waits.count(0) == 5:
                empty.close()

        with pytest.raises(vcexplore.VcexploreError, match=r"scheduler at \S+ was lost"):
            vcexplore.measure(
                model="least-squares", inputs=2, scheduler=empty.scheduler_address, progress=close_after_a_while
            )
    (note,) = (record for record in caplog.records if record.levelno >= logging.WARNING)
    assert "has no workers" in note.getMessage()
