import pytest

from graphsolve import formats


@pytest.fixture
def read(tmp_path):
    """Read a problem from text saved under a name."""

    def read(text, name="problem", task=None, /, **parameters):
        path = tmp_path / name
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return formats.read_problem(path, task, parameters)

    return read


@pytest.fixture
def read_solution(tmp_path):
    """Read a solution of a problem from text."""

    def read_solution(text, problem):
        path = tmp_path / "solution"
        path.write_bytes(text.encode())
        return formats.read_solution(path, problem)

    return read_solution
