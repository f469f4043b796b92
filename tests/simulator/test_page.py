"""The web page in a real browser, on a desktop's screen and a phone's."""
# ruff: noqa: F811

import base64
import io
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from PIL import Image, ImageColor
from playwright.sync_api import expect

import graphsolve
from graphsolve.scenes.palette import PAPER, RED, category
from graphsolve.simulator import simulate
from graphsolve.simulator.frames import Camera
from graphsolve.simulator.key import key_entries
from graphsolve.tasks.painter import Painter, Plan
from graphsolve.tasks.registry import TASKS
from tests.browser import browser, open_page, screen, windows  # noqa: F401
from tests.simulator.helpers import (
    AWKWARD_NAMES,
    BAD_PLAN,
    CORRIDOR,
    CORRIDOR_PLAN,
    LONG_NAME,
    ROOT,
    awkward_path,
    corridor,
    of_json,
    sites,
    solved,
)

# Keeps the text that the last frame put on the canvas, with the browser's own measure of it.
SPY = """
const canvases = CanvasRenderingContext2D.prototype;
const { fillText, drawImage } = canvases;
canvases.drawImage = function (...rest) {
  if (this.canvas.isConnected) window.written = [];
  drawImage.apply(this, rest);
};
canvases.fillText = function (text, x, y, room = 1e9) {
  const size = Number(this.font.match(/([0-9.]+)px/)[1]);
  const half = Math.min(this.measureText(text).width, room) / 2;
  window.written?.push({ text, size, box: [x - half, y - 0.75 * size, x + half, y + 0.2 * size] });
  fillText.call(this, text, x, y, room);
};
"""


@pytest.fixture
def player(open_page, tmp_path):
    def open_simulation(simulation):
        simulation.save(tmp_path / "out.html")
        return open_page(tmp_path / "out.html", SPY)

    return open_simulation


@cache
def floor(side=24):
    """A square of rooms, painted from the far end of a snaking way. Every room is a source."""
    cells = [(x if y % 2 else side - 1 - x, y) for y in range(side) for x in range(side)]
    rooms = range(len(cells))
    problem = Painter(len(cells), [(room, room + 1) for room in rooms[:-1]], 0, rooms, dict(enumerate(cells)))
    lines = []
    for room in rooms:
        lines.append(f"FILLCONTAINER PAINTER0 ROOM{room} CONTAINER0 COLOR{room % 2}")
        lines.append(f"PAINT PAINTER0 ROOM{room} COLOR{room % 2} CONTAINER0")
        lines.append(f"MOVE PAINTER0 ROOM{room} ROOM{room + 1}")
    return simulate(problem, Plan.parse(lines[:-1]))


def canvas(page):
    address = page.evaluate("document.querySelector('canvas').toDataURL()")
    return Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))).convert("RGB")


def step(page):
    return int(page.input_value("#slider"))


def pixel_of(page, simulation, node):
    point = simulation.scene.nodes[node] * simulation.drawing.scale + simulation.drawing.shift
    return np.array(page.evaluate("point => toScreen(point)", point.tolist()))


def in_view(page, pixel):
    box = page.locator("canvas").bounding_box()
    return 0 < pixel[0] < box["width"] and 0 < pixel[1] < box["height"]


def colours_near(page, pixel, reach):
    """The colours in a square around a point of the canvas."""
    ratio = page.evaluate("devicePixelRatio")
    square = canvas(page).crop((ratio * np.concatenate([pixel - reach, pixel + reach])).tolist())
    return {colour for _, colour in square.getcolors(10**6)}


def written(page):
    return page.evaluate("written")


def overlapping(texts):
    return [
        (one["text"], other["text"])
        for one, other in combinations(texts, 2)
        if all(
            max(one["box"][i], other["box"][i]) < min(one["box"][i + 2], other["box"][i + 2]) for i in (0, 1)
        )
    ]


def start_slow_play(page):
    page.select_option("#speed", "1")
    page.click("#play")


@pytest.mark.parametrize("screen", ["desktop"])
def test_buttons_keys_slider_and_number_move_between_steps(player):
    page = player(corridor())
    for button, expected in [("back", 0), ("next", 1), ("back", 0), ("last", 10), ("next", 10), ("first", 0)]:
        page.click(f"#{button}")
        assert step(page) == expected
    for key, expected in [("End", 10), ("ArrowLeft", 9), ("Home", 0), ("ArrowRight", 1)]:
        page.keyboard.press(key)
        assert step(page) == expected
    page.fill("#slider", "5")
    assert page.inner_text("#caption") == CORRIDOR_PLAN[4]
    assert page.locator("#readouts b").all_inner_texts() == ["1 of 3", "empty", "COLOR1"]
    for typed, expected in [("3", 3), ("99", 10), ("", 0)]:
        page.click("#step")
        page.keyboard.press("Delete")
        page.keyboard.type(typed)
        page.press("#step", "Enter")
        assert step(page) == expected


