"""The page that holds the tour in place of the window's panels."""

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QFrame, QPushButton

from balaf_gui.app.commands import COMMANDS
from balaf_gui.app.tour import STEPS, Tour
from balaf_gui.app.view import ViewStore
from balaf_gui.ui.teaching.tour.tour_picture import TourPicture
from balaf_gui.ui.widgets.controls import button, column, label, row
from balaf_gui.ui.widgets.keys import key_of
from balaf_gui.ui.widgets.terms import TermLabel, with_terms

Key = Qt.Key
_STILL_WORKING = ("file.quit", "view.dark", "view.present", "help.commands")
"""The keys of the other commands would act on a stage that is out of sight."""
_FIRST_PAUSE, _TASTE_PAUSE, _SHORTEST_PAUSE, _MAP_PAUSE = 1400, 900, 220, 150
"""In milliseconds. The tastes come faster as they go on."""


class TourPage(QFrame):
    left = Signal()
    finished = Signal()

    def __init__(self, view: ViewStore) -> None:
        super().__init__()
        self.setObjectName("tour")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._view = view
        self.tour = tour = Tour()
        self.heading, self.words, self.moral = label(), TermLabel(), TermLabel()
        self.picture = TourPicture(tour)
        self.leave = button("Leave the tour (Esc)", self.left.emit, "tool")
        self.back = button("Back", lambda: tour.go_to(tour.index - 1))
        self.again = button("Again (R)", tour.again)
        self.next = button("Next", self._go_on, "primary")
        self._progress, self._keys = label(role="quiet"), label(role="quiet")
        for text in (self.heading, self.words, self.moral):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = self.again, self.back, self.next
        footer = row(self.leave, self._progress, None, self._keys, *buttons, gap=10)
        self._column = column(self.heading, self.words, self.picture, self.moral, footer, on=self)
        self._column.setStretchFactor(self.picture, 1)
        self._clock = QTimer(self, singleShot=True)
        self._clock.timeout.connect(tour.play)
        tour.changed.connect(self._refresh)
        self._refresh()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = [QKeySequence(key) for id in _STILL_WORKING for key in COMMANDS[id].keys.split()]
            opens_a_menu = event.modifiers() & Qt.KeyboardModifier.AltModifier and event.text()
            event.setAccepted(not opens_a_menu and QKeySequence(event.keyCombination()) not in keys)
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        tour, key, focused = self.tour, key_of(event), self.focusWidget()
        step = {Key.Key_Left: -1, Key.Key_Right: 1}.get(Key(key), 0)
        if key == Key.Key_Escape:
            self.left.emit()
        elif step and tour.awaits_a_taste:
            self.picture.pick(self.picture.banana + step)
        elif event.isAutoRepeat():
            return
        elif key in (Key.Key_Return, Key.Key_Enter, Key.Key_Space):
            if isinstance(focused, QPushButton):
                focused.click()
            elif tour.awaits_a_taste:
                tour.taste(self.picture.banana)
            else:
                self._go_on()
        elif step or key in (Key.Key_PageUp, Key.Key_PageDown):
            tour.go_to(tour.index + (step or (1 if key == Key.Key_PageDown else -1)))
        elif key == Key.Key_R:
            tour.again()

    def resizeEvent(self, event: QResizeEvent) -> None:
        scale = min(self.width() / 1100, self.height() / 660)
        side = round(36 * scale)
        self._column.setContentsMargins(side, round(20 * scale), side, round(16 * scale))
        for text, size, weight in (
            (self.heading, 32, 600),
            (self.words, 19, 400),
            (self.moral, 20, 600),
        ):
            text.setStyleSheet(
                f"QLabel {{ font-size: {round(size * scale)}px; font-weight: {weight} }}"
            )
        self.words.setContentsMargins(0, 0, 0, round(12 * scale))
        self.moral.setFixedHeight(round(52 * scale))  # Text that appears later must move nothing.
        size, padding = max(round(15 * scale), 13), f"{round(7 * scale)}px {round(18 * scale)}px"
        for each in (self.leave, self.back, self.again, self.next):
            each.setStyleSheet(f"font-size: {size}px; padding: {padding}")
        for text in (self._progress, self._keys):
            text.setStyleSheet(f"font-size: {size}px")

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._clock.stop()

    def _go_on(self) -> None:
        if self.tour.step is STEPS[-1]:
            self.finished.emit()
        else:
            self.tour.go_to(self.tour.index + 1)

    def _refresh(self) -> None:
        tour, animates = self.tour, self._view.state.animates
        step, is_last = tour.step, tour.step is STEPS[-1]
        self._clock.stop()
        if tour.played < tour.length and not animates:
            tour.play(tour.length)
            return
        if tour.played < tour.length:
            pause = max(_TASTE_PAUSE - 70 * tour.played, _SHORTEST_PAUSE)
            pause = _MAP_PAUSE if step.maps else pause
            self._clock.start(pause if tour.played else _FIRST_PAUSE)
        seen: set[str] = set()
        self.heading.setText(step.heading)
        self.words.set_html(with_terms(step.words, seen))
        self.moral.set_html(with_terms(tour.moral, seen))
        self._progress.setText(" ".join("●" if k <= tour.index else "○" for k in range(len(STEPS))))
        self._progress.setAccessibleName(f"Step {tour.index + 1} of {len(STEPS)}")
        self._keys.setText("Click a banana, or use ← → and Enter" * tour.awaits_a_taste)
        self.next.setText("Skip" if tour.awaits_a_taste else "Finish" if is_last else "Next")
        self.back.setVisible(tour.index > 0)
        self.again.setVisible(bool(tour.index or tour.lanes[0].tastes))
        self.picture.refresh(animates=animates)
        if not tour.played or not animates:
            self.setFocus()
