"""Weights and costs, held as whole numbers of a decimal unit wherever that is exact."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphsolve.errors import InputError
from graphsolve.limits import MAX_DECIMALS, MAX_TOTAL_WEIGHT

# Integers and short decimals stay exact. Only full-precision weights give floats.
Number = int | Fraction | float
Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
# int64 under an exact scale, float64 otherwise.
Units = NDArray[Any]

# Sums of the same floats in another order must fall on the same side of a distance limit.
FLOAT_SLACK = 1e-9
_SAMPLE = 64
_BLOCK = 2**15


@dataclass(frozen=True)
class WeightScale:
    """How units become the user's numbers: divided by `denominator`, or as they are if that is None."""

    denominator: int | None = 1

    @property
    def exact(self) -> bool:
        """Whether units are integers."""
        return self.denominator is not None

    @property
    def dtype(self) -> type[np.int64 | np.float64]:
        """The type of an array of units."""
        return np.int64 if self.exact else np.float64

    @property
    def step(self) -> int | Fraction | None:
        """The worth of one unit, or None for floats."""
        if self.denominator is None:
            return None
        return 1 if self.denominator == 1 else Fraction(1, self.denominator)

    @property
    def unit(self) -> int | Fraction:
        """What to multiply units by, whole or float, for the user's numbers."""
        return self.step or 1

    def value(self, units: Any) -> Number:
        """Convert units to the user's number. A whole number of units converts exactly."""
        if self.denominator is None or units != int(units):
            return float(units) / (self.denominator or 1)
        return int(units) if self.denominator == 1 else Fraction(int(units), self.denominator)

    def units(self, value: Number) -> int | float:
        """Convert an objective back to units."""
        return float(value) if self.denominator is None else round(value * self.denominator)

    def within(self, limit: Number) -> int | float:
        """Return the most units that do not exceed a limit."""
        limit = min(limit, MAX_TOTAL_WEIGHT * 512)
        if self.denominator is None:
            return float(limit) * (1 + FLOAT_SLACK)
        return min(math.floor(limit * self.denominator), MAX_TOTAL_WEIGHT * 512)

    def values(self, units: Units) -> Units:
        """Convert an array of units to the user's numbers. Decimals become the floats that spell them."""
        return units / self.denominator if self.denominator and self.denominator > 1 else units

    def converted(self, units: Units, coarser: WeightScale) -> Units:
        """Return the units of a scale that is no finer as units of this one."""
        if self.denominator is None:
            return coarser.values(units).astype(np.float64)
        assert coarser.denominator is not None
        return units * (self.denominator // coarser.denominator)

    def plain(self, units: Units) -> list[Any]:
        """Convert an array of units to the numbers that JSON holds."""
        values: list[Any] = self.values(units).tolist()
        return values


class Weights(NamedTuple):
    """Numbers that are already in units. Constructors take these as they are."""

    units: Units
    scale: WeightScale


def as_weights(values: Any, what: str = "weight") -> Weights:
    """Convert numbers to the coarsest decimal unit that holds them all exactly, or else to floats."""
    units, scale = values if isinstance(values, Weights) else in_units(values, what)
    # The user's own array is copied, since they may go on to change it.
    return Weights(
        np.array(units, scale.dtype, order="C", copy=None if isinstance(values, Weights) else True), scale
    )


def in_units(values: Any, what: str) -> Weights:
    """Do the work of `as_weights`, but leave the units in whichever type of array is at hand."""
    array = as_numbers(values, what)
    if array.ndim != 1:
        raise InputError(f"each {what} must be one number")
    total = _total(array)
    _check_total(total, f"the {what}s")
    if array.dtype.kind != "f":
        return Weights(array, WeightScale())
    for denominator in (10**decimals for decimals in range(MAX_DECIMALS + 1)):
        if total * denominator < MAX_TOTAL_WEIGHT and _multiples(array[:_SAMPLE], denominator) is not None:
            units = _multiples(array, denominator)
            if units is not None:
                return Weights(units, WeightScale(denominator))
    return Weights(array, WeightScale(None))


def common_scale(scales: list[WeightScale], total: float, what: str) -> WeightScale:
    """Return the coarsest scale that holds the numbers of some others, given the total of them all."""
    _check_total(total, what)
    denominator = max(scale.denominator or math.inf for scale in scales)
    return WeightScale(int(denominator) if max(total, 1) * denominator < MAX_TOTAL_WEIGHT else None)


def _check_total(total: float, what: str) -> None:
    if total >= MAX_TOTAL_WEIGHT:
        raise InputError(f"{what} add up to {total:.4g}; their total must stay below 2^53 (9.007e+15)")


def as_numbers(values: Any, what: str) -> NDArray[Any]:
    """Return an array of finite numbers, or say which value is not one."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"expected a number for each {what}, in rows of equal length") from None
    # Among numbers, NumPy would take True for 1.
    if array.dtype.kind not in "biuf" or (isinstance(values, list) and bool in set(map(type, values))):
        items = np.asarray(values, object).ravel()
        array = np.array([float(as_number(item, f"a {what}")) for item in items]).reshape(array.shape)
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        raise InputError(f"a {what} must be a finite number, not {array[~np.isfinite(array)][0]}")
    return array


def as_number(value: Any, what: str) -> int | Fraction:
    """Return one finite number as it was written, so that 1.2 is twelve tenths."""
    try:
        if isinstance(value, str | bytes | bool) or not math.isfinite(value):
            raise ValueError
        number = Fraction(str(value))
    except TypeError, ValueError, OverflowError:
        raise InputError(f"{what} must be a finite number, not {value!r:.60}") from None
    return int(number) if number.denominator == 1 else number


def is_missing(value: Any) -> bool:
    """Tell whether a value stands for none: None, or the NaN of pandas and igraph."""
    return value is None or (isinstance(value, float | np.floating) and math.isnan(value))


def _total(array: NDArray[Any]) -> float:
    if array.min(initial=0) < 0:
        array = np.abs(array, dtype=np.float64)
    with np.errstate(over="ignore"):
        return float(array.sum(dtype=np.float64))


def _multiples(array: NDArray[Any], denominator: int) -> NDArray[Any] | None:
    """Return the numbers times the denominator, if that makes them all whole."""
    units = array if denominator == 1 else np.empty(len(array))
    # Blocks keep the intermediate results in the processor's cache.
    for block in (slice(start, start + _BLOCK) for start in range(0, len(array), _BLOCK)):
        rounded = np.rint(np.multiply(array[block], denominator, dtype=np.float64))
        if denominator > 1:
            units[block] = rounded
            rounded /= denominator
        if (rounded.astype(array.dtype, copy=False) != array[block]).any():
            return None
    return units
