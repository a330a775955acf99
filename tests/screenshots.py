"""Redraws the manual's screenshots, under Xvfb: `python -m tests.screenshots [NAME…]`.

`thumbnails [PART…]` redraws those of the gallery and the lessons instead, and needs no display.
"""

import gc
import os
import random
import sys
import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from balaf_gui.lessons.lesson import Lesson, lessons
from balaf_gui.recordings.journal import save
from balaf_gui.scenario.gallery import blank
from balaf_gui.ui.data.dialog import ImportDialog
from balaf_gui.ui.shell.window import Window
from balaf_gui.ui.teaching.classroom.dialog import ClassDialog
from tests import thumbnails
from tests.helpers import built, from_gallery
from tests.person import Person

IMAGES = Path(__file__).parent.parent / "docs" / "images"


def until(condition):
    QTest.qWait(300)
    while not condition():
        QApplication.processEvents()
        time.sleep(0.01)
    QTest.qWait(400)


def settle(shown):
    until(lambda: not (shown.player.is_busy or shown.player.is_playing or shown.player.tasks))
    until(lambda: not (shown.player.snapshot and shown.player.snapshot.canvas.remark))
    return shown


def window(shown, _):
    shown.player.seek(50)
    return settle(shown)


def funnel(shown, _):
    shown.editor.open(from_gallery("05"))
    settle(shown).centre.truth.setChecked(True)
    shown.player.seek(1000, beyond_the_end=True)
    return settle(shown)


def lesson(shown, _):
    shown.app.lessons.begin(Lesson.open(lessons()[1]), 6)
    shown.view.change(presenting=True)
    settle(shown).showNormal()
    shown.resize(1280, 720)
    settle(shown).app.lessons.forward()
    return settle(shown)


def sweep(shown, _):
    shown.editor.open(from_gallery("05"))
    settle(shown).setup.oracle.form.parts["beta"].explore.click()
    until(lambda: shown.app.explorer.live_exploration.is_over)
    return shown


def digits(shown, _):
    shown.editor.open(from_gallery("09"))
    settle(shown).player.seek(60)
    shown.view.change(enlarged="abstention.0")
    return settle(shown).centre.stage


def answering(shown, _):
    shown.editor.open(from_gallery("16"))
    person = Person(built(shown.editor.document.scenario))
    for _ in range(29):
        label = person.truth()
        person.answer(label)
        QTest.keyClick(settle(shown), "0" if label is None else str(label + 1))
    return settle(shown)


def importing(shown, folder):
    luck, lines = random.Random(0), ["id,picked,weight,colour,note,fruit"]
    for row in range(1, 61):
        colour, note = luck.choice(["red", "green"]), luck.choice(["firm", "soft", "rather sour"])
        cells = f"2026-09-{1 + row // 3:02},{luck.gauss(170, 25):.1f},{colour},{note} in row {row}"
        lines.append(f"{row},{cells},{luck.choice(['apple', 'pear'])}")
    (table := folder / "orchard.csv").write_text("\n".join(lines))
    dialog = ImportDialog(blank(), table, shown)
    dialog.show()
    until(lambda: dialog.preview.changes)
    return dialog


def classroom(shown, folder):
    document, week = from_gallery("16"), folder / "week-3"
    week.mkdir()
    for number in range(1, 25):
        luck, person = random.Random(number), Person(built(document.scenario), document=document)
        for turn in range(luck.choice([25, 40, 40, 40])):
            label = person.truth()
            guesses = luck.random() < (0.35 if label is None else 0.04)
            person.answer(luck.randrange(2) if guesses else label, luck.uniform(2, 8))
            if turn == 20 + number % 12 and number % 3 == 0 and person.labelling.tray:
                group = person.labelling.tray[0]
                name = person.data.groups[person.data.pool.groups[group[0]]]
                person.relabel(name, dict.fromkeys(group, luck.randrange(2)))
        save(person.recording, week / f"student-{number:02}.balaf")
    dialog = ClassDialog(week, [], shown)
    dialog.resize(1360, 820)
    dialog.show()
    until(lambda: dialog.classroom is not None)
    return dialog


def main(names):
    if names[:1] == ["thumbnails"]:
        thumbnails.redraw(names[1:])
        return
    _app = QApplication([])
    gc.disable()
    for stage in (window, funnel, lesson, sweep, digits, answering, importing, classroom):
        if names and stage.__name__ not in names:
            continue
        with tempfile.TemporaryDirectory() as folder:
            os.environ["BALAF_ANSWERS_DIR"] = os.environ["BALAF_CACHE_DIR"] = folder
            settings = QSettings(f"{folder}/settings.ini", QSettings.Format.IniFormat)
            shown = Window(from_gallery("01"), settings)
            shown.resize(1440, 840)
            shown.show()
            shown.activateWindow()
            stage(settle(shown), Path(folder)).grab().save(str(IMAGES / f"{stage.__name__}.png"))
            shown.files.may_discard = lambda: True
            shown.close()


if __name__ == "__main__":
    main(sys.argv[1:])
