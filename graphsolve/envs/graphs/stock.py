"""Each agent's next random problem, drawn ahead of its turn.

Agents end one or two at a time. Drawing for all that have used theirs is enough work to share among threads.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
from numpy.random import Generator

from graphsolve.envs.graphs.base import GraphEnv
from graphsolve.envs.graphs.batch import Batch
from graphsolve.graphs.weights import Ints
from graphsolve.settings import usable_cores
lazy from graphsolve.graphs.streams import stream_of

# In visits of an arc: what drawing one takes, what copying a problem takes, and what is worth a thread.
_WORK_TO_DRAW, _WORK_TO_COPY, _WORK_PER_THREAD = 20, 5000, 80_000


@cache
def _helpers() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(usable_cores())


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_helpers.cache_clear)


class Stock:
    """Every agent has a stream of its own, so drawing early changes no episode."""

    def __init__(self, rules: GraphEnv, playing: Batch, threads: int) -> None:
        (nodes, arcs, _), count = playing.layout, len(playing.streams)
        self._rules, self._playing, self._threads = rules, playing, threads
        self._work = (nodes + arcs) * (_WORK_TO_DRAW + nodes * playing.form.structural)
        # A small problem is drawn in its place, as that is quicker than copying it there.
        draws_ahead = threads > 1 and self._work > _WORK_TO_COPY
        self._batch = Batch(playing.form, playing.layout, count) if draws_ahead else playing
        # Drawing for nobody makes room for the arcs, which threads must not do side by side.
        rules.draw_into(self._batch, np.zeros(0, np.int64))
        self._is_drawn = np.zeros(count, bool)

    def seed(self, agent: int, rng: Generator) -> None:
        """Draw an agent's problems as a generator would."""
        self._batch.streams[agent, 0], self._is_drawn[agent] = stream_of(rng), False

    def deal(self, agents: Ints) -> None:
        """Give some agents their next problems."""
        if self._batch is self._playing:
            self._draw(agents)
            return
        if not self._is_drawn[agents].all():
            self._draw(np.flatnonzero(~self._is_drawn))
            self._is_drawn[:] = True
        self._playing.load_from(self._batch, agents)
        self._is_drawn[agents] = False

    def _draw(self, agents: Ints) -> None:
        batch, worthwhile = self._batch, 1 + len(agents) * self._work // _WORK_PER_THREAD
        count = min(self._threads, len(agents), worthwhile)
        own, *others = np.array_split(agents, count) if count > 1 else [agents]
        futures = [_helpers().submit(self._rules.draw_into, batch, part) for part in others]
        try:
            self._rules.draw_into(batch, own)
        finally:
            for future in futures:
                future.result()
