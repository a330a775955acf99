"""People's recordings are read as a crowd, for the recorded oracle. The files are only read."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from balaf_gui.core.answers import Answers, CrowdAnswers
from balaf_gui.core.data import Dataset
from balaf_gui.core.errors import BalafError, listed
from balaf_gui.core.events import ABSTAIN, Reply
from balaf_gui.core.files import files_in
from balaf_gui.core.progress import pulse, silent
from balaf_gui.core.words import counted, distinct
from balaf_gui.recordings import file
from balaf_gui.recordings.fingerprint import fingerprint
from balaf_gui.recordings.recording import Recording, recorded_data


def read_recordings(path: Path, data: Dataset) -> tuple[CrowdAnswers, list[str]]:
    """Return the answers that stand, with notices. A student is named after their file."""
    found = [each for each in files_in(path) if each.suffix.lower() == file.SUFFIX]
    if path.is_dir() and not found:
        raise BalafError(f"holds no recording, which is a {file.SUFFIX} file.", file=path)
    people: list[tuple[str, Answers]] = []
    notices, unused = [], 0
    for each in found or [path]:
        pulse("Reading the recordings")
        try:
            answers, outside, own_notices = _answers(file.read(each)[0], data)
        except BalafError as error:
            if not found:
                error.file = error.file or each
                raise
            notices.append(f"{each.name} is left out: {error.cause}")
            continue
        stem = each.relative_to(path).with_suffix("").as_posix() if found else each.stem
        people += [((name or stem)[-190:], own) for name, own in answers.items()]
        notices += [f"{each.name}: {notice}" for notice in own_notices]
        unused += outside
    if unused:
        notices.append(f"Not used: {counted(unused, 'answer')} about items outside the pool.")
    names = distinct([name for name, _ in people])
    return {name: own for name, (_, own) in zip(names, people, strict=True)}, notices


def _answers(recording: Recording, data: Dataset) -> tuple[CrowdAnswers, int, Sequence[str]]:
    """Return each person's answers by this data's numbers, and count those that have none."""
    document = recording.document
    scenario = document.scenario
    if not (scenario.oracle.is_human and recording.answers):
        raise BalafError("it holds no answers of a person.")
    theirs = data
    if recording.setup.fingerprint != fingerprint(data):
        theirs = data.cache.get(
            recording.setup.fingerprint,
            lambda: recorded_data(recording, scenario, document.folder, silent, data.cache),
        )
    answers: dict[str, Answers] = {}
    outside, replay = 0, recording.replay(theirs)
    for name, own in replay.people.items():
        answers[name], numbers = Answers(), _same_items(own.standing, theirs, data)
        for item, reply in own.standing.items():
            if (here := numbers.get(item)) is None or here >= len(data.pool):
                outside += 1
            else:
                reply = _translated(reply, theirs.classes, data.classes)
                answers[name].queries[here] = own.queries[item]._replace(item=here, reply=reply)
    return answers, outside, replay.notices


def _translated(reply: Reply, theirs: Sequence[str], classes: Sequence[str]) -> Reply:
    if reply is ABSTAIN:
        return reply
    if theirs[reply] not in classes:
        raise BalafError(f'its answer "{theirs[reply]}" is none of the classes {listed(classes)}.')
    return classes.index(theirs[reply])


def _same_items(items: Iterable[int], theirs: Dataset, data: Dataset) -> dict[int, int | None]:
    if theirs is data:
        return {item: item for item in items}
    if theirs.identity and data.identity:
        keys = {theirs.key(item): item for item in items}
        found = data.items_at(data.identity.find(keys, theirs.identity.columns))
        return {item: found.get(key) for key, item in keys.items()}
    pool = range(len(data.pool))
    numbers = data.cache.get("items by content", lambda: {_content(data, i): i for i in pool})
    return {item: numbers.get(_content(theirs, item)) for item in items}


def _content(data: Dataset, item: int) -> object:
    """Identify an item by what a person saw of it, since another seed gives it another number."""
    card = data.card(item)
    picture = b"" if card.image is None else card.image.tobytes()
    place = data.position(item)
    own = card.text, card.cells, None if place is None else place.tolist()
    return hashlib.sha256(repr(own).encode() + picture).digest()
