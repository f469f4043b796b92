"""Compiles the cover family's fast paths."""

import numpy as np

from graphsolve.encodings.cover.view import set_cover
from graphsolve.strategies.cover.local import LocalSearch
from graphsolve.tasks.cover import DominatingSet


def warm() -> None:
    """Run each compiled function once."""
    next(LocalSearch(set_cover(DominatingSet.generate(12)), np.arange(12), 0).steps())
