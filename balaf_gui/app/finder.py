"""Finding items, by a word or with the lasso, and making the oracle blind to them."""

from balaf_gui.app.editor import Editor
from balaf_gui.app.player import Player
from balaf_gui.app.view import Tool, ViewStore
from balaf_gui.core.arrays import Floats, Ints
from balaf_gui.core.data import Dataset
from balaf_gui.core.progress import Progress
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.explain.search import enclosed, search
from balaf_gui.explain.session import Session
from balaf_gui.scenario import drawing


class ItemFinder:
    def __init__(self, editor: Editor, player: Player, view: ViewStore) -> None:
        self._editor, self._player, self._view = editor, player, view
        self._data: Dataset | None = None
        view.watch(self._search, "search")
        view.watch(lambda: view.change(search="", found=()), "tool")
        player.drawn.connect(self._follow_data)

    def lasso(self, loop: Floats) -> None:
        """Find the items inside a loop, which is in the map's coordinates."""
        if snapshot := self._player.snapshot:
            self._view.change(search="")
            self._show(enclosed(snapshot.canvas.pool, loop))

    def make_blind(self) -> None:
        state, data = self._view.state, self._player.data
        if data and state.found:
            rows = data.identity
            is_unnamed = rows and rows.columns.features and not rows.rows.have_lasting_ids
            sources = [str(data.key(i)) if is_unnamed else data.source(i) for i in state.found]
            name = f"the items with “{state.search.strip()[:40]}”" if state.search else None
            self._editor.edit(*drawing.listed_region(self._editor.document.scenario, sources, name))
            self._view.change(search="", found=(), truth=True)

    def _show(self, items: Ints) -> None:
        """A person who labels gets the items shuffled, since data is often sorted by class."""
        if self._editor.is_labelling:
            items = KeyedRandom(0, "found").shuffled(items)
        state = self._view.state
        has_list = state.side_panel or bool(len(items) or state.search)
        self._view.change(found=tuple(items.tolist()), side_panel=has_list)

    def _follow_data(self) -> None:
        if self._player.data is not self._data:  # The items have other numbers now.
            self._data = self._player.data
            self._view.change(found=())
            self._search()

    def _search(self) -> None:
        view, query = self._view, self._view.state.search
        if not (query.strip() and self._player.snapshot and view.state.tool is Tool.FIND):
            view.change(found=())
            return

        def work(session: Session, progress: Progress) -> tuple[Dataset, Ints]:
            data, oracle = session.experiment.data, session.experiment.scenario.oracle
            return data, search(data, query, by_origin=not oracle.is_human, progress=progress)

        def show(result: tuple[Dataset, Ints]) -> None:
            if result[0] is self._player.data and query == view.state.search:
                self._show(result[1])

        self._player.send(work, show)
