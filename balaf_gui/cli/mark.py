import argparse
from pathlib import Path

from balaf_gui.cli.terminal import TerminalProgress, note
from balaf_gui.core.errors import BalafError
from balaf_gui.core.words import counted


def mark(words: list[str]) -> int:
    """Mark a folder or ZIP file of homework against your lesson."""
    parser = argparse.ArgumentParser("balaf mark", description=mark.__doc__)
    parser.add_argument("lesson", type=Path, metavar="LESSON", help="your copy, with the answers")
    parser.add_argument("folder", type=Path, nargs="?", metavar="FOLDER", help="or a ZIP file")
    parser.add_argument("--out", type=Path, metavar="OUT.csv", help="the table to write")
    parser.add_argument(
        "--hand-back",
        type=Path,
        metavar="DIR",
        help="write tables for Moodle and Canvas there, and feedback for each student",
    )
    parser.add_argument(
        "--students-copy",
        type=Path,
        metavar="OUT.toml",
        help="write the lesson without its answers, to hand out",
    )
    options = parser.parse_args(words)
    if options.folder is None and (options.out or options.hand_back or not options.students_copy):
        parser.error("name a FOLDER to mark")

    from balaf_gui.lessons.homework.folder import read_folder
    from balaf_gui.lessons.homework.hand_back import hand_back
    from balaf_gui.lessons.homework.mark_sheet import MarkSheet
    from balaf_gui.lessons.homework.marking import check_marking_copy
    from balaf_gui.lessons.homework.students_copy import save_students_copy
    from balaf_gui.lessons.lesson import Lesson

    check_marking_copy(lesson := Lesson.open(options.lesson))
    if options.students_copy:
        save_students_copy(lesson, options.students_copy)
    if options.folder is None:
        return 0
    with TerminalProgress() as progress:
        sheet = MarkSheet(lesson, read_folder(options.folder, progress), progress)
    for name, reason in sheet.left_out:
        note(_printable(f"{name}: {reason}"))
    if not sheet.students:
        raise BalafError("holds no homework for this lesson.", file=options.folder)
    if options.out:
        sheet.save_csv(options.out)
    if options.hand_back:
        note(*map(_printable, hand_back(sheet, options.hand_back)))
    for student in sheet.students:
        left = sheet.unmarked(student)
        rest = f", with {counted(left, 'answer')} left to mark" * bool(left)
        total = f"{student.name}: {sheet.total(student):g} of {sheet.out_of}{rest}."
        print(_printable(" ".join((total, *student.remarks))))
    return 0


def _printable(text: str) -> str:
    """A student's text must not steer the terminal."""
    return "".join(sign if sign.isprintable() else " " for sign in text)
