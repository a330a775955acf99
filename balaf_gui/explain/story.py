"""The debrief in words: a person's epiphanies, what the wait for them cost, and their times."""

from collections.abc import Iterable

from balaf_gui.core.words import counted, isolated
from balaf_gui.explain.debrief import Debrief
from balaf_gui.explain.narration import wrong_rulings

_MAX_NAMED = 3


def headline(debrief: Debrief) -> str:
    """Sum it up. A hidden rule is revealed after an epiphany, or at the end."""
    labelling, data = debrief.snapshot.labelling, debrief.snapshot.canvas.data
    if not (labelling and debrief.answers):
        return ""
    words = f"You didn't know {debrief.abstentions} of {counted(debrief.answers, 'item')}"
    if count := debrief.epiphanies:
        words += f", and had {count} epiphan{'y' if count == 1 else 'ies'}"
    words += f".{wrong_rulings(debrief.snapshot)}"
    is_revealed = data.raw.solution and (debrief.moments or labelling.question is None)
    return f"{words} {data.raw.solution}" if is_revealed else words


def story(debrief: Debrief) -> list[str]:
    if not (debrief.snapshot.labelling and debrief.answers):
        return []
    told = ["You never said “I don't know”, so the learner had nothing to wait for."]
    if debrief.abstentions:
        told = [_change(debrief), _wait(debrief)]
    pairs = zip(debrief.seconds, ("give a class", "say “I don't know”"), strict=True)
    times = _listed(f"{time:.1f} s to {deed}" for time, deed in pairs if time is not None)
    words = f"You took a median of {times}."
    if (to_label := debrief.seconds[0]) and (to_skip := debrief.seconds[1]):
        words += f" So your price of ⊥ is {to_skip / to_label:.2g}, where a label costs 1."
    return [*told, words]


def _change(debrief: Debrief) -> str:
    data, moments = debrief.snapshot.canvas.data, debrief.moments
    if not moments:
        words = "You ruled on no group, so the learner heard no more of what you skipped."
        unruled = " Until you rule on a borderline group, it is scored as a coin toss."
        return words + unruled * bool(data.borderline)
    named = [f"after query {each.query} (“{isolated(each.name)}”)" for each in moments[:_MAX_NAMED]]
    if len(moments) > _MAX_NAMED:
        named.append(counted(len(moments) - _MAX_NAMED, "more time"))
    scoring = " Borderline items are now scored by your rulings." if data.borderline else ""
    return f"You had an epiphany {_listed(named)}.{scoring}"


def _wait(debrief: Debrief) -> str:
    beta, queries = debrief.beta, len(debrief.frame.queries)
    assert beta is not None
    model = "In the epiphany paper a group's wait averages 1/β queries"
    if not (debrief.moments and beta.value):
        return (
            f"The wait has cost {counted(debrief.abstentions, 'answer')} so far. {model}, and "
            f"your 1/β is probably above {1 / beta.high:.1f}."
        )
    waits = [each.wait for each in debrief.moments]
    words = f"The wait cost {sum(waits)} of {queries} queries"
    if 1 < len(waits) <= _MAX_NAMED:
        words += f" ({' + '.join(map(str, waits))})"
    if left := int(debrief.frame.wasted[-1]):
        words += f", and {left} more never got a ruling"
    return (
        f"{words}. {model}: yours took {sum(waits) / len(waits):.1f}, and with all your ⊥ counted, "
        f"1/β is {1 / beta.value:.1f} (95%: {1 / beta.high:.1f} to {1 / beta.low:.0f})."
    )


def _listed(parts: Iterable[str]) -> str:
    *most, last = [*parts] or [""]
    return f"{', '.join(most)} and {last}" if most else last
