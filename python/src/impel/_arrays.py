"""Checks the arrays that come in, and lays them out for the engine."""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import ImpelError
from ._types import Floats


def array_of(given: ArrayLike, name: str, kinds: str, what: str) -> NDArray[Any]:
    """An array whose `dtype.kind` is one of `kinds`. Errors call it `name`."""
    if np.ma.is_masked(given):
        raise ImpelError(f"{name}: some of it is masked")
    try:
        array = np.asarray(given)
    except ValueError:
        raise ImpelError(f"{name}: its rows are not all of one length") from None
    if array.dtype == object and all(isinstance(item, Real) for item in array.flat):
        # Such as pandas' nullable columns.
        array = np.array(array.tolist())
    if array.dtype.kind not in kinds and array.size:
        found = "None" if given is None else array.dtype.name
        raise ImpelError(f"{name}: expected {what}, not {found}")
    return array


def floats(given: ArrayLike, name: str, shape: tuple[int, ...]) -> Floats:
    """Numbers in just this shape. Nothing is broadcast, since that would hide a mistake."""
    array = array_of(given, name, "fiu", "numbers")
    if array.shape != shape and not (array.size == 0 and 0 in shape):
        raise ImpelError(f"{name}: expected an array of shape {shape}, not {array.shape}")
    # A number that is too large becomes infinite, and the engine then says which it was.
    with np.errstate(over="ignore"):
        return np.require(array, np.float32, ["C_CONTIGUOUS", "ALIGNED"]).reshape(shape)


def finite_floats(given: ArrayLike, name: str, shape: tuple[int, ...]) -> Floats:
    """As `floats`, for numbers that the engine will not check one by one."""
    array = floats(given, name, shape)
    if not np.isfinite(array).all():
        row = np.argwhere(~np.isfinite(array))[0][0]
        raise ImpelError(f"{name}[{row}]: must be finite, not {array[row].tolist()}")
    return array


def whole_numbers(given: ArrayLike, name: str) -> NDArray[np.uint64]:
    """A flat list of ids."""
    array = array_of(given, name, "iu", "whole numbers")
    if array.ndim != 1:
        raise ImpelError(f"{name}: expected a flat array, not one of shape {array.shape}")
    if array.size and array.min() < 0:
        raise ImpelError(f"{name}[{array.argmin()}]: {array.min()} is too low")
    return array.astype(np.uint64)
