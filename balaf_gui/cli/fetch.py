"""`balaf fetch`."""

import argparse

from balaf_gui.cli.terminal import TerminalProgress


def fetch(words: list[str]) -> int:
    """Download a dataset into BALAF_DATA_DIR, or else into the user's data folder."""
    from balaf_gui.datasets import DOWNLOADS

    parser = argparse.ArgumentParser("balaf fetch", description=fetch.__doc__)
    parser.add_argument("name", choices=DOWNLOADS)
    download = DOWNLOADS[parser.parse_args(words).name]
    with TerminalProgress() as progress:
        download.fetch(progress)
    print(*download.paths(), sep="\n")
    return 0