def test_playing_keeps_caption_and_counter_together_and_ends_at_the_final_state(player):
    simulation = corridor()
    page = player(simulation)
    page.select_option("#speed", "40")
    seen = page.evaluate("""async () => {
        const seen = [], text = id => document.getElementById(id);
        text("play").click();
        while (text("play").textContent === "Pause") {
            await new Promise(requestAnimationFrame);
            seen.push([text("step").value, text("slider").value, text("caption").textContent]);
        }
        return seen;
    }""")
    captions = ["The painter starts in ROOM0", *CORRIDOR_PLAN]
    assert all(typed == slid and caption == captions[int(typed)] for typed, slid, caption in seen)
    assert step(page) == 10
    for room in CORRIDOR.positions:
        assert ImageColor.getrgb(category(room).fill) in colours_near(
            page, pixel_of(page, simulation, room), 12
        )
    for time, state in ((2.2, 2), (2.7, 3)):
        page.evaluate(f"show({time})")
        assert (step(page), page.inner_text("#caption")) == (state, captions[state])


def test_a_step_typed_during_play_is_kept(player):
    page = player(floor())
    start_slow_play(page)
    page.click("#step")
    page.keyboard.type("123", delay=30)
    assert page.input_value("#step") == "123"
    page.keyboard.press("Enter")
    assert (step(page), page.inner_text("#play")) == (123, "Play")


def test_space_presses_a_focused_button_and_otherwise_plays(player):
    page = player(floor())
    page.select_option("#speed", "1")
    page.press("#next", "Space")
    assert (step(page), page.inner_text("#play")) == (1, "Play")
    page.press("#play", "Space")
    assert page.inner_text("#play") == "Pause"
    page.press("#slider", "Space")
    assert page.inner_text("#play") == "Play"


@pytest.mark.parametrize("subject", ["painter", "tour"])
def test_a_zoomed_view_follows_the_step(player, subject):
    simulation = floor() if subject == "painter" else sites()
    page = player(simulation)
    for _ in range(3):
        page.click("#zoom-in")
    for state in np.random.default_rng(0).integers(1, simulation.steps, 6).tolist():
        page.fill("#slider", str(state))
        if subject == "painter":
            node = state // 3
        else:
            name = page.inner_text("#caption").split(" ", 2)[2]
            node = simulation.drawing.tags[0].texts.index(name)
        assert in_view(page, pixel_of(page, simulation, node))
    nodes = range(0, len(simulation.scene.nodes), len(simulation.scene.nodes) // 10)
    assert not all(in_view(page, pixel_of(page, simulation, node)) for node in nodes)


def test_keys_and_dragging_pan_and_following_can_be_stopped(player):
    simulation = floor()
    page = player(simulation)
    whole = np.asarray(canvas(page))
    page.fill("#slider", "900")
    for key in "++":
        page.keyboard.press(key)
    for key, direction in [
        ("Shift+ArrowRight", (-1, 0)),
        ("Shift+ArrowUp", (0, 1)),
        ("a", (1, 0)),
        ("s", (0, -1)),
    ]:
        before = pixel_of(page, simulation, 0)
        page.keyboard.press(key)
        assert tuple(np.sign((pixel_of(page, simulation, 0) - before).round())) == direction
    assert step(page) == 900
    box, before = page.locator("canvas").bounding_box(), pixel_of(page, simulation, 0)
    page.mouse.move(box["x"] + 100, box["y"] + 100)
    page.mouse.down()
    page.mouse.move(box["x"] + 130, box["y"] + 120)
    page.mouse.up()
    assert pixel_of(page, simulation, 0) - before == pytest.approx([30, 20], abs=1)
    page.click("#follow")
    page.click("#first")
    assert not in_view(page, pixel_of(page, simulation, 0))
    for key in "--":
        page.keyboard.press(key)
    assert np.array_equal(canvas(page), whole)


def test_two_fingers_zoom(player, browser, screen):
    if screen != "phone" or browser.browser_type.name != "chromium":
        pytest.skip("only Chromium can be sent two touches")
    page = player(floor())
    touch = page.context.new_cdp_session(page)
    for kind, reach in [("touchStart", 30), ("touchMove", 45), ("touchMove", 60), ("touchMove", 90)]:
        points = [{"x": 195 + side * reach, "y": 300} for side in (-1, 1)]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.wait_for_selector("#follow")
    assert page.evaluate("view.magnification") > 1.4


def test_the_page_fills_the_screen_with_text_that_can_be_read(player):
    problem = graphsolve.read(ROOT / "examples/painter.txt")
    page = player(simulate(problem, graphsolve.read_solution(ROOT / "examples/painter.plan", problem)))
    size, box = page.viewport_size, page.locator("canvas").bounding_box()
    assert box["width"] * box["height"] > 0.55 * size["width"] * size["height"]
    scrolled = page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]")
    assert scrolled == [size["width"], size["height"]]
    assert {text["text"] for text in written(page) if text["size"] >= 12} == set(map(str, range(16)))
    sizes = page.locator("body *").evaluate_all(
        "all => all.map(each => parseFloat(getComputedStyle(each).fontSize))"
    )
    assert min(sizes) >= 13
    for control in page.locator("nav :is(button, input, select)").all():
        box = control.bounding_box()
        assert box["x"] >= 0 and box["x"] + box["width"] <= size["width"]


