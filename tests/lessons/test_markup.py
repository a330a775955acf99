import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from balaf_gui.app.backdrop import Backdrop
from balaf_gui.app.live_numbers import LiveNumbers
from balaf_gui.app.view import ViewState
from balaf_gui.core.errors import BalafError
from balaf_gui.explain.canvas import Canvas
from balaf_gui.explain.session import Session, View
from balaf_gui.lessons.lesson import Lesson
from balaf_gui.lessons.markup import LiveNumber, escaped, plain, runs
from balaf_gui.sweeps.spread import measure_spread
from tests.helpers import built, from_gallery, trials_of, wasted


def test_words_are_split_by_style():
    found = runs(
        "*a* **{wasted.1} b** $x^2$, 2 * 3 * 4, $5 or $6", lambda number: str(number.learner)
    )
    assert [tuple(run) for run in found if run.text] == [
        ("a", "emphasis"),
        (" ", "plain"),
        ("1", "strong"),
        (" b", "strong"),
        (" ", "plain"),
        ("x^2", "formula"),
        (", 2 * 3 * 4, $5 or $6", "plain"),
    ]


@given(st.text("*${}\\ ab.labels"))
def test_escaped_text_is_shown_as_it_is(text):
    assert plain(escaped(text)) == text


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ('text = "{wastd}"', 'line 5.*no number {wastd}. Did you mean "wasted"\\?$'),
        ('text = "{mean.seen}"', "no number {mean.seen}"),
        ('text = "{wasted.2}"', "has 2 learners"),
        ('layers = ["feild"]', 'Did you mean "field"'),
        ("spread = true", "needs for its spread a figure"),
        ('callouts = [{ text = "a" }]', "either at or target"),
        ('callouts = [{ target = "lats" }]', 'Did you mean "last"'),
    ],
)
def test_a_fault_in_a_scene_is_named(keys, words, tmp_path):
    text = f'format = 2\nlesson = "a"\n[[scenes]]\nscenario = "01-unrelated"\n{keys}\n'
    with pytest.raises(BalafError, match=words):
        Lesson.parse(text, tmp_path / "a.toml")


def snapshot_of(document, query):
    experiment = built(document.scenario)
    return Session(experiment, Canvas.of(experiment.data)).snapshot(View(query))


def test_live_numbers_are_those_of_independent_runs():
    document = from_gallery("01").with_settings(["budget=12"])
    view = ViewState(backdrop=Backdrop(measure_spread(document, 10)))
    numbers, (balaf, gibbs) = (
        LiveNumbers(snapshot_of(document, 12), view),
        trials_of(document.scenario, 10),
    )
    fewer = sum(wasted(a) < wasted(b) for a, b in zip(balaf.runs, gibbs.runs, strict=True))
    wanted = {
        "labels.1": 12 - wasted(gibbs.runs[0]),
        "accuracy": balaf.runs[0].accuracies[-1],
        "auac.1": gibbs.runs[0].auac,
        "mean.wasted.1": gibbs.wasted,
        "mean.labels": 12 - balaf.wasted,
        "mean.accuracy": balaf.accuracy,
        "wins.wasted.0": fewer,
        "seeds": 10,
    }
    assert {name: numbers.value(LiveNumber.named(name)) for name in wanted} == pytest.approx(wanted)
    assert numbers._replace(view=ViewState()).words(LiveNumber.named("mean.auac")) == "…"


def test_the_share_asked_is_counted_over_the_latest_items():
    frame = snapshot_of(from_gallery("13"), 150).frames[0]
    items = np.array([query.item for query in frame.queries])
    counted = [
        np.sum((item - 200 < items) & (items <= item)) / min(item + 1, 200) for item in items
    ]
    assert items[-1] > 300
    assert frame.share_asked[1:] == pytest.approx(counted)
