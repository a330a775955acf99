"""The inputs of a scene's form. Each holds one key, and shows the draft of it if there is one."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, QTimer
from PySide6.QtWidgets import (
    QComboBox,
    QGridLayout,
    QLineEdit,
    QPlainTextEdit,
    QSizePolicy,
    QWidget,
)

from balaf_gui.app.authoring import LessonAuthor
from balaf_gui.core.errors import BalafError, Place
from balaf_gui.core.spec import number_in
from balaf_gui.ui.widgets.controls import (
    capitalised,
    column,
    combo,
    discard,
    label,
    menu_text,
    refill,
    tick_box,
)

_PAUSE_MILLISECONDS = 500
_NAMES = {
    "scenes": "scene",
    "lesson": "title",
    "notes": "note",
    "choices": "list of choices",
    "callouts": "list of callouts",
    "marks": "number of marks",
    "may_change": "list of what may change",
}


def not_saved(error: BalafError, shown: int) -> str:
    if error.place[:1] not in (("scenes",), ("lesson",), ("summary",)):
        return capitalised(str(error)) if error.file is None else str(error)
    key = next(each for each in error.place[::-1] if isinstance(each, str))
    name, cause = _NAMES.get(key, key), error.cause.replace("?.", "?")
    others = [at for at in error.place[1:2] if isinstance(at, int) and shown != at]
    start = f"Scene {others[0] + 1} is not saved yet" if others else "Not saved yet"
    if cause.startswith(("is ", "has ", "must ", "may ", "needs ", "cannot ")):
        return f"{start}: the {name} {cause}"
    return f"{start}. {capitalised(name)}: {cause}"


def as_number(typed: str) -> object:
    """Text that is not a number is returned as it is, so that the lesson's check reports it."""
    if (number := number_in(typed)) is None:
        return typed.strip() or None
    return int(number) if number.is_integer() and abs(number) < 1e15 else number


def as_lines(typed: str) -> tuple[str, ...]:
    return tuple(line.strip() for line in typed.splitlines() if line.strip())


def _as_typed(value: object) -> str:
    if isinstance(value, tuple | list):
        return "\n".join(value)
    return f"{value:.10g}" if isinstance(value, float) else "" if value is None else str(value)


class TickGrid(QWidget):
    def __init__(self, ticked: Callable[[list[str]], object], columns: int) -> None:
        super().__init__()
        self._columns = columns
        self.boxes: dict[str, Any] = {}
        self._ticked, self._grid = ticked, QGridLayout(self)
        self._captions: Mapping[str, str] = {}
        self._grid.setContentsMargins(0, 0, 0, 0)

    def display(self, captions: Mapping[str, str], chosen: Iterable[str]) -> None:
        if captions != self._captions:
            for box in self.boxes.values():
                discard(box)
            self._captions = captions
            self.boxes = {name: tick_box(menu_text(captions[name])) for name in captions}
            for index, box in enumerate(self.boxes.values()):
                box.setMinimumWidth(1)
                box.clicked.connect(self._report)
                self._grid.addWidget(box, *divmod(index, self._columns))
        for name, box in self.boxes.items():
            box.setChecked(name in chosen)

    def _report(self) -> None:
        self._ticked([name for name, box in self.boxes.items() if box.isChecked()])


class SceneTab(QWidget):
    """A page of the form. What is typed is written after a pause, or when the input is left."""

    def __init__(self, author: LessonAuthor) -> None:
        super().__init__()
        self.author = author
        self.inputs: dict[str, Any] = {}
        self.rows: dict[str, QWidget] = {}
        self._showing: list[Callable[[], None]] = []
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(author.commit)
        self.body = column(on=self, gap=7)
        self.body.setContentsMargins(12, 8, 12, 8)

    def place(self, key: str) -> Place:
        return (key,)

    def refresh(self) -> None:
        for show in self._showing:
            show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut and self._pause.isActive():
            self._pause.start(0)
        return False

    def add_row(self, key: str, title: str, widget: QWidget) -> None:
        widget.setAccessibleName(title)
        self.inputs[key], self.rows[key] = widget, QWidget()
        column(label(title, "small"), widget, on=self.rows[key], gap=2).setStretch(1, 1)
        self.body.addWidget(self.rows[key])

    def add_text(
        self, key: str, title: str, hint: str = "", lines: int = 1, read: Callable[[str], Any] = str
    ) -> None:
        box = QLineEdit() if lines == 1 else QPlainTextEdit(tabChangesFocus=True)
        typed = box.text if isinstance(box, QLineEdit) else box.toPlainText
        write = box.setText if isinstance(box, QLineEdit) else box.setPlainText

        def show() -> None:
            text = _as_typed(self.author.value(self.place(key)))
            is_cleared = box.hasFocus() and read(typed()) is None and text == hint
            if _as_typed(read(typed())) != text and not is_cleared:
                with QSignalBlocker(box):
                    write(text)

        def note(*_: object) -> None:
            self.author.draft(self.place(key), read(typed()))
            self._pause.start(_PAUSE_MILLISECONDS)
            self.refresh()

        box.setPlaceholderText(hint)
        box.textChanged.connect(note)
        box.installEventFilter(self)
        self._showing.append(show)
        self.add_row(key, title, box)
        if lines > 1:
            box.setMinimumHeight(17 * lines + 16)
            self.rows[key].setMaximumHeight(34 * lines + 34)
            box.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
            self.body.setStretchFactor(self.rows[key], 10 * lines)

    def add_choice(
        self,
        key: str,
        title: str,
        options: Callable[[], Mapping[Any, str]],
        chosen: Callable[[Any], object] | None = None,
    ) -> None:
        box = combo()
        self._showing.append(lambda: offer(box, options(), self.author.value(self.place(key))))
        then = chosen or (lambda value: self.author.change({self.place(key): value}))
        box.activated.connect(lambda: then(box.currentData()))
        self.add_row(key, title, box)


def offer(box: QComboBox, options: Mapping[Any, str], value: object) -> None:
    refill(box, [*options.values()])
    for at, each in enumerate(options):
        box.setItemData(at, each)
    box.setCurrentIndex([*options].index(value) if value in options else 0)
