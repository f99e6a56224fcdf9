"""Exact confidence intervals, VC bounds and the effective VC dimension.

Each command of the `vcexplore` program is a function here, with the long flags as its keyword arguments.
"""

import lazy_loader

from vcexplore.base import pickling

pickling.keep_former_homes()

# The public names are listed in __init__.pyi. Each loads on first use, so a quick question never pays for the others.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