def test_a_broken_plan_says_so_on_opening_and_marks_what_the_reason_names(player):
    simulation = corridor([line.replace("COLOR1", "COLOR2") for line in CORRIDOR_PLAN])
    page = player(simulation)
    assert step(page) == 0
    assert "Invalid at step 7: ROOM1 is next to ROOM2" in page.get_by_role("alert").inner_text()
    page.get_by_role("button", name="Go to step 7").click()
    assert step(page) == 7
    marked = [
        ImageColor.getrgb(RED) in colours_near(page, pixel_of(page, simulation, room), 44)
        for room in range(3)
    ]
    assert marked == [False, True, True]
    page = player(corridor(BAD_PLAN[:5]))
    page.get_by_role("button", name="Go to the end").click()
    assert step(page) == 5


def test_a_solved_problem_shows_its_status_and_bound(player):
    problem = graphsolve.ShortestPath([("a", "b", 1), ("b", "c", 1.5)], "a", "c")
    page = player(graphsolve.simulate(problem))
    assert page.inner_text("#verdict").strip() == "Optimal: objective 2.5, bound 2.5"


def test_the_start_and_the_containers_hide_no_room(player):
    simulation = floor()
    page = player(simulation)
    page.click("#next")
    # With no numbers in them, the rooms around the start are blank unless something covers them.
    page.evaluate("painters.Texts = () => {}")
    for _ in range(2):
        page.click("#zoom-in")
        for room in (1, 2, 46, 47):
            assert colours_near(page, pixel_of(page, simulation, room), 2) == {ImageColor.getrgb(PAPER)}
        assert ImageColor.getrgb(category(0).fill) in colours_near(page, pixel_of(page, simulation, 0), 34)
    assert written(page) == []


def test_labels_never_overprint(player):
    page = player(simulate(*solved("multicast")))
    page.click("#last")
    assert any(text["text"].startswith("depth") for text in written(page))
    assert not overlapping(written(page))
    page = player(sites())
    page.click("#last")
    for _ in range(3):
        assert written(page) and not overlapping(written(page))
        page.click("#zoom-in")


def test_every_name_can_be_read_whole(player, screen):
    simulation = sites()
    page = player(simulation)
    assert sum(not text["text"].isdigit() for text in written(page)) >= (35 if screen == "desktop" else 15)
    x, y = pixel_of(page, simulation, 0).tolist()
    page.locator("canvas").click(position={"x": x, "y": y})
    assert page.get_by_role("tooltip").inner_text() == LONG_NAME
    for _ in range(5):
        page.click("#zoom-in")
    missing = page.evaluate("""() => drawing.captions.slice(1).filter((caption, index) => {
        goTo(index + 1);
        const name = caption.replace(/^(Start at|Go to) | and back to .*/g, "");
        const letters = written.map(each => each.text).join("").replaceAll(" ", "");
        return !letters.includes(name.replaceAll(" ", ""));
    })""")
    assert missing == []
    assert any(caption.endswith(LONG_NAME) for caption in page.evaluate("drawing.captions"))


