"""Labels in bulk: `solve_many` beside a loop on one thread, and the size of demonstrations.

The problems are tours of uniform points. Both sides start cold, and take turns on each block of problems.
"""

import tempfile
import time
from itertools import batched
from pathlib import Path

import click

import graphsolve
from graphsolve.envs import write_demonstrations
from graphsolve.parallel.processes import SPARES
from graphsolve.runner.pool import POOL


@click.command(help=__doc__)
@click.option("--nodes", type=int, default=100)
@click.option("--count", type=int, default=1000, help="How many problems, and how many demonstrations.")
@click.option("--block", type=int, default=500)
@click.argument("parts", nargs=-1, type=click.Choice(["speed", "size"]))
def main(nodes: int, count: int, block: int, parts: tuple[str, ...]) -> None:
    if "speed" in parts or not parts:
        problems = [graphsolve.generate("tsp", nodes, seed, distribution="points") for seed in range(count)]
        for some in batched(problems, block, strict=False):
            started = time.perf_counter()
            alone = [graphsolve.solve(problem, threads=1) for problem in some]
            POOL.close()
            between = time.perf_counter()
            shared = list(graphsolve.solve_many(some))
            SPARES.close()
            loop, many = between - started, time.perf_counter() - between
            proved = [sum(result.status == "optimal" for result in results) for results in (alone, shared)]
            print(
                f"loop {loop:.1f} s, solve_many {many:.1f} s, ratio {loop / many:.2f}, proved {proved}",
                flush=True,
            )
    if "size" in parts or not parts:
        with tempfile.TemporaryDirectory() as folder:
            path, started = Path(folder, "tours.npz"), time.perf_counter()
            saved = write_demonstrations("TSP-v0", path, count, n_nodes=nodes, distribution="points")
            seconds, size = time.perf_counter() - started, path.stat().st_size / 1e6
        print(f"{saved['optimal'].sum()} optimal demonstrations, flat, in {seconds:.0f} s and {size:.1f} MB")


if __name__ == "__main__":
    main()
