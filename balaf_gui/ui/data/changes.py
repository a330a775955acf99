"""A table's keys are edited here, and turned into the changes that put it in a scenario."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from balaf_gui.core.data import NO_CLASS, Dataset
from balaf_gui.core.errors import BalafError, Place
from balaf_gui.core.files import beside
from balaf_gui.datasets.table import UserTable
from balaf_gui.datasets.tables.files import TableFiles
from balaf_gui.datasets.tables.names import EMPTY
from balaf_gui.datasets.tables.roles import FEATURES, OF_ANSWERS, SINGLE, Role
from balaf_gui.recordings.as_crowd import read_recordings
from balaf_gui.scenario.build import build
from balaf_gui.scenario.document import Document

_ONE_COLUMN = (*SINGLE, Role.ITEM, Role.LABELLER, Role.ANSWER)
_BUDGET, _CROWD_BUDGETS = 60, (200, 600)
_QUERIES_EACH = 6
"""With fewer queries for each labeller, nothing can be said of who is right."""


def starting_keys(document: Document, path: Path) -> dict[str, Any]:
    if has_table(document, path):
        return document.scenario.dataset.model_dump(mode="json", exclude_defaults=True)
    return {"path": document.name_for(path)}


def with_role(
    keys: Mapping[str, Any], roles: Mapping[str, Role], name: str, role: Role
) -> dict[str, Any]:
    """A role that only one column can have is taken from the column that had it."""
    keys = dict(keys)
    if Role.ANSWERS in (role, roles.get(name)):  # The two forms of a crowd exclude each other.
        wide = [each for each in roles if roles[each] == Role.ANSWERS]
        keys |= {Role.ANSWERS.value: wide, Role.LABELLER.value: None, Role.ANSWER.value: None}
    elif role in (Role.LABELLER, Role.ANSWER):
        keys[Role.ANSWERS.value] = None
    if features := keys.get("features"):
        wanted = dict.fromkeys([*features, name])
        keys["features"] = [each for each in wanted if each != name or role in FEATURES] or None
    for key in Role:
        if key not in _ONE_COLUMN:
            keys[key.value] = [each for each in keys.get(key) or () if each != name] or None
        elif keys.get(key) == name:
            keys[key.value] = None
    was_label = roles.get(name) == Role.LABEL
    if role == Role.LABEL and not was_label:
        keys |= {"unlabelled": None, "start_from_labels": None, "classes": None}
    elif was_label and role != Role.LABEL and not keys.get("unlabelled"):
        keys["classes"] = None
    elif was_label and role != Role.LABEL:
        keys["start_from_labels"] = None
    elif not keys.get("unlabelled") and role not in OF_ANSWERS:
        keys["label"] = next((each for each in roles if roles[each] == Role.LABEL), None)
    keys[role.value] = name if role in _ONE_COLUMN else [*(keys.get(role) or ()), name]
    return {key: value for key, value in keys.items() if value is not None}


def changes_for(document: Document, files: TableFiles, data: Dataset) -> list[tuple[Place, object]]:
    """If the table is already the scenario's, keep the title and whatever else still runs."""
    path = files.first.path
    dataset: list[tuple[Place, object]] = [(("dataset",), _dataset(files))]
    oracle: tuple[Place, object] = ("oracle",), _oracle(document, files, data)
    is_crowd = bool(data.crowd_answers) and not files.keys.unlabelled
    first = {"kind": "balaf-robust"} | ({"routing": "learned"} if is_crowd else {})
    fresh: list[tuple[Place, object]] = [
        oracle,
        (("learners",), [first] if files.keys.unlabelled else [first, {"kind": "gibbs"}]),
        (("model",), {"representation": "auto"}),
        *(((key,), None) for key in ("target", "sweep")),
    ]
    old = document.scenario.dataset
    if not (isinstance(old, UserTable) and has_table(document, path)):
        wanted = _QUERIES_EACH * len(data.crowd_answers or ())
        budget = int(np.clip(wanted, *_CROWD_BUDGETS)) if is_crowd else _BUDGET
        rest = {"title": path.stem.replace("_", " ")[:200], "description": None, "budget": budget}
        return [*dataset, *fresh, *(((key,), value) for key, value in rest.items())]
    sources: list[tuple[object, object]]
    sources = [(getattr(old, role), files.one(role)) for role in (Role.GROUP, Role.ABSTENTION)]
    sources.append((old.labeller_column or old.labeller_columns, is_crowd))
    has_new_source = any(new and not before for before, new in sources)
    for changes in ([dataset] if not has_new_source else []) + [[*dataset, oracle]]:
        with suppress(BalafError):
            files.request.progress("Checking the scenario", None)
            build(document.edited(changes).scenario, data, document.folder, read_recordings)
            return changes
    return [*dataset, *fresh]


def has_table(document: Document, path: Path) -> bool:
    dataset = document.scenario.dataset
    if not isinstance(dataset, UserTable) or not dataset.path:
        return False
    return os.path.realpath(beside(document.folder, dataset.path)) == os.path.realpath(path)


def _dataset(files: TableFiles) -> dict[str, object]:
    """Keep the user's choices, and what a new column or sheet must not change. Detect the rest."""
    keys = files.keys.model_dump(mode="json", exclude_defaults=True) | {
        "label": files.one(Role.LABEL),
        "features": files.having(*FEATURES),
        "sheet": files.first.layout.sheet,
    }
    if roles := files.table.roles:
        keys |= {role.value: name for name, role in roles.items()}
        keys[Role.ANSWERS] = [name for name in roles if roles[name] == Role.ANSWERS] or None
        keys["label"] = files.keys.label if files.keys.label not in roles else None
    return {"kind": UserTable.kind} | {
        key: keys[key] for key in UserTable.model_fields if keys.get(key) is not None
    }


def _oracle(document: Document, files: TableFiles, data: Dataset) -> dict[str, object]:
    if files.keys.unlabelled:
        return {"kind": "human"}
    if data.crowd_answers:
        return {"kind": "recorded"}
    if data.abstention is not None:
        return {"kind": "column"}
    if files.one(Role.GROUP) and (groups := [g for g in data.groups if g != EMPTY]):
        return {"kind": "epiphany", "regions": [{"kind": "group", "groups": [g]} for g in groups]}
    if document.scenario.oracle.is_human:
        return {"kind": "human"}
    return {"kind": "unrelated" if NO_CLASS in data.pool.labels else "perfect"}
