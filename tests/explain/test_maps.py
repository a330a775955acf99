"""Layouts, smooth fields, the names of clusters, and finding items."""

import subprocess
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.neighbors import NearestNeighbors

from balaf_gui.core.errors import BalafError
from balaf_gui.core.progress import Cancelled, listening
from balaf_gui.explain import layout, tsne
from balaf_gui.explain.canvas import Canvas
from balaf_gui.explain.landmarks import clusters
from balaf_gui.explain.layout import PCA, TSNE, Layout, SavedLayout, columns_of
from balaf_gui.explain.predictors import correlations, strongest
from balaf_gui.explain.session import Session, View
from balaf_gui.explain.smoothing import Smoother
from tests.helpers import experiment

TOPICS = {"sea": "sail anchor harbour", "farm": "tractor barley fence", "sky": "comet orbit moon"}


@pytest.fixture(autouse=True)
def _empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("BALAF_CACHE_DIR", str(tmp_path / "cache"))


@pytest.fixture
def embedded(monkeypatch):
    """Stands in for t-SNE with the first two directions, and keeps what it was given."""
    calls = []
    monkeypatch.setattr(tsne, "embed", lambda v, check: calls.append(v) or v[:, :2])
    return calls


def table(folder, header, rows, **keys):
    (folder / "t.csv").write_text("\n".join([header, *rows]), "utf-8")
    return experiment({"kind": "table", "path": str(folder / "t.csv"), **keys}, "human").data


def texts(folder):
    rng = np.random.default_rng(0)
    rows = [
        f"the note says {' '.join(rng.choice(words.split(), 6))} item{n}x,{topic}"
        for n in range(30)
        for topic, words in TOPICS.items()
    ]
    return table(folder, "note,label", rows)


def birds(folder):
    rng = np.random.default_rng(0)
    rows = [
        f"{30 * (n % 2) + rng.normal():.2f},{rng.random():.2f},{rng.random():.2f},{'ab'[n % 2]}"
        for n in range(120)
    ]
    return table(folder, "wing,beak,tail,label", rows)


def agreement(places, groups):
    neighbours = NearestNeighbors(n_neighbors=10).fit(places).kneighbors(return_distance=False)
    return np.mean(groups[neighbours] == groups[:, None])


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, 1])
def test_a_digits_neighbours_on_the_map_are_the_same_digit(seed):
    data = experiment("digits", "perfect", seed=seed).data
    canvas = Canvas.of(data).laid_out(TSNE)
    assert agreement(canvas.pool, data.pool.groups) >= 0.95
    assert {data.pool.groups[each.item] for each in canvas.landmarks} == set(range(10))


@pytest.mark.slow
def test_items_outside_the_sample_are_placed_among_their_kind(monkeypatch):
    monkeypatch.setattr(layout, "MAX_SAMPLE", 400)
    data = experiment("digits", "perfect").data
    assert agreement(Canvas.of(data).laid_out(TSNE).pool, data.pool.groups) >= 0.9


def test_cancelling_ends_the_process_and_saves_nothing(monkeypatch):
    children, start = [], subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda *a, **k: children.append(start(*a, **k)) or children[0]
    )
    data = experiment("wine", "perfect").data
    plain = Canvas.of(data)

    def cancel_once_started(task, share):
        if children:
            raise Cancelled

    with listening(cancel_once_started), pytest.raises(Cancelled):
        plain.laid_out(TSNE)
    assert children[0].returncode not in (None, 0)
    assert SavedLayout(data).read() is None


@pytest.mark.parametrize("damage", [b"", b"\x93NUMPY\x01\x00\xff", "cut", "pickle", "shape", "nan"])
def test_a_layout_is_kept_and_a_damaged_one_is_made_again(embedded, damage):
    plain = Canvas.of(experiment("wine", "perfect").data)
    assert plain.is_slow_to_lay_out(TSNE)
    first, path = plain.laid_out(TSNE).pool, SavedLayout(plain.data).path
    assert not plain.is_slow_to_lay_out(TSNE)
    assert np.array_equal(plain.laid_out(TSNE).pool, first)
    assert len(embedded) == 1
    arrays = {"pickle": first.astype(object), "shape": first[1:], "nan": first * np.nan}
    if damage in arrays:
        np.save(path, arrays[damage])
    else:
        path.write_bytes(path.read_bytes()[:-9] if damage == "cut" else damage)
    assert np.array_equal(plain.laid_out(TSNE).pool, first)
    assert len(embedded) == 2


def test_neither_places_nor_names_depend_on_the_labels(tmp_path, embedded, monkeypatch):
    honest, blind = (texts(tmp_path) for _ in range(2))
    nothing = np.zeros(len(blind.pool), dtype=np.intp)
    blind.pool = replace(blind.pool, labels=nothing, groups=nothing)
    first = Canvas.of(honest).laid_out(TSNE)
    SavedLayout(honest).path.unlink()
    second = Canvas.of(blind).laid_out(TSNE)
    assert np.array_equal(first.pool, second.pool)
    assert first.landmarks == second.landmarks


