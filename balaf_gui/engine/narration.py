"""What just happened, in plain words."""

from balaf_gui.core.events import ABSTAIN
from balaf_gui.engine.canvas import Space
from balaf_gui.engine.session import Snapshot


def sentence(snapshot: Snapshot, learner: int) -> str:
    frame = snapshot.frames[learner]
    ending = f" Stopped: {frame.stop.reason}." if frame.stop else ""
    if not frame.queries:
        return ending.strip() or "Nothing asked yet. Press Space to play, or → for one query."
    query, count = frame.queries[-1], len(frame.queries)
    if query.reply is ABSTAIN:
        reply = "The oracle didn't know."
    else:
        reply = f"The oracle said “{snapshot.canvas.data.classes[query.reply]}”."
    if query.epiphany is not None:
        reply += f" Epiphany: it now knows {snapshot.region_names[query.epiphany]}."
    wasted = f"{frame.wasted[-1]:,} of {count:,} wasted."
    return f"Query {count:,}: asked about {_item(snapshot, query.item)}. {reply} {wasted}{ending}"


def _item(snapshot: Snapshot, item: int) -> str:
    canvas = snapshot.canvas
    x, y = canvas.position(item)
    if canvas.space is Space.LINE:
        return f"{canvas.data.axes[0]} = {x:.3g}"
    if canvas.data.is_generated:
        return f"({x:.2f}, {y:.2f})".replace("-", "−")
    card = canvas.data.card(item)
    if card.text:
        return f"“{card.title[:50].rstrip()}{'…' if len(card.title) > 50 else ''}”"
    return card.title[:1].lower() + card.title[1:]
