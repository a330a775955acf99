"""The dialog that turns an exploration into a full sweep, with its tables and figures."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QFormLayout, QLineEdit, QSpinBox, QWidget

from balaf_gui.app.application import Application
from balaf_gui.core.errors import BalafError
from balaf_gui.scenario.edits import format_values, parse_values
from balaf_gui.scenario.gallery import is_shipped
from balaf_gui.sweeps.labels import axis_name
from balaf_gui.sweeps.plan import Plan
from balaf_gui.ui.widgets.controls import button, column, label, row, sized
from balaf_gui.ui.widgets.messages import Alert

_ABOUT = (
    "This becomes the scenario's sweep. It runs on all cores, and writes tables and figures to a "
    "folder. If it is stopped, the same folder resumes it."
)


class SweepForm(QDialog):
    def __init__(self, app: Application, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("More trials and files")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._app, document, shown = app, app.editor.document, app.view.state.exploration
        spec = document.scenario.sweep
        is_stated = shown.paths == [*spec.axes] and "trials" in spec.model_fields_set
        self.trials = QSpinBox(minimum=1, maximum=1_000_000)
        self.trials.setValue(spec.trials if is_stated else 10 * shown.trials)
        axes = spec.axes.items() if is_stated else shown.axes
        self.values = {path: QLineEdit(format_values(values)) for path, values in axes}
        named = [(axis_name(document, path), line) for path, line in self.values.items()]
        form, self.alert = QFormLayout(), Alert()
        for name, field in (("Trials of each setting", self.trials), *named):
            field.setAccessibleName(name)
            form.addRow(label(name), field)
        self.run = button("Name a folder and run…", self._run, "primary")
        self.run.setDefault(True)
        buttons = row(None, button("Cancel", self.reject), self.run)
        box = column(label(_ABOUT, wrap=True), form, self.alert, buttons, on=self, gap=12)
        box.setContentsMargins(16, 14, 16, 14)
        sized(self, least=560)

    def _run(self) -> None:
        document, trials = self._app.editor.document, self.trials.value()
        own = document.path
        beside = own.parent if own and not is_shipped(own) else Path.home()
        offer = str(beside / f"{own.stem if own else 'sweep'}-results")
        keep = QFileDialog.Option.DontConfirmOverwrite
        try:
            axes = {path: parse_values(line.text()) for path, line in self.values.items()}
            _checked = Plan.full(document.edited([(("sweep", "axes"), axes)])).settings
            if name := QFileDialog.getSaveFileName(self, "Name a folder", offer, options=keep)[0]:
                self._app.explorer.sweep_into(Path(name), trials, axes)
                self.accept()
        except BalafError as error:
            self.alert.display(error)
