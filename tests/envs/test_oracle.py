"""The oracle from any state."""

import math
from collections import deque

import gymnasium
import numpy as np
import pytest
from pytest import approx

import graphsolve as gs
from graphsolve import api
from graphsolve.envs import IDS, oracle
from graphsolve.envs.graphs import GRAPH_ENVS, painter_remainder
from tests.envs.helpers import allowed, best_by_search, random_allowed, random_prefix


def nearly_tied(make):
    """Return a sampler of problems whose weights, or costs, differ only in the thirteenth digit."""

    def sampler(rng):
        graph = gs.generate("mst", 6, rng.integers(10**6), edges=11).graph
        weights, costs = (10**12 + rng.integers(5, size=count) for count in (11, 6))
        return make(gs.Graph(6, graph.tails, graph.heads, weights), costs)

    return {"problem": sampler}


# An id, its arguments and the longest prefix.
CASES = [
    ("ShortestPath-v0", {"n_nodes": 9, "n_edges": 13}, 4),
    *[("LongestPath-v0", {"n_nodes": 8, "n_edges": 13, "parenting": level}, 3) for level in (0, 1, 2)],
    *[("TSP-v0", {"n_nodes": 7, "n_edges": 15, "parenting": level}, 7) for level in (1, 2)],
    ("TSP-v0", {"n_nodes": 6, "distribution": "points"}, 6),
    ("TSP-v0", {"problem": [gs.generate(task, 6, 1) for task in ("tsp", "hamiltonian-cycle")]}, 4),
    ("SteinerTree-v0", {"n_nodes": 6, "n_edges": 9}, 4),
    *[("MulticastRouting-v0", {"n_nodes": 6, "n_edges": 9, "parenting": level}, 2) for level in (1, 2)],
    ("MulticastRouting-v0", {"n_nodes": 7, "n_edges": 14, "n_dests": 4, "max_distance": 1.6}, 2),
    *[(name, {"n_nodes": 9}, 3) for name in ("MaxIndependentSet-v0", "graphsolve/Clique-v0")],
    *[(f"graphsolve/{name}-v0", {"n_nodes": 7}, 4) for name in ("VertexCover", "DominatingSet", "Coloring")],
    *[
        ("DensestSubgraph-v0", {"n_nodes": 10, "n_edges": 11, "n_choices": 6, "parenting": p}, 3)
        for p in (0, 1)
    ],
    *[
        ("DistributionCenter-v0", {"n_nodes": 7, "n_edges": 7, "target_count": 5, "parenting": p}, 2)
        for p in (1, 2)
    ],
    ("PerishableProductDelivery-v0", {"n_nodes": 5, "n_edges": 6, "n_products": 2, "delivery_time": 1.7}, 8),
    ("TSP-v0", nearly_tied(lambda graph, _: gs.TSP(graph)), 3),
    ("LongestPath-v0", nearly_tied(lambda graph, _: gs.LongestPath(graph, 0, 1)), 2),
    (
        "MulticastRouting-v0",
        nearly_tied(lambda graph, _: gs.Multicast(graph, 0, [1, 2, 3], 2 * 10**12 + 4)),
        2,
    ),
    ("graphsolve/VertexCover-v0", nearly_tied(gs.VertexCover), 2),
    ("graphsolve/Painter-v0", {"n_nodes": 2, "max_steps": 12}, 10),
    ("subgridworld-v0", {"grid_size": (4, 4, 2), "max_steps": 8, "random_grid": True}, 6),
    *[(name, {"grid_size": 5, "max_steps": 12}, 8) for name in IDS if "MiniGrid" in name and "-5x5" in name],
    *[("graphsolve/Gridworld-v0", {"size": 6, "max_steps": 8, "diagonal": way}, 6) for way in (False, True)],
    ("graphsolve/Transit-v0", {"feed": "examples/transit"}, 4),
]


