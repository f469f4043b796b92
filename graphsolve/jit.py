"""The one way in which graphsolve compiles code."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.cpython.unsafe.numbers import trailing_zeros

FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])

_SOURCE_STAMPS: dict[Any, set[Any]] = {}


def compiled(function: FunctionT) -> FunctionT:
    """Compile with Numba on first call.

    Each function is cached on disk by itself, so a run that ends mid-compile leaves its finished functions
    to the next. The GIL is released, so that a job still hears from the runner while it computes.
    """
    return cast(FunctionT, _dispatcher(function))


def inlined(function: FunctionT) -> FunctionT:
    """Compile a small helper of compiled functions, to be merged into each of its callers."""
    return cast(FunctionT, _dispatcher(function, forceinline=True))


def _dispatcher(function: Callable[..., Any], **options: bool) -> Any:
    dispatcher = numba.njit(cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    compile_exactly = dispatcher.compile
    # Numba would compile a function again for every constant and every width of integer passed to it.
    dispatcher.compile = lambda types: compile_exactly(tuple(map(_widened, types)))
    # Numba checks only the function's own file, though the cached code includes all that it calls.
    stamps = {dispatcher._cache._cache_file._source_stamp}.union(
        *(_SOURCE_STAMPS[name] for name in function.__globals__.values() if isinstance(name, type(dispatcher)) and name in _SOURCE_STAMPS)
    )
    dispatcher._cache._cache_file._source_stamp = _SOURCE_STAMPS[dispatcher] = stamps
    return dispatcher


def _widened(kind: Any) -> Any:
    kind = numba.types.unliteral(kind)
    if isinstance(kind, numba.types.Integer) and kind.signed:
        return numba.int64
    if type(kind) in (numba.types.Tuple, numba.types.UniTuple):
        return numba.types.Tuple([_widened(item) for item in kind])
    return kind


@inlined
def lowest_bit(bits: Any) -> int:
    """Return the position of the lowest set bit of a 64-bit word that is not 0."""
    return int(numba.int64(trailing_zeros(bits)))
