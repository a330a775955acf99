"""Which control has the keys. Tab follows the layout, and not the order in which they were made."""

from collections.abc import Iterator

from PySide6.QtCore import QRect, Qt
from PySide6.QtWidgets import QScrollArea, QSplitterHandle, QWidget


def tab(window: QWidget, start: QWidget | None, *, forward: bool) -> None:
    """Focus the control after or before this widget, which need not be a control itself."""
    widgets = list(_in_order(window))[:: 1 if forward else -1]
    at = widgets.index(start) + 1 if start in widgets else 0
    if control := next(filter(_takes_tab, widgets[at:] + widgets[:at]), None):
        control.setFocus(Qt.FocusReason.TabFocusReason)
        for area in window.findChildren(QScrollArea):
            if area.isAncestorOf(control):
                area.ensureWidgetVisible(control)


def finish_typing(window: QWidget) -> None:
    """What is still in an input counts as entered."""
    if focused := window.focusWidget():
        focused.clearFocus()
        focused.setFocus()


def _takes_tab(widget: QWidget) -> bool:
    wants = bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus)
    return wants and widget.isEnabled() and widget.focusProxy() is None


def _in_order(widget: QWidget) -> Iterator[QWidget]:
    yield widget
    parts = [
        child
        for child in widget.children()
        if isinstance(child, QWidget) and child.isVisible() and not child.isWindow()
        if not isinstance(child, QSplitterHandle)  # It overlaps its neighbours.
    ]
    for child in _as_read(parts):
        yield from _in_order(child)


def _as_read(widgets: list[QWidget]) -> list[QWidget]:
    """Cut at a gap between rows, or else between columns, and so on within each part."""
    for start, end in ((QRect.top, QRect.bottom), (QRect.left, QRect.right)):
        spans = {each: (start(each.geometry()), end(each.geometry())) for each in widgets}
        ordered = sorted(widgets, key=spans.__getitem__)
        for cut in range(1, len(ordered)):
            if all(spans[each][1] < spans[ordered[cut]][0] for each in ordered[:cut]):
                return _as_read(ordered[:cut]) + _as_read(ordered[cut:])
    return widgets