def check_against_search(name, arguments, longest, seeds):
    tells_state = {"observation": "dict"} if name in GRAPH_ENVS else {}
    env = gymnasium.make(name, time_limit=120, **arguments, **tells_state)
    for seed in seeds:
        env.reset(seed=seed)
        rewards = random_prefix(env, np.random.default_rng(seed), longest)
        best, advice = best_by_search(env, sum(rewards)), oracle(env, from_here=True)
        if best is None:
            assert (advice.status, advice.actions, advice.episode_return) == ("infeasible", [], None), seed
            continue
        assert (advice.status, advice.episode_return) == ("optimal", approx(best, abs=1e-6)), seed
        for turn, action in enumerate(advice.actions, 1):
            assert action in allowed(env)
            _, reward, terminated, truncated, _ = env.step(action)
            assert (terminated, truncated) == (turn == len(advice.actions), False)
            rewards.append(reward)
        assert env.unwrapped.standing.solved and sum(rewards) == approx(best)


@pytest.mark.parametrize(("name", "arguments", "longest"), CASES)
def test_after_a_random_prefix_the_oracle_equals_exhaustive_search(name, arguments, longest):
    check_against_search(name, arguments, longest, range(5))


@pytest.mark.slow
@pytest.mark.parametrize(("name", "arguments", "longest"), CASES)
def test_it_does_so_on_many_seeds(name, arguments, longest):
    check_against_search(name, arguments, longest, range(5, 100))


def test_the_cases_cover_every_discrete_kind_of_environment():
    kinds = {gymnasium.spec(name).entry_point for name in IDS if not name.startswith("nav2d")}
    assert kinds == {gymnasium.spec(name).entry_point for name, _, _ in CASES}


@pytest.mark.parametrize("name", [name for name in IDS if name.startswith("nav2d")])
def test_in_the_open_field_no_first_step_beats_going_straight(name):
    def straight(distance):
        steps = max(1, math.ceil((distance - 5) / 10))
        return 1000 - sum(1 + (distance - 10 * step) / 10 for step in range(1, steps))

    env, rng = gymnasium.make(name).unwrapped, np.random.default_rng(0)
    env.reset(seed=0)
    earned = sum(env.step(rng.uniform(-1, 1, 2))[1] for _ in range(5))
    best = oracle(env, from_here=True).episode_return
    assert best == approx(earned + straight(math.dist(env._state, env._goal)))
    for action in rng.uniform(-1, 1, (200, 2)):
        after = env.rehearsal(from_here=True)
        assert earned + after.step(action)[1] + straight(math.dist(after._state, after._goal)) <= best + 1e-4
    for _ in range(93):
        env.step([0, -1])
    assert oracle(env, from_here=True).status == "infeasible"


def fewest_painter_actions(problem, room, containers, colours):
    """Search every state breadth first, with the colours spelt out."""
    queue = deque([(room, tuple(containers), tuple(colours))])
    distances = {queue[0]: 0}
    while queue:
        room, held, colours = state = queue.popleft()
        if None not in colours:
            return distances[state]
        around = problem.neighbours[room]
        onward = [(other, held, colours) for other in around if colours[other] is None]
        for this, other in (held, held[::-1]):
            if problem.is_source[room]:
                onward += [(room, (colour, other), colours) for colour in range(4)]
            if this is not None and colours[room] is None and this not in [colours[each] for each in around]:
                onward.append((room, (other, None), (*colours[:room], this, *colours[room + 1 :])))
        for following in onward:
            if following not in distances:
                distances[following] = distances[state] + 1
                queue.append(following)
    return None


@pytest.mark.parametrize("seeds", [range(12), pytest.param(range(12, 300), marks=pytest.mark.slow)])
def test_a_begun_painting_is_finished_in_the_fewest_actions(seeds, monkeypatch):
    """The oracle paints some rooms first, as random play soon shuts the painter in."""
    env, statuses = (
        gymnasium.make("graphsolve/Painter-v0", n_nodes=6, n_edges=9, n_sources=2).unwrapped,
        set(),
    )
    for seed in seeds:
        monkeypatch.setattr(painter_remainder, "_MOST_ROOMS_WITHOUT_SOLVER", 2 if seed % 2 else 10)
        env.reset(seed=seed)
        rng = np.random.default_rng(seed)
        for action in oracle(env).actions[: rng.integers(6, 12)]:
            env.step(action)
        random_prefix(env, rng, 14)
        painting, advice = env._replayed()[0], oracle(env, from_here=True)
        left = fewest_painter_actions(env.problem, painting.room, painting.containers, painting.colours)
        statuses.add(advice.status)
        assert (advice.status, len(advice.actions)) == (
            ("infeasible", 0) if left is None else ("optimal", left)
        )
    assert statuses == {"optimal", "infeasible"}


