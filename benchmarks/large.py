"""Solve and verify problems of 100,000 nodes by command: `python -m benchmarks.large [TASK]...`."""

import argparse
import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks import GRAPHSOLVE, print_table, time_command

TASKS = [
    "mst",
    "steiner-tree",
    "multicast",
    "independent-set",
    "vertex-cover",
    "clique",
    "dominating-set",
    "distribution-centers",
    "densest-subgraph",
    "coloring",
    "tsp",
]
MEMORY_LIMIT = 2_000


def measure(task: str, nodes: int, limit: float, folder: Path) -> list[Any]:
    """Return a row of the table. Graphs have three edges per node, and the TSP is the generator's own."""
    problem, solution = folder / f"{task}.json", folder / f"{task}-solution.json"
    edges = [] if task == "tsp" else ["--set", f"edges={3 * nodes}"]
    time_command(*GRAPHSOLVE, "generate", task, "--nodes", nodes, *edges, "-o", problem)
    limits = "--time-limit", limit, "--memory-limit", MEMORY_LIMIT
    solving = time_command(*GRAPHSOLVE, "solve", problem, *limits, "--json", "-o", solution)
    if solving.status != 0:
        return [task, f"exit status {solving.status}", *[None] * 6, solving.errors.strip()]
    result = json.loads(solving.output)
    valid = time_command(*GRAPHSOLVE, "verify", problem, solution).status == 0
    figures = [
        result["objective"],
        result["bound"],
        round(100 * (result["gap"] or 0), 1),
        round(solving.seconds, 1),
    ]
    return [
        task,
        result["status"],
        *figures,
        result["peak_memory"],
        "yes" if valid else "NO",
        "; ".join(result["notes"]),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=TASKS)
    parser.add_argument("--nodes", type=int, default=100_000)
    parser.add_argument("--time-limit", type=float, default=30)
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        print_table(
            ["task", "status", "objective", "bound", "gap %", "seconds", "workers' MB", "verified", "notes"],
            [measure(task, options.nodes, options.time_limit, Path(folder)) for task in options.tasks],
        )


if __name__ == "__main__":
    main()
