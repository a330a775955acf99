"""`balaf render`."""

import sys
from pathlib import Path

from balaf_gui.cli.terminal import TerminalProgress, scenario_parser
from balaf_gui.core.errors import BalafError


def render(words: list[str]) -> int:
    """Draw the stage, one plot or the whole run into a file, with no display."""
    parser = scenario_parser("render", render.__doc__)
    parser.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="PICTURE",
        help="the ending picks .png, .svg, .pdf, .gif, .mp4, or .csv for the curves",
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
    given = parser.parse_args(words)

    from balaf_gui.core.system import advice, missing_libraries

    if missing := missing_libraries(window=False):
        raise BalafError(advice(missing))
    from balaf_gui.ui.slides import render as rendering

    options = rendering.RenderOptions(
        given.set, given.step, given.plot, given.learner, given.size, given.truth, given.dark
    )._replace(layout=given.layout, columns=given.columns, spread=given.spread)
    with TerminalProgress() as progress:
        notes = rendering.render(given.file, given.out, options, progress)
    for note in notes:
        print(f"balaf: note: {note}", file=sys.stderr)
    return 0
