"""Forms for a spec, for a choice among kinds, and for a list of such choices.

`refresh` makes a form show the scenario. Inputs are rebuilt only when a kind changes, so a slider
survives the edits that it makes.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import QMenu, QPushButton, QVBoxLayout, QWidget

from balaf_gui.core.errors import Place
from balaf_gui.core.spec import (
    Advanced,
    Catalogue,
    Choices,
    DataFile,
    Drawn,
    Kind,
    Parameter,
    Slider,
    Spec,
    parameters,
)
from balaf_gui.learners.base import LearnerSpec
from balaf_gui.models import MODELS
from balaf_gui.models.spec import ModelSpec
from balaf_gui.scenario.starters import switch_kind, table_for
from balaf_gui.scenario.validation import is_spec
from balaf_gui.ui.widgets.controls import (
    button,
    column,
    combo,
    discard,
    frame,
    icon_button,
    label,
    row,
    tick_box,
    tip,
)
from balaf_gui.ui.widgets.forms.fields import (
    ChoiceField,
    Field,
    FormContext,
    IntegerField,
    SwitchField,
)
from balaf_gui.ui.widgets.forms.typed import FileField, NameListField, SliderField, TextField

_FIRST = (
    *("balaf-robust", "balaf-average", "balaf-worst", "gibbs", "passive"),
    *("epical", "oracular-epical"),
    *("perfect", "unrelated", "easy", "hard", "epiphany", "human"),
    *("plane", "uniform-line", "digits", "newsgroups", "table", "folder"),
)
"""These learners, oracles and datasets are the papers' or our defaults. The rest is under More."""


def _ranked(catalogue: Catalogue[Any]) -> tuple[list[type[Kind]], list[type[Kind]]]:
    first = [catalogue[kind] for kind in catalogue if kind in _FIRST] or [*catalogue.values()]
    first.sort(key=lambda each: _FIRST.index(each.kind) if each.kind in _FIRST else 0)
    return first, [each for each in catalogue.values() if each not in first]


def field_for(context: FormContext, place: Place, parameter: Parameter) -> Field:
    kind: type[Field] = TextField
    if parameter.type is bool:
        kind = SwitchField
    elif parameter.options:
        kind = ChoiceField
    elif parameter.type is int and not (parameter.optional or parameter.is_list):
        kind = IntegerField
    for marker, marked in ((Slider, SliderField), (Choices, NameListField), (DataFile, FileField)):
        if parameter.marker(marker):
            kind = marked
    return kind(context, place, parameter)


def _part(
    context: FormContext, place: Place, parameter: Parameter
) -> "Field | ListForm | ClassifierForm | OptionalForm":
    if parameter.marker(Catalogue) is MODELS:
        return ClassifierForm(context, place, parameter)
    if parameter.marker(Catalogue) is not None:
        return ListForm(context, place, parameter)
    if parameter.optional and is_spec(parameter.type):
        return OptionalForm(context, place, parameter)
    return field_for(context, place, parameter)


class SpecForm(QWidget):
    def __init__(self, context: FormContext, place: Place, shown: Sequence[Parameter]) -> None:
        super().__init__()
        self.parts: dict[str, Field | ListForm | ClassifierForm | OptionalForm] = {}
        self._editor = context.editor
        box, self._more = column(on=self), QWidget()
        folded = column(on=self._more)
        for parameter in (each for each in shown if not each.marker(Drawn)):
            part = self.parts[parameter.name] = _part(context, (*place, parameter.name), parameter)
            (folded if parameter.marker(Advanced) else box).addWidget(part)
        titles = [each.title for each in shown if each.marker(Advanced)]
        self._offer = f"{titles[0]}…" if len(titles) == 1 else "More…"
        self.toggle = button("", lambda: self.unfold(self._more.isHidden()), "link")
        box.addWidget(self._more)
        box.addWidget(self.toggle)
        self.toggle.setVisible(bool(folded.count()))
        self.unfold(False)

    def unfold(self, shown: bool) -> None:
        self._more.setVisible(shown)
        self.toggle.setText("Less" if shown else self._offer)

    def refresh(self, spec: Spec) -> None:
        for name, part in self.parts.items():
            part.refresh(getattr(spec, name))
            if isinstance(spec, ModelSpec):
                part.setVisible(spec.uses(name))
            elif isinstance(spec, LearnerSpec):
                is_used = self._editor.document.scenario.learners_use(name)
                is_idle = not is_used and name not in spec.model_fields_set
                part.setVisible(not is_idle)


