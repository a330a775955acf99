import weakref

import pytest
from PySide6.QtCore import QEvent, QObject

from balaf_gui.ui.widgets.loop import QtLoop


@pytest.mark.parametrize("has_run", [True, False])
def test_a_callback_is_freed_once_it_has_run_or_its_owner_is_deleted(qapp, has_run):
    owner, calls = QObject(), []

    def callback():
        calls.append(True)

    QtLoop(owner).call_later(0, callback)
    kept = weakref.ref(callback)
    del callback
    if has_run:
        qapp.processEvents()
    else:
        owner.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    qapp.processEvents()
    assert kept() is None
    assert calls == [True] * has_run
