"""Colours, fonts and icons. Everything that is painted by hand reads `current()` when it paints."""

import re
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from string import Template
from typing import Any, TypeVar, cast

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QWidget

from balaf_gui.core.files import shipped

F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True)
class Theme:
    name: str
    paper: str
    panel: str
    hover: str
    line: str
    faint: str
    quiet: str
    ink: str
    accent: str
    link: str
    error: str
    notice: str
    alert: str
    abstain: str
    epiphany: str
    score: str
    classes: tuple[str, ...]
    learners: tuple[str, ...]
    """There is one colour for each `LineStyle`."""

    def of_class(self, label: int) -> str:
        return self.classes[label % len(self.classes)]


# The classes start from Okabe and Ito's palette. Shapes and dashes say the same as the colours.
LIGHT = Theme(
    "light",
    paper="#ffffff", panel="#f5f6f8", hover="#e9edf3", line="#d9dde4", faint="#a5acb8",
    quiet="#5b6472", ink="#1b2330", accent="#33527d", link="#27548f", error="#b3261e",
    notice="#fbf3d9", alert="#fde7e4", abstain="#b0206e", epiphany="#ffcc14", score="#5f7a00",
    classes=("#1878c4", "#ee8a12", "#16a37a", "#56b4e9", "#8c5a2b", "#6a51c9", "#9aa513",
             "#d9482b", "#4d5866", "#e78ac3"),
    learners=("#1b2330", "#0d9aa5", "#7d8594", "#8a5cf0", "#27548f", "#a06a2c", "#6f9a1c",
              "#d9482b"),
)  # fmt: skip
DARK = Theme(
    "dark",
    paper="#161a21", panel="#1d222b", hover="#2b323f", line="#363e4c", faint="#677183",
    quiet="#a3acbb", ink="#e9edf3", accent="#4a78b8", link="#8db6ee", error="#ff9c93",
    notice="#3b3520", alert="#472624", abstain="#f062ae", epiphany="#ffd633", score="#b9d331",
    classes=("#4aa3ec", "#f59a3c", "#2fc498", "#9fd8f7", "#c08a55", "#9b86f0", "#c3cf35",
             "#f2705a", "#a3acbb", "#f3b3da"),
    learners=("#e9edf3", "#2cc6d1", "#8d96a6", "#ab8cff", "#8db6ee", "#d29a58", "#9bc940",
              "#f2705a"),
)  # fmt: skip
THEMES = {theme.name: theme for theme in (LIGHT, DARK)}


@dataclass
class _Appearance:
    """The application's theme and zoom. It owns what was drawn in that theme."""

    theme: Theme | None = None
    zoom: float = 1.0
    caches: list[Any] = field(default_factory=list)


_applied = _Appearance()


def cached(size: int) -> Callable[[F], F]:
    """Keep a function's latest results with the applied theme, until another is applied."""

    def decorate(make: F) -> F:
        _applied.caches.append(kept := lru_cache(size)(make))
        return cast(F, kept)

    return decorate


def current() -> Theme:
    return _applied.theme or LIGHT


def zoom() -> float:
    """Return how much larger than usual text, lines and marks are drawn."""
    return _applied.zoom


def set_zoom(factor: float) -> None:
    """Set the zoom and the application's font. Widgets also need `style_widgets`."""
    _applied.zoom = factor
    QApplication.setFont(font(round(13 * factor)))


def zoomed(pixels: float) -> int:
    return round(pixels * zoom())


def apply(theme: Theme) -> None:
    """Choose the fonts and colours. Widgets also need `style_widgets`."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    if _applied.theme == theme:
        return
    if not _applied.theme:
        for file in sorted(shipped("resources").glob("fonts/*.?tf")):
            QFontDatabase.addApplicationFont(str(file))
        app.setStyle("Fusion")
        app.setFont(font())
    _applied.theme = theme
    for cache in _applied.caches:
        cache.cache_clear()
    palette = QPalette(QColor(theme.panel), QColor(theme.paper))
    role = QPalette.ColorRole
    for colour, roles in (
        (theme.ink, (role.WindowText, role.Text, role.ButtonText)),
        (theme.paper, (role.Base,)),
        (theme.quiet, (role.PlaceholderText,)),
        (theme.accent, (role.Highlight,)),
        (theme.link, (role.Link,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    app.setPalette(palette)


def style_widgets(window: QWidget) -> None:
    """Style a window after its widgets are made, since under a sheet each move restyles one.

    The sheet is the window's. To change the application's, Qt goes through a cache of bare
    pointers to all that it has ever styled, and a stale one is a crash.
    """
    resources = shipped("resources")
    rules = (resources / "style.qss").read_text(encoding="utf-8")
    sheet = Template(re.sub(r"(radius: )?(\d+)px", _zoomed_size, rules))
    window.setStyleSheet(
        sheet.safe_substitute(asdict(current()), icons=(resources / "icons").as_posix())
    )


def _zoomed_size(found: re.Match[str]) -> str:
    """Qt ignores a radius that rounding has made larger than half its box."""
    size = zoomed(int(found[2]))
    return f"{found[1]}{size - (zoom() != 1)}px" if found[1] else f"{size}px"


@cached(64)
def font(pixels: int = 13, *, bold: bool = False) -> QFont:
    """Return Inter, with DejaVu Sans for the signs that it lacks, such as ⊥. Both are shipped."""
    made = QFont(["Inter", "DejaVu Sans"])
    made.setPixelSize(pixels)
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    made.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return made


@cached(128)
def icon(name: str, colour: str = "#7d8594") -> QIcon:
    """Draw a shipped icon in one colour. The default grey reads on both themes."""
    source = (shipped("resources") / "icons" / f"{name}.svg").read_bytes()
    picture = QPixmap(96, 96)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        QSvgRenderer(QByteArray(source.replace(b"currentColor", colour.encode()))).render(painter)
    return QIcon(picture)


def translucent(colour: str, opacity: float) -> QColor:
    made = QColor(colour)
    made.setAlphaF(opacity)
    return made
