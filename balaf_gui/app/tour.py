"""The tour: its steps, their words, and how far the visitor has come. Its maps are scenes."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any, NamedTuple

from balaf_gui.app.scene_runs import SceneRun, SceneRunner
from balaf_gui.app.signals import Signal
from balaf_gui.app.tasting import BANANAS, TASTES, Taste, Taster
from balaf_gui.core.events import ABSTAIN
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.core.words import counted
from balaf_gui.lessons.lesson import Lesson
from balaf_gui.lessons.schema import Scene
from balaf_gui.scenario.gallery import first_scenario

SEEDS = 20
_FIRST_READY = range(13, 26)
_UNSURE_TASTER = Taster(24, unsure=range(10, 20))
_MAP_QUERIES = 30


class TourStep(NamedTuple):
    heading: str
    words: str
    moral: str = ""
    """Shown once the step has played. {0} and {1} are the learners' counts."""
    learners: tuple[tuple[str, str], ...] = ()
    """Pairs of a kind and a caption."""
    is_unsure: bool = False
    maps: Scene | None = None


def _maps(*plots: str, learners: tuple[int, ...] = (0,), **keys: Any) -> Scene:
    layers = "items", "marks", "field", "boundary"
    return Scene(scenario="first", plots=plots, learners=learners, layers=layers, **keys)


_GIBBS = "gibbs", "Gibbs ignores “I don't know”"
STEPS = (
    TourStep(
        "When is a banana ready to eat?",
        f"Somewhere along this row they turn ready. Find the first ready one, in {TASTES} tastes.",
    ),
    TourStep(
        "Now two machines try",
        "Each picks a banana and asks a taster about it. One such question is a query.",
        "Choosing took {1} queries, and chance took {0}. Choosing what to ask is active learning.",
        (("passive", "This one asks at random"), ("gibbs", "This one asks where it is least sure")),
    ),
    TourStep(
        "But a real taster may say “I don't know”",
        "Whoever answers is called the oracle. This one cannot judge half-ripe bananas.",
        "That reply is written ⊥. The machine is no wiser, so it keeps trying the neighbours.",
        (_GIBBS,),
        is_unsure=True,
    ),
    TourStep(
        "“I don't know” is a clue too",
        "The machine so far is called Gibbs. BALAF also learns where the oracle says ⊥.",
        "It steps around that stretch, and needs {1} queries where Gibbs needs {0}.",
        (_GIBBS, ("balaf-average", "BALAF learns from it")),
        is_unsure=True,
    ),
    TourStep(
        "From a row to a map",
        "Each dot is an item, as each banana was. Each belongs to the class A or B, or to neither.",
        "Colour is what BALAF believes. It has found the boundary between the classes A and B.",
        maps=_maps(
            "belief",
            build=["legend"],
            callouts=[{"target": f"label.{k}", "text": f"surely {y}"} for k, y in enumerate("AB")],
        ),
    ),
    TourStep(
        "A second map: where it expects ⊥",
        "Two clusters have nothing to do with A or B, so there the oracle says “I don't know”.",
        "Each × turns the map pink around it, so BALAF learns to leave both clusters alone.",
        maps=_maps(
            "belief",
            "abstention",
            callouts=[{"plot": "abstention", "target": "wasted", "text": "⊥ is likely"}],
        ),
    ),
    TourStep(
        "A third map: what it wants to ask",
        "It comes from the other two. The stronger the colour, the higher an item's score.",
        "BALAF asks where it is unsure of the label, and the oracle may well know it.",
        maps=_maps(
            "belief",
            "abstention",
            "score",
            callouts=[{"plot": "score", "target": "next", "text": "next query"}],
        ),
    ),
    TourStep(
        "The same data, the same oracle, two learners",
        "Each × is a wasted query. Watch where they pile up.",
        "Here BALAF wastes {0} and Gibbs {1}. It does not always win, as the lessons show.",
        maps=_maps("belief", learners=(0, 1), figure="wasted", caption="queries wasted"),
    ),
)


class TastingLane(NamedTuple):
    caption: str
    tastes: Sequence[Taste]
    mean: float | None = None

    @property
    def doubt(self) -> range:
        return self.tastes[-1].doubt if self.tastes else range(BANANAS)

    @property
    def wasted(self) -> int:
        return sum(taste.query.reply is ABSTAIN for taste in self.tastes)


