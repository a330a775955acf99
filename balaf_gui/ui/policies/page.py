"""The tiny-pool explorer: BALAF's policy beside the best one, on priors that the user edits."""

from collections.abc import Callable, Hashable
from functools import partial
from itertools import count
from time import perf_counter

from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSpinBox, QWidget

from balaf_gui.app.editor import Editor
from balaf_gui.core.errors import BalafError, Place
from balaf_gui.datasets.tiny import MAX_ITEMS, MIN_ITEMS, Tiny, tables_of
from balaf_gui.models.hard_priors import harder, random_prior
from balaf_gui.models.policies import ExactPosterior, Objective, PolicyTree, greedy, optimal
from balaf_gui.ui import theme
from balaf_gui.ui.panels.messages import Alert
from balaf_gui.ui.policies.gauge import Gauge
from balaf_gui.ui.policies.priors import PriorTable, Tables, resize
from balaf_gui.ui.policies.trees import TreeView, in_words
from balaf_gui.ui.widgets import button, column, frame, label, row, scrolling, sized, toggle

TRIES = 4000
_SLICE = 0.03
_SEARCH = "Search for a hard one"
_HINT = (
    "The paper's guarantee holds for exact posteriors like these, and not for the MAP learners on "
    "stage. Edit the priors, and try to push greedy below the line. Point at a node for its scores."
)


