"""A run's labels and predictions as a table."""

from pathlib import Path

from balaf_gui.core.data import Card
from balaf_gui.core.events import ABSTAIN
from balaf_gui.core.files import write_csv
from balaf_gui.explain.frames import points_of
from balaf_gui.explain.learners import layers_of
from balaf_gui.explain.session import Session


def describe(card: Card) -> str:
    """An item in one line."""
    cells = ", ".join(f"{name} {value}" for name, value in card.cells[:12])
    return " ".join(": ".join(filter(None, (card.title, card.text or cells))).split())[:300]


def save_labels(session: Session, learner: int, query: int, path: Path) -> None:
    """A row for each item: its reply if it was asked, and else what the model makes of it."""
    data = session.experiment.data
    history = session.histories[learner]
    query = min(query, len(history))
    replies = {each.item: each.reply for each in history.run.standing(query)}
    if query == len(history):  # With the answers that other learners got.
        replies = {**session.replay.answers, **replies}
    items = sorted({*range(len(data.pool)), *replies})
    belief = layers_of(history.learner_at(query), points_of(data, items)).belief
    rows = []
    for item, p, scores in zip(items, belief.probabilities, belief.scores, strict=True):
        reply, label = replies.get(item), int(scores.argmax())
        if reply is None or reply is ABSTAIN:
            chance = round(float(p[label]), 4) if belief.is_probability else ""
            cells = (
                "not asked" if reply is None else "did not know",
                "",
                data.classes[label],
                chance,
            )
        else:
            cells = ("labelled", data.classes[reply], "", "")
        rows.append((item, describe(data.card(item)), *cells))
    write_csv(path, ("item", "description", "status", "label", "prediction", "probability"), rows)
