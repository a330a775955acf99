"""An input for each type of parameter. It passes on what was entered: the schema judges it."""

import tomllib
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import (
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QSlider,
    QSpinBox,
    QToolButton,
    QWidget,
)

from balaf_gui.core.errors import BalafError, Place
from balaf_gui.core.spec import Choices, DataFile, Parameter, Slider, parameters
from balaf_gui.scenario.gallery import is_shipped
from balaf_gui.scenario.validation import spec_at
from balaf_gui.ui.editor import Editor
from balaf_gui.ui.player import Player
from balaf_gui.ui.widgets import (
    capitalised,
    column,
    icon_button,
    label,
    menu_text,
    names_in,
    row,
    sized,
    tick_box,
    with_commas,
)

_INPUT_WIDTH = 112
_LARGEST_SPIN = 2**31 - 1
_UNSET: Any = object()


class Context(NamedTuple):
    editor: Editor
    player: Player
    leave: Callable[[], None]
    """Give the keys back to the stage."""


class Field(QWidget):
    """A label, an input, and beneath them the reason if the entry was refused."""

    def __init__(self, context: Context, place: Place, parameter: Parameter) -> None:
        super().__init__()
        self.context, self.place, self.parameter = context, place, parameter
        self.setToolTip(f"<p>{parameter.help}</p>")
        self.error = label(role="error", wrap=True)
        self.error.hide()
        self.value = _UNSET
        self.box = column(on=self, gap=2)
        self.input = self.build()
        self.input.setAccessibleName(parameter.title)
        self.box.addWidget(self.error)

    def build(self) -> QWidget:
        """Fill `box`, and return the main input."""
        return QWidget()

    def show_value(self, value: Any) -> None:
        """Put the scenario's value into the input."""

    def check(self, value: object) -> None:
        """Raise `BalafError` for a value that is wrong although the schema would take it."""

    def refresh(self, value: object) -> None:
        if value != self.value or not self.error.isHidden():
            self.value = value
            self.error.hide()
            with QSignalBlocker(self.input):
                self.show_value(value)

    def submit(self, value: object, gesture: Hashable = None) -> bool:
        try:
            self.check(value)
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
        line = row(label(self.parameter.label, wrap=True), widget)
        line.setStretch(0, 1)
        self.box.addLayout(line)


class Switch(Field):
    def build(self) -> QWidget:
        self._box = tick_box(self.parameter.label)
        self._box.toggled.connect(self.submit)
        self.box.addWidget(self._box)
        return self._box

    def show_value(self, value: bool) -> None:
        self._box.setChecked(value)


class Options(Field):
    def build(self) -> QWidget:
        self._combo = combo()
        self._combo.addItems(self.parameter.options)
        self._combo.currentTextChanged.connect(self.submit)
        self.beside_label(self._combo, 118)
        return self._combo

    def show_value(self, value: str) -> None:
        self._combo.setCurrentText(value)


class Counter(Field):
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
            QTimer.singleShot(0, self, self._leave)

    def _leave(self) -> None:
        self._spin.lineEdit().deselect()
        self.context.leave()


class Typed(Field):
    """Text, a number, or a list with commas. Left empty, it takes its default."""

    def build(self) -> QWidget:
        self.line = QLineEdit()
        self.line.setPlaceholderText("auto" if self.parameter.optional else "")
        self.line.editingFinished.connect(self._finish)
        self.line.returnPressed.connect(self._enter)
        self.lay_out()
        return self.line

    def lay_out(self) -> None:
        if self.parameter.type is str or self.parameter.is_list:
            self.box.addWidget(label(self.parameter.label))
            self.box.addLayout(row(self.line, *self.helpers(), gap=2))
        else:
            self.beside_label(self.line)

    def helpers(self) -> list[QWidget]:
        return []

    def show_value(self, value: Any) -> None:
        if self.parameter.is_list:
            value = with_commas(value or ())
        elif isinstance(value, float):
            value = f"{value:.10g}"
        self.line.setText("" if value is None else str(value))
        self.line.setCursorPosition(0)

    def _finish(self) -> None:
        if self.line.isModified():
            self.line.setModified(False)
            self.submit(self.parse(self.line.text().strip()) if self.line.text().strip() else None)

    def _enter(self) -> None:
        self._finish()
        if self.error.isHidden():
            self.context.leave()

    def parse(self, text: str) -> object:
        if self.parameter.is_list:
            return [self._entry(name) for name in names_in(text)]
        return self._entry(text)

    def _entry(self, text: str) -> object:
        try:
            return self.parameter.type(text)
        except ValueError:
            return text


