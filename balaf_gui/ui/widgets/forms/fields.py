"""An input for each type of parameter. It passes on what was entered: the schema judges it."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSpinBox, QWidget

from balaf_gui.app.editor import Editor
from balaf_gui.app.player import Player
from balaf_gui.core.errors import BalafError, Place
from balaf_gui.core.spec import Parameter
from balaf_gui.sweeps.exploration import can_explore
from balaf_gui.ui.widgets.controls import (
    capitalised,
    column,
    combo,
    icon_button,
    ignore_wheel,
    label,
    row,
    sized,
    tick_box,
    tip,
)
from balaf_gui.ui.widgets.loop import later
from balaf_gui.ui.widgets.terms import terms_tip

_INPUT_WIDTH = 112
_LARGEST_SPIN = 2**31 - 1
_UNSET: Any = object()


class FormContext(NamedTuple):
    editor: Editor
    player: Player
    leave: Callable[[], None]
    """Calling this gives the keyboard focus back to the stage."""
    explore: Callable[[Place], None] | None = None
    """With this, each parameter that has a range offers to show what it does."""


class Field(QWidget):
    """A field is a label, an input, and beneath them the reason if the entry was refused."""

    explore: QWidget | None = None

    def __init__(self, context: FormContext, place: Place, parameter: Parameter) -> None:
        super().__init__()
        self.context, self.place, self.parameter = context, place, parameter
        self.setToolTip(tip(parameter.help) if parameter.help else terms_tip(parameter.label))
        self.error = label(role="error", wrap=True)
        self.error.hide()
        self.value = _UNSET
        self._opening = context.editor.openings
        self.box = column(on=self, gap=2)
        self.input = self.build()
        self.input.setAccessibleName(parameter.title)
        self.box.addWidget(self.error)

    def build(self) -> QWidget:
        """Fill `box`, and return the main input."""
        return QWidget()

    def show_value(self, value: Any) -> None:
        """Put the scenario's value into the input."""

    def refresh(self, value: object) -> None:
        opening = self.context.editor.openings
        if (value, opening) != (self.value, self._opening) or not self.error.isHidden():
            self.value, self._opening = value, opening
            self.error.hide()
            with QSignalBlocker(self.input):
                self.show_value(value)

    def submit(self, value: object, gesture: Hashable = None) -> bool:
        if self._opening != self.context.editor.openings:  # It was typed for the scenario before.
            return False
        try:
            self.context.editor.edit((self.place, value), gesture=gesture)
        except BalafError as error:
            named = error.place[: len(self.place)] == self.place
            self.error.setText(
                f"{self.parameter.title} {error.cause}" if named else capitalised(error.cause)
            )
            self.error.show()
            return False
        self.error.hide()
        with QSignalBlocker(self.input):
            self.show_value(self.value)
        return True

    def beside_label(self, widget: QWidget, width: int = _INPUT_WIDTH) -> None:
        sized(widget, width=width)
        line = row(label(self.parameter.label, wrap=True), *self._explorer(), widget, gap=3)
        line.setStretch(0, 1)
        self.box.addLayout(line)

    def _explorer(self) -> list[QWidget]:
        """The keyboard reaches it on the page Explore, so that Tab goes from input to input."""
        explore = self.context.explore
        if explore is None or not can_explore(self.place, self.parameter):
            return []
        action = partial(explore, self.place)
        self.explore = icon_button("explore", f"What does “{self.parameter.label}” do?", action, 14)
        self.explore.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        return [self.explore]


class SwitchField(Field):
    def build(self) -> QWidget:
        self._box = tick_box(self.parameter.label)
        self._box.toggled.connect(self.submit)
        self.box.addWidget(self._box)
        return self._box

    def show_value(self, value: bool) -> None:
        self._box.setChecked(value)


class ChoiceField(Field):
    def build(self) -> QWidget:
        self._combo = combo()
        self._combo.addItems(self.parameter.options)
        self._combo.currentTextChanged.connect(self.submit)
        self.beside_label(self._combo, 100)
        return self._combo

    def show_value(self, value: str) -> None:
        self._combo.setCurrentText(value)


class IntegerField(Field):
    def build(self) -> QWidget:
        self._spin = QSpinBox()
        self._spin.setKeyboardTracking(False)
        ignore_wheel(self._spin)
        self._spin.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._spin.setRange(-_LARGEST_SPIN, _LARGEST_SPIN)  # The schema refuses, and says why.
        self._spin.valueChanged.connect(self._changed)
        self._spin.lineEdit().returnPressed.connect(self._leave, Qt.ConnectionType.QueuedConnection)
        self.beside_label(self._spin)
        return self._spin

    def show_value(self, value: int) -> None:
        self._spin.setValue(min(value, _LARGEST_SPIN))

    def _changed(self, value: int) -> None:
        self.submit(value)
        if self._spin.underMouse():  # After a click on its arrows, Space should play.
            later(self, self._leave)

    def _leave(self) -> None:
        self._spin.lineEdit().deselect()
        self.context.leave()
