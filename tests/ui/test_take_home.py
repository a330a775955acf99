"""The take-home page, in real Chromium and from the window."""

import io
import json
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect
from PySide6.QtWidgets import QInputDialog, QPushButton

from balaf_gui.app import page_runs
from balaf_gui.app.tour import STEPS, Tour
from balaf_gui.cli import main
from balaf_gui.lessons.homework.folder import read_folder
from balaf_gui.lessons.homework.hand_in import read_hand_in
from balaf_gui.lessons.homework.mark_sheet import MarkSheet
from balaf_gui.lessons.homework.students_copy import lesson_in
from balaf_gui.lessons.lesson import Lesson
from balaf_gui.ui.shell.handout_dialog import HandoutDialog
from balaf_gui.ui.teaching.presenting import page as drawing
from balaf_gui.ui.teaching.tour import take_home
from tests.lessons.test_marking import own_data_lesson
from tests.room.test_page import browser  # noqa: F401 (a fixture)

in_chromium = pytest.mark.xdist_group("browser")
SCENARIO = """\
format = 2
title = "A line" # SECRET comment
budget = 40
dataset = { kind = "uniform-line" }
learners = [{ kind = "epical" }]
[oracle]
kind = "epiphany"
beta = 0.25
regions = [{ kind = "interval", low = 0.4, high = 0.6 }]
"""
LESSON = rf"""
format = 2
lesson = "Week </title><b>1"
[scenarios]
line = '''
description = "SECRET description"
{SCENARIO}'''

[[scenes]]
title = "The stall"
scenario = "line"
step = 40
plots = ["funnel"]
controls = ["oracle.beta", "tools"]
question = "Will it stall?"
choices = ["Yes", "No"]
text = 'Asked {{queries}}, wasted {{wasted}}. </script><u>$\frac{{1}}{{β}} \text{{<u>x</u>}}$'
notes = "SECRET note"
[scenes.exercise]
kind = "goal"
task = "Waste none."
goal = ["wasted = 0"]
may_change = ["oracle.beta"]
solution = "SECRET"

[[scenes]]
title = "A sum"
scenario = "line"
step = 3
plots = ["belief"]
controls = []
build = ["marks"]
exercise = {{ kind = "number", task = "How many?", answer = 73519.25, solution = "SECRET" }}

[[scenes]]
title = "Out of reach"
scenario = "line"
plots = ["belief"]
controls = []
exercise = {{ kind = "goal", task = "Reseed.", goal = ["seed = 9"], may_change = ["seed"] }}

[[scenes]]
kind = "algorithm"
title = "EPICAL"
scenario = "line"
points = ["It *waits*."]
source = "Huang et al."
"""


