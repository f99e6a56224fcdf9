"""Compute a grid and write it as an HDF5 table."""

import json
from contextlib import closing
from functools import partial
from itertools import count
from pathlib import Path

import h5py
import numpy as np

from vcexplore.base.types import Progress, no_progress
from vcexplore.core.bounds import tabled_bounds
from vcexplore.machine.parallel import on_cores
from vcexplore.store.files import replace_atomically
from vcexplore.store.seal import append_seal
from vcexplore.store.tables.cells import Slab, compute_slab, slabs
from vcexplore.store.tables.grid import Axes, Grid
from vcexplore.store.tables.layout import EXACT_SUFFIX, FORMAT_NAME, VARIABLES, layout_of, stored_axes
from vcexplore.store.tables.writer import hdf5_writer

# The title by which netCDF knows a dimension that has no values of its own.
_BARE_DIMENSION = "This is a netCDF dimension but not a netCDF variable."


def build_table(grid: Grid, path: Path, jobs: int | None = None, progress: Progress = no_progress) -> None:
    """Compute a grid into a table file. The same grid and engine always give the same bytes."""
    with replace_atomically(path) as temporary:
        _write_table(grid, temporary, jobs, progress)
        append_seal(temporary, "tables build", "out")


def _write_table(grid: Grid, path: Path, jobs: int | None, progress: Progress) -> None:
    """Compute the slabs in parallel, and write them in order, so that the bytes do not depend on the workers."""
    tasks = slabs(grid)
    with hdf5_writer(path) as write, closing(on_cores(partial(compute_slab, grid), tasks, jobs)) as answers:
        write(_create_variables, grid)
        waiting, written = {}, 0
        progress(0, len(tasks))
        for done, (slab, parts) in enumerate(answers, start=1):
            waiting[slab] = parts
            while written < len(tasks) and tasks[written] in waiting:
                write(_write_slab, tasks[written], waiting.pop(tasks[written]))
                written += 1
            progress(done, len(tasks))


def _write_slab(file: h5py.File, slab: Slab, parts: dict[str, np.ndarray]) -> None:
    for name, values in parts.items():
        file[name][slab[1:]] = values.astype(VARIABLES[name].dtype)


def _create_variables(file: h5py.File, grid: Grid) -> None:
    """Write the file's attributes and axes, and create its empty variables."""
    revisions = {bound.id: bound.revision for bound in tabled_bounds().values()} if grid.surfaces else {}
    layout = layout_of(grid, tuple(revisions))
    # HDF5 checksums text of fixed length, up to 64 KB. A longer grid is vouched for by the axes, which repeat it.
    file.attrs["format"] = np.bytes_(FORMAT_NAME)
    file.attrs["format_version"] = layout.version
    file.attrs["grid"] = np.bytes_(grid.to_toml())
    file.attrs["bound_revisions"] = np.bytes_(json.dumps(revisions))

    _write_axes(file, layout.axes)

    for name, axes in layout.variables.items():
        shape = tuple(len(layout.axes[axis]) for axis in axes)
        dataset = file.create_dataset(
            name,
            shape,
            VARIABLES[name].dtype,
            chunks=(1, 1, *shape[2:]),
            compression="gzip",
            compression_opts=6,
            shuffle=name == "numerator",
            fletcher32=True,
            track_times=False,
        )
        dataset.attrs["long_name"] = np.bytes_(layout.meanings[name])
        for dimension, axis in zip(dataset.dims, axes, strict=True):
            dimension.attach_scale(file[axis])


def _write_axes(file: h5py.File, axes: Axes) -> None:
    """Write the axes. Text goes in netCDF character arrays, the one form that has checksums and that xarray decodes."""
    numbers = count()

    def dimension(name: str, data: np.ndarray, title: str) -> h5py.Dataset:
        dataset = file.create_dataset(name, data=data, fletcher32=True, track_times=False)
        dataset.make_scale(title)
        dataset.attrs["_Netcdf4Dimid"] = np.int32(next(numbers))
        return dataset

    for name, values in stored_axes(axes).items():
        if name in axes:
            axis = variable = dimension(name, values, name)
        else:
            axis = file[name.removesuffix(EXACT_SUFFIX)]
            variable = file.create_dataset(name, data=values, fletcher32=True, track_times=False)
        if variable.ndim == 2:
            letters = dimension(f"{name}_letter", np.arange(variable.shape[1]), _BARE_DIMENSION)
            variable.attrs["_Netcdf4Coordinates"] = [scale.attrs["_Netcdf4Dimid"] for scale in (axis, letters)]
            variable.attrs["_Encoding"] = np.bytes_("utf-8")
            if name not in axes:
                variable.dims[0].attach_scale(axis)
                variable.dims[1].attach_scale(letters)
