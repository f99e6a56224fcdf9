"""The type of a path that a user gives. It stands apart from `types`, since the mathematics may not import `os`."""

import os

PathLike = str | os.PathLike[str]
