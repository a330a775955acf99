"""The debrief in words: where a person hesitated, when that changed, and what the wait cost."""

from collections.abc import Iterable

from balaf_gui.core.data import NO_CLASS, Dataset
from balaf_gui.core.events import ABSTAIN
from balaf_gui.core.words import counted, isolated
from balaf_gui.engine.replay import RuledGroup
from balaf_gui.explain.debrief import Debrief
from balaf_gui.explain.epiphanies import OwnEpiphany
from balaf_gui.explain.narration import mention, wrong_rulings
from balaf_gui.explain.predictors import strongest
from balaf_gui.explain.tray import piles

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
    told = [_hesitation(debrief)]
    if debrief.abstentions:
        told += [_change(debrief), _wait(debrief)]
    pairs = zip(debrief.seconds, ("give a class", "say “I don't know”"), strict=True)
    times = _listed(f"{time:.1f} s to {deed}" for time, deed in pairs if time is not None)
    words = f"You took a median of {times}."
    if (to_label := debrief.seconds[0]) and (to_skip := debrief.seconds[1]):
        words += f" So your price of ⊥ is {to_skip / to_label:.2g}, where a label costs 1."
    return [*told, words]


def effect(epiphany: OwnEpiphany, data: Dataset) -> str:
    """Say what one ruling did to the accuracy, and why."""
    before, after = epiphany.before, epiphany.after
    if not data.has_labels:
        return "With no true labels, its effect on the accuracy cannot be measured."
    words = f"Accuracy {_went(before.accuracy, after.accuracy)}"
    truths = [(block := data.block_of(i)).labels[i - block.first] for i in epiphany.labels]
    if data.borderline:
        clear, ruled = len(data.test), len(data.borderline)
        shares = (
            (each.accuracy * (clear + ruled) - each.clear_accuracy * clear) / ruled
            for each in (before, after)
        )
        words += (
            f". On borderline items, which are scored by your rulings, it {_went(*shares)}, and "
            f"on clear ones it {_went(before.clear_accuracy, after.clear_accuracy)}"
        )
    elif NO_CLASS in truths:
        words += ". Items with no true class are not tested, so a ruling on them earns nothing"
    words += "."
    pairs = zip(truths, epiphany.labels.values(), strict=True)
    if right := [truth == label for truth, label in pairs if truth != NO_CLASS]:
        words += f" You gave the true class to {sum(right)} of {len(right)} that have one."
    if after.clear_accuracy < before.clear_accuracy - 0.005:
        words += " A ruling also pulls the items that resemble the group towards its class."
    return words


def group_line(group: RuledGroup, classes: tuple[str, ...]) -> str:
    ruled = "it differs" if group.label is None else isolated(classes[group.label])
    return f"{isolated(group.name)}: {ruled} ({len(group.labels)})"


def _hesitation(debrief: Debrief) -> str:
    snapshot, data = debrief.snapshot, debrief.snapshot.canvas.data
    assert snapshot.labelling is not None
    replies = snapshot.labelling.replay.first_replies
    if not (skipped := [item for item, reply in replies.items() if reply is ABSTAIN]):
        return "You never said “I don't know”, so the learner had nothing to wait for."
    words = f"You hesitated on {len(skipped)} of {counted(len(replies), 'item')}"
    words += f", first at answer {list(replies).index(skipped[0]) + 1}"
    if len(pile := piles(data, dict.fromkeys(skipped))[0]) > 1:
        words += f", and {len(pile)} of them were alike"
        if snapshot.card(pile[0]).image is None:
            words += f", such as {mention(snapshot, pile[0])}"
    data = data.raw
    if debrief.weights is None or len(data.feature_names) != len(debrief.weights):
        return f"{words}."
    signs = strongest(data, debrief.weights, 0 if data.image_shape or data.axes else _MAX_NAMED)
    named = _listed(f"“{isolated(data.feature_names[index])}”" for index in signs)
    return f"{words}. Your ⊥ went with {named}." if signs else f"{words}."


def _change(debrief: Debrief) -> str:
    data, moments = debrief.snapshot.canvas.data, debrief.moments
    if not moments:
        words = "You ruled on no group, so the learner heard nothing more of those items."
        unruled = " Until you rule on a borderline group, it is scored as a coin toss."
        return words + unruled * bool(data.borderline)
    named = [f"after query {each.query} (“{isolated(each.name)}”)" for each in moments[:_MAX_NAMED]]
    if len(moments) > _MAX_NAMED:
        named.append(counted(len(moments) - _MAX_NAMED, "more time"))
    words = f"That changed {_listed(named)}."
    if not data.has_labels:
        return words
    points = round(100 * sum(each.after.accuracy - each.before.accuracy for each in moments))
    if not points:
        return f"{words} On the spot, deciding left the accuracy as it was."
    words += f" On the spot, deciding {'raised' if points > 0 else 'lowered'} the accuracy"
    words += f" by {counted(abs(points), 'point')}"
    if points < 0:
        return f"{words}, because your labels also pulled tested items that resemble them."
    return (
        f"{words}, with borderline items scored by your rulings."
        if data.borderline
        else f"{words}."
    )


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


def _went(before: float, after: float) -> str:
    was, now = f"{before:.0%}", f"{after:.0%}"
    return f"stayed at {now}" if was == now else f"went from {was} to {now}"


def _listed(parts: Iterable[str]) -> str:
    *most, last = [*parts] or [""]
    return f"{', '.join(most)} and {last}" if most else last
