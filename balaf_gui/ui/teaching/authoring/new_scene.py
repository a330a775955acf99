"""“Add this view as a scene”: the words for it, and the lesson that it goes into."""

from pathlib import Path
from typing import Any

from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFileDialog,
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from balaf_gui.core.errors import BalafError
from balaf_gui.core.files import beside
from balaf_gui.core.spec import Advanced, Slider, Spec, parameters
from balaf_gui.core.words import isolated
from balaf_gui.lessons.editing import LessonFile
from balaf_gui.lessons.lesson import Lesson
from balaf_gui.lessons.schema import PANELS
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.schema import ScenarioSpec
from balaf_gui.ui.teaching.authoring.inputs import MARKUP_HINT, not_saved
from balaf_gui.ui.widgets.controls import (
    button,
    capitalised,
    column,
    icon_button,
    label,
    menu_text,
    row,
)


def controls_for(scenario: ScenarioSpec) -> dict[str, str]:
    """Name the panels and sliders that a scene may show."""
    owners: list[tuple[str, str, Spec]] = [
        ("dataset", "", scenario.dataset),
        ("oracle", "", scenario.oracle),
    ]
    owners += [
        (f"learners.{k}", f" of {isolated(name)}", scenario.learners[k])
        for k, name in enumerate(scenario.captions)
    ]
    return (
        PANELS
        | {
            f"{path}.{each.name}": each.label + whose
            for path, whose, spec in owners
            for each in parameters(type(spec)).values()
            if each.marker(Slider) and not each.marker(Advanced)
        }
        | {"seed": "Seed"}
    )


class NewSceneDialog(QDialog):
    def __init__(
        self, document: Document, view: dict[str, Any], path: Path, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Add this view as a scene")
        self._document, self._view = document, view
        self.lesson: Lesson | None = None
        self.file, self.title, self.question = QLineEdit(str(path)), QLineEdit(), QLineEdit()
        self.title.setText(document.scenario.title)
        self.question.setPlaceholderText("Optional. The class predicts, and then the run plays.")
        self.text, self.notes = (QPlainTextEdit(tabChangesFocus=True) for _ in range(2))
        self.text.setPlaceholderText("A few sentences for the class")
        self.notes.setPlaceholderText("For you alone: N opens them")
        self.controls: dict[str, QCheckBox] = {}
        ticks = QGridLayout()
        for index, (name, words) in enumerate(controls_for(document.scenario).items()):
            self.controls[name] = QCheckBox(menu_text(capitalised(words)))
            ticks.addWidget(self.controls[name], *divmod(index, 2))
        self.controls["timeline"].setChecked(True)
        form = QFormLayout()
        self.file.setAccessibleName("Lesson")
        form.addRow("Lesson", row(self.file, icon_button("more", "Browse…", self._browse)))
        for name, field in (
            ("Title", self.title),
            ("Question", self.question),
            ("Text", self.text),
            ("Notes", self.notes),
        ):
            field.setAccessibleName(name)
            form.addRow(name, field)
        form.addRow("", label(MARKUP_HINT, "small", wrap=True))
        form.addRow("Show", ticks)
        self.error = label(role="error", wrap=True)
        self.add = button("Add the scene", self._add, "primary")
        self.add.setDefault(True)
        about = f"The scene keeps this scenario as it is now, at query {view['step']:,}."
        buttons = row(None, button("Cancel", self.reject), self.add)
        box = column(label(about, "quiet"), form, self.error, buttons, on=self, gap=10)
        box.setContentsMargins(16, 14, 16, 14)
        self.resize(620, 480)
        self.text.setFocus()

    def _browse(self) -> None:
        keep = QFileDialog.Option.DontConfirmOverwrite
        title = "Choose a lesson, or name a new one"
        if name := QFileDialog.getSaveFileName(
            self, title, self.file.text(), "*.toml", options=keep
        )[0]:
            self.file.setText(name)

    def _add(self) -> None:
        words = {
            "title": self.title.text(),
            "question": self.question.text(),
            "text": self.text.toPlainText(),
            "notes": self.notes.toPlainText(),
        }
        controls = [name for name, box in self.controls.items() if box.isChecked()]
        name = self.file.text().strip()
        path = beside(Path.home(), name if name.lower().endswith(".toml") else f"{name}.toml")
        try:
            self.lesson = LessonFile.with_scene(
                path, self._document, words | self._view | {"controls": controls}
            ).lesson
        except BalafError as error:
            self.error.setText(not_saved(error))
        else:
            self.accept()
