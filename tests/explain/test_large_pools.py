import pytest

from balaf_gui.explain.canvas import Canvas
from balaf_gui.explain.frames import fit_display_rates, rates_on_grid
from balaf_gui.explain.session import Session, View
from tests.helpers import built, from_gallery


def session_of(*settings):
    made = built(from_gallery("01").with_settings(settings).scenario)
    return Session(made, Canvas.of(made.data))


def test_the_display_only_rates_by_axis_equal_those_by_cell():
    session = session_of()
    canvas, queries = session.canvas, session.snapshot(View(20)).frames[0].queries
    rates = fit_display_rates(session._rate_kernel, canvas.data, queries)
    assert canvas.grid_axes is not None
    expected = rates.probabilities(canvas.grid.points)[:, 1]
    assert rates_on_grid(rates, canvas) == pytest.approx(expected, abs=1e-9)


def test_a_frame_of_a_large_pool_holds_a_sample_and_the_asked_items():
    (frame, _) = session_of("dataset.pool_size=20000").snapshot(View(5)).frames
    assert len(frame.picture.at_items.score.values) <= 3005
    assert {query.item for query in frame.queries} <= {*frame.picture.items}
