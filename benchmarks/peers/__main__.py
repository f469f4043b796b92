"""Time `auto` beside its peers through the Python API: `python -m benchmarks.peers [TASK or FILE]...`.

Each instance that a peer proved in the recorded runs is solved by graphsolve, with its workers started, and
by the peer that was fastest on it. No clock includes reading or imports. `cliquer` and `steinerpy` are
installed apart; where one is missing, or a peer was faster in the recorded runs, its recorded time stands
in, marked with a star.
"""

import argparse
import importlib.util
import shutil
import statistics
import sys

import graphsolve
from benchmarks import print_table
from benchmarks.graphs import Instance, instances
from benchmarks.peers.timing import time_peer

SLOW_SECONDS = 1.0
ALLOWED_LAG = 0.2
MISSING = {"cliquer": not shutil.which("cliquer"), "steinerpy": not importlib.util.find_spec("steinerpy")}


def time_graphsolve(instance: Instance, limit: float) -> float | None:
    """Return the seconds of a proof. Two calls before it start the workers, unless they take long."""
    for _ in range(3):
        result = graphsolve.solve(graphsolve.read(instance.path, instance.task), time_limit=limit)
        if result.seconds > 2 * SLOW_SECONDS:
            break
    return result.seconds if (result.status, result.objective) == ("optimal", instance.optimum) else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wanted", nargs="*", help="tasks, or parts of file names")
    parser.add_argument("--time-limit", type=float, default=10)
    options = parser.parse_args()
    limit, rows, speedups, lags = options.time_limit, [], [], {}
    for instance in (each for each in instances(options.wanted) if each.peers):
        peer = min(instance.peers, key=instance.peers.get)
        theirs = instance.peers[peer] if MISSING.get(peer) else time_peer(peer, instance, limit)
        # Most peers are rebuilt here from their descriptions, so a faster recorded time counts instead.
        mark = "*" if MISSING.get(peer) or instance.peers[peer] < theirs else ""
        theirs, ours = min(theirs, instance.peers[peer]), time_graphsolve(instance, limit)
        if theirs >= SLOW_SECONDS:
            speedups.append(theirs / (ours or 2 * limit))
        else:
            lags[instance.path.name] = (ours or 2 * limit) - theirs
        rows.append([instance.path.name, peer, f"{theirs:.2f}{mark}", f"{ours:.2f}" if ours else "unproved"])
        print(*rows[-1], file=sys.stderr)
    print_table(["instance", "best peer", "its seconds", "graphsolve's seconds"], rows)
    if speedups:
        mean = statistics.geometric_mean(speedups)
        print(
            f"Geometric mean speed-up on the {len(speedups)} that take the peer a second or more: {mean:.1f}"
        )
    late = [f"{name} ({lag:.2f} s)" for name, lag in lags.items() if lag > ALLOWED_LAG]
    print(f"Of the other {len(lags)}, more than {ALLOWED_LAG} s slower: {', '.join(late) or 'none'}.")


if __name__ == "__main__":
    main()
