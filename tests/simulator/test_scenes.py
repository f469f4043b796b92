import networkx as nx
import numpy as np
import pytest

import graphsolve
from graphsolve.errors import InputError
from graphsolve.graphs.graph import Graph
from graphsolve.scenes import all_layers, describe, layout, palette, types
from graphsolve.scenes.words import figure
from graphsolve.simulator import simulate
from graphsolve.simulator.frames import picture
from graphsolve.simulator.key import key_entries
from graphsolve.simulator.labelling import LINE_HEIGHT, for_picture
from graphsolve.tasks.painter import Painter, Plan
from graphsolve.tasks.registry import TASKS
from graphsolve.tasks.solutions import NodeSet, Tree
from tests.simulator.helpers import (
    BAD_PLAN,
    CORRIDOR,
    CORRIDOR_PLAN,
    GRAPH_TASKS,
    corridor,
    of_json,
    readout,
    sites,
    solved,
    words,
)

SQUARE = [("a", "b", 0.1), ("b", "c", 0.2), ("c", "d", 0.4), ("d", "a", 0.8)]


def layer(scene, legend):
    return next(layer for layer in scene.layers if layer.legend == legend)


def test_the_painters_panel_follows_the_plan():
    simulation = corridor()
    states = range(simulation.steps + 1)
    assert [readout(simulation, "Rooms painted", state)[0] for state in states] == list("00000112223")
    held = [readout(simulation, "Container 0", state) for state in states]
    assert held == ["empty", *["COLOR2"] * 4, *["empty"] * 4, "COLOR0", "empty"]
    for step, line in enumerate(CORRIDOR_PLAN, 1):
        assert {line, f"{step} of 10"} <= set(words(simulation.drawing.panel, step))


def test_y_points_down_for_the_painter_and_up_for_points():
    painter = corridor().drawing
    assert painter.agent(4)[1] > painter.agent(0)[1]
    assert of_json(graphsolve.TSP(coordinates=[(0, 0), (1, 1)]), tour=[0, 1]).drawing.scale[1] < 0


def test_an_invalid_plan_ends_with_its_bad_step_and_the_reason():
    simulation = corridor(BAD_PLAN)
    assert simulation.steps == simulation.verdict.step == 8
    reason = "Invalid at step 8: ROOM2 is painted and cannot be entered"
    assert {BAD_PLAN[7], reason} <= set(words(simulation.drawing.panel, 8))
    assert reason in words(simulation.drawing.panel, 0)
    assert readout(simulation, "Rooms painted", 8) == "2 of 3"


def test_an_unfinished_plan_is_faulted_unless_it_is_partial():
    plan = Plan.parse(CORRIDOR_PLAN[:5])
    assert "leaving ROOM0 and 1 more unpainted" in describe(CORRIDOR, plan).verdict
    assert describe(CORRIDOR, plan, partial=True).verdict == ""


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.sampled
def test_an_empty_solution_draws_the_problem(task):
    problem, solution = solved(task)
    scene = describe(problem, solution.from_json({key: [] for key in solution.to_json()}), partial=True)
    assert len(scene.captions) == 1
    assert picture(scene, 320).shape == (180, 320, 3)


@pytest.mark.parametrize("task", GRAPH_TASKS)
@pytest.mark.parametrize("fault", ["unknown node", "repeated step"])
def test_graph_solutions_stop_where_the_verifier_does(task, fault):
    problem, solution = solved(task)
    ((key, steps),) = solution.to_json().items()
    stranger = {"edges": [0, "x"], "classes": ["x"]}.get(key, "x")
    simulation = of_json(problem, **{key: [*steps, stranger if fault == "unknown node" else steps[-1]]})
    assert simulation.steps == simulation.verdict.step == len(steps) + 1
    assert simulation.verdict.reason in " ".join(words(simulation.drawing.panel, simulation.steps))


@pytest.mark.parametrize(
    ("task", "stranger"),
    [
        ("gridworld", [-4, 10**30]),
        ("gridworld", "x"),
        ("minigrid", 7),
        ("subgridworld", 9),
        ("nav2d", [3, 0]),
    ],
)
def test_navigation_solutions_stop_where_the_verifier_does(task, stranger):
    problem, solution = solved(task)
    ((key, steps),) = solution.to_json().items()
    simulation = of_json(problem, **{key: [*steps[:-1], stranger]})
    assert simulation.steps == simulation.verdict.step == len(steps)
    assert simulation.verdict.reason in " ".join(words(simulation.drawing.panel, simulation.steps))


