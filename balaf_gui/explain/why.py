"""Why a learner asked what it did: its formula with the numbers, and each phase in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from balaf_gui.core.arrays import Bools
from balaf_gui.core.events import ABSTAIN, Query
from balaf_gui.core.words import isolated
from balaf_gui.explain.arithmetic import Equation, number, work_out
from balaf_gui.explain.frames import Choice, Frame, Reading
from balaf_gui.explain.layers import Formula, Instruction, Layers, Phase, RateSource, Score
from balaf_gui.explain.narration import addressee, mention, sentence
from balaf_gui.explain.session import Snapshot

_TIE = 1e-12
_ANY_LEARNER = (
    Instruction(Phase.SCORE, "weigh the items"),
    Instruction(Phase.ASK, "choose an item x"),
    Instruction(Phase.REPLY, "y ← the oracle's reply to x"),
    Instruction(Phase.UPDATE, "learn from (x, y)"),
)


class WorkedScore(NamedTuple):
    """This is one item's score, with the equations that lead to it."""

    role: str
    item: int
    name: str
    reading: Reading
    equations: list[Equation]


@dataclass(frozen=True, eq=False)
class Explanation:
    number: int
    query: Query | None
    """The query is given only once its reply may be shown."""
    formula: Formula
    shared: list[Equation]
    cases: list[WorkedScore]
    verdict: str
    among: Layers
    """These are the same learner's values at the picture's items."""
    unasked: Bools
    """This marks the items that the learner could still choose."""
    pseudocode: list[tuple[Instruction, bool]]
    """Slow mode lists each line here, with whether it is highlighted."""


def explain(
    snapshot: Snapshot, learner: int, phase: Phase | None = None, pointed: int | None = None
) -> Explanation | None:
    """Explain the last query, or in slow mode the next. A learner off stage gives None.

    An item that is pointed at has the numbers that the maps show, and so competes for the next.
    """
    frame = snapshot.frames[learner]
    if (picture := frame.picture) is None:
        return None
    is_past = bool(frame.queries) and (phase in (None, Phase.UPDATE) or frame.upcoming is None)
    query = frame.queries[-1] if is_past else frame.upcoming if phase is Phase.REPLY else None
    among, choice, asked = picture.at_items, picture.next_choice, frame.queries
    if is_past and pointed is None:
        choice, asked = picture.last_choice, frame.queries[:-1]
        among = choice[0][1].layers
    if pointed is None:
        is_chosen = is_past or phase in (Phase.ASK, Phase.REPLY)
        entries = _entries(choice, "Chosen" if is_chosen else "Next", "Runner-up")
    else:
        rows = np.flatnonzero(picture.items == pointed)[:1].tolist()
        entries = [("This item", pointed, Reading(among, row)) for row in rows]
        entries += _entries(choice, "Next") if entries and not among.score.note else []
    readings = [reading for _, _, reading in entries]
    sheets = work_out(readings, snapshot.canvas.data.classes) if readings else []
    score = (readings[0].layers if readings else among).score
    formula = score.formula or _stand_in(score)
    if pointed is not None:  # Nobody can scroll while pointing, so less is said.
        formula = formula._replace(words="") if formula.written else formula
        sheets[1:] = [[sheet[-1]._replace(worked="")] for sheet in sheets[1:]]
    cases = []
    for (role, item, reading), sheet in zip(entries, sheets, strict=True):
        own = [equation for equation in sheet if not equation.is_shared]
        name = _named(snapshot, item, reading.layers.labeller)
        cases.append(WorkedScore(role, item, name, reading, own))
    lit = phase if query or phase is not Phase.UPDATE else None
    return Explanation(
        len(frame.queries) + (not is_past),
        query,
        formula,
        [equation for sheet in sheets[:1] for equation in sheet if equation.is_shared],
        cases,
        _verdict(cases) if pointed is None else _prospect(cases, frame),
        among,
        ~np.isin(picture.items, _closed(asked, among.labeller) if among.score.surface else []),
        [] if phase is None else _lit(score.pseudocode or _ANY_LEARNER, lit, query),
    )


