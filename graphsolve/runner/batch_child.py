"""The program of a batch's process, which carries out one order after another.

It stands outside `parallel`, whose imports would count in the time of a fresh run.
"""

import os
import queue
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from graphsolve import formats, logs
from graphsolve.errors import ContradictionError, InputError, UnsupportedError
from graphsolve.runner.messages import Logged, pickled, receive, send, take_pipes
from graphsolve.runner.question import Question
from graphsolve.runner.result import Result
from graphsolve.runner.run import Preparation, run
from graphsolve.runner.signals import stop_signals
from graphsolve.settings import Settings
from graphsolve.tasks.base import expect_problem
lazy from graphsolve.runner.pool import POOL

_HEARTBEAT_SECONDS = 0.2
_CAUSES = {
    UnsupportedError: "unsupported",
    InputError: "bad_input",
    ContradictionError: "contradiction",
    MemoryError: "memory_limit",
    Exception: "crash",
}


# How a run ended: its `stopped_by`, perhaps an `error`, and whatever its caller wants to know. Only with
# `reusable` may the process take another order.
Outcome = dict[str, Any]
# Tells the batch that the process is alive, and that the clock has not started.
Heartbeat = Callable[[], None]
# It also gets `Order.started`.
Work = Callable[[Heartbeat, float | None], Outcome]
# The same for one of many items.
ItemWork = Callable[[Any, Settings, Heartbeat], Outcome]
# A process starts no further item of a chunk after this long, so that one time limit serves for the chunk.
CHUNK_SECONDS = 0.2


class Order(NamedTuple):
    """Carry out one run."""

    work: Work
    # Parameters may name files, by paths from here.
    folder: Path
    log_level: int
    # For a fresh run, when its process was started.
    started: float | None = None


@contextmanager
def _preparing(heartbeat: Heartbeat) -> Iterator[None]:
    """Show the batch that this process has not hung, until the run's clock starts."""
    finished = threading.Event()

    def beat() -> None:
        while not finished.wait(_HEARTBEAT_SECONDS):
            heartbeat()

    heart = threading.Thread(target=beat, daemon=True)
    heart.start()
    try:
        yield
    finally:
        finished.set()
        heart.join()
    heartbeat()


def solve_file(
    path: Path,
    task: str | None,
    parameters: dict[str, Any],
    settings: Settings,
    heartbeat: Heartbeat,
    started: float | None,
) -> Outcome:
    """Return the fields of a batch's row, with the text of the solution."""
    load = partial(formats.read_problem, path, task, parameters)
    preparation: Preparation = "preload" if started is None else "nothing"
    return _solve(load, _as_row, settings, Question(), preparation, heartbeat, started)


def _as_row(result: Result[Any]) -> Outcome:
    problem, solution = result.problem, result.solution
    return {
        **replace(result, solution=None, witness=None).to_json(),
        "solution": None if problem is None or solution is None else formats.solution_text(problem, solution),
        "trace": [[step.seconds, step.objective, step.bound, step.by] for step in result.trace],
    }


def work_through(
    work: ItemWork, items: list[Any], settings: Settings, heartbeat: Heartbeat, _: float | None
) -> Outcome:
    """Return the `outcomes` of the first items, and of at least one."""
    heartbeat()
    started, outcomes = time.monotonic(), []
    for item in items:
        outcomes.append(work(item, settings, heartbeat))
        seconds, reusable = time.monotonic() - started, outcomes[-1]["reusable"]
        if seconds > CHUNK_SECONDS or not reusable:
            break
    memory = max(outcome.get("peak_memory", 0) for outcome in outcomes)
    return {"outcomes": outcomes, "seconds": seconds, "reusable": reusable, "peak_memory": memory}


def solve_problem(
    question: Question, preparation: Preparation, problem: Any, settings: Settings, heartbeat: Heartbeat
) -> Outcome:
    """Return the `result`, without the problem that the caller has anyway."""
    # Where many problems run out of time, starting a worker for each would cost seconds.
    POOL.is_patient = True
    POOL.settle()

    def load() -> Any:
        expect_problem(problem)
        return problem

    def describe(result: Result[Any]) -> Outcome:
        return {"result": replace(result, problem=None), "stopped_by": result.stopped_by}

    return _solve(load, describe, settings, question, preparation, heartbeat, None)


def call(function: Callable[[], object], settings: Settings, heartbeat: Heartbeat) -> Outcome:
    """Return the `result` of a function that keeps a time limit of its own."""
    try:
        with _preparing(heartbeat):
            return {"result": function(), "stopped_by": "proof", "reusable": True}
    except Exception as error:
        return _failure(error)


def _solve(
    load: Callable[[], Any],
    describe: Callable[[Result[Any]], Outcome],
    settings: Settings,
    question: Question,
    preparation: Preparation,
    heartbeat: Heartbeat,
    started: float | None,
) -> Outcome:
    if preparation == "preload":
        from graphsolve.runner.preload import preload_caller

        with _preparing(heartbeat):
            preload_caller()
    started = started or time.monotonic()
    outcome: Outcome = {}

    def load_and_note() -> Any:
        problem = load()
        outcome.update(task=getattr(problem, "task", None), maximise=problem.maximise)
        return problem

    def interruptible(deadline: float | None) -> AbstractContextManager[None]:
        return _preparing(heartbeat) if deadline is None else stop_signals(deadline)

    try:
        result = run(load_and_note, settings, None, started, interruptible, preparation, question)
        # A run that was cut short before it had a problem may have left an import half done.
        return outcome | describe(result) | {"peak_memory": result.peak_memory, "reusable": bool(outcome)}
    except Exception as error:
        return outcome | _failure(error) | {"seconds": round(time.monotonic() - started, 3)}


def _failure(error: Exception) -> Outcome:
    cause = next(cause for kind, cause in _CAUSES.items() if isinstance(error, kind))
    return {
        "status": "unknown" if cause == "memory_limit" else "error",
        "stopped_by": cause,
        "error": f"{type(error).__name__}: {error}" if cause in ("crash", "memory_limit") else str(error),
        "reusable": cause == "bad_input",
    }


def main() -> None:
    """Carry out orders until the batch closes standard input."""
    incoming, outgoing = take_pipes()
    orders: queue.SimpleQueue[Any] = queue.SimpleQueue()
    sending = threading.Lock()

    def say(message: object) -> None:
        with sending:
            send(outgoing, pickled(message))

    def listen() -> None:
        try:
            for order, _ in receive(incoming):
                orders.put(order)
        except Exception:
            traceback.print_exc()
        # The batch is gone, however it ended. The runner's guards end the solvers in turn.
        os._exit(1)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        order = orders.get()
        os.chdir(order.folder)
        logs.forward(order.log_level, lambda *record: say(Logged(*record)))
        say(order.work(lambda: say({}), order.started))
        if order.started is not None:
            return
