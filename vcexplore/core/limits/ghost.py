"""The errors on a test set that a ghost sample drawn from it allows."""

from vcexplore.core.exact.hypergeometric import Law, Tail
from vcexplore.core.numerics.search import first_true


def most_errors_given_part(test_size: int, ghost_size: int, ghost_errors: int, log_beta: float) -> int:
    """Return the greatest j at which g of n test points, j of them errors, hold t errors with probability below β."""

    def is_ruled_out(test_errors: int) -> bool:
        correct = Law(test_size, ghost_size, test_size - test_errors)
        return Tail(correct, ghost_size - ghost_errors).log_probability() >= log_beta + correct.log_error(log_beta)

    return first_true(is_ruled_out, ghost_errors, test_size + 1) - 1
