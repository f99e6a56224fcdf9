"""Precomputed HDF5 tables. `tables.info(file)` and `tables("info", file)` are the same call.

>>> from vcexplore.tables import info
>>> info().format_version
1
"""

import sys
from types import ModuleType

from vcexplore.features.tables.info.query import tables as _tables

__all__ = ["build", "info", "verify"]

build, info, verify = _tables.build, _tables.info, _tables.verify
# For `inspect.signature`.
__wrapped__ = _tables


class _CallableModule(ModuleType):
    __call__ = staticmethod(_tables)


# Once imported, this module is `vcexplore.tables`, which programs also call.
sys.modules[__name__].__class__ = _CallableModule
