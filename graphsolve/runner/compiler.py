"""Compiling a family's fast paths apart from any run, now or in the background.

A family's `warm.py` lists `PARTS`: functions that between them call all its compiled code. Each process
takes the parts that no other has locked, so any number of processes share the work.
"""

import os
import queue
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from graphsolve import code_cache
from graphsolve.errors import InternalError
from graphsolve.lazy import load
from graphsolve.runner.messages import take_pipes
from graphsolve.runner.processes import ONE_THREAD, cause_of_death, start_detached, start_python
from graphsolve.settings import usable_cores
lazy from graphsolve.progress import progress_bar

_PACKAGE = Path(__file__).parents[1]
# A family has no more parts than this.
_MOST_PROCESSES_PER_FAMILY = 4


def families() -> dict[str, str]:
    """Return the module that lists the parts of each family that has compiled code."""
    return {
        path.parent.name: ".".join(path.relative_to(_PACKAGE.parent).with_suffix("").parts)
        for path in sorted([*_PACKAGE.glob("strategies/*/warm.py"), _PACKAGE / "envs" / "warm.py"])
    }


def compile_now(names: Sequence[str]) -> None:
    """Compile on all cores, with a progress bar if standard error is a terminal."""
    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    with ExitStack() as stack:
        log = stack.enter_context(tempfile.TemporaryFile())
        processes = []
        for _ in range(min(usable_cores(), _MOST_PROCESSES_PER_FAMILY * len(names))):
            process = stack.enter_context(start_python(__name__, log, os.environ | ONE_THREAD, None, names))
            stack.callback(process.kill)
            threading.Thread(target=_forward, args=(process.stdout, lines), daemon=True).start()
            processes.append(process)
        show = stack.enter_context(progress_bar("Compiling, once"))
        seen: dict[bytes, set[bytes]] = {b"defined": set(), b"ready": set()}
        for _ in processes:
            for line in iter(lines.get, b""):
                event, _, function = line.partition(b" ")
                seen.get(event, set()).add(function)
                show(len(seen[b"ready"]), len(seen[b"defined"]))
        for process in processes:
            if process.wait():
                log.seek(0)
                raise InternalError(f"the compiler crashed: {cause_of_death(process.returncode, log.read())}")


def compile_later(name: str) -> None:
    """Start the one process that may outlive a command."""
    with suppress(OSError):
        start_detached(f"{__name__}:background", os.environ | ONE_THREAD, [name])


def main(*names: str) -> None:
    """Compile, and report each function on standard output. End early if standard input closes."""
    incoming, outgoing = take_pipes()

    def report(event: str, function: str) -> None:
        outgoing.write(f"{event} {function}\n".encode())
        outgoing.flush()

    def watch() -> None:
        incoming.read()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    code_cache.LISTENERS.append(report)
    _compile(names)
    os._exit(0)


def background(name: str) -> None:
    """Compile, unless another process is doing so in the background already."""
    with _lock(name, wait=False) as alone:
        if alone:
            _compile([name])


def _compile(names: Sequence[str]) -> None:
    modules = families()
    waiting = [part for name in names for part in load(f"{modules[name]}:PARTS")]
    # A part that another process holds is run afterwards too, in case that process has been killed.
    for wait in (False, True):
        for part in waiting.copy():
            with _lock(f"{part.__module__}.{part.__name__}", wait) as held:
                if held:
                    part()
                    waiting.remove(part)


@contextmanager
def _lock(name: str, wait: bool) -> Iterator[bool]:
    """Yield whether this process now holds a lock beside the cache. Without a cache it never does."""
    from filelock import FileLock, Timeout

    from graphsolve.jit import cache_folder

    folder = cache_folder()
    with ExitStack() as stack:
        held = False
        if folder is not None:
            with suppress(Timeout):
                stack.enter_context(FileLock(folder / f"{name}.lock", timeout=-1 if wait else 0))
                held = True
        yield held


def _forward(stream: IO[bytes], lines: queue.SimpleQueue[bytes]) -> None:
    with suppress(ValueError):
        for line in stream:
            lines.put(line)
    lines.put(b"")
