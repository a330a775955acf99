import argparse
from pathlib import Path

from balaf_gui.cli.terminal import TerminalProgress, note, scenario_parser
from balaf_gui.core.errors import BalafError
from balaf_gui.core.progress import Progress

_TOUR = Path("tour")


def render(words: list[str]) -> int:
    """Draw the stage, one plot or the whole run into a file, or make a handout or a web page.

    With `tour` for FILE, the web page is the tour.
    """
    parser = scenario_parser("render", render.__doc__)
    parser.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="PICTURE",
        help="the ending picks .png, .svg, .pdf, .gif, .mp4, .html, or .csv for the curves",
    )
    parser.add_argument("--step", type=int, metavar="N", help="up to this query (default: the end)")
    parser.add_argument(
        "--plot", metavar="NAME", help="only this plot, or several with commas: belief,accuracy"
    )
    parser.add_argument(
        "--learner",
        action="extend",
        nargs="+",
        default=[],
        metavar="NAME",
        help="only these learners, by name or by number from 0",
    )
    parser.add_argument(
        "--size", metavar="WxH", help="in pixels (default: 1920x1080, or 1280x720 if it moves)"
    )
    parser.add_argument("--truth", action="store_true", help="show the truth")
    parser.add_argument(
        "--spread",
        type=int,
        nargs="?",
        const=100,
        metavar="SEEDS",
        help="draw a band over this many seeds behind each curve (100 if no number follows)",
    )
    parser.add_argument("--dark", action="store_true", help="use the dark theme")
    placing = parser.add_mutually_exclusive_group()
    placing.add_argument(
        "--layout", choices=("tsne", "pca"), help="of more than two features (default: tsne)"
    )
    placing.add_argument(
        "--columns", nargs=2, default=(), metavar=("X", "Y"), help="place items by these columns"
    )
    parser.add_argument(
        "--answers",
        action=argparse.BooleanOptionalAction,
        help="if FILE is a lesson: with its answers and notes, or without (the default)",
    )
    given = parser.parse_args(words)

    from balaf_gui.core.system import require_libraries

    require_libraries()

    from balaf_gui.lessons.lesson import is_lesson

    with TerminalProgress() as progress:
        is_page = given.out.suffix.lower() == ".html" or given.file == _TOUR
        is_handout = is_page or is_lesson(given.file)
        notes = (_handout if is_handout else _picture)(given, progress)
    note(*notes)
    return 0


def _picture(given: argparse.Namespace, progress: Progress) -> list[str]:
    from balaf_gui.ui.stage.slides import render as rendering

    if given.answers is not None:
        flag = "--answers" if given.answers else "--no-answers"
        raise BalafError(f"{flag} is for a lesson, and this is none.", file=given.file)
    options = rendering.RenderOptions(
        given.set, given.step, given.plot, given.learner, given.size, given.truth, given.dark
    )._replace(layout=given.layout, columns=given.columns, spread=given.spread)
    return rendering.render(given.file, given.out, options, progress)


def _handout(given: argparse.Namespace, progress: Progress) -> list[str]:
    from balaf_gui.app.page_runs import as_lesson
    from balaf_gui.lessons.lesson import Lesson, is_lesson
    from balaf_gui.recordings.file import is_recording
    from balaf_gui.recordings.opening import load
    from balaf_gui.ui.charts.export import start_unseen
    from balaf_gui.ui.teaching.presenting.handout import run_handout

    has_scenes = given.file == _TOUR or is_lesson(given.file)
    allowed, cause = "answers", "a lesson: a handout is on white A4 pages"
    if given.out.suffix.lower() == ".html":
        allowed, cause = "" if has_scenes else "set", "a page: it holds no answers"
    for name, value in vars(given).items():
        is_given = value is not None and value is not False and value not in ([], ())
        if is_given and name not in ("file", "out", allowed):
            cause += ", and each scene of a lesson says what it shows."
            raise BalafError(f"--{name} has no meaning with {cause}", file=given.file)
    if has_scenes:
        lesson = None if given.file == _TOUR else Lesson.open(given.file)
    elif is_recording(given.file):
        raise BalafError("is a recording. A page needs a lesson or a scenario.", file=given.file)
    else:
        lesson = as_lesson(load(given.file, given.set, progress).document)
    frames, notes = run_handout(lesson, given.out, bool(given.answers), progress)
    start_unseen()
    for share in frames:
        progress("Drawing the frames", share)
    return [*notes]