class PolicyPage(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self.case = Objective.AVERAGE
        self._seeds = count()
        self._search: enumerate[tuple[ExactPosterior, float]] | None = None
        self._found: ExactPosterior | None = None
        self._is_editing = False
        self._shown: object = None
        self._timer = QTimer(self, interval=0)
        self._timer.timeout.connect(self._search_on)
        self.tabs = {case: toggle(case.value, partial(self.choose, case)) for case in Objective}
        self.items = _counter("Items", MIN_ITEMS, MAX_ITEMS)
        self.items.valueChanged.connect(lambda items: self._change(partial(resize, items)))
        self.budget = _counter("Budget N", 1, MAX_ITEMS)
        self.budget.valueChanged.connect(lambda budget: editor.edit((("budget",), budget)))
        self.random = button("Random problem", self.randomise)
        self.search = button(_SEARCH, self.toggle_search, "primary")
        self.tables = {key: PriorTable(key, self._change) for key in ("labellings", "abstention")}
        self.greedy, self.optimal = TreeView("Greedy policy tree"), TreeView("Optimal policy tree")
        self.gauge, self.alert = Gauge(), Alert()
        self.status = label(_HINT, "small", wrap=True)
        for view in (self.greedy, self.optimal):
            view.picked.connect(self._tell)
        self._lay_out()
        editor.changed.connect(self._follow)
        self._refresh()

    def _lay_out(self) -> None:
        body, side = QWidget(), frame("side")
        self._details = side, self.status, *self.tabs.values()
        side.setObjectName("side")
        sizes = row(label("Items"), self.items, None, label("Budget N"), self.budget)
        column(sizes, *self.tables.values(), None, on=body).setContentsMargins(8, 8, 8, 4)
        aids = row(self.random, self.search)
        aids.setContentsMargins(8, 8, 8, 0)
        column(aids, scrolling(body), on=sized(side, width=322), gap=0)
        controls = row(*self.tabs.values(), None, gap=0)
        trees = row(self.greedy, self.optimal, gap=14)
        right = column(controls, self.alert, trees, self.gauge, self.status, gap=4)
        right.setStretch(2, 1)
        row(side, right, on=self, gap=14).setContentsMargins(14, 2, 14, 6)

    @property
    def is_searching(self) -> bool:
        return self._search is not None

    def show_details(self, *, is_wanted: bool) -> None:
        """A scene may show only the trees and the gauge."""
        for part in self._details:
            part.setVisible(is_wanted)

    def choose(self, case: Objective) -> None:
        self.case = case
        self._follow()

    def randomise(self) -> None:
        if prior := self._prior():
            seed = self._editor.document.scenario.seed + next(self._seeds)
            rows = max(len(prior.labellings), 4), max(len(prior.rates), 2)
            self._write(tables_of(random_prior(prior.items, *rows, seed)))

    def toggle_search(self) -> None:
        """Each harder problem is shown as it is found. The whole search is one step of undo."""
        scenario, prior = self._editor.document.scenario, self._prior()
        if self.is_searching or prior is None:
            self._stop()
        elif not 1 < scenario.budget < prior.items:
            self.status.setText(
                "With one query, or one for every item, greedy is always optimal. "
                "A search needs a budget between these."
            )
        else:
            seed = scenario.seed + next(self._seeds)
            self._search = enumerate(harder(prior, scenario.budget, self.case, seed), 1)
            self._found = prior
            self.search.setText("Stop the search")
            self._timer.start()

    def _search_on(self) -> None:
        assert self._search is not None
        until, tries = perf_counter() + _SLICE, 0
        while not tries or (tries < TRIES and perf_counter() < until):
            tries, (prior, ratio) = next(self._search)
        if prior is not self._found:
            self._found, self._is_editing = prior, True
            self._write(tables_of(prior), self._search)
            self._is_editing = False
        words = f"The hardest of {tries:,} problems gives greedy {ratio:.1%} of the optimum."
        if tries >= TRIES:
            self._stop()
            words += " Search again to go on. More labellings leave room for harder ones."
        self.status.setText(words)

    def _stop(self) -> None:
        self._timer.stop()
        self._search = None
        self.search.setText(_SEARCH)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The status has room for its longest text, or the trees would move under the pointer."""
        sized(self.status, height=32 if self.width() > theme.zoomed(850) else 48)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop()

    def _prior(self) -> ExactPosterior | None:
        return self._editor.document.scenario.dataset.exact_prior

    def _change(self, change: Callable[[Tables], object]) -> None:
        if prior := self._prior():
            tables = tables_of(prior)
            change(tables)
            self._write(tables)

    def _write(self, tables: Tables, gesture: Hashable = None) -> None:
        """Write a prior to the scenario. If one row differs, only that row is rewritten."""
        spec = self._editor.document.scenario.dataset
        assert isinstance(spec, Tiny)
        changes: list[tuple[Place, object]] = []
        for key, old in tables_of(spec.exact_prior).items():
            new = tables[key]
            differing = [k for k, (a, b) in enumerate(zip(old, new, strict=False)) if a != b]
            if key in spec.model_fields_set and len(old) == len(new) and len(differing) == 1:
                changes.append((("dataset", key, differing[0]), new[differing[0]]))
            elif new != old:
                changes.append((("dataset", key), new))
        try:
            self._editor.edit(*changes, gesture=gesture)
        except BalafError as error:
            self._shown = None
            self._refresh()
            self.alert.display(error)

    def _follow(self) -> None:
        if not self._is_editing:
            self._stop()
        if self.isVisible():
            self._refresh()

    def _refresh(self) -> None:
        for case, tab in self.tabs.items():
            tab.setChecked(case is self.case)
        scenario, prior = self._editor.document.scenario, self._prior()
        if prior is None or self._shown == (scenario.dataset, scenario.budget, self.case):
            return
        self._shown = scenario.dataset, scenario.budget, self.case
        self.alert.hide()
        budget = min(scenario.budget, prior.items)
        with QSignalBlocker(self.items), QSignalBlocker(self.budget):
            self.items.setValue(prior.items)
            self.budget.setMaximum(prior.items)
            self.budget.setValue(budget)
        for table in self.tables.values():
            table.refresh(tables_of(prior))
        problem = prior, budget
        trees = {case: (greedy(*problem, case), optimal(*problem, case)) for case in Objective}
        utilities = {case: (a.utility(case), b.utility(case)) for case, (a, b) in trees.items()}
        self.gauge.display(utilities, self.case)
        ours, best = trees[self.case]
        tallest = max(leaf.chance for tree in (ours, best) for leaf in tree.leaves())
        equation = 3 if self.case is Objective.AVERAGE else 6
        self.greedy.display(ours, f"Greedy: BALAF, Eq. {equation}", self.case, tallest)
        self.optimal.display(best, "Optimal, by search", self.case, tallest)
        self._tell(None)

    def _tell(self, node: PolicyTree | None) -> None:
        self.status.setText(in_words(node, self.case) if node else _HINT)
        self.tables["labellings"].show_posterior(node.belief.label_weights if node else None)
        self.tables["abstention"].show_posterior(node.belief.rate_weights if node else None)


def _counter(name: str, least: int, most: int) -> QSpinBox:
    made = QSpinBox(minimum=least, maximum=most)
    made.setKeyboardTracking(False)
    made.setAccessibleName(name)
    return sized(made, width=56)
