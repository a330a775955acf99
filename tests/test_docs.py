import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from balaf_gui.cli import main
from balaf_gui.core.spec import parameters
from balaf_gui.datasets import DATASETS, DOWNLOADS
from balaf_gui.learners import LEARNERS
from balaf_gui.lessons.lesson import Lesson
from balaf_gui.lessons.reference import reference
from balaf_gui.models import MODELS
from balaf_gui.oracles import ORACLES
from balaf_gui.oracles.shapes import REGIONS
from balaf_gui.scenario.document import Document
from balaf_gui.scenario.edits import format_values
from tests.helpers import built

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_reference_is_what_the_schema_gives():
    assert (ROOT / "docs" / "reference.md").read_text(encoding="utf-8") == reference()


@pytest.mark.parametrize("catalogue", [DATASETS, ORACLES, REGIONS, LEARNERS, MODELS])
def test_each_key_of_a_kind_is_described_under_it_or_one_link_away(catalogue):
    found = re.findall(r"^### ([\w-]+)\n(.*?)(?=^#)", reference(), re.MULTILINE | re.DOTALL)
    sections = dict(found)
    assert len(sections) == len(found), "Two kinds of one name would share an anchor."
    for kind, spec in catalogue.items():
        for key, parameter in parameters(spec).items():
            link = re.search(rf"Shared keys:.*?`{key}`.*?\(see \[(.+?)\]", sections[kind])
            entry = rf"^- \*\*{key}\*\* \(.+\): {re.escape(parameter.help)}$"
            section = sections[link[1] if link else kind]
            assert not parameter.help or re.search(entry, section, re.MULTILINE), (kind, key)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_readme_leads_to_every_page():
    linked = set(re.findall(r"\(docs/([\w-]+\.md)", PAGES[0].read_text(encoding="utf-8")))
    assert linked == {page.name for page in PAGES[1:]}


@pytest.mark.slow
def test_the_researchers_example_gives_its_figure_and_its_table(tmp_path):
    page = (ROOT / "docs" / "researcher.md").read_text(encoding="utf-8")
    (script,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    (tmp_path / "example.py").write_text(script, encoding="utf-8")
    own = os.environ | {"PYTHONPATH": str(ROOT)}
    subprocess.run([sys.executable, "example.py"], cwd=tmp_path, env=own, check=True)
    assert (tmp_path / "shy" / "figure.pdf").read_bytes().startswith(b"%PDF")
    assert "svm" in (tmp_path / "shy" / "table.tex").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_scenarios_build(page):
    text = page.read_text(encoding="utf-8")
    for target in re.findall(r"\]\((?!https:)([^)#]+)", text):
        assert (page.parent / target).exists(), target
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#([^)]+)", text):
        assert anchor in anchors(page.parent / target if target else page), (target, anchor)
    for example in re.findall(r"```toml\n(format = .*?)```", text, re.DOTALL):
        if "[[scenes]]" in example:
            assert Lesson.parse(example, page).documents
        else:
            assert built(Document.parse(example).scenario).learners


COMMANDS = sorted(
    {
        command
        for page in PAGES
        for command in re.findall(
            r"(?:^|`)(?:balaf|python3 launch.py) ((?:run|sweep|render) scenarios/[^`#\n]+)",
            page.read_text(encoding="utf-8").replace("\\\n", ""),
            re.MULTILINE,
        )
    }
)


@pytest.mark.parametrize("command", COMMANDS)
def test_the_manuals_commands_run(command, tmp_path, monkeypatch, needs_download, qapp):
    """Sweeps and animations are cut short."""
    words = shlex.split(command)
    document = Document.open(ROOT / words[1])
    for kind in DOWNLOADS:  # A sweep's presets may name one too.
        if f'kind = "{kind}"' in document.text:
            needs_download(kind)
    words[1] = str(document.path)
    if words[0] == "sweep":
        words += ["--jobs", "1", "--set", "sweep.trials=1", "--set", "budget=5"]
        first = {path: values[:1] for path, values in document.scenario.sweep.axes.items()}
        words += ["--set", f"sweep.axes={format_values([first])}"]
    elif words[0] == "render":
        words += ["--step", "3"]
        (tmp_path / words[words.index("--out") + 1]).parent.mkdir(parents=True, exist_ok=True)
    monkeypatch.chdir(tmp_path)
    assert main(words) == 0
    assert words[0] == "run" or any(tmp_path.iterdir())
