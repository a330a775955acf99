"""A policy tree, as in Figure 1 of Nguyen et al. (2019), with a bar for the chance of each leaf."""

from itertools import pairwise
from math import hypot

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from balaf_gui.core.events import reply_name
from balaf_gui.datasets.tiny import CLASSES, item_name
from balaf_gui.models.policies import Objective, Path, PolicyTree, gains
from balaf_gui.ui.widgets import painting, symbols, theme
from balaf_gui.ui.widgets.controls import zoomed_painter

_HEAD, _FOOT, _RADIUS = 44, 18, 12


def in_words(node: PolicyTree, case: Objective) -> str:
    steps = (f"{item_name(item)} = {reply_name(reply, CLASSES)}" for item, reply in node.path)
    replies = ", ".join(steps)
    where = f"After {replies} (chance {node.chance:.3g})" if replies else "At the start"
    if node.item is None:
        return f"{where} it stops, with utility {1 - node.chance:.3f}."
    gain, asked = gains(node.belief, case), dict(node.path)
    name, values = ("Eq. 3 (BALAF takes the largest)", gain)
    if case is Objective.WORST:
        name, values = ("Eq. 6 (BALAF takes the least)", 1 - gain)
    scores = (f"{item_name(x)} {abs(v):.3f}" for x, v in enumerate(values) if x not in asked)
    return f"{where} it asks {item_name(node.item)}. {name}: {', '.join(scores)}."


def paint_node(painter: QPainter, x: float, y: float, radius: float, is_greedy: bool) -> None:
    colours = theme.current()
    painter.setPen(painting.pen(colours.quiet if is_greedy else colours.accent, 1.2))
    painter.setBrush(QColor(colours.paper if is_greedy else colours.accent))
    painter.drawEllipse(QPointF(x, y), radius, radius)


