"""The tiny-pool explorer: BALAF's policy beside the best one, on priors that the user edits."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSpinBox, QWidget

from balaf_gui.app.editor import Editor
from balaf_gui.app.policies import PolicySearch
from balaf_gui.core.errors import BalafError
from balaf_gui.datasets.tiny import MAX_ITEMS, MIN_ITEMS, tables_of
from balaf_gui.models.policies import Objective, PolicyTree, greedy, optimal
from balaf_gui.ui.exploring.policies.gauge import Gauge
from balaf_gui.ui.exploring.policies.priors import PriorTable, resize
from balaf_gui.ui.exploring.policies.trees import TreeView, in_words
from balaf_gui.ui.widgets import theme
from balaf_gui.ui.widgets.controls import (
    button,
    column,
    frame,
    label,
    row,
    scrolling,
    sized,
    toggle,
)
from balaf_gui.ui.widgets.messages import Alert

_SEARCH = "Search for a hard one"
_HINT = (
    "The paper's guarantee holds for exact posteriors like these, and not for the MAP learners on "
    "stage. Edit the priors, and try to push greedy below the line. Point at a node for its scores."
)


class PolicyPage(QWidget):
    def __init__(self, editor: Editor, priors: PolicySearch) -> None:
        super().__init__()
        self._editor, self._priors = editor, priors
        self.case = Objective.AVERAGE
        self._shown: object = None
        self.tabs = {case: toggle(case.value, partial(self.choose, case)) for case in Objective}
        self.items = _counter("Items", MIN_ITEMS, MAX_ITEMS)
        self.items.valueChanged.connect(lambda items: priors.change(partial(resize, items)))
        self.budget = _counter("Budget N", 1, MAX_ITEMS)
        self.budget.valueChanged.connect(lambda budget: editor.edit((("budget",), budget)))
        self.random = button("Random problem", priors.randomise)
        self.search = button(_SEARCH, lambda: priors.toggle(self.case), "primary")
        self.tables = {key: PriorTable(key, priors.change) for key in ("labellings", "abstention")}
        self.greedy, self.optimal = TreeView("Greedy policy tree"), TreeView("Optimal policy tree")
        self.gauge, self.alert, self.caption = Gauge(), Alert(), label(role="title", wrap=True)
        self.status = label(_HINT, "small", wrap=True)
        for view in (self.greedy, self.optimal):
            view.picked.connect(self._tell)
        self._lay_out()
        editor.changed.connect(lambda: self._refresh() if self.isVisible() else None)
        priors.told.connect(self._say)
        priors.failed.connect(self._refuse)
        self._refresh()

    def _lay_out(self) -> None:
        body, side = QWidget(), frame("side")
        self._details = side, self.status, *self.tabs.values()
        side.setObjectName("side")
        sizes = row(label("Items"), self.items, None, label("Budget N"), self.budget)
        boxes = (table.box for table in self.tables.values())
        column(sizes, *boxes, None, on=body).setContentsMargins(8, 8, 8, 4)
        aids = row(self.random, self.search)
        aids.setContentsMargins(8, 8, 8, 0)
        column(aids, scrolling(body), on=sized(side, width=322), gap=0)
        controls = row(*self.tabs.values(), None, gap=0)
        trees = row(self.greedy, self.optimal, gap=14)
        right = column(self.caption, controls, self.alert, trees, self.gauge, self.status, gap=4)
        right.setStretch(3, 1)
        row(side, right, on=self, gap=14).setContentsMargins(14, 2, 14, 6)

    def show_details(self, *, is_wanted: bool) -> None:
        for part in self._details:
            part.setVisible(is_wanted)

    def choose(self, case: Objective) -> None:
        self.case = case
        self._priors.stop()
        self._refresh()

    def _say(self, words: str) -> None:
        self.search.setText("Stop the search" if self._priors.is_searching else _SEARCH)
        self.status.setText(words or self.status.text())

    def _refuse(self, error: BalafError) -> None:
        self._shown = None
        self._refresh()
        self.alert.display(error)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The status gets space for its longest text, or the trees would move under the pointer."""
        sized(self.status, height=32 if self.width() > theme.zoomed(850) else 48)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._priors.stop()

    def _refresh(self) -> None:
        for case, tab in self.tabs.items():
            tab.setChecked(case is self.case)
        scenario, prior = self._editor.document.scenario, self._priors.prior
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
