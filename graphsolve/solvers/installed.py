"""Which back ends are installed, found without importing them."""

from importlib.util import find_spec

from graphsolve.backends import ADAPTERS, FAST_DOWNWARD, Library
from graphsolve.errors import UnsupportedError

SYMK = Library("SymK", "up-symk", "up_symk")
LIBRARIES = {name: adapter.libraries for name, adapter in ADAPTERS.items()}


def require(backend: str, planner: str | None = None) -> None:
    """Raise UnsupportedError, with the command to run, if a back end lacks a library.

    Fast Downward is needed only if no other planner is named.
    """
    for library in LIBRARIES[backend]:
        if (planner is None or library is not FAST_DOWNWARD) and not find_spec(library.module):
            raise UnsupportedError(
                f"back end {backend} needs {library.title}: pip install {library.distribution}"
            )
