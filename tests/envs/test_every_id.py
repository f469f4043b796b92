import copy
import math
import multiprocessing
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from pytest import approx

import graphsolve
from graphsolve.envs import IDS, oracle
from graphsolve.envs.graphs import GRAPH_ENVS
from graphsolve.envs.navigation.walk import WalkEnv

NATIVE = [name for name in IDS if gymnasium.spec(name).vector_entry_point and name not in GRAPH_ENVS]
# One id of each class, where the others differ only in size.
DISTINCT = list({gymnasium.spec(name).entry_point: name for name in IDS}.values())
VARIANTS = [
    *[("LongestPath-v0", {"parenting": level}) for level in (0, 2, 3)],
    *[("MulticastRouting-v0", {"parenting": level, "n_edges": 20}) for level in (1, 2)],
    ("TSP-v0", {"parenting": 2, "spatial": True}),
    ("SteinerTree-v0", {"n_dests": 9}),
    ("DensestSubgraph-v0", {"parenting": 0, "n_choices": 6}),
    ("DistributionCenter-v0", {"parenting": 1, "target_count": 6}),
    ("graphsolve/Gridworld-v0", {"diagonal": False}),
    ("subgridworld-v0", {"grid_size": (4, 6, 7), "plane": (0, 1, 1), "random_grid": True}),
]


def random_episode(env, seed, limit=200):
    """Take unmasked actions at random, and return all that the environment said."""
    rng, said = np.random.default_rng(seed), [env.reset(seed=seed)]
    for _ in range(limit):
        discrete = isinstance(env.action_space, gymnasium.spaces.Discrete)
        allowed = np.flatnonzero(env.unwrapped.action_masks())
        said.append(env.step(rng.choice(allowed) if discrete else rng.uniform(-1, 1, 2).astype("f")))
        assert said[-1][0] in env.observation_space
        if any(said[-1][2:4]):
            break
    return said


def best_return(env, objective):
    """Return what the task's optimum is worth under the environment's rewards."""
    problem = env.problem
    match problem.task:
        case "minigrid":
            return 1 - objective
        case "subgridworld":
            return 1
        case "nav2d":
            distance = math.dist(problem.source, problem.target)
            return 1000 - sum(1 + (distance - 10 * step) / 10 for step in range(1, objective))
        case "multicast" | "distribution-centers":
            return len(problem.targets) - objective
        case "perishable-delivery":
            return 4 * len(problem.products) + 2 * env.n_nodes - objective
    return objective if problem.maximise else -objective


@pytest.mark.parametrize("name", IDS)
def test_gymnasium_finds_no_fault(name):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(name).unwrapped, skip_render_check=True)


@pytest.mark.parametrize("name", DISTINCT)
@pytest.mark.slow
def test_a_picture_shows_the_episode(name):
    env = gymnasium.make(name, render_mode="rgb_array")
    env.reset(seed=0)
    first = env.render()
    random_episode(env, 0, 10)
    assert first.dtype == np.uint8 and first.shape == env.render().shape
    assert (first != env.render()).any()


@pytest.mark.parametrize(("name", "arguments"), [(name, {}) for name in IDS] + VARIANTS)
@pytest.mark.sampled
def test_a_seed_gives_one_episode_and_the_verifier_agrees_with_its_ending(name, arguments):
    env, twin = gymnasium.make(name, **arguments), gymnasium.make(name, **arguments)
    for seed in range(6):
        said = random_episode(env, seed)
        assert data_equivalence(said, random_episode(twin, seed), exact=True)
        _, _, terminated, _, info = said[-1]
        verdict = env.unwrapped.problem.verify(env.unwrapped.solution())
        if info.get("solved", terminated) and env.unwrapped.solution().to_json() != {"nodes": []}:
            assert verdict.valid
            assert abs(info.get("solution_cost", verdict.objective)) == approx(verdict.objective)