@pytest.mark.parametrize("task", GRAPH_TASKS)
def test_a_readout_ends_at_the_verifiers_objective(task):
    problem, solution = solved(task)
    finals = [readout.values[-1].split(" of ")[0] for readout in describe(problem, solution).readouts]
    assert figure(problem.evaluate(solution)) in finals


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.sampled
def test_every_mark_and_line_is_in_the_key(task):
    problem, solution = solved(task)
    ((key, steps),) = solution.to_json().items()
    for each in (solution, solution.from_json({key: [*steps, steps[0]]})):
        simulation = simulate(problem, each)
        shapes = [layer for layer in all_layers(simulation.scene) if not isinstance(layer, types.Labels)]
        assert all(layer.legend for layer in shapes)
        assert set(key_entries(simulation.scene)) <= set(words(simulation.drawing.panel, 0))


LINE = [("a", "b"), ("b", "c"), ("c", "d"), ("d", "e")]
BUDGET = graphsolve.VertexCover(LINE)


@pytest.mark.parametrize(
    ("problem", "solution", "named"),
    [
        (graphsolve.IndependentSet(LINE), {"nodes": ["a", "d", "b"]}, "ab"),
        (graphsolve.VertexCover(LINE), {"nodes": ["b"]}, "cd"),
        (graphsolve.Coloring(LINE), {"classes": [["a", "c", "d"], ["b", "e"]]}, "cd"),
        (graphsolve.DominatingSet(LINE), {"nodes": ["a", "c"]}, "e"),
        (graphsolve.ShortestPath(LINE, "a", "e"), {"path": ["a", "b"]}, "be"),
        (graphsolve.ShortestPath(LINE, "a", "e"), {"path": ["c"]}, "ac"),
        (graphsolve.Multicast(LINE, "a", ["c"], 1), {"edges": LINE[:2]}, "c"),
        (graphsolve.PerishableDelivery(LINE, "a", [("b", "e")], 1), {"walk": list("abbcd")}, "be"),
        (graphsolve.TSP(LINE, targets=["a", "c"]), {"tour": ["a", "c"], "walk": list("abcb")}, "ab"),
        (BUDGET.subject_to(BUDGET.node("b") + BUDGET.node("e") <= 0), {"nodes": ["b", "d"]}, "be"),
        # Numbers in a reason are not nodes.
        (graphsolve.Multicast([(0, 1, 2), (1, 2, 1), (2, 3, 1)], 0, [1], 0), {"edges": [[0, 1]]}, [1]),
    ],
)
def test_the_nodes_that_the_reason_names_are_marked(problem, solution, named):
    scene = of_json(problem, **solution).scene
    assert {problem.graph.names[scene.nearest_node(*point)] for point in scene.faults} == set(named)


def test_the_rooms_that_the_reason_names_are_marked():
    clash = [line.replace("COLOR1", "COLOR2") for line in CORRIDOR_PLAN]
    for plan, rooms in ((clash, {1, 2}), (CORRIDOR_PLAN[:7], {0})):
        scene = corridor(plan).scene
        assert {scene.nearest_node(*point) for point in scene.faults} == rooms


@pytest.mark.parametrize("seed", range(3))
def test_a_wide_picture_has_all_of_sixty_names_and_none_overlap(seed):
    simulation = sites(seed=seed)
    tags = for_picture(simulation.drawing, smallest=6.5 / 3)
    assert set(simulation.drawing.tags[0].texts) <= {" ".join(tag.lines).replace("- ", "-") for tag in tags}
    halves = np.array([(tag.width, LINE_HEIGHT * tag.size * len(tag.lines)) for tag in tags]) / 2
    centres = np.array([tag.centre() for tag in tags])
    assert (np.abs(centres[:, None] - centres) < halves[:, None] + halves - 1e-9).all(axis=2).sum() == len(
        tags
    )


def test_a_tour_closes_with_its_last_step():
    simulation = of_json(graphsolve.TSP(SQUARE), tour=list("abcd"))
    assert [readout(simulation, "Length", state) for state in range(5)] == ["0", "0", "0.1", "0.3", "1.5"]
    assert "Go to d and back to a" in words(simulation.drawing.panel, 4)


def test_a_tree_grows_from_its_root_and_shows_depths():
    problem = graphsolve.Multicast(SQUARE, "a", ["c", "d"], 1)
    simulation = of_json(problem, edges=[["d", "c"], ["b", "a"], ["b", "c"]])
    assert "Join a to b" in words(simulation.drawing.panel, 1)
    assert [readout(simulation, "Deepest target", state) for state in (1, 2, 3)] == [
        "0 of 1",
        "0.3 of 1",
        "0.7 of 1",
    ]
    assert {"depth 0.3", "depth 0.7"} & set(words(simulation.drawing.tags, 2)) == {"depth 0.3"}


