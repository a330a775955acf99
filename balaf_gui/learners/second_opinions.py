"""Second opinions, which tell a learner who is right. This is ours, not a paper's.

A learner asks where it is unsure, and a label there says little about the labeller. So while a
person is in doubt, every third question to them is about an item that others have settled.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from balaf_gui.core.events import Ask
from balaf_gui.learners.pool import PoolLearner

_EVERY = 3
_IN_DOUBT = 0.04, 0.9
SUSPECT = 0.22
"""This is a little more doubt than there is about a stranger."""
_SETTLED = 0.8


def second_opinion(
    learner: PoolLearner, labeller: str, replies: Sequence[int], pending: Sequence[Ask]
) -> Ask | None:
    """Return such a question if one is due. `replies` are the items that this person has had."""
    asked = len(replies) + sum(each.labeller == labeller for each in pending)
    return _check(learner, labeller, replies, pending) if asked % _EVERY == _EVERY - 1 else None


def check_of_suspects(
    learner: PoolLearner, replies: Mapping[str, Sequence[int]], pending: Sequence[Ask]
) -> Ask | None:
    """A learner that chooses whom to ask would never find out about those whom it avoids.

    So every third question checks the suspect who has been asked least, if there is one.
    """
    asked = sum(map(len, replies.values())) + len(pending)
    if asked % _EVERY or (judged := learner.judgement) is None:
        return None
    suspects = (name for name in replies if judged.doubt(name) > SUSPECT)
    in_turn = sorted(suspects, key=lambda name: len(replies[name]))
    checks = (_check(learner, name, replies[name], pending) for name in in_turn)
    return next(filter(None, checks), None)


def _check(
    learner: PoolLearner, labeller: str, replies: Sequence[int], pending: Sequence[Ask]
) -> Ask | None:
    judged = learner.judgement
    if judged is None or not _IN_DOUBT[0] < judged.doubt(labeller) < _IN_DOUBT[1]:
        return None
    sureness = judged.consensus.max(axis=1)
    taken = [*replies, *learner.closed_to(labeller), *(each.item for each in pending)]
    knows = 1 - learner.rates(learner.pool, labeller)[judged.items]
    merit = sureness * knows * (sureness >= _SETTLED) * ~np.isin(judged.items, taken)
    is_likely = merit.max() > 0.6
    return Ask(int(judged.items[merit.argmax()]), labeller) if is_likely else None