class TreeView(QWidget):
    picked = Signal(object)
    """The argument is the picked `PolicyTree`, or None."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tree: PolicyTree | None = None
        self.places: dict[Path, tuple[PolicyTree, float, float]] = {}
        self._title, self._case, self._tallest = "", Objective.AVERAGE, 1.0
        self._picked: Path | None = None

    def display(self, tree: PolicyTree, title: str, case: Objective, tallest: float) -> None:
        """`tallest` is the chance that a bar of full height stands for."""
        self.tree, self._title, self._case, self._tallest = tree, title, case, tallest
        self._picked = None
        self.setAccessibleDescription(in_words(tree, case))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.tree is None:
            return
        with zoomed_painter(self) as (painter, area):
            self._paint_head(painter, area, self.tree)
            body = area.adjusted(6, _HEAD, -6, -_FOOT)
            bars = body.adjusted(0, 0.76 * body.height(), 0, 0)
            is_whole = self._place(self.tree, body.adjusted(0, _RADIUS + 3, 0, -bars.height() - 10))
            self._paint_bars(painter, bars, self.tree)
            self._paint_tree(painter)
            words = "Circles: questions. Branches: replies. Bars: their chances"
            words = painting.first_fitting((words, "Bars: chances"), theme.font(11), area.width())
            if not is_whole:
                words = f"No space for more than {max(map(len, self.places))} of its levels"
            foot = QRectF(0, bars.bottom() + 2, area.width(), _FOOT - 2)
            painting.write(painter, foot, words, theme.font(11), align=painting.CENTRED)

    def _paint_head(self, painter: QPainter, area: QRectF, tree: PolicyTree) -> None:
        line, bold = QRectF(0, 2, area.width(), 20), theme.font(14, bold=True)
        painting.write(painter, line, self._title, bold, theme.current().ink, painting.CENTRED)
        average, worst = (f"{abs(tree.utility(case)):.3f}" for case in Objective)
        full, font = f"Utility: {average} on average, {worst} at worst", theme.font(12)
        words = painting.first_fitting((full, f"Mean {average}, worst {worst}"), font, area.width())
        painting.write(painter, line.translated(0, 19), words, font, align=painting.CENTRED)

    def _place(self, tree: PolicyTree, space: QRectF) -> bool:
        """Place each node over its leaves, for as many levels as fit. Return whether all do."""
        leaves = list(tree.leaves())
        slot = space.width() / len(leaves)
        across = {leaf.path: space.left() + slot * (k + 0.5) for k, leaf in enumerate(leaves)}

        def middle(node: PolicyTree) -> float:
            own = [across[leaf.path] for leaf in node.leaves()]
            return (own[0] + own[-1]) / 2

        levels = [[(tree, middle(tree))]]
        while below := [(each, middle(each)) for node, _ in levels[-1] for each in node.branches]:
            asking = [x for node, x in levels[-1] if node.branches]
            is_tight = any(b - a < 2 * _RADIUS - 4 for a, b in pairwise(asking))
            if is_tight or space.height() / len(levels) < 2 * _RADIUS + 6:
                break
            levels.append(below)
        step = space.height() / max(len(levels) - 1, 1)
        self.places = {
            node.path: (node, x, space.top() + depth * step)
            for depth, level in enumerate(levels)
            for node, x in level
        }
        self.places = dict(sorted(self.places.items(), key=lambda each: _order(each[0])))
        return not below

    def _paint_bars(self, painter: QPainter, space: QRectF, tree: PolicyTree) -> None:
        colours, leaves = theme.current(), list(tree.leaves())
        slot, font = space.width() / len(leaves), theme.font(11)
        width, worst = min(max(0.7 * slot, 1.2), 26), max(leaf.chance for leaf in leaves)
        for index, leaf in enumerate(leaves):
            x, height = space.left() + slot * (index + 0.5), space.height() - 15
            height *= leaf.chance / self._tallest
            is_worst = self._case is Objective.WORST and leaf.chance > worst - 1e-12
            bar = QRectF(x - width / 2, space.bottom() - height, width, height)
            painter.fillRect(bar, QColor(colours.ink if is_worst else colours.faint))
            words = f"{leaf.chance:.2f}".removeprefix("0")
            if painting.width_of(words, font) + 2 < slot:
                place = QRectF(x - slot / 2, bar.top() - 14, slot, 14)
                painting.write(painter, place, words, font, colours.quiet, painting.CENTRED)
        painter.setPen(painting.pen(colours.faint))
        painter.drawLine(space.bottomLeft(), space.bottomRight())

    def _paint_tree(self, painter: QPainter) -> None:
        colours, places = theme.current(), self.places
        for path, (node, x, y) in places.items():
            if path:
                reply, (_, left, top) = path[-1][1], places[path[:-1]]
                painter.setPen(painting.pen(symbols.colour_of(reply), 1 + 4 * node.chance))
                painter.drawLine(QPointF(left, top), QPointF(x, y))
        for path, (node, x, y) in places.items():
            is_open = bool(node.branches) and node.branches[0].path in places
            if is_open and node.item is not None:
                paint_node(painter, x, y, _RADIUS, node.is_greedy)
                place, name = QRectF(x - 12, y - 13, 24, 24), item_name(node.item)
                ink = colours.ink if node.is_greedy else "white"
                painting.write(painter, place, name, theme.font(14), ink, painting.CENTRED)
            if path:
                _, left, top = places[path[:-1]]
                at = ((x + left) / 2, (y + top) / 2) if is_open else (x, y)
                symbols.mark(painter, path[-1][1], *at, 10)
            if path == self._picked:
                symbols.ring(painter, x, y, _RADIUS + 3 if is_open else 8)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position() / theme.zoom()
        apart = {path: hypot(x - at.x(), y - at.y()) for path, (_, x, y) in self.places.items()}
        near = (path for path in apart if apart[path] < 2 * _RADIUS)
        self._pick(min(near, key=apart.__getitem__, default=None))

    def leaveEvent(self, event: object) -> None:
        self._pick(None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._pick(())

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._pick(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = (event.key() == Qt.Key.Key_Down) - (event.key() == Qt.Key.Key_Up)
        if not (step and (paths := list(self.places))):
            super().keyPressEvent(event)
        else:
            at = paths.index(self._picked) + step if self._picked in self.places else 0
            self._pick(paths[at % len(paths)])

    def _pick(self, path: Path | None) -> None:
        if path != self._picked:
            self._picked = path
            self.picked.emit(self.places[path][0] if path in self.places else None)
            self.update()


def _order(path: Path) -> str:
    return "".join(reply_name(reply, CLASSES) for _, reply in path)
