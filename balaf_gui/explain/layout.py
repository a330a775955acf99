"""Ways to place items of more than two features on a map. None of them reads a label."""

import contextlib
import hashlib
import os
from typing import NamedTuple

import numpy as np
from scipy import sparse

from balaf_gui.core.arrays import Floats, Ints, Matrix, Points, even_sample
from balaf_gui.core.data import Dataset
from balaf_gui.core.errors import BalafError, nearest
from balaf_gui.core.files import cache_folder, replacing
from balaf_gui.core.progress import pulse
from balaf_gui.core.words import isolated
from balaf_gui.explain import tsne

MAX_SAMPLE = 3000
"""A layout is fitted to this many items, and only they get a dot."""
MIN_FOR_TSNE = 12
_DIRECTIONS = 50
_TOPICS = 16
"""With more directions than this, texts gather by their thread and not by their topic."""
_NEIGHBOURS = 7
_CHUNK = 2000
_MAX_SAVED = 200
_VERSION = 1
"""A change to how items are laid out must raise this, so that saved layouts are not used."""
_TASK = "Laying out the data"


class Layout(NamedTuple):
    method: str
    """It is "tsne", "pca" or "columns"."""
    columns: tuple[str, ...] = ()
    """These are the columns across and up."""

    @property
    def words(self) -> str:
        if self.columns:
            return " and ".join(map(isolated, self.columns))
        return "similarity (t-SNE)" if self == TSNE else "PCA"


TSNE, PCA = Layout("tsne"), Layout("pca")


def usual_layout() -> Layout:
    return PCA if os.environ.get("BALAF_LAYOUT") == PCA.method else TSNE


def sample_of(count: int) -> Ints:
    return even_sample(count, MAX_SAMPLE)


def columns_of(data: Dataset) -> tuple[str, ...]:
    """List the features that are a table's numbers or categories, and not words or pixels."""
    cells = {name for name, _ in data.preview(0).cells}
    return tuple(
        name for name in data.raw.feature_names if {name, name.partition(" = ")[0]} & cells
    )


def by_columns(data: Dataset, names: tuple[str, ...]) -> Floats:
    """Return two columns, in the user's own units."""
    data, known = data.raw, columns_of(data)
    for name in names:
        if name not in known:
            advice = nearest(name, known) if known else "It is not a table."
            raise BalafError(f'the data has no column "{name}" to lay the items out by. {advice}')
    chosen = [list(data.feature_names).index(name) for name in names]
    return Points(data.unscaled(data.pool.points).matrix[:, chosen]).dense()


def by_pca(data: Dataset) -> Floats:
    """Return the first two principal components. Items that are all alike stand on a diagonal."""
    pulse(_TASK)
    from sklearn import decomposition

    pulse(_TASK)  # The first import takes a second.
    points = data.pool.points
    matrix = _tf_idf(points) if _are_words(data) else points.matrix
    if points.dimension <= 2:  # The sparse solver needs more features than components.
        matrix = np.pad(Points(matrix).dense(), ((0, 0), (0, 2 - points.dimension)))
    sample = matrix[sample_of(len(points))]
    if len(points) < 4 or _are_alike(sample):
        return np.repeat(np.arange(len(points), dtype=float)[:, None], 2, axis=1)
    solver = "arpack" if sparse.issparse(matrix) else "auto"
    pca = decomposition.PCA(2, svd_solver=solver, random_state=0).fit(sample)
    return np.asarray(matrix @ pca.components_.T)


def has_neighbourhoods(data: Dataset) -> bool:
    """Say whether the pool is large and varied enough for t-SNE."""
    points = data.pool.points
    return len(points) >= MIN_FOR_TSNE and not _are_alike(points.matrix[sample_of(len(points))])


def by_neighbourhood(data: Dataset) -> Floats:
    """Lay a sample out by t-SNE, and put every other item among its neighbours in the sample."""
    vectors, sample = _main_directions(data), sample_of(len(data.pool))
    if _are_alike(vectors[sample]):  # Texts may differ only in words that are in no other text.
        return by_pca(data)
    scaled = vectors[sample] / np.abs(vectors[sample]).max()  # t-SNE works in single precision.
    fitted = tsne.embed(scaled, lambda: pulse(_TASK))
    places = np.empty((len(vectors), 2))
    if len(sample) < len(vectors):
        places = _among_neighbours(vectors, vectors[sample], fitted)
    places[sample] = fitted
    return places


