"""The one way in which graphsolve compiles code."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])


def compiled(function: FunctionT) -> FunctionT:
    """Compile with Numba on first call.

    Each function is cached on disk by itself, so a run that ends mid-compile leaves its finished functions
    to the next. The GIL is released, so that a job still hears from the runner while it computes.
    """
    return cast(FunctionT, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
