import numpy as np
import pytest

from balaf_gui.core.events import ABSTAIN
from balaf_gui.explain.canvas import Canvas
from balaf_gui.explain.layers import RateSource
from balaf_gui.explain.narration import sentence
from balaf_gui.explain.session import Session, View
from tests.helpers import LINE, MOONS, epiphany, experiment, finished, reference_probabilities


def session(*args, **top):
    made = experiment(*args, **top)
    return Session(made, Canvas.of(made.data))


def test_looking_back_and_forward_changes_nothing():
    looked_at = session(MOONS, epiphany(0.3), ["balaf-average", "gibbs", "epical"])
    first = looked_at.snapshot(View(9, (0, 1, 2)))
    for query in (8, 0, 20, 3, 10):
        looked_at.snapshot(View(query, (0, 1, 2), truth=True))
    again = looked_at.snapshot(View(9, (0, 1, 2)))
    for a, b in zip(first.frames, again.frames, strict=True):
        assert (a.queries, a.picture.upcoming) == (b.queries, b.picture.upcoming)
        assert np.array_equal(a.picture.on_grid.abstention.rate, b.picture.on_grid.abstention.rate)
        assert np.array_equal(a.picture.on_grid.belief.scores, b.picture.on_grid.belief.scores)
    assert [h.run.events for h in looked_at.histories] == [
        run.events for run in finished(looked_at.experiment)
    ]


def test_the_display_only_rate_is_what_balaf_would_fit_and_says_it_is_unused():
    known = {"kind": "balaf-worst", "known_abstention": True}
    looked_at = session(MOONS, "unrelated", ["gibbs", "balaf-worst", known], model={"gamma": 1.5})
    frames = looked_at.snapshot(View(12, (0, 1, 2))).frames
    assert [f.picture.at_items.abstention.source for f in frames] == [
        RateSource.DISPLAY_ONLY,
        RateSource.LEARNED,
        RateSource.KNOWN,
    ]
    x, queries = looked_at.experiment.data.pool.points.matrix, frames[0].queries
    expected = reference_probabilities(
        x[[q.item for q in queries]], [q.reply is ABSTAIN for q in queries], 2, x, 10, 1.5
    )
    assert frames[0].picture.at_items.abstention.rate == pytest.approx(expected[:, 1], abs=1e-5)


def test_the_funnel_is_the_gap_between_the_labels_and_stalls_until_the_epiphany():
    snapshot = session(LINE, epiphany(0.05), ["epical"], budget=1000).snapshot(View(1000))
    (frame,) = snapshot.frames
    low, high = 0.0, 1.0
    for query, x, spans in zip(
        frame.queries, frame.positions[:, 0], frame.picture.funnel[1:], strict=True
    ):
        low, high = (x if query.reply == 0 else low), (x if query.reply == 1 else high)
        assert spans[0] == pytest.approx((low, high))
    ((low, high),) = frame.picture.funnel[frame.epiphanies[0]]
    assert low < 0.4 < 0.6 < high
    assert snapshot.query == snapshot.horizon == len(frame.queries)


def test_the_sentence_says_what_happened():
    looked_at = session(LINE, epiphany(0.05), ["epical"], budget=1000)
    end = looked_at.snapshot(View(1000))
    assert "Stopped: the disagreement region has mass" in sentence(end, 0)
    frame = end.frames[0]
    assert "Epiphany: it now knows [0.4, 0.6]." in sentence(
        looked_at.snapshot(View(frame.epiphanies[0] + 1)), 0
    )
    first = frame.by_reply[ABSTAIN][0]
    assert sentence(looked_at.snapshot(View(first + 1)), 0) == (
        f"Query {first + 1}: asked about x = {frame.positions[first, 0]:.3g}. "
        f"The oracle didn't know. 1 of {first + 1} wasted."
    )
