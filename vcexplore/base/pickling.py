"""The names under which saved models find their classes, wherever the code lies."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import TypeVar

_PUBLIC_MODULE = "vcexplore.models"
#: The private modules that the first saved models name.
_FORMER_HOMES = (
    "vcexplore.core.dataset",
    "vcexplore.learning.certifying.cut_classifiers",
    "vcexplore.learning.certifying.handover",
    "vcexplore.learning.encoding",
    "vcexplore.learning.preparation",
    "vcexplore.learning.training",
)

_Class = TypeVar("_Class", bound=type)


def in_saved_models(kind: _Class) -> _Class:
    """Decorate a class so that pickles name it as part of the public module `vcexplore.models`."""
    kind.__module__ = _PUBLIC_MODULE
    return kind


def dumps_with_code(model: object) -> bytes:
    """Pickle a model with cloudpickle, which includes the code of classes that cannot be imported."""
    import cloudpickle

    # cloudpickle would copy the classes of a module that is not loaded, where it should name them.
    import_module(_PUBLIC_MODULE)
    return bytes(cloudpickle.dumps(model))


class _FormerHomes:
    """An import hook that serves the public module's names under the module names in old saved models."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in _FORMER_HOMES else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        home = import_module(_PUBLIC_MODULE)
        vars(module).update({name: getattr(home, name) for name in home.__all__})


def keep_former_homes() -> None:
    """Install the import hook that lets old saved models load.

    Plain `pickle.load` imports modules by name, so only the import system can redirect it.
    """
    sys.meta_path.append(_FormerHomes())
