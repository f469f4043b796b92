"""The program of a worker process: run one job after another, and pass findings both ways."""

from __future__ import annotations

import os
import pickle
import queue
import sys
import tempfile
import threading
import traceback
from contextlib import chdir, suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from graphsolve.errors import ContradictionError, GraphsolveError, InternalError
from graphsolve.lazy import load
from graphsolve.runner.messages import Assignment, Cancel, Finished, receive, send
from graphsolve.search import Finding, Job, Search


class _Child:
    def __init__(self) -> None:
        # Solvers print, and planners read: keep both away from the runner's pipes.
        self.incoming = os.fdopen(os.dup(0), "rb")
        self.outgoing = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self.sending = threading.Lock()
        self.finished = 0
        self.jobs: queue.SimpleQueue[tuple[Job, Search[Any]]] = queue.SimpleQueue()

    def say(self, message: Finding | Finished, assignment: int) -> None:
        payload = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
        with self.sending:
            # What a solver's thread reports after its job has returned must not reach the next run.
            if assignment == self.finished:
                send(self.outgoing, payload)
                self.finished += isinstance(message, Finished)

    def listen(self) -> None:
        numbers = count()
        try:
            for message, _ in receive(self.incoming):
                if isinstance(message, Assignment):
                    publish = partial(self.say, assignment=next(numbers))
                    search = Search(
                        pickle.loads(message.problem), message.settings, message.deadline, publish
                    )
                    for finding in message.findings:
                        search.absorb(finding)
                    self.jobs.put((message.job, search))
                elif isinstance(message, Cancel):
                    search.cancelled = True
                elif isinstance(message, Finding):
                    # The runner hears both sides of a contradiction, and reports it.
                    with suppress(ContradictionError):
                        search.absorb(message)
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(1)

    def work(self, job: Job, search: Search[Any]) -> Exception | None:
        try:
            with tempfile.TemporaryDirectory(dir=Path.cwd()) as folder, chdir(folder):
                tempfile.tempdir = os.environ["TMPDIR"] = folder
                load(job.function)(search.problem, search, *job.arguments)
        except GraphsolveError as error:
            return error
        except MemoryError:
            return MemoryError()
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            return InternalError(
                f"{type(error).__name__}: {error} ({Path(place.filename).name}:{place.lineno})"
            )
        return None


def main() -> None:
    """Serve the runner until it closes standard input."""
    sys.setswitchinterval(0.001)
    child = _Child()
    threading.Thread(target=child.listen, daemon=True).start()
    for number in count():
        child.say(Finished(child.work(*child.jobs.get())), number)
