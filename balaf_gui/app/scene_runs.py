"""What a scene shows at its question or at its end, worked out with no window."""

from dataclasses import replace
from typing import NamedTuple

from balaf_gui.app.backdrop import Backdrop, labelled_pins
from balaf_gui.app.live_numbers import LiveNumbers
from balaf_gui.app.player import MAX_ON_STAGE
from balaf_gui.app.view import Page, ViewState, scene_view
from balaf_gui.core.cache import Cache
from balaf_gui.core.errors import BalafError, MissingDataError
from balaf_gui.core.progress import Progress, listening, silent
from balaf_gui.explain.canvas import Canvas
from balaf_gui.explain.session import Session, Snapshot
from balaf_gui.lessons.lesson import Lesson
from balaf_gui.lessons.markup import live_numbers
from balaf_gui.recordings.as_crowd import read_recordings
from balaf_gui.scenario.build import build, build_data, data_key
from balaf_gui.scenario.document import Document
from balaf_gui.sweeps.driver import Trials
from balaf_gui.sweeps.plan import REPEATS, Plan
from balaf_gui.sweeps.spread import measure_spread
from balaf_gui.sweeps.summary import Summary
from balaf_gui.sweeps.trials import WorkerCache


class SceneRun(NamedTuple):
    view: ViewState
    snapshot: Snapshot | None = None
    summary: Summary | None = None
    problem: str = ""

    @property
    def numbers(self) -> LiveNumbers:
        return LiveNumbers(self.snapshot, self.view)


class SceneRunner:
    """Caches the data and the spreads that scenes share. Use it from one thread at a time."""

    def __init__(self) -> None:
        self._data, self._canvases, self._spreads = WorkerCache(), Cache(2), Cache(8)
        self._session: Session | None = None

    def run(
        self, lesson: Lesson, index: int, *, is_revealed: bool, progress: Progress = silent
    ) -> SceneRun:
        """A scene with no question has only its end. One that cannot run has a `problem`."""
        scene, document = lesson.scenes[index], lesson.documents[index]
        is_revealed = is_revealed or not scene.question
        on_stage = (scene.learners or tuple(range(len(document.scenario.learners))))[:MAX_ON_STAGE]
        view = ViewState(
            lesson=lesson,
            scene_index=index,
            is_revealed=is_revealed,
            has_played=is_revealed,
            built=len(scene.build) * is_revealed,
            page=Page.of(scene) if is_revealed else Page.STAGE,
            query=scene.step if is_revealed else scene.first_query,
            on_stage=on_stage,
            focus=scene.follow if scene.follow in on_stage else on_stage[0],
            hides_others=scene.hides_others,
            animates=False,
            **scene_view(scene),
        )
        if not scene.scenario:
            return SceneRun(view)
        try:
            with listening(progress):
                return self._run(document, view, progress)
        except MissingDataError as error:
            return SceneRun(view, problem=f"This scene needs a download: balaf fetch {error.name}")
        except (BalafError, ChildProcessError) as error:
            return SceneRun(view, problem=f"This scene cannot run: {error}")

    def at(self, run: SceneRun, query: int, progress: Progress = silent) -> SceneRun:
        """Take the scene that was run last to another query."""
        assert self._session is not None
        snapshot = self._session.snapshot(run.view.wanted_at(query), progress)
        return run._replace(view=replace(run.view, query=snapshot.query), snapshot=snapshot)

    def _run(self, document: Document, view: ViewState, progress: Progress) -> SceneRun:
        scenario, folder, scene = document.scenario, document.folder, view.scene
        assert scene is not None

        def laid_out() -> Canvas:
            data = build_data(scenario, folder, progress, self._data)
            return Canvas.of(data).laid_out(view.layout)

        canvas = self._canvases.get((data_key(scenario), folder, view.layout), laid_out)
        experiment = build(scenario, canvas.data, folder, read_recordings, hides_names=True)
        self._session = Session(experiment, canvas)
        run, spread, summary = self.at(SceneRun(view), view.query, progress), None, None
        asked = scene.question, *(callout.text for callout in view.callouts)
        is_asked = any(each.needs_spread for words in asked for each in live_numbers(words))
        if scene.needs_spread and (view.is_revealed or is_asked) and not scenario.oracle.is_human:
            key = document.edited([(("seed",), 0)]).text, folder  # Every seed has the same spread.
            spread = self._spreads.get(key, lambda: measure_spread(document, REPEATS, progress))
        if view.page is Page.SWEEP:
            plan = Plan.preview(document) if scene.page == "sweep" else Plan.repeats(document)
            summary = self._sweep(plan, progress)
        backdrop = Backdrop(spread, pins=labelled_pins(document))
        return run._replace(view=replace(run.view, backdrop=backdrop), summary=summary)

    def _sweep(self, plan: Plan, progress: Progress) -> Summary:
        trials = Trials(plan)
        trials.cache = self._data
        results = trials.run(progress)
        if len(results.failures) == plan.units:
            raise BalafError(results.describe_failures())
        return Summary.of(results, plan.document.scenario.sweep)
