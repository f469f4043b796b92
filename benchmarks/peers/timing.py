"""One peer on one instance, in a process of its own, since not every peer can be stopped."""

import importlib
import multiprocessing
import sys
import time

import graphsolve
from benchmarks.graphs import TEXTBOOK, Instance
from graphsolve.lazy import load


def _run_peer(peer: str, instance: Instance, limit: float, pipe) -> None:
    name = "textbook:solve" if peer == TEXTBOOK else f"specialists:{peer.replace('-', '_')}"
    solve, problem = load(f"benchmarks.peers.{name}"), graphsolve.read(instance.path, instance.task)
    if peer == "steinerpy":
        importlib.import_module(peer)
    pipe.send("ready")
    started = time.perf_counter()
    try:
        optimum = solve(problem, limit)
    except RuntimeError:
        # That is how steinerpy says that its time ran out.
        optimum = None
    pipe.send((optimum, time.perf_counter() - started))


def time_peer(peer: str, instance: Instance, limit: float) -> float:
    """Return the seconds of a peer's proof, or the limit."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_run_peer, args=(peer, instance, limit, theirs))
    process.start()
    theirs.close()
    try:
        ours.recv()
        optimum, seconds = ours.recv() if ours.poll(limit + 0.5) else (None, limit)
    finally:
        process.kill()
        process.join()
    if optimum not in (None, instance.optimum):
        print(f"{peer} claims {optimum} on {instance.path.name}", file=sys.stderr)
    return min(seconds, limit) if optimum == instance.optimum else limit
