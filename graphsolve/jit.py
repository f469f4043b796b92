"""The one way in which graphsolve compiles code."""

from collections.abc import Callable
from contextlib import suppress
from numbers import Real
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.cpython.unsafe.numbers import trailing_zeros

FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])

# What the machine code of each compiled function depends on, by the function's id.
_STAMPS: dict[int, set[object]] = {}


def compiled(function: FunctionT) -> FunctionT:
    """Compile with Numba on first call.

    Each function is cached on disk by itself, so a run that ends mid-compile leaves its finished functions
    to the next. The GIL is released, so that a job still hears from the runner while it computes.
    """
    return cast(FunctionT, _dispatcher(function))


def inlined(function: FunctionT) -> FunctionT:
    """Compile a small helper of compiled functions, to be merged into each of its callers.

    It counts no references, which would cost more than its work, so it must not make or return an array.
    """
    return cast(FunctionT, _dispatcher(function, forceinline=True, _nrt=False))


class _Cache(FunctionCache):  # type: ignore[misc]
    """Numba checks only a function's own file, though it caches the callees and constants of others too."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        scope = function.__globals__
        used = {name: scope.get(name) for name in function.__code__.co_names}
        self.stamps = {self._cache_file._source_stamp}.union(
            ((name, value) for name, value in used.items() if isinstance(value, Real)),
            *(_STAMPS.get(id(value), ()) for value in scope.values()),
        )
        self._cache_file._source_stamp = self.stamps

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first import its whole compiler, which takes longer than most small solves. Finished
        # machine code needs only the runtime.
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except Exception:
            # A damaged file, or one that names a type which an upgrade has removed.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        # A full disk costs the next run some time, and this one nothing.
        with suppress(OSError):
            super().save_overload(signature, result)


def _dispatcher(function: Callable[..., Any], **options: bool) -> Any:
    dispatcher = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    compile_exactly = dispatcher.compile
    # Numba would compile a function again for every constant and every width of integer passed to it.
    dispatcher.compile = lambda types: compile_exactly(tuple(map(_widened, types)))
    # Where neither the installation nor the home folder can be written, each process compiles for itself.
    with suppress(RuntimeError):
        dispatcher._cache = cache = _Cache(function)
        _STAMPS[id(dispatcher)] = cache.stamps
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
