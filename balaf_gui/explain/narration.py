from balaf_gui.core.events import ABSTAIN, Stopped
from balaf_gui.core.words import isolated
from balaf_gui.explain.canvas import Space
from balaf_gui.explain.session import Snapshot


def sentence(snapshot: Snapshot, learner: int) -> str:
    frame, by_hand = snapshot.frames[learner], snapshot.labelling is not None
    ending = f" Stopped: {frame.stop.reason}." if frame.stop else ""
    if frame.stop and frame.stop.kind is Stopped.WAITING:
        ending = f" Now {frame.stop.reason}."
    if not frame.queries:
        keys = "" if by_hand else " Press Space to play, or → for one query."
        if given := sum(map(len, frame.given.values())):
            keys = f" It starts from {given} given labels.{keys}"
        return ending.strip() or f"Nothing {'answered' if by_hand else 'asked'} yet.{keys}"
    query, count = frame.queries[-1], len(frame.queries)
    name = isolated(query.labeller)
    who = name or ("You" if by_hand else "The oracle")
    deed = f"asked {addressee(query.labeller)}about {mention(snapshot, query.item)}"
    if any((q.item, q.labeller) == (query.item, query.labeller) for q in frame.queries[:-1]):
        deed += " again"
    if query.shown:
        deed, reply = f"showed a screenful of {len(query.shown)} items", "No label was asked for."
    elif query.doubt is not None:
        lost = isolated(snapshot.region_names[query.doubt])
        reply = f"{who} has doubts. Epiphany lost: {name or 'it'} no longer knows {lost}."
    elif query.reply is ABSTAIN and snapshot.scenario.oracle.loses_labels:
        reply = "No label arrived."
    elif query.reply is ABSTAIN:
        reply = f"{who} didn't know."
    else:
        reply = f"{who} said “{isolated(snapshot.canvas.data.classes[query.reply])}”."
    for region, index in frame.epiphanies.items():
        if index == count - 1:
            known, knower = isolated(snapshot.region_names[region]), snapshot.owner_of(region)
            change = f"{isolated(knower) or 'it'} now knows {known}"
            reply += f" Epiphany: {f'you now know “{known}”' if by_hand else change}."
    reply += wrong_rulings(snapshot) if count - 1 in frame.epiphanies.values() else ""
    if (size := snapshot.scenario.batch_size) > 1 and frame.picture and frame.picture.batch:
        deed += f", in batch {(count - 1) // size + 1:,}"
    return f"Query {count:,}: {deed}. {reply} {waste(snapshot, learner)}.{ending}"


def waste(snapshot: Snapshot, learner: int) -> str:
    """Count the ⊥. One person's are counted as in their debrief: as given, before any epiphany."""
    frame, labelling = snapshot.frames[learner], snapshot.labelling
    if labelling is None or labelling.replay.is_room:
        return f"{frame.wasted[-1]:,} of {len(frame.queries):,} wasted"
    replies = [*labelling.replay.first_replies.values()]
    if snapshot.query < labelling.edge:
        replies = [query.reply for query in frame.queries]
    unknown = sum(reply is ABSTAIN for reply in replies)
    return f"{unknown:,} of {len(replies):,} were “I don't know” at first"


def wrong_rulings(snapshot: Snapshot) -> str:
    """In a game with a hidden rule, name the person's groups that break it."""
    data, labelling, words = snapshot.canvas.data, snapshot.labelling, ""
    for group in labelling.replay.groups if labelling and data.raw.solution else ():
        blocks = {item: data.block_of(item) for item in group.labels}
        wrong = sum(own.labels[k - own.first] != group.labels[k] for k, own in blocks.items())
        verdict = f" Your ruling on “{isolated(group.name)}” is wrong for {wrong} of {len(blocks)}."
        words += verdict if wrong else ""
    return words


def addressee(labeller: str) -> str:
    """Return a labeller's name and a space, or nothing for a sole labeller."""
    return labeller and f"{isolated(labeller)} "


def mention(snapshot: Snapshot, item: int) -> str:
    canvas = snapshot.canvas
    x, y = canvas.position(item)
    if canvas.space is Space.LINE:
        return f"{isolated(canvas.data.axes[0])} = {x:.3g}"
    if canvas.data.is_generated:
        return f"({x:.2f}, {y:.2f})".replace("-", "−")
    card = snapshot.card(item)
    if card.text:
        words = card.title or " ".join(card.text[:200].split())
        return f"“{isolated(words[:50].rstrip() + '…' * (len(words) > 50))}”"
    if card.title:
        return isolated(card.title[:1].lower() + card.title[1:])
    cells = ", ".join(f"{isolated(name)} {isolated(value)}" for name, value in card.cells[:2])
    return cells + (", …" if len(card.cells) > 2 else "") if cells else "a picture"