@pytest.fixture(scope="module")
def folder(qapp, tmp_path_factory):
    made = tmp_path_factory.mktemp("page")
    (made / "lesson.toml").write_text(LESSON, "utf-8")
    (made / "line.toml").write_text(SCENARIO, "utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(page_runs, "_MOST_STOPS", 2)
        assert main(["render", str(made / "lesson.toml"), "--out", str(made / "page.html")]) == 0
    return made


@pytest.fixture
def phone(browser):  # noqa: F811
    size, faults = {"width": 360, "height": 640}, []
    with browser.new_context(viewport=size, has_touch=True, reduced_motion="reduce") as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        page.on("request", lambda r: r.is_navigation_request() or faults.append(r.url))
        yield page
    assert faults == []


def check_access(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    found = Axe().run(page).response["violations"]
    assert [each["id"] for each in found if each["impact"] in ("serious", "critical")] == []


@in_chromium
@pytest.mark.slow
def test_the_page_holds_nothing_of_the_lecturers(folder):
    assert not re.search(
        rf"SECRET|73519\.25|{folder.name}", (folder / "page.html").read_text("utf-8")
    )


@in_chromium
@pytest.mark.slow
def test_a_phone_reveals_and_slides_and_has_the_numbers_of_a_run(folder, phone, capsys):
    phone.goto((folder / "page.html").as_uri())
    expect(phone.get_by_role("heading")).to_contain_text(["Week </title><b>1", "The stall"])
    expect(phone.locator("#text")).to_be_empty()
    check_access(phone)
    phone.get_by_label("Yes").tap()
    phone.get_by_role("button", name="Reveal").tap()
    expect(phone.locator("#lacks")).to_contain_text("app for the hands-on tools")
    assert (phone.locator("math mfrac").count(), phone.locator("u").count()) == (1, 0)
    slider, seen = phone.get_by_role("slider", name="β"), {}
    for key in ("Home", "ArrowRight", "ArrowRight", "End"):
        slider.press(key)
        beta = slider.get_attribute("aria-valuetext")
        assert main(["run", str(folder / "line.toml"), "--json", f"--set=oracle.beta={beta}"]) == 0
        (run,) = json.loads(capsys.readouterr().out)["runs"]
        words = f"Asked {run['queries']}, wasted {run['abstentions']}. </script><u>"
        expect(phone.locator("#text")).to_contain_text(words)
        assert f"Query {run['queries']}:" in phone.locator("#frame").get_attribute("alt")
        seen[beta] = phone.evaluate("frame.decode().then(() => frame.currentSrc)")
    assert [*seen] == ["0", "0.0625", "0.25", "1"]
    assert seen["0"] != seen["1"]
    phone.get_by_role("slider", name="Query").press("Home")
    expect(phone.locator("#text")).to_contain_text("Asked 0,")
    phone.get_by_role("button", name="Play").tap()
    expect(phone.locator("#text")).to_contain_text(words)
    phone.emulate_media(color_scheme="dark")
    phone.set_viewport_size({"width": 1920, "height": 1080})
    phone.get_by_text("Hand in the homework").tap()
    check_access(phone)


@in_chromium
@pytest.mark.slow
def test_homework_outlives_a_reload_and_is_marked(folder, phone, tmp_path, capsys):
    phone.goto((folder / "page.html").as_uri())
    phone.keyboard.press("ArrowRight")
    phone.get_by_role("slider", name="β").press("End")
    expect(phone.locator("#goal")).to_contain_text("✓")
    phone.get_by_role("button", name="Next").tap()
    phone.get_by_label("Your answer").fill("73519.25")
    phone.reload()
    expect(phone.get_by_label("Your answer")).to_have_value("73519.25")
    full = phone.locator("#frame").get_attribute("src")
    phone.get_by_role("slider", name="layers").press("Home")
    assert phone.locator("#frame").get_attribute("src") != full
    phone.get_by_role("button", name="Next").tap()
    expect(phone.locator("#answer")).to_contain_text("needs the BALAF app")
    phone.get_by_text("Hand in the homework").tap()
    phone.get_by_label("Your name").fill("Zoë")
    phone.get_by_label("Student ID").fill("s42")
    with phone.expect_download() as download:
        phone.get_by_role("button", name="Save the file").tap()
    download.value.save_as(path := tmp_path / "class" / download.value.suggested_filename)
    assert main(["mark", str(folder / "lesson.toml"), str(path.parent)]) == 0
    assert capsys.readouterr().out == "Zoë: 2 of 3.\n"
    assert read_hand_in(path).student_id == "s42"
    assert len(lesson_in(read_hand_in(path), path).scenes) == 4
    phone.once("dialog", lambda dialog: dialog.accept())
    phone.get_by_role("button", name="Clear my work").tap()
    assert not any(phone.evaluate("Object.values(JSON.parse(Object.values(localStorage)[0]))"))


@in_chromium
@pytest.mark.slow
def test_a_course_page_embeds_a_scene_by_its_name(folder, phone):
    frame = '<iframe src="page.html#epical" sandbox="allow-scripts" height="600"></iframe>'
    (folder / "course.html").write_text(f'<link rel="icon" href="data:,">{frame}')
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        phone.goto(f"http://127.0.0.1:{server.server_port}/course.html")
        server.shutdown()
    inner = phone.frame_locator("iframe")
    expect(inner.locator("#text ul")).to_have_text("It waits.")
    assert inner.locator("#text ol li").count() > 3
    expect(inner.locator("#stage")).to_be_hidden()
    expect(inner.get_by_role("alert")).to_contain_text("will not keep your work")
    inner.get_by_role("button", name="Back").tap()
    expect(inner.locator("#title")).to_have_text("Out of reach")


@in_chromium
@pytest.mark.slow
def test_the_tour_is_tasted_and_watched_on_a_phone_in_the_dark(qapp, tmp_path, phone, monkeypatch):
    monkeypatch.setattr(take_home, "_STOPS", (0,))
    out = tmp_path / "tour.html"
    assert main(["render", "tour", "--out", str(out)]) == 0
    phone.emulate_media(color_scheme="dark")
    phone.goto(out.as_uri())
    tour = Tour()
    for place in (0.5, 0):  # The first round halves the doubt, and the second runs out of tastes.
        while tour.awaits_a_taste:
            doubt = tour.lanes[0].doubt
            tour.taste(banana := doubt[int(place * len(doubt))])
            phone.get_by_role("button", name=f"Banana {banana + 1}: in doubt").tap()
            expect(phone.locator("#coaching")).to_contain_text(tour.moral)
            left = phone.get_by_role("button", name="in doubt")
            expect(left).to_have_count(len(tour.lanes[0].doubt))
        expect(phone.locator("#bananas button:enabled:not([aria-disabled=true])")).to_have_count(0)
        check_access(phone)
        tour.again()
        phone.get_by_role("button", name="Again").tap()
    for index, step in enumerate(STEPS[1:], 1):
        tour.go_to(index)
        tour.play(tour.length)
        phone.get_by_role("button", name="Next").tap()
        expect(phone.locator("#text")).to_have_text(step.words + tour.moral)
    check_access(phone)
    phone.evaluate("frame.decode()")
    shown = Image.open(io.BytesIO(phone.locator("#frame").screenshot())).convert("RGB")
    assert max(shown.getcolors(1 << 24))[1] == pytest.approx((0x16, 0x1A, 0x21), abs=3)


@in_chromium
@pytest.mark.slow
def test_photos_are_only_dimmed_in_the_dark(qapp, tmp_path, phone):
    for k in range(16):
        (folder := tmp_path / "photos" / "ab"[k % 2]).mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (40, 40), (15 * k, 200, 40)).save(folder / f"{k}.png")
    (scenario := tmp_path / "s.toml").write_text(
        'format = 2\nbudget = 1\ndataset = { kind = "folder", path = "photos" }\n'
        'oracle = { kind = "perfect" }\nlearners = [{ kind = "gibbs" }]'
    )
    assert main(["render", str(scenario), "--out", str(tmp_path / "o.html")]) == 0
    phone.emulate_media(color_scheme="dark")
    phone.goto((tmp_path / "o.html").as_uri())
    expect(phone.locator("#frame")).to_have_css("filter", "brightness(0.8)")


def test_the_tour_is_no_pdf(tmp_path, capsys):
    assert main(["render", "tour", "--out", str(tmp_path / "o.pdf")]) == 2
    assert "must be .html" in capsys.readouterr().err


def test_the_window_cancels_a_page_and_makes_a_full_one_thinner(show, qtbot, tmp_path, monkeypatch):
    window, out = show().window, tmp_path / "o.html"
    (tmp_path / "line.toml").write_text(SCENARIO.replace("40", "6"))
    window.files.open(tmp_path / "line.toml")
    monkeypatch.setattr(window.files, "choose", lambda *_, **__: out)
    monkeypatch.setattr(drawing, "_FULL", 1)
    monkeypatch.setattr(page_runs, "_values", lambda *_: [1])

    monkeypatch.setattr(QInputDialog, "getItem", lambda *given, **_: (given[3][0], True))

    def started():
        window.commands["lesson.handout"].trigger()
        (dialog,) = (each for each in window.findChildren(HandoutDialog) if each.isVisible())
        return dialog

    dialog, drawn, paint = started(), [], drawing.paint_still

    def cancel_at_the_first_frame(*given, **keys):
        drawn.append(paint(*given, **keys))
        if len(drawn) == 1:
            dialog.findChild(QPushButton).click()

    monkeypatch.setattr(drawing, "paint_still", cancel_at_the_first_frame)
    qtbot.waitUntil(lambda: bool(drawn), timeout=60_000)
    qtbot.wait(50)
    assert (len(drawn), out.exists()) == (2, False)
    started()
    qtbot.waitUntil(out.exists, timeout=60_000)
    data = re.search('application/json">(.*?)</script>', out.read_text("utf-8"))[1]
    takes = json.loads(data)["scenes"][0]["takes"]
    assert [[frame["query"] for frame in take["frames"]] for take in takes[:2]] == [[0, 6], [6]]


@pytest.mark.parametrize("flag", ["--answers", "--dark"])
def test_a_page_refuses_the_flags_of_pictures(tmp_path, capsys, flag):
    (lesson := tmp_path / "lesson.toml").write_text(LESSON, "utf-8")
    assert main(["render", str(lesson), "--out", str(tmp_path / "o.html"), flag]) == 2
    assert f"{flag} has no meaning with a page" in capsys.readouterr().err


@pytest.fixture
def undrawn(qapp, monkeypatch):
    monkeypatch.setattr(drawing, "paint_still", lambda *_, **__: None)
    monkeypatch.setattr(drawing, "_SHAPES", dict.fromkeys(drawing._SHAPES, (16, 16, 1)))


def test_the_page_names_no_folder_of_the_lecturers_data(undrawn, tmp_path):
    out = tmp_path / "page.html"
    assert main(["render", str(own_data_lesson(tmp_path)), "--out", str(out)]) == 0
    assert "other.csv" in out.read_text("utf-8")
    assert "SECRET" not in out.read_text("utf-8")


@in_chromium
@pytest.mark.slow
def test_work_in_the_browser_follows_its_exercises_into_an_edited_page(undrawn, phone, tmp_path):
    lesson, out = tmp_path / "lesson.toml", tmp_path / "page.html"

    def publish(*scenes):
        text = f"format = 2\nlesson = 'Week 1'\n[scenarios]\nline = '''{SCENARIO}'''\n"
        lesson.write_text(text + "".join(f"[[scenes]]\nscenario = 'line'\n{s}\n" for s in scenes))
        assert main(["render", str(lesson), "--out", str(out)]) == 0
        phone.goto("about:blank")
        phone.goto(out.as_uri())

    goal = "controls = ['oracle.beta']\nexercise = { kind = 'goal', task = 'Be sure.', "
    goal += "goal = ['oracle.beta = 1'], may_change = ['oracle.beta'] }"
    number = "controls = []\nexercise = {{ kind = 'number', task = '{}?', answer = {} }}".format
    choice = "controls = []\nexercise = {{ kind = 'choice', task = 'Is it?', {} }}".format
    publish(
        f"title = 'A'\n{goal}",
        f"title = 'B'\n{number('How many', 1)}",
        f"title = 'C'\n{number('How slow', 4)}",
        f"title = 'D'\n{choice('''choices = ['Yes', 'No'], answer = 'Yes' ''')}",
    )
    phone.get_by_role("slider", name="β").press("End")
    for answer in "14":
        phone.get_by_role("button", name="Next").tap()
        phone.get_by_label("Your answer").fill(answer)
    phone.get_by_role("button", name="Next").tap()
    phone.get_by_label("Yes").check()

    publish(
        f"title = 'One'\n{goal}",
        f"title = 'Two'\n{number('How many', 1)}",
        f"title = 'C'\nset = ['oracle.beta=0.5']\n{number('How slow', 2)}",
        f"title = 'D'\n{choice('''choices = ['Always', 'No'], answer = 'Always' ''')}",
    )
    expect(phone.locator("#goal")).to_contain_text("✓", timeout=2000)
    phone.get_by_role("button", name="Next").tap()
    expect(phone.get_by_label("Your answer")).to_have_value("1")
    phone.get_by_role("button", name="Next").tap()
    expect(phone.get_by_label("Your answer")).to_have_value("4")
    expect(phone.locator("#earlier")).to_contain_text("Check your work")
    phone.get_by_text("Hand in the homework").tap()
    phone.get_by_label("Your name").fill("Zoë")
    phone.get_by_label("Student ID").fill("s42")

    def marks():
        with phone.expect_download() as download:
            phone.get_by_role("button", name="Save the file").tap()
        download.value.save_as(tmp_path / "class" / "zoe.homework")
        sheet = MarkSheet(Lesson.open(lesson), read_folder(tmp_path / "class"))
        return [mark.marks for mark in sheet.students[0].marks.values()]

    assert marks() == [1, 1, None, None]
    phone.get_by_label("Your answer").fill("3")
    expect(phone.locator("#earlier")).to_be_hidden()
    assert marks() == [1, 1, 0, None]
