"""Time each reader on a graph of a million edges: `python -m benchmarks.readers [EDGES]`."""

import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from graphsolve import formats
from graphsolve.tasks.tree import MST


def files(edges: int) -> Iterator[tuple[str, str]]:
    """Yield the name and text of one random graph in each format, and of as many points."""
    problem = MST.generate(edges // 5, edges=edges)
    graph, order = problem.graph, np.random.default_rng(0).permutation(edges)
    columns = (graph.tails + 1, graph.heads + 1, graph.weights)
    rows = list(zip(*(column[order].tolist() for column in columns), strict=True))

    def lines(form: str) -> str:
        return "".join(form.format(*row) + "\n" for row in rows)

    nodes = graph.node_count
    yield "native.json", formats.problem_text(problem)
    yield "dimacs.col", f"p edge {nodes} {edges}\n" + lines("e {} {} {}")
    yield "pace.gr", f"p ds {nodes} {edges}\n" + lines("{} {}")
    yield (
        "steinlib.stp",
        f"SECTION Graph\nNodes {nodes}\nEdges {edges}\n" + lines("E {} {} {}") + "END\nEOF\n",
    )
    yield "numbers.txt", lines("{} {} {}")
    yield "names.csv", "from,to,weight\n" + lines("town {},town {},0.{}")
    points = "".join(f"{node} {x} {y}\n" for node, (x, y, _) in enumerate(rows, 1))
    yield "points.tsp", f"DIMENSION: {edges}\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n{points}EOF\n"


def main() -> None:
    edges = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
    print(f"{'file':14}{'MB':>6}{'wall s':>8}{'CPU s':>8}")
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files(edges):
            path = Path(folder, name)
            path.write_text(text)
            wall, cpu = time.perf_counter(), time.process_time()
            formats.read_problem(path, "tsp" if name.endswith(".tsp") else "mst")
            wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
            print(f"{name:14}{len(text) / 1e6:6.1f}{wall:8.2f}{cpu:8.2f}")


if __name__ == "__main__":
    main()
