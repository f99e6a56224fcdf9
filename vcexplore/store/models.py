"""Write a fitted model to a file, as a pickle that says what it is."""

import pickle
from collections.abc import Callable
from typing import Any

from vcexplore.base.errors import InputError
from vcexplore.store.files import check_writable, replace_atomically, user_path
from vcexplore.store.seal import append_seal

# Format 1 is a bare pickle, 2 begins with a title, and 3 also ends with a seal. Any loader of pickles reads them all.
FORMAT = 3
_TITLE = b"vcexplore model, format "


def check_savable(argument: str, path: Any, unfitted: Any, dumps: Callable[[Any], bytes]) -> None:
    """Raise an `InputError` if the model cannot be pickled or the path cannot be written, before any training."""
    _pickle_model(argument, unfitted, dumps)
    check_writable(user_path(path))


def save_model(argument: str, path: Any, model: Any, dumps: Callable[[Any], bytes]) -> None:
    """Pickle a model to a file, with its format and a seal. `argument` is the parameter that named the file."""
    title = _TITLE + str(FORMAT).encode()
    # Any loader of pickles reads the title, and drops it.
    heading = pickle.PROTO + bytes([4]) + pickle.SHORT_BINUNICODE + bytes([len(title)]) + title + pickle.POP
    with replace_atomically(user_path(path)) as temporary:
        temporary.write_bytes(heading + _pickle_model(argument, model, dumps))
        append_seal(temporary, "certify", argument)


def _pickle_model(argument: str, model: Any, dumps: Callable[[Any], bytes]) -> bytes:
    """Return the pickled model, or raise an `InputError` that says why it cannot be pickled."""
    try:
        return dumps(model)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise InputError(
            f"`{argument}` cannot write this model, since a part of it cannot be pickled, as a lambda cannot: {error}"
        ) from None
