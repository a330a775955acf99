"""Where in a plot the things are that a callout can follow."""

from typing import NamedTuple

import numpy as np

from balaf_gui.core.arrays import Floats
from balaf_gui.core.events import ABSTAIN, Reply
from balaf_gui.explain.canvas import Space
from balaf_gui.explain.session import Snapshot


class Spot(NamedTuple):
    position: tuple[float, float] | None
    """This is its place among the items."""
    query: float | None = None
    item: int | None = None
    reply: Reply | None = None


def find(target: str, snapshot: Snapshot, learner: int) -> Spot | None:
    """Return None while the run has no such thing."""
    name, _, digits = target.partition(".")
    number, frame, canvas = int(digits or 0), snapshot.frames[learner], snapshot.canvas
    picture, truth, count = frame.picture, snapshot.truth, len(frame.queries)

    def asked(index: int) -> Spot:
        x, y = frame.positions[index].tolist()
        return Spot((x, y), index + 1, frame.standing[index].item, frame.standing[index].reply)

    def among(places: Floats) -> Spot | None:
        return Spot(tuple(places[_central(places)].tolist())) if len(places) else None

    match name:
        case "last" if count:
            return asked(count - 1)
        case "next" if picture and picture.upcoming:
            return Spot(picture.upcoming, count + 1, frame.upcoming and frame.upcoming.item)
        case "epiphany" if frame.turning_points:
            first = frame.turning_points[0]
            return asked(first.where)._replace(query=first.query + 1)
        case "wrong":
            for index, query in enumerate(frame.queries):
                block = canvas.data.block_of(query.item)
                if query.reply not in (ABSTAIN, block.labels[query.item - block.first]):
                    return asked(index)
        case "label" | "wasted":
            indices = frame.by_standing.get(ABSTAIN if name == "wasted" else number)
            if indices is not None:
                return asked(int(indices[_central(frame.positions[indices])]))
        case "region" if picture and canvas.space is Space.LINE and picture.funnel[-1]:
            low, high = max(picture.funnel[-1], key=lambda span: span[1] - span[0])
            return Spot(((low + high) / 2, 0.0), count + 0.5)
        case "region" if picture:
            return among(picture.positions[picture.at_items.disagreement.depth > 0])
        case "truth" if truth and truth.scores is not None and canvas.space is Space.LINE:
            spans = canvas.spans(truth.scores[:, 1] - truth.scores[:, 0])
            return Spot((spans[0][0], 0.0)) if spans else None
        case "blind" if truth and number < len(truth.spots):
            return among(canvas.pool[truth.spots[number].members])
        case "curve":
            return Spot(None, count)
    return None


def _central(places: Floats) -> int:
    """Return the place with the most others near it, which lies in a cluster and not between."""
    sample = places[:: len(places) // 300 + 1]
    distances = np.linalg.norm(sample[:, None] - sample, axis=2)
    crowding = np.exp(-((distances / (np.median(distances) or 1)) ** 2) * 2).sum(axis=1)
    return int(crowding.argmax()) * (len(places) // 300 + 1)
