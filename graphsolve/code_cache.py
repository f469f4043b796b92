"""Machine code on disk. Nothing here imports Numba, so a worker can listen without paying for that."""

import hashlib
import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

# A function is `defined` on import. Its first call finds it `ready` on disk, or `missing` and then `ready`
# once it is compiled, or `unstorable` if there is no folder to keep it in.
Event = Literal["defined", "missing", "unstorable", "ready"]
# Each hears every event, with the function's name.
LISTENERS: list[Callable[[Event, str], object]] = []


def announce(event: Event, function: str) -> None:
    """Tell the listeners."""
    for listener in LISTENERS:
        listener(event, function)


def digest(text: str) -> str:
    """Return a short name for a text."""
    return hashlib.sha256(text.encode()).hexdigest()[:24]


class CodeFiles:
    """The machine code of one function, in a file for each key.

    A file starts with the `stamp` of the source that it was made from, and is replaced in one step. Numba's
    own index is a second file, so a write that is cut short can leave a new index pointing at old code.
    """

    def __init__(self, stem: Path, stamp: str, dumps: Callable[[Any], bytes]) -> None:
        self._stem, self._stamp, self._dumps = stem, stamp.encode(), dumps

    def load(self, key: str) -> Any:
        """Return what was saved from the same source, or None."""
        content = self._path(key).read_bytes()
        return pickle.loads(content[len(self._stamp) :]) if content.startswith(self._stamp) else None

    def is_any_current(self) -> bool:
        """Tell whether anything was saved from the same source."""
        for path in self._stem.parent.glob(f"{self._stem.name}.*.nbc"):
            with suppress(OSError), path.open("rb") as file:
                if file.read(len(self._stamp)) == self._stamp:
                    return True
        return False

    def save(self, key: str, code: Any) -> None:
        """Write the file whole or not at all."""
        path = self._path(key)
        draft = path.with_suffix(f".{os.urandom(6).hex()}")
        try:
            draft.write_bytes(self._stamp + self._dumps(code))
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)

    def _path(self, key: str) -> Path:
        return Path(f"{self._stem}.{digest(key)}.nbc")
