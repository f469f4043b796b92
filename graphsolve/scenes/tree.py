"""A valid tree grows outwards from its root. Any other shows its edges in the order given."""

import numpy as np

from graphsolve.graphs.weights import Ints, Units
from graphsolve.scenes.diagram import Diagram, first_states
from graphsolve.scenes.layout import MOST_NAMED_NODES
from graphsolve.scenes.palette import INK, PRIZE, SLATE, SOURCE, TARGET
from graphsolve.scenes.types import AnyLayer, BadStep, Labels, Marks, Readout, Scene
from graphsolve.scenes.words import figure
from graphsolve.tasks.base import Verdict
from graphsolve.tasks.solutions import Tree
from graphsolve.tasks.tree import MST, Multicast, SteinerTree, TreeProblem
from graphsolve.wording import counted


def scene(problem: TreeProblem, solution: Tree, verdict: Verdict) -> Scene:
    diagram = Diagram(
        problem, _outwards(problem, solution) if verdict else solution, verdict, lambda edges: edges
    )
    points, (tails, heads) = diagram.points, diagram.steps.T
    reached = first_states(diagram.steps, len(points))
    reached[problem.root_of(diagram.steps)] = 0
    over: list[AnyLayer] = [diagram.chosen("in the tree")]
    if problem.source is not None:
        over.append(Marks(points[problem.source], SOURCE, legend="source"))
    readouts, facts = [diagram.objective("Weight")], []
    if isinstance(problem, SteinerTree) and problem.prize_units is not None:
        prized = np.flatnonzero(problem.prize_units)
        over += _prizes(diagram, prized, problem.prize_units[prized])
        alone = figure(
            problem.scale.value(np.delete(problem.prize_units, problem.root_of(diagram.steps)).sum())
        )
        readouts = [
            Readout("Weight and lost prizes", [alone, *map(figure, diagram.objectives)]),
            diagram.share("Prizes collected", reached[prized]),
        ]
        facts.append(counted(len(prized), "prize"))
    if isinstance(problem, MST):
        readouts.append(diagram.share("Nodes reached", reached))
    elif len(problem.targets):
        over.append(Marks(points[problem.targets], TARGET, legend="target"))
        readouts.append(diagram.share("Targets reached", reached[problem.targets]))
        facts.append(counted(len(problem.targets), "target"))
    if isinstance(problem, Multicast):
        labels, deepest = _depths(problem, diagram, reached)
        over.append(labels)
        readouts.append(deepest)
    return diagram.scene(
        map("Join {} to {}".format, diagram.names(tails), diagram.names(heads), strict=True),
        readouts,
        under=[diagram.links(tails, heads, diagram.states, "tree")],
        over=over,
        facts=facts,
        bad_step=bad_edge(diagram),
    )


def _prizes(diagram: Diagram, nodes: Ints, units: Units) -> list[AnyLayer]:
    layers: list[AnyLayer] = [Marks(diagram.points[nodes], PRIZE, legend="prize")]
    if len(nodes) <= MOST_NAMED_NODES:
        texts = [f"prize {figure(diagram.problem.scale.value(each))}" for each in units.tolist()]
        layers.append(Labels(diagram.points[nodes], texts, SLATE, "beside"))
    return layers


def _outwards(problem: TreeProblem, tree: Tree) -> Tree:
    edges = problem.numbered(tree)
    depths = problem.depths(edges)
    # The sort is stable, so a parent stays ahead of a child that is no deeper.
    rank = np.zeros(problem.graph.node_count, np.int64)
    rank[sorted(depths, key=depths.__getitem__)] = np.arange(len(depths))
    edges = np.take_along_axis(edges, rank[edges].argsort(axis=1), axis=1)
    return problem.with_names(Tree(edges[rank[edges[:, 1]].argsort()]))


def _depths(problem: Multicast, diagram: Diagram, reached: Ints) -> tuple[Labels, Readout]:
    depths = problem.depths(diagram.steps)
    joined = [target for target in problem.targets.tolist() if target in depths]
    texts = [f"depth {diagram.length(depths[target])}" for target in joined]
    deepest = np.zeros(diagram.step_count + 1)
    np.maximum.at(deepest, reached[joined], [depths[target] for target in joined])
    deepest = np.maximum.accumulate(deepest)
    values = [f"{diagram.length(depth)} of {figure(problem.max_distance)}" for depth in deepest.tolist()]
    return (
        Labels(diagram.points[joined], texts, INK, "beside", bold=True, since=reached[joined]),
        Readout("Deepest target", values, deepest / (problem.limit or 1)),
    )


def bad_edge(diagram: Diagram) -> BadStep | None:
    """Return the bad step of a solution whose steps are edges, if it has one."""
    if diagram.attempt is None:
        return None
    ends = diagram.known(diagram.numbered[diagram.step_count])
    caption = "Join {} to {}".format(*diagram.attempt)
    return BadStep(caption, ends, ends[0] if len(ends) else None)