class SavedLayout:
    """This is the file in the cache folder that holds the t-SNE layout of one pool."""

    def __init__(self, data: Dataset) -> None:
        points = data.pool.points
        matrix, self._count = points.matrix, len(points)
        digest = hashlib.sha256(repr((_VERSION, matrix.shape, _are_words(data))).encode())
        for part in (matrix.indptr, matrix.indices, matrix.data) if points.is_sparse else (matrix,):
            digest.update(np.ascontiguousarray(part).data)
        self.path = cache_folder() / "layouts" / f"{digest.hexdigest()[:32]}.npy"

    def read(self) -> Floats | None:
        """A file that is missing or damaged gives None."""
        try:
            with self.path.open("rb") as file:
                places = np.lib.format.read_array(file).astype(float)
        except Exception:  # A damaged header can fail in many ways.
            return None
        return places if places.shape == (self._count, 2) and np.isfinite(places).all() else None

    def write(self, places: Floats) -> None:
        with contextlib.suppress(OSError):  # Without a cache it is only slower next time.
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(self.path) as file:
                np.save(file, places)
            for old in sorted(self.path.parent.glob("*.npy"), key=os.path.getmtime)[:-_MAX_SAVED]:
                old.unlink()


def _are_words(data: Dataset) -> bool:
    return data.pool.points.is_sparse and data.image_shape is None


def _are_alike(rows: Matrix) -> bool:
    return bool((rows.max(axis=0) - rows.min(axis=0)).max() < 1e-100)


def _main_directions(data: Dataset) -> Floats:
    """Keep the directions in which items differ most. Texts are compared by their angle."""
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    points = data.pool.points
    matrix = _tf_idf(points) if _are_words(data) else points.matrix
    pulse(_TASK)
    if points.dimension > _DIRECTIONS:
        sample = matrix[sample_of(len(points))]
        count = min(_TOPICS if _are_words(data) else _DIRECTIONS, sample.shape[0] // 3)
        matrix = matrix @ randomized_svd(sample, count, random_state=0)[2].T
    vectors = Points(matrix).dense()
    vectors = normalize(vectors) if _are_words(data) else vectors - vectors.mean(axis=0)
    return np.pad(vectors, ((0, 0), (0, max(2 - vectors.shape[1], 0))))


def _among_neighbours(vectors: Floats, known: Floats, places: Floats) -> Floats:
    """Only the neighbours that lie together on the map count, or an item would fall between."""
    from sklearn.neighbors import NearestNeighbors

    index, found = NearestNeighbors(n_neighbors=_NEIGHBOURS, algorithm="brute").fit(known), []
    for start in range(0, len(vectors), _CHUNK):
        pulse(_TASK)
        near = places[index.kneighbors(vectors[start : start + _CHUNK], return_distance=False)]
        apart = np.linalg.norm(near[:, :, None] - near[:, None], axis=3)
        from_middle = apart[np.arange(len(near)), apart.sum(axis=2).argmin(axis=1)]
        together = from_middle.argsort(axis=1)[:, : _NEIGHBOURS // 2, None]
        found.append(np.take_along_axis(near, together, axis=1).mean(axis=1))
    return np.vstack(found)


def _tf_idf(points: Points) -> Matrix:
    """Weight word counts by TF-IDF. Signed numbers, taken together, weigh as much as the words."""
    from sklearn.preprocessing import normalize

    matrix = points.matrix
    signed = np.unique(matrix.indices[matrix.data < 0])
    posts_with_word = np.bincount(matrix.indices, minlength=points.dimension)
    posts_with_word[signed] = 0
    # Plain IDF, with no 1 added: otherwise the first component only measures a post's length.
    rarity = np.log((len(points) + 1) / np.maximum(posts_with_word, 1)) * (posts_with_word > 1)
    words = normalize((abs(matrix).sqrt() * rarity).tocsr())
    if not len(signed):
        return words
    numbers = matrix[:, signed].toarray()
    numbers = (numbers - numbers.mean(axis=0)) / np.maximum(numbers.std(axis=0), 1e-100)
    numbers *= np.sqrt(max(Points(words).total_variance, 0.01) / len(signed))
    return words + sparse.csr_array(numbers) @ sparse.eye_array(points.dimension).tocsr()[signed]
