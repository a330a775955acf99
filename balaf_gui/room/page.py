"""The phone's page, put together so that it loads in one request."""

import base64
import hashlib

from balaf_gui.core.files import shipped


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


_HTML, _STYLE, _SCRIPT = (
    (shipped("resources") / "room" / f"phone.{ending}").read_text("utf-8")
    for ending in ("html", "css", "js")
)
_STYLED = _HTML.replace("<style></style>", f"<style>{_STYLE}</style>")
PAGE = _STYLED.replace("<script></script>", f"<script>{_SCRIPT}</script>")
WRONG_ADDRESS = _STYLED.partition("<body>")[0] + (
    "<body><main><h1>There is no room at this address</h1><p>Check each letter against the "
    "projector, or scan the QR code again. The address of an earlier lecture no longer works.</p>"
    "</main></body></html>"
)
POLICY = (
    f"default-src 'none'; script-src {_hash(_SCRIPT)}; style-src {_hash(_STYLE)}; "
    "img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'"
)
"""The Content-Security-Policy: only the page's script runs, and reaches only the room."""
