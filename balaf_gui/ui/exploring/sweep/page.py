"""The page Explore: the scenario over many seeds, along none, one or two parameters."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from balaf_gui.app.application import Application
from balaf_gui.app.live_numbers import LiveNumbers
from balaf_gui.app.view import Page
from balaf_gui.core.errors import BalafError
from balaf_gui.core.measures import under
from balaf_gui.core.words import isolated
from balaf_gui.sweeps.bound import Theory, bounds, in_words, theory_of
from balaf_gui.sweeps.exploration import Explorable, is_heat_map, settled
from balaf_gui.sweeps.folder import out_of_date
from balaf_gui.sweeps.labels import axis_name, cautions, duration, outcome_name
from balaf_gui.sweeps.results import Results
from balaf_gui.sweeps.summary import Summary
from balaf_gui.ui.exploring.sweep.export import save_figures
from balaf_gui.ui.exploring.sweep.form import SweepForm
from balaf_gui.ui.exploring.sweep.results import ResultsView
from balaf_gui.ui.widgets.controls import button, capitalised, column, combo, label, refill, row
from balaf_gui.ui.widgets.messages import Alert, Banner

_OUTCOMES = ("auac", "accuracy", "abstentions", "queries")
_NO_AXIS = ("Only the seed", "No second parameter")


class SweepPage(QWidget):
    def __init__(self, app: Application, alert: Alert, news: Banner) -> None:
        super().__init__()
        self._app, self._alert, self._news, explorer = app, alert, news, app.explorer
        self._offered: list[Explorable] = []
        self._measures: list[str] = []
        self.axes = combo("The parameter to vary"), combo("A second parameter")
        for index, choice in enumerate(self.axes):
            choice.activated.connect(partial(self._vary, index))
        self.measure, self.learner = combo("The outcome to show"), combo("Whose outcome")
        self.measure.activated.connect(lambda at: explorer.show(measure=self._measures[at]))
        self.learner.activated.connect(lambda at: explorer.show(learner=at - 1 if at else None))
        self.stated = button("This scenario's own sweep", explorer.show_stated, "link")
        self.more = button("More trials and files…", lambda: SweepForm(app, self).open())
        self.stop = button("Stop", explorer.sweep.stop)
        self.about, self.status = label(role="sentence", wrap=True), label(role="quiet", wrap=True)
        self.view = ResultsView()
        self.view.opened.connect(self._open_trial)
        self.view.chosen.connect(self._tell)
        self._controls = QWidget()
        boxes = *self.axes, self.measure, self.learner
        choices = row(label("Vary"), *self.axes, label("Show"), self.measure, self.learner)
        for choice, share in zip(boxes, (3, 3, 4, 2), strict=True):
            choices.setStretchFactor(choice, share)
        column(choices, self.about, on=self._controls)
        footer = row(self.status, self.stated, self.more, self.stop, gap=10)
        footer.setStretch(0, 1)
        box = column(self._controls, self.view, footer, on=self)
        box.setContentsMargins(14, 6, 14, 8)
        box.setStretch(1, 1)
        explorer.changed.connect(self._refresh)
        explorer.sweep.ended.connect(self._save_figures)
        app.player.drawn.connect(self._refresh)
        app.view.watch(self._refresh, "has_played", "backdrop")
        self._refresh()

    def _vary(self, axis: int, at: int) -> None:
        if at <= len(self._offered):
            parameter = self._offered[at - 1] if at else None
            self._app.explorer.explore(parameter, as_second=axis > 0)

    def _refresh(self) -> None:
        app, view, state = self._app, self.view, self._app.view.state
        if state.page is not Page.SWEEP or (live := app.explorer.live_exploration) is None:
            return
        summary, document = app.explorer.summary, app.editor.document
        learner = state.exploration.learner
        view.learner = learner if learner in range(len(document.scenario.learners)) else None
        view.words = LiveNumbers(app.player.snapshot, state).sweep_words
        view.waiting = capitalised(live.problem or "Running the first seeds…")
        is_stated = state.exploration.paths == [*document.scenario.sweep.axes]
        shown = settled(summary) if summary and summary.plan.axes and not is_stated else summary
        on_stage = summary.plan.find(document) if summary else None
        view.display(shown, on_stage, app.explorer.nearest_setting)
        self._controls.setVisible(not state.lesson)
        self.stated.setHidden(is_stated or bool(state.lesson) or not document.scenario.sweep.axes)
        self.more.setVisible(not (state.lesson or app.explorer.sweep.is_running))
        self.stop.setVisible(app.explorer.sweep.is_running)
        self._show_axes()
        self._show_outcomes(summary)
        self._tell()

    def _show_axes(self) -> None:
        """An axis of the scenario's own sweep may be none of those that are offered."""
        document, exploration = self._app.editor.document, self._app.view.state.exploration
        self._offered, about = self._app.explorer.parameters, []
        for index, choice in enumerate(self.axes):
            titles, at = [_NO_AXIS[index], *(each.title for each in self._offered)], 0
            for path, values in exploration.axes[index : index + 1]:
                own = [each for each in self._offered if each.path == path]
                own = own if len(own) < 2 else [e for e in own if values[0] in e.candidates()]
                titles += [] if own else [axis_name(document, path)]
                at = self._offered.index(own[0]) + 1 if own else len(titles) - 1
                about += [f"{each.title}. {each.help}" for each in own[:1]]
            refill(choice, titles)
            choice.setCurrentIndex(at)
        self.axes[1].setEnabled(bool(exploration.axes))
        alone = "One run may be luck. Each dot is the same scenario with another random seed."
        self.about.setText("\n".join(about) if exploration.axes else alone)

    def _show_outcomes(self, summary: Summary | None) -> None:
        scenario = self._app.editor.document.scenario
        self._measures = sorted({*_OUTCOMES, scenario.sweep.measure} - {"auto"})
        measures = [under(scenario.metric, name) for name in self._measures]
        refill(self.measure, [outcome_name(each.name) for each in measures])
        if summary:  # While a file opens, it is still that of the scenario before.
            self.measure.setCurrentText(outcome_name(summary.measure))
        refill(self.learner, ["Who wins", *map(isolated, scenario.captions)])
        self.learner.setCurrentIndex(0 if self.view.learner is None else self.view.learner + 1)
        is_map = summary is not None and is_heat_map(summary.spec, summary.plan.axes)
        self.learner.setVisible(is_map and len(scenario.learners) > 1)

    def _tell(self) -> None:
        explorer, summary, words = self._app.explorer, self.view.summary, []
        if summary and (results := explorer.results):
            first = "the chart for the runs at one value, and " * bool(summary.plan.axes)
            words = [f"Click {first}a dot to watch that run.", *cautions(summary), *results.notices]
            if self.view.on_stage and self.view.on_stage[0] == self.view.setting:
                words[0] += " The ring marks the run on stage."
            if summary.spec.bound and theory_of(summary) is Theory.QUERIES:
                words.append(in_words(bounds(summary.plan, summary.spec.delta)[self.view.setting]))
            if results.finished < results.plan.units:
                words[0] = f"{results.finished:,} of {results.plan.units:,} trials."
            if explorer.sweep.is_running and explorer.sweep.seconds_left:
                words[0] += f" About {duration(explorer.sweep.seconds_left)} left."
            words += [results.describe_failures()] if results.failures else []
        self.status.setText("" if self.view.words else " ".join(words))
        self.view.setAccessibleDescription(f"{self.about.text()} {self.status.text()}")

    def _open_trial(self, setting: int, trial: int, learner: int) -> None:
        self._app.explorer.open_trial(setting, trial, learner)
        back = partial(self._app.view.change, page=Page.SWEEP)
        self._news.say(f"This is trial {trial} of the exploration.", "Back to it", back)

    def _save_figures(self, folder: Path, outcome: Results | Exception) -> None:
        if isinstance(outcome, Exception):
            self._alert.display(outcome)
            return
        try:
            save_figures(outcome, folder)
        except BalafError as error:
            self._alert.display(error)
        else:
            self._news.say(" ".join([f"Saved in {folder}.", *out_of_date(folder)]))
