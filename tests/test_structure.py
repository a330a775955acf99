"""Rules of the source that no linter checks."""

import ast
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import balaf_gui

ROOT = Path(balaf_gui.__file__).parent
MODULES = {
    ".".join(path.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(
        ".__init__"
    ): ast.parse(path.read_text("utf-8"))
    for path in ROOT.rglob("*.py")
}


def imported(tree):
    """Late imports and those for type checking count too."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            for alias in node.names:
                whole = f"{node.module}.{alias.name}"
                yield whole if whole in MODULES else node.module


def test_there_is_no_import_cycle():
    graph = {name: set(imported(tree)) & MODULES.keys() for name, tree in MODULES.items()}
    assert len(list(TopologicalSorter(graph).static_order())) == len(MODULES)


def test_no_two_classes_share_a_name():
    bodies = (node for tree in MODULES.values() for node in tree.body)
    names = Counter(node.name for node in bodies if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
