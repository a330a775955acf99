"""Classes that are renamed or merged, and tables that are partly labelled."""

import shutil

import numpy as np
import pytest

from balaf_gui.core.cache import Cache
from balaf_gui.core.errors import BalafError
from balaf_gui.core.progress import silent
from balaf_gui.engine.run import Run
from balaf_gui.recordings.class_names import renaming
from balaf_gui.recordings.entries import QueryEntry
from balaf_gui.recordings.opening import load
from balaf_gui.recordings.recording import Recording
from balaf_gui.scenario.gallery import blank
from balaf_gui.ui.data.preview import look
from tests.helpers import FORMATS, built, reference_probabilities


def imported(path, text, **keys):
    path.write_text(text)
    preview = look(blank(), {"path": str(path), **keys}, Cache(), silent)
    assert preview.error is None
    return blank().edited(preview.changes)


def test_answers_follow_a_renaming_and_a_merge_but_not_a_name_used_anew(tmp_path):
    rows = "".join(f"s{n},the {n % 3} crate of fruit number {n} came today\n" for n in range(30))
    document = imported(tmp_path / "t.csv", "id,sentence\n" + rows)
    assert (document.scenario.dataset.unlabelled, document.scenario.oracle.kind) == (True, "human")
    document = document.edited([(("dataset", "classes"), ["a", "b", "c"])])
    recording, count = Recording.of(document, built(document.scenario).data), 0

    def then(changes, *answers):
        nonlocal recording, document, count
        document = document.edited(changes)
        assert recording.fits(document.scenario)
        new = [QueryEntry(learner=0, item=count + k, answer=y) for k, y in enumerate(answers)]
        recording, count = recording.under(document).plus(*new), count + len(new)
        data = built(document.scenario).data
        return "".join(data.classes[y] for y in recording.replay(data).answers.values())

    assert then([], *"abc") == "abc"
    assert then(renaming(document.scenario, "abc", "a", "x"), "x") == "xbcx"
    assert then([(("dataset", "classes"), [*"xbca"])], "a") == "xbcxa"
    assert then(renaming(document.scenario, "xbca", "c", "b")) == "xbbxa"
    assert document.scenario.dataset.classes == ("x", "b", "a")


def test_a_renamed_subfolder_offers_its_new_name(tmp_path):
    own = shutil.copytree(FORMATS / "release-1/recordings", tmp_path / "own")
    path, before = own / "text-folder.balaf", load(own / "text-folder.balaf").replay.answers
    (own / "notes/keep").rename(own / "notes/kept")
    with pytest.raises(BalafError, match='now "kept"') as refusal:
        load(path)
    assert load(path, [f"renamed={refusal.value.fix.value}"]).replay.answers == before


@pytest.mark.parametrize("rows", [30, 700])
def test_a_partly_labelled_table_starts_from_its_labels(tmp_path, rows):
    x = np.random.default_rng(0).normal(size=(rows, 3)).round(3)
    names = ["" if n % 3 == 0 else "apple" if a > 0 else "Pear" for n, a in enumerate(x[:, 0])]
    text = "a,b,c,label\n" + "".join(
        f"{a},{b},{c},{y}\n" for (a, b, c), y in zip(x, names, strict=True)
    )
    document = imported(tmp_path / "t.csv", text).edited([(("model",), {"representation": "raw"})])
    run = Run.of(built(document.scenario), 0)
    known, pool = np.flatnonzero([*map(bool, names)]), run.data.pool.points
    labels = np.array([run.data.classes.index(names[n]) for n in known])
    expected = reference_probabilities(pool.matrix[known], labels, 2, pool.matrix, 0.5)
    assert run.learner.p.probabilities(pool) == pytest.approx(expected, abs=1e-5)
    assert {names[run.ask().item] for _ in range(10)} == {""}
    unticked = imported(tmp_path / "t.csv", text, unlabelled=False).scenario
    assert (unticked.oracle.kind, built(unticked).given.labels) == ("unrelated", ())
