"""Solve the instances recorded from GraphEnvs: `python -m benchmarks.graphenvs [small] [large]`.

`small`: each back end, pure, must prove every 10-node optimum within 10 s.
`large`: `auto` must prove the 50-node instances within 60 s, and match or beat each real baseline.
"""

import json
import math
import sys
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import graphsolve
from benchmarks import data_folder, print_table
from graphsolve.graphs.convert import from_edges
from graphsolve.settings import SOLVERS
from graphsolve.tasks.base import Problem

Record = dict[str, Any]

# The other baselines are placeholders, or walks that break the task's rules.
REAL_BASELINES = ("shortest-path", "longest-path", "steiner-tree", "multicast", "independent-set")


def problem_of(record: Record) -> Problem[Any]:
    """Return the problem that a record poses."""
    given = record["instance"]
    graph = from_edges([tuple(edge) for edge in given["edges"]], range(given["n_nodes"]))
    source, targets, limit = given.get("source"), given.get("targets"), given.get("max_distance")
    makers: dict[str, Any] = {
        "ShortestPath": lambda: graphsolve.ShortestPath(graph, source, given["target"]),
        "LongestPath": lambda: graphsolve.LongestPath(graph, source, given["target"]),
        "SteinerTree": lambda: graphsolve.SteinerTree(graph, targets, source),
        "MaxIndependentSet": lambda: graphsolve.IndependentSet(graph, given["node_costs"]),
        "TSP": lambda: graphsolve.TSP(graph),
        "DensestSubgraph": lambda: graphsolve.DensestSubgraph(graph, given["n_choices"]),
        "DistributionCenter": lambda: graphsolve.DistributionCenters(
            graph, limit, given["node_costs"], targets
        ),
        "MulticastRouting": lambda: graphsolve.Multicast(graph, source, targets, limit),
        "PerishableProductDelivery": lambda: graphsolve.PerishableDelivery(
            graph, source, zip(given["pickups"], given["dropoffs"], strict=True), given["delivery_time"]
        ),
    }
    problem: Problem[Any] = makers[record["env_id"].removesuffix("-v0")]()
    return problem


def records(kind: str) -> Iterator[tuple[Problem[Any], Record]]:
    """Yield each distinct instance of a kind once, with its problem. Episodes need a recorded optimum."""
    seen = set()
    for line in (data_folder() / "replays" / "GraphEnvs.jsonl").read_text(encoding="utf-8").splitlines():
        record = json.loads(line)
        key = json.dumps([record["env_id"], record["instance"], record.get("optimum")])
        if record["kind"] == kind and (kind == "instance" or "optimum" in record) and key not in seen:
            seen.add(key)
            yield problem_of(record), record


def small() -> bool:
    """Print how many optima each back end proves, and its longest time. Tell whether it is all of them."""
    runs: dict[str, dict[str, list[tuple[bool, float]]]] = defaultdict(lambda: defaultdict(list))
    for backend in SOLVERS:
        for problem, record in records("episode"):
            result, optimum = graphsolve.solve(problem, backend=backend, pure=True), record["optimum"]
            right = result.status == ("infeasible" if optimum is None else "optimal")
            right = right and math.isclose(result.objective or 0, optimum or 0, abs_tol=1e-4)
            if not right:
                print(f"{problem.task} on {backend} should give {optimum}: {result}", file=sys.stderr)
            runs[problem.task][backend].append((right, result.seconds))
    print_table(["task", *SOLVERS], [[task, *map(_summary, each.values())] for task, each in runs.items()])
    return all(right for each in runs.values() for outcomes in each.values() for right, _ in outcomes)


def large() -> bool:
    """Print how many instances `auto` settles no worse than their baseline. Tell whether all are."""
    runs: dict[str, list[tuple[bool, float]]] = defaultdict(list)
    for problem, record in records("instance"):
        result, baseline = graphsolve.solve(problem, time_limit=60), record["heuristic_solution"]
        right = result.stopped_by == "proof"
        if problem.task in REAL_BASELINES and baseline != -1:
            margin = ((result.objective or 0) - abs(baseline)) * (1 if problem.maximise else -1)
            right = right and result.status == "optimal" and margin > -1e-4
        runs[problem.task].append((right, result.seconds))
    print_table(["task", "auto"], [[task, _summary(outcomes)] for task, outcomes in runs.items()])
    return all(right for outcomes in runs.values() for right, _ in outcomes)


def _summary(outcomes: list[tuple[bool, float]]) -> str:
    rights, seconds = zip(*outcomes, strict=True)
    return f"{sum(rights)} of {len(rights)}, within {max(seconds):.2f} s"


if __name__ == "__main__":
    parts = {"small": small, "large": large}
    held = [parts[name]() for name in sys.argv[1:] or parts]
    sys.exit(not all(held))
