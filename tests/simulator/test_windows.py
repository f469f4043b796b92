import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.backend_bases import KeyEvent, MouseEvent
from PIL import Image

from graphsolve.scenes import describe
from graphsolve.scenes.palette import category
from graphsolve.simulator.player import Player
from graphsolve.simulator.viewer import Viewer
from graphsolve.tasks.painter import Plan
from tests.simulator.helpers import CORRIDOR, CORRIDOR_PLAN, ROOT, corridor, has_colour


@pytest.fixture(autouse=True)
def off_screen(monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    plt.switch_backend("agg")
    yield
    plt.close("all")


def click(figure, x, y):
    for name in ("button_press_event", "button_release_event"):
        figure.canvas.callbacks.process(name, MouseEvent(name, figure.canvas, x, y, 1))


def click_on(widget, across=0.5):
    click(widget.ax.figure, *widget.ax.transAxes.transform((across, 0.5)))


def press(figure, key):
    figure.canvas.callbacks.process("key_press_event", KeyEvent("key_press_event", figure.canvas, key))


def test_buttons_keys_and_slider_move_between_steps():
    player = Player(corridor().drawing)
    for label, expected in [("Back", 0), ("Next", 1), ("End", 10), ("Next", 10), ("Back", 9), ("Start", 0)]:
        click_on(player.buttons[label])
        assert player.time == player.slider.val == expected
    click_on(player.slider, 0.6)
    assert player.time == 6
    for key, expected in [("left", 5), ("right", 6), ("home", 0), ("x", 0), ("end", 10)]:
        press(player.figure, key)
        assert player.time == expected
    pixels = Image.fromarray(np.asarray(player.figure.canvas.buffer_rgba()))
    assert has_colour(pixels, corridor().drawing, CORRIDOR.positions[1], category(1).fill)


def test_playing_follows_the_clock_pauses_and_stops_at_the_end(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr("graphsolve.simulator.player.time", clock)
    player = Player(corridor().drawing)

    def at(seconds):
        clock.monotonic = lambda: seconds
        player.tick()
        return player.time, player.buttons["Play"].label.get_text()

    click_on(player.buttons["Play"])
    assert at(1) == (2.5, "Pause")
    press(player.figure, " ")
    assert at(2) == (3, "Play")
    click_on(player.buttons["Faster"])
    click_on(player.buttons["Play"])
    assert at(3) == (8, "Pause")
    assert at(4) == (10, "Play")
    press(player.figure, " ")
    assert at(4) == (0, "Pause")


def test_a_viewer_reports_keys_and_clicks_on_the_map():
    events, scene = [], describe(CORRIDOR, Plan.parse(CORRIDOR_PLAN[:3]), partial=True)
    viewer = Viewer("test", events.append, lambda x, y: events.append(scene.nearest_node(x, y)))
    viewer.show(scene)
    viewer.show(scene)
    (axes,), drawing = viewer.figure.axes, corridor().drawing
    assert len(axes.artists) == 2
    press(viewer.figure, "left")
    click(viewer.figure, *axes.transData.transform(scene.nodes[2] * drawing.scale + drawing.shift))
    click(viewer.figure, *axes.transData.transform((100, 100)))
    assert events == ["left", 2]
    viewer.close()
    assert not viewer.is_open


ON_SCREEN = """
import matplotlib.pyplot as plt
from graphsolve.simulator.player import Player
from tests.simulator.helpers import corridor

def close_at_the_end(player, tick=Player.tick):
    tick(player)
    if not player.playing:
        print(plt.get_backend().lower(), player.time)
        player.figure.canvas.get_tk_widget().focus_force()
        player.figure.canvas.get_tk_widget().event_generate("<Key-q>", when="tail")

Player.tick = close_at_the_end
corridor().show()
"""


@pytest.mark.skipif(shutil.which("xvfb-run") is None, reason="Xvfb is not installed")
@pytest.mark.slow
def test_a_real_window_plays_to_the_end_and_closes():
    pytest.importorskip("tkinter")
    command = ["xvfb-run", "-a", sys.executable, "-c", ON_SCREEN]
    environment = os.environ | {"MPLBACKEND": "tkagg"}
    run = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, timeout=120)
    assert (run.returncode, run.stdout, run.stderr) == (0, "tkagg 10\n", "")
