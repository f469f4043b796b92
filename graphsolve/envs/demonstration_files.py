"""Demonstrations in a `.npz` file.

A *track* is the masks, the observations, or one array of dict observations. It has a frame before an
episode's first step and one after each step. Only the values that differ from the frame before are stored:
the `gaps` from one flat index to the next, the `values`, and their `counts` in each frame. A first frame is
compared with zeros or, if the episode has `points`, with the arcs of their complete graph.
"""

import io
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphsolve.envs.expert import Advice
from graphsolve.errors import InputError
from graphsolve.files import FilePath, write_whole
from graphsolve.graphs.points import PointGraph

Array = NDArray[Any]
FORMAT = 2
_FROM_TRACKS = ("observations", "masks", "next_observations")
_PER_STEP = ("actions", "rewards", "terminated", "episode")
_PER_EPISODE = ("seeds", "returns", "optimal")
_KEYS = (*_FROM_TRACKS, *_PER_STEP, *_PER_EPISODE)


class Demonstrations(Mapping[str, Any]):
    """Arrays by name, with a row for each step or for each episode.

    `observations`, `next_observations` and `masks` are built when they are asked for, and a dict observation
    gives a dict of arrays. Where all of them would not fit in memory, `episode` gives those of one.
    """

    def __init__(self, stored: Mapping[str, Array]) -> None:
        self._stored = stored
        self._arrays = {key: stored[key] for key in _KEYS if key in stored}
        # Where each episode's steps begin and end.
        self._bounds = np.searchsorted(stored["episode"], np.arange(len(stored["seeds"]) + 1))

    def __iter__(self) -> Iterator[str]:
        return iter(_KEYS)

    def __len__(self) -> int:
        return len(_KEYS)

    def __contains__(self, key: object) -> bool:
        return key in _KEYS

    def __getitem__(self, key: str) -> Any:
        if key in _FROM_TRACKS and key not in self._arrays:
            self._arrays[key] = self._expanded(key, range(len(self._bounds) - 1))
        return self._arrays[key]

    def episode(self, number: int) -> dict[str, Any]:
        """Return the same keys for one episode."""
        number = range(len(self._bounds) - 1)[number]
        steps, stored = slice(*self._bounds[number : number + 2]), self._stored
        rows = {key: stored[key][number if key in _PER_EPISODE else steps] for key in _KEYS if key in stored}
        return rows | {
            key: self._expanded(key, range(number, number + 1)) for key in _KEYS if key not in stored
        }

    def _expanded(self, key: str, episodes: range) -> Any:
        name, skipped = key.removeprefix("next_"), key.startswith("next_")
        if f"{name}.shape" in self._stored:
            return self._frames(name, episodes, skipped)
        tracks = [
            each.removesuffix(".shape")
            for each in self._stored
            if each.startswith(name) and each.endswith(".shape")
        ]
        return {track.removeprefix(f"{name}."): self._frames(track, episodes, skipped) for track in tracks}

    def _frames(self, track: str, episodes: range, after_step: bool) -> Array:
        """Return a track's frame before each step of some episodes, or after it."""
        stored, bounds = self._stored, self._bounds
        gaps, values, shape = stored[f"{track}.gaps"], stored[f"{track}.values"], stored[f"{track}.shape"]
        starts = self._starts[track]
        frames = np.empty((bounds[episodes.stop] - bounds[episodes.start], shape.prod()), values.dtype)
        rows = iter(frames)
        for episode in episodes:
            frame = _predicted(
                frames.shape[1], values.dtype, self._graph(episode) if track == "observations" else None
            )
            first = bounds[episode] + episode
            for number in range(first, bounds[episode + 1] + episode + after_step):
                changes = slice(starts[number], starts[number + 1])
                frame[gaps[changes].cumsum()] = values[changes]
                if number > first or not after_step:
                    next(rows)[:] = frame
        return frames.reshape(len(frames), *shape)

    @cached_property
    def _starts(self) -> dict[str, Array]:
        """For each track, where each frame's changes begin. `points` has a frame for each episode."""
        counts = {key: array for key, array in self._stored.items() if key.endswith(".counts")}
        return {key.removesuffix(".counts"): np.append(0, array.cumsum()) for key, array in counts.items()}

    def _graph(self, episode: int) -> PointGraph | None:
        first, last = self._starts["points"][episode : episode + 2]
        if first == last:
            return None
        points = self._stored["points.values"][first:last].reshape(-1, self._stored["points.axes"][episode])
        return PointGraph(points, self._stored["points.metric"][episode])


