"""Label a folder of 600 posts in four classes with 40 answers, and then make a spot check.

    BALAF_DATA_DIR=… python -m tests.benchmarks.own_posts [SEEDS [GROUP GROUP GROUP GROUP]]

Each seed draws its own posts from 20 Newsgroups, with no headers but the subject.
"""

import asyncio
import os
import sys
import tarfile
import tempfile
from pathlib import Path

import numpy as np

from balaf_gui.app.application import Application
from balaf_gui.recordings.recorder import Recorder
from balaf_gui.scenario.gallery import blank
from balaf_gui.scenario.starters import with_folder

GROUPS = ("comp.graphics", "rec.sport.baseball", "sci.space", "talk.politics.mideast")


def read_posts(groups):
    posts = {group: [] for group in groups}
    with tarfile.open(Path(os.environ["BALAF_DATA_DIR"]) / "20news-bydate.tar.gz") as archive:
        for member in archive:
            part, group, *_ = *member.name.split("/"), ""
            if member.isfile() and part.endswith("train") and group in posts:
                head, _, body = (
                    archive.extractfile(member).read().decode("latin-1").partition("\n\n")
                )
                subject = next(line for line in head.splitlines() if line.startswith("Subject:"))
                posts[group].append(f"{subject.removeprefix('Subject: ')}\n\n{body}")
    return posts


def make_folder(posts, folder, seed):
    """Return the scenario that dropping the folder gives, and each file's true class."""
    random, truth = np.random.default_rng(seed), {}
    names = iter(random.permutation(600))
    for label, group in enumerate(posts):
        for index in random.choice(len(posts[group]), 150, replace=False):
            truth[name := f"{next(names):03}.txt"] = label
            (folder / name).write_text(posts[group][index], encoding="utf-8")
    changes = [(("dataset", "classes"), list(posts)), (("seed",), seed)]
    return blank().edited(with_folder(blank(), folder)).edited(changes), truth


async def walk(document, truth):
    """Return the accuracy on the posts that have no answer, and what the spot check said."""
    app = Application(document, Recorder(), asyncio.get_running_loop())

    async def settle():
        while app.player.is_busy or app.player.tasks:
            await asyncio.sleep(0.002)

    await settle()
    data = app.player.data
    labels = np.array([truth[data.source(item)] for item in range(len(data.pool))])
    for _ in range(40):
        app.labelling.answer(int(labels[app.labelling.shown.item]))
        await settle()
    app.labelling.begin_check()
    await settle()
    while (card := app.labelling.shown) and card.event == "check":
        app.labelling.answer(int(labels[card.item]))
        await settle()
    state, picture = app.labelling.labelling, app.player.snapshot.frames[0].picture
    is_right = picture.at_items.belief.scores.argmax(axis=1) == labels[picture.items]
    app.close()
    return is_right[~np.isin(picture.items, list(state.replay.answers))].mean(), state.spot_checks[
        0
    ]


def main(seeds, groups):
    posts, results = read_posts(groups), []
    for seed in range(seeds):
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as answers:
            os.environ["BALAF_ANSWERS_DIR"] = answers
            accuracy, check = asyncio.run(walk(*make_folder(posts, Path(folder), seed)))
        results.append(accuracy)
        print(f"seed {seed}: {accuracy:.1%} on the rest. The window: {check.verdict}", flush=True)
    print(f"mean {np.mean(results):.1%}, from {min(results):.1%} to {max(results):.1%}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10, sys.argv[2:] or GROUPS)
