import heapq
import json
import math

import numpy as np
import pytest

import graphsolve
from graphsolve import Gridworld, InputError, MiniGrid, Nav2D, SubGridWorld, formats
from graphsolve.formats.movingai import read_rows
from graphsolve.strategies.navigation.jump_points import JumpPoints

TASKS = ["gridworld", "minigrid", "subgridworld", "nav2d", "transit"]
SMALL = {"rows": ["..@", "...", "@.."], "source": [0, 0], "target": [2, 2]}


def least_cost(start, successors, is_goal):
    queue, seen = [(0, start)], set()
    while queue:
        cost, state = heapq.heappop(queue)
        if is_goal(state):
            return cost
        if state not in seen:
            seen.add(state)
            for step, successor in successors(state):
                heapq.heappush(queue, (cost + step, successor))
    return None


def random_cells(seed, most=14):
    rng = np.random.default_rng(seed)
    blocked = rng.random(rng.integers(2, most, 2)) < rng.uniform(0, 0.45)
    blocked[0, 0] = False
    free = [tuple(cell) for cell in np.argwhere(~blocked).tolist()]
    source, target = (free[i] for i in rng.integers(len(free), size=2))
    return rng, blocked, set(free), source, target


def gridworld_case(seed, most=14):
    _, blocked, free, source, target = random_cells(seed, most)
    diagonal = seed % 4 > 0

    def successors(cell):
        x, y = cell
        for dx in -1, 0, 1:
            for dy in -1, 0, 1:
                if {(x + dx, y + dy), (x + dx, y), (x, y + dy)} <= free and (diagonal or not dx * dy):
                    yield math.hypot(dx, dy), (x + dx, y + dy)

    return Gridworld(blocked.T, source, target, diagonal), least_cost(source, successors, target.__eq__)


def minigrid_case(seed, most=14):
    rng, blocked, free, source, target = random_cells(seed, most)
    start = (*source, int(rng.integers(4)))

    def successors(state):
        x, y, d = state
        ahead = x + (1, 0, -1, 0)[d], y + (0, 1, 0, -1)[d]
        return [(1, (x, y, (d + 1) % 4)), (1, (x, y, (d - 1) % 4))] + [(1, (*ahead, d))] * (ahead in free)

    problem = MiniGrid(*blocked.shape, start, target, np.argwhere(blocked))
    return problem, least_cost(start, successors, lambda state: state[:2] == target)


def subgridworld_case(seed, most=14):
    rng, blocked, free, source, target = random_cells(seed, most)
    normal = seed % 3

    def lifted(cell, layer):
        return (*cell[:normal], int(layer), *cell[normal:])

    space = {lifted(cell, layer) for cell in free for layer in range(3)}
    start, goal = lifted(source, rng.integers(3)), lifted(target, rng.integers(3))

    def successors(cell):
        around = [(*cell[:i], cell[i] + way, *cell[i + 1 :]) for i in range(3) for way in (1, -1)]
        return [(1, other) for other in around if other in space]

    problem = SubGridWorld(lifted(blocked.shape, 3), start, goal, lifted((1, 1), 0), np.argwhere(blocked))
    return problem, least_cost(start, successors, goal.__eq__)


CASES = [gridworld_case, minigrid_case, subgridworld_case]


def check(problem, optimum, **options):
    result = graphsolve.solve(problem, time_limit=120, **options)
    assert result.status == ("infeasible" if optimum is None else "optimal")
    assert result.objective == pytest.approx(optimum)
    if optimum is not None:
        assert graphsolve.verify(problem, json.loads(json.dumps(result.solution.to_json())))
    return result


@pytest.mark.parametrize("case", CASES)
def test_auto_matches_a_plain_search(case):
    for seed in range(150):
        check(*case(seed))


def test_jumps_match_a_plain_search_on_larger_maps():
    for seed in range(1, 300, 2):
        check(*gridworld_case(seed, 32))


def test_a_map_too_large_to_search_in_place_is_solved_by_a_job():
    check(Gridworld(np.zeros((1100, 1100), bool), (0, 0), (1099, 99)), 1000 + 99 * math.sqrt(2))


