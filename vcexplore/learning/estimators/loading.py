"""From the name that a user types to their estimator or training function."""

import re
import sys
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any

from sklearn.pipeline import make_pipeline

from vcexplore.base.errors import InputError, quoted
from vcexplore.learning.estimators.functions import as_estimator, is_training_function


def load_model(names: str) -> Any:
    """Import and return the estimator or training function that `names` refers to.

    Each name is dotted, or module:name. Several, with commas between them, make a pipeline.
    """
    *steps, last = (_load(name.strip()) for name in names.split(","))
    if not steps:
        return last
    if any(map(is_training_function, steps)):
        raise InputError(f"`model` {quoted(names)} has a function before its last step, which alone may be one")
    return make_pipeline(*steps, as_estimator(last, {}) if is_training_function(last) else last)


def short_name(names: str) -> str:
    """Return the names without their modules, joined by plus signs.

    >>> short_name("sklearn.preprocessing.StandardScaler, nets:train")
    'StandardScaler+train'
    """
    return "+".join(re.split("[.:]", name.strip())[-1] for name in names.split(","))


def _load(name: str) -> Any:
    """Return the training function or estimator with that name, making an instance if it is a class."""
    found = _import_object(name)
    if is_training_function(found) or (hasattr(found, "predict") and not isinstance(found, type | ModuleType)):
        return found
    if not (hasattr(found, "fit") and hasattr(found, "get_params")):
        raise InputError(
            f"`model` must name a scikit-learn estimator, or a function that trains on (X, y), not {quoted(name)}"
        )
    try:
        return found() if isinstance(found, type) else found
    except TypeError as error:
        raise InputError(f"`model` {quoted(name)} needs arguments, so build it in Python: {error}") from None
    except (Exception, SystemExit) as error:
        raise InputError(f"`model` {quoted(name)} cannot be built: {error!r}") from None


def _import_object(name: str) -> Any:
    """Import and return the object with a dotted name, or module:name."""
    module, _, attribute = name.rpartition(":" if ":" in name else ".")
    try:
        return attrgetter(attribute)(import_module(_make_importable(module) if ":" in name else module))
    except (Exception, SystemExit) as error:
        cause = "its module called sys.exit" if isinstance(error, SystemExit) else error
        raise InputError(f"`model` {quoted(name)} cannot be loaded: {cause}") from None


def _make_importable(module: str) -> str:
    """Add the module's folder, or the current one, to `sys.path`, and return the name to import.

    Workers can then import it too.

    The folder comes last, so that it hides no package.
    """
    path = Path(module).expanduser().absolute()
    is_path = path.suffix == ".py" and path.is_file()
    if (folder := str(path.parent if is_path else Path.cwd())) not in sys.path:
        sys.path.append(folder)
    if is_path and not path.samefile(getattr(import_module(path.stem), "__file__", None) or folder):
        raise ImportError(f"another module is also named {path.stem}; rename the file")
    return path.stem if is_path else module
