"""The priors of a tiny pool: editing them, and searching for those on which greedy does badly."""

from collections.abc import Callable, Hashable
from functools import partial
from itertools import count, islice
from time import monotonic
from typing import Any

from balaf_gui.app.editor import Editor
from balaf_gui.app.jobs import JobRunner
from balaf_gui.app.signals import EventLoop, Signal
from balaf_gui.core.errors import BalafError, Place
from balaf_gui.core.progress import Progress
from balaf_gui.datasets.tiny import tables_of
from balaf_gui.models.hard_priors import harder, random_prior
from balaf_gui.models.policies import ExactPosterior, Objective

Tables = dict[str, list[dict[str, Any]]]
TRIES = 4000
_REPORT_SECONDS = 0.1


class PolicySearch:
    def __init__(self, editor: Editor, loop: EventLoop) -> None:
        self.told: Signal[[str]] = Signal()
        """The search's status in words, which is empty when an edit has ended the search."""
        self.failed: Signal[[BalafError]] = Signal()
        self._editor, self._jobs, self._seeds = editor, JobRunner(loop, "search"), count()
        self._is_editing = False
        editor.changed.connect(lambda: None if self._is_editing else self.stop())

    @property
    def prior(self) -> ExactPosterior | None:
        return self._editor.document.scenario.dataset.exact_prior

    @property
    def is_searching(self) -> bool:
        return self._jobs.is_busy

    def change(self, change: Callable[[Tables], object]) -> None:
        if self.prior:
            change(tables := tables_of(self.prior))
            self._write(tables)

    def randomise(self) -> None:
        if prior := self.prior:
            rows = max(len(prior.labellings), 4), max(len(prior.rates), 2)
            self._write(tables_of(random_prior(prior.items, *rows, self._seed())))

    def toggle(self, case: Objective) -> None:
        """Each harder problem is shown as it is found. The whole search is one step of undo."""
        budget, prior = self._editor.document.scenario.budget, self.prior
        if self.is_searching or prior is None:
            self.stop()
        elif not 1 < budget < prior.items:
            self.told.emit(
                "With one query, or one for every item, greedy is always optimal. "
                "A search needs a budget between these."
            )
        else:
            search = partial(self._search, prior, budget, case, self._seed())
            self._jobs.start(search, lambda outcome: self.told.emit(str(outcome)))
            self.told.emit("Searching…")

    def stop(self, patience: float = 0.0) -> None:
        was_searching = self.is_searching
        self._jobs.cancel(patience)
        if was_searching:
            self.told.emit("")

    def _seed(self) -> int:
        return self._editor.document.scenario.seed + next(self._seeds)

    def _search(
        self, start: ExactPosterior, budget: int, case: Objective, seed: int, progress: Progress
    ) -> str:
        found, words, due = harder(start, budget, case, seed), "", 0.0
        for tries, (prior, ratio) in enumerate(islice(found, TRIES), 1):
            progress("", None)
            if monotonic() > due or tries == TRIES:
                words = (
                    f"The hardest of {tries:,} problems gives greedy {ratio:.1%} of the optimum."
                )
                self._jobs.tell(self._show, None if prior is start else prior, found, words)
                start, due = prior, monotonic() + _REPORT_SECONDS
        return f"{words} Search again to go on. More labellings allow harder ones."

    def _show(self, harder_prior: ExactPosterior | None, gesture: Hashable, words: str) -> None:
        if harder_prior:
            self._is_editing = True
            self._write(tables_of(harder_prior), gesture)
            self._is_editing = False
        self.told.emit(words)

    def _write(self, tables: Tables, gesture: Hashable = None) -> None:
        """Write a prior to the scenario. If one row differs, only that row is rewritten."""
        assert self.prior is not None
        stated = self._editor.document.scenario.dataset.model_fields_set
        changes: list[tuple[Place, object]] = []
        for key, old in tables_of(self.prior).items():
            new = tables[key]
            differing = [k for k, (a, b) in enumerate(zip(old, new, strict=False)) if a != b]
            if key in stated and len(old) == len(new) and len(differing) == 1:
                changes.append((("dataset", key, differing[0]), new[differing[0]]))
            elif new != old:
                changes.append((("dataset", key), new))
        try:
            self._editor.edit(*changes, gesture=gesture)
        except BalafError as error:
            self.failed.emit(error)
