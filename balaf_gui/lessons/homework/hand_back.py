"""What goes back to a class: a table for each gradebook, and feedback for each student."""

from collections import Counter
from html import escape
from pathlib import Path

from balaf_gui.core.files import write_csv
from balaf_gui.core.words import counted, distinct
from balaf_gui.lessons.homework.mark_sheet import MarkSheet, file_stem, write_with_folder
from balaf_gui.lessons.homework.marking import MarkedStudent, task_shown

_CANVAS = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")
_HEAD = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<style>body { font: 1rem/1.5 system-ui; max-width: 42rem; margin: 1rem auto; padding: 0 1rem }
blockquote { white-space: pre-wrap; overflow-wrap: anywhere }</style>"""


def hand_back(sheet: MarkSheet, folder: Path) -> list[str]:
    """Use each student's latest hand-in. Return a note for each who is not in both tables."""
    students = sheet.latest
    stems = (file_stem(f"{each.name} {each.student_id}").lower() or "unnamed" for each in students)
    pages = [folder / "feedback" / f"{stem}.html" for stem in distinct([*stems])]
    for path in (folder / "moodle.csv", folder / "canvas.csv", *pages):
        sheet.check_output(path)
    claims = Counter(each.student_id.casefold() for each in students)
    moodle, canvas, notes = [], [("Points Possible", "", "", "", "", str(sheet.out_of))], []
    for student, page in zip(students, pages, strict=True):
        write_with_folder(page, _feedback(sheet, student).encode(errors="replace"))
        name, total, own = student.name, f"{sheet.total(student):g}", student.student_id
        if left := sheet.unmarked(student):
            notes.append(f"{name} is in no gradebook yet: {counted(left, 'answer')} left to mark.")
            continue
        if not own or claims[own.casefold()] > 1:
            tables = "moodle.csv" if student.canvas_id else "either gradebook"
            cause = f"another student also gave the ID {own}" if own else "they gave no ID"
            notes.append(f"{name} is not in {tables}: {cause}.")
            own = ""
        number, address = ("", own) if "@" in own else (own, "")
        if own:
            moodle.append((name, number, address, total))
        if student.canvas_id:  # Canvas's own ID is safer than one that a student typed.
            canvas.append((name, student.canvas_id, "", "", "", total))
        elif own:
            canvas.append((name, "", number, address, "", total))
    title = sheet.lesson.title
    write_csv(folder / "moodle.csv", ("Full name", "ID number", "Email address", title), moodle)
    write_csv(folder / "canvas.csv", (*_CANVAS, title), canvas)
    return notes


def _feedback(sheet: MarkSheet, student: MarkedStudent) -> str:
    """It has no solutions, since others may still hand in, and no remarks, which name others."""
    title, rest = escape(sheet.lesson.title), " so far" * bool(sheet.unmarked(student))
    parts = [
        f"{_HEAD}<title>{title}</title><main><h1>{title}</h1>",
        f"<p><bdi>{escape(student.name)}</bdi>: {sheet.total(student):g} of {sheet.out_of}{rest}",
    ]
    for index, exercise in sheet.exercises.items():
        marks, answer = sheet.marks(student, index), student.marks[index].answer
        earned = "not marked yet" if marks is None else f"{marks:g} of {exercise.marks}"
        parts += [
            f"<h2>{escape(sheet.titles[index])}: {earned}</h2>",
            f"<p>{escape(task_shown(student.pairing.work[index]))}</p>",
            f'<blockquote dir="auto">{escape(answer) or "No answer"}</blockquote>',
        ]
    return "\n".join([*parts, "</main></html>"])
