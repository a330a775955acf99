"""The phone's page, put together so that it loads in one request."""

import base64
import hashlib
from typing import NamedTuple

from balaf_gui.core.files import shipped

_WRONG_ADDRESS = (
    "<body><main><h1>There is no room at this address</h1><p>Check each letter against the "
    "projector, or scan the QR code again. The address of an earlier lecture no longer works.</p>"
    "</main></body></html>"
)


class PhonePage(NamedTuple):
    html: str
    wrong_address: str
    policy: str
    """The Content-Security-Policy: only the page's script runs, and reaches only the room."""

    @classmethod
    def read(cls) -> "PhonePage":
        folder = shipped("resources") / "room"
        html, style, script = (
            (folder / f"phone.{ending}").read_text("utf-8") for ending in ("html", "css", "js")
        )
        html = html.replace("<style></style>", f"<style>{style}</style>")
        return cls(
            html.replace("<script></script>", f"<script>{script}</script>"),
            html.partition("<body>")[0] + _WRONG_ADDRESS,
            f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; "
            "img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
            "frame-ancestors 'none'",
        )


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
