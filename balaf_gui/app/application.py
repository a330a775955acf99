"""The parts of the application, joined, and the rules by which the view follows what is open."""

from balaf_gui.app.editor import Editor
from balaf_gui.app.exploring import Explorer
from balaf_gui.app.goal import GoalChecker
from balaf_gui.app.homework import HomeworkSession
from balaf_gui.app.labelling import LabellingSession
from balaf_gui.app.lessons import LessonPlayer
from balaf_gui.app.pinning import Pinning
from balaf_gui.app.player import Player
from balaf_gui.app.policies import PolicySearch
from balaf_gui.app.room.host import RoomHost
from balaf_gui.app.signals import EventLoop, Signal
from balaf_gui.app.slow import SlowMode
from balaf_gui.app.view import Page, Tool, ViewState, ViewStore, scene_view
from balaf_gui.explain.canvas import Space
from balaf_gui.explain.layout import usual_layout
from balaf_gui.explain.plots import MAP_KINDS, PLOTS
from balaf_gui.explain.viewport import Viewport
from balaf_gui.lessons.schema import Scene
from balaf_gui.recordings.recorder import Recorder
from balaf_gui.scenario.document import Document
from balaf_gui.sweeps.exploration import Exploration, is_heat_map
from balaf_gui.sweeps.plan import Plan

_DRAWING = (Tool.REGIONS, Tool.PAINT)
_LOOK = {"kind", "why", "controls", "layers", "build", "figure", "caption", "spread"}


