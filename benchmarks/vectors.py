"""Steps a second of the native vector environments on graphs, resets included, by the wall clock.

TSP50 runs beside Jumanji's, if that is installed outside the project's environment:

    pip install --target /tmp/peer jumanji
    touch /tmp/peer/tree.py
    PYTHONPATH=/tmp/peer python -m benchmarks.vectors

The empty file stands in for dm-tree, which has no build for Python 3.15 and serves only Jumanji's own tests.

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


def timer_of(episode: Callable[[], object], steps: int) -> Timer:
    """Return a timer for a function that takes that many steps."""

    def rate(seconds: float) -> float:
        calls, started = 0, time.perf_counter()
        while time.perf_counter() - started < seconds:
            episode()
            calls += 1
        return calls * steps / (time.perf_counter() - started)

    return rate


def tour_timers(count: int) -> dict[str, Timer]:
    """Play the same random tours on both sides. Our step that only resets is timed, but not counted."""
    envs = gymnasium.make_vec("TSP-v0", count, n_nodes=CITIES, distribution="points", observation="dict")
    envs.reset(seed=0)
    home = np.zeros((1, count), np.int64)
    tours = np.vstack([1 + np.random.default_rng(0).random((CITIES - 1, count)).argsort(axis=0), home])

    def episode() -> None:
        for actions in (*tours, *home):
            envs.step(actions)

    episodes = {"graphsolve": episode} | (
        jumanji_episodes(tours) if importlib.util.find_spec("jumanji") else {}
    )
    return {name: timer_of(each, tours.size) for name, each in episodes.items()}


def jumanji_episodes(tours: Any) -> dict[str, Callable[[], Any]]:
    """Return three ways to play tours, each jitted. Only the first could end an episode at any step."""
    import jax
    from jumanji.environments import TSP
    from jumanji.environments.routing.tsp.generator import UniformGenerator
    from jumanji.wrappers import AutoResetWrapper

    env, tours = TSP(UniformGenerator(CITIES)), jax.numpy.asarray(tours)
    reset, step, step_or_reset = (
        jax.jit(jax.vmap(each)) for each in (env.reset, env.step, AutoResetWrapper(env).step)
    )
    keys, turns = jax.random.split(jax.random.key(0), tours.shape[1]), list(tours)
    first, scan = reset(keys)[0], jax.jit(lambda state: jax.lax.scan(step, state, tours))

    def stepped(function: Any, state: Any) -> None:
        for actions in turns:
            state, timestep = function(state, actions)
        jax.block_until_ready(timestep)

    return {
        "Jumanji, AutoResetWrapper": lambda: stepped(step_or_reset, first),
        "Jumanji, one reset for all": lambda: stepped(step, reset(keys)[0]),
        "Jumanji, the episode as one scan": lambda: jax.block_until_ready(scan(reset(keys)[0])),
    }


def medians(timers: list[Timer], seconds: float, rounds: int) -> list[float]:
    """Return each timer's median rate, after a round that warms it up."""
    rates = [[timer(seconds) for timer in timers] for _ in range(1 + rounds)]
    return [statistics.median(column) for column in zip(*rates[1:], strict=True)]


@click.command(help=__doc__)
@click.option("--seconds", type=float, default=0.2, help="The length of a round.")
@click.option("--rounds", type=int, default=5)
def main(seconds: float, rounds: int) -> None:
    for count in 64, 1024:
        timers = tour_timers(count)
        rates = medians(list(timers.values()), seconds, rounds)
        for name, rate in zip(timers, rates, strict=True):
            print(f"{f'TSP50, {count} agents':20}{name:36}{rate:12,.0f}{rates[0] / rate:7.1f}")

    print(f"\n{'100 nodes, 64 agents':32}{'native':>12}{'sync':>12}{'no structural features':>24}")
    for name in GRAPH_ENVS:
        choices = (None, True), ("sync", True), (None, False)
        modes = [
            ours(gymnasium.make_vec(name, 64, mode, n_nodes=100, structural_features=structural))
            for mode, structural in choices
        ]
        native, sync, bare = medians(modes, seconds, rounds)
        print(f"{name:32}{native:12,.0f}{sync:12,.0f}{bare:24,.0f}", flush=True)


if __name__ == "__main__":
    main()
