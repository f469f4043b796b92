from benchmarks.differential import TURNS, Case, cases, disagreement


def test_a_slice_of_the_differential_run_agrees():
    assert not list(filter(None, map(disagreement, cases(6, first_seed=len(TURNS) - 1))))


def test_a_wrong_optimum_is_noticed(monkeypatch):
    monkeypatch.setattr("tests.graphs.reference.optimum", lambda problem: 99)
    assert "expected 99" in disagreement(Case("clique", "auto", False, 0))