class Application:
    def __init__(self, document: Document, recorder: Recorder, loop: EventLoop) -> None:
        self.view = view = ViewStore(ViewState())
        self.editor = editor = Editor(document, recorder)
        self.player = player = Player(editor, view, loop)
        self.slow = SlowMode(player, view, loop)
        self.labelling = LabellingSession(editor, player, view)
        self.lessons = LessonPlayer(editor, player, view)
        self.explorer = Explorer(editor, player, view, loop)
        self.pinning = Pinning(editor, player)
        self.room = RoomHost(editor, player, self.labelling, view, loop)
        self.policies = PolicySearch(editor, loop)
        self.homework = HomeworkSession(editor, player, self.lessons, view, loop)
        self.goal = GoalChecker(editor, view, self.lessons, loop)
        self.dialog_wanted: Signal[[str]] = Signal()
        """The argument is the id of a command."""
        self._was_labelling, self._was_dealing = True, self.room.is_dealing
        self._is_rewarded = self._had_maps = False
        editor.opened.connect(self._set_stage)
        editor.changed.connect(self._follow_scenario)
        self.room.turned.connect(self._follow_room)
        editor.recorded.connect(self._follow_room)
        player.drawn.connect(self._follow_snapshot)
        self.lessons.turned.connect(self._set_scene)
        self.explorer.changed.connect(self._notice_sweep)
        self.labelling.changed.connect(self._reward)
        view.watch(self._choose_panels, "presenting")
        view.watch(player.pause, "page", "tool")
        view.watch(self._open_for_slow, "slow")
        view.watch(lambda: view.change(side_panel=view.state.side_panel or view.state.why), "why")
        self.slow.changed.connect(lambda: view.change(is_asking=self.slow.asked is not None))
        self._set_stage()
        self._follow_scenario()

    def close(self) -> None:
        self.room.close()
        self.player.close()
        self.explorer.close()
        self.policies.stop(1.0)
        self.goal.close()
        self.editor.recorder.close()

    @property
    def pages(self) -> list[Page]:
        trees = [Page.TREES] * (self.editor.document.scenario.dataset.exact_prior is not None)
        if (scene := self.view.state.scene) and scene.is_slide:
            return [Page.SLIDE]
        if self.room.is_dealing:  # Each phone has its own debrief.
            return [Page.STAGE]
        if self.editor.is_labelling and self.labelling.is_unlabelled:
            return [Page.STAGE, Page.DEBRIEF, Page.OUTLOOK]
        return [Page.STAGE, *trees, Page.DEBRIEF if self.editor.is_labelling else Page.SWEEP]

    @property
    def fills_side_panel(self) -> bool:
        """Without the formula, the side panel has nothing to show about a generated point."""
        state, data = self.view.state, self.player.data
        has_items = data is not None and not data.is_generated
        return state.explains or has_items or self.editor.is_labelling

    def play_by_itself(self) -> None:
        """Start a simulated run that has just been opened. A lesson and a person set their pace."""
        state = self.view.state
        if state.page is Page.STAGE and not (state.lesson or self.editor.is_labelling):
            self.slow.toggle()

    def begin_with_own_data(self) -> None:
        """It may be private, so the phones do not get it unasked. A crowd plays by itself."""
        if self.room.room:
            self.room.close()
            self.room.told.emit("The room is closed. Open it again to share this data.")
        if self.editor.document.scenario.oracle.is_crowd:
            self.view.change(enlarged="who-knows.0")
            self.play_by_itself()

    def next_page(self) -> None:
        pages = self.pages
        self.view.change(page=pages[(pages.index(self.view.state.page) + 1) % len(pages)])

    def enlarge_next(self) -> None:
        snapshot = self.player.snapshot
        plot = self.view.state.enlarged_plot(snapshot)
        chosen = self.view.state.chosen_plots(snapshot) if snapshot else ()
        later = PLOTS[PLOTS.index(plot.kind) + 1 :] if plot else PLOTS
        self.view.change(enlarged=next((name for name in later if name in chosen), None))

    def toggle_plot(self, kind: str) -> None:
        if snapshot := self.player.snapshot:
            chosen = {*self.view.state.chosen_plots(snapshot)} ^ {kind}
            self.view.change(plots=tuple(name for name in PLOTS if name in chosen), enlarged=None)

    def zoom(self, factor: float) -> None:
        self.view.change(viewport=self.view.state.viewport.zoomed(factor))

    def pan(self, across: float, down: float) -> None:
        self.view.change(viewport=self.view.state.viewport.panned(across, down))

    def show_whole_maps(self) -> None:
        self.view.change(viewport=Viewport(), charts={})

    def can_use(self, tool: Tool) -> bool:
        snapshot = self.player.snapshot
        if snapshot is None or snapshot.labelling:
            return False
        return tool is Tool.ASK or snapshot.canvas.space is not Space.PROJECTION

    def take(self, tool: Tool) -> None:
        """Toggle a tool. The maps are shown for it, and the truth too for a tool that draws."""
        state, plot = self.view.state, self.view.state.enlarged_plot(self.player.snapshot)
        if tool is state.tool or not self.can_use(tool):
            self.view.change(tool=None)
            return
        in_sight = (plot.kind,) if plot else state.plots or MAP_KINDS
        enlarged = state.enlarged if {*in_sight} & {*MAP_KINDS} else "belief"
        self.view.change(tool=tool, enlarged=enlarged, truth=state.truth or tool in _DRAWING)

    def turn_page(self, direction: int) -> None:
        """Handle a clicker's key. In a slow scene it first steps through one query."""
        state, scene = self.view.state, self.view.state.scene
        if scene is None:
            if state.page is Page.STAGE:
                self.slow.step(direction)
        elif direction < 0:
            self.lessons.back()
        elif (
            scene.is_slow and state.is_revealed and state.query == scene.step < self.player.horizon
        ):
            self.slow.step(1)
        else:
            self.lessons.forward()

    def scene_keys(self) -> dict[str, object]:
        state, page = self.view.state, self.view.state.page.name.lower()
        is_repeats = page == "sweep" and not state.exploration.axes
        shown = state.scene.model_dump(include=_LOOK) if state.scene else {}
        if state.scene is None:
            shown = {"why": state.why, "controls": ["timeline", *["why"] * state.why]}
        is_usual = state.on_stage == tuple(range(len(self.editor.document.scenario.learners)))[:4]
        snapshot = self.player.snapshot  # A layout that was chosen for other data may not apply.
        is_own = snapshot and snapshot.canvas.layout == state.layout != usual_layout()
        return shown | {
            "step": state.query,
            "truth": state.truth,
            "learners": () if is_usual and not state.hides_others else state.on_stage,
            "others": not (is_usual or state.hides_others),
            "zoom": tuple(state.viewport) if state.viewport.zoom > 1 else (),
            "charts": [
                {
                    "chart": name,
                    "zoom": [*map(float, each.viewport)],
                    "switched": sorted(each.switched),
                }
                for name, each in state.charts.items()
            ],
            "layout": state.layout.method if is_own and not state.layout.columns else None,
            "columns": state.layout.columns if is_own and state.layout.columns else None,
            "follow": state.focus,
            "plots": state.plots or (),
            "enlarge": state.enlarged,
            "slow": state.slow,
            "page": "repeats" if is_repeats else "stage" if page in ("outlook", "slide") else page,
        }

    def _set_scene(self) -> None:
        state = self.view.state
        scene = state.scene or Scene(scenario="none")
        page = scene.page if state.is_revealed else "stage"
        self.view.change(**scene_view(scene), maps=bool(scene.plots or scene.enlarge))
        self.player.pause()
        if page in ("sweep", "repeats"):
            plan = (Plan.preview if page == "sweep" else Plan.repeats)(self.editor.document)
            self.view.change(exploration=Exploration.of(plan), page=Page.SWEEP)
            self._notice_sweep()
        else:
            self.view.change(page=Page.of(scene) if state.is_revealed else Page.STAGE)
        self._choose_panels()

    def _notice_sweep(self) -> None:
        if (live := self.explorer.live_exploration) and live.is_over:
            self.lessons.end_sweep()

    def _reward(self) -> None:
        """The maps come with an epiphany and at the end, and go again with the next answer."""
        labelling = self.labelling.labelling
        if not (labelling and self.view.state.is_live):
            return
        is_due = self.labelling.new_epiphany is not None or labelling.question is None
        if is_due != self._is_rewarded:
            self._is_rewarded = is_due
            self._had_maps = self.view.state.maps and (is_due or self._had_maps)
            self.view.change(maps=is_due or self._had_maps)

    @property
    def shows_maps(self) -> bool:
        """A tool needs them, and a room has them on its projector."""
        state = self.view.state
        return state.maps or not self.editor.is_labelling or bool(state.tool or self.room.room)

    def _set_stage(self) -> None:
        """Panels stay as the user has them, unless a person labels now or did just before."""
        state, is_labelling = self.view.state, self.editor.is_labelling
        page, sweep = Page.STAGE, self.editor.document.scenario.sweep
        if not (state.lesson or is_labelling):
            page = Page.SWEEP if is_heat_map(sweep, sweep.axes) else page
            page = Page.TREES if Page.TREES in self.pages else page
        self._is_rewarded = False
        self.view.change(page=page, tool=None, truth=state.truth and not is_labelling, maps=False)
        self.show_whole_maps()
        if not state.lesson:
            self.view.change(enlarged=None, plots=None)
            if is_labelling or self._was_labelling:
                self._choose_panels()

    @property
    def _shows_phases(self) -> bool:
        """Slow mode highlights lines of the algorithm, unless the scene hides the figures."""
        return self.view.state.slow and "figures" in self.view.state.layers

    def _open_for_slow(self) -> None:
        self.view.change(side_panel=self.view.state.side_panel or self._shows_phases)

    def _choose_panels(self) -> None:
        """A person who labels needs the tray, which takes the set-up panel's space."""
        state, is_labelling = self.view.state, self.editor.is_labelling
        self._was_dealing = self.room.is_dealing
        has_why = ("why" in state.controls and state.is_revealed) or self._shows_phases
        self.view.change(
            set_up="setup" in state.controls and not (is_labelling and state.is_plain),
            side_panel=(has_why or is_labelling) and not self._was_dealing,
        )

    def _follow_scenario(self) -> None:
        state, is_labelling = self.view.state, self.editor.is_labelling
        if state.page not in self.pages:
            self.view.change(page=self.pages[0])
        if is_labelling and not self._was_labelling:
            self.view.change(page=self.pages[0], truth=False)
            if self.editor.document.scenario.dataset.kind == "table":  # Its dialog has set it up.
                self._choose_panels()
        self._was_labelling = is_labelling

    def _follow_room(self) -> None:
        """While each person has their own cards there is no tray, and the stage takes its space."""
        if self._was_dealing != self.room.is_dealing:
            self.view.change(page=self.pages[0])
            self._choose_panels()

    def _follow_snapshot(self) -> None:
        """Leave a page or a tool that does not apply to it."""
        if self.view.state.page is Page.OUTLOOK and Page.OUTLOOK not in self.pages:
            self.view.change(page=Page.STAGE)
        if (tool := self.view.state.tool) and self.player.snapshot and not self.can_use(tool):
            self.view.change(tool=None)
