"""The parameters of the page Nested."""

from decimal import Decimal

from vcexplore.features.learn.simulate.command import ERROR_RATE, SAMPLE_SIZE

NESTED_SIZE = SAMPLE_SIZE.but(
    default=500, example=500, detail="With more points, a larger class is worth its capacity."
)
NOISE = ERROR_RATE.but(
    label="Label noise",
    help="the share of the labels that are switched",
    detail="No classifier's true risk is lower, unless it is over a half.",
    default=Decimal("0.1"),
    unset="",
)
