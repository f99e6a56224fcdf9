import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from tests import oracle
from vcexplore.core.heldout import losses
from vcexplore.core.heldout.tally import Tally
from vcexplore.core.numerics.level import Level

BOUNDS = {bound.id: bound for bound in losses.LOSS_BOUNDS}
FIVE_PERCENT = Level.of(Fraction(1, 20))


@pytest.mark.parametrize("case", oracle.cases("losses"), ids=lambda case: "-".join(case.values()))
def test_limits_match_a_separate_implementation(case):
    values = (0.6180339887498949 * np.arange(1, int(case["size"]) + 1) % 1) ** int(case["power"])
    limit = BOUNDS[case["bound"]].limit(Tally.of(values), Level.of(Fraction(case["delta"])))
    assert limit == pytest.approx(float(case["expected_limit"]), abs=1e-9)


@pytest.mark.parametrize("bound", losses.LOSS_BOUNDS, ids=BOUNDS)
@pytest.mark.parametrize("values", [[1, 1, 1], [0, 0], [0] * 500 + [1] * 500, [1e-300] * 9])
@pytest.mark.parametrize("level", [FIVE_PERCENT, Level(-1e6), Level(-1e-9)])
def test_no_limit_is_below_the_mean_seen(bound, values, level):
    assert np.mean(values) <= bound.limit(Tally.of(np.array(values, dtype=float)), level) < math.inf


def test_bentkus_on_errors_is_the_binomial_limit_at_a_level_e_times_lower():
    values = np.arange(1000) < 53
    expected = stats.beta.isf(0.05 / math.e, 54, 947)
    assert losses.hoeffding_bentkus(Tally.of(values * 1.0), FIVE_PERCENT) == pytest.approx(expected)
