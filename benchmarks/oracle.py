"""Time `auto` as an RL oracle on GraphEnvs' distribution: `python -m benchmarks.oracle [TASK]...`.

Graphs have three edges per node, and each task has GraphEnvs' default parameters. Calls go through the Python
API, after one that starts the workers. `--largest` grows the graphs for as long as half of them are proved.
"""

import argparse
import math
import statistics
from typing import Any

import graphsolve
from benchmarks import print_table

TASKS = ["longest-path", "multicast", "densest-subgraph", "distribution-centers", "perishable-delivery"]
SIZES = [150, 200, 300, 500, 1_000, 2_000, 5_000, 10_000, 20_000, 50_000, 100_000]
SEEDS_PER_SIZE = 4


def proof_seconds(task: str, nodes: int, seed: int, limit: float) -> float:
    """Return how long a proof took, or infinity if there was none."""
    options: dict[str, Any] = {"max_nodes": int(nodes / math.e)} if task == "densest-subgraph" else {}
    result = graphsolve.solve(
        graphsolve.generate(task, nodes, seed, edges=3 * nodes, **options), time_limit=limit
    )
    return result.seconds if result.stopped_by == "proof" else math.inf


def largest_half_proved(task: str, seeds: range, limit: float) -> int | None:
    """Return the last of the sizes before the first at which fewer than half are proved."""
    largest = None
    for nodes in SIZES:
        proofs = (seed for seed in seeds if proof_seconds(task, nodes, seed, limit) < math.inf)
        if any(next(proofs, None) is None for _ in range(len(seeds) // 2)):
            break
        largest = nodes
    return largest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=TASKS)
    parser.add_argument("--nodes", type=int, default=100)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--time-limit", type=float, default=10)
    parser.add_argument("--largest", action="store_true")
    options = parser.parse_args()
    seeds, rows = range(options.first_seed, options.first_seed + options.seeds), []
    for task in options.tasks:
        proof_seconds(task, options.nodes, seeds.stop, options.time_limit)
        times = [proof_seconds(task, options.nodes, seed, options.time_limit) for seed in seeds]
        proved = f"{sum(each < math.inf for each in times)} of {len(times)}"
        largest = (
            largest_half_proved(task, seeds[:SEEDS_PER_SIZE], options.time_limit) if options.largest else None
        )
        rows.append([task, proved, f"{statistics.median(times):.3f}", f"{max(times):.3f}", largest])
    print_table(
        ["task", f"proved at {options.nodes} nodes", "median s", "slowest s", "largest half proved"], rows
    )


if __name__ == "__main__":
    main()
