import pytest
from pysat.solvers import Solver

from graphsolve.encodings.model import Model
from graphsolve.solvers.sat.formula import Formula


@pytest.mark.parametrize("length", [5, 40, 301, 324])
def test_at_most_one_allows_each_literal_and_no_pair(length):
    model = Model()
    literals = model.booleans(length).tolist()
    model.add_at_most_one([literals])
    with Solver(name="glucose4", bootstrap_with=Formula(model).clauses) as solver:
        assert solver.solve([-literal for literal in literals])
        for literal in literals:
            assert solver.solve([literal])
            _, implied = solver.propagate([literal])
            assert {-other for other in literals if other != literal} <= set(implied)
