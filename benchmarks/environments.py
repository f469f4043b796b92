"""Resets and steps per CPU second of the environments, beside the package `graph-envs` in the same run.

The peer imports torch and torch_geometric. Install all three outside the project's environment:

    pip install --target /tmp/peer graph-envs torch torch_geometric
    PYTHONPATH=/tmp/peer python -m benchmarks.environments

torch_geometric 2.8 does not import with torch 2.16. No timed code uses it, so an empty package will do.
Without the peer, only graphsolve's figures are printed. Environments are unwrapped, actions are random
among the unmasked, and only the calls of `reset` and `step` are timed.
"""

import importlib
import importlib.util
import time
import warnings
from typing import Any

import click
import gymnasium
import numpy as np

SIZE = {"n_nodes": 100, "n_edges": 300}
GRAPH_CASES = [
    ("ShortestPath-v0", {}),
    *(("LongestPath-v0", {"parenting": level}) for level in (0, 1, 2)),
    ("SteinerTree-v0", {}),
    ("MaxIndependentSet-v0", {}),
    *(("TSP-v0", {"parenting": level}) for level in (1, 2)),
    *(("DensestSubgraph-v0", {"parenting": level}) for level in (0, 1)),
    *(("DistributionCenter-v0", {"parenting": level}) for level in (1, 2)),
    *(("MulticastRouting-v0", {"parenting": level}) for level in (1, 2, 4)),
    ("PerishableProductDelivery-v0", {"parenting": 1}),
]
NAVIGATION_IDS = [
    "nav2dHard-v0",
    "subgridworld-v0",
    "Simple-MiniGrid-FourRooms-15x15-v0",
    "graphsolve/Gridworld-v0",
    "graphsolve/Transit-v0",
]
AGENTS = 4096
_LONGEST_EPISODE = 1000


def rates(env: Any, seconds: float) -> tuple[float, float]:
    """Return resets and steps per second. Each episode is played once to choose its actions, then timed."""
    rng, resets, steps, resetting, stepping = np.random.default_rng(0), 0, 0, 0.0, 0.0
    while resetting + stepping < seconds or resets < 5:
        actions = _random_actions(env, resets, rng)
        started = time.thread_time()
        env.reset(seed=resets)
        reset = time.thread_time()
        for action in actions:
            env.step(action)
        stepping += time.thread_time() - reset
        resetting += reset - started
        resets, steps = resets + 1, steps + len(actions)
    return resets / resetting, steps / stepping


def _random_actions(env: Any, seed: int, rng: np.random.Generator) -> list[Any]:
    actions: list[Any] = []
    (_, info), ends = env.reset(seed=seed), [False]
    while not any(ends) and len(actions) < _LONGEST_EPISODE:
        if "mask" in info:
            allowed = info["mask"].nonzero()[0]
            actions.append(allowed[rng.integers(len(allowed))])
        else:
            actions.append(env.action_space.sample())
        _, _, *ends, info = env.step(actions[-1])
    return actions


def vector_rate(name: str, seconds: float) -> float:
    """Return the steps per second of a native vector environment, its own resets included."""
    envs = gymnasium.make_vec(name, AGENTS)
    envs.reset(seed=0)
    batches = [envs.action_space.sample() for _ in range(64)]
    steps, started = 0, time.thread_time()
    while time.thread_time() - started < seconds:
        for actions in batches:
            envs.step(actions)
        steps += AGENTS * len(batches)
    return steps / (time.thread_time() - started)


@click.command(help=__doc__)
@click.option("--seconds", type=float, default=0.3, help="CPU time for each figure.")
def main(seconds: float) -> None:
    # Both packages register the same ids, so the peer's are taken before ours replace them.
    warnings.simplefilter("ignore")
    peers = {}
    if importlib.util.find_spec("graph_envs"):
        importlib.import_module("graph_envs")
        peers = {name: gymnasium.spec(name) for name, _ in GRAPH_CASES}
    importlib.import_module("graphsolve.envs")

    print(f"{'100 nodes, 300 edges':32}{'resets/s':>10}{'steps/s':>10}{'peer':>8}{'peer':>9}{'ratios':>15}")
    for name, level in GRAPH_CASES:
        resets, steps = rates(gymnasium.make(name, **SIZE, **level).unwrapped, seconds)
        line = f"{name} {level.get('parenting', '')}".ljust(32) + f"{resets:10,.0f}{steps:10,.0f}"
        if peers:
            theirs = rates(gymnasium.make(peers[name], **SIZE, **level).unwrapped, seconds)
            line += f"{theirs[0]:8,.0f}{theirs[1]:9,.0f}{resets / theirs[0]:7.1f}x{steps / theirs[1]:6.1f}x"
        print(line, flush=True)

    print(f"\n{'':36}{'resets/s':>10}{'steps/s':>10}{f'steps/s of {AGENTS} agents':>25}")
    for name in NAVIGATION_IDS:
        resets, steps = rates(gymnasium.make(name).unwrapped, seconds)
        native = f"{vector_rate(name, seconds):25,.0f}" if gymnasium.spec(name).vector_entry_point else ""
        print(f"{name:36}{resets:10,.0f}{steps:10,.0f}{native}", flush=True)


if __name__ == "__main__":
    main()
