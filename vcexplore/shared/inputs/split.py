"""Read the sizes of the training set, the test set and the pool."""

from typing import NamedTuple

from vcexplore.base.errors import InputError
from vcexplore.base.types import MAX_POOL_SIZE
from vcexplore.shared.arguments import Arguments
from vcexplore.shared.parameters.common import LONE_TRAIN_SIZE, POOL_SIZE, TEST_SIZE, TRAIN_SIZE


class Split(NamedTuple):
    """The sizes l, n and m = l + n."""

    train_size: int
    test_size: int
    pool_size: int


def read_split(given: Arguments) -> Split:
    """Return l, n and m from any two of them, or from l alone."""
    return check_split(given.unchecked(TRAIN_SIZE), given.unchecked(TEST_SIZE), given.unchecked(POOL_SIZE))


def read_bound_split(given: Arguments) -> Split:
    """Return the split as `read_split` does, but let l alone fill a pool: bounds on the true risk need no test set."""
    if given.has(TEST_SIZE) or given.has(POOL_SIZE) or not given.has(TRAIN_SIZE):
        return read_split(given)
    train = given.read(LONE_TRAIN_SIZE)
    return Split(train, train, 2 * train)


def check_split(train_size: object, test_size: object, pool_size: object) -> Split:
    """Return the split that these unchecked sizes give. Any two settle the third, and l alone means n = l."""
    train, test, pool = TRAIN_SIZE.optional(train_size), TEST_SIZE.optional(test_size), POOL_SIZE.optional(pool_size)
    if pool is not None:
        for name, part in (("train_size", train), ("test_size", test)):
            if part is not None and part >= pool:
                raise InputError(f"`{name}` must be less than `pool_size` {pool:,}, not {part:,}")
        train = pool - test if train is None and test is not None else train
    if train is None:
        raise InputError("`train_size` is needed, or else both `test_size` and `pool_size`")
    if test is None:
        test = train if pool is None else pool - train
    if pool is not None and train + test != pool:
        raise InputError(
            f"`pool_size` must be `train_size` + `test_size` = {train + test:,}, not {pool:,}; give any two"
        )
    if train + test > MAX_POOL_SIZE:
        raise InputError(
            f"`train_size` {train:,} and `test_size` {test:,} make a pool of {train + test:,}; "
            f"the most is {MAX_POOL_SIZE:,}"
        )
    return Split(train, test, train + test)
