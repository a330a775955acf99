import argparse
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from balaf_gui.app.room.room import Listener, Room


def room(words: list[str]) -> int:
    """Serve a human scenario to phones, with no window. Each person gets cards of their own."""
    parser = argparse.ArgumentParser("balaf room", description=room.__doc__)
    parser.add_argument("file", type=Path, metavar="FILE", help="a scenario or a room's recording")
    parser.add_argument(
        "--host", metavar="H", help="the address to listen on; all of this computer's if left out"
    )
    parser.add_argument("--port", type=int, metavar="P", help="0 picks a free one")
    parser.add_argument(
        "--record",
        type=Path,
        metavar="OUT.balaf",
        help="where the answers are kept; a file that exists is continued, with its people",
    )
    options = parser.parse_args(words)
    if options.port is not None and not 0 <= options.port <= 65535:
        parser.error("--port must be from 0 to 65535")

    from balaf_gui.room.console import serve

    serve(options.file, options.record, options.host, options.port)
    return 0


def listen(opened: "Room") -> "Listener":
    """Start the web server for a window's room. Nothing of it is imported before."""
    from balaf_gui.room.server import RoomServer

    return RoomServer(opened, one_network=True)
