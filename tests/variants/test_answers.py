"""Questions and answers through the command line and Python."""

import csv
import io
import json
import shutil

import networkx as nx
import pytest

import graphsolve
from graphsolve import TSP, formats
from graphsolve.formats.subgraph import to_networkx
from tests.graphs.reference import GRAPH_TASKS
from tests.runner.sandbox import EXAMPLES
from tests.searching import solved
from tests.variants.cases import cases

HOSTILE = [
    "=1+1",
    "+47",
    "-x",
    "@home",
    "\tx",
    "'",
    "",
    " a",
    "007",
    "1e5",
    "3/4",
    "SEPT2",
    "TRUE",
    "[1]",
    "a,b;c",
]
HOSTILE += ['say "hi"', "two\r\nlines", "Tromsø", "7", 7, -1, (0, "a"), "12 High Street"]


def saved(problem, solution, path):
    path.write_text(formats.output_text(problem, [solution], str(path)), newline="")
    return list(csv.DictReader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("task", GRAPH_TASKS)
@pytest.mark.sampled
def test_a_solution_comes_back_from_csv_and_is_a_subgraph_and_a_scene(task, tmp_path):
    for problem in (case.problem for case in cases(task, 8, seed=7, most_nodes=5)):
        if (search := solved(problem)).best is not None:
            solution = problem.with_names(search.best)
            rows = saved(problem, solution, tmp_path / "s.csv")
            assert [float(row["total"]) for row in rows[-1:]] in ([], [float(search.objective)])
            assert graphsolve.read_solution(tmp_path / "s.csv", problem) == solution
            assert set(to_networkx(problem, solution)) <= set(problem.graph.names)
            assert graphsolve.simulate(problem, solution).verdict


def test_names_stay_text_in_a_spreadsheet_and_come_back_unchanged(tmp_path):
    problem, tour = TSP(nx.cycle_graph(HOSTILE)), graphsolve.Tour(HOSTILE)
    cells = dict(zip(HOSTILE, (row["from"] for row in saved(problem, tour, tmp_path / "t.csv")), strict=True))
    assert all(cells[name] == f"'{name}" for name in [*HOSTILE[:14], "7"])
    assert [cells[name] for name in ("Tromsø", "12 High Street", 7)] == ["Tromsø", "12 High Street", "7"]
    assert graphsolve.read_solution(tmp_path / "t.csv", problem).tour == HOSTILE


def test_nodes_that_are_named_like_headings_do_not_make_json_a_table(tmp_path):
    (tmp_path / "t.json").write_text('{"tour": ["a", "step", "from", "b"]}')
    problem = TSP(nx.cycle_graph(["a", "step", "from", "b"]))
    assert problem.verify(graphsolve.read_solution(tmp_path / "t.json", problem))


def test_a_csv_is_read_as_a_spreadsheet_saves_it(tmp_path):
    problem = graphsolve.ShortestPath([("=a", "b", 1.5), ("b", "c", 2)], "=a", "c")
    (tmp_path / "p.csv").write_bytes(
        b'\xef\xbb\xbfsep=;\r\n"weight"; "From";"To";Step\r\n1,5; =a;b;1\r\n2;b;c;2\r\n;;;\r\n'
    )
    assert graphsolve.read_solution(tmp_path / "p.csv", problem).path == ["=a", "b", "c"]
    (tmp_path / "p.csv").write_text("step,from,to\n1,=a,b\n2,c,b\n")
    with pytest.raises(graphsolve.InputError, match=r"line 3.*should start where the one before has ended"):
        graphsolve.read_solution(tmp_path / "p.csv", problem)


@pytest.mark.parametrize("name", ["painter.txt", "minigrid.json", "nav2d.json", "transit"])
def test_the_other_tasks_have_a_row_for_each_action(name, tmp_path):
    journey = {"source": "Harbour", "target": "Airport", "departure": "2030-03-04T07:30"}
    problem = graphsolve.read(EXAMPLES / name, **journey if name == "transit" else {})
    search = solved(problem)
    assert saved(problem, search.best, tmp_path / "s.csv")
    assert problem.evaluate(graphsolve.read_solution(tmp_path / "s.csv", problem)) == search.objective


def test_geojson_has_longitudes_first_and_is_cut_at_the_antimeridian():
    places = {"Suva": (-18.0, 178.0), "Apia": (-14.0, -172.0), "Pago Pago": (-14.3, 189.3)}
    problem = TSP(coordinates=places, metric="haversine", source="Suva", open=True)
    line, *points = json.loads(formats.output_text(problem, [graphsolve.Tour(places)], "r.geojson"))[
        "features"
    ]
    pieces = [[[178, -18], [180, -17.2]], [[-180, -17.2], [-172, -14], [pytest.approx(-170.7), -14.3]]]
    assert line["geometry"] == {"type": "MultiLineString", "coordinates": pieces}
    assert [point["properties"] for point in points] == [
        {"name": n, "step": i} for i, n in enumerate(places, 1)
    ]


def streets():
    graph = nx.MultiDiGraph(crs="epsg:4326")
    graph.add_nodes_from((node, {"x": 10.0 + node, "y": 60.0, "kind": "corner"}) for node in range(4))
    graph.add_edge(0, 1, "bridge", length=9)
    graph.add_edge(0, 1, "tunnel", length=2, name="Long Tunnel")
    graph.add_edges_from([(1, 2, {"length": 3}), (0, 2, {"length": 8}), (2, 3, {"length": 1})])
    return graph


def test_a_subgraph_has_the_users_attributes_and_keys():
    part = graphsolve.solve(graphsolve.ShortestPath(streets(), 0, 2)).to_networkx()
    assert (type(part), part.graph, part.nodes[1]["kind"]) == (
        nx.MultiDiGraph,
        {"crs": "epsg:4326"},
        "corner",
    )
    assert list(part.edges(keys=True, data="name")) == [(0, 1, "tunnel", "Long Tunnel"), (1, 2, 0, None)]
    longest = graphsolve.solve(graphsolve.LongestPath(streets(), 0, 2)).to_networkx()
    assert list(longest.edges(keys=True)) == [(0, 1, "bridge"), (1, 2, 0)]
    tree = graphsolve.solve(graphsolve.MST(streets().reverse(), directed=False)).to_networkx()
    assert sorted(tree.edges(keys=True)) == [(1, 0, "tunnel"), (2, 1, 0), (3, 2, 0)]


def test_a_tree_on_a_map_is_a_line_for_each_edge():
    problem = graphsolve.SteinerTree(streets(), [2], 0)
    features = json.loads(formats.output_text(problem, [graphsolve.solve(problem).solution], "t.geojson"))[
        "features"
    ]
    assert {"type": "LineString", "coordinates": [[10, 60], [11, 60]]} in [
        each["geometry"] for each in features
    ]


def test_a_cover_says_which_centre_serves_each_target():
    problem = graphsolve.DistributionCenters(
        nx.path_graph("abcdef"), 2, fixed_nodes=["a", "e"], targets=list("abdf")
    )
    result = graphsolve.solve(problem)
    assert result.served_by == {"a": "a", "b": "a", "d": "e", "f": "e"}
    assert result.to_json()["served_by"] == [["a", "a"], ["b", "a"], ["d", "e"], ["f", "e"]]


@pytest.mark.parametrize("backend", ["auto", "ilp", "cpsat", "sat", "asp", "pddl"])
def test_the_first_answer_is_as_good_as_the_initial_one(backend):
    problem = graphsolve.read(EXAMPLES / "tsp.json", open=True)
    start = graphsolve.solve(problem)
    result = graphsolve.solve(problem, backend, pure=backend != "auto", initial=start.solution, gap=1)
    assert (
        next(step.objective for step in result.trace if step.objective) == result.objective == start.objective
    )
    assert result.found_by == "initial"


def test_questions_that_cannot_be_answered_are_refused():
    problem = graphsolve.read(EXAMPLES / "tsp.json")
    for options, message in [
        (
            {"initial": {"tour": ["nowhere"]}},
            "initial solution is invalid at step 1: 'nowhere' is not a node",
        ),
        ({"solutions": 0}, "1 or more"),
        ({"solutions": 10**6}, "more than the limit"),
        ({"target_objective": float("nan")}, "finite number"),
        ({"solutions": 2, "target_objective": 5}, "not for both"),
    ]:
        with pytest.raises(graphsolve.InputError, match=message):
            graphsolve.solve(problem, **options)
    with pytest.raises(graphsolve.UnsupportedError, match="only the painter and the built-in graph tasks"):
        graphsolve.solve(graphsolve.read(EXAMPLES / "nav2d.json"), solutions=2)


def test_the_command_lists_solutions_and_starts_from_its_own_file(sandbox):
    trip = (
        EXAMPLES / "roads.csv",
        "--task",
        "shortest-path",
        "--set",
        "source=Harbour",
        "--set",
        "target=Castle",
    )
    record = json.loads(sandbox.run("solve", *trip, "--solutions", 20, "--json", "-o", "all.csv").stdout)
    assert [each["objective"] for each in record["solutions"]][:3] == [4.3, 4.5, 5]
    assert record["solutions_proved"] == len(record["solutions"]) < 20
    assert (record["stopped_by"], record["notes"][-1]) == ("proof", "there is no further solution")
    assert sandbox.run("verify", *trip, "all.csv").stdout == "valid: objective 4.3\n"
    again = json.loads(
        sandbox.run("solve", *trip, "--initial", "all.csv", "--target-objective", 4.3, "--json").stdout
    )
    assert (again["found_by"], again["stopped_by"], again["target_reached"]) == ("initial", "target", True)


def test_the_command_loses_no_input_and_no_work_to_a_bad_output(sandbox):
    shutil.copy(EXAMPLES / "pinned.csv", sandbox.folder)
    (sandbox.folder / "empty.csv").touch()
    for arguments, message in [
        (["--set", "colors=@pinned.csv", "-o", "pinned.csv"], "would overwrite this input"),
        (["--set", "colors=@missing.csv"], "there is no file 'missing.csv'"),
        (["--set", "colors=@empty.csv"], "empty.csv: the file is empty"),
        (["-o", "map.geojson"], "GeoJSON needs latitudes and longitudes"),
    ]:
        ended = sandbox.run("solve", EXAMPLES / "exams.csv", "--task", "coloring", *arguments)
        assert (ended.returncode, ended.stdout) == (2, "")
        assert message in ended.stderr
