"""What a plot is given, and what its file in `plots/` declares.

`draw(figure, area, data)` places its chart or map. The rest is optional: `KEY` names the legend's
entries that it needs, `TERMS` the glossary's terms for its tooltip, and `locate(spot, data)` puts a
callout's target in the chart's units.
"""

from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from balaf_gui.app.view import ViewState
from balaf_gui.explain.animation import STILL, Motion
from balaf_gui.explain.frames import Frame, Picture
from balaf_gui.explain.session import Snapshot
from balaf_gui.ui.charts.figure import FOOTER
from balaf_gui.ui.charts.map_base import MapData


class PlotData(NamedTuple):
    snapshot: Snapshot
    learner: int
    """This is the row's learner or, in a plot of the whole stage, the followed one."""
    view: ViewState
    learners: tuple[int, ...] = ()
    """These have curves."""
    last_query: int = 1
    """The query axes end here."""
    footer: float = FOOTER
    has_key: bool = True
    """Without a key beside them, curves carry their learners' names."""
    motion: Motion = STILL

    @property
    def frame(self) -> Frame:
        return self.snapshot.frames[self.learner]

    @property
    def picture(self) -> Picture:
        assert self.frame.picture is not None
        return self.frame.picture

    @property
    def map_data(self) -> MapData:
        own = self.snapshot
        return MapData(
            own.canvas, self.frame, self.picture, own.truth, self.view, own.regions, self.motion
        )


@cache
def declared(kind: str, name: str, default: Any = None) -> Any:
    return getattr(import_module(f"{__package__}.plots.{kind.replace('-', '_')}"), name, default)
