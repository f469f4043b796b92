"""Solution files: each convention is written as its own checker wants it, and read back."""

import json

import pytest

from graphsolve import formats
from graphsolve.errors import InputError
from graphsolve.tasks.solutions import NodeSet, Path, Tour, Tree
from tests.graphs.samples import EXAMPLES, SOLUTIONS

STP = "SECTION Graph\nNodes 2\nEdges 1\nE 1 2 7\nEND\nSECTION Terminals\nT 1\nT 2\nEND\nEOF\n"
TSP = "DIMENSION: 2\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 3 4\n"


@pytest.mark.parametrize(
    ("text", "task", "solution", "written"),
    [
        (TSP, None, Tour([2, 1]), "TYPE : TOUR\nDIMENSION : 2\nTOUR_SECTION\n2\n1\n-1\nEOF\n"),
        (STP, None, Tree([(1, 2)]), "VALUE 7\n1 2\n"),
        ("33D32945 STP File\n" + STP, None, Tree([(1, 2)]), '{"edges": [[1, 2]]}\n'),
        ("p td 2 1\n1 2", None, NodeSet([2]), "s vc 2 1\n2\n"),
        ("p td 2 0", None, NodeSet([]), "s vc 2 0\n"),
        ("p ds 2 1\n1 2", None, NodeSet([2]), "1\n2\n"),
        ("p ds 2 1\n1 2", "clique", NodeSet([2]), '{"nodes": [2]}\n'),
        (
            '{"nodes": ["é", "\\ud800"]}',
            "independent-set",
            NodeSet(["é", "\ud800"]),
            '{"nodes": ["é", "\\ud800"]}\n',
        ),
    ],
)
def test_solutions_follow_the_convention_of_the_format(read, read_solution, text, task, solution, written):
    problem = read(text, "problem", task)
    assert formats.solution_text(problem, solution) == written
    assert read_solution(written, problem) == solution
    assert problem.verify(read_solution(written, problem))


@pytest.mark.parametrize(("name", "text", "objective"), SOLUTIONS)
def test_solutions_read_the_same_however_they_are_saved(read_solution, name, text, objective):
    problem = formats.read_problem(EXAMPLES / name)
    saved = [text, "\ufeff" + text.replace("\n", " \r\n\r\n"), text.upper(), text.lower().replace(" ", "\t")]
    if text[0] not in "[{":
        saved.append(text.replace("\n", ",\n"))
    for variant in saved:
        assert problem.verify(read_solution(variant, problem)).objective == objective, variant


@pytest.mark.parametrize(
    "text",
    [
        "Harbour\nOld Town\nMarket\n",
        "Harbour, Old Town, Market",
        'Harbour "Old Town" Market',
        "Harbour -> Old Town -> Market",
        json.dumps({"status": "optimal", "solution": {"path": ["Harbour", "Old Town", "Market"]}}),
    ],
)
def test_names_with_spaces(read_solution, text):
    problem = formats.read_problem(
        EXAMPLES / "roads.csv", "shortest-path", {"source": "Harbour", "target": "Market"}
    )
    assert read_solution(text, problem) == Path(["Harbour", "Old Town", "Market"])


def test_quotes_round_a_number_matter_only_where_the_format_has_types(read, read_solution):
    for text, valid in [("1,2", True), ('{"edges": [[1, 2]]}', False)]:
        problem = read(text, "problem", "mst")
        assert problem.verify(read_solution('{"edges": [["1", "2"]]}', problem)).valid == valid


@pytest.mark.parametrize(
    ("name", "text", "verdict"),
    [
        ("pipes.stp", "VALUE 9\n1 4\n4 5\n3 5\n5 6\n", "invalid: its objective is 10, but the file states 9"),
        ("pipes.stp", "VALUE 9\n1 4\n\n4 3\n", "invalid at step 2 (line 4): there is no edge from 4 to 3"),
        ("guards.gr", "3\n1\n5\n", "invalid: its size is 2, but the file states 3"),
        ("drill.tsp", "TOUR_SECTION\n1 2\n9\n-1", "invalid at step 3 (line 3): 9 is not a node of the graph"),
        ("drill.tsp", "", "invalid: the tour misses node 1 (and 7 more)"),
    ],
)
def test_an_invalid_solution_is_traced_to_its_line(read_solution, name, text, verdict):
    problem = formats.read_problem(EXAMPLES / name)
    assert str(problem.verify(read_solution(text, problem))) == verdict


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 4\n4\n", "line 2: '4': expected the two nodes"),
        ('{"path": [1, 4]}', '"edges"'),
        ('{"edges": [[1, 4, 3]]}', "pair of nodes"),
        ('{"status": "infeasible", "solution": null}', "holds no solution"),
        ('// mine\n{"edges": []}', "line 1: .*invalid JSON"),
        ("// mine\n[[1, 4]]", "line 1: .*invalid JSON"),
        ("TOUR_SECTION\n1\n-1", "no solution of steiner-tree"),
    ],
)
def test_what_is_no_solution_is_refused(read_solution, text, message):
    with pytest.raises(InputError, match=message):
        read_solution(text, formats.read_problem(EXAMPLES / "pipes.stp"))
