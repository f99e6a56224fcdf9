"""Write an HDF5 file while hiding disk errors from the library, which would crash the process after one."""

import io
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py

#: Calls function(file, *arguments), and raises `OSError` if the disk has refused anything so far.
Write = Callable[..., Any]


@contextmanager
def hdf5_writer(path: Path) -> Iterator[Write]:
    """Create the file, and yield a function that runs h5py calls on it and raises any disk error afterwards.

    The calls run in a thread of their own, since Ctrl+C would otherwise raise inside one of the library's writes.
    """
    opened: list[h5py.File] = []

    def create() -> None:
        opened.append(h5py.File(disk, "w", track_order=True, libver=("v110", "v110")))

    def close() -> None:
        for file in opened:
            file.close()

    def checked(function: Callable[..., Any], *arguments: Any) -> Any:
        answer = thread.submit(function, *arguments).result()
        if disk.failure is not None:
            raise disk.failure
        return answer

    with _UnfailingFile(path) as disk, ThreadPoolExecutor(1) as thread:
        try:
            checked(create)
            yield lambda function, *arguments: checked(function, opened[0], *arguments)
            checked(close)
        finally:
            thread.submit(close)


class _UnfailingFile(io.FileIO):
    """A file that records its first write error in place of raising it, and keeps later writes in memory."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, "r+")
        self.failure: OSError | None = None
        self._unwritten: list[tuple[int, bytes]] = []

    def write(self, data: Any, /) -> int:
        start, content = self.tell(), bytes(data)
        done = 0
        try:
            while self.failure is None and done < len(content):
                done += super().write(content[done:])
        except OSError as error:
            self.failure = error
        if self.failure is not None:
            self._unwritten.append((start, content))
            self.seek(start + len(content), os.SEEK_SET)
        return len(content)

    def readinto(self, buffer: Any, /) -> int:
        start, view = self.tell(), memoryview(buffer).cast("B")
        view[:] = self.read(len(view)).ljust(len(view), b"\0")
        for offset, content in self._unwritten:
            low, high = max(start, offset), min(start + len(view), offset + len(content))
            if low < high:
                view[low - start : high - start] = content[low - offset : high - offset]
        return len(view)

    def truncate(self, size: int | None = None, /) -> int:
        try:
            return super().truncate(size)
        except OSError as error:
            self.failure = self.failure or error
            return size or 0
