"""A run of a batch as an errand for `parallel`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

lazy from distributed import get_worker

from graphsolve.bench.instances import read_parts
from graphsolve.bench.runs import Record, Run
from graphsolve.parallel.processes import Errand, Processes, with_memory
from graphsolve.runner.batch_child import Outcome, solve_file


@dataclass(frozen=True)
class FileRun(Errand):
    """`parts` are the contents of the problem's files, for a machine that lacks them."""

    job: Run
    parts: Mapping[str, bytes] | None = None
    # A file is hashed as it is handed out, so that must be just before its turn.
    queue_depth = 1

    def packed(self) -> FileRun:
        parts = read_parts(self.job.instance.path)
        return FileRun(self.job, {place.as_posix(): data for place, data in parts.items()})

    def run(self, processes: Processes, memory: float) -> Outcome:
        if self.parts is None:
            return self._solve(self.job.instance.path, processes, memory)
        with TemporaryDirectory(dir=get_worker().local_directory) as folder:
            for place, data in self.parts.items():
                Path(folder, place).parent.mkdir(exist_ok=True)
                Path(folder, place).write_bytes(data)
            return self._solve(Path(folder, self.job.instance.path.name), processes, memory)

    def _solve(self, path: Path, processes: Processes, memory: float) -> Outcome:
        run, settings = self.job, with_memory(self.job.settings, memory)
        work = partial(solve_file, path, run.task, dict(run.parameters), settings)
        outcome = processes.carry_out(work, settings, fresh=run.fresh, timed=True)
        if outcome.get("error"):
            outcome["error"] = outcome["error"].replace(str(path), run.instance.name)
        # The row names the machine, so it is finished where it ran.
        return {"stopped_by": outcome["stopped_by"], "record": run.finish(outcome)}

    def record(self, outcome: Outcome) -> Record:
        """Return the row of an outcome, also if no machine has lived to make one."""
        record: Record = outcome.get("record") or self.job.finish(
            outcome | {"status": "error", "machine": None}
        )
        return record
