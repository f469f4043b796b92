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


def test_pairs_and_costs_of_either_sign():
    model = Model()
    a, b, c = model.booleans(3).tolist()
    [count] = model.integers(1, 1, 3).tolist()
    model.add_at_most_one([[a, b], [b, -c]])
    model.minimise([a, b, count], [5, -7, 2])
    formula = Formula(model)
    assert (formula.costs[a], formula.costs[-b], formula.costs.total(), formula.least_cost) == (5, 7, 16, -5)
    with Solver(name="glucose4", bootstrap_with=formula.clauses) as solver:
        assert [solver.solve(pair) for pair in ([a, b], [b, -c], [a, -c], [b, c])] == [
            False,
            False,
            True,
            True,
        ]