def test_a_walk_shows_its_direction_and_order_and_every_mark_is_in_the_key(player):
    edges = [("a", "b"), ("b", "c")]
    forth, back = (
        of_json(graphsolve.ShortestPath(edges, *ends), path=list(way))
        for ends, way in (("ac", "abc"), ("ca", "cba"))
    )
    arrows = []
    for simulation, first in ((forth, 0), (back, 2)):
        page = player(simulation)
        page.click("#last")
        numbers = {text["text"]: text["box"][:2] for text in written(page) if text["text"].isdigit()}
        pixels = np.array([pixel_of(page, simulation, node) for node in range(3)])
        nearest = [np.hypot(*(pixels - numbers[number]).T).argmin() for number in "123"]
        assert nearest == [first, 1, 2 - first]
        # The colours on the line at two thirds of its way, where only one direction has an arrow's wing.
        span = pixels[1] - pixels[0]
        wing = pixels[0] + 0.64 * span + (np.array([-span[1], span[0]]) - span) * 5 / np.hypot(*span)
        arrows.append(ImageColor.getrgb(PAPER) not in colours_near(page, wing, 0.5))
        assert page.locator("#key span").all_inner_texts() == list(key_entries(simulation.scene))
    assert arrows == [True, False]


def test_a_change_of_platform_is_called_that(player):
    problem = graphsolve.read(
        ROOT / "examples/transit", source="Harbour", target="Airport", departure="2030-03-04T07:30"
    )
    page = player(graphsolve.simulate(problem, time_limit=120))
    page.fill("#slider", "2")
    assert page.inner_text("#caption") == "At 07:40 change platform at Central"


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("screen", ["desktop"])
@pytest.mark.slow
def test_every_tasks_last_frame_matches_matplotlibs(task, player):
    simulation = simulate(*solved(task))
    page = player(simulation)
    page.keyboard.press("End")
    left, top, width, height = simulation.drawing.window
    page.add_style_tag(content=f"canvas {{ width: {width}px; height: {height}px }}")
    page.evaluate("() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    page.evaluate(
        f"Object.assign(view, {{x: {left + width / 2}, y: {top + height / 2}, zoom: 1}}); paint(time)"
    )
    ours, camera = canvas(page), Camera(simulation.drawing, 1280)

    def distance(state):
        # Blocks that are large enough to hide how each draws its letters and soft edges.
        theirs = (
            Image.fromarray(camera.frame(state)).convert("RGB").crop((left, top, left + width, top + height))
        )
        return np.abs(np.asarray(ours.reduce(16), int) - np.asarray(theirs.reduce(16))).mean()

    assert distance(simulation.steps) < min(1.5, distance(0))


@pytest.mark.parametrize("screen", ["desktop"])
def test_awkward_names_stay_text(player):
    page = player(awkward_path())
    for name in AWKWARD_NAMES:
        page.keyboard.press("ArrowRight")
        assert page.text_content("#caption").endswith(" " + name.replace("\n", "\N{OPEN BOX}"))
    assert page.locator("script").count() == 1
    assert page.locator("b:not(#readouts b)").count() == 0
    page = player(of_json(graphsolve.ShortestPath([("a", "b")], "a", "b"), path=["a", "<img src=x>"]))
    assert "'<img src=x>' is not a node" in page.inner_text("#verdict")


@pytest.mark.slow
def test_a_notebook_cell_holds_a_working_player(open_page, tmp_path):
    cell = tmp_path / "notebook.html"
    cell.write_text(f"<!doctype html><meta charset=utf-8>{awkward_path()._repr_html_()}", encoding="utf-8")
    frame = open_page(cell).frame_locator("iframe")
    frame.locator("#next").click()
    expect(frame.locator("#caption")).to_contain_text("Start at </script><b>")


@pytest.mark.slow
def test_the_largest_challenge_is_small_and_its_painter_is_always_in_view(data, player, tmp_path):
    problem = graphsolve.read(data / "painter" / "prob-107-895-4-4.txt")
    plan = graphsolve.solve(problem, gap=0.9, threads=1, time_limit=120).solution
    page = player(simulate(problem, plan))
    assert (tmp_path / "out.html").stat().st_size < 2_000_000
    for _ in range(3):
        page.click("#zoom-in")
    seen = page.evaluate("""() => {
        paint = () => {};
        return drawing.track.map((room, state) => {
            goTo(state);
            return [element("caption").textContent, nearView(toScreen(room), toScreen(room), 0)];
        });
    }""")
    assert seen[1:] == [[action, True] for action in plan.actions]
    assert "895 of 895" in page.inner_text("#readouts")