class Slid(Typed):
    """A slider, and a box for any value between its stops."""

    def lay_out(self) -> None:
        self.stops = _stops(self.parameter)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(len(self.stops) - 1)
        self.slider.setAccessibleName(self.parameter.title)
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        ignore_wheel(self.slider)
        self._drag = object()
        self.slider.sliderPressed.connect(lambda: setattr(self, "_drag", object()))
        self.slider.valueChanged.connect(self._slide)
        self.beside_label(self.line, 74)
        self.box.addWidget(self.slider)

    def show_value(self, value: float) -> None:
        super().show_value(value)
        with QSignalBlocker(self.slider):
            self.slider.setValue(int(np.abs(np.array(self.stops) - value).argmin()))

    def _slide(self, stop: int) -> None:
        self.submit(self.stops[stop], self._drag if self.slider.isSliderDown() else None)


class Names(Typed):
    """A list, with a menu of the names that it may hold."""

    def helpers(self) -> list[QWidget]:
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill)
        opener = icon_button("open", f"Choose {self.parameter.title.lower()}")
        opener.setMenu(self.menu)
        opener.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        return [opener]

    def _fill(self) -> None:
        choices, data = self.parameter.marker(Choices), self.context.player.data
        names = (choices and choices.names) or (data.groups if data else ())
        if data and self.place[0] == "dataset" and not {*data.classes} & {*names}:
            names = data.classes  # A table's groups are another column's.
        # Left out, `classes` means every class, so taking one away starts from all of them.
        means_all = self.value is None and self.parameter.name == "classes"
        chosen = list(names if means_all else self.value or ())
        self.menu.clear()
        for name in names:
            action = self.menu.addAction(menu_text(name))
            action.setCheckable(True)
            action.setChecked(name in chosen)
            toggled = (
                [other for other in chosen if other != name] if name in chosen else [*chosen, name]
            )
            action.triggered.connect(lambda _=False, value=toggled: self.submit(value or None))


class File(Typed):
    def helpers(self) -> list[QWidget]:
        self.line.setPlaceholderText("")
        return [
            icon_button(
                "more", "Browse…", lambda: browse_for(self.context.editor, self.place, self)
            )
        ]


def browse_for(editor: Editor, place: Place, parent: QWidget) -> None:
    document = editor.document
    folder = Path.home() if not document.path or is_shipped(document.path) else document.folder
    spec = spec_at(tomllib.loads(document.text), place[:-1])
    wanted = (spec and parameters(spec)[str(place[-1])].marker(DataFile)) or DataFile()
    if wanted.is_folder:
        name = QFileDialog.getExistingDirectory(parent, "Choose a folder", str(folder))
    else:
        kinds = f"{wanted.filter};;All files (*)"
        name, _ = QFileDialog.getOpenFileName(parent, "Choose a file", str(folder), kinds)
    if name:
        editor.edit((place, document.name_for(Path(name))))


def field_for(context: Context, place: Place, parameter: Parameter) -> Field:
    kind: type[Field] = Typed
    if parameter.type is bool:
        kind = Switch
    elif parameter.options:
        kind = Options
    elif parameter.type is int and not (parameter.optional or parameter.is_list):
        kind = Counter
    for marker, marked in ((Slider, Slid), (Choices, Names), (DataFile, File)):
        if parameter.marker(marker):
            kind = marked
    return kind(context, place, parameter)


def combo() -> QComboBox:
    made = QComboBox(maxVisibleItems=16)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    made.setMinimumContentsLength(6)
    ignore_wheel(made)
    return made


def ignore_wheel(widget: QWidget) -> None:
    """Scrolling the panel must not change the values that pass under the pointer."""
    widget.installEventFilter(_WheelFilter(widget))


class _WheelFilter(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel:
            event.ignore()
            return True
        return False


def _stops(parameter: Parameter) -> list[float]:
    low, high, slider = (
        parameter.bound("ge") or 0.0,
        parameter.bound("le") or 1.0,
        parameter.marker(Slider),
    )
    if slider is None or slider.log_from is None:
        return [round(low + step / 100, 2) for step in range(round((high - low) * 100) + 1)]
    stops = [float(f"{value:.3g}") for value in np.geomspace(slider.log_from, high, 41)]
    return stops if low else [0.0, *stops]