def read_demonstrations(path: FilePath) -> Demonstrations:
    """Read a file that `write_demonstrations` wrote, in this release or an earlier one."""
    try:
        with open(path, "rb") as file:  # noqa: PTH123
            stored = dict(np.lib.npyio.NpzFile(file))
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}", str(path)) from None
    except ValueError, EOFError, zipfile.BadZipFile, zlib.error:
        raise InputError("expected a whole .npz file of demonstrations", str(path)) from None
    if stored.get("format", FORMAT) != FORMAT:
        raise InputError(f"its format {stored['format']} needs a later graphsolve", str(path))
    for key in (*_PER_STEP, *_PER_EPISODE, *(["points.counts"] if "format" in stored else _FROM_TRACKS)):
        if key not in stored:
            raise InputError(f"these are no demonstrations: there is no array {key!r}", str(path))
    return Demonstrations(stored)


class Recording:
    """Episodes on their way into a file."""

    def __init__(self) -> None:
        self._rows: dict[str, list[Any]] = defaultdict(list)
        # The arrays that are joined end to end.
        self._pieces: dict[str, list[Array]] = defaultdict(list)
        self._latest: dict[str, Array] = {}

    def __len__(self) -> int:
        return len(self._rows["seeds"])

    def begin(self, seed: int, advice: Advice, observation: Any, mask: Array, graph: Any) -> None:
        """Start an episode, on a graph if it has one."""
        tracks = _tracks(observation, mask)
        for track, frame in tracks.items():
            if self._rows.setdefault(f"{track}.shape", [*frame.shape]) != [*frame.shape]:
                raise InputError("the episodes differ in size; give the environment max_nodes and max_edges")
        self._latest = {track: np.zeros(frame.size, frame.dtype) for track, frame in tracks.items()}
        points, metric, flat = np.zeros((0, 0)), "", tracks.get("observations")
        if isinstance(graph, PointGraph) and flat is not None:
            predicted = _predicted(flat.size, flat.dtype, graph)
            if np.count_nonzero(predicted != flat.ravel()) < np.count_nonzero(flat):
                self._latest["observations"], points, metric = predicted, graph.coordinates, graph.metric
        self._pieces["points.values"].append(points.ravel())
        self._note({"points.counts": points.size, "points.axes": points.shape[1], "points.metric": metric})
        self._note({"seeds": seed, "returns": advice.episode_return, "optimal": advice.optimal})
        self._add_frames(tracks)

    def add(self, action: Any, reward: Any, terminated: bool, observation: Any, mask: Array) -> None:
        """Add a step, with what follows it."""
        self._note({"actions": action, "rewards": reward, "terminated": terminated, "episode": len(self) - 1})
        self._add_frames(_tracks(observation, mask))

    def _note(self, row: Mapping[str, Any]) -> None:
        for key, value in row.items():
            self._rows[key].append(value)

    def _add_frames(self, tracks: Mapping[str, Array]) -> None:
        for track, frame in tracks.items():
            latest, flat = self._latest[track], frame.ravel()
            places = (latest != flat).nonzero()[0]
            self._rows[f"{track}.counts"].append(len(places))
            if len(places) or not self._pieces[f"{track}.gaps"]:
                latest[places] = values = flat[places]
                gaps = places.astype(np.uint32)
                gaps[1:] = gaps[1:] - gaps[:-1]
                self._pieces[f"{track}.gaps"].append(gaps)
                self._pieces[f"{track}.values"].append(values)

    def save(self, path: FilePath) -> Demonstrations:
        """Write the file whole or not at all, and return its contents."""
        stored: dict[str, Any] = {key: np.concatenate(pieces) for key, pieces in self._pieces.items()}
        stored |= {
            key: np.array(rows, np.int64 if key.endswith(".shape") else None)
            for key, rows in self._rows.items()
        }
        content = io.BytesIO()
        np.savez_compressed(content, format=FORMAT, **stored)
        write_whole(path, content.getvalue())
        return Demonstrations(stored)


def _tracks(observation: Any, mask: Array) -> dict[str, Array]:
    if isinstance(observation, Mapping):
        return {"masks": mask} | {
            f"observations.{name}": np.asarray(part) for name, part in observation.items()
        }
    return {"masks": mask, "observations": np.asarray(observation)}


def _predicted(size: int, dtype: Any, graph: PointGraph | None) -> Array:
    """Return zeros that end in a graph's weights and arcs, as a flat observation does."""
    frame = np.zeros(size, dtype)
    if graph is not None and 6 * graph.edge_count <= size:
        tails, heads = np.nonzero(~np.eye(graph.node_count, dtype=bool))
        links = np.column_stack([tails, heads]).ravel()
        frame[size - 3 * len(tails) :] = np.concatenate([graph.between(tails, heads), links])
    return frame
