"""The pages of a scene's form: its words, its stage and its exercise."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QComboBox, QFileDialog, QWidget

from balaf_gui.app.application import Application
from balaf_gui.app.authoring import LessonAuthor
from balaf_gui.core.errors import Place
from balaf_gui.core.measures import LIVE
from balaf_gui.explain.plots import KINDS, chosen_plots
from balaf_gui.lessons import offers
from balaf_gui.lessons.callout import LAYERS
from balaf_gui.lessons.exercise import KEYS_OF_KIND
from balaf_gui.lessons.lesson import PICTURE_ENDINGS
from balaf_gui.lessons.markup import OVER_SEEDS
from balaf_gui.lessons.schema import PANELS
from balaf_gui.scenario.schema import ScenarioSpec
from balaf_gui.ui.teaching.authoring.inputs import (
    SceneTab,
    TickGrid,
    as_lines,
    as_number,
    offer,
)
from balaf_gui.ui.widgets.controls import (
    button,
    capitalised,
    combo,
    label,
    menu_text,
    row,
    tick_box,
    tip,
)
from balaf_gui.ui.widgets.keys import native_words

_MARKUP_HINT = "Try *emphasis*, $1/β$, {wasted}, {accuracy.1}"
_LAYERS = {name: capitalised(name) for name in LAYERS}
_LAYERS |= {"marks": "Asked items", "field": "Colours", "figures": "Small figures"}
_PANEL_NAMES = PANELS | {"timeline": "Timeline", "tools": "Tools", "setup": "Set-up"}
_KINDS = {"stage": "A run on the stage", "title": "A title", "algorithm": "An algorithm"}
_KINDS |= {"theorem": "A theorem", "summary": "A summary"}
_EXERCISES = {None: "No exercise", "number": "A number", "choice": "A choice"}
_EXERCISES |= {"text": "A short text", "goal": "A goal on the stage"}


def _hint() -> QWidget:
    made = label(_MARKUP_HINT, "small", wrap=True)
    numbers = (f"{{{name}}}: {each.meaning}" for name, each in LIVE.items())
    more = "{wasted.1}: of the second learner", "{mean.wasted}: the mean over {seeds} seeds"
    made.setToolTip(tip("A live number comes from the run on stage.", *numbers, *more))
    return made


class WordsTab(SceneTab):
    def __init__(self, author: LessonAuthor) -> None:
        super().__init__(author)
        self.add_choice("kind", "Kind of scene", lambda: _KINDS, author.use_kind)
        self.add_text("title", "Title")
        self.add_text("question", "Question", "Optional. The class predicts, then it plays.", 2)
        self.add_text("choices", "Choices for the phones", "One on each line", 3, as_lines)
        self.add_choice("result", "The right choice", self._results)
        self.add_text("text", "Text", "A few sentences for the class", 6)
        self.add_text("points", "Points", "One on each line", 4, as_lines)
        self.add_text("source", "Source", "Authors, title and year")
        self.body.addWidget(_hint())
        self.add_text("notes", "Speaker's notes", "The class does not see them.", 3)
        self.picture = button("", self._browse, "link")
        self.remove = button("Remove it", lambda: author.change({("picture",): None}), "link")
        self.picture.setMinimumWidth(1)
        self.body.addLayout(row(self.picture, None, self.remove))
        self.body.addStretch(1)

    def refresh(self) -> None:
        super().refresh()
        value, scene = self.author.value, self.author.scene
        for key in ("question", "points", "source"):
            self.rows[key].setVisible(scene.is_slide != (key == "question"))
        has_choices = bool(value(("choices",)))
        may_have = bool(value(("question",))) and not (scene.number or scene.tap)
        self.rows["choices"].setVisible(has_choices or may_have)
        self.rows["result"].setVisible(has_choices or scene.result in scene.choices)
        name = Path(scene.picture).name if scene.picture else ""
        self.picture.setText(f"Picture: {menu_text(name)}" if name else "Add a picture…")
        self.remove.setVisible(bool(name))

    def _results(self) -> dict[Any, str]:
        result = self.author.value(("result",))
        named = [*self.author.value(("choices",)), *[result] * isinstance(result, str)]
        return {None: "None"} | {each: each for each in named}

    def _browse(self) -> None:
        kinds = f"Pictures ({' '.join(f'*{ending}' for ending in PICTURE_ENDINGS)})"
        start = str(self.author.file.path.parent) if self.author.file else ""
        if name := QFileDialog.getOpenFileName(self, "Choose a picture", start, kinds)[0]:
            self.author.use_picture(Path(name))


class StageTab(SceneTab):
    def __init__(self, author: LessonAuthor, app: Application) -> None:
        super().__init__(author)
        self._app = app
        self.use = button("Use the view on stage", author.use_view)
        self.use.setToolTip("The scene takes the scenario, the query and the plots as they are now")
        self.set_up = button("Set-up…", lambda: app.view.change(set_up=not app.view.state.set_up))
        self.set_up.setToolTip(native_words("Change the scenario (Ctrl+1)"))
        self.standing = label(role="small", wrap=True)
        self.body.addLayout(row(self.use, self.set_up, None))
        self.body.addWidget(self.standing)
        self.plots = TickGrid(
            lambda names: author.change({("plots",): names, ("enlarge",): None}), 2
        )
        self.add_row("plots", "Plots", self.plots)
        measures = {None: "None"} | {name: capitalised(m.meaning) for name, m in LIVE.items()}
        self.add_choice("figure", "One large number", lambda: measures, self._choose_figure)
        self.add_text("caption", "Caption", "What it counts")
        self.spread = tick_box("Show it in many seeds too")
        self.spread.clicked.connect(lambda on: author.change({("spread",): on}))
        self.body.addWidget(self.spread)
        self.layers, self.build = TickGrid(self._show_first, 2), TickGrid(self._build, 2)
        self.add_row("layers", "Layers that are shown at first", self.layers)
        self.add_row("build", "Layers that clicks add, in the order that you tick", self.build)
        self.controls = TickGrid(lambda names: author.change({("controls",): names}), 1)
        self.add_row("controls", "Controls beside the stage", self.controls)
        self.body.addStretch(1)
        app.player.drawn.connect(self._show_stage)

    def refresh(self) -> None:
        super().refresh()
        scene = self.author.scene
        self.rows["caption"].setVisible(
            bool(scene.figure or scene.caption) or scene.page == "sweep"
        )
        self.spread.setVisible(scene.figure in OVER_SEEDS)
        self.spread.setChecked(scene.spread)
        self.layers.display(_LAYERS, self._first_layers)
        self.build.display(_LAYERS, scene.build)
        self._show_stage()

    def _show_stage(self) -> None:
        file, snapshot = self.author.file, self._app.player.snapshot
        if file is None or snapshot is None or not self.isVisible():
            return
        scene, document = self.author.scene, file.lesson.documents[self.author.index]
        is_edited = self._app.editor.document.scenario != document.scenario
        self.standing.setText(
            f"The scene runs to query {scene.step:,}."
            + " It does not have your changes to the scenario yet." * is_edited
        )
        kinds = {name: kind.titles[-1] for name, kind in KINDS.items() if kind.applies(snapshot)}
        alone = (scene.enlarge or "").partition(".")[0]
        self.plots.display(kinds, [alone] if alone else chosen_plots(snapshot, scene.plots))
        names = offers.settings(document.scenario) | _PANEL_NAMES
        offered = *PANELS, *offers.sliders(document.scenario), "seed", *scene.controls
        captions = {name: capitalised(names.get(name, name).strip("“”")) for name in offered}
        self.controls.display(captions, scene.controls)

    def _choose_figure(self, name: str | None) -> None:
        spread = self.author.scene.spread and name in OVER_SEEDS
        self.author.change({("figure",): name, ("spread",): spread})

    @property
    def _first_layers(self) -> list[str]:
        scene = self.author.scene
        return [
            n for n in (LAYERS if scene.layers is None else scene.layers) if n not in scene.build
        ]

    def _show_first(self, names: list[str]) -> None:
        build = [name for name in self.author.scene.build if name not in names]
        self.author.change({("layers",): names, ("build",): build})

    def _build(self, names: list[str]) -> None:
        build = [
            name for name in dict.fromkeys([*self.author.scene.build, *names]) if name in names
        ]
        first = [name for name in self._first_layers if name not in build]
        self.author.change({("layers",): first, ("build",): build})


class ExerciseTab(SceneTab):
    def __init__(self, author: LessonAuthor) -> None:
        super().__init__(author)
        self.add_choice(
            "kind", "Homework: the student answers with", lambda: _EXERCISES, self._choose
        )
        self.add_text("task", "Task", "What to do", 3)
        self.add_text("choices", "Choices", "One on each line", 3, as_lines)
        self.add_text("answer", "The right answer", read=self._answer)
        self.add_text("tolerance", "Tolerance", "0", read=as_number)
        self.add_text("goal", "Conditions", "Pick one below, and set its value.", 3, as_lines)
        self.pickers = {"goal": self._add_picker("goal", "Add a condition…", offers.conditions)}
        self.allowed = TickGrid(lambda paths: author.change({self.place("may_change"): paths}), 1)
        self.add_row("may_change", "The student may change", self.allowed)
        self.pickers["may_change"] = self._add_picker(
            "may_change", "Add a setting…", offers.settings
        )
        self.add_text("marks", "Marks", "1", read=as_number)
        self.add_text("solution", "Solution", "For whoever marks it", 3)
        self.try_out = button("Try as a student")
        self.body.addWidget(self.try_out)
        self.body.addStretch(1)

    def place(self, key: str) -> Place:
        return ("exercise", key)

    def refresh(self) -> None:
        super().refresh()
        kind = self.author.value(self.place("kind"))
        shown = {"kind", "task", "marks", "solution", *KEYS_OF_KIND[kind]} if kind else {"kind"}
        for key, part in self.rows.items():
            part.setVisible(key in shown)
        for key, box in self.pickers.items():
            box.setVisible(key in shown)
        self.try_out.setVisible(bool(kind))
        names, paths = offers.settings(self._scenario), self._entries("may_change")
        self.allowed.display({path: names.get(path, path) for path in paths}, paths)

    @property
    def _scenario(self) -> ScenarioSpec:
        assert self.author.file is not None
        return self.author.file.lesson.documents[self.author.index].scenario

    def _entries(self, key: str) -> tuple[str, ...]:
        return tuple(self.author.value(self.place(key)) or ())

    def _add_picker(
        self, key: str, title: str, options: Callable[[ScenarioSpec], dict[str, str]]
    ) -> QComboBox:
        def add() -> None:
            if (picked := box.currentData()) and picked not in self._entries(key):
                self.author.change({self.place(key): (*self._entries(key), picked)})

        box = combo(title)
        box.activated.connect(add)
        self._showing.append(lambda: offer(box, {"": title} | options(self._scenario), ""))
        self.body.addWidget(box)
        return box

    def _answer(self, typed: str) -> object:
        is_number = self.author.value(self.place("kind")) == "number"
        return as_number(typed) if is_number else typed.strip() or None

    def _choose(self, kind: str | None) -> None:
        if kind is None:
            self.author.change({("exercise",): None})
        elif kind != self.author.value(self.place("kind")):
            others = {key: None for keys in KEYS_OF_KIND.values() for key in keys}
            keys: dict[str, object] = {"kind": kind, **others}
            self.author.change({self.place(key): value for key, value in keys.items()})
            self.inputs["task"].setFocus()
