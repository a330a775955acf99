"""What the learner thinks of one person, from their own answers alone."""

import numpy as np

from balaf_gui.app.room.cards import PhoneCards, Screen
from balaf_gui.core.events import ABSTAIN
from balaf_gui.core.words import counted
from balaf_gui.engine.room import RoomRun
from balaf_gui.explain.frames import fit_display_rates
from balaf_gui.scenario.build import Experiment


def verdict(experiment: Experiment, run: RoomRun, name: str, cards: PhoneCards) -> Screen:
    own, learner = run.answered.get(name, []), run.learner
    if not own:
        return {"message": "There is nothing left to ask."}
    if learner.has_rates:
        rates = learner.rates(learner.pool, name)
    else:
        kernel = experiment.scenario.model.rate_kernel(learner.pool)
        rates = fit_display_rates(kernel, run.data, own).probabilities(learner.pool)[:, 1]
    skipped = [query.item for query in own if query.reply is ABSTAIN]
    known = [query.item for query in own if query.reply is not ABSTAIN]
    who = "The learner" if learner.has_rates else "This learner takes no notice of that. BALAF"
    screen: Screen = {
        "kind": "verdict",
        "question": "What the learner thinks of you",
        "message": f"You answered {counted(len(own), 'card')}, and said “I don't know” to "
        f"{len(skipped) or 'none'}. {who} expects a label from you for "
        f"{1 - rates.mean():.0%} of all the items. That is not a score: a guess is a label too, "
        "and it misleads the learner where “I don't know” would have helped.",
    }
    if cards.map:
        marks = [(query.item, query.reply) for query in own]
        shades = np.round(rates[cards.map.sample], 2).tolist()
        return screen | {"map": cards.map.showing((), marks) | {"rates": shades}}
    shown = []
    for items, pick, words in (
        (known, min, "surest that you would label"),
        (skipped, max, "least sure that you would label"),
    ):
        if items:
            item = pick(items, key=lambda each: float(rates[each]))
            caption = f"It is {words} items like this one: {1 - rates[item]:.0%}"
            shown.append(cards.item(item) | {"caption": caption})
    return screen | {"items": shown}
