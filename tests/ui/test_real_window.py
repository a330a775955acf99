"""The program itself, in a real window on a virtual screen, with real keys and a real kill."""

import json
import os
import random
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil
import pytest

from balaf_gui.cli import main
from balaf_gui.core.files import answers_folder
from balaf_gui.core.system import missing_libraries
from balaf_gui.recordings import file, unfinished
from balaf_gui.recordings.opening import load
from balaf_gui.scenario.document import Document
from tests.benchmarks.own_posts import GROUPS, read_posts
from tests.helpers import FORMATS, from_gallery
from tests.recordings.test_edited_data import sit_down, write

pytestmark = pytest.mark.slow


@pytest.fixture
def screen(tmp_path):
    missing = [name for name in ("Xvfb", "xdotool", "openbox") if not shutil.which(name)]
    if missing := [*missing, *missing_libraries(window=True)]:
        assert not os.environ.get("BALAF_REQUIRE_SCREEN"), missing
        pytest.skip(f"needs {', '.join(missing)}")
    command = [
        "Xvfb",
        "-displayfd",
        "1",
        "-nolisten",
        "tcp",
        "-noreset",
        "-screen",
        "0",
        "1280x720x24",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        own = {"DISPLAY": f":{int(server.stdout.readline())}", "QT_QPA_PLATFORM": "xcb"}
        environment = os.environ | own | {"XDG_CONFIG_HOME": str(tmp_path)}
        with subprocess.Popen(["openbox"], env=environment, stderr=subprocess.DEVNULL) as manager:
            wait_until_idle(manager)
            yield Screen(environment)
            manager.terminate()
        server.terminate()


class Screen:
    def __init__(self, environment):
        self.environment = environment

    def xdotool(self, *words):
        done = subprocess.run(
            ["xdotool", *words], env=self.environment, timeout=60, capture_output=True
        )
        return done.stdout.decode().split()

    @contextmanager
    def started(self, *words):
        """As a user would, it waits until the window has come to rest, and clicks nothing."""
        command = [sys.executable, "-m", "balaf_gui", *map(str, words)]
        with subprocess.Popen(command, env=self.environment) as app:
            try:
                self.xdotool("search", "--sync", "--onlyvisible", "--pid", str(app.pid))
                wait_until_idle(app)
                yield app
            finally:
                app.kill()


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def wait_until_idle(process):
    watched = psutil.Process(process.pid)
    until(lambda: watched.cpu_percent(0.7) < 3 and watched.status() == psutil.STATUS_SLEEPING)


def answers_in(path=None):
    found = [path] if path else list(answers_folder().glob("*.balaf"))
    return (
        file.read(found[0])[0].answers
        if found and found[0].exists() and found[0].stat().st_size
        else 0
    )


@pytest.fixture
def scenario(tmp_path):
    document = from_gallery("01").with_settings(["oracle.kind=human"])
    return document.edited([(("learners", 1), None)]).saved_as(tmp_path / "s.toml").path


@pytest.mark.parametrize(
    "way", ["new recording", "recording", "copy of a recording", "folder", "lesson"]
)
def test_one_key_answers_on_each_way_in(screen, scenario, tmp_path, way):
    own, new = (
        shutil.copytree(FORMATS / "release-1/recordings", tmp_path / "own"),
        tmp_path / "new.balaf",
    )
    half = own / "text-folder.balaf"
    half.write_text("".join(half.read_text().splitlines(True)[:2]))
    lesson = tmp_path / "lesson.toml"
    lesson.write_text('format = 1\nlesson = "You"\n[[scenes]]\nscenario = "s.toml"\n')
    words, kept_in, count = {
        "new recording": ([scenario, "--record", new], new, 1),
        "recording": ([half], half, 2),
        "copy of a recording": ([half, "--record", new], new, 2),
        "folder": ([own / "notes/keep"], None, 1),
        "lesson": ([lesson], None, 1),
    }[way]
    with screen.started(*words):
        screen.xdotool("key", "1")
        until(lambda: answers_in(kept_in) == count)


def test_answer_hold_a_key_kill_and_continue(screen, scenario, capsys):
    with screen.started(scenario) as app:
        screen.xdotool("key", "1")
        until(lambda: answers_in() == 1)
        wait_until_idle(app)
        screen.xdotool(
            "keydown", "0", "sleep", "1.5", "keyup", "0", "key", "--delay", "60", "2", "1"
        )
        until(lambda: answers_in() >= 4)
    path, recording = unfinished.latest()
    assert recording.answers == 4
    with screen.started(scenario, "--record", path):
        screen.xdotool("key", "2")
        until(lambda: answers_in(path) == 5)
        assert main([str(scenario), "--record", str(path)]) == 2
    main(["run", str(path), "--json"])
    out, err = capsys.readouterr()
    assert [e["answer"] for e in json.loads(out)["runs"][0]["events"]] == ["A", None, "B", "A", "B"]
    assert "another window" in err


def test_quick_f5_and_escape_leave_the_window_as_it_was(screen):
    def geometry():
        wait_until_idle(app)
        return screen.xdotool("getactivewindow", "getwindowgeometry")[2:]

    with screen.started() as app:
        usual = geometry()
        for delay, keys in (("0", 1), ("15", 2), ("60", 3)):
            screen.xdotool("key", "--delay", delay, *["F5", "Escape"] * keys)
            assert geometry() == usual
        screen.xdotool("key", "--delay", "0", "F5", "Escape", "F5")
        assert geometry()[-1] == "1280x720" != usual[-1]
        screen.xdotool("key", "Escape")
        assert geometry() == usual


POSTS = """format = 2
budget = 100
oracle = { kind = "human" }
learners = [{ kind = "balaf-average" }]

[dataset]
kind = "table"
path = "d.csv"
unlabelled = true
classes = ["graphics", "baseball", "space", "mideast"]
"""


def test_500_posts_keep_their_answers_after_excel_has_saved_them(screen, tmp_path, needs_download):
    needs_download("newsgroups")
    luck, path, said = random.Random(0), tmp_path / "posts.balaf", {}
    groups = enumerate(read_posts(GROUPS).values())
    posts = [(text, label) for label, texts in groups for text in luck.sample(texts, 140)]
    luck.shuffle(posts)
    rows = [
        {"id": n + 1, "text": text, "score": f"{luck.randrange(50) / 2:.2f}", "_label": label}
        for n, (text, label) in enumerate(posts)
    ]

    def label(app, person, rows, count):
        """The scripted person has the same cards as the window, and so knows which key to press."""
        for _ in range(count):
            row = rows[item := person.labelling.question.item]
            screen.xdotool("key", str(row["_label"] + 1))
            said[row["text"]] = row["_label"]
            until(lambda: answers_in(path) == len(said))
            assert file.read(path)[0].entries[-1].item == item
            person.answer(row["_label"])
            wait_until_idle(app)

    write(tmp_path, rows[:500])
    document = Document.parse(POSTS, tmp_path / "s.toml").saved_as(tmp_path / "s.toml")
    with screen.started(document.path, "--record", path) as app:
        label(app, sit_down(document), rows, 60)
        screen.xdotool("key", "alt+F4")
        assert app.wait(60) == 0
    rows.sort(key=lambda row: row["text"].lower())
    for n, row in enumerate(rows):
        row |= {"id": n + 1, "score": f"{float(row['score']):g}", "seen by": "Zoë" * (n % 9 == 0)}
    write(tmp_path, rows, "utf-8-sig")
    with screen.started(path) as app:
        label(app, sit_down(document, file.read(path)[0]), rows, 5)
    replay = load(path).replay
    assert {rows[item]["text"]: label for item, label in replay.answers.items()} == said
    assert (len(said), replay.notices) == (65, ())