class KindForm(QWidget):
    def __init__(
        self, context: FormContext, place: Place, catalogue: Catalogue[Any], name: str
    ) -> None:
        super().__init__()
        self._context, self._place = context, place
        self.kinds = combo(name)
        self.kinds.setProperty("role", "kind")
        first, more = _ranked(catalogue)
        for index, kind in enumerate(first + more):
            self.kinds.addItem(kind.title, kind.kind)
            self.kinds.setItemData(index, tip(kind.__doc__ or ""), Qt.ItemDataRole.ToolTipRole)
        if more and isinstance(model := self.kinds.model(), QStandardItemModel):
            self.kinds.insertItem(len(first), "More")
            model.item(len(first)).setFlags(Qt.ItemFlag.NoItemFlags)
            self.kinds.setMaxVisibleItems(len(first) + 4)
        self.kinds.currentIndexChanged.connect(self._switch)
        self.top = row(self.kinds, gap=2)
        self._box = column(self.top, on=self)
        self._kind: type[Kind] | None = None
        self.form: SpecForm | None = None

    def refresh(self, spec: Kind) -> None:
        if type(spec) is not self._kind or self.form is None:
            self._kind = type(spec)
            with QSignalBlocker(self.kinds):
                self.kinds.setCurrentIndex(self.kinds.findData(spec.kind))
            self.kinds.setToolTip(tip(spec.__doc__ or ""))
            if self.form:
                discard(self.form)
            shown = sorted(
                parameters(type(spec)).values(), key=lambda each: bool(each.marker(Catalogue))
            )
            if self._place[-2:-1] == ("labellers",):  # Only in a crowd does an oracle need a name.
                shown = [replace(p, markers=()) if p.name == "name" else p for p in shown]
            self.form = SpecForm(self._context, self._place, shown)
            self._box.addWidget(self.form)
        self.form.refresh(spec)

    def _switch(self) -> None:
        editor, player = self._context.editor, self._context.player
        editor.edit(
            *switch_kind(editor.document, self._place, self.kinds.currentData(), player.data)
        )


class ClassifierForm(KindForm):
    """This is a choice among kinds that stands under its own label."""

    def __init__(self, context: FormContext, place: Place, parameter: Parameter) -> None:
        super().__init__(context, place, MODELS, parameter.title)
        self.kinds.setProperty("role", None)
        self._box.insertWidget(0, label(parameter.title))


class OptionalForm(QWidget):
    """A tick adds a table to the scenario, and then its form is shown."""

    def __init__(self, context: FormContext, place: Place, parameter: Parameter) -> None:
        super().__init__()
        self.tick = tick_box(parameter.title, tip(parameter.help))
        self.tick.clicked.connect(lambda on: context.editor.edit((place, {} if on else None)))
        self.form: SpecForm = SpecForm(context, place, [*parameters(parameter.type).values()])
        column(self.tick, self.form, on=self)

    def refresh(self, spec: Any) -> None:
        self.tick.setChecked(spec is not None)
        self.form.setVisible(spec is not None)
        if spec is not None:
            self.form.refresh(spec)


class ListForm(QWidget):
    def __init__(self, context: FormContext, place: Place, parameter: Parameter) -> None:
        super().__init__()
        catalogue = parameter.marker(Catalogue)
        assert catalogue is not None
        self._context: FormContext = context
        self._place: Place = place
        self._catalogue: Catalogue[Any] = catalogue
        self._noun: str = parameter.name.removesuffix("s")
        self._least: float = parameter.bound("min_length") or 0
        self._most: float = parameter.bound("max_length") or 0
        self.entries: list[KindForm] = []
        self._cards: list[tuple[QWidget, QWidget]] = []
        self.add: QPushButton = button(f"+ Add a {self._noun}", role="link")
        self.menu = QMenu(self)
        first, more = _ranked(catalogue)
        for kinds in filter(None, (first, more)):
            menu = self.menu if kinds is first else self.menu.addMenu("More")
            for kind in kinds:
                menu.addAction(kind.title, partial(self._add, kind.kind))
        self.add.setMenu(self.menu)
        self._box: QVBoxLayout = column(self.add, on=self)

    def refresh(self, specs: Any) -> None:
        while len(self.entries) > len(specs):
            self.entries.pop()
            discard(self._cards.pop()[0])
        while len(self.entries) < len(specs):
            self._grow()
        originals = [spec for spec in specs if not getattr(spec, "fork", None)]
        for entry, spec, (_, remove) in zip(self.entries, specs, self._cards, strict=True):
            entry.refresh(spec)
            # A learner takes its forks with it.
            remove.setVisible(len(originals) > self._least or spec not in originals)
        self.add.setEnabled(len(specs) < self._most)

    def _grow(self) -> None:
        index = len(self.entries)
        place = (*self._place, index)
        entry = KindForm(self._context, place, self._catalogue, f"{self._noun} {index + 1}")
        remove = icon_button(
            "close", f"Remove this {self._noun}", lambda: self._context.editor.edit((place, None))
        )
        entry.top.addWidget(remove)
        card = frame("card")
        column(entry, on=card).setContentsMargins(8, 8, 8, 5)
        self._box.insertWidget(index, card)
        self.entries.append(entry)
        self._cards.append((card, remove))

    def _add(self, kind: str) -> None:
        place = (*self._place, len(self.entries))
        self._context.editor.edit((place, table_for(place, kind, self._context.player.data)))