def test_where_masks_hide_the_best_multicast_tree_the_oracle_finds_the_best_that_is_left():
    env, hidden = (
        gymnasium.make("MulticastRouting-v0", n_nodes=8, n_edges=16, n_dests=5, observation="dict"),
        0,
    )
    for seed in range(10):
        env.reset(seed=seed)
        advice = oracle(env, time_limit=120)
        assert (advice.status, advice.episode_return) == ("optimal", approx(best_by_search(env, 0)))
        hidden += advice.objective > env.unwrapped.solve().objective
    assert hidden


def test_a_longer_way_with_fewer_steps_fits_a_step_limit():
    problem = gs.generate("gridworld", 144, 60, density=0.15)
    shortest = gs.solve(problem)
    env = gymnasium.make(
        "graphsolve/Gridworld-v0", problem=problem, max_steps=len(shortest.solution.steps) - 2
    )
    advice = oracle(env)
    assert (advice.status, advice.episode_return) == ("optimal", approx(best_by_search(env, 0)))
    assert advice.objective > shortest.objective


def test_advice_that_is_followed_is_not_solved_again(monkeypatch):
    solves, solve = [], api.solve
    monkeypatch.setattr(api, "solve", lambda *given, **options: solves.append(1) or solve(*given, **options))
    envs = gymnasium.make_vec("TSP-v0", 2, n_nodes=7, distribution="points")
    envs.reset(seed=0)
    first = oracle(envs, from_here=True)
    for turn in range(1, 4):
        envs.step([advice.actions[turn - 1] for advice in first])
        assert [each.actions for each in oracle(envs, from_here=True)] == [
            each.actions[turn:] for each in first
        ]
    assert len(solves) == 2
    envs.step([first[0].actions[3], first[1].actions[4]])
    followed, strayed = oracle(envs, from_here=True)
    assert len(solves) == 3
    assert followed.episode_return == first[0].episode_return
    assert strayed.episode_return < first[1].episode_return
    assert oracle(envs)[1].episode_return == approx(first[1].episode_return)


@pytest.mark.parametrize(
    ("name", "count", "mode"),
    [
        ("graphsolve/Coloring-v0", 16, None),
        ("ShortestPath-v0", 3, "sync"),
        pytest.param("ShortestPath-v0", 2, "async", marks=pytest.mark.slow),
    ],
)
def test_a_vector_gets_the_advice_of_each_agent(name, count, mode):
    envs, single = gymnasium.make_vec(name, count, mode), gymnasium.make(name)
    actions = random_allowed(envs.reset(seed=0)[1]["mask"], np.random.default_rng(0))
    envs.step(actions)
    for agent, advice in enumerate(oracle(envs, from_here=True, jobs=2)):
        single.reset(seed=agent)
        single.step(actions[agent])
        assert (advice.status, advice.episode_return) == (
            "optimal",
            oracle(single, from_here=True).episode_return,
        )
    envs.close()


@pytest.mark.parametrize("name", ["Simple-MiniGrid-Empty-5x5-v0", "graphsolve/Gridworld-v0", "nav2dHard-v0"])
def test_walkers_earn_what_the_oracle_promised(name):
    envs = gymnasium.make_vec(name, 3)
    envs.reset(seed=3)
    envs.action_space.seed(0)
    totals = sum(envs.step(envs.action_space.sample())[1] for _ in range(2))
    advice, whole = oracle(envs, from_here=True), oracle(envs)
    for turn in range(max(len(each.actions) for each in advice)):
        playing = np.array([turn < len(each.actions) for each in advice])
        totals += playing * envs.step([each.actions[turn % len(each.actions)] for each in advice])[1]
    assert totals == approx([each.episode_return for each in advice])
    assert all(
        rest.episode_return <= best.episode_return + 1e-6 for rest, best in zip(advice, whole, strict=True)
    )


@pytest.mark.parametrize(
    "make", [gymnasium.make, lambda *given, **options: gymnasium.make_vec(*given, **options)]
)
def test_the_oracle_heeds_max_episode_steps(make):
    env = make("TSP-v0", n_nodes=6, distribution="points", max_episode_steps=5)
    env.reset(seed=0)
    (advice,) = np.ravel(oracle(env))
    assert advice.status == "infeasible" and "step limit" in advice.note
