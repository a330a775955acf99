"""The window. The only layer that uses Qt."""

import PySide6.QtWidgets  # noqa: F401 (pyqtgraph binds to the Qt that was imported before it)
