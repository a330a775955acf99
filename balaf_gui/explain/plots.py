"""The names by which a plot is enlarged or exported: "belief", or "belief.0" for one learner's."""

from typing import NamedTuple

from balaf_gui.explain.canvas import Space
from balaf_gui.explain.session import Snapshot

MAP_KINDS = ("belief", "abstention", "score")
COLUMNS = (*MAP_KINDS, "funnel")
CURVE_KINDS = ("accuracy", "wasted")
PLOTS = (*COLUMNS, *CURVE_KINDS)


class Plot(NamedTuple):
    kind: str
    learner: int | None = None
    """None stands for every learner on stage."""

    @classmethod
    def named(cls, name: str | None) -> "Plot | None":
        kind, dot, number = (name or "").partition(".")
        if not dot:
            return cls(kind) if kind in PLOTS else None
        is_index = number.isdecimal() and len(number) < 4
        return cls(kind, int(number)) if kind in COLUMNS and is_index else None

    def applies(self, snapshot: Snapshot) -> bool:
        staged = [k for k, frame in enumerate(snapshot.frames) if frame.picture]
        has_kind = self.kind != "funnel" or snapshot.canvas.space is Space.LINE
        return has_kind and self.learner in (None, *staged)
