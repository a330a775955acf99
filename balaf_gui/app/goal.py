"""The goal of the open exercise. After each change it is checked as the marking will do."""

from functools import partial

from balaf_gui.app.editor import Editor
from balaf_gui.app.jobs import JobRunner
from balaf_gui.app.lessons import LessonPlayer
from balaf_gui.app.signals import EventLoop, Signal
from balaf_gui.app.view import ViewStore
from balaf_gui.core.cache import Cache
from balaf_gui.lessons.homework.goals import GoalLine, check_goal
from balaf_gui.lessons.homework.stage_work import StageWork


class GoalChecker:
    def __init__(
        self, editor: Editor, view: ViewStore, lessons: LessonPlayer, loop: EventLoop
    ) -> None:
        self.changed: Signal[[]] = Signal()
        self.outcome: list[GoalLine] | Exception | None = None
        """None during a check, and where there is no goal."""
        self._editor, self._view = editor, view
        self._jobs, self._cache = JobRunner(loop, "goal"), Cache()
        for signal in (editor.changed, editor.recorded, lessons.turned):
            signal.connect(self._check)
        view.watch(self._check, "lesson")

    def close(self) -> None:
        self._jobs.cancel(1.0)

    def _check(self) -> None:
        state = self._view.state
        self._jobs.cancel()
        if state.lesson and state.scene and (task := state.scene.exercise) and task.goal:
            work = StageWork(self._editor.document, self._editor.recording)
            written = state.lesson.documents[state.scene_index]
            self._jobs.submit(
                partial(check_goal, task, written, work, cache=self._cache), self._tell
            )
        self._tell(None)

    def _tell(self, outcome: list[GoalLine] | Exception | None) -> None:
        self.outcome = outcome
        self.changed.emit()
