"""The next round number up or down, for the arrow keys. Each domain chooses one of these."""

from decimal import Decimal


def count(value: Decimal, direction: int) -> Decimal:
    """Step by one in the second digit, and by no less than 1: 98, 99, 100, 110."""
    return _next_multiple(value, direction, max(Decimal(1), _second_digit_unit(value, direction)))


def measure(value: Decimal, direction: int) -> Decimal:
    """Step by one in the second digit: 0.98, 0.99, 1, 1.1."""
    return _next_multiple(value, direction, _second_digit_unit(value, direction))


def hundredth(value: Decimal, direction: int) -> Decimal:
    """Step by 0.01."""
    return value + direction * Decimal("0.01")


def level(value: Decimal, direction: int) -> Decimal:
    """Step along 0.01, 0.02, 0.05, 0.1 and so on."""
    rungs = [Decimal(digit).scaleb(value.adjusted() + shift) for shift in (-1, 0, 1) for digit in (1, 2, 5)]
    return next((rung for rung in rungs[::direction] if (rung - value) * direction > 0), value)


def _second_digit_unit(value: Decimal, direction: int) -> Decimal:
    """Return the worth of the value's second digit, just beyond it in that direction."""
    nudged = value.next_plus() if direction > 0 else value.next_minus()
    return Decimal(1).scaleb(nudged.adjusted() - 1) if value else Decimal("0.1")


def _next_multiple(value: Decimal, direction: int, unit: Decimal) -> Decimal:
    """The nearest multiple of the unit that lies beyond the value."""
    rounding = "ROUND_FLOOR" if direction > 0 else "ROUND_CEILING"
    return ((value / unit).to_integral_value(rounding) + direction) * unit
