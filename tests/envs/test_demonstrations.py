"""Writing and reading demonstrations."""

from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from pytest import approx

import graphsolve as gs
from graphsolve.envs import read_demonstrations, write_demonstrations
from graphsolve.envs.expert import Query

RELEASED = Path(__file__).with_name("released.npz")


def row(observations, number):
    if isinstance(observations, dict):
        return {name: rows[number] for name, rows in observations.items()}
    return observations[number]


def check_replay(saved, env):
    for episode, seed in enumerate(saved["seeds"].tolist()):
        observation, _ = env.reset(seed=seed)
        rows, alone = np.flatnonzero(saved["episode"] == episode), saved.episode(episode)
        for turn, number in enumerate(rows):
            assert data_equivalence(row(saved["observations"], number), observation, exact=True)
            assert (saved["masks"][number] == env.unwrapped.action_masks()).all()
            observation, reward, terminated, _, _ = env.step(saved["actions"][number])
            assert data_equivalence(row(saved["next_observations"], number), observation, exact=True)
            assert data_equivalence(row(alone["next_observations"], turn), observation, exact=True)
            assert (reward, terminated) == (saved["rewards"][number], saved["terminated"][number])
        assert terminated and alone["rewards"].sum() == approx(alone["returns"])


@pytest.mark.parametrize(
    "make",
    [
        lambda: gymnasium.make("TSP-v0", n_nodes=7, n_edges=9),
        lambda: gymnasium.make("TSP-v0", n_nodes=6, distribution="points"),
        lambda: gymnasium.make("TSP-v0", n_nodes=(4, 7), distribution="points", observation="dict"),
        lambda: gymnasium.make("SteinerTree-v0", n_nodes=6, distribution="points"),
        lambda: gymnasium.make("graphsolve/Clique-v0", problem=[gs.generate("clique", n) for n in (5, 6, 7)]),
        lambda: gymnasium.wrappers.FrameStackObservation(gymnasium.make("nav2dHard-v0"), 2),
    ],
)
def test_demonstrations_replay_from_their_seeds(make, tmp_path):
    returned = write_demonstrations(make(), tmp_path / "saved.npz", 4, seed=2)
    saved = read_demonstrations(tmp_path / "saved.npz")
    assert saved["optimal"].tolist() == [True] * 4 and [path.name for path in tmp_path.iterdir()] == [
        "saved.npz"
    ]
    assert data_equivalence(dict(returned), dict(saved), exact=True)
    check_replay(saved, make())


def test_a_released_file_opens_and_its_seeds_give_the_same_episodes():
    saved = read_demonstrations(RELEASED)
    assert data_equivalence(dict(saved), dict(np.load(RELEASED)), exact=True)
    check_replay(saved, gymnasium.make("TSP-v0", n_nodes=7, n_edges=9))


@pytest.mark.parametrize("arguments", [{"distribution": "points"}, {"n_edges": 45, "spatial": True}])
def test_the_arcs_of_points_are_not_stored(arguments, tmp_path):
    saved = write_demonstrations("TSP-v0", tmp_path / "tours.npz", 2, n_nodes=10, **arguments)
    # For each node: its point, five structural columns and the flag that its step sets.
    assert np.load(tmp_path / "tours.npz")["observations.values"].size <= 2 * 10 * 8
    assert saved["observations"].shape == (20, 10 * 9 + 90 * 3)


def test_a_second_call_resumes_and_other_arguments_do_not(tmp_path, monkeypatch):
    answer, asked, path = Query.answer, [], tmp_path / "paths.npz"

    def interrupted_once(query):
        asked.append(query)
        if len(asked) == 4:
            raise KeyboardInterrupt
        return answer(query)

    monkeypatch.setattr(Query, "answer", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        write_demonstrations("ShortestPath-v0", path, 5)
    journal = Path(f"{path}.resume")
    cut_short = journal.read_bytes()[:-5]
    for arguments, planned in ({}, 3), ({"n_nodes": 9}, 5):
        journal.write_bytes(cut_short)
        before = len(asked)
        check_replay(
            write_demonstrations("ShortestPath-v0", path, 5, **arguments),
            gymnasium.make("ShortestPath-v0", **arguments),
        )
        assert len(asked) - before == planned and not journal.exists()


def test_many_episodes_are_planned_side_by_side_and_those_without_a_solution_are_skipped(tmp_path):
    size = {"n_nodes": 7, "n_edges": 9}
    shared, alone = (
        write_demonstrations("TSP-v0", tmp_path / "t.npz", 16, jobs=jobs, **size) for jobs in (2, 1)
    )
    assert data_equivalence(dict(shared), dict(alone), exact=True) and shared["seeds"].max() > 15


def test_bad_files_and_places_are_explained(tmp_path):
    with pytest.raises(gs.InputError, match="cannot write"):
        write_demonstrations("TSP-v0", tmp_path / "no" / "folder.npz", 1)
    with pytest.raises(gs.InputError, match="cannot read"):
        read_demonstrations(tmp_path / "missing.npz")
    for content in b"", b"text", RELEASED.read_bytes()[:900]:
        (tmp_path / "bad.npz").write_bytes(content)
        with pytest.raises(gs.InputError, match="expected a whole"):
            read_demonstrations(tmp_path / "bad.npz")
    for arrays, message in ({"other": 1}, "no demonstrations"), ({"format": 3}, "later graphsolve"):
        np.savez(tmp_path / "bad.npz", **arrays)
        with pytest.raises(gs.InputError, match=message):
            read_demonstrations(tmp_path / "bad.npz")
