"""The commands on precomputed HDF5 tables.

>>> from vcexplore.tables import info
>>> info().variables["epsilon"]
('pool_size', 'train_share', 'mu', 'eta', 'side')
"""

from vcexplore.features.tables.build.query import build
from vcexplore.features.tables.info.query import info
from vcexplore.features.tables.verify.query import verify

__all__ = ["build", "info", "verify"]
