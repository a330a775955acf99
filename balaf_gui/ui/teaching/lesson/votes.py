"""A question's choices under its words, and then the class's votes: the first, and any second."""

from functools import partial
from statistics import median
from string import ascii_uppercase

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QWidget

from balaf_gui.app.application import Application
from balaf_gui.app.live_numbers import LiveNumbers
from balaf_gui.app.room.cards import PhoneMap
from balaf_gui.app.room.prediction import votes_on
from balaf_gui.app.room.roster import Guess
from balaf_gui.lessons.schema import MAX_CHOICES, Scene
from balaf_gui.ui.charts.chart_data import ChartData, Marks, RuleLine, Scale, scattered
from balaf_gui.ui.charts.figure import Figure
from balaf_gui.ui.charts.figure_view import FigureView
from balaf_gui.ui.widgets import painting, symbols, theme
from balaf_gui.ui.widgets.controls import PaintedWidget, button, column, label, say, sized
from balaf_gui.ui.widgets.keys import native_words

_BAR = 16
_ROUNDS = "1st", "2nd"
_NEXT = {"first vote": "Show the split", "discussion": "Vote again"}


class Votes(QWidget):
    def __init__(self, app: Application) -> None:
        super().__init__()
        self._app = app
        self.choices = [label(role="lesson", wrap=True) for _ in range(MAX_CHOICES)]
        self.bars = [PaintedWidget() for _ in self.choices]
        self.chart, self.summary = VoteChart(app), label(role="strong", wrap=True)
        self.next = button("", app.room.settle)
        self.next.setToolTip(native_words("Ctrl+Enter"))
        rows = (part for pair in zip(self.choices, self.bars, strict=True) for part in pair)
        column(*rows, self.chart, self.summary, self.next, on=self, gap=3)
        app.room.turned.connect(self.refresh)
        app.room.counted.connect(self.refresh)

    def refresh(self) -> None:
        """An open vote shows only its turnout, so that nobody follows the crowd."""
        host, state = self._app.room, self._app.view.state
        scene = state.scene
        self.setVisible(bool(scene and scene.is_for_phones))
        if scene is None or self.isHidden():
            return
        first, second = votes_on(scene, host.roster) if host.roster else ([], [])
        phase = host.prediction.asked.phase if host.prediction and not state.is_revealed else ""
        shown = [first, second] if state.is_revealed else [first] * (phase == "discussion")
        rounds = {name: votes for name, votes in zip(_ROUNDS, shown, strict=False) if votes}
        result = LiveNumbers(self._app.player.snapshot, state).result
        for index, (words, bar) in enumerate(zip(self.choices, self.bars, strict=True)):
            choice = scene.choices[index] if index < len(scene.choices) else ""
            words.setText(f"{ascii_uppercase[index]}   {choice}{'  ✓' * (choice == result)}")
            words.setVisible(bool(choice))
            sized(bar, height=_BAR * len(rounds)).setVisible(bool(choice and rounds))
            bar.display(partial(_paint_shares, rounds, choice))
        self.chart.display(scene, {} if scene.choices else rounds, result)
        summary = _summary(scene, rounds, result)
        if phase == "discussion":
            summary += " Talk it over with a neighbour."
        elif phase and host.roster:
            voted = len(first if phase == "first vote" else second)
            summary = f"{phase.capitalize()}: {voted:,} of {len(host.roster.members):,} have voted."
        say(self.summary, summary.strip())
        say(self.next, _NEXT.get(phase, ""))


