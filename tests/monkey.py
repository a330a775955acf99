"""A seeded user who does anything at any moment, in the real window."""

import faulthandler
import gc
import logging
import random
import shutil
import sys
import threading
import time
import traceback
import weakref
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, QPointF, QSettings, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QInputDialog,
    QLineEdit,
    QMessageBox,
    QSlider,
    QWidget,
)

from balaf_gui.core.errors import BalafError
from balaf_gui.explain import tsne
from balaf_gui.explain.layout import SavedLayout
from balaf_gui.lessons.lesson import lessons
from balaf_gui.room.server import RoomServer
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.gallery import gallery
from balaf_gui.ui.charts.figure_view import FigureView
from balaf_gui.ui.shell.memory import tidy
from balaf_gui.ui.shell.window import Window
from balaf_gui.ui.widgets.loop import later
from tests.helpers import pictures
from tests.phones import Phone
from tests.ui.plotted import wheel

Key, Left = Qt.Key, Qt.MouseButton.LeftButton
KEYS = [
    *[Key.Key_Space, Key.Key_Right, Key.Key_PageDown, Key.Key_1, Key.Key_2, Key.Key_0] * 3,
    *(Key.Key_Left, Key.Key_PageUp, Key.Key_Home, Key.Key_End, Key.Key_Backspace),
    *(Key.Key_Escape, Key.Key_Tab, Key.Key_Up, Key.Key_Down, Key.Key_L, Key.Key_W),
    Key.Key_Return,
]
WORDS = ("", "0", "3", "0.3", "0,5", "-1", "40", "1e999", "A, B", "<b>x</b>", "=1+1", "⊥")
GUESSES = (None, None, 3, 0.5, [0.3, 0.6], "<b>x</b>")
HANG = 120
"""Seconds."""


