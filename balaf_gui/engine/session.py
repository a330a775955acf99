"""All the runs of a scenario, as a window sees them. Used from one thread."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from balaf_gui.core.progress import Progress, silent
from balaf_gui.engine.canvas import Canvas, Truth
from balaf_gui.engine.frames import Frame, Framer
from balaf_gui.engine.history import History
from balaf_gui.engine.metrics import auac
from balaf_gui.engine.run import Run
from balaf_gui.scenario.build import Experiment
from balaf_gui.scenario.schema import Scenario


class View(NamedTuple):
    """What to look at."""

    query: int = 0
    on_stage: tuple[int, ...] = (0,)
    """The learners whose maps are drawn."""
    truth: bool = False


@dataclass(frozen=True, eq=False)
class Snapshot:
    scenario: Scenario
    canvas: Canvas
    query: int
    frames: tuple[Frame, ...]
    horizon: int
    """The last query, as far as it is known. Never more than the budget."""
    truth: Truth | None
    region_names: tuple[str, ...]
    notices: tuple[str, ...]

    @property
    def has_epiphanies(self) -> bool:
        """Whether the oracle can have any."""
        return self.scenario.oracle.has_epiphanies

    def auac(self, learner: int) -> float:
        """Up to this query, for a learner that stopped sooner too."""
        return auac(self.frames[learner].accuracies.tolist(), self.query)

    @property
    def is_over(self) -> bool:
        return all(frame.stop for frame in self.frames)


class Session:
    def __init__(self, experiment: Experiment, canvas: Canvas) -> None:
        self.experiment = experiment
        self.histories = [History(Run.of(experiment, k)) for k in range(len(experiment.learners))]
        self._canvas = canvas
        onlooker = experiment.scenario.model.rate_kernel(experiment.data.pool.points)
        self._framers = [Framer(history, canvas, onlooker) for history in self.histories]
        self._notices = tuple(experiment.notices())

    @property
    def horizon(self) -> int:
        experiment = self.experiment
        most = experiment.scenario.budget
        if not experiment.data.is_generated:
            most = min(most, len(experiment.data.pool))
        return max(len(history) if history.run.stop else most for history in self.histories)

    def snapshot(self, view: View, progress: Progress = silent) -> Snapshot:
        count = len(self._framers)

        def frame(index: int) -> Frame:
            def overall(task: str, share: float | None) -> None:
                progress(task, (index + (share or 0)) / count)

            return self._framers[index].frame(
                view.query, overall, with_picture=index in view.on_stage
            )

        frames = tuple(map(frame, range(count)))
        return Snapshot(
            self.experiment.scenario,
            self._canvas,
            max(len(frame.queries) for frame in frames),
            frames,
            self.horizon,
            self._truth if view.truth else None,
            tuple(spot.name for spot in self.experiment.oracle.blind_spots),
            self._notices,
        )

    def look_ahead(self) -> bool:
        """Make one move of the run that is furthest behind. False once all have stopped."""
        running = [history for history in self.histories if not history.run.stop]
        if running:
            min(running, key=len).step()
        return bool(running)

    @cached_property
    def _truth(self) -> Truth:
        return Truth.of(self._canvas, self.experiment.oracle)
