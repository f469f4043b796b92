"""`help()` on a task describes every argument, and its example runs."""

import doctest
import inspect

import pytest

import graphsolve
from graphsolve.tasks.registry import TASKS, problem_type
from tests.runner.sandbox import ROOT

DOCUMENTED = [*map(problem_type, TASKS), graphsolve.solve]


@pytest.mark.parametrize("subject", [*DOCUMENTED, graphsolve.read, graphsolve.simulate])
def test_every_argument_is_described(subject):
    lines = inspect.getdoc(subject).partition("Parameters\n")[2].partition("Examples\n")[0].splitlines()
    described = [line.lstrip("*") for line in lines if line and line[0] not in " -"]
    assert described == list(inspect.signature(subject).parameters)


@pytest.mark.parametrize("subject", DOCUMENTED)
def test_the_example_prints_what_it_shows(subject, monkeypatch):
    monkeypatch.chdir(ROOT)
    example = doctest.DocTestParser().get_doctest(subject.__doc__, {}, subject.__name__, None, 0)
    failed, attempted = doctest.DocTestRunner(verbose=False).run(example)
    assert attempted and not failed
