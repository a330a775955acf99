"""The key that names each curve's learner, with its AUAC here and over the seeds."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from balaf_gui.app.backdrop import Backdrop
from balaf_gui.core.events import DONE
from balaf_gui.core.measures import MEASURES, under
from balaf_gui.explain.session import Snapshot
from balaf_gui.explain.styles import line_styles
from balaf_gui.sweeps.spread import BAND, Spread
from balaf_gui.ui.stage.layout import KEY_LINE, TITLE
from balaf_gui.ui.widgets import painting, theme


class KeyNote(NamedTuple):
    wordings: tuple[str, ...]
    is_strong: bool = False


def paint_key(
    painter: QPainter, area: QRectF, snapshot: Snapshot, learners: Sequence[int], backdrop: Backdrop
) -> None:
    font, bold, colours = theme.font(12), theme.font(13, bold=True), theme.current()
    heading = QRectF(0, 0, area.width(), TITLE)
    painting.write(painter, heading, "Learner", bold)
    has_labels = snapshot.canvas.data.has_labels
    metric = snapshot.scenario.metric
    noun, area_title = MEASURES[metric].noun.removeprefix("test "), under(metric, "auac").title
    measure = area_title if has_labels else "Spot check"
    notes = key_notes(backdrop, snapshot, learners)
    spread = backdrop.spread if area.width() >= 185 else None
    beside = 48 if spread else 0
    painting.write(painter, heading.adjusted(0, 0, -beside, 0), measure, bold, align=painting.RIGHT)
    if spread:
        painting.write(painter, heading, "usually", font, align=painting.RIGHT)
    names, most = snapshot.scenario.captions, max(int((area.height() - TITLE) / 13), 1)
    step = min(KEY_LINE, (area.height() - TITLE) / min(len(learners), most))
    step = min(step, max((area.height() - TITLE - 2 - 14 * len(notes)) / len(learners), 13))
    below = QRectF(0, TITLE + len(learners) * step + 2, area.width(), 14)
    if len(learners) > most:
        rest = QRectF(24, TITLE + (most - 1) * step, area.width() - 24, step)
        painting.write(painter, rest, f"{len(learners) - most + 1} more", font)
        learners = learners[: most - 1]
    for place, index in enumerate(learners):
        line = QRectF(24, TITLE + place * step, area.width() - 24, step)
        painting.line_sample(painter, 0, line.center().y(), line_styles(snapshot.scenario)[index])
        own = line.adjusted(0, 0, -beside, 0)
        painting.write(painter, own.adjusted(0, 0, -30, 0), names[index], font, colours.ink)
        figure = f"{snapshot.auac(index):.1f}" if has_labels else _checked(snapshot, index)
        painting.write(painter, own, figure, font, colours.ink, painting.RIGHT)
        if spread:
            mean = f"{spread.mean('auac', index, snapshot.spent):.1f}"
            painting.write(painter, line, mean, font, colours.ink, painting.RIGHT)
    wordings: tuple[str, ...] = (
        f"{measure}: the mean {noun} up to this query",
        f"{measure}: mean {noun} so far",
        f"{measure}: mean {noun}",
    )
    if any((stop := snapshot.frames[k].stop) and stop.kind in DONE for k in learners):
        notes.append(KeyNote(wordings[2:]))
        wordings = (f"A finished run keeps its last {noun} to the end", "Finished runs stay level")
    if not has_labels:
        wordings = ("For its accuracy, see “Is it working?”", "See “Is it working?”")
    for choices, is_strong in (*notes, KeyNote(wordings)):
        if below.bottom() <= area.height() + 1:
            small = theme.font(11, bold=is_strong)
            words = painting.first_fitting(choices, small, area.width())
            painting.write(painter, below, words, small, colours.ink if is_strong else "")
            below.translate(0, 14)


def _checked(snapshot: Snapshot, learner: int) -> str:
    """A spot check is of the learner as it is now, and says nothing of an earlier query."""
    labelling = snapshot.labelling
    if labelling is None or snapshot.query < labelling.edge:
        return "–"
    right, judged, _ = labelling.spot_checks[learner]
    return f"{right}/{judged}" if judged else "–"


def key_notes(backdrop: Backdrop, snapshot: Snapshot, learners: Sequence[int]) -> list[KeyNote]:
    """Return the lines under the key, the most telling first."""
    spread = backdrop.spread
    if spread is None:
        return [KeyNote((backdrop.note, backdrop.note.partition(":")[0]))] if backdrop.note else []
    share, seeds = f"{BAND[1] - BAND[0]:.0%}", len(spread.seeds)
    wordings = (
        f"Shaded: where the middle {share} of {seeds} seeds lie",
        f"Shaded: middle {share} of {seeds} seeds",
        f"Shaded: {share} of {seeds} seeds",
    )
    has_lead = len(learners) > 1 and snapshot.query > 0
    return [*([_lead(spread, snapshot, learners)] if has_lead else []), KeyNote(wordings)]


def _lead(spread: Spread, snapshot: Snapshot, learners: Sequence[int]) -> KeyNote:
    lead, seeds = spread.lead(learners, snapshot.spent, is_over=snapshot.is_over), len(spread.seeds)
    if not lead.seeds:
        return KeyNote((f"No sole leader in any of {seeds} seeds", "No leader yet"), True)
    names = [snapshot.scenario.captions[learner] for learner in learners]
    name = snapshot.scenario.captions[lead.learner]
    word = name.partition(" ")[0].rstrip(",")
    short = word if sum(each.startswith(word) for each in names) == 1 else name
    verb = "ends first" if lead.measure == "queries" else "leads"
    wordings = (
        f"{name} {verb} in {lead.seeds} of {seeds} seeds",
        f"{short} {verb} in {lead.seeds} of {seeds} seeds",
        f"{short} {verb} in {lead.seeds} of {seeds}",
        f"{lead.seeds}/{seeds}: {short} {verb}",
    )
    return KeyNote(wordings, True)
