"""Every back end, pure and helped, against brute force."""

import pytest

from tests.graphs.reference import optimum, small_problems
from tests.sets.helpers import TASKS, assert_proves, solved

# A planner is a separate program, which takes far longer to start than the others take to finish.
CASES = {"ilp": 20, "cpsat": 20, "sat": 30, "asp": 30, "pddl": 3}


@pytest.mark.parametrize("backend", CASES)
@pytest.mark.parametrize("task", TASKS)
def test_a_pure_back_end_equals_brute_force(task, backend):
    for problem in small_problems(task, CASES[backend], seed=1):
        search = solved(problem, backend=backend, pure=True)
        assert_proves(search, optimum(problem))
        assert search.incumbent.by == search.best_bound.by == backend
        assert problem.verify(problem.with_names(search.best))
