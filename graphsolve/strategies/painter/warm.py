"""Compile the painter's fast paths."""

from itertools import islice

from graphsolve.search import Search
from graphsolve.settings import Settings
from graphsolve.strategies.painter import begin
from graphsolve.strategies.painter.improving import improving_steps
from graphsolve.strategies.painter.proving import proving_steps
from graphsolve.tasks.painter import Painter

_STEPS = 200


def warm() -> None:
    """Run both searches a little, on problems that between them need every part."""
    for seed in range(4):
        problem = Painter.generate(40, seed, sources=4)
        search = Search(problem, Settings(time_limit=3600))
        begin(problem, search, quick=False)
        for steps in (proving_steps(problem, search), improving_steps(problem, search, seed)):
            for _ in islice(steps, _STEPS):
                pass
