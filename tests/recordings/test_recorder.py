import errno
import io
import os
import sys

import pytest

from balaf_gui.core.errors import BalafError
from balaf_gui.core.files import answers_folder
from balaf_gui.recordings import file, journal, unfinished
from balaf_gui.recordings.entries import QueryEntry
from balaf_gui.recordings.recorder import Recorder, open_file, recording_to
from balaf_gui.scenario.build import build_data
from tests.helpers import from_gallery, link
from tests.phones import fruit

DOCUMENT = from_gallery("01").with_settings(["oracle.kind=human"])
DATA = build_data(DOCUMENT.scenario, DOCUMENT.folder)


@pytest.fixture
def record(tmp_path):
    DOCUMENT.saved_as(tmp_path / "s.toml")
    made = []

    def opened(name="r.balaf"):
        made.append(recording_to(tmp_path / name, tmp_path / "s.toml", tmp_path)[1])
        return made[-1]

    yield opened
    for recorder in made:
        recorder.close()


def answer(recorder, *items):
    for item in items:
        recorder.add(DOCUMENT, DATA, QueryEntry(learner=0, item=item, answer="A", seconds=1.0))
    return recorder.recording_file(DOCUMENT)


def items_in(path):
    return list(file.read(path)[0].replay(DATA).answers)


def test_an_existing_file_is_continued_past_a_torn_line(record, tmp_path):
    path, first = tmp_path / "r.balaf", record()
    answer(first, 1, 2, 3)
    first.close()
    path.write_bytes(torn := path.read_bytes()[:-9])
    answer(record(), 4)
    assert path.read_bytes().startswith(torn)
    assert items_in(path) == [1, 2, 4]


def test_two_windows_cannot_write_one_file(record, tmp_path):
    path, first = tmp_path / "r.balaf", record()
    answer(first, 1)
    for name in ["r.balaf"] + ["link.balaf"] * link(tmp_path / "link.balaf", path):
        with pytest.raises(BalafError, match="another window"):
            record(name)
    display_rates = open_file(path)[1]
    answer(first, 2)
    assert "another window" in answer(display_rates, 7).warning
    first.close()
    recording_file = answer(display_rates, 8)
    assert (items_in(path), items_in(recording_file.kept_in)) == ([1, 2], [1, 7, 8])
    display_rates.close()


def test_another_scenario_or_another_kind_of_file_is_left_alone(record, tmp_path):
    first = record()
    answer(first, 1)
    first.close()
    DOCUMENT.with_settings(["seed=5"]).saved_as(tmp_path / "s.toml")
    with pytest.raises(BalafError, match="another seed"):
        record()
    with pytest.raises(BalafError, match="not a recording"):
        record("s.toml")


def test_a_full_disk_warns_keeps_the_answers_and_catches_up(record, tmp_path, monkeypatch):
    room = [10**6]

    class Filling(io.FileIO):
        def write(self, content):
            if not room[0]:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            room[0] -= (done := super().write(content[: room[0]]))
            return done

    monkeypatch.setattr(journal.io, "FileIO", Filling)
    recorder = record()
    answer(recorder, 1)
    room[0] = 20
    recording_file = answer(recorder, 2, 3)
    assert "no space left" in recording_file.warning
    assert (recorder.only_in_memory, recording_file.recording.answers) == ([recording_file], 3)
    assert items_in(tmp_path / "r.balaf") == [1]
    room[0] = 10**6
    assert not answer(recorder, 4).warning
    assert items_in(tmp_path / "r.balaf") == [1, 2, 3, 4]


def test_a_folder_that_cannot_be_written_sends_the_answers_to_the_answers_folder(record):
    recording_file = answer(record("missing/r.balaf"), 1, 2)
    assert "cannot be written" in recording_file.warning
    assert (recording_file.kept_in.parent, items_in(recording_file.kept_in)) == (
        answers_folder(),
        [1, 2],
    )


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot delete an open file")
def test_a_deleted_file_is_written_again(record, tmp_path):
    recorder = record()
    answer(recorder, 1)
    (tmp_path / "r.balaf").unlink()
    answer(recorder, 2)
    assert items_in(tmp_path / "r.balaf") == [1, 2]


@pytest.mark.parametrize("is_finished", [False, True])
def test_only_unfinished_answers_that_no_window_has_are_offered(is_finished):
    recorder = Recorder()
    recording_file = answer(recorder, 1, 2)
    recording_file.is_finished = is_finished
    assert unfinished.latest() is None
    recorder.close()
    assert (unfinished.latest() or [None])[0] == (None if is_finished else recording_file.kept_in)


def test_a_table_leads_to_its_latest_answers_also_if_they_are_finished_elsewhere(tmp_path):
    document, recorder = open_file(fruit(tmp_path))
    data = build_data(document.scenario, document.folder)
    first, second = (QueryEntry(learner=0, item=n, answer="pear", seconds=1.0) for n in (1, 2))
    recorder.add(document, data, first)
    os.utime(recorder.recording_file(document).kept_in, (0, 0))
    recorder.save_as(document, tmp_path / "mine.balaf")
    recorder.add(document, data, second)
    recorder.recording_file(document).is_finished = True
    recorder.close()
    assert unfinished.latest() is None
    path, recording = unfinished.latest(tmp_path / "pool.csv")
    assert (path, recording.answers) == (tmp_path / "mine.balaf", 2)
