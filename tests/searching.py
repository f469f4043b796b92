"""Running a piece of a strategy without the runner, and judging what it claims."""

import pytest

from graphsolve.search import Search
from graphsolve.settings import Settings
from graphsolve.strategies import solve_here


def new_search(problem, **settings):
    return Search(problem.anonymous(), Settings(**{"time_limit": 300, "threads": 1, **settings}))


def solved(problem, **settings):
    """Plan, and run the jobs one after another in this process."""
    search = new_search(problem, **settings)
    solve_here(search)
    return search


def assert_proves(search, expected):
    if expected is None:
        assert search.infeasible is not None
    else:
        assert search.objective == (pytest.approx(expected) if isinstance(expected, float) else expected)
        assert search.gap == 0
