"""The phone's page in real Chromium, at 360 pixels. BALAF_SCREENSHOTS is a folder for pictures."""

import os
import re
import shutil
from copy import copy
from functools import partial
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from balaf_gui.app.room.cards import PhoneCards, PhoneMap
from balaf_gui.app.room.poll import Poll
from balaf_gui.app.room.prediction import Prediction, votes_on
from balaf_gui.core.files import shipped
from balaf_gui.explain.canvas import Canvas
from balaf_gui.lessons.schema import Scene
from balaf_gui.recordings import file
from balaf_gui.ui.widgets import theme
from tests.helpers import experiment, from_gallery
from tests.phones import fruit

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]
FLAGS = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "chrome"))), None)
    if path is None:
        (pytest.fail if os.environ.get("BALAF_REQUIRE_SCREEN") else pytest.skip)("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[*FLAGS.split(), LOOPBACK_ONLY])


@pytest.fixture
def phone(browser):
    contexts, faults = [], []

    def joined(url, name, scheme="light"):
        size = {"width": 360, "height": 640}
        contexts.append(
            browser.new_context(viewport=size, is_mobile=True, has_touch=True, color_scheme=scheme)
        )
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        page.on("request", lambda r: r.url.startswith((url, "data:")) or faults.append(r.url))
        page.goto(url)
        page.get_by_label("Your name").fill(name)
        look(page, "join")
        page.get_by_role("button", name="Join").tap()
        expect(page.locator("#who")).to_contain_text(name)
        return page

    yield joined
    for context in contexts:
        context.close()
    assert faults == []


def look(page, name):
    """Nothing is wider than the screen, and every button is large enough for a thumb."""
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    for button in page.get_by_role("button").all():
        assert button.bounding_box()["height"] >= 44
    if folder := os.environ.get("BALAF_SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"phone-{name}.png"))


def tap(page, target, **where):
    page.wait_for_timeout(320)  # A new card ignores taps that were meant for the last one.
    (page.get_by_role("button", name=target) if isinstance(target, str) else target).tap(**where)


def test_several_phones_answer_through_a_reload_a_dead_spot_and_a_restart(hall, phone, tmp_path):
    scenario = fruit(tmp_path, budget=3)
    room = hall(scenario)
    pages = [phone(room.url, name) for name in ("Ann", "<img src=x onerror=alert(1)>", "مريم")]
    ann, odd, _ = pages
    assert odd.locator("img").count() == 0
    look(ann, "point")
    for page in pages:
        tap(page, "apple")
        expect(page.locator("#count")).to_have_text("Card 2 of 3")
    card = ann.locator("article").inner_text()
    ann.reload()
    expect(ann.locator("article")).to_have_text(card, use_inner_text=True)

    odd.context.set_offline(True)
    tap(odd, "I don't know")
    expect(odd.get_by_role("status")).to_contain_text("No connection")
    odd.context.set_offline(False)
    expect(odd.locator("#count")).to_have_text("Card 3 of 3")

    room.close()
    expect(ann.get_by_role("heading")).to_have_text("The room is closed.")
    look(ann, "closed")
    room = hall(scenario, port=room.room.roster.port)
    expect(ann.locator("#count")).to_have_text("Card 2 of 3")
    tap(ann, "I don't know")
    expect(ann.locator("#count")).to_have_text("Card 3 of 3")
    tap(ann, "pear")
    expect(ann.get_by_role("heading")).to_have_text("What the learner thinks of you")
    look(ann, "verdict")
    assert file.read(room.record)[0].answers == 6

    room.do(lambda: room.console.command("remove Ann"))
    expect(ann.get_by_role("button", name="Join")).to_be_visible()


def test_a_student_stays_one_person_and_can_take_a_slip_back(hall, phone, tmp_path):
    room = hall(fruit(tmp_path))
    page = phone(room.url, "Ann")
    card = page.locator("article").inner_text()
    tap(page, "pear")
    expect(page.locator("#count")).to_have_text("Card 2 of 4")
    look(page, "undo")
    tap(page, "Take back “pear”")
    expect(page.locator("article")).to_have_text(card, use_inner_text=True)
    assert file.read(room.record)[0].answers == 0

    tab = page.context.new_page()
    tab.goto(room.url)
    tap(tab, "apple")
    expect(tab.locator("#count")).to_have_text("Card 2 of 4")
    tap(page, "pear")
    expect(page.locator("#count")).to_have_text("Card 2 of 4")
    expect(page.get_by_role("alert")).to_contain_text("another answer already")
    look(page, "refusal")
    tap(page, "OK")
    expect(page.get_by_role("alert")).to_be_hidden()

    code = page.locator("#own-code").inner_text()[-6:]
    room.do(lambda: room.room.lock(True))
    page.evaluate("localStorage.clear()")
    page.reload()
    page.get_by_label("personal code").fill(code)
    tap(page, "Come back")
    expect(page.locator("#who")).to_have_text("Ann · Person 1")
    assert room.room.people == {"Ann": 1}
    assert tab.goto(room.url[:-1]).status == 404
    expect(tab.get_by_role("heading")).to_have_text("There is no room at this address")
    look(tab, "wrong-address")


@pytest.mark.parametrize(
    ("kind", "number", "shown"),
    [
        ("text", "17", "article p"),
        ("shapes", "18", ".examples img"),
        ("digit", "19", "article img"),
    ],
)
def test_it_shows_texts_and_pictures(hall, phone, kind, number, shown):
    page = phone(hall(from_gallery(number).path).url, "Ann", "dark" if kind == "text" else "light")
    expect(page.locator(shown).first).to_be_visible()
    look(page, kind)
    tap(page, "I don't know")
    expect(page.locator("#count")).to_contain_text("Card 2")


def test_it_shows_rows_as_text(hall, phone, tmp_path):
    scenario = fruit(tmp_path, budget=2)
    for name in ("pool.csv", "test.csv"):
        header, *rows = (tmp_path / name).read_text().splitlines()
        rows = (f"{n % 3},{row}" for n, row in enumerate(rows))
        (tmp_path / name).write_text("\n".join([f"<i>{'seeds' * 9}</i>,{header}", *rows]))
    page = phone(hall(scenario).url, "Ann")
    expect(page.get_by_role("rowheader").first).to_contain_text("<i>seeds")
    look(page, "row")
    page.set_viewport_size({"width": 360, "height": 260})
    row, buttons = (page.locator(part).bounding_box() for part in ("article", "#answers"))
    assert row["y"] + row["height"] <= buttons["y"]
    page.set_viewport_size({"width": 360, "height": 640})
    for answer in ("pear", "I don't know"):
        tap(page, answer)
    expect(page.locator("article")).to_have_count(2)
    look(page, "row-verdict")


def test_votes_and_guesses_are_pushed_to_it_and_can_be_changed(hall, phone, tmp_path):
    room = hall(fruit(tmp_path))
    page, roster, data = phone(room.url, "Ann"), room.room.roster, experiment().data

    def start(activity, question):
        room.do(lambda: room.room.start(activity))
        expect(page.get_by_role("heading")).to_contain_text(question, timeout=10_000)
        return activity

    def saved(activity, guesses):
        expect(page.get_by_role("status")).to_contain_text("Saved")
        assert votes_on(activity.scene, roster)[0] == guesses

    def ask(question, phone_map=None, **keys):
        scene = Scene(scenario="01", question=question, **keys)
        return start(Prediction(scene, roster, question, phone_map=phone_map), question)

    poll = start(Poll(PhoneCards(data), roster, (1, 2, 3), group="the middle"), "the middle")
    for answer in ("I don't know", data.classes[1]):
        tap(page, page.locator("#answers").get_by_role("button", name=answer, exact=True))
        expect(page.get_by_role("status")).to_contain_text("Saved")
    assert poll.votes == {"Ann": 1}
    look(page, "group")
    asked = ask("Who wins?", choices=("BALAF", "Gibbs"))
    tap(page, "Gibbs")
    saved(asked, ["Gibbs"])
    look(page, "choice")
    asked = ask("How many?", number=(0, 60))
    page.get_by_label("Your guess").fill("12.5")
    tap(page, "Send")
    saved(asked, [12.5])
    look(page, "number")
    plane = PhoneMap(Canvas.of(data))
    asked = ask("Where?", plane, tap=True, step=1)
    box = (picture := page.get_by_role("application")).bounding_box()
    tap(page, picture, position={"x": box["width"] / 4, "y": box["height"] / 4})
    saved(asked, [pytest.approx((0.25, 0.75), abs=0.01)])
    picture.press("ArrowRight")
    saved(asked, [pytest.approx((0.29, 0.75), abs=0.01)])
    look(page, "tap")


def test_its_colours_are_the_windows():
    style = (shipped("resources") / "room" / "phone.css").read_text("utf-8")
    assert re.findall(r"--class-\d: (#\w+)", style) == [*theme.LIGHT.classes, *theme.DARK.classes]
    assert re.findall(r"--abstain: (#\w+)", style) == [theme.LIGHT.abstain, theme.DARK.abstain]


def test_an_open_card_gets_the_buttons_of_edited_classes(hall, phone, tmp_path):
    room, data = hall(fruit(tmp_path)), experiment().data
    page = phone(room.url, "Ann")
    for classes in (("cat", "dog"), ("cat", "fox")):
        (edited := copy(data)).classes = classes
        poll = Poll(PhoneCards(edited), room.room.roster, (1,))
        room.do(partial(room.room.start, poll))
        expect(page.get_by_role("button", name=classes[1])).to_be_visible(timeout=5000)


def test_a_long_name_leaves_the_number_on_the_projector_in_sight(hall, phone, tmp_path):
    page = phone(hall(fruit(tmp_path)).url, "María Fernanda de los Ángeles Rodríguez")
    assert page.locator("#who").evaluate("who => who.scrollWidth <= who.clientWidth")
    look(page, "long-name")
