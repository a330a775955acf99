import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer

from balaf_gui.cli import main
from balaf_gui.core.errors import BalafError, MissingDataError
from balaf_gui.core.events import ABSTAIN
from balaf_gui.core.progress import Cancelled, silent
from balaf_gui.datasets import newsgroups
from balaf_gui.explain.learners import layers_of
from tests.helpers import experiment, finished, reference_probabilities
from tests.newsgroups_mock import archive, posts, served


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("BALAF_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("BALAF_CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "data").mkdir()
    return tmp_path / "data" / "20news-bydate.tar.gz"


def test_without_it_the_message_says_what_to_get_and_where_to_put_it(home):
    with pytest.raises(MissingDataError) as raised:
        experiment("newsgroups")
    assert all(
        words in str(raised.value) for words in ("balaf fetch newsgroups", str(home), "https://")
    )


def test_counts_agree_with_scikit_learn_and_cards_hide_addresses(home):
    home.write_bytes(archive())
    corpus, _, _ = newsgroups.load(home, silent)
    counter = CountVectorizer(token_pattern="[a-z]{2,}", min_df=2)
    expected = counter.fit_transform(text for _, text in posts())
    words = tuple(counter.get_feature_names_out())
    assert corpus.columns == words
    assert experiment("newsgroups").data.feature_names == words
    assert np.array_equal(corpus.matrix.toarray(), expected.toarray())
    card = corpus.card(1)
    assert card.title == "On aaa <b>"
    assert card.text == "Café aaa more I x9. Write to [address] trainaaaz"


def test_the_cache_is_used_and_a_damaged_one_is_rebuilt(home):
    home.write_bytes(archive())

    def counted():
        tasks = []
        corpus, _, _ = newsgroups.load(home, lambda task, share: tasks.append(task))
        assert corpus.card(7).title == "On bbb <b>"
        return any("Counting" in task for task in tasks)

    assert [counted(), counted()] == [True, False]
    (cache,) = (home.parent.parent / "cache").iterdir()
    cache.write_bytes(cache.read_bytes()[:500])
    assert [counted(), counted()] == [True, False]


@pytest.mark.parametrize("content", [b"", b"<html>", archive()[:900]], ids=["empty", "page", "cut"])
def test_a_wrong_file_is_refused_by_its_structure(home, content):
    home.write_bytes(content)
    with pytest.raises(BalafError, match="is not the by-date archive"):
        experiment("newsgroups")


def test_fetch_makes_it_runnable(home, monkeypatch, capsys):
    with served(monkeypatch, archive()):
        assert main(["fetch", "newsgroups"]) == 0
    assert capsys.readouterr().out.strip() == str(home)
    assert finished(experiment("newsgroups"))[0].accuracies[-1] == 1


@pytest.mark.parametrize(
    ("fault", "words"), [({"checksum": "0" * 64}, "checksum"), ({"status": 404}, "could not")]
)
def test_a_failed_download_leaves_nothing(home, monkeypatch, fault, words):
    with (
        served(monkeypatch, archive(), **fault) as download,
        pytest.raises(BalafError, match=words),
    ):
        download.fetch(silent)
    assert not any(home.parent.iterdir())


@pytest.mark.parametrize("status", [403, 503])
def test_a_refused_download_is_tried_again_and_names_the_file(home, monkeypatch, status):
    monkeypatch.setattr("balaf_gui.datasets.download.RETRY_SECONDS", (0.1, 0.1))
    tasks = []
    with (
        served(monkeypatch, b"", status=status) as download,
        pytest.raises(BalafError, match=rf"refused \({status} ") as raised,
    ):
        download.fetch(lambda task, share: tasks.append(task))
    assert f"save {download.files[0].url} as {home}" in str(raised.value)
    assert sum("Trying again" in task for task in tasks) == 2


def test_a_download_reports_progress_and_can_be_cancelled(home, monkeypatch):
    shares = []

    def progress(task, share):
        shares.append(share)
        if share and share > 0.5:
            raise Cancelled

    with served(monkeypatch, bytes(200_000)) as download, pytest.raises(Cancelled):
        download.fetch(progress)
    assert 0 < shares[-2] < shares[-1] < 1
    assert not any(home.parent.iterdir())


def test_the_real_posts_stay_sparse_and_the_fit_is_exact(needs_download):
    needs_download("newsgroups")
    made = experiment(
        {"kind": "newsgroups", "pool_size": 1322, "unrelated_fraction": 0.6}, budget=300
    )
    pool = made.data.pool.points
    assert (pool.is_sparse, pool.matrix.shape, len(made.data.test)) == (True, (1322, 61_822), 795)
    assert not any("@" in "".join(made.data.card(item)[:2]) for item in range(1322))
    (run,) = finished(made)
    layers = layers_of(run.learner, pool)
    items, replies = zip(
        *((q.item, q.reply) for q in run.queries if q.reply is not ABSTAIN), strict=True
    )
    expected = reference_probabilities(
        pool.matrix[list(items)], np.array(replies), 2, pool.matrix, 0.5
    )
    assert np.abs(layers.belief.probabilities - expected).max() < 1e-5
    items, abstained = zip(*((q.item, q.reply is ABSTAIN) for q in run.queries), strict=True)
    expected = reference_probabilities(
        pool.matrix[list(items)], np.array(abstained), 2, pool.matrix, 0.5
    )
    assert np.abs(layers.abstention.rate - expected[:, 1]).max() < 1e-5


def test_a_new_cache_takes_the_place_of_older_ones(home, tmp_path):
    home.write_bytes(archive())
    (cache := tmp_path / "cache").mkdir()
    (old := cache / "newsgroups-2-14464277-1700000000000000000.npz").write_bytes(b"old")
    (other := cache / "newsgroups-mine.npz").write_bytes(b"mine")
    newsgroups.load(home, silent)
    assert (old.exists(), other.exists(), len([*cache.iterdir()])) == (False, True, 2)
