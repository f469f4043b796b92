"""The generators are seeded, and keep their promises."""

from collections import Counter

import networkx as nx
import numpy as np
import pytest

import graphsolve as gs
from graphsolve import formats
from graphsolve.errors import InputError
from graphsolve.graphs import streams
from graphsolve.jit import interpreted
from graphsolve.tasks.random_problems import random_problem
from graphsolve.tasks.registry import problem_type
from tests.graphs.reference import GRAPH_TASKS, optimum
from tests.graphs.samples import EXAMPLES, described


@pytest.mark.parametrize("task", GRAPH_TASKS)
def test_the_seed_decides_the_problem(task):
    first, again, other = (described(problem_type(task).generate(20, seed)) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("task", GRAPH_TASKS)
def test_small_problems_have_a_solution_and_large_ones_are_sparse(task):
    kind = problem_type(task)
    assert all(optimum(kind.generate(nodes, nodes)) is not None for nodes in range(1, 7))
    graph = kind.generate(20_000).graph
    assert graph.metric or (graph.edge_count == 40_000 and not graph.components.any())


@pytest.mark.parametrize("task", GRAPH_TASKS)
def test_each_task_has_an_example(task):
    assert formats.read_problem(EXAMPLES / f"{task}.json").task == task


def test_connected_graphs_are_equally_likely():
    rng = np.random.default_rng(0)
    graphs = (problem_type("mst").sampler(4, 3)(rng).graph for _ in range(1600))
    counts = Counter((*graph.tails, *graph.heads) for graph in graphs)
    assert len(counts) == 16
    assert 65 < min(counts.values()) <= max(counts.values()) < 135


@pytest.mark.parametrize("edges", [59, 60, 200, 1770])
def test_a_graph_has_the_edges_asked_for(edges):
    graph = problem_type("mst").generate(60, edges=edges).graph
    assert (graph.edge_count, graph.components.any()) == (edges, False)
    assert set(graph.scale.plain(graph.units)) == {0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9}


@pytest.mark.parametrize(("nodes", "edges"), [(10, 20), (100, 150), (5000, 6000)])
def test_a_sparse_tour_graph_has_no_leaf_and_spatial_weights_are_distances(nodes, edges):
    graph = problem_type("tsp").generate(nodes, edges=edges, spatial=True).graph
    assert graph.edge_count == edges
    assert graph.degrees.min() > 1
    assert np.allclose(
        graph.units, np.hypot(*(graph.positions[graph.tails] - graph.positions[graph.heads]).T)
    )


def test_options_may_be_text():
    multicast = problem_type("multicast")
    typed = multicast.generate(9, edges="12", weighted="False", targets="2", max_distance="2.5")
    assert described(typed) == described(
        multicast.generate(9, edges=12, weighted=False, targets=2, max_distance=2.5)
    )


@pytest.mark.parametrize(
    ("task", "nodes", "options", "message"),
    [
        ("mst", 0, {}, "1 or more"),
        ("mst", 10**12, {}, "limit"),
        ("mst", 10**6, {"edges": 10**10}, "limit"),
        ("mst", 5, {"edges": "3"}, "from 4 to 10 edges"),
        ("mst", 5, {"edges": "many"}, "must be a number"),
        ("mst", 5, {"colour": "3"}, "it has edges, weighted"),
        ("steiner-tree", 5, {"targets": 5}, "at most 4"),
        ("perishable-delivery", 5, {"products": 3}, "need 6 nodes"),
        ("perishable-delivery", 6, {"max_distance": 0.1}, "greater max_distance"),
        ("mst", 5, {"distribution": "grid"}, "the distributions are"),
        ("mst", 5, {"tightness": 0.5}, "goes with the distribution rb"),
        ("mst", 4, {"distribution": "barabasi-albert"}, "more than 4 nodes"),
        ("clique", 5, {"distribution": "erdos-renyi", "edge_probability": "15"}, "between 0 and 1"),
        ("clique", 10**6, {"distribution": "erdos-renyi"}, "limit"),
    ],
)
def test_impossible_requests_are_refused(task, nodes, options, message):
    with pytest.raises(InputError, match=message):
        problem_type(task).generate(nodes, **options)


def test_a_stream_gives_the_numbers_of_numpy():
    rng, twin = np.random.default_rng(7), np.random.default_rng(7)
    stream = streams.stream_of(twin)
    for limit in [1, 2, 7, 2**31 + 1, 2**32, 2**32 + 1, 3 * 2**59] * 20:
        assert streams.below(stream, limit) == rng.integers(limit)
    assert streams.uniform(stream, 2.0, 5.0) == rng.uniform(2, 5)
    assert (streams.permutation(stream, 40) == rng.permutation(40)).all()
    for population, count in (9, 9), (500, 30), (20_000, 300), (20_000, 700), (20_000, 5000), (2**40, 9):
        for shuffled in False, True:
            expected = rng.choice(population, count, replace=False, shuffle=shuffled)
            assert (streams.sample(stream, population, count, shuffled) == expected).all()
    streams.catch_up(twin, stream)
    assert (twin.integers(99, size=5) == rng.integers(99, size=5)).all()


@pytest.mark.parametrize("distribution", ["connected", "erdos-renyi", "barabasi-albert", "rb", "points"])
@pytest.mark.parametrize("task", ["tsp", "multicast", "perishable-delivery", "distribution-centers"])
def test_the_interpreter_draws_what_machine_code_does(task, distribution):
    recipe, rng = (
        problem_type(task).sampler((15, 25), distribution=distribution).recipe,
        np.random.default_rng(3),
    )
    drawn = [
        draw(streams.stream_of(rng), recipe, False) for draw in (random_problem, interpreted(random_problem))
    ]
    assert repr([np.asarray(part).tolist() for part in (*drawn[0].graph, *drawn[0][1:])]) == repr(
        [np.asarray(part).tolist() for part in (*drawn[1].graph, *drawn[1][1:])]
    )


def test_erdos_renyi_graphs_have_each_edge_with_its_probability():
    sampler, rng = (
        gs.Clique.sampler(12, distribution="erdos-renyi", edge_probability=0.3),
        np.random.default_rng(0),
    )
    graphs = [sampler(rng).graph for _ in range(500)]
    counts = Counter(edge for graph in graphs for edge in zip(graph.tails, graph.heads, strict=True))
    assert len(counts) == 66 and 110 < min(counts.values()) <= max(counts.values()) < 190
    assert np.var([graph.edge_count for graph in graphs]) == pytest.approx(66 * 0.3 * 0.7, rel=0.2)


def test_barabasi_albert_graphs_have_the_degrees_of_networkx():
    graph = gs.generate("clique", 4000, distribution="barabasi-albert", attachments=3).graph
    theirs = np.array([degree for _, degree in nx.barabasi_albert_graph(4000, 3, seed=0).degree])
    assert (graph.edge_count, graph.components.any()) == (theirs.sum() // 2, False)
    for degree in 3, 5, 10, 20:
        assert np.mean(graph.degrees <= degree) == pytest.approx(np.mean(theirs <= degree), abs=0.025)


@pytest.mark.parametrize("tightness", [None, 0.05, 0.25, 0.95])
def test_rb_graphs_are_covered_by_their_cliques_and_keep_to_their_most_edges(tightness):
    sampler, rng = (
        gs.IndependentSet.sampler((2, 32), distribution="rb", tightness=tightness),
        np.random.default_rng(0),
    )
    for graph in (sampler(rng).graph for _ in range(40)):
        cliques, network = (
            round(graph.node_count ** (1 / 1.8)),
            nx.Graph(zip(graph.tails, graph.heads, strict=True)),
        )
        assert graph.edge_count <= sampler.distribution.most_edges
        assert nx.max_weight_clique(nx.complement(network), None)[1] <= cliques


def test_an_rb_graph_of_one_clique_is_that_clique():
    for seed in range(20):
        graph = gs.generate("clique", 2, seed, distribution="rb", tightness=0.4).graph
        assert (graph.edge_count, len(graph.looped)) == (1, 0)


def test_points_are_uniform_in_the_unit_square():
    points = gs.generate("tsp", 50, 5, distribution="points").graph.coordinates
    assert (points == np.random.default_rng(5).random((50, 2))).all()
