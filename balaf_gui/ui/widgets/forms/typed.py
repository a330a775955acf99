"""The inputs that are typed into: numbers with or without a slider, lists, and paths."""

import tomllib
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QFileDialog, QLineEdit, QMenu, QSlider, QToolButton, QWidget

from balaf_gui.app.editor import Editor
from balaf_gui.core.errors import Place
from balaf_gui.core.spec import Choices, DataFile, Parameter, Slider, parameters
from balaf_gui.scenario.gallery import is_shipped
from balaf_gui.scenario.validation import spec_at
from balaf_gui.ui.widgets.controls import (
    icon_button,
    ignore_wheel,
    label,
    menu_text,
    names_in,
    row,
    with_commas,
)
from balaf_gui.ui.widgets.forms.fields import Field


class TextField(Field):
    """This field takes text, a number, or a list with commas. Left empty, it takes its default."""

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


class SliderField(TextField):
    """This field has a slider, and a box for any value between its stops."""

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


class NameListField(TextField):
    """This field takes a list, and has a menu of the names that it may hold."""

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


class FileField(TextField):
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


def _stops(parameter: Parameter) -> list[float]:
    low, high = parameter.bound("ge") or 0.0, parameter.bound("le") or 1.0
    slider = parameter.marker(Slider)
    if slider is None or slider.log_from is None:
        return [round(low + step / 100, 2) for step in range(round((high - low) * 100) + 1)]
    stops = [float(f"{value:.3g}") for value in np.geomspace(slider.log_from, high, 41)]
    return stops if low else [0.0, *stops]
