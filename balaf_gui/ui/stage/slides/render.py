"""`balaf render`: from a file and options to a picture, an animation or a table."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtGui import QImage

from balaf_gui.app.backdrop import Backdrop, labelled_pins
from balaf_gui.app.player import MAX_ON_STAGE
from balaf_gui.app.view import ViewState
from balaf_gui.core.errors import BalafError, nearest
from balaf_gui.core.progress import Progress, listening
from balaf_gui.explain.canvas import Canvas, Space
from balaf_gui.explain.layout import Layout, usual_layout
from balaf_gui.explain.plots import KINDS, MAP_KINDS, PLOTS
from balaf_gui.explain.session import Session, Snapshot, View
from balaf_gui.recordings.opening import explained, load
from balaf_gui.scenario.schema import ScenarioSpec
from balaf_gui.sweeps.spread import MIN_SEEDS, measure_spread
from balaf_gui.ui.charts import export
from balaf_gui.ui.stage.slides import animation
from balaf_gui.ui.stage.slides.curves import save_curves
from balaf_gui.ui.stage.slides.offscreen import Choice, stage_drawing
from balaf_gui.ui.widgets import theme

_MIN_SIDE, _MAX_SIDE, _MAX_MOVING_SIDE = 100, 8000, 4096
_MAX_SEEDS = 1000


class RenderOptions(NamedTuple):
    """These are the options of `balaf render`, as they were typed."""

    settings: Sequence[str] = ()
    step: int | None = None
    plot: str | None = None
    learners: Sequence[str] = ()
    size: str | None = None
    truth: bool = False
    dark: bool = False
    layout: str | None = None
    columns: Sequence[str] = ()
    spread: int | None = None


def render(file: Path, out: Path, options: RenderOptions, progress: Progress) -> list[str]:
    """Write the output, and return the notes that the user should also see."""
    ending = export.ending(out, *export.PICTURES, *animation.ANIMATIONS, ".csv")
    moves = ending in animation.ANIMATIONS
    usual = export.SMALL if moves else export.WIDE
    size = usual if options.size is None else _size(options.size, moves)
    if options.step is not None and options.step < 0:
        raise BalafError(f"--step {options.step}: it counts queries, so it must be 0 or more.")
    if options.spread is not None and not MIN_SEEDS <= options.spread <= _MAX_SEEDS:
        raise BalafError(f"--spread {options.spread}: give {MIN_SEEDS} to {_MAX_SEEDS:,} seeds.")
    if options.spread and ending == ".csv":
        raise BalafError("--spread is for pictures. `balaf sweep` writes tables of many seeds.")
    plots = () if options.plot is None else _plots(options.plot)
    if moves:
        animation.check(out)
    loaded = load(file, options.settings, progress, hides_names=True)
    loaded.document.check_output(out)
    scenario, canvas = loaded.document.scenario, Canvas.of(loaded.experiment.data)
    if "funnel" in plots and canvas.space is not Space.LINE:
        raise BalafError("--plot funnel needs data with one feature.", file=file)
    if options.truth and not canvas.data.has_labels:
        raise BalafError("--truth needs data with labels.", file=file)
    chosen = tuple(sorted({_learner(name, scenario, file) for name in options.learners}))
    choice = Choice(plots[0] if len(plots) == 1 else None, chosen or None)
    on_stage = chosen or tuple(range(len(scenario.learners)))[:MAX_ON_STAGE]
    last = scenario.most_queries
    step = last if options.step is None else min(options.step, last)
    view = View(step, () if ending == ".csv" else on_stage, options.truth)
    if ending != ".csv" and (not plots or {*plots} & {*MAP_KINDS}):
        with listening(progress):
            canvas = _laid_out(canvas, options, file)
    session = Session(loaded.experiment, canvas, loaded.replay)
    with explained(file):
        snapshot = session.snapshot(view, progress)
        for name in plots:
            if not KINDS[name].applies(snapshot):
                raise BalafError(f"--plot {name} has no meaning in this scenario.", file=file)
        notes = [*snapshot.notices]
        if options.step is not None and options.step > snapshot.query:
            notes.append(f"the run ends at query {snapshot.query:,}, before --step {options.step}.")
        if ending == ".csv":
            save_curves(snapshot, out, chosen)
            return notes
        spread = (
            measure_spread(loaded.document, options.spread, progress) if options.spread else None
        )
        backdrop = Backdrop(spread, pins=labelled_pins(loaded.document))
        export.start_unseen(theme.DARK if options.dark else theme.LIGHT)
        drawing = partial(stage_drawing, ViewState(plots=plots or None, backdrop=backdrop))

        def draw(snapshot: Snapshot, end: int) -> QImage:
            return export.image(drawing(snapshot, choice, end), size)

        if moves:
            animation.save_animation(session, view, draw, out, progress)
        else:
            export.save_picture(drawing(snapshot, choice), size, out)
    return notes


def _plots(words: str) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(name.strip() for name in words.split(",")))
    for name in names:
        if name not in PLOTS:
            raise BalafError(f'--plot: there is no "{name}". {nearest(name, PLOTS)}')
    return names


def _laid_out(canvas: Canvas, options: RenderOptions, file: Path) -> Canvas:
    layout = Layout(options.layout) if options.layout else usual_layout()
    if options.columns:
        if canvas.space is not Space.PROJECTION:
            raise BalafError("--columns needs data with more than two features.", file=file)
        layout = Layout("columns", tuple(options.columns))
    try:
        return canvas.laid_out(layout)
    except ChildProcessError as error:
        raise BalafError(f"t-SNE failed: {error}. Try --layout pca.", file=file) from error


def _size(words: str, moves: bool) -> export.Size:
    found = re.fullmatch(r"(\d{1,9})[xX×](\d{1,9})", words)
    if not found:
        raise BalafError(f'--size "{words}": give a width and a height, as in 1920x1080.')
    size, most = (int(found[1]), int(found[2])), _MAX_MOVING_SIDE if moves else _MAX_SIDE
    if min(size) < _MIN_SIDE or max(size) > most:
        raise BalafError(f"--size {words}: each side must be from {_MIN_SIDE} to {most} pixels.")
    return size


def _learner(name: str, scenario: ScenarioSpec, file: Path) -> int:
    numbers = [str(index) for index in range(len(scenario.learners))]
    for names in (scenario.names, scenario.captions, numbers):
        if name in names:
            return names.index(name)
    advice = f"{nearest(name, scenario.names)} A number from 0 to {numbers[-1]} will do too."
    raise BalafError(f'--learner: there is no "{name}". {advice}', file=file)
