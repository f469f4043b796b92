"""The one way in which graphsolve compiles code.

`NUMBA_DISABLE_JIT=1` runs the same functions as plain Python. So that they agree, arithmetic that must wrap
round at 64 bits needs a NumPy integer on one side: an array's element, or what `lowest_bit` returns.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from importlib import import_module
from numbers import Real
from pathlib import Path
from types import FunctionType
from typing import Any, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache, NullCache
from numba.core.registry import CPUDispatcher, cpu_target
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from graphsolve.code_cache import CodeFiles, announce, digest

# What the machine code of each compiled function depends on, by the function's id.
_STAMPS: dict[int, set[str]] = {}


def compiled[FunctionT: Callable[..., Any]](function: FunctionT) -> FunctionT:
    """Compile with Numba on first call.

    Each function is cached on disk by itself, so a run that ends mid-compile leaves its finished functions
    to the next. The GIL is released, so that a job still hears from the runner while it computes.
    """
    return cast(FunctionT, _dispatcher(function))


def inlined[FunctionT: Callable[..., Any]](function: FunctionT) -> FunctionT:
    """Compile a small helper of compiled functions, to be merged into each of its callers.

    It counts no references, which would cost more than its work, so it must not make or return an array.
    """
    return cast(FunctionT, _dispatcher(function, forceinline=True, _nrt=False))


def helper[FunctionT: Callable[..., Any]](function: FunctionT) -> FunctionT:
    """Compile a helper that is too large to merge into its callers. Like `inlined`, it makes no array."""
    return cast(FunctionT, _dispatcher(function, _nrt=False))


def internal[FunctionT: Callable[..., Any]](function: FunctionT) -> FunctionT:
    """Compile like `inlined`, but for compiled callers alone: a call from Python would crash.

    For arguments of many arrays, the code that unpacks them takes longer to compile than the function does.
    """
    return cast(FunctionT, _dispatcher(function, forceinline=True, _nrt=False, no_cpython_wrapper=True))


def specialised[FunctionT: Callable[..., Any]](function: FunctionT, *examples: Any) -> FunctionT:
    """Return the machine code for arguments of the examples' types. It checks none, so others would crash."""
    if numba.config.DISABLE_JIT:
        return function
    return cast(FunctionT, function.compile(tuple(map(numba.typeof, examples))))  # type: ignore[attr-defined]


def is_at_hand(function: Callable[..., Any]) -> bool:
    """Tell whether a call would not have to wait for the compiler."""
    if numba.config.DISABLE_JIT or function.overloads:  # type: ignore[attr-defined]
        return True
    cache = function._cache  # type: ignore[attr-defined]
    return isinstance(cache, _Cache) and cache.files.is_any_current()


def interpreted[FunctionT: Callable[..., Any]](function: FunctionT) -> FunctionT:
    """Return a compiled function, and all that it calls, as plain Python."""
    scopes: dict[str, dict[str, Any]] = {}

    def plain(source: FunctionType) -> FunctionType:
        if source.__module__ not in scopes:
            scope = scopes[source.__module__] = source.__globals__.copy()
            for name, value in source.__globals__.items():
                if isinstance(value, CPUDispatcher):
                    scope[name] = plain(value.py_func)
        return FunctionType(source.__code__, scopes[source.__module__])

    return cast(FunctionT, np.errstate(all="ignore")(plain(function.py_func)))  # type: ignore[attr-defined]


def load_runtime() -> None:
    """Do ahead of time what the first call of any compiled function would."""
    if not numba.config.DISABLE_JIT:
        rtsys.initialize(cpu_target.target_context)
        import_module("numba.np.arrayobj")


def cache_folder() -> Path | None:
    """Return the folder that holds this module's machine code, if any can be written."""
    cache = getattr(lowest_bit, "_cache", None)
    return Path(cache.cache_path) if isinstance(cache, _Cache) else None


