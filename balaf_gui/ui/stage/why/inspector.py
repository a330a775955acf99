"""Why the followed learner asked what it did, or what each learner makes of the item pointed at."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, QTimer
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QWidget

from balaf_gui.app.slow import SlowMode
from balaf_gui.core.data import Card
from balaf_gui.core.events import Query, reply_name
from balaf_gui.core.words import isolated
from balaf_gui.explain.frames import Reading
from balaf_gui.explain.layers import Phase, RateSource
from balaf_gui.explain.session import Snapshot
from balaf_gui.explain.why import explain
from balaf_gui.ui.stage.why import sheets
from balaf_gui.ui.stage.why.diagnostics import DiagnosticsView
from balaf_gui.ui.widgets import theme
from balaf_gui.ui.widgets.controls import column, frame, label, scrolling, sized
from balaf_gui.ui.widgets.item import ImageView, ValueRow, ValueTable, truth_of
from balaf_gui.ui.widgets.terms import PaintedTips, TermLabel, terms_tip

_MAX_CELLS = 60
_REST_MILLISECONDS = 110
"""In play, the panel is set afresh no more often than this. Nobody reads faster."""


class Inspector(QFrame):
    def __init__(self, slow: SlowMode) -> None:
        super().__init__()
        self.setObjectName("side")
        sized(self, least=200)
        self.heading = TermLabel("heading")
        self.title = label(role="strong", wrap=True)
        self.picture = ImageView()
        self.text = QPlainTextEdit(readOnly=True)
        self.text.setAccessibleName("The text of the item")
        self.text.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.text.setStyleSheet("border: none; padding: 0;")
        self.text.document().setDocumentMargin(0)
        self.text.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.cells, self.figures = ValueTable(), ValueTable()
        self.outcome, self.truth = ValueTable(), ValueTable()
        self.pseudocode = sheets.Sheet("The algorithm", sheets.pseudocode)
        self.formula = sheets.Sheet("The formula", sheets.formula)
        self.numbers = sheets.Sheet("The formula with its numbers", sheets.numbers)
        self.diagnostics = DiagnosticsView()
        for table in (self.outcome, self.figures):
            PaintedTips(table, partial(_table_tip, table))
        self.hint = label("Point at a map to see any item.", "small", wrap=True)
        self.card = frame("card")
        parts = column(self.title, self.picture, self.text, self.cells, on=self.card)
        parts.setContentsMargins(10, 9, 10, 9)
        self._body = body = QWidget()
        why = self.heading, self.outcome, self.pseudocode, self.formula, self.numbers
        item = self.figures, self.card, self.truth, self.hint
        self._column = column(*why, self.diagnostics, *item, None, on=body, gap=8)
        self._column.setContentsMargins(12, 10, 4, 10)
        self.scroller = scrolling(body)
        # A narrower sheet can be shorter, so a bar that came and went would do so without end.
        self.scroller.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        bar = self.scroller.verticalScrollBar()
        bar.rangeChanged.connect(lambda low, high: bar.setEnabled(high > low))
        bar.setEnabled(False)
        self.scroller.setAccessibleName("Why this query")
        self.scroller.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        column(self.scroller, on=self)
        self.has_formula = True
        """Without it, the panel has only the item and the reply, from the next `display`."""
        self._slow = slow
        self._phase: Phase | None = None
        self._shown: tuple[Snapshot | None, int, int | None] = (None, 0, None)
        self._is_behind = False
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self._catch_up)
        slow.changed.connect(self._catch_up)
        self.display(*self._shown)

    def changeEvent(self, event: QEvent) -> None:
        """Under a style sheet, the application's zoomed font does not reach these."""
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange:
            self.title.setFont(theme.font(theme.zoomed(13), bold=True))
            self.text.setFont(theme.font(theme.zoomed(12)))

    def _catch_up(self) -> None:
        if self._is_behind or self._slow.phase is not self._phase:
            self.display(*self._shown)

    def display(self, snapshot: Snapshot | None, learner: int, pointed: int | None) -> None:
        self._shown = snapshot, learner, pointed
        self._is_behind = self._slow.is_playing and self._rest.isActive()
        if self._is_behind:
            return
        self._rest.start(_REST_MILLISECONDS)
        self._phase = self._slow.phase
        own = snapshot.frames[learner] if snapshot and learner < len(snapshot.frames) else None
        why = explain(snapshot, learner, self._phase, pointed) if snapshot and own else None
        heading, item = "Why this query?" if self.has_formula else "The item", pointed
        outcome: list[ValueRow] = []
        lines: list[ValueRow] = []
        if snapshot and why:
            caption = snapshot.scenario.captions[learner]
            outcome = [(caption, "")]
            if pointed is None and why.cases:
                number, item = f"{why.number:,}", why.cases[0].item
                heading = f"Why query {number}?" if self.has_formula else f"Query {number}"
                outcome = [(caption, _said(snapshot, why.query) if why.query else "")]
        if snapshot and pointed is not None:
            heading, lines = "Under the pointer", _every_learner(snapshot, pointed)
        self.heading.set_plain(heading)
        self.outcome.display(outcome)
        why = why if self.has_formula else None
        for part in (self.pseudocode, self.formula):
            part.display(why)
        # Before the first reply every item scores alike, and the sums would only crowd the screen.
        has_sums = bool(own and own.queries) or pointed is not None or self._phase is not None
        self.numbers.display(why if has_sums else None)
        self.card.setVisible(item is not None)
        self.hint.setVisible(pointed is None and snapshot is not None)
        if snapshot and item is not None:
            self._show_card(snapshot.card(item), is_pointed=pointed is not None)
        self.truth.display(
            truth_of(snapshot, item) if snapshot and snapshot.truth and item is not None else []
        )
        self.figures.display(lines)
        is_general = self.has_formula and pointed is None
        diagnostics = own.picture.diagnostics if own and own.picture and is_general else None
        self.diagnostics.display(diagnostics, snapshot.canvas.data if snapshot else None)

    def _show_card(self, card: Card, *, is_pointed: bool) -> None:
        self.title.setText(card.title)
        self.title.setVisible(bool(card.title) and (is_pointed or card.image is None))
        self.picture.display(card.image)
        self.text.setVisible(bool(card.text))
        if card.text:
            self.text.setPlainText(card.text)
        hidden = len(card.cells) - _MAX_CELLS
        more = [(f"and {hidden:,} more", "")] if hidden > 0 else []
        self.cells.display([*card.cells[:_MAX_CELLS], *more])
        picture, text = (
            (160, 280) if not self.has_formula else (84, 112) if is_pointed else (56, 64)
        )
        sized(self.picture, height=picture)
        sized(self.text, height=text)
        # A picture or a text says what the item is. A row of cells would push the numbers away.
        is_short_row = is_pointed and 2 < len(card.cells) <= 8
        comes_first = card.image is not None or bool(card.text) or is_short_row
        place = 3 if comes_first else self._column.count() - 4
        if self._column.indexOf(self.card) != place:
            self._column.removeWidget(self.card)
            self._column.insertWidget(place, self.card)


