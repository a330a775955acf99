"""Real people's answers, given again to a learner that chooses which of them to hear."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Self

import numpy as np
from pydantic import Field

from balaf_gui.core.answer_keys import AnswerKeys
from balaf_gui.core.answers import CrowdAnswers
from balaf_gui.core.arrays import Bools
from balaf_gui.core.data import Dataset
from balaf_gui.core.errors import BalafError, Fix
from balaf_gui.core.events import ABSTAIN, Ask, Query
from balaf_gui.core.spec import DataFile, parameters
from balaf_gui.core.words import pseudonym
from balaf_gui.oracles.base import OracleSpec
from balaf_gui.oracles.labellers import CrowdOracle

_FILTER = "Answers (*.csv *.tsv *.xlsx *.ods *.json *.jsonl *.parquet *.balaf)"


class Recorded(OracleSpec, AnswerKeys):
    """Real answers. A labeller can be asked only about the items that they have answered."""

    kind = "recorded"
    title = "Recorded answers"
    is_crowd = True

    path: Annotated[str | None, DataFile(_FILTER)] = Field(
        default=None,
        title="Answers",
        description="A table of answers, a recording, or a folder of recordings. "
        "Left out: the answers that come with the dataset.",
    )

    def build(self, data: Dataset, seed: int) -> "RecordedCrowd":
        """Use the data's own answers. Those at a `path` are read where the scenario is built."""
        for key in parameters(AnswerKeys).keys() - {"items_by"}:
            if getattr(self, key):
                cause = "describes the table at path. With no path, it belongs in [dataset]."
                raise BalafError(cause, place=(key,), fix=Fix("Remove it here", (key,), None))
        if not data.crowd_answers:
            raise BalafError(
                "choose a table of answers, or a folder of recordings: the data brings none.",
                place=("path",),
                fix=Fix("Simulate a crowd instead", ("kind",), "crowd"),
            )
        return RecordedCrowd(data.crowd_answers, len(data.pool))


class RecordedCrowd(CrowdOracle):
    aliases: Mapping[str, str] = {}
    """If it hides its people's names, this is the pseudonym of each."""

    def __init__(self, answers: CrowdAnswers, pool_size: int, notices: Sequence[str] = ()) -> None:
        self._answers = {name: own for name, own in answers.items() if own.queries}
        self._pool_size, self.notices = pool_size, notices
        self.askable = {name: np.array(sorted(own.queries)) for name, own in self._answers.items()}

    def anonymous(self) -> "RecordedCrowd":
        """Return the same answers under pseudonyms, for a stage that a class can see."""
        aliases = {name: pseudonym(index) for index, name in enumerate(self._answers)}
        hidden = ["There are notices about the answers. Choose Show names to read them."]
        answers = {aliases[name]: own for name, own in self._answers.items()}
        notices = [each for each in self.notices if each.startswith("Not used")]
        crowd = RecordedCrowd(
            answers, self._pool_size, notices + hidden * (notices != [*self.notices])
        )
        crowd.aliases = aliases
        return crowd

    def reply_of(self, question: Ask) -> Query:
        query = self._answers[question.labeller].to(question)
        assert query is not None
        return query

    def pattern_of(self, labeller: str) -> Bools:
        pattern = np.ones(self._pool_size, dtype=bool)
        own = self._answers[labeller].standing
        pattern[[item for item, reply in own.items() if reply is not ABSTAIN]] = False
        return pattern

    def copy(self) -> Self:
        return self
