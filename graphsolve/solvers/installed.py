"""Which back ends are installed, found without importing them."""

from importlib.util import find_spec
from typing import NamedTuple

from graphsolve.errors import UnsupportedError


class Library(NamedTuple):
    """A solver library: what users call it, what pip calls it, and what Python calls it."""

    title: str
    distribution: str
    module: str

    @property
    def version(self) -> str | None:
        """The installed version, if there is one."""
        from importlib.metadata import version

        return version(self.distribution) if find_spec(self.module) else None


FAST_DOWNWARD = Library("Fast Downward", "up-fast-downward", "up_fast_downward")
SYMK = Library("SymK", "up-symk", "up_symk")
LIBRARIES = {
    "ilp": [Library("HiGHS", "highspy", "highspy"), Library("SCIP", "ortools", "ortools")],
    "cpsat": [Library("CP-SAT", "ortools", "ortools")],
    "sat": [Library("PySAT", "python-sat", "pysat"), Library("Pindakaas", "pindakaas", "pindakaas")],
    "asp": [Library("clingo", "clingo", "clingo")],
    "pddl": [Library("unified-planning", "unified-planning", "unified_planning"), FAST_DOWNWARD],
}


def require(backend: str, planner: str | None = None) -> None:
    """Raise UnsupportedError, with the command to run, if a back end lacks a library.

    Fast Downward is needed only if no other planner is named.
    """
    for library in LIBRARIES[backend]:
        if (planner is None or library is not FAST_DOWNWARD) and not find_spec(library.module):
            raise UnsupportedError(
                f"back end {backend} needs {library.title}: pip install {library.distribution}"
            )