def _table_tip(table: ValueTable, point: QPointF) -> str:
    index = int(point.y() * len(table.lines) / table.height())
    return terms_tip(" ".join(f"{name} {value}" for name, value in table.lines[index : index + 1]))


def _every_learner(snapshot: Snapshot, item: int) -> list[ValueRow]:
    lines: list[ValueRow] = []
    for caption, own in zip(snapshot.scenario.captions, snapshot.frames, strict=True):
        if own.picture and len(rows := np.flatnonzero(own.picture.items == item)):
            asked = [_reply(snapshot, query) for query in own.standing if query.item == item]
            reading = Reading(own.picture.at_items, rows[0])
            lines += [(caption, None), *asked, *_numbers(snapshot, reading)]
    return lines


def _said(snapshot: Snapshot, query: Query) -> str:
    return f"reply: {isolated(reply_name(query.reply, snapshot.canvas.data.classes))}"


def _reply(snapshot: Snapshot, query: Query) -> ValueRow:
    classes = snapshot.canvas.data.classes
    return "Reply", reply_name(query.reply, classes, "I don't know (⊥)")


def _numbers(snapshot: Snapshot, reading: Reading) -> list[ValueRow]:
    layers, row = reading
    p, classes = layers.belief.probabilities[row], snapshot.canvas.data.classes
    likeliest = int(p.argmax())
    shown = 1 if len(classes) == 2 else likeliest  # As on the map.
    if layers.belief.is_probability:
        lines: list[ValueRow] = [(f"p({isolated(classes[shown])} | x)", f"{p[shown]:.3f}")]
        lines.append(("Score", f"{layers.score.values[row]:.3f}"))
    else:
        disputed = layers.disagreement.depth[row] > 0
        verdict = "disagree" if disputed else f"all say {isolated(classes[likeliest])}"
        lines = [("Hypotheses", verdict)]
    if layers.abstention:
        name = "r̃(x), not used" if layers.abstention.source is RateSource.DISPLAY_ONLY else "r̃(x)"
        lines.insert(1, (name, f"{layers.abstention.rate[row]:.3f}"))
    return lines
