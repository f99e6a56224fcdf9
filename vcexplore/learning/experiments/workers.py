"""Where an experiment's tasks run: on the local cores through joblib, or on a Dask cluster."""

import logging
import pickle
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from pkgutil import resolve_name
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits

from vcexplore.base.errors import InputError, VcexploreError, quoted
from vcexplore.base.types import Progress
from vcexplore.base.version import __version__
from vcexplore.machine.parallel import on_cores

#: A function of (shared, task).
Work = Callable[[Any, Any], Any]
#: Yields the answers of work(shared, task) as they finish, in any order.
Run = Callable[[Work, Sequence[Any]], Generator[Any, None, None]]

_CONNECT_SECONDS = 10
_POLL_SECONDS = 0.2
# After this long without an answer, the scheduler is asked whether it has any workers, and of which version.
_SILENT_SECONDS = 2.0
_DASK_LOGS = ("distributed.client", "distributed.batched", "distributed.core")
_RUNS_ARE_KEPT = "finished runs are kept if `out` was given"
# Looked up by a function of the standard library, which a process without vcexplore can still run.
_VERSION_NAME = "vcexplore:__version__"
# About what it costs to start worker processes and load scikit-learn in them.
_ALONE_SECONDS = 2.0


class Workers(NamedTuple):
    """Where tasks run: on the Dask cluster at `scheduler`, or else on `jobs` local cores (None for all)."""

    jobs: int | None = None
    scheduler: str | None = None

    @contextmanager
    def start(self, shared: object, progress: Progress, *, threads: bool) -> Iterator[Run]:
        """Start the workers, and yield the function that runs tasks on them. Every task gets `shared`.

        With `threads`, the work is in NumPy, so local cores need no processes. While a cluster is silent, `progress`
        is called with (0, 0) now and then, so that it can cancel the wait.
        """
        if self.scheduler is None:
            with threadpool_limits(1):
                yield _make_local_runner(shared, self.jobs, threads)
            return
        with _open_client(self.scheduler) as client:
            _check_scheduler(client)
            _check_workers(client)
            # A task, not scattered data: the scheduler can run it again if the worker that holds it is lost.
            sent = client.submit(bytes, _pack(shared), pure=False)
            yield lambda work, tasks: _run_on_cluster(client, work, sent, tasks, progress)


def _make_local_runner(shared: object, jobs: int | None, threads: bool) -> Run:
    """Return a function that runs tasks on this machine.

    Unless `jobs` asks for them, worker processes start only once the work has proved slow.
    """
    parallel_from = time.monotonic() + _ALONE_SECONDS * (jobs is None and not threads)

    def run(work: Work, tasks: Sequence[Any]) -> Generator[Any, None, None]:
        done = 0
        while done < len(tasks) and time.monotonic() < parallel_from:
            yield work(shared, tasks[done])
            done += 1
        yield from on_cores(partial(work, shared), tasks[done:], jobs, threads=threads)

    return run


def _pack(value: object) -> bytes:
    """Pickle a value here, not in Dask, whose workers shut down if they cannot unpickle a task."""
    import cloudpickle

    return bytes(cloudpickle.dumps(value))


def _make_entry_point() -> Callable[[str, bytes, bytes], Any]:
    """Return the function that a worker runs. A nested one is sent as code, so it runs even without vcexplore."""

    def run_task(version: str, shared: bytes, task: bytes) -> Any:
        from pkgutil import resolve_name

        # The worker may have joined after the versions were checked.
        if resolve_name(_VERSION_NAME) != version:
            raise ImportError(f"a Dask worker lacks vcexplore {version}")
        return resolve_name(f"{__name__}:_run_packed")(shared, task)

    return run_task


def _run_packed(shared: bytes, task: bytes) -> Any:
    """Unpickle one task on a worker, and run it."""
    try:
        (work, own_arguments), unpacked = pickle.loads(task), _unpack_shared(shared)
    except ImportError as error:
        raise VcexploreError(f"a Dask worker cannot load the learner: {error}; install it there") from None
    return work(unpacked, own_arguments)


@lru_cache(maxsize=1)
def _unpack_shared(shared: bytes) -> object:
    return pickle.loads(shared)


