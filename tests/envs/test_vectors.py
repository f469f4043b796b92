"""Native vector environments, dict observations, and where the problems come from."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils.env_checker import check_env, data_equivalence
from pytest import approx

import graphsolve as gs
from graphsolve.envs import IDS, oracle, utils
from graphsolve.envs.graphs import GRAPH_ENVS
from tests.envs.helpers import allowed, random_allowed

SHARED_INFO = ("mask", "action_mask", "solved", "solution_cost", "heuristic_solution", "invalid_action")
PATHS = [gs.generate("shortest-path", nodes, nodes) for nodes in (5, 9, 7)]
ARGUMENTS = [
    *((name, {"n_nodes": 12}) for name in GRAPH_ENVS),
    *((name, {"n_nodes": (7, 12), "observation": "dict"}) for name in GRAPH_ENVS if "Painter" not in name),
    ("graphsolve/Painter-v0", {"n_nodes": 4, "max_nodes": 6, "observation": "dict", "max_steps": 9}),
    ("TSP-v0", {"n_nodes": (4, 8), "distribution": "points", "observation": "dict", "is_eval_env": True}),
    ("SteinerTree-v0", {"n_nodes": (4, 8), "distribution": "points", "observation": "dict"}),
    ("MaxIndependentSet-v0", {"n_nodes": (15, 25), "distribution": "rb"}),
    ("ShortestPath-v0", {"problem": PATHS, "max_episode_steps": 2}),
    ("graphsolve/Clique-v0", {"problem": lambda rng: gs.generate("clique", 6, rng.integers(99))}),
]


@pytest.mark.parametrize(("name", "arguments"), ARGUMENTS)
def test_a_native_vector_plays_the_episodes_of_single_environments(name, arguments):
    native, sync = (gymnasium.make_vec(name, 3, mode, **arguments) for mode in (None, "sync"))
    assert type(native) is not type(sync) and native.observation_space == sync.observation_space
    rng, endings = np.random.default_rng(0), 0
    said = [envs.reset(seed=4) for envs in (native, sync)]
    for turn in range(40):
        (*own, own_infos), (*theirs, infos) = said
        assert data_equivalence(own, theirs, exact=True) and own[0] in native.observation_space
        over = own_infos.get("_solved", np.zeros(3, bool))
        for key in infos.keys() & SHARED_INFO:
            agents = infos[f"_{key}"] & (over | ("mask" in key))
            assert not agents.any() or (own_infos[key][agents] == infos[key][agents]).all()
        endings += over.sum()
        if turn % 15 == 14:
            chosen, seed = np.array([True, False, turn > 20]), turn if turn > 20 else None
            said = [envs.reset(seed=seed, options={"reset_mask": chosen}) for envs in (native, sync)]
        else:
            actions = random_allowed(native.action_masks() | (turn % 9 == 8), rng)
            said = [envs.step(actions) for envs in (native, sync)]
    assert endings


def test_threads_and_drawing_ahead_change_no_episode():
    vectors = [gymnasium.make_vec("graphsolve/Clique-v0", 40, n_nodes=70, threads=count) for count in (1, 3)]
    single, rng = gymnasium.make("graphsolve/Clique-v0", n_nodes=70), np.random.default_rng(0)
    said = [envs.reset(seed=0) for envs in vectors]
    observation, over = single.reset(seed=39)[0], False
    for _ in range(12):
        assert data_equivalence(*said, exact=True) and (said[0][0][39] == observation).all()
        assert vectors[1].agent(39).problem.arguments() == single.unwrapped.problem.arguments()
        actions = random_allowed(vectors[0].action_masks(), rng)
        said = [envs.step(actions) for envs in vectors]
        observation, over = (single.reset()[0], False) if over else single.step(actions[39])[:3:2]


def test_what_a_step_returns_is_the_callers_own_and_copies_are_independent():
    envs = gymnasium.make_vec("TSP-v0", 2, n_nodes=6, distribution="points", observation="dict")
    observations, infos = envs.reset(seed=0)
    twins = copy.deepcopy(envs), pickle.loads(pickle.dumps(envs))
    for array in (*observations.values(), *infos.values()):
        array[...] = 0
    for action in (1, 2, 3, 4, 5, 0, 0, 1):
        first, *others = (each.step([action] * 2) for each in (envs, *twins))
        assert all(data_equivalence(first, other, exact=True) for other in others)


@pytest.mark.parametrize("name", GRAPH_ENVS)
def test_a_padded_dict_holds_the_flat_observation(name):
    flat = gymnasium.make(name, n_nodes=8, n_edges=12)
    padded = gymnasium.make(name, n_nodes=8, n_edges=12, observation="dict", max_nodes=11, max_edges=20)
    check_env(padded.unwrapped, skip_render_check=True)
    more = {} if "Painter" in name else {"edges": 18}
    # A larger problem first, of which nothing may be left.
    padded.reset(options={"problem": gs.generate(flat.unwrapped.problem.task, 9, **more)})
    padded.step(allowed(padded)[0])
    said = [env.reset(seed=1) for env in (flat, padded)]
    for _ in range(3):
        (vector, *rest, _), (named, *same, info) = said
        nodes, arcs, ends = (
            part[0] for part in utils.devectorize_graph(vector[None], name, n_nodes=8, n_edges=12)
        )
        assert rest == same and (named["action_mask"] == info["action_mask"]).all()
        assert (named["node_features"] == np.pad(nodes, ((0, 3), (0, 0)))).all()
        assert (named["edge_features"] == np.pad(arcs, ((0, 16), (0, 0)))).all()
        assert (named["edge_index"] == np.pad(ends.T, ((0, 0), (0, 16)))).all()
        assert (named["node_mask"].sum(), named["edge_mask"].sum()) == (8, 24)
        assert len(allowed(flat)) == len(allowed(padded))
        if not allowed(flat):
            break
        said = [env.step(allowed(env)[-1]) for env in (flat, padded)]


@pytest.mark.parametrize("arguments", [{"distribution": "points"}, {"n_edges": 21, "spatial": True}])
def test_points_give_coordinates_and_no_edges(arguments):
    env = gymnasium.make("TSP-v0", n_nodes=7, observation="dict", **arguments)
    observation, _ = env.reset(seed=0)
    assert list(observation) == ["action_mask", "coordinates", "current_node", "node_features", "node_mask"]
    points = observation["coordinates"]
    assert points == approx(env.unwrapped.problem.graph.coordinates)
    observation, reward, *_ = env.step(3)
    assert (observation["current_node"], -reward) == (3, approx(np.linalg.norm(points[3] - points[0])))
    rounded = gs.generate("tsp", 6)
    env.reset(options={"problem": rounded})
    assert -sum(env.step(action)[1] for action in oracle(env).actions) == gs.solve(rounded).objective
    env.reset(seed=0)
    assert env.step(3)[1] == reward


def test_a_seed_counts_through_a_list_of_problems_and_later_episodes_are_random():
    env = gymnasium.make("ShortestPath-v0", problem=PATHS).unwrapped

    def size(**seed):
        assert env.reset(**seed)[0] in space
        return env.problem.graph.node_count

    space = env.observation_space
    assert [size(seed=seed) for seed in range(4)] == [5, 9, 7, 5]
    assert {size() for _ in range(30)} == {5, 7, 9}
    envs = gymnasium.make_vec("ShortestPath-v0", 3, n_nodes=9)
    envs.reset(options={"problem": PATHS})
    assert [envs.agent(number).problem for number in range(3)] == PATHS


def test_a_sampler_draws_from_the_seed_in_any_environment():
    env = gymnasium.make("nav2dHard-v0", problem=lambda rng: gs.Nav2D(rng.uniform(0, 9, 2), (99, 99)))
    first, again, other = (env.reset(seed=seed)[0].tolist() for seed in (1, 1, 2))
    assert first == again != other and max(first[:2]) < -0.9


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("TSP-v0", {"observation": "graph"}, "flat or dict"),
        ("TSP-v0", {"distribution": "uniform"}, "the distributions are"),
        ("TSP-v0", {"distribution": "points", "n_edges": 20}, "edges goes with"),
        ("TSP-v0", {"n_nodes": (9, 5)}, "9 or more"),
        ("TSP-v0", {"max_nodes": 9}, "raise max_nodes"),
        ("TSP-v0", {"max_edges": 19}, "raise max_edges"),
        ("TSP-v0", {"problem": []}, "empty"),
        ("TSP-v0", {"problem": lambda rng: 7}, "takes a problem of tsp"),
        ("TSP-v0", {"render_mode": "rgb_array"}, "sync"),
        ("TSP-v0", {"n_nodes": 50, "distribution": "erdos-renyi", "edge_probability": 0.001}, "denser"),
        ("MaxIndependentSet-v0", {"distribution": "points"}, "weighted"),
        ("graphsolve/Painter-v0", {"distribution": "rb"}, "floor plans"),
        ("nav2dHard-v0", {"problem": [gs.Nav2D((0, 0), (9, 9))] * 2}, "share one layout"),
    ],
)
def test_mistakes_are_explained(name, arguments, message):
    with pytest.raises(ValueError, match=message):
        gymnasium.make_vec(name, 2, **arguments)


def test_a_problem_that_is_too_large_is_refused_and_the_vector_goes_on():
    envs = gymnasium.make_vec("ShortestPath-v0", 3, n_nodes=7)
    before = envs.reset(seed=0)[0]
    with pytest.raises(ValueError, match="raise max_nodes"):
        envs.reset(options={"problem": PATHS})
    assert (envs._observations() == before).all()


@pytest.mark.parametrize("name", IDS)
def test_gymnasiums_conventions_hold(name):
    env = gymnasium.make(name)
    assert EnvSpec.from_json(env.spec.to_json()) == env.spec
    if isinstance(env.action_space, gymnasium.spaces.Discrete):
        action = env.action_space.sample(mask=env.reset(seed=0)[1]["action_mask"])
        info = env.step(action)[4]
        assert "invalid_action" not in info and (info["action_mask"] == env.unwrapped.action_masks()).all()
        envs = gymnasium.make_vec(name, 2)
        actions = envs.action_space.sample(mask=tuple(envs.reset(seed=0)[1]["action_mask"]))
        assert "invalid_action" not in envs.step(actions)[4]
        assert gymnasium.make_vec(EnvSpec.from_json(envs.spec.to_json())).num_envs == 2


def test_walkers_heed_max_episode_steps_and_reset_mask():
    envs = gymnasium.make_vec("nav2dVeryEasy-v0", 2, max_episode_steps=3)
    start, forward = envs.reset(seed=0)[0], np.array([[0.5, 1], [0.5, 1]])
    moved = envs.step(forward)[0]
    observations, _ = envs.reset(options={"reset_mask": np.array([False, True])})
    assert (observations == [moved[0], start[1]]).all()
    truncations = [envs.step(forward)[3].tolist() for _ in range(4)]
    assert truncations == [[False, False], [True, False], [False, True], [False, False]]


def test_transit_has_one_space_for_a_station_of_ten_platforms():
    stops = [{"stop_id": "hub", "location_type": 1}]
    feed = gs.generate("transit", 2).arguments()["feed"] | {"stops": stops, "trips": [], "stop_times": []}
    del feed["frequencies"]
    for line in range(10):
        stops += [{"stop_id": f"platform{line}", "parent_station": "hub"}, {"stop_id": f"end{line}"}]
        for hour, way in (21, 1), (22, -1):
            trip = f"{line}-{hour}"
            feed["trips"].append({"trip_id": trip, "route_id": 1, "service_id": "daily"})
            for turn, stop in enumerate([f"end{line}", f"platform{line}"][::way]):
                times = dict.fromkeys(("arrival_time", "departure_time"), f"{hour}:{turn}0:00")
                feed["stop_times"].append({"trip_id": trip, "stop_id": stop, "stop_sequence": turn, **times})
    timetable = gs.Transit(feed, "end0", "end1", "2030-01-01 08:00").feed
    envs, rng, most = (
        gymnasium.make_vec("graphsolve/Transit-v0", 3, feed=timetable),
        np.random.default_rng(0),
        0,
    )
    observations, infos = envs.reset(seed=0)
    for _ in range(30):
        assert observations in envs.observation_space
        most = max(most, infos["mask"].sum(axis=1).max())
        observations, *_, infos = envs.step(random_allowed(infos["mask"], rng))
    assert 10 <= most <= envs.single_action_space.n <= 12
