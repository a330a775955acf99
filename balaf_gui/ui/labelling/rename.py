"""The questions with which a class is renamed, or merged into another."""

from collections.abc import Sequence

from PySide6.QtWidgets import QInputDialog, QWidget

from balaf_gui.core.errors import BalafError

_TITLE = "Rename or merge a class"


def ask_renaming(classes: Sequence[str], parent: QWidget) -> tuple[str, str] | None:
    """Return the old name and the new one, unless the user cancels."""
    old, is_chosen = QInputDialog.getItem(parent, _TITLE, "Which class?", classes, editable=False)
    words = "Its new name, or another class's name to merge the two.\nEvery answer is kept."
    new = QInputDialog.getText(parent, _TITLE, words, text=old)[0].strip() if is_chosen else ""
    if {old, new} == {*classes}:
        raise BalafError("at least two classes must remain.")
    return (old, new[:80]) if new and new != old else None
