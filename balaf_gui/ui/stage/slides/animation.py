"""A run as a GIF or an MP4. Frames are encoded as they come, so memory does not grow with them."""

import io
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from PIL import GifImagePlugin, Image, ImageColor
from PySide6.QtGui import QImage

from balaf_gui.core.errors import BalafError
from balaf_gui.core.files import write_file
from balaf_gui.core.progress import Progress
from balaf_gui.explain.session import Session, Snapshot, View
from balaf_gui.ui.charts.export import ending
from balaf_gui.ui.widgets import theme

ANIMATIONS = (".gif", ".mp4")
MAX_FRAMES = 121
"""A longer run is shown at even steps, and at its epiphanies."""
_TICK = 40  # In milliseconds.
_QUICKEST, _SLOWEST, _WHOLE, _EPIPHANY, _LAST = 3, 12, 250, 25, 60
"""In ticks: the limits of a frame, the whole run, and the pauses at an epiphany and the end."""
_CLEAR = 255
"""In a GIF, this colour marks a pixel that stays as it was."""

Frames = Iterable[tuple[Image.Image, int]]
"""Each frame comes with the number of ticks that it lasts."""


def check(path: Path) -> None:
    """Refuse before the work what would fail after it."""
    if ending(path, *ANIMATIONS) == ".mp4":
        video_library()
    if not path.parent.is_dir():
        raise BalafError("could not be saved: its folder does not exist.", file=path)


def video_library() -> Any:
    try:
        return import_module("av")
    except ImportError as error:
        raise BalafError(
            "MP4 needs PyAV, the “video” extra. Install it with pip install '.[video]' in BALAF's "
            "folder, or pip install av. A GIF needs nothing more."
        ) from error


def timetable(last: Snapshot) -> dict[int, int]:
    """List the queries to show, each with its ticks."""
    evenly = np.unique(np.linspace(0, last.query, MAX_FRAMES).round().astype(int)).tolist()
    ticks = dict.fromkeys(evenly, min(max(_WHOLE // len(evenly), _QUICKEST), _SLOWEST))
    ticks |= {at.query + 1: _EPIPHANY for frame in last.frames for at in frame.turning_points}
    return dict(sorted((ticks | {last.query: _LAST}).items()))


def save_animation(
    session: Session,
    view: View,
    draw: Callable[[Snapshot, int], QImage],
    path: Path,
    progress: Progress,
) -> None:
    """Animate up to the view's query. `draw` gets each snapshot, and that query."""
    check(path)
    last = session.snapshot(view, progress)
    ticks, task = timetable(last), f"Drawing {path.name}"

    def picture(query: int, share: float) -> Image.Image:
        progress(task, share)
        snapshot = session.snapshot(view._replace(query=query), lambda *_: progress(task, share))
        return Image.fromqimage(draw(snapshot, last.query))

    frames = ((picture(query, k / len(ticks)), ticks[query]) for k, query in enumerate(ticks))
    if ending(path, *ANIMATIONS) == ".mp4":
        content = _mp4(frames)
    else:
        samples = (picture(last.query // part, 0) for part in (8, 2, 1))
        content = b"".join(_gif(frames, _palette(samples)))
    progress(task, 1.0)
    write_file(path, content)


def _palette(samples: Iterable[Image.Image]) -> Image.Image:
    """Make one palette for all frames, so that nothing flickers. The theme's colours stay exact."""
    colours = theme.current()
    names = [colours.paper, colours.ink, colours.quiet, colours.abstain, colours.epiphany]
    names += [*colours.classes, *colours.learners]
    own = np.array([ImageColor.getrgb(name) for name in names])
    pixels = np.concatenate([np.asarray(each).reshape(-1, 3) for each in samples])
    pixels = pixels[:: max(len(pixels) // 500_000, 1)]
    found = Image.fromarray(pixels[None]).quantize(_CLEAR - len(own), Image.Quantize.MAXCOVERAGE)
    others = np.reshape(found.getpalette() or [], (-1, 3))
    # Pillow matches colours to six bits, so a near neighbour could take the place of our own.
    others = others[np.abs(others[:, None] - own).max(axis=2).min(axis=1) > 6]
    palette = Image.new("P", (1, 1))
    palette.putpalette(np.vstack([own, others]).astype(np.uint8).tobytes())
    return palette


def _gif(frames: Frames, palette: Image.Image) -> Iterator[bytes]:
    before = None
    for picture, ticks in frames:
        now = np.asarray(picture.quantize(palette=palette, dither=Image.Dither.NONE))
        changes = Image.fromarray(now if before is None else np.where(now == before, _CLEAR, now))
        changes.putpalette(bytes(palette.getpalette() or []).ljust(3 * 256, b"\0"))
        if before is None:
            yield from GifImagePlugin.getheader(changes, info={"loop": 0})[0]
        yield from GifImagePlugin.getdata(
            changes, duration=ticks * _TICK, transparency=_CLEAR, disposal=1
        )
        before = now
    yield b";"


def _mp4(frames: Frames) -> bytes:
    av, encoded = video_library(), io.BytesIO()
    with av.open(encoded, "w", format="mp4") as container:
        stream = container.add_stream("h264", rate=1000 // _TICK)
        stream.options = {"crf": "18", "preset": "veryfast"}
        stream.pix_fmt, codec = "yuv420p", stream.codec_context
        codec.colorspace = codec.color_primaries = codec.color_trc = codec.color_range = 1  # BT.709
        start = 0
        for picture, ticks in frames:
            odd = picture.height % 2, picture.width % 2  # H.264 needs even sides.
            pixels = np.pad(np.asarray(picture), ((0, odd[0]), (0, odd[1]), (0, 0)), "edge")
            if not start:
                stream.height, stream.width = pixels.shape[:2]
            frame = av.VideoFrame.from_ndarray(pixels, "rgb24").reformat(
                format="yuv420p", dst_colorspace="ITU709", dst_color_range="MPEG"
            )
            for frame.pts in range(start, start + ticks):
                container.mux(stream.encode(frame))
            start += ticks
        container.mux(stream.encode())
    return encoded.getvalue()
