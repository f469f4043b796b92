"""Episodes recorded from the original packages. A field that one of their faults taints is not compared."""

import json

import gymnasium
import numpy as np
import pytest
from pytest import approx

import graphsolve as gs
from graphsolve.envs import oracle
from graphsolve.graphs.graph import Graph


def records(data, package):
    for line in (data / "replays" / f"{package}.jsonl").read_text().splitlines():
        record = json.loads(line)
        yield record, {field for fields in record["upstream_bugs"].values() for field in fields}


def close(actual, expected):
    return np.shape(actual) == np.shape(expected) and np.allclose(actual, expected, rtol=0, atol=1e-4)


def graph_problem(env_id, given):
    tails, heads, weights = zip(*given["edges"], strict=True)
    graph = Graph(
        given["n_nodes"] - ("stop_node" in given), tails, heads, weights, positions=given.get("coords")
    )
    return {
        "ShortestPath-v0": lambda: gs.ShortestPath(graph, given["source"], given["target"]),
        "LongestPath-v0": lambda: gs.LongestPath(graph, given["source"], given["target"]),
        "SteinerTree-v0": lambda: gs.SteinerTree(graph, given["targets"], given["source"]),
        "MaxIndependentSet-v0": lambda: gs.IndependentSet(graph, given["node_costs"]),
        "TSP-v0": lambda: gs.TSP(graph),
        "DensestSubgraph-v0": lambda: gs.DensestSubgraph(graph, given["n_choices"]),
        "DistributionCenter-v0": lambda: gs.DistributionCenters(
            graph, given["max_distance"], given["node_costs"], given["targets"]
        ),
        "MulticastRouting-v0": lambda: gs.Multicast(graph, 0, given["targets"], given["max_distance"]),
        "PerishableProductDelivery-v0": lambda: gs.PerishableDelivery(
            graph, 0, zip(given["pickups"], given["dropoffs"], strict=True), given["delivery_time"]
        ),
    }[env_id]()


def play(record, problem, **options):
    """Return the environment and its observations, rewards, endings and infos, the first from the reset."""
    env = gymnasium.make(record["env_id"], **record["kwargs"], time_limit=120).unwrapped
    observation, info = env.reset(options={"problem": problem, **options})
    steps = [(observation, None, False, False, info)]
    for action in record.get("actions", ()):
        if not any(steps[-1][2:4]):
            steps.append(env.step(action))
    return env, *map(list, zip(*steps, strict=True))


@pytest.mark.parametrize(
    "task",
    ["Shortest", "Longest", "Steiner", "MaxInd", "TSP", "Densest", "Distribution", "Multicast", "Perishable"],
)
def test_graph_episodes_replay(data, task):
    chosen = [(r, tainted) for r, tainted in records(data, "GraphEnvs") if r["env_id"].startswith(task)]
    assert chosen
    for record, tainted in chosen:
        given = record["instance"]
        if record["kind"] == "instance" and "heuristic_solution" in tainted:
            continue
        problem = graph_problem(record["env_id"], given)
        env, observations, rewards, terminated, truncated, infos = play(
            record, problem, arcs=given.get("arcs")
        )
        if record["kind"] == "instance":
            assert close(env.solve().objective, record["heuristic_solution"])
            continue
        last = infos[-1]
        if record.get("optimum") is not None and "heuristic_solution" in last:
            assert close(abs(last["heuristic_solution"]), record["optimum"])
        assert close(observations[0], record["obs_first"])
        if "delivery-clock" in record["upstream_bugs"]:
            assert (len(rewards) - 2, last["solved"]) == (record["first_late_step"], False)
        if "actions" in tainted:
            continue
        assert not any(truncated)
        actual = {
            "rewards": rewards[1:],
            "obs_last": observations[-1],
            "terminated": terminated[-1],
            **{key: last.get(key) for key in ("solved", "solution_cost", "heuristic_solution")},
        }
        for field in actual.keys() - tainted:
            assert actual[field] is record[field] or close(actual[field], record[field]), field
        if "masks" not in tainted:
            assert ["".join(map(str, info["mask"].astype(int))) for info in infos] == record["masks"]
        if "error" not in tainted:
            assert last.keys() - {"heuristic_status"} == {*record["info_keys"], "mask", "action_mask"}


def test_nav2d_episodes_replay(data):
    for record, tainted in records(data, "gym-nav2d"):
        problem = gs.Nav2D(record["instance"]["start"], record["instance"]["goal"])
        env, observations, rewards, terminated, truncated, _ = play(record, problem)
        assert len(oracle(env).actions) == record["optimum"]
        if not tainted:
            assert close(observations, record["observations"]) and close(rewards[1:], record["rewards"])
            assert terminated[-1] == record["solved"]
            assert truncated[-1] == (len(rewards) == 101 and not record["solved"])


def test_minigrid_episodes_replay(data):
    for record, tainted in records(data, "gym-simple-minigrid"):
        given = record["instance"]
        own = gymnasium.make(record["env_id"]).unwrapped
        assert (own.width, own.max_steps, own.layout.walls) == (
            given["width"],
            given["max_steps"],
            sorted(given["walls"]),
        )
        problem = gs.MiniGrid(given["width"], given["height"], given["start"], given["goal"], given["walls"])
        env, observations, rewards, terminated, truncated, infos = play(record, problem)
        assert close(observations, record["observations"]) and rewards[1:] == record["rewards"]
        assert (terminated[-1], truncated[-1]) == (record["solved"], record["truncated"] and not tainted)
        assert infos[0]["goal"].tolist() == given["goal"]
        assert oracle(env).episode_return == 1 - record["optimum"]


def test_subgridworld_episodes_replay(data):
    for record, tainted in records(data, "gym-subgridworld"):
        given = record["instance"]
        problem = gs.SubGridWorld(
            given["grid_size"], given["start"], given["goal"], given["plane"], given["plane_walls"]
        )
        if "instance" in tainted:
            record["kwargs"].pop("plane_walls")
        env, observations, rewards, terminated, truncated, _ = play(record, problem)
        assert (rewards[1:], terminated[-1], truncated[-1]) == (
            record["rewards"],
            record["solved"],
            rewards[-1] < 0,
        )
        assert env.idealize_observation().tolist() == record["positions"][-1:]
        for observation, expected, cell in zip(
            observations, record["observations"], record["positions"], strict=True
        ):
            if isinstance(expected, list):
                assert np.flatnonzero(observation).tolist() == expected
                continue
            assert (list(observation.shape), observation.sum()) == (
                expected["shape"],
                approx(expected["sum"]),
            )
            assert close(
                observation[0][tuple(slice(7 * at, 7 * at + 7) for at in cell)], record["agent_block"]
            )
        env.restart()
        path = env.get_optimal_path()
        assert (path and len(path) - 1) == record["optimum"]
        if path and "optimal_path" not in tainted:
            assert (len(path), path[0], path[-1]) == (len(best := record["optimal_path"]), best[0], best[-1])