class _Cache(FunctionCache):  # type: ignore[misc]
    """Numba checks only a function's own file, though it caches the callees and constants of others too."""

    def __init__(self, function: Callable[..., Any], options: Mapping[str, object]) -> None:
        super().__init__(function)
        self._name = _name_of(function)
        scope = function.__globals__
        used = {name: scope.get(name) for name in function.__code__.co_names}
        own = (numba.__version__, self._impl.locator.get_source_stamp(), options)
        self.stamps = {repr(own)}.union(
            (f"{name} = {_constant(value)}" for name, value in used.items() if _constant(value)),
            *(_STAMPS.get(id(value), ()) for value in scope.values()),
            *(_STAMPS.get(id(cell.cell_contents), ()) for cell in function.__closure__ or ()),
        )
        if numba.config.BOUNDSCHECK:
            # Slow code gets a folder of its own, so that it never displaces the fast code.
            self._cache_path = str(Path(self.cache_path, "boundscheck"))
            Path(self.cache_path).mkdir(exist_ok=True)
        stem = Path(self.cache_path, self._impl.filename_base)
        self.files = self._cache_file = CodeFiles(stem, digest("\n".join(sorted(self.stamps))), dumps)

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first import its whole compiler, which takes longer than most small solves. Finished
        # machine code needs only the runtime.
        rtsys.initialize(context)
        code = None
        # The file may be missing or damaged, or name a type which an upgrade has removed.
        with suppress(Exception):
            code = self._load_overload(signature, context)
        announce("missing" if code is None else "ready", self._name)
        return code

    def save_overload(self, signature: Any, result: Any) -> None:
        # A full disk costs the next run some time, and this one nothing.
        with suppress(OSError):
            super().save_overload(signature, result)
        announce("ready", self._name)

    def _index_key(self, signature: Any, codegen: Any) -> str:
        return repr(([_layout(kind) for kind in signature], codegen.magic_tuple()))


class _NoCache(NullCache):  # type: ignore[misc]
    """Where neither the installation nor the home folder can be written, each process compiles for itself."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = _name_of(function)

    def load_overload(self, signature: Any, context: Any) -> None:
        announce("unstorable", self._name)


def _dispatcher(function: Callable[..., Any], **chosen: bool) -> Any:
    if numba.config.DISABLE_JIT:
        # Machine code overflows and divides by zero in silence.
        return np.errstate(all="ignore")(function)
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, **chosen}
    dispatcher = numba.njit(**options)(function)
    compile_exactly = dispatcher.compile
    # Numba would compile a function again for every constant and every width of integer passed to it.
    dispatcher.compile = lambda types: compile_exactly(tuple(map(_widened, types)))
    try:
        dispatcher._cache = _Cache(function, options | {"boundscheck": numba.config.BOUNDSCHECK})
        _STAMPS[id(dispatcher)] = dispatcher._cache.stamps
    except RuntimeError, OSError:
        dispatcher._cache = _NoCache(function)
    announce("defined", _name_of(function))
    return dispatcher


def _name_of(function: Callable[..., Any]) -> str:
    return f"{function.__module__}.{function.__name__}"


def _constant(value: object) -> str:
    """Describe a global that Numba freezes into the machine code, or return nothing for any other."""
    if isinstance(value, np.ndarray):
        return repr(value.tolist())
    if isinstance(value, type) and issubclass(value, tuple):
        return repr(getattr(value, "_fields", ()))
    return repr(value) if isinstance(value, Real | str | tuple) else ""


def _layout(kind: Any) -> str:
    """Name a type with the order of its fields, which Numba's own names leave out."""
    if isinstance(kind, numba.types.BaseTuple):
        return f"{kind}{getattr(kind, 'fields', '')}{[_layout(item) for item in kind]}"
    return str(kind)


def _widened(kind: Any) -> Any:
    kind = numba.types.unliteral(kind)
    if isinstance(kind, numba.types.Integer) and kind.signed:
        return numba.int64
    if type(kind) in (numba.types.Tuple, numba.types.UniTuple):
        return numba.types.Tuple([_widened(item) for item in kind])
    return kind


if numba.config.DISABLE_JIT:
    # Numba's intrinsics exist only as machine code.
    def trailing_zeros(bits: Any) -> int:
        return (int(bits) & -int(bits)).bit_length() - 1

    def leading_zeros(bits: Any) -> int:
        return 64 - (int(bits) % 2**64).bit_length()
else:
    from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros  # type: ignore[no-redef]


@inlined
def lowest_bit(bits: Any) -> int:
    """Return the position of the lowest set bit of a 64-bit word that is not 0."""
    return numba.int64(trailing_zeros(bits))  # type: ignore[no-any-return]


@inlined
def highest_bit(bits: Any) -> int:
    """Return the position of the highest set bit of a 64-bit word that is not 0."""
    return 63 - numba.int64(leading_zeros(bits))  # type: ignore[no-any-return]


@inlined
def bit_of(index: Any) -> np.int64:
    """Return the bit that stands for an item in word `index >> 6` of a set."""
    return np.int64(1) << np.int64(index & 63)


@inlined
def bit_count(bits: int) -> int:
    """Count the bits of a word that has few."""
    count = 0
    while bits:
        bits, count = bits & bits - 1, count + 1
    return count