def phase_sentence(snapshot: Snapshot, learner: int, phase: Phase) -> str:
    frame = snapshot.frames[learner]
    upcoming, choice = frame.upcoming, frame.picture and frame.picture.next_choice
    if phase is Phase.UPDATE or upcoming is None or not choice:
        if not frame.queries or frame.stop or not (change := _change(snapshot, frame)):
            return sentence(snapshot, learner)
        return f"Query {len(frame.queries):,}, update: {change}"
    score = choice[0][1].layers.score
    if phase is Phase.SCORE:
        words = f"it wants the {_end(score)} score."
        if score.note:
            is_lottery = not (score.formula and score.formula.asks_if)
            words = f"{score.note}." if is_lottery else "it tests each item that comes."
    elif phase is Phase.ASK:
        words = f"it asks {addressee(upcoming.labeller)}about {mention(snapshot, upcoming.item)}."
    elif upcoming.reply is ABSTAIN:
        words = f"{_says(upcoming)}“I don't know” (⊥)."
        words = "no label arrives (⊥)." if snapshot.scenario.oracle.loses_labels else words
        words += "" if upcoming.doubt is None else " The oracle has lost its epiphany."
    else:
        words = f"{_says(upcoming)}“{isolated(snapshot.canvas.data.classes[upcoming.reply])}”."
        who = isolated(upcoming.labeller) or "The oracle"
        words += "" if upcoming.epiphany is None else f" {who} has had an epiphany."
    return f"Query {len(frame.queries) + 1:,}, {phase.name.lower()}: {words}"


def _says(query: Query) -> str:
    return query.labeller and f"{isolated(query.labeller)} says "


def _named(snapshot: Snapshot, item: int, labeller: str) -> str:
    return (labeller and f"for {isolated(labeller)}: ") + mention(snapshot, item)


def _closed(queries: Sequence[Query], labeller: str) -> list[int]:
    """Return the items that have a label, or that this labeller has skipped."""
    return [q.item for q in queries if q.labeller == labeller or q.reply is not ABSTAIN]


def _entries(choice: Choice, *roles: str) -> list[tuple[str, int, Reading]]:
    return [(role, *entry) for role, entry in zip(roles, choice, strict=False)]


def _lit(
    lines: tuple[Instruction, ...], phase: Phase | None, query: Query | None
) -> list[tuple[Instruction, bool]]:
    is_label = query and query.reply is not ABSTAIN
    return [(line, line.phase is phase and line.if_label in (None, is_label)) for line in lines]


def _end(score: Score) -> str:
    return "largest" if score.most_wanted > score.least_wanted else "smallest"


def _stand_in(score: Score) -> Formula:
    if score.note:
        return Formula("", words=f"How it picks: {score.note}.")
    return Formula(score.symbol, words=f"This learner wants the {_end(score)} score.")


def _lead(cases: list[WorkedScore]) -> float:
    """Return how much more the learner wants the first item than the second."""
    first, second = (float(case.reading.layers.score.values[case.reading.row]) for case in cases)
    return first - second if _end(cases[0].reading.layers.score) == "largest" else second - first


def _verdict(cases: list[WorkedScore]) -> str:
    if len(cases) < 2:
        return ""
    lead = _lead(cases)
    if abs(lead) <= _TIE:
        return "A tie, so the score did not decide."
    if lead < 0 and cases[0].reading.layers.labeller:
        return "The score alone did not decide: this item was passed on to this labeller."
    if lead < 0:
        return "The score did not decide: this query came from elsewhere, such as a fork's parent."
    is_visible = cases[0].equations[-1].value != cases[1].equations[-1].value
    return "" if is_visible else f"It wins by only {number(lead, 1)}."


def _prospect(cases: list[WorkedScore], frame: Frame) -> str:
    if len(cases) < 2:
        return ""
    if cases[0].item in _closed(frame.queries, cases[0].reading.layers.labeller):
        return "This item has been asked already."
    return "This is the next query." if cases[0].item == cases[1].item else ""


def _change(snapshot: Snapshot, frame: Frame) -> str:
    """Say what the last reply did to the learner's numbers."""
    if frame.picture is None:
        return ""
    (before, row), after = frame.picture.last_choice[0][1], frame.picture.at_items
    reply, pairs = frame.queries[-1].reply, []
    if reply is not ABSTAIN and after.belief.is_probability:
        name = f"p({isolated(snapshot.canvas.data.classes[reply])}) there"
        pairs.append((name, *(each.belief.probabilities[row, reply] for each in (before, after))))
    if before.abstention and after.abstention and after.abstention.source is RateSource.LEARNED:
        whose = before.labeller and f"{isolated(before.labeller)}'s "
        now = frame.picture.rate_since if before.labeller else after.abstention.rate[row]
        pairs.append((f"{whose}r̃ there", before.abstention.rate[row], now))
    if before.disagreement.mass is not None:
        pairs.append(("the mass of D", before.disagreement.mass, after.disagreement.mass))
    if before.score.formula and (test := before.score.formula.asks_if):
        limits = [q for each in (before, after) for q in each.score.quantities if q.name == test[1]]
        if len(limits) == 2:
            pairs.append((limits[0].symbol, limits[0].at(row), limits[1].at(row)))
    shown = [(name, number(float(old)), number(float(new))) for name, old, new in pairs]
    changes = [
        f"{name} stays at {old}" if old == new else f"{name} goes from {old} to {new}"
        for name, old, new in shown
    ]
    if not changes:
        return ""
    return f"{'after ⊥' if reply is ABSTAIN else 'with the label'}, {' and '.join(changes)}."
