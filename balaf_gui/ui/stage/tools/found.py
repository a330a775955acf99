"""The list of the items that a search or the lasso found."""

from PySide6.QtCore import (
    QAbstractListModel,
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QFrame, QListView

from balaf_gui.app.application import Application
from balaf_gui.core.cache import Cache
from balaf_gui.core.errors import BalafError
from balaf_gui.core.words import counted, isolated
from balaf_gui.explain.session import Snapshot
from balaf_gui.recordings.tables import describe
from balaf_gui.ui.charts.item_labels import first_words
from balaf_gui.ui.widgets import theme
from balaf_gui.ui.widgets.controls import button, column, label, tip
from balaf_gui.ui.widgets.painting import ink_image

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_PICTURE = 32
_SMOOTHLY = Qt.TransformationMode.SmoothTransformation


class FoundItems(QAbstractListModel):
    """A card is read only when its line comes into sight."""

    def __init__(self) -> None:
        super().__init__()
        self.items: tuple[int, ...] = ()
        self._snapshot: Snapshot | None = None
        self._cards = Cache(200)

    def display(self, snapshot: Snapshot | None, items: tuple[int, ...]) -> None:
        self.beginResetModel()
        self._snapshot, self.items, self._cards = snapshot, items, Cache(200)
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.items)

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if (snapshot := self._snapshot) is None or not index.isValid():
            return None
        item = self.items[index.row()]
        card = self._cards.get(item, lambda: snapshot.canvas.data.preview(item))
        if snapshot.labelling and not card.text:  # The title says where the item is from.
            card = card._replace(title="")
        if role == Role.DisplayRole and card.image is None:
            return isolated(first_words(card))
        if role == Role.DecorationRole and card.image is not None:
            side, keep = theme.zoomed(_PICTURE), Qt.AspectRatioMode.KeepAspectRatio
            return QIcon(QPixmap(ink_image(card.image).scaled(side, side, keep, _SMOOTHLY)))
        if role in (Role.ToolTipRole, Role.AccessibleTextRole):
            return tip(describe(card)) if role == Role.ToolTipRole else describe(card)
        return None


class FoundPanel(QFrame):
    pointed = Signal(object)
    """The signal carries the place of the item that is pointed at in the list, or None."""

    def __init__(self, app: Application) -> None:
        super().__init__()
        self.setObjectName("side")
        self._app, self._items = app, FoundItems()
        self.heading = label(role="heading", wrap=True)
        self.list = QListView()
        self.list.setAccessibleName("Items found")
        self.list.setModel(self._items)
        self.list.setUniformItemSizes(True)
        self.list.setSpacing(3)
        self.list.setMouseTracking(True)
        self.list.setResizeMode(QListView.ResizeMode.Adjust)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.list.entered.connect(self._point)
        for chosen in (self.list.clicked, self.list.activated):
            chosen.connect(lambda index: app.labelling.pick(self._items.items[index.row()]))
        self.hint = label("Click one to label it.", "small")
        self.list.selectionModel().currentChanged.connect(self._point)
        self.blind = button("Make them a blind region", self._make_blind, "primary")
        self.blind.setToolTip("The oracle will say ⊥ on these items. Undo takes it back.")
        parts = column(self.heading, self.hint, self.list, self.blind, on=self)
        parts.setContentsMargins(12, 10, 12, 10)
        app.view.watch(self._refresh, "found", "search")
        self._refresh()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)

    def _refresh(self) -> None:
        state, snapshot = self._app.view.state, self._app.player.snapshot
        self.heading.setText(f"{counted(len(state.found), 'item')} {state.found_by}")
        self._items.display(snapshot, state.found)
        has_pictures = bool(snapshot and snapshot.canvas.data.preview(0).image is not None)
        self.list.setFlow(
            QListView.Flow.LeftToRight if has_pictures else QListView.Flow.TopToBottom
        )
        self.list.setWrapping(has_pictures)
        self.list.setIconSize(QSize(1, 1) * theme.zoomed(_PICTURE))
        self.hint.setVisible(bool(state.found and self._app.labelling.is_unlabelled))
        self.blind.setVisible(bool(state.found) and not self._app.editor.is_labelling)
        self.pointed.emit(None)

    def _point(self, index: Index) -> None:
        if (snapshot := self._app.player.snapshot) and index.isValid():
            self.pointed.emit(snapshot.canvas.position(self._items.items[index.row()]))

    def _make_blind(self) -> None:
        try:
            self._app.finder.make_blind()
        except BalafError as error:
            self._app.player.failed.emit(BalafError(str(error)))
