"""One kind of work on many items, in order. A hand-over takes a millisecond, so quick items go together."""

from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import chain, count, islice
from typing import Any

from graphsolve import logs
from graphsolve.parallel import as_ended
from graphsolve.parallel.processes import Errand, Processes, with_memory
from graphsolve.runner.batch_child import CHUNK_SECONDS, ItemWork, Outcome, work_through
from graphsolve.settings import Settings

_LARGEST_CHUNK = 64


def in_order[ItemT](
    work: ItemWork, items: Iterable[ItemT], settings: Settings, jobs: int | None, scheduler: str | None
) -> Generator[tuple[ItemT, Outcome]]:
    """Yield each item with its outcome. The others go on while one takes long.

    `items` is read ahead, so an exception from it waits until those before it have been yielded.
    """
    size, faults = 1, list[Exception]()

    def until_fault() -> Generator[ItemT]:
        try:
            # Without `chain`, stopping early would close the caller's generator.
            yield from chain(items)
        except Exception as fault:
            faults.append(fault)

    def chunks() -> Generator[_Chunk]:
        supply = until_fault()
        for place in count():
            if not (some := list(islice(supply, size))):
                return
            yield _Chunk(place, work, some, settings)

    turn, early = 0, {}
    with closing(as_ended(chunks(), jobs, scheduler, logs.info)) as endings:
        for chunk, outcome in endings:
            outcomes = outcome.get("outcomes") or [outcome] * len(chunk.items)
            is_quick = outcome.get("seconds", CHUNK_SECONDS) * size < CHUNK_SECONDS / 4 * len(chunk.items)
            # A chunk that a cluster loses would cost all its items.
            size = min(2 * size, _LARGEST_CHUNK) if is_quick and scheduler is None else max(1, size // 2)
            early[chunk.place] = zip(chunk.items, outcomes, strict=True)
            while turn in early:
                yield from early.pop(turn)
                turn += 1
    if faults:
        raise faults[0]


@dataclass(frozen=True)
class _Chunk(Errand):
    place: int
    work: ItemWork
    items: list[Any]
    settings: Settings

    def run(self, processes: Processes, memory: float) -> Outcome:
        settings, outcomes = with_memory(self.settings, memory), list[Outcome]()
        seconds, most = 0.0, len(self.items)
        while some := self.items[len(outcomes) : len(outcomes) + most]:
            outcome = processes.carry_out(partial(work_through, self.work, some, settings), settings)
            seconds += outcome.get("seconds", 0.0)
            if "outcomes" in outcome:
                outcomes += outcome["outcomes"]
            elif len(some) == 1:
                outcomes.append(outcome)
            else:
                # One of them has ended the process. Singly, only that one fails.
                most = 1
        return {"outcomes": outcomes, "seconds": seconds, "stopped_by": outcomes[-1]["stopped_by"]}