class VoteChart(FigureView):
    """It shows numbers as a strip of dots for each round, and taps on a map."""

    ground = "panel"

    def __init__(self, app: Application) -> None:
        super().__init__("The class's votes")
        self._app = app
        self._rounds: dict[str, list[Guess]] = {}

    def display(self, scene: Scene, rounds: dict[str, list[Guess]], result: object) -> None:
        self._scene, self._rounds, self._result = scene, rounds, result
        sized(self, height=150 if scene.tap else 64 + 26 * len(rounds)).setVisible(bool(rounds))
        self.refresh()

    def compose(self, figure: Figure, area: QRectF) -> None:
        if self._rounds:
            (self._taps if self._scene.tap else self._numbers)(figure, area)

    def _numbers(self, figure: Figure, area: QRectF) -> None:
        marks, rules, count = [], [], len(self._rounds)
        for row, (name, votes) in enumerate(self._rounds.items()):
            dot = symbols.each(symbols.dot, 3.5, _colour(self._rounds, name, 0.7))
            heights = count - row + 0.6 * scattered(len(votes))
            marks.append(Marks(f"{name} vote", np.array(votes), heights, dot))
        if isinstance(result := self._result, float):
            pen = painting.pen(theme.current().ink, 2.2)
            rules.append(RuleLine("x", result, pen, f"Result: {result:,.6g}", 13))
        names = {float(count - row): name for row, name in enumerate(self._rounds) if count > 1}
        low, high = self._scene.number
        up = Scale(span=(0.4, count + 1.2), ticks=[*names], names=names)
        across = Scale("Vote", (low, high))
        figure.chart(
            area, ChartData(across, up, (), marks, rules, titled="", grid="", text_size=13)
        )

    def _taps(self, figure: Figure, area: QRectF) -> None:
        player, colours, step = self._app.player, theme.current(), self._scene.step
        if player.snapshot is None:
            return
        plane = PhoneMap(player.snapshot.canvas)
        queries = player.snapshot.frames[player.focus].queries
        area.setHeight(min(area.height(), area.width() / plane.aspect))
        area.setWidth(area.height() * plane.aspect)
        marks = [Marks.at("", plane.dots, symbols.each(symbols.dot, 1.2, colours.faint))]
        for name, votes in self._rounds.items():
            dot = symbols.each(symbols.dot, 4.5, _colour(self._rounds, name, 0.6))
            marks.append(Marks.at(f"{name} vote", votes, dot))
        if self._app.view.state.has_played and step <= len(queries):
            place = plane.place(queries[step - 1].item)
            marks.append(Marks.at(f"Query {step:,}", place, symbols.each(symbols.ring, 10)))
        side = Scale(span=(0, 1), ticks=())
        ground = np.full((2, 2), painting.packed(colours.paper), np.uint32)
        figure.chart(area, ChartData(side, side, marks=marks, field=ground))


def _colour(rounds: dict[str, list[Guess]], name: str, opacity: float = 1.0) -> QColor:
    colours = theme.current()
    return theme.translucent(colours.score if name == [*rounds][-1] else colours.quiet, opacity)


def _paint_shares(
    rounds: dict[str, list[Guess]], choice: str, painter: QPainter, area: QRectF
) -> None:
    colours, font = theme.current(), theme.font(13)
    for row, (name, votes) in enumerate(rounds.items()):
        line, share = QRectF(0, row * _BAR, area.width(), _BAR), votes.count(choice) / len(votes)
        track = line.adjusted(28 * (len(rounds) > 1), 2, -40, -2)
        painter.fillRect(track, QColor(colours.hover))
        painter.fillRect(
            track.adjusted(0, 0, track.width() * (share - 1), 0), _colour(rounds, name)
        )
        painting.write(painter, line, name * (len(rounds) > 1), font)
        painting.write(painter, line, f"{share:.0%}", font, colours.ink, painting.RIGHT)


def _summary(scene: Scene, rounds: dict[str, list[Guess]], result: object) -> str:
    if not rounds:
        return ""
    if scene.number:
        medians = (f"{median(np.array(votes).tolist()):,.4g}" for votes in rounds.values())
        return f"The median vote: {', then '.join(medians)}."
    if scene.choices and result is not None:
        shares = (
            f"{sum(v == result for v in votes) / len(votes):.0%}" for votes in rounds.values()
        )
        return f"Right: {', then '.join(shares)}."
    if scene.tap:
        return "Your taps. The first vote's are grey." if len(rounds) > 1 else "Your taps."
    return f"{', then '.join(f'{len(votes):,}' for votes in rounds.values())} voted."