class Tour:
    def __init__(self) -> None:
        self.changed: Signal[[]] = Signal()
        self.index = 0
        self.played = 0
        self._round = self._replays = 0
        self._own: list[Taste] = []
        self._is_repeat = False
        self._lanes: list[TastingLane] = []
        self._runner = SceneRunner()
        self.run: SceneRun | None = None
        """The step's maps, as far as they have played."""

    @property
    def step(self) -> TourStep:
        return STEPS[self.index]

    @property
    def taster(self) -> Taster:
        """The machines first meet the taster that the visitor had."""
        if self.step.is_unsure:
            return _UNSURE_TASTER
        draw = KeyedRandom(self._round, "first ready banana").toss(0)
        return Taster(_FIRST_READY[int(draw * len(_FIRST_READY))])

    @property
    def lanes(self) -> list[TastingLane]:
        if self.index == 0:
            return [TastingLane("", self._own)]
        return [lane._replace(tastes=lane.tastes[: self.played]) for lane in self._lanes]

    @property
    def length(self) -> int:
        if self.step.maps:
            return _MAP_QUERIES
        return max((len(lane.tastes) for lane in self._lanes), default=0)

    @property
    def awaits_a_taste(self) -> bool:
        return self.index == 0 and len(self._own) < TASTES and bool(self.lanes[0].doubt)

    @property
    def moral(self) -> str:
        if self.index == 0:
            return self._coaching()
        if self.played < self.length:
            return ""
        if self.run and self.run.snapshot:
            return self.step.moral.format(*(frame.wasted[-1] for frame in self.run.snapshot.frames))
        return self.step.moral.format(*(len(lane.tastes) for lane in self._lanes))

    def go_to(self, index: int) -> None:
        if 0 <= index < len(STEPS):
            self.index, self._replays = index, 0
            self._begin()

    def again(self) -> None:
        """The visitor gets a new taster, and the machines another random seed."""
        if self.index == 0:
            self._round, self._own = self._round + 1, []
        self._replays += 1
        self._begin()

    def play(self, queries: int = 1) -> None:
        self.played = min(self.played + queries, self.length)
        if self.run:
            view = replace(self.run.view, has_played=self.played == self.length)
            self.run = self._runner.at(SceneRun(view), self.played)
        self.changed.emit()

    def taste(self, banana: int) -> None:
        chosen = [taste.query.item for taste in self._own]
        if self.awaits_a_taste:
            self._is_repeat = banana in chosen
            if not self._is_repeat:
                self._own = self.taster.tastes({"kind": "by-hand", "items": [*chosen, banana]})
            self.changed.emit()

    def _begin(self) -> None:
        """The first run that is shown is the most typical one."""
        runs = {
            caption: [self.taster.tastes({"kind": kind}, seed) for seed in range(SEEDS)]
            for kind, caption in self.step.learners
        }
        means = {caption: fmean(map(len, own)) for caption, own in runs.items()}
        typical = min(
            range(SEEDS), key=lambda k: sum(abs(len(runs[c][k]) - means[c]) for c in runs)
        )
        seed = (typical + self._replays) % SEEDS
        self._lanes = [
            TastingLane(caption, runs[caption][seed], means[caption]) for caption in runs
        ]
        self.played, self.run = 0, None
        if self.step.maps:
            lesson = Lesson.of(
                self.step.maps, first_scenario().with_settings(["learners.0.name=BALAF"])
            )
            self.run = self._runner.run(lesson, 0, is_revealed=True)
        self.play(0)

    def _coaching(self) -> str:
        count, doubt = len(self._own), self.lanes[0].doubt
        if self.awaits_a_taste and count and self._is_repeat:
            return "You have tasted that one. Click another, or move to it with ← and →."
        if self.awaits_a_taste and count > 1 and doubt == self._own[-2].doubt:
            return "That one was settled already, so its label taught you nothing."
        return coaching(count, len(doubt))


def coaching(tastes: int, in_doubt: int) -> str:
    if not in_doubt:
        return f"Found it! You settled all {BANANAS} bananas with {counted(tastes, 'label')}."
    if tastes == TASTES:
        left = counted(in_doubt, "banana")
        return f"That leaves {left} in doubt. Try again, and taste in the middle of the doubt."
    if tastes == 1:
        return "That answer is a label. It settles every banana on one side of it."
    return "Which banana would tell you the most now?" if tastes else ""
