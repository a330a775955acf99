import argparse

from balaf_gui.cli.terminal import TerminalProgress


def fetch(words: list[str]) -> int:
    """Download a dataset or a pretrained encoder, and install the packages that it needs."""
    from balaf_gui.scenario.downloads import NAMES, download_named

    parser = argparse.ArgumentParser("balaf fetch", description=fetch.__doc__)
    parser.add_argument("name", help=f"{', '.join(NAMES)}, or another encoder's name")
    download = download_named(parser.parse_args(words).name)
    with TerminalProgress() as progress:
        download.fetch(progress)
    print(*download.paths(), sep="\n")
    return 0