class Monkey:
    def __init__(self, seed, folder, *, is_quick):
        """A quick one keeps off downloaded data, sweeps and animations."""
        self.random, self.folder, self.is_quick = random.Random(seed), folder, is_quick
        self.faults, self.done = [], Counter()
        self.scenarios = [
            path for path in gallery() if not (is_quick and path.name[:2] in ("10", "15"))
        ]
        rows = (f"{n % 7},{n % 5},{'ab'[n % 7 > 3]}\n" for n in range(40))
        (folder / "table.csv").write_text("x,y,label\n" + "".join(rows))
        votes = (
            f"{n},{n % 7},{n % 5},p{k},{'ab?'[2 if (n + k) % 6 == 0 else (n % 7 > 3) ^ (k == 3)]}\n"
            for n in range(40)
            for k in range(4)
        )
        (folder / "crowd.csv").write_text("item,x,y,labeller,answer\n" + "".join(votes))
        texts = (f"n{n},{['rain', 'sun', 'wind', 'snow'][n % 4]} on day {n}\n" for n in range(30))
        (folder / "texts.csv").write_text("id,text\n" + "".join(texts))
        homework = shutil.copytree(Path(__file__).parent / "formats/homework-2", folder / "class")
        self.own = [*sorted(folder.glob("*.csv")), pictures(folder / "pictures"), homework]
        self.own += [homework / "lesson.toml", Path(shutil.make_archive(homework, "zip", homework))]
        self.shunned = ["Download", "Quit", "Browse", "Choose a test"]
        self.shunned += [
            "Explore",
            "sweep",
            "folder and run",
            "What does",
            "Animation",
            "MNIST",
            "Newsg",
        ] * is_quick
        self._phones, self._is_leaving = [], False
        self._timer = QTimer(interval=5)
        self._timer.timeout.connect(self._deal_with_a_dialog)

    def __enter__(self):
        self._hook, sys.excepthook = sys.excepthook, lambda _, error, __: self._note(error)
        self._thread_hook = threading.excepthook
        threading.excepthook = lambda fault: self._note(fault.exc_value)
        self._log = logging.Handler(logging.ERROR)
        self._log.emit = lambda record: self.faults.append(self._log.format(record))
        logging.root.addHandler(self._log)
        self._tsne, tsne.embed = tsne.embed, lambda vectors, check: vectors[:, :2]  # It is slow.
        # Those stand-ins must not get into the cache, where a later window would find them.
        self._write, SavedLayout.write = SavedLayout.write, lambda *_: None
        gc.disable()
        self._timer.start()
        self._open()
        return self

    def __exit__(self, *_):
        self._close()
        self._timer.stop()
        faulthandler.cancel_dump_traceback_later()
        sys.excepthook, threading.excepthook = self._hook, self._thread_hook
        logging.root.removeHandler(self._log)
        tsne.embed, SavedLayout.write = self._tsne, self._write
        gc.enable()

    def action(self):
        weights = {
            self.key: 30, self.command: 14, self.control: 24, self.drag: 9, self.undo: 5,
            self.wait: 8, self.settle: 4, self.switch: 2, self.cancel: 1.5, self.lesson: 1,
            self.own_file: 1.2, self.resize: 0.5, self.close_while_busy: 0.3, self.phone: 4,
            self.other_window: 5,
        }  # fmt: skip
        (action,) = self.random.choices(list(weights), list(weights.values()))
        self.do(action)

    def do(self, action):
        faulthandler.dump_traceback_later(HANG, exit=True, file=sys.__stderr__)
        self.done[action.__name__] += 1
        try:
            action()
        except Exception as error:  # A long run goes on, to find the other faults too.
            self._note(error)
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if self.done.total() % 50 == 0:
            tidy()

    def key(self):
        self.window.activateWindow()
        QTest.keyClick(self.window.focusWidget() or self.window, self.random.choice(KEYS))

    def command(self):
        action = self.window.commands[self.random.choice(sorted(self.window.commands))]
        if self._may(action.text()):
            action.trigger()

    def undo(self):
        self.window.commands[self.random.choice(["edit.undo", "edit.undo", "edit.redo"])].trigger()

    def control(self, within=None):
        kinds = QAbstractButton, QComboBox, QSlider, QAbstractSpinBox, QLineEdit
        shown = (within or self.window).findChildren(QWidget)
        shown = [w for w in shown if isinstance(w, kinds) and w.isVisible() and w.isEnabled()]
        widget, pick = shown and self.random.choice(shown), self.random.randint
        if isinstance(widget, QComboBox) and widget.count():
            entry = widget.model().index(index := pick(0, widget.count() - 1), 0)
            if entry.flags() & Qt.ItemFlag.ItemIsEnabled and self._may(widget.itemText(index)):
                widget.setCurrentIndex(index)
                widget.activated.emit(index)
        elif isinstance(widget, QSlider):
            widget.setValue(pick(widget.minimum(), widget.maximum()))
        elif isinstance(widget, QAbstractSpinBox):
            widget.stepBy(pick(-4, 4))
        elif isinstance(widget, QLineEdit):
            widget.selectAll()
            widget.insert(self.random.choice(WORDS))
            widget.editingFinished.emit()
        elif isinstance(widget, QAbstractButton) and self._may(widget.text() + widget.toolTip()):
            if menu := getattr(widget, "menu", lambda: None)():
                menu.aboutToShow.emit()
                for entry in self.random.sample(menu.actions(), min(len(menu.actions()), 1)):
                    entry.trigger()
            else:
                widget.click()

    def drag(self):
        """It takes the stage, or any of our widgets that heeds the mouse."""
        ours = (w for w in self.window.findChildren(QWidget) if "mousePressEvent" in vars(type(w)))
        places = [view.viewport() for view in self.window.findChildren(FigureView)]
        places += [w for w in ours if type(w).__module__.startswith("balaf_gui")]
        if shown := [each for each in places if each.isVisible() and not each.size().isEmpty()]:
            widget, pick = self.random.choice(shown), self.random.randint
            points = [QPoint(pick(1, widget.width()), pick(1, widget.height())) for _ in range(3)]
            wheel(widget, QPointF(points[0]), self.random.choice([0, 0, 3, -3]))
            QTest.mousePress(widget, Left, pos=points[0])
            QTest.mouseMove(widget, points[1])
            QTest.mouseRelease(widget, Left, pos=points[2])

    def other_window(self):
        """These are the lobby, the notes, the overview, the class view and their like."""
        if shown := [each for each in self.window.findChildren(QDialog) if each.isVisible()]:
            dialog = self.random.choice(shown)
            dialog.close() if self.random.random() < 0.2 else self.control(dialog)

    def phone(self):
        """A few phones answer anything, if the room is open. Each may be refused, and none lost."""
        if listener := self.window.app.room.listener:
            with ThreadPoolExecutor(1) as pool:
                done = pool.submit(self._tap, listener.addresses[0], self.random.random())
                self._until(done.done)
            self.faults += [f"a phone got {status}" for status in done.result() if status >= 500]

    def _tap(self, url, seed):
        luck, statuses = random.Random(seed), []
        self._phones = [each for each in self._phones if each.url == url][-4:]
        try:
            if not self._phones or luck.random() < 0.2:
                self._phones.append(phone := Phone(url))
                joining = {"name": luck.choice(WORDS), "key": luck.choice("abcdefgh") * 20}
                status, reply = phone.request("join", joining)
                phone.token = reply.get("token")
                statuses.append(status)
            for phone in self._phones:
                status, screen = phone.request("card")
                statuses.append(status)
                if screen.get("last") and luck.random() < 0.2:
                    statuses.append(phone.request("undo", {"card": screen["last"]["card"]})[0])
                elif screen.get("card"):
                    answer = luck.choice([*(screen.get("classes") or ()) * 5, *GUESSES])
                    statuses.append(phone.answer(answer, screen["card"]))
        except (ConnectionError, HTTPException):  # A click in a dialog has closed the room.
            assert self.window.app.room.listener is None
        return statuses

    def wait(self):
        until = time.monotonic() + self.random.uniform(0, 0.06)
        self._until(lambda: time.monotonic() > until)

    def settle(self):
        """Long work is cancelled, as a person would. The worker must then be free again."""
        player, until = self.window.player, time.monotonic() + 3
        self._until(lambda: not (player.is_busy or player.tasks) or time.monotonic() > until)
        if player.is_busy or player.tasks:
            self._is_leaving = True  # Staying would start the same long work again.
            self.switch()
            self._is_leaving = False
            player.cancel()
            player.retry()
            self._until(lambda: not player.is_busy)

    def switch(self):
        self.window.files.open(self.random.choice(self.scenarios))

    def lesson(self):
        offered = [lessons()[0], lessons()[-1]] if self.is_quick else lessons()
        self.window.files.open(self.random.choice(offered))

    def own_file(self):
        saved = sorted(path for path in self.folder.glob("saved*") if path.suffix != ".csv")
        self.window.files.open(self.random.choice(self.own + saved))

    def cancel(self):
        self.window.player.cancel()
        self.window.app.explorer.sweep.stop()

    def resize(self):
        self.window.resize(self.random.randint(800, 1900), self.random.randint(520, 1100))

    def close_while_busy(self):
        self.window.player.seek(self.window.player.horizon)
        closed = weakref.ref(self.window.app)
        self._close()
        self._open()
        gc.collect()
        self.faults += ["a closed window was not freed"] * (closed() is not None)

    def _may(self, words):
        return not any(each in words for each in self.shunned)

    def _until(self, condition):
        while not condition():
            QApplication.processEvents()
            time.sleep(0.001)

    def _note(self, error):
        """Bad input is to be told in place, so it is a fault too if it escapes as an exception."""
        self.faults.append("".join(traceback.format_exception(error)))

    def _shown(self, error):
        if error is not None and not isinstance(error, BalafError):
            self._note(error)

    def _open(self):
        settings = QSettings(str(self.folder / "settings.ini"), QSettings.Format.IniFormat)
        self.window = window = Window(Document.open(self.random.choice(self.scenarios)), settings)
        window.app.room.serve = lambda room: RoomServer(room, "127.0.0.1", 0)
        window.player.drawn.connect(lambda: self._shown(window.player.problem))
        for failed in (window.player.failed, window.files.failed):
            failed.connect(self._shown)
        window.resize(1280, 720)
        window.show()

    def _close(self):
        self.window.files.may_discard = lambda: True
        self.window.close()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        self.faults += [f"{t.name} leaked" for t in threading.enumerate() if "balaf" in t.name]

    def _deal_with_a_dialog(self):
        if dialog := QApplication.activeModalWidget():
            later(dialog, lambda: self._answer(dialog))  # It may open another.

    def _answer(self, dialog):
        if dialog is not QApplication.activeModalWidget():
            return
        chance = 0 if self._is_leaving else self.random.random()
        if isinstance(dialog, QMessageBox):
            lose = dialog.button(QMessageBox.StandardButton.Discard)
            (lose if lose and chance < 0.7 else self.random.choice(dialog.buttons())).click()
        elif isinstance(dialog, QFileDialog):
            if dialog.defaultSuffix() and chance < 0.7:
                name = f"saved{self.done.total()}.{dialog.defaultSuffix()}"
                dialog.findChild(QLineEdit, "fileNameEdit").setText(str(self.folder / name))
                dialog.accept()
            else:
                dialog.reject()
        elif isinstance(dialog, QInputDialog):
            dialog.setTextValue(self.random.choice(WORDS))
            dialog.accept()
        elif hasattr(dialog, "file") and dialog.file.text() != str(self.folder / "saved.toml"):
            dialog.file.setText(str(self.folder / "saved.toml"))
            dialog.file.setEnabled(False)
        elif chance < 0.03:
            dialog.reject()
        elif isinstance(dialog, QDialog) and chance < 0.5:
            self.control(dialog)
