"""Steps a second of the native vector environments on graphs, resets included, by the wall clock.

TSP50 runs beside Jumanji's, if that is installed outside the project's environment:

    pip install --target /tmp/peer jumanji
    PYTHONPATH=/tmp/peer python -m benchmarks.vectors

Each figure is the median of some rounds, in which the two sides take turns. Choosing actions is not timed.
"""

import importlib.util
import statistics
import time
from collections.abc import Callable
from typing import Any

import click
import gymnasium
import numpy as np

from graphsolve.envs.graphs import GRAPH_ENVS

CITIES = 50
Timer = Callable[[float], float]


def ours(envs: Any) -> Timer:
    """Return a function that takes random allowed actions for some seconds, and gives the rate."""
    rng, (_, infos) = np.random.default_rng(0), envs.reset(seed=0)

    def rate(seconds: float) -> float:
        nonlocal infos
        steps, spent = 0, 0.0
        while spent < seconds:
            actions = (rng.random(infos["mask"].shape, np.float32) * infos["mask"]).argmax(axis=1)
            started = time.perf_counter()
            *_, infos = envs.step(actions)
            steps, spent = steps + envs.num_envs, spent + time.perf_counter() - started
        return steps / spent

    return rate


def jumanji_timer(count: int, scanned: bool) -> Timer:
    """Play whole episodes: a jitted reset, then a jitted step at a time or all in one `scan`."""
    import jax
    from jumanji.environments import TSP
    from jumanji.environments.routing.tsp.generator import UniformGenerator

    env = TSP(UniformGenerator(CITIES))
    reset, step = jax.jit(jax.vmap(env.reset)), jax.jit(jax.vmap(env.step))
    keys = jax.random.split(jax.random.key(0), count)
    tours = jax.numpy.asarray(np.random.default_rng(0).random((CITIES, count)).argsort(axis=0))
    turns, scan = list(tours), jax.jit(lambda state: jax.lax.scan(step, state, tours))

    def episode() -> None:
        state, timestep = reset(keys)
        if scanned:
            state, timestep = scan(state)
        for actions in () if scanned else turns:
            state, timestep = step(state, actions)
        jax.block_until_ready(timestep)

    def rate(seconds: float) -> float:
        episodes, started = 0, time.perf_counter()
        while time.perf_counter() - started < seconds:
            episode()
            episodes += 1
        return episodes * CITIES * count / (time.perf_counter() - started)

    return rate


def medians(timers: list[Timer], seconds: float, rounds: int) -> list[float]:
    """Return each timer's median rate, after a round that warms it up."""
    rates = [[timer(seconds) for timer in timers] for _ in range(1 + rounds)]
    return [statistics.median(column) for column in zip(*rates[1:], strict=True)]


@click.command(help=__doc__)
@click.option("--seconds", type=float, default=0.2, help="The length of a round.")
@click.option("--rounds", type=int, default=5)
def main(seconds: float, rounds: int) -> None:
    print(f"{'TSP50 as a dict':32}{'graphsolve':>12}{'Jumanji':>12}{'ratio':>7}{'in a scan':>12}{'ratio':>7}")
    for count in 64, 1024:
        envs = gymnasium.make_vec("TSP-v0", count, n_nodes=CITIES, distribution="points", observation="dict")
        peers = (
            [jumanji_timer(count, scanned) for scanned in (False, True)]
            if importlib.util.find_spec("jumanji")
            else []
        )
        own, *theirs = medians([ours(envs), *peers], seconds, rounds)
        print(
            f"{f'{count} agents':32}{own:12,.0f}"
            + "".join(f"{rate:12,.0f}{own / rate:7.1f}" for rate in theirs)
        )

    print(f"\n{'100 nodes, 64 agents':32}{'native':>12}{'sync':>12}{'no structural features':>24}")
    for name in GRAPH_ENVS:
        choices = (None, True), ("sync", True), (None, False)
        timers = [
            ours(gymnasium.make_vec(name, 64, mode, n_nodes=100, structural_features=structural))
            for mode, structural in choices
        ]
        native, sync, bare = medians(timers, seconds, rounds)
        print(f"{name:32}{native:12,.0f}{sync:12,.0f}{bare:24,.0f}", flush=True)


if __name__ == "__main__":
    main()
