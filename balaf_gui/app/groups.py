"""What a person does with the tray and their groups. Each act is one entry of the recording."""

from collections.abc import Mapping, Sequence

from balaf_gui.app.labelling import LabellingSession
from balaf_gui.app.player import Player
from balaf_gui.core.events import Reply
from balaf_gui.engine.replay import RuledGroup
from balaf_gui.explain.tray import neighbours
from balaf_gui.recordings.entries import FetchEntry, GroupEntry
from balaf_gui.recordings.recording import name_of


class GroupEditor:
    """An act that cannot be done now, as while the learner is busy, returns something false."""

    def __init__(self, player: Player, session: LabellingSession) -> None:
        self._player, self._session = player, session

    def fetch(self, like: Sequence[int]) -> tuple[int, ...]:
        """Put items that resemble these into the tray, for free, and return them."""
        labelling, data = self._session.labelling, self._player.data
        if not (labelling and data and like):
            return ()
        found = neighbours(data, like, labelling.taken)
        is_done = found and self._session.record(FetchEntry(like=like[0], fetched=found))
        return found if is_done else ()

    def rename(self, group: RuledGroup, name: str) -> bool:
        return self.assign(group._replace(name=name), {})

    def assign(self, group: RuledGroup, replies: Mapping[int, Reply], split_as: str = "") -> bool:
        """Give these items these classes in this group, or in a new one that is split from it.

        They may be its members, another group's, or in the tray. With ⊥ they go back to the tray.
        """
        if (data := self._player.data) is None:
            return False
        answers = tuple((item, name_of(reply, data)) for item, reply in replies.items())
        name, splits = split_as or group.name, bool(split_as)
        entry = GroupEntry(group=group.number, name=name, answers=answers, splits=splits)
        return self._session.record(entry)
