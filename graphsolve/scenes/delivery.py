"""A courier walks, and the clock of each product runs while it is carried."""

from collections import defaultdict
from dataclasses import replace
from itertools import pairwise

import numpy as np

from graphsolve.graphs.weights import Ints
from graphsolve.scenes.diagram import Diagram
from graphsolve.scenes.palette import AGENT, INK, SOURCE, category
from graphsolve.scenes.types import FOREVER, AnyLayer, Carried, Labels, Marks, Readout, Scene, Style
from graphsolve.scenes.words import figure
from graphsolve.tasks.base import Verdict
from graphsolve.tasks.delivery import DeliveryState, PerishableDelivery
from graphsolve.tasks.solutions import Walk
from graphsolve.wording import counted

_MOST_CLOCKS = 5
_MOST_CARRIED = 8


def scene(problem: PerishableDelivery, solution: Walk, verdict: Verdict) -> Scene:
    diagram = Diagram(problem, solution, verdict)
    nodes, points, count = diagram.steps, diagram.points, len(problem.products)
    states = [problem.start(), *problem.states(nodes)]
    collected, delivered, captions = np.full(count, FOREVER), np.full(count, FOREVER), []
    for step, ((before, after), name) in enumerate(
        zip(pairwise(states), diagram.names(nodes), strict=True), 1
    ):
        taken = before.waiting - after.waiting if before.node == after.node else frozenset()
        left = sorted((taken | set(before.time_left)) - set(after.time_left))
        collected[list(taken)], delivered[left] = step, step
        caption = f"Collect {_products(sorted(taken))} at" if taken else "Go to" if step > 1 else "Start at"
        captions.append(f"{caption} {name}" + (f" and deliver {_products(left)}" if left else ""))

    over: list[AnyLayer] = [Marks(points[problem.source], SOURCE, legend="start")]
    for product, (pickup, dropoff) in enumerate(points[problem.products]):
        parcel = replace(category(product), size=1.15, least=5)
        ring = Style(parcel.shape, None, parcel.fill, 1.35, 7, 2.4)
        over.append(Marks(pickup, parcel, until=collected[product], legend="product"))
        over.append(Marks(dropoff, ring, legend="its drop-off"))
        over.append(Marks(dropoff, parcel, since=delivered[product], legend="product"))
    over += [_site_labels(problem, diagram, collected), *diagram.order(), Carried(AGENT, legend="courier")]
    for product in range(min(count, _MOST_CARRIED)):
        parcel, angle = replace(category(product), size=0.4, least=4), 0.75 * product + 0.5
        offset = 3.2 * np.cos(angle), 3.2 * np.sin(angle)
        over.append(
            Carried(parcel, offset, since=collected[product], until=delivered[product], legend="product")
        )

    clocks = [_clock(problem, diagram, states, product) for product in range(min(count, _MOST_CLOCKS))]
    track = points[[state.node for state in states]]
    return diagram.scene(
        captions,
        [
            diagram.objective("Length"),
            *[diagram.share("Delivered", delivered)] * (count > _MOST_CLOCKS),
            *clocks,
        ],
        under=[diagram.links(nodes[:-1], nodes[1:], diagram.states[1:], "walk", walked=True)],
        over=over,
        facts=[counted(count, "product"), f"fresh for {figure(problem.max_distance)}"],
        bad_step=diagram.bad_node("Go to", track[-1]),
        track=track,
    )


def _products(products: list[int]) -> str:
    return f"product{'s' * (len(products) > 1)} " + ", ".join(str(product + 1) for product in products)


def _site_labels(problem: PerishableDelivery, diagram: Diagram, collected: Ints) -> Labels:
    sites = defaultdict(list)
    for number, (pickup, dropoff) in enumerate(problem.products.tolist(), 1):
        sites[pickup].append(f"pick up {number}")
        sites[dropoff].append(f"drop {number}")
    texts = [", ".join(jobs) for jobs in sites.values()]
    until = np.zeros(len(diagram.points), np.int64)
    until[problem.products[:, 0]] = collected
    until[problem.products[:, 1]] = FOREVER
    return Labels(diagram.points[list(sites)], texts, INK, "beside", bold=True, until=until[list(sites)])


def _clock(
    problem: PerishableDelivery, diagram: Diagram, states: list[DeliveryState], product: int
) -> Readout:
    values, levels = [], []
    for state in states:
        left = state.time_left.get(product)
        if left is None:
            values.append("waiting" if product in state.waiting else "delivered")
        else:
            values.append(f"{diagram.length(left)} left")
        levels.append((left or 0) / (problem.limit or 1))
    return Readout(f"Product {product + 1}", values, levels, [category(product)])
