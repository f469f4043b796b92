"""Travelling by timetable, one choice at a time."""

from __future__ import annotations

import os
from collections.abc import Mapping
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces

from graphsolve.algorithms.time_expanded import FINISH, START, Events, best_journey, most_choices
from graphsolve.envs.base import NOTHING_TO_DO, Known, Standing, TaskEnv, Transition, mask_info
from graphsolve.envs.remainder import LOST, Effort, Remainder
from graphsolve.errors import InputError
from graphsolve.formats.gtfs import read_feed
from graphsolve.graphs.arguments import whole_number
from graphsolve.graphs.arrays import offsets_of
from graphsolve.graphs.weights import Mask
from graphsolve.tasks.transit import HORIZON, Itinerary, Timetable, Transit
from graphsolve.tasks.transit.generator import random_query
from graphsolve.tasks.transit.problem import WALK_METRES, WALK_SPEED
from graphsolve.tasks.transit.tables import NONE

if TYPE_CHECKING:
    from graphsolve.scenes.types import Scene

_KINDS = ("Board", "Stay on", "Wait", "Change", "Arrive")
_COLUMNS = 5


class TransitEnv(TaskEnv):
    """Row 0 of the observation is (stop, seconds, route, aboard, target), and each other row is one choice.

    A choice is (kind, seconds taken, stop, route, the vehicle's next stop), with -1 for none. The kinds are 1
    board, 2 stay on, 3 wait for the next departure, 4 go to a stop's departures and 5 arrive. A choice earns
    minus its seconds, and running out of choices -86,400 more.

    Journeys are random, in `feed` or in a network of `n_stops` drawn from `feed_seed`. There are `n_choices`
    actions, or as many more as the feed may need. Staying on may lead into the vehicle's next trip.
    """

    problem_types = (Transit,)
    keys = {str(choice + 1): choice for choice in range(9)}  # noqa: RUF012
    controls = "Press the number of a choice."
    plans_at_once = True

    def __init__(
        self,
        feed: Any = None,
        n_stops: int = 9,
        feed_seed: int = 0,
        n_choices: int = 8,
        walk_metres: float = WALK_METRES,
        walk_speed: float = WALK_SPEED,
        **common: Any,
    ) -> None:
        if isinstance(feed, str | os.PathLike):
            feed = read_feed(feed)
        self.feed: Timetable = Transit.generate(n_stops, feed_seed).feed if feed is None else feed
        self._least_choices, self.n_choices = whole_number(n_choices, "n_choices", 1), 0
        self._walking = {"walk_metres": walk_metres, "walk_speed": walk_speed}
        super().__init__(**common)

    @property
    def problem(self) -> Transit:
        return self._events.problem

    def _set_up(self) -> None:
        supply = self._supply
        problems: list[Any] = (
            supply if isinstance(supply, list) else [self.given_problem(self.np_random, None) or self._draw()]
        )
        networks = {(id(each.feed), each.walk_metres): each for each in problems}
        self._least_choices = max(self._least_choices, *map(most_choices, networks.values()))

    def _draw(self) -> Transit:
        return Transit(self.feed, *random_query(self.np_random, self.feed), **self._walking)

    def _check(self, problem: Any) -> None:
        if problem.verify(Itinerary([])):
            raise InputError(NOTHING_TO_DO)

    def _load(self, problem: Any, options: Mapping[str, Any]) -> None:
        problem = problem or self._draw()
        self.known = Known(problem)
        self._events = events = Events(problem)
        order = np.lexsort((events.kinds, events.tails))
        offsets = offsets_of(events.tails, len(events.times))
        self._offsets, self._heads, self._seconds = offsets, events.heads[order], events.seconds[order]
        routes, nodes = np.append(problem.feed.routes, NONE)[events.trips], np.arange(len(events.times))
        target = np.full(len(nodes), problem.target)
        self._rows = np.column_stack((events.stops, events.times, routes, events.is_aboard(nodes), target))
        ahead = (column[self._heads] for column in (events.stops, routes, events.next_stops()))
        self._choices = np.column_stack((events.kinds[order] + 1, self._seconds, *ahead))
        # Only a problem on another feed can need more.
        count = max(self._least_choices, int(np.diff(offsets).max()))
        if count != self.n_choices:
            self.n_choices, self._masks = count, np.tri(count + 1, count, -1, bool)
            self.action_space = spaces.Discrete(count)
            self.observation_space = spaces.Box(NONE, 2**31, (count + 1, _COLUMNS), np.int64)

    def _begin(self) -> None:
        self._path: list[int] = []
        self._earned = 0.0
        self._enter(START)

    def _detach(self) -> None:
        self._path = self._path.copy()

    @property
    def standing(self) -> Standing:
        return Standing(len(self._path) - 1, self._earned, None if self._count else self._path[-1] == FINISH)

    def _enter(self, node: int) -> None:
        self._path.append(node)
        self._first_arc = self._offsets.item(node)
        self._count = self._offsets.item(node + 1) - self._first_arc

    def _observe(self) -> Any:
        table, first = np.zeros((self.n_choices + 1, _COLUMNS), np.int64), self._first_arc
        table[0], table[1 : self._count + 1] = (
            self._rows[self._path[-1]],
            self._choices[first : first + self._count],
        )
        return table

    def _first(self) -> tuple[Any, dict[str, Any]]:
        return self._observe(), mask_info(self._masks[self._count])

    def action_masks(self) -> Mask:
        mask: Mask = self._masks[self._count].copy()
        return mask

    def step(self, action: Any) -> Transition:
        action, reward = int(action), 0.0
        info: dict[str, Any] = {}
        if 0 <= action < self._count:
            reward -= self._seconds.item(self._first_arc + action)
            self._enter(self._heads.item(self._first_arc + action))
        else:
            self._count, info["invalid_action"] = 0, True
        info |= mask_info(self._masks[self._count])
        if not self._count:
            info["solved"] = self._path[-1] == FINISH
            reward -= 0 if info["solved"] else HORIZON
        self._earned += reward
        if self.render_mode == "human":
            self.render()
        return self._observe(), reward, not self._count, False, info

    def solution(self) -> Itinerary:
        return self._events.itinerary(self._path)

    def remainder(self, effort: Effort) -> Remainder:
        heads, offsets = self._heads, self._offsets
        if (path := best_journey(self._events, self._path[-1])) is None:
            return LOST
        choices = [
            heads[offsets[here] : offsets[here + 1]].tolist().index(there) for here, there in pairwise(path)
        ]
        return Remainder(choices, "optimal")

    def scene(self) -> Scene:
        from graphsolve.scenes.types import Readout
        from graphsolve.scenes.words import shortened

        scene, feed = super().scene(), self.problem.feed
        here, *choices = self._observe()[: self._count + 1].tolist()
        for number, (kind, seconds, stop, route, onward) in enumerate(choices, 1):
            bound_for = stop if kind <= 2 or onward == NONE else onward
            line = "" if route == NONE else f"{shortened(feed.route_names[route], 8)} to "
            name = shortened(feed.name_of(bound_for), 14)
            label = f"{number}: {_KINDS[kind - 1]} {self.problem.moment(here[1] + seconds):%H:%M}"
            scene.readouts.append(Readout(label, [line + name]))
        return scene
