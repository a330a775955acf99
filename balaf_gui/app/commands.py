"""Every command, as data. A caption and a tick only reflect a command."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from balaf_gui.app.application import Application
from balaf_gui.app.view import Page, Tool

TOOL_KEYS = {Tool.ASK: "Q", Tool.REGIONS: "R", Tool.PAINT: "P"}


class Command(NamedTuple):
    id: str
    caption: str
    keys: str = ""
    """Several keys are separated by spaces. A key that needs Fn on a laptop has a second."""
    action: Callable[[Application], object] | None = None
    """A command with no action and no toggle needs a dialog, which the front end has."""
    toggles: str = ""
    when: Callable[[Application], bool] = lambda app: True

    def run(self, app: Application) -> None:
        if not self.when(app):
            return
        if self.toggles:
            app.view.change(**{self.toggles: not getattr(app.view.state, self.toggles)})
        elif self.action:
            self.action(app)
        else:
            app.dialog_wanted.emit(self.id)


class Menu(NamedTuple):
    caption: str
    entries: tuple["Command | Menu | None", ...]
    """None is a separator."""


def _on_stage(app: Application) -> bool:
    state = app.view.state
    return state.page is Page.STAGE or (state.page is Page.SLIDE and state.slow)


def _labelling(app: Application) -> bool:
    return app.editor.is_labelling


def _has_own_data(app: Application) -> bool:
    return app.editor.document.scenario.dataset.takes_new_items


def _names_classes(app: Application) -> bool:
    return bool(getattr(app.editor.document.scenario.dataset, "unlabelled", False))


def _in_lesson(app: Application) -> bool:
    return app.view.state.lesson is not None


def _has_exercises(app: Application) -> bool:
    lesson = app.view.state.lesson
    return lesson is not None and any(scene.exercise for scene in lesson.scenes)


def _playing(id: str, caption: str, keys: str, action: Callable[[Application], object]) -> Command:
    return Command(id, caption, keys, action, when=_on_stage)


def _taking(tool: Tool) -> Command:
    name = f"tool.{tool.name.lower()}"
    return _playing(name, tool.value, TOOL_KEYS[tool], lambda a: a.take(tool))


_EXPORT = (
    Command("export.picture", "Picture…", "Ctrl+Shift+E"),
    Command("export.animation", "Animation…"),
    Command("export.labels", "Labels and predictions…"),
    Command("export.predictions", "Predictions for new files…", when=_has_own_data),
    Command("export.abstention", "Abstention model…"),
)
_FILE = (
    Command("file.home", "Home", "Ctrl+G"),
    Command("file.new", "New", "Ctrl+N"),
    Command("file.open", "Open…", "Ctrl+O Ctrl+I"),
    Command("file.folder", "Open a folder…"),
    None,
    Command("file.save", "Save", "Ctrl+S"),
    Command("file.save-as", "Save the scenario as…", "Ctrl+Shift+S"),
    Command("file.save-recording", "Save the recording…", "Ctrl+Shift+R"),
    Menu("Export", _EXPORT),
    None,
    Command("file.quit", "Quit", "Ctrl+Q"),
)
_EDIT = (
    Command(
        "edit.undo", "Undo", "Ctrl+Z", lambda a: a.editor.undo(), when=lambda a: a.editor.can_undo
    ),
    Command(
        "edit.redo",
        "Redo",
        "Ctrl+Y Ctrl+Shift+Z",
        lambda a: a.editor.redo(),
        when=lambda a: a.editor.can_redo,
    ),
    Command("edit.rename-class", "Rename or merge a class…", when=_names_classes),
    Command("edit.afresh", "Answer afresh", when=_labelling),
)
_RUN = (
    _playing("run.play", "Play or pause", "Space", lambda a: a.slow.toggle()),
    Command(
        "run.repeat",
        "Explore other seeds and parameters",
        "Ctrl+R",
        lambda a: a.explorer.explore(),
        when=lambda a: Page.SWEEP in a.pages,
    ),
    _playing("run.typical", "Pick a typical seed", "Y", lambda a: a.explorer.pick_typical_seed()),
    _playing("run.pin", "Pin this run", "K", lambda a: a.pinning.pin()),
)
_LESSONS = (
    Command("lesson.choose", "Choose a lesson", "Ctrl+L"),
    Command("lesson.overview", "All scenes…", "Ctrl+J", when=_in_lesson),
    Command(
        "lesson.reset",
        "Reset this scene",
        action=lambda a: a.lessons.reset_scene(),
        when=lambda a: a.lessons.has_edits,
    ),
    Command("lesson.notes", "Speaker's notes", "N", toggles="notes", when=_in_lesson),
    None,
    Command("lesson.add-scene", "Add this view as a scene…", "Ctrl+K"),
    Command("lesson.edit", "Edit this lesson…", "Ctrl+Shift+L", when=_in_lesson),
    Command("lesson.handout", "Make a handout…"),
    None,
    Command("homework.hand-in", "Hand in the homework…", when=_has_exercises),
    Command("room.class", "Marks and class view…"),
)
_ROOM = (
    Command("room.open", "Open to the room…", "Ctrl+Shift+O"),
    Command("room.names", "Show names", toggles="names"),
    Command(
        "room.close",
        "Close the room",
        "",
        lambda a: a.room.close(),
        when=lambda a: bool(a.room.room),
    ),
)
_VIEW = (
    Command("view.present", "Presenter mode", "F5 Ctrl+Shift+P", toggles="presenting"),
    Command("view.truth", "Show the truth", "T", toggles="truth"),
    Command("view.set-up", "Set-up panel", "Ctrl+1", toggles="set_up"),
    Command("view.animate", "Animate", toggles="animates"),
    Command("view.dark", "Dark theme", "Ctrl+D", toggles="dark"),
)
_HELP = (
    Command("help.commands", "Find a command or a key…", "F1 Ctrl+P ?"),
    Command("help.manual", "Manual"),
    Command("help.glossary", "Glossary"),
    Command("help.tour", "Take the tour"),
)
MENUS = (
    Menu("&File", _FILE),
    Menu("&Edit", _EDIT),
    Menu("&Run", _RUN),
    Menu("&Lessons", _LESSONS),
    Menu("R&oom", _ROOM),
    Menu("&View", _VIEW),
    Menu("&Help", _HELP),
)
_IN_NO_MENU = (
    _playing("run.step", "Step", "Right", lambda a: a.slow.step(1)),
    _playing("run.back", "Step back", "Left", lambda a: a.slow.step(-1)),
    _playing("run.start", "Back to the start", "Home Ctrl+Left", lambda a: a.player.seek(0)),
    _playing(
        "run.end", "Run to the end", "End Ctrl+Right", lambda a: a.player.seek(a.player.horizon)
    ),
    Command("run.slow", "Slow mode", "S", toggles="slow", when=_on_stage),
    _playing("run.follow", "Follow the next learner", "L", lambda a: a.player.follow_next()),
    Command("view.why", "Why this query?", "Shift+W", toggles="why"),
    Command("view.spread", "Band over seeds", "Shift+B", toggles="spread"),
    Command("view.maps", "Maps while answering", "M", toggles="maps", when=_labelling),
    Command("edit.tray", "Go to the tray", "Ctrl+T", when=_labelling),
    Command(
        "edit.spot-check",
        "Spot check",
        action=lambda a: a.labelling.begin_check(),
        when=lambda a: a.labelling.is_unlabelled,
    ),
    Command("file.answers", "Open your earlier answers…"),
    Command("export.clipboard", "Copy the picture", "Ctrl+Shift+C"),
    *map(_taking, Tool),
    Command("tool.what-if", "What if…", "W", when=_on_stage),
    Command("lesson.forward", "Next scene", "PgDown Ctrl+Down", lambda a: a.turn_page(1)),
    Command("lesson.back", "Previous scene", "PgUp Ctrl+Up", lambda a: a.turn_page(-1)),
    Command(
        "lesson.leave", "Leave the lesson", "Ctrl+W", lambda a: a.lessons.leave(), when=_in_lesson
    ),
    Command(
        "room.settle",
        "Take the room's answer",
        "Ctrl+Return Ctrl+Enter",
        lambda a: a.room.settle(),
        when=lambda a: bool(a.room.poll or a.room.prediction),
    ),
    Command("view.blank", "Blank the screen", "B .", toggles="blank"),
    Command("view.next-page", "Next tab", "Ctrl+E", Application.next_page),
    Command("view.enlarge", "Enlarge the next plot", "Z", Application.enlarge_next),
    Command("view.back-out", "Back out", "Esc"),
    Command(
        "view.side-panel",
        "Right-hand panel",
        "Ctrl+2",
        toggles="side_panel",
        when=lambda a: a.fills_side_panel,
    ),
    _playing("zoom.in", "Zoom in", "+ =", lambda a: a.zoom(2**0.5)),
    _playing("zoom.out", "Zoom out", "-", lambda a: a.zoom(2**-0.5)),
    _playing("zoom.whole", "Show the whole map", "Ctrl+0", Application.show_whole_maps),
    _playing("zoom.left", "Look left", "Alt+Left", lambda a: a.pan(-0.2, 0)),
    _playing("zoom.right", "Look right", "Alt+Right", lambda a: a.pan(0.2, 0)),
    _playing("zoom.up", "Look up", "Alt+Up", lambda a: a.pan(0, -0.2)),
    _playing("zoom.down", "Look down", "Alt+Down", lambda a: a.pan(0, 0.2)),
)
"""These have a key or a button, and Help finds them."""


def _commands(entries: tuple[Command | Menu | None, ...]) -> Iterator[Command]:
    for entry in filter(None, entries):
        yield from _commands(entry.entries) if isinstance(entry, Menu) else [entry]


COMMANDS = {command.id: command for command in _commands((*MENUS, *_IN_NO_MENU))}