def test_another_layout_moves_the_marks_and_leaves_the_run(embedded):
    made = experiment("wine", "perfect")
    session = Session(made, Canvas.of(made.data))
    session.snapshot(View(5))
    canvas = session.canvas.laid_out(Layout("columns", ("alcohol", "hue")))
    session.move_to(canvas)
    (frame,) = session.snapshot(View(12)).frames
    assert frame.queries == Session(made, Canvas.of(made.data)).snapshot(View(12)).frames[0].queries
    cells = [dict(made.data.card(query.item).cells) for query in frame.queries]
    assert np.allclose(frame.positions, [(float(c["alcohol"]), float(c["hue"])) for c in cells])


def test_only_a_tables_columns_can_be_chosen(tmp_path):
    assert columns_of(birds(tmp_path)) == ("wing", "beak", "tail")
    assert columns_of(texts(tmp_path)) == ()
    with pytest.raises(BalafError, match=r'no column "wings".*wing'):
        Canvas.of(birds(tmp_path)).laid_out(Layout("columns", ("wings", "beak")))


def test_a_tiny_pool_stays_with_pca(embedded):
    data = experiment({"kind": "wine", "pool_size": 6}, "perfect").data
    assert (Canvas.of(data).laid_out(TSNE).layout, embedded) == (PCA, [])


def test_a_field_is_the_kernel_average_of_the_items():
    rng = np.random.default_rng(0)
    cells, values = rng.integers(-3, (33, 23), (200, 2)), rng.random(200)
    smoother = Smoother((cells + 0.5) / (30, 20), 30, 20, 2.0)
    grid = np.stack(np.meshgrid(np.arange(30), np.arange(20)), axis=2).reshape(-1, 2)
    weights = np.exp(-cdist(grid, cells, "sqeuclidean") / 8)
    assert np.allclose(smoother.density.ravel(), weights.sum(axis=1), atol=1e-6)
    assert np.allclose(smoother.field(values).ravel(), weights @ values / weights.sum(1), atol=1e-4)


def test_clusters_are_the_separate_heaps():
    centres = np.repeat([[0.2, 0.2], [0.8, 0.3], [0.5, 0.8]], 50, axis=0)
    found = clusters(centres + np.random.default_rng(0).normal(0, 0.02, centres.shape))
    assert sorted(each.tolist() for each in found) == np.arange(150).reshape(3, 50).tolist()


def test_clusters_are_named_by_their_own_words_or_columns(tmp_path):
    canvas = Canvas.of(data := texts(tmp_path)).laid_out(PCA)
    named = set()
    for position, words, _ in canvas.landmarks:
        topic = data.classes[data.pool.labels[cdist([position], canvas.pool).argmin()]]
        assert set(words) <= set(TOPICS[topic].split())
        named.add(topic)
    assert named == set(TOPICS)
    canvas = Canvas.of(data := birds(tmp_path))
    flat = replace(canvas, pool=np.column_stack([data.pool.labels, 0 * data.pool.labels]) * 1.0)
    assert {each.words for each in flat.laid_out(PCA).landmarks} == {("high wing",), ("low wing",)}


def test_predictors_are_the_correlations_with_the_expected_rate(tmp_path):
    data = birds(tmp_path)
    items, x = np.arange(len(data.pool)), data.pool.points.matrix
    rates = 1 / (1 + np.exp(x[:, 1] - x[:, 0]))
    assert np.allclose(correlations(data, items, rates), np.corrcoef(rates, x.T)[0, 1:])
    assert correlations(data, items, np.full(len(items), 0.5)) is None
    data = texts(tmp_path)
    at_sea = (data.pool.labels == data.classes.index("sea")) * 1.0
    top = strongest(data, correlations(data, np.arange(len(at_sea)), at_sea), 3)
    assert {data.feature_names[each] for each in top} == set(TOPICS["sea"].split())


@pytest.mark.parametrize("representation", ["auto", "raw"])
def test_the_truth_shows_the_marked_rows_under_any_representation(tmp_path, representation):
    rows = "".join(f"{n % 7},{n % 5},{n % 11},{'ab'[n % 2]},{int(n % 3 == 0)}\n" for n in range(60))
    (tmp_path / "t.csv").write_text(f"x,y,z,kind,skip\n{rows}")
    table = {"kind": "table", "path": "t.csv", "label": "kind", "abstention": "skip"}
    made = experiment(table, "column", model={"representation": representation}, folder=tmp_path)
    (marked,) = Session(made, Canvas.of(made.data)).snapshot(View(truth=True)).truth.spots
    assert marked.members.any()
    assert marked.members.tolist() == made.oracle.pattern().tolist()
