"""GIF and MP4 files."""

import math
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image, ImageColor

from graphsolve.errors import InternalError
from graphsolve.scenes.palette import INK, MIST, PAPER
from graphsolve.simulator.drawing import Drawing, Stamps
from graphsolve.simulator.frames import Camera

# Called with the frames done so far and their total.
OnFrame = Callable[[int, int], object]

_FRAMES_PER_SECOND = 20
_OPENING_TICKS, _CLOSING_TICKS = 14, 50
# A crowded drawing gets fewer frames, each shown for longer.
_ITEMS_IN_ALL_FRAMES = 6_000_000
_FEWEST_FRAMES = 16
_UNCHANGED = 255


def schedule(drawing: Drawing) -> list[tuple[float, int]]:
    """Return the time that each frame shows, and for how many ticks of the movie's clock it stays."""
    last = drawing.last
    ticks = math.ceil(last / drawing.steps_per_second * _FRAMES_PER_SECOND)
    crowd = sum(len(items.shown(last)) for items in drawing.map[drawing.backdrop :])
    count = min(ticks, max(_FEWEST_FRAMES, _ITEMS_IN_ALL_FRAMES // (crowd + 1)))
    if 0 < last <= count:
        times = np.arange(last * (count // last) + 1) / (count // last)
    else:
        times = np.linspace(0, last, count + 1).round()
    stays = [max(1, round(ticks / len(times)))] * len(times)
    stays[0], stays[-1] = _OPENING_TICKS, _CLOSING_TICKS
    return list(zip(times.tolist(), stays, strict=True))


def _frames(
    drawing: Drawing, width: int, on_frame: OnFrame | None
) -> Iterator[tuple[NDArray[np.uint8], int]]:
    camera, frames = Camera(drawing, width), schedule(drawing)
    for done, (time, ticks) in enumerate(frames, 1):
        yield camera.frame(time), ticks
        if on_frame is not None:
            on_frame(done, len(frames))


def _palette(drawing: Drawing) -> Image.Image:
    """Return the drawing's own colours, and the blends with paper and ink that its soft edges need."""
    names: list[str | None] = [PAPER, MIST, INK]
    for items in (*drawing.panel, *drawing.map):
        names += [items.fill, items.outline] if isinstance(items, Stamps) else [items.colour]
    names += [tags.colour for tags in drawing.tags]
    values = [value for name in dict.fromkeys(names) if name for value in ImageColor.getrgb(name)]
    if drawing.image is not None:
        values += drawing.image.quantize(6).getpalette() or []
    colours = own = np.reshape(values, (-1, 3))
    paper, ink = 0, 2
    shares = [(paper, 0.5), (paper, 0.25), (paper, 0.75), (ink, 0.33), (ink, 0.66)]
    shares += [(paper, eighths / 8) for eighths in (1, 3, 5, 7)] + [(base, 0.5) for base in range(len(own))]
    for base, share in shares:
        for blend in np.rint(own * share + colours[base] * (1 - share)):
            # Pillow looks colours up coarsely, and would take a near twin for the true one.
            if np.abs(colours - blend).max(axis=1).min() > 8:
                colours = np.vstack((colours, blend))
    palette = Image.new("P", (1, 1))
    palette.putpalette(colours[:_UNCHANGED].astype(np.uint8).tobytes())
    return palette


def gif(drawing: Drawing, width: int, on_frame: OnFrame | None = None) -> bytes:
    """Return a looping GIF, in which each frame holds only the pixels that changed."""
    palette = _palette(drawing)
    chunks: list[bytes] = []
    previous = None
    for frame, ticks in _frames(drawing, width, on_frame):
        pixels = frame.view(np.uint32)[..., 0]
        changed = np.ones(pixels.shape, bool) if previous is None else pixels != previous
        previous = pixels.copy()
        left, top, right, bottom = Image.fromarray(changed).getbbox() or (0, 0, 1, 1)
        fresh = Image.fromarray(pixels[changed].view(np.uint8).reshape(1, -1, 4)).convert("RGB")
        indices = np.full(pixels.shape, _UNCHANGED, np.uint8)
        indices[changed] = np.asarray(fresh.quantize(palette=palette, dither=Image.Dither.NONE)).ravel()
        patch = Image.fromarray(indices[top:bottom, left:right])
        if not chunks:
            patch.putpalette(bytes(palette.getpalette() or ()).ljust(3 * 256, b"\0"))
            chunks += GifImagePlugin.getheader(patch, info={"loop": 0})[0]
        duration = ticks * 1000 // _FRAMES_PER_SECOND
        chunks += GifImagePlugin.getdata(
            patch, (left, top), duration=duration, transparency=_UNCHANGED, disposal=1
        )
    return b"".join([*chunks, b";"])


def mp4(drawing: Drawing, width: int, on_frame: OnFrame | None = None) -> bytes:
    """Return an H.264 movie that slide programs and browsers play."""
    from imageio_ffmpeg import get_ffmpeg_exe

    height = round(width * drawing.height / drawing.width)
    source = f"-loglevel error -f rawvideo -pix_fmt rgba -s {width}x{height} -r {_FRAMES_PER_SECOND} -i -"
    # The codec needs even sides.
    codec = (
        "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white -c:v libx264 -preset veryfast -crf 20 -pix_fmt yuv420p"
    )
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
        movie = Path(folder, "movie.mp4")
        command = [get_ffmpeg_exe(), *source.split(), *codec.split(), "-movflags", "+faststart", str(movie)]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=log) as ffmpeg:
            assert ffmpeg.stdin is not None
            # If ffmpeg has died, its log says why. Windows reports that as no broken pipe, but as EINVAL.
            with suppress(OSError), ffmpeg.stdin as pipe:
                for frame, ticks in _frames(drawing, width, on_frame):
                    pipe.writelines([frame.data] * ticks)
        if ffmpeg.wait():
            log.seek(0)
            raise InternalError(f"ffmpeg failed: {log.read().decode(errors='replace').strip()}")
        return movie.read_bytes()
