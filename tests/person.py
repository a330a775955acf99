"""A scripted person in the oracle's seat, with no window."""

from balaf_gui.explain.canvas import Canvas
from balaf_gui.explain.session import Session, View
from balaf_gui.explain.tray import neighbours
from balaf_gui.recordings.entries import (
    ChangeEntry,
    FetchEntry,
    GroupEntry,
    QueryEntry,
    RelabelEntry,
    UndoEntry,
)
from balaf_gui.recordings.recording import Recording, asked
from balaf_gui.scenario.document import Document


class Person:
    """Answers are class numbers, or None for ⊥."""

    def __init__(self, experiment, canvas=None, document=None):
        self.data = experiment.data
        self.session = Session(experiment, canvas or Canvas.of(self.data))
        self.recording = Recording.of(document or Document("", experiment.scenario), self.data)

    def look(self):
        return self.session.snapshot(View(self.session.experiment.scenario.budget))

    @property
    def labelling(self):
        return self.look().labelling

    def truth(self):
        """Of the item that is being asked."""
        item = self.labelling.question.item
        block = self.data.block_of(item)
        return int(label) if (label := block.labels[item - block.first]) >= 0 else None

    def answer(self, label, seconds=1.0):
        learner, item, after = self.labelling.question
        name = self._name(label)
        self._do(QueryEntry(learner=learner, item=item, answer=name, after=after, seconds=seconds))
        return item

    def change(self, item, label):
        self._do(ChangeEntry(item=item, answer=self._name(label)))

    def relabel(self, name, labels):
        self._do(
            RelabelEntry(name=name, answers=tuple((i, self._name(c)) for i, c in labels.items()))
        )

    def fetch(self, like):
        found = neighbours(self.data, like, self.labelling.taken)
        self._do(FetchEntry(like=like[0], fetched=found))
        return found

    def edit_group(self, number, name, labels=None, splits=False):
        answers = tuple((item, self._name(c)) for item, c in (labels or {}).items())
        self._do(GroupEntry(group=number, name=name, answers=answers, splits=splits))

    def turn(self, way):
        self._add(UndoEntry(event=way))

    def _name(self, label):
        return None if label is None else self.data.classes[label]

    def _do(self, action):
        self._add(*asked(self.labelling.unrecorded, self.data), action)

    def _add(self, *entries):
        self.recording = self.recording.added(self.recording.document, self.data, entries)
        self.session.follow(self.recording.replay(self.data))