@pytest.mark.parametrize(("name", "arguments"), [(name, {}) for name in IDS] + VARIANTS)
def test_the_oracle_earns_the_optimum_with_unmasked_actions(name, arguments):
    env, played = gymnasium.make(name, time_limit=120, **arguments), 0
    for seed in range(3):
        env.reset(seed=seed)
        advice, result, total = oracle(env), env.unwrapped.solve(), 0
        if result.status == "infeasible":
            assert (advice.status, advice.actions) == ("infeasible", [])
            continue
        for turn, action in enumerate(advice.actions, 1):
            assert action in env.action_space
            assert np.ndim(action) or env.unwrapped.action_masks()[action]
            _, reward, terminated, truncated, info = env.step(action)
            assert (terminated, truncated) == (turn == len(advice.actions), False)
            total += reward
        assert info.get("solved", True)
        assert total == approx(advice.episode_return) == approx(best_return(env.unwrapped, advice.objective))
        # From level 3, a multicast's masks may hide the task's optimum.
        hides = name == "MulticastRouting-v0" and env.unwrapped.parenting > 2
        assert advice.optimal and (hides or advice.objective == approx(result.objective))
        played += 1
    assert played


@pytest.mark.parametrize("name", DISTINCT)
@pytest.mark.slow
def test_sync_and_async_vectors_agree(name):
    # Otherwise each process imports all of this for itself.
    multiprocessing.set_forkserver_preload(["graphsolve.envs.graphs", "pytest"])
    said = []
    for mode in "sync", "async":
        envs = gymnasium.make_vec(name, 2, mode)
        envs.action_space.seed(0)
        said.append([envs.reset(seed=1)[0], *(envs.step(envs.action_space.sample())[:4] for _ in range(12))])
        envs.close()
    assert data_equivalence(*said, exact=True)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        *((name, {}) for name in NATIVE if "MiniGrid" not in name or "-5x5" in name),
        ("subgridworld-v0", {"grid_size": (3, 2, 3), "plane": (1, 0, 1), "max_steps": 9, "hardmode": True}),
    ],
)
@pytest.mark.sampled
def test_each_agent_of_a_native_vector_steps_like_a_single_environment(name, arguments):
    envs, single = gymnasium.make_vec(name, 3, **arguments), gymnasium.make(name, **arguments).unwrapped
    assert isinstance(envs.rules, WalkEnv)
    envs.action_space.seed(0)
    first, _ = envs.reset(seed=5)
    assert (first == envs.reset(seed=5)[0]).all()
    observations, ended = first, True
    for _ in range(230):
        if ended:
            ends = ([values[1].item() for values in end] for end in (envs._states, envs._goals))
            assert single.reset(options={"problem": single._problem_of(*ends)})[0] == approx(observations[1])
        assert (envs.action_masks()[1] == single.action_masks()).all()
        actions = envs.action_space.sample()
        observations, *outcome, infos = envs.step(actions)
        observation, *expected, info = single.step(actions[1])
        assert observations in envs.observation_space and np.allclose(observations[1], observation)
        assert [values[1].item() for values in outcome] == approx(expected)
        assert "goal" not in info or (infos["goal"][1] == info["goal"]).all()
        if ended := any(expected[1:]):
            observations, *outcome, _ = envs.step(actions)
            assert not any(values[1] for values in outcome)


@pytest.mark.parametrize("name", GRAPH_ENVS)
def test_a_masked_action_ends_the_episode_unsolved(name):
    env = gymnasium.make(name, n_nodes=20, n_edges=30)
    env.reset(seed=3)
    penalty = {"ShortestPath-v0": 20, "graphsolve/Painter-v0": 480}.get(name, 40)
    penalty *= 3 if name.startswith(("Multicast", "Perishable")) else 1
    while (mask := env.unwrapped.action_masks())[1:].all():
        env.step(1)
    _, reward, terminated, _, info = env.step(1 + mask[1:].argmin())
    assert (reward, terminated, info["solved"], info["invalid_action"]) == (-penalty, True, False, True)


@pytest.mark.parametrize("name", DISTINCT)
def test_a_given_problem_holds_for_one_episode_and_copies_are_independent(name):
    env = gymnasium.make(name).unwrapped
    own_space, problem = env.observation_space, graphsolve.generate(env.problem.task, 30, seed=1)
    observation, _ = env.reset(options={"problem": problem})
    assert env.problem is problem and observation in env.observation_space
    env.action_space.seed(0)
    twin, action = copy.deepcopy(env), env.action_space.sample()
    assert data_equivalence(twin.step(action), env.step(action), exact=True)
    assert env.reset()[0] in own_space and env.problem is not problem
    fixed = gymnasium.make(name, problem=problem)
    assert (fixed.reset()[0] == observation).all() and (fixed.reset()[0] == observation).all()
