"""An installed BALAF has its scenarios, lessons, fonts and icons, and its window draws a query."""

import sys
import time
from pathlib import Path

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication

from balaf_gui.core.files import shipped
from balaf_gui.lessons.lesson import Lesson, lessons
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.gallery import gallery
from balaf_gui.ui.shell.start import open_window

assert shipped("resources").is_relative_to(Path(sys.prefix).resolve())
assert len(gallery()) >= 10
assert len([Lesson.open(path) for path in lessons()]) >= 6
app = QApplication([])
window = open_window(Document.open(gallery()[0]))
window.player.step(1)
deadline = time.monotonic() + 60
while window.player.is_busy and time.monotonic() < deadline:
    app.processEvents()
window.grab()
assert window.player.snapshot.query == 1
assert "Inter" in QFontDatabase.applicationFontFamilies(1)
assert window.centre.alert.isHidden()
window.close()
print("The installed window works.")
