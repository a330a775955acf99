"""The side panel of the sweep page: the scenario's `[sweep]` table."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QFrame, QMenu, QWidget

from balaf_gui.core.errors import BalafError
from balaf_gui.core.spec import Parameter, parameters
from balaf_gui.scenario.edits import format_values, parse_values
from balaf_gui.scenario.schema import SweepSpec
from balaf_gui.scenario.starters import possible_axes
from balaf_gui.sweeps.labels import axis_name
from balaf_gui.sweeps.plan import Plan
from balaf_gui.ui.widgets.controls import (
    button,
    column,
    discard,
    frame,
    icon_button,
    label,
    scrolling,
)
from balaf_gui.ui.widgets.forms.fields import FormContext
from balaf_gui.ui.widgets.forms.forms import SpecForm
from balaf_gui.ui.widgets.forms.typed import TextField

_PLOT = (
    "plot",
    "measure",
    "summary",
    "x_scale",
    "y_scale",
    "bound",
    "baseline",
    "delta",
    "curve_trials",
)


class AxisField(TextField):
    def helpers(self) -> list[QWidget]:
        remove = partial(self.context.editor.edit, (self.place, None))
        return [icon_button("close", "Remove this axis", remove)]

    def show_value(self, value: Any) -> None:
        self.line.setText(format_values(value))
        self.line.setCursorPosition(0)

    def check(self, value: object) -> None:
        if isinstance(value, list) and value:
            document = self.context.editor.document
            others = {path: values[:1] for path, values in document.scenario.sweep.axes.items()}
            try:
                _settings = Plan(document, 1, others | {self.parameter.name: tuple(value)}).settings
            except BalafError as error:
                path, _, cause = error.cause.partition(": ")
                if cause and path.rpartition(".")[2] == self.parameter.name.rpartition(".")[2]:
                    error.cause, error.place = cause, self.place  # By its name, not its path.
                raise

    def parse(self, text: str) -> object:
        return parse_values(text)


class SweepForm(QFrame):
    def __init__(self, context: FormContext) -> None:
        super().__init__()
        self.setObjectName("side")
        self._context = context
        own = parameters(SweepSpec)
        self.trials = SpecForm(context, ("sweep",), [own["trials"]])
        self.plot = SpecForm(context, ("sweep",), [own[name] for name in _PLOT])
        self.axes: dict[str, AxisField] = {}
        self._axes = column()
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._offer)
        add = button("+ Add an axis", role="link")
        add.setMenu(self.menu)
        hint = label(
            "Values with commas between them. The first axis runs across the plot, "
            "and the others make panels.",
            "small",
            wrap=True,
        )
        body = QWidget()
        column(
            label("Sweep", "heading"),
            self.trials,
            frame("rule"),
            label("Axes", "heading"),
            self._axes,
            add,
            hint,
            frame("rule"),
            label("Plot", "heading"),
            self.plot,
            None,
            on=body,
            gap=7,
        ).setContentsMargins(12, 12, 12, 12)
        column(scrolling(body), on=self)
        context.editor.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        document = self._context.editor.document
        spec = document.scenario.sweep
        self.trials.refresh(spec)
        self.plot.refresh(spec)
        if list(self.axes) != list(spec.axes):
            while self.axes:
                discard(self.axes.popitem()[1])
            for path in spec.axes:
                name, about = axis_name(document, path), "The values that it takes."
                parameter = Parameter(path, name, about, (), str, False, True, ())
                self.axes[path] = AxisField(self._context, ("sweep", "axes", path), parameter)
                self._axes.addWidget(self.axes[path])
        for path, values in spec.axes.items():
            self.axes[path].refresh(values)

    def _offer(self) -> None:
        editor = self._context.editor
        self.menu.clear()
        for path, title, values in possible_axes(editor.document.scenario):
            if path not in self.axes:
                self.menu.addAction(title, partial(editor.edit, (("sweep", "axes", path), values)))