def test_a_products_clock_runs_while_it_is_carried():
    simulation = of_json(graphsolve.PerishableDelivery(SQUARE, "a", [("b", "d")], 0.7), walk=list("abbcd"))
    clock = [readout(simulation, "Product 1", state) for state in range(2, 6)]
    assert clock == ["waiting", "0.7 left", "0.5 left", "delivered"]
    assert "Go to d and deliver product 1" in words(simulation.drawing.panel, 5)


@pytest.mark.parametrize("task", ["dominating-set", "distribution-centers"])
def test_reach_is_what_the_verifier_counts_as_covered(task):
    problem, nodes = graphsolve.generate(task, 40), np.random.default_rng(0).permutation(40)[:12]
    since = layer(describe(problem, NodeSet(nodes)), "within reach").since
    for state in range(len(nodes) + 1):
        assert np.array_equal(since <= state, problem.covered(nodes[:state]))


def test_classes_differ_in_more_than_colour():
    styles = [palette.category(number) for number in range(palette.CATEGORIES)]
    assert len(set(styles)) == len(styles)
    assert len({style.shape for style in styles[:7]}) == 7


@pytest.mark.parametrize(
    ("problem", "solution"),
    [
        (graphsolve.Coloring(Graph(0)), {"classes": []}),
        (graphsolve.DominatingSet(Graph(0)), {"nodes": []}),
        (graphsolve.MST(Graph(1)), {"edges": []}),
        (graphsolve.TSP(coordinates=[(5, 5)]), {"tour": [0]}),
        (graphsolve.TSP(coordinates=[(5, 5)] * 4), {"tour": [0, 1, 2, 3]}),
        (graphsolve.TSP(coordinates=[(0, 0, 1), (0, 1e-9, 2), (0, 3e-9, 0)]), {"tour": [0, 1, 2]}),
        (graphsolve.TSP(matrix=np.zeros((5, 5))), {"tour": [0, 1, 2, 3, 4]}),
        (graphsolve.IndependentSet(Graph(400)), {"nodes": list(range(400))}),
        (graphsolve.Coloring(nx.complete_graph(70)), {"classes": [[node] for node in range(70)]}),
        (graphsolve.ShortestPath([(0, 1, 0), (1, 0, 2)], 0, 0, directed=True), {"path": [0]}),
        (graphsolve.PerishableDelivery(SQUARE, "a", [("a", "a")], 0), {"walk": ["a", "a"]}),
        (Painter(1, [], 0, [0]), {"actions": CORRIDOR_PLAN[-2:]}),
    ],
    ids=repr,
)
@pytest.mark.filterwarnings("error")
def test_degenerate_problems_stay_on_the_page(problem, solution):
    simulation = of_json(problem, **solution)
    assert simulation.verdict
    left, top, width, height = simulation.drawing.window
    for items in simulation.drawing.map:
        if not getattr(items, "carried", False):
            assert ((items.points >= (left, top)) & (items.points <= (left + width, top + height))).all()
    assert simulation._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    "graph",
    [
        nx.star_graph(30),
        nx.petersen_graph(),
        nx.path_graph(500),
        nx.balanced_tree(4, 4),
        nx.grid_graph((20, 20)),
    ],
    ids=str,
)
@pytest.mark.sampled
def test_layouts_keep_nodes_apart_and_neighbours_near(graph):
    tails, heads = np.array(nx.convert_node_labels_to_integers(graph).edges).T
    points = layout.arrange(len(graph), tails, heads)
    gaps = np.linalg.norm(points[:, None] - points, axis=2)
    assert gaps[np.triu_indices(len(graph), 1)].min() > 0.4 * layout.spacing_of(points)
    assert gaps[tails, heads].mean() < gaps[gaps > 0].mean()
    assert np.array_equal(points, layout.arrange(len(graph), tails, heads))


def test_a_tangled_graph_is_laid_out_by_its_finished_tree():
    problem = graphsolve.generate("mst", 150, edges=600)
    edges = np.array(nx.minimum_spanning_tree(nx.from_scipy_sparse_array(problem.graph.matrix)).edges)

    def tree_length(partial):
        points = describe(problem, Tree(edges), partial=partial).nodes
        return np.linalg.norm(points[edges[:, 0]] - points[edges[:, 1]], axis=1).sum() / np.ptp(points)

    assert tree_length(partial=False) < tree_length(partial=True) / 2


def test_a_scene_past_the_limit_is_refused():
    with pytest.raises(InputError, match="nodes to draw are more than the limit"):
        simulate(graphsolve.Clique(Graph(types.MAX_NODES_SHOWN + 1)), NodeSet([0]))
