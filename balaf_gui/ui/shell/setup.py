"""The set-up panel: the whole scenario as forms."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QFrame, QWidget

from balaf_gui.app.application import Application
from balaf_gui.core.errors import Place, dotted
from balaf_gui.core.spec import parameters
from balaf_gui.datasets import DATASETS
from balaf_gui.datasets.table import UserTable
from balaf_gui.models.spec import ModelSpec
from balaf_gui.oracles import ORACLES
from balaf_gui.scenario.schema import ScenarioSpec
from balaf_gui.ui.shell.pins import PinList
from balaf_gui.ui.widgets import theme
from balaf_gui.ui.widgets.controls import button, column, frame, label, scrolling, sized
from balaf_gui.ui.widgets.forms.fields import Field, FormContext
from balaf_gui.ui.widgets.forms.forms import KindForm, ListForm, OptionalForm, SpecForm
from balaf_gui.ui.widgets.terms import terms_tip

_TARGET_HELP = "A learner stops once its share of wrong predictions on the test set is this low."


class Setup(QFrame):
    def __init__(
        self, app: Application, context: FormContext, reimport: Callable[[], object]
    ) -> None:
        super().__init__()
        self.setObjectName("side")
        sized(self, least=250)
        self._editor, self._explorer, self.pins = app.editor, app.explorer, PinList(app)
        context = context._replace(explore=self._explore)
        top = parameters(ScenarioSpec)
        self.run = SpecForm(context, (), [top["budget"], top["seed"]])
        self.dataset = KindForm(context, ("dataset",), DATASETS, "Dataset")
        self.preparation = label(role="small", wrap=True)
        self.reimport = button("How the table is read…", reimport, "link")
        data = QWidget()
        self._prepared = Section("What was done to it", self.preparation, is_open=False)
        column(self.dataset, self.reimport, self._prepared, on=data)
        self.oracle = KindForm(context, ("oracle",), ORACLES, "Oracle")
        self.learners = ListForm(context, ("learners",), top["learners"])
        rules = "batch_size", "abstention_cost", "given_labels", "metric"
        self.given = SpecForm(context, (), [top[key] for key in rules])
        models = QWidget()
        self.model = SpecForm(context, ("model",), list(parameters(ModelSpec).values()))
        column(self.model, self.given, on=models)
        stop = replace(top["target"], title="Stop at a test error", help=_TARGET_HELP)
        self.target = OptionalForm(context, ("target",), stop)
        self.about = SpecForm(context, (), [top["title"], top["description"]])
        body, run = QWidget(), QWidget()
        column(self.run, self.pins, self.target, on=run, gap=7)
        self.sections = {
            "Dataset": Section("Dataset", data),
            "Oracle": Section("Oracle", self.oracle),
            "Learners": Section("Learners", self.learners),
            "Run": Section("Run", run),
            "Model": Section("Model", models, is_open=False),
            "About": Section("Title and description", self.about, is_open=False),
        }
        column(*self.sections.values(), None, on=body, gap=7).setContentsMargins(12, 0, 12, 12)
        column(scrolling(body), on=self)
        self._editor.changed.connect(self._refresh)
        self._player = context.player
        self._offered_for: ScenarioSpec | None = None
        self._player.drawn.connect(self._describe_data)
        self._refresh()
        self._describe_data()

    def _describe_data(self) -> None:
        steps = self._player.data.preparation if self._player.data else ()
        self.preparation.setText("\n".join(steps))
        self._prepared.setVisible(bool(steps))
        if (snapshot := self._player.snapshot) and snapshot.scenario is not self._offered_for:
            self._offered_for = snapshot.scenario
            offered = {each.path for each in self._explorer.parameters}
            for field in self.findChildren(Field):
                if field.explore:
                    field.explore.setVisible(dotted(field.place) in offered)

    def _explore(self, place: Place) -> None:
        for parameter in self._explorer.parameters:
            if parameter.path == dotted(place):
                self._explorer.explore(parameter)

    def _refresh(self) -> None:
        scenario = self._editor.document.scenario
        self.run.refresh(scenario)
        self.target.refresh(scenario.target)
        self.about.refresh(scenario)
        self.dataset.refresh(scenario.dataset)
        self.reimport.setVisible(
            isinstance(scenario.dataset, UserTable) and bool(scenario.dataset.path)
        )
        self.oracle.refresh(scenario.oracle)
        self.learners.refresh(scenario.learners)
        self.model.refresh(scenario.model)
        self.given.refresh(scenario)


class Section(QWidget):
    def __init__(self, title: str, body: QWidget, *, is_open: bool = True) -> None:
        super().__init__()
        self._body = body
        self.heading = button(title, lambda: self.unfold(body.isHidden()), "heading")
        self.heading.setToolTip(terms_tip(title))
        column(frame("rule"), self.heading, body, on=self, gap=5)
        self.unfold(is_open)

    def unfold(self, shown: bool) -> None:
        self._body.setVisible(shown)
        self.heading.setIcon(theme.icon("open" if shown else "forward"))