def test_a_cluttered_map_is_searched_cell_by_cell():
    blocked = np.random.default_rng(0).random((300, 300)) < 0.2
    blocked[150, :-5] = True
    blocked[148:153, -5:] = blocked[145:150, :5] = blocked[151:156, :5] = False
    problem = Gridworld(blocked, (0, 149), (0, 151))
    jumped = JumpPoints(problem.floor).path(problem.source, problem.target)
    assert check(problem, problem.evaluate(jumped)).found_by == "dijkstra"


@pytest.mark.parametrize("pure", [False, True])
@pytest.mark.parametrize("backend", ["ilp", "cpsat", "sat", "asp", "pddl"])
@pytest.mark.sampled
def test_every_back_end_proves_the_optimum(backend, pure):
    # A planner takes seconds to start, and sees the same kind of graph for every task.
    for seed, case in enumerate(CASES[pure : pure + 1] if backend == "pddl" else CASES):
        problem, optimum = next(c for n in range(seed + 1, 99) if ((c := case(n, 6))[1] or 0) > 3)
        assert check(problem, optimum, backend=backend, pure=pure, threads=1).bound_by == backend
    check(Gridworld([".@", "@."], (0, 0), (1, 1)), None, backend=backend, pure=pure, threads=1)


def test_nav2d_takes_the_fewest_steps():
    points = [*np.random.default_rng(0).uniform(0, 255, (200, 2, 2)).tolist()]
    exact = [
        ([0, 0], [0, 15]),
        ([0, 0], [0, 255]),
        ([3, 4], [12, 16]),
        ([9, 9], [9, 9]),
        ([0, 0], [255, 255]),
    ]
    for source, target in points + exact:
        check(Nav2D(source, target), max(1, math.ceil((math.dist(source, target) - 5) / 10)))


def test_nav2d_has_no_back_end_but_auto():
    with pytest.raises(graphsolve.UnsupportedError, match="geometry"):
        graphsolve.solve(Nav2D((0, 0), (9, 9)), "sat")


@pytest.mark.parametrize(
    ("problem", "solution", "step", "reason"),
    [
        (Gridworld(**SMALL), {"path": []}, None, "empty"),
        (Gridworld(**SMALL), {"path": [[1, 1], [2, 2]]}, 1, "starts at"),
        (Gridworld(**SMALL), {"path": [[0, 0], [2, 2]]}, 2, "no single step"),
        (Gridworld(**SMALL), {"path": [[0, 0], [1, 0], [2, 0]]}, 3, "blocked"),
        (Gridworld(**SMALL), {"path": [[0, 0], [1, 0], [2, 1]]}, 3, "cuts a corner"),
        (Gridworld(**SMALL), {"path": [[0, 0], [-1, 0]]}, 2, "not a cell"),
        (Gridworld(**SMALL), {"path": [[0, 0], [10**30, 0], "a"]}, 2, "not a cell"),
        (Gridworld(**SMALL), {"path": [[0, 0], [1, 1]]}, None, "ends at (1, 1)"),
        (Gridworld(**SMALL, diagonal=False), {"path": [[0, 0], [1, 1]]}, 2, "no single step"),
        (MiniGrid(3, 1, (0, 0, 0), (1, 0)), {"actions": [2, 0]}, 2, "reached already"),
        (MiniGrid(3, 1, (0, 0, 0), (1, 0)), {"actions": [0, 3]}, 2, "not an action"),
        (MiniGrid(3, 1, (0, 0, 0), (2, 0), [(1, 0)]), {"actions": [2, 2]}, None, "ends at (0, 0, 0)"),
        (SubGridWorld((2, 2, 2), (0, 0, 0), (1, 0, 1)), {"actions": [0]}, None, "ends at (1, 0, 0)"),
        (Nav2D((0, 0), (0, 0)), {"actions": []}, None, "no action"),
        (Nav2D((0, 0), (0, 20)), {"actions": [[-1, 3]]}, 1, "not an action"),
    ],
)
def test_the_verifier_names_the_first_fault_and_the_scene_shows_it(problem, solution, step, reason):
    from graphsolve.scenes import describe

    verdict = graphsolve.verify(problem, solution)
    assert (verdict.valid, verdict.step) == (False, step)
    assert reason in verdict.reason
    assert (describe(problem, problem.solution_type.from_json(solution)).bad_step is None) == (step is None)


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("nodes", [2, 7, 60])
def test_generated_problems_round_trip_and_are_solvable(task, nodes, tmp_path):
    for seed in range(4):
        problem = graphsolve.generate(task, nodes, seed)
        (path := tmp_path / "problem.json").write_text(formats.problem_text(problem))
        again = graphsolve.read(path)
        assert again.to_json() == problem.to_json() == graphsolve.generate(task, nodes, seed).to_json()
        result = graphsolve.solve(again, time_limit=120)
        (path := tmp_path / "answer.json").write_text(formats.solution_text(again, result.solution))
        assert (
            graphsolve.verify(problem, graphsolve.read_solution(path, problem)).objective == result.objective
        )


