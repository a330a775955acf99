"""What is shown, as one frozen value. Menus, keys, lessons and exports all read and replace it."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from operator import attrgetter
from typing import Any

from balaf_gui.app.backdrop import Backdrop
from balaf_gui.app.signals import Signal
from balaf_gui.explain.layout import Layout, usual_layout
from balaf_gui.explain.plots import Plot, chosen_plots
from balaf_gui.explain.session import Snapshot, View
from balaf_gui.explain.viewport import ChartView, Viewport
from balaf_gui.lessons.callout import LAYERS, Callout
from balaf_gui.lessons.lesson import Lesson
from balaf_gui.lessons.schema import PANELS, Scene
from balaf_gui.sweeps.exploration import Exploration

BLIND, ERASER = "⊥", "eraser"


class Page(Enum):
    STAGE = "Stage"
    SWEEP = "Explore"
    DEBRIEF = "Debrief"
    OUTLOOK = "Is it working?"
    TREES = "Policy trees"
    SLIDE = "Slide"

    @classmethod
    def of(cls, scene: Scene) -> "Page":
        return cls.SLIDE if scene.is_slide else cls[scene.page.replace("repeats", "sweep").upper()]


class Tool(Enum):
    ASK = "Pick queries"
    REGIONS = "Move regions"
    PAINT = "Paint"


@dataclass(frozen=True)
class ViewState:
    page: Page = Page.STAGE
    query: int = 0
    is_live: bool = True
    """While a person labels, the view follows the latest question and not `query`."""
    speed: int = 8
    """In queries per second."""
    slow: bool = False
    is_asking: bool = False
    """Slow mode has picked the next item, and has not learned from its reply yet."""

    on_stage: tuple[int, ...] = (0,)
    focus: int = 0
    """The sentence and the right-hand panel follow this learner."""
    hides_others: bool = False
    """Learners that are off stage have no curves and no lanes either."""
    plots: tuple[str, ...] | None = None
    """These kinds of plot are on stage, where they apply. None stands for the usual ones."""
    why: bool = False
    """The usual plots have the score, and the right-hand panel the formula."""
    enlarged: str | None = None
    """While this plot does not apply to what is on stage, the whole stage is shown."""
    truth: bool = False
    viewport: Viewport = field(default_factory=Viewport)
    charts: Mapping[str, ChartView] = field(default_factory=dict)
    layout: Layout = field(default_factory=usual_layout)
    """How items with more than two features are placed on a map."""
    spread: bool = False
    """Other seeds are run, for a band behind each curve. The window turns this on."""
    backdrop: Backdrop = field(default_factory=Backdrop)
    exploration: Exploration = field(default_factory=Exploration)

    maps: bool = False
    """A person who answers sees the maps beside the card."""
    set_up: bool = True
    side_panel: bool = True
    presenting: bool = False
    dark: bool = False
    animates: bool = True
    names: bool = False

    blank: bool = False

    tool: Tool | None = None
    paint: str = BLIND
    brush: float = 0.05
    """The radius, as a fraction of a map's width."""

    lesson: Lesson | None = None
    scene_index: int = 0
    is_revealed: bool = True
    has_played: bool = True
    """The scene's run has reached its step, so its answer may be shown."""
    built: int = 0
    notes: bool = False

    @property
    def explains(self) -> bool:
        """A scene chooses for itself, and slow mode walks through the score and the formula."""
        return self.slow or (self.scene.why is not False if self.scene else self.why)

    def chosen_plots(self, snapshot: Snapshot) -> tuple[str, ...]:
        has_all = self.scene is not None and self.scene.why is None
        named = ["score"] * self.explains + ["abstention"] * has_all
        return chosen_plots(snapshot, self.plots, named)

    def wanted_at(self, query: int) -> View:
        return View(query, self.on_stage, self.truth, self.hides_others)

    def enlarged_plot(self, snapshot: Snapshot | None) -> Plot | None:
        plot = Plot.named(self.enlarged)
        return plot if plot and snapshot and plot.applies(snapshot) else None

    @property
    def scene(self) -> Scene | None:
        return self.lesson.scenes[self.scene_index] if self.lesson else None

    @property
    def hides_rings(self) -> bool:
        """The class is guessing where the next query will be, which is often near the last."""
        return bool(self.scene and self.scene.tap) and not self.is_revealed

    @property
    def layers(self) -> Collection[str]:
        if (scene := self.scene) is None:
            return LAYERS
        first = LAYERS.keys() - {*scene.build} if scene.layers is None else scene.layers
        return {*first, *scene.build[: self.built]}

    @property
    def callouts(self) -> tuple[Callout, ...]:
        if (scene := self.scene) is None:
            return ()
        now = "question" if not self.is_revealed else "answer" if self.has_played else "always"
        due = (each for each in scene.callouts if each.when in (now, "always"))
        return tuple(each for each in due if each.layer is None or each.layer in self.layers)

    def axis_end(self, horizon: int) -> int:
        """Until a scene has played, its axes must not tell when the run will end."""
        scene = self.scene
        if scene is None or not scene.plots or not scene.step:
            return horizon if self.has_played or scene is None else max(scene.step, 1)
        return min(horizon, max(scene.step, self.query)) if self.has_played else scene.step

    @property
    def is_plain(self) -> bool:
        return self.lesson is None and not self.presenting

    @property
    def controls(self) -> Collection[str]:
        if self.scene:
            return self.scene.controls
        return ("timeline", "truth") if self.presenting else PANELS


def scene_view(scene: Scene) -> dict[str, Any]:
    layout = Layout(scene.layout) if scene.layout else usual_layout()
    return {
        "truth": scene.truth,
        "plots": scene.plots or None,
        "enlarged": scene.enlarge,
        "slow": scene.is_slow,
        "tool": None,
        "viewport": Viewport(*scene.zoom or ()),
        "charts": {
            each.chart: ChartView(Viewport(*each.zoom), frozenset(each.switched))
            for each in scene.charts
        },
        "layout": Layout("columns", scene.columns) if scene.columns else layout,
    }


class ViewStore:
    def __init__(self, state: ViewState) -> None:
        self.state = state
        self.changed: Signal[[]] = Signal()

    def change(self, **values: Any) -> None:
        before, self.state = self.state, replace(self.state, **values)
        if self.state != before:
            self.changed.emit()

    def watch(self, listener: Callable[[], object], *names: str) -> None:
        read = attrgetter(*names)
        last = read(self.state)

        def check() -> None:
            nonlocal last
            before, last = last, read(self.state)
            if last != before:
                listener()

        self.changed.connect(check)