def _check_scheduler(client: Any) -> None:
    """Refuse a scheduler without this version of vcexplore."""
    try:
        found = client.run_on_scheduler(resolve_name, _VERSION_NAME)
    except (ImportError, AttributeError) as error:
        found = error
    _require_version(f"the Dask scheduler at {client.scheduler.address}", found, __version__)


def _check_workers(client: Any) -> None:
    """Refuse any worker without this version of vcexplore. One that cannot be reached is left to Dask."""
    for address, found in client.run(resolve_name, _VERSION_NAME, on_error="return").items():
        if isinstance(found, str | ImportError | AttributeError):
            _require_version(f"the Dask worker at {address}", found, __version__)


def _require_version(process: str, found: str | Exception, wanted: str) -> None:
    """Raise an error unless `found`, the version of vcexplore in that process, is the one wanted."""
    if found != wanted:
        problem = f"has vcexplore {found}" if isinstance(found, str) else f"cannot import vcexplore ({found})"
        raise VcexploreError(f"{process} {problem}; install vcexplore {wanted} there, and restart it")


@contextmanager
def _open_client(address: str) -> Iterator[Any]:
    """Yield a Dask client. If it loses its scheduler, one error says so in place of the tracebacks that Dask logs."""
    client = _connect(address)

    def is_connected(record: logging.LogRecord | None = None) -> bool:
        return bool(client.status == "running")

    for name in _DASK_LOGS:
        logging.getLogger(name).addFilter(is_connected)
    try:
        yield client
    except Exception as error:
        if is_connected() or isinstance(error, VcexploreError):
            raise
        raise VcexploreError(f"the connection to the Dask scheduler at {address} was lost; {_RUNS_ARE_KEPT}") from error
    finally:
        client.close()
        for name in _DASK_LOGS:
            logging.getLogger(name).removeFilter(is_connected)


def _connect(address: str) -> Any:
    """Return a Dask client, or raise an error that says why there is none."""
    try:
        from distributed import Client
    except ImportError:
        raise VcexploreError(
            '`scheduler` needs Dask: install the extra "cluster", or run: pip install distributed'
        ) from None
    if not address.strip():
        raise InputError("`scheduler` must be an address such as tcp://127.0.0.1:8786, not empty")
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except ValueError as error:
        raise InputError(
            f"`scheduler` must be an address such as tcp://127.0.0.1:8786, not {quoted(address)}: {error}"
        ) from None
    except OSError:
        raise VcexploreError(f"no Dask scheduler answers at `scheduler` {address}") from None


def _run_on_cluster(
    client: Any, work: Work, shared: Any, tasks: Sequence[Any], progress: Progress
) -> Generator[Any, None, None]:
    """Submit the tasks to the cluster, and yield their answers as they finish."""
    from concurrent.futures import CancelledError
    from queue import Empty, SimpleQueue

    from distributed import KilledWorker

    finished: SimpleQueue[Any] = SimpleQueue()
    run_task = _make_entry_point()
    futures = [client.submit(run_task, __version__, shared, _pack((work, task)), pure=False) for task in tasks]
    for future in futures:
        future.add_done_callback(finished.put)
    remaining, last_heard = len(futures), time.monotonic()
    warned = False
    try:
        while remaining:
            try:
                future = finished.get(timeout=_POLL_SECONDS)
            except Empty:
                progress(0, 0)
                if client.status != "running":
                    raise ConnectionError from None
                if time.monotonic() > last_heard + _SILENT_SECONDS:
                    _check_workers(client)
                    warned, last_heard = warned or _warn_if_no_workers(client), time.monotonic()
                continue
            remaining, last_heard = remaining - 1, time.monotonic()
            if future.status == "error":
                _check_workers(client)  # one that joined late would explain it
            yield future.result()
    except (CancelledError, KilledWorker, OSError) as error:
        if client.status != "running":
            raise
        raise VcexploreError(
            f"the cluster gave up: {' '.join(str(error).split()).rstrip('.')}; {_RUNS_ARE_KEPT}"
        ) from error
    finally:
        for future in futures:
            future.release()


def _warn_if_no_workers(client: Any) -> bool:
    """Log a note if the cluster has no workers, and return whether it did.

    It is no error, since a cluster that grows on demand has none at first.
    """
    if client.nthreads():
        return False
    message = "note: the Dask scheduler at %s has no workers; waiting for one to join (Ctrl+C stops)"
    logging.getLogger("vcexplore").warning(message, client.scheduler.address)
    return True
