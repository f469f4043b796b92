"""The usual CP-SAT model of each task, with eight workers."""

from itertools import combinations, pairwise

import networkx as nx
from ortools.sat.python import cp_model

from benchmarks.peers.plain import arcs, edges, networkx_graph

WORKERS = 8


def solve(problem, limit):
    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    MODELS[problem.task](problem, model)
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = WORKERS, limit
    return round(solver.objective_value) if solver.solve(model) == cp_model.OPTIMAL else None


def _booleans(model, count):
    return [model.new_bool_var("") for _ in range(count)]


def _tour(problem, model):
    used = {(u, v, weight): model.new_bool_var("") for u, v, weight in arcs(problem)}
    model.add_circuit([(u, v, literal) for (u, v, _), literal in used.items()])
    if problem.task == "tsp":
        model.minimize(sum(weight * literal for (*_, weight), literal in used.items()))
    else:
        model.minimize(problem.graph.node_count)


def _steiner(problem, model):
    root, *others = problem.terminals.tolist()
    balance, cost = [[] for _ in range(problem.graph.node_count)], []
    for u, v, weight in arcs(problem):
        used, flow = model.new_bool_var(""), model.new_int_var(0, len(others), "")
        model.add(flow <= len(others) * used)
        balance[u].append(-flow)
        balance[v].append(flow)
        cost.append(weight * used)
    demand = {root: -len(others), **dict.fromkeys(others, 1)}
    for node, flows in enumerate(balance):
        model.add(sum(flows) == demand.get(node, 0))
    model.minimize(sum(cost))


def _clique(problem, model):
    chosen, joined = _booleans(model, problem.graph.node_count), set(edges(problem))
    for u, v in combinations(range(len(chosen)), 2):
        if (u, v) not in joined:
            model.add_bool_or(~chosen[u], ~chosen[v])
    model.maximize(sum(chosen))


def _vertex_cover(problem, model):
    chosen = _booleans(model, problem.graph.node_count)
    for u, v in edges(problem):
        model.add_bool_or(chosen[u], chosen[v])
    model.minimize(sum(chosen))


def _dominating_set(problem, model):
    chosen = _booleans(model, problem.graph.node_count)
    for node, literal in enumerate(chosen):
        model.add_bool_or(literal, *(chosen[other] for other in problem.graph.neighbours(node)))
    model.minimize(sum(chosen))


def _coloring(problem, model):
    used = _booleans(model, 1 + max(nx.greedy_color(networkx_graph(problem)).values()))
    has = [_booleans(model, len(used)) for _ in range(problem.graph.node_count)]
    for colors in has:
        model.add_exactly_one(colors)
        for color, is_used in zip(colors, used, strict=True):
            model.add_implication(color, is_used)
    for u, v in edges(problem):
        for one, other in zip(has[u], has[v], strict=True):
            model.add_bool_or(~one, ~other)
    for lower, higher in pairwise(used):
        model.add_implication(higher, lower)
    model.minimize(sum(used))


MODELS = {
    "tsp": _tour,
    "hamiltonian-cycle": _tour,
    "steiner-tree": _steiner,
    "clique": _clique,
    "vertex-cover": _vertex_cover,
    "dominating-set": _dominating_set,
    "coloring": _coloring,
}
