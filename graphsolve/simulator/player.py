"""The window that plays a drawing."""

import time
from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.widgets import Button, Slider

from graphsolve.scenes.palette import BLUE, FAINT, MIST, PALE_BLUE
from graphsolve.simulator.display import open_window
from graphsolve.simulator.drawing import Drawing
from graphsolve.simulator.stage import set_stage

_CONTROLS = 0.08
_TICK_MILLISECONDS = 25


class Player:
    """A figure with the drawing, buttons and a slider. It starts paused."""

    def __init__(self, drawing: Drawing, state: int = 0) -> None:
        self._drawing = drawing
        self.figure = open_window(f"graphsolve: {drawing.title}", (11.2, 6.3 / (1 - _CONTROLS)))
        axes = self.figure.add_axes((0, _CONTROLS, 1, 1 - _CONTROLS))
        self._action = set_stage(axes, drawing)
        axes.set_aspect("equal")
        # When the clock was last read, while playing.
        self._ticked: float | None = None
        self._pace = drawing.steps_per_second
        self._timer = self.figure.canvas.new_timer(_TICK_MILLISECONDS)
        self._timer.add_callback(self.tick)

        self._keys: dict[str, Callable[[], object]] = {
            " ": self.play_or_pause,
            "home": lambda: self.go_to(0),
            "left": lambda: self.go_to(self._action.state - 1),
            "right": lambda: self.go_to(self._action.state + 1),
            "end": lambda: self.go_to(drawing.last),
            "down": lambda: self._change_pace(0.5),
            "up": lambda: self._change_pace(2),
            "q": lambda: plt.close(self.figure),
            "escape": lambda: plt.close(self.figure),
        }
        labels = ("Play", "Start", "Back", "Next", "End", "Slower", "Faster")
        self.buttons = {
            label: self._button(place, label, key)
            for place, (label, key) in enumerate(zip(labels, self._keys, strict=False))
        }
        track = self.figure.add_axes((0.49, 0.02, 0.43, 0.04))
        self.slider = Slider(
            track,
            "",
            0,
            max(drawing.last, 1),
            valstep=1,
            valfmt="%d",
            color=BLUE,
            track_color=FAINT,
            initcolor="none",
        )
        self.slider.on_changed(self.go_to)
        self.figure.canvas.mpl_connect("key_press_event", self._on_key)
        self.figure.canvas.mpl_connect("close_event", lambda _: self._timer.stop())
        self.go_to(state)

    @property
    def time(self) -> float:
        """The state on show, plus how far the next step has come."""
        return self._action.time

    @property
    def playing(self) -> bool:
        """Whether the clock runs."""
        return self._ticked is not None

    def go_to(self, state: float) -> None:
        """Pause at a state."""
        self._timer.stop()
        self._ticked = None
        self._show(min(max(int(state), 0), self._drawing.last))

    def play_or_pause(self) -> None:
        """Pause, or play on. At the end, play again."""
        if self.playing:
            self.go_to(self._action.state)
        else:
            self._ticked = time.monotonic()
            self._show(self.time if self.time < self._drawing.last else 0)
            self._timer.start()

    def tick(self) -> None:
        """Move on by the time that has passed, so that slow frames do not slow the pace."""
        if self._ticked is not None:
            before, self._ticked = self._ticked, time.monotonic()
            later = self.time + (self._ticked - before) * self._pace
            (self._show if later < self._drawing.last else self.go_to)(later)

    def _button(self, place: int, label: str, key: str) -> Button:
        axes = self.figure.add_axes((0.022 + 0.064 * place, 0.016, 0.058, 0.048))
        axes.spines[:].set_color(FAINT)
        button = Button(axes, label, color=MIST, hovercolor=PALE_BLUE, useblit=False)
        button.on_clicked(lambda _: self._keys[key]())
        return button

    def _on_key(self, event: Any) -> None:
        if event.key in self._keys:
            self._keys[event.key]()

    def _change_pace(self, factor: float) -> None:
        self._pace *= factor

    def _show(self, moment: float) -> None:
        self._action.time = moment
        self.buttons["Play"].label.set_text("Pause" if self.playing else "Play")
        self.slider.eventson = False
        self.slider.set_val(self._action.state)
        self.slider.eventson = True
