"""Solve and verify problems of 100,000 nodes by command: `python -m benchmarks.large [TASK]...`."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks import GRAPHSOLVE, log_progress, print_table, time_command
from graphsolve import bench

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
    problem, out = folder / f"{task}.json", folder / task
    edges = [] if task == "tsp" else ["--set", f"edges={3 * nodes}"]
    time_command(*GRAPHSOLVE, "generate", task, "--nodes", nodes, *edges, "-o", problem)
    [row] = bench.run(
        problem, out, time_limit=limit, memory_limit=MEMORY_LIMIT, fresh=True, on_progress=log_progress
    )
    valid = (
        row["solution"] and time_command(*GRAPHSOLVE, "verify", problem, out / row["solution"]).status == 0
    )
    gap = None if row["gap"] is None else round(100 * row["gap"], 1)
    figures = [row["objective"], row["bound"], gap, round(row["seconds"], 1), row["peak_memory"]]
    return [
        task,
        row["status"],
        *figures,
        "yes" if valid else "NO",
        row.get("error") or "; ".join(row["notes"]),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=TASKS)
    parser.add_argument("--nodes", type=int, default=100_000)
    parser.add_argument("--time-limit", type=float, default=30)
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        print_table(
            ["task", "status", "objective", "bound", "gap %", "seconds", "peak MB", "verified", "notes"],
            [measure(task, options.nodes, options.time_limit, Path(folder)) for task in options.tasks],
        )


if __name__ == "__main__":
    main()