@pytest.mark.parametrize(
    ("task", "data", "message"),
    [
        (Gridworld, {**SMALL, "source": "2,0"}, "blocked"),
        (Gridworld, {**SMALL, "target": [3, 0]}, "outside"),
        (Gridworld, {**SMALL, "target": "1.5,1"}, "whole numbers"),
        (Gridworld, {**SMALL, "rows": ["..", "."]}, "row of 2"),
        (Gridworld, {**SMALL, "rows": [""]}, "outside"),
        (Gridworld, {**SMALL, "diagonals": False}, "no parameter 'diagonals'"),
        (Gridworld, {"rows": ["."], "source": [0, 0]}, "--set target="),
        (MiniGrid, {"width": 10**9, "height": 10**9, "source": [0, 0, 0], "target": [1, 1]}, "limit"),
        (MiniGrid, {"width": 2, "height": 2, "source": [0, 0, 4], "target": [1, 1]}, "direction"),
        (
            MiniGrid,
            {"width": 2, "height": 2, "source": "0,0,0", "target": "1,1", "walls": [[1], [1, 2]]},
            "pairs",
        ),
        (
            SubGridWorld,
            {"grid_size": "2,2,2", "plane": "1,1,1", "source": "0,0,0", "target": "1,1,1"},
            "plane",
        ),
        (Nav2D, {"source": [0, "nan"], "target": [1, 1]}, "X,Y"),
        (Nav2D, {"source": [0, 256], "target": [1, 1]}, "outside"),
    ],
)
def test_bad_problems_are_refused(task, data, message):
    with pytest.raises(InputError, match=message):
        task.from_json(data)


def test_json_may_leave_out_its_task_and_carry_a_remark(tmp_path):
    data = {
        "comment": "a",
        "width": 3,
        "height": 1,
        "walls": [[2.0, 0.0]],
        "source": "0,0,0",
        "target": [1, 0],
    }
    (path := tmp_path / "a.json").write_text(json.dumps(data))
    assert graphsolve.read(path).to_json() == MiniGrid(3, 1, (0, 0, 0), (1, 0), [(2, 0)]).to_json()


def test_a_map_reads_as_people_save_it(tmp_path):
    text = "\ufeffTYPE octile\r\nWidth\t3\r\n\r\nheight 3 \r\nMAP\r\n..t \r\n...\r\n@..\r\n\r\n"
    (path := tmp_path / "a.map").write_bytes(text.encode())
    assert graphsolve.read(path, source="(0, 0)", target="2 2").to_json() == Gridworld(**SMALL).to_json()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("height 2\nwidth 2\nmap\n..\n.x", "line 5: '.x': expected free cells"),
        ("height 3\nwidth 2\nmap\n..\n..", "there are 2 rows"),
        ("height 999999999999\nwidth 2\nmap\n", "limit"),
        ("width 2\nmap\n..", "height N"),
    ],
)
def test_a_broken_map_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_rows(text, "a.map")


@pytest.mark.parametrize(("name", "every"), [("arena.map", 1), ("maze512-32-9.map", 200)])
def test_moving_ai_scenarios_have_their_published_lengths(data, name, every):
    path = data / "movingai" / name
    floor = Gridworld(read_rows(path.read_text(), name), *[(1, 11)] * 2).floor
    for line in path.with_suffix(".map.scen").read_text().splitlines()[1::every]:
        *_, x, y, goal_x, goal_y, length = line.split()
        result = graphsolve.solve(Gridworld(floor, (x, y), (goal_x, goal_y)), time_limit=120)
        assert (result.status, result.objective) == ("optimal", pytest.approx(float(length), abs=1e-3))
