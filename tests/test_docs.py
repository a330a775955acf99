import re
from pathlib import Path

import pytest

from balaf_gui.lessons.reference import reference
from balaf_gui.scenario.document import Document
from tests.helpers import built

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_reference_is_what_the_schema_gives():
    assert (ROOT / "docs" / "reference.md").read_text(encoding="utf-8") == reference()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_scenarios_build(page):
    text = page.read_text(encoding="utf-8")
    for target in re.findall(r"\]\((?!https:)([^)#]+)", text):
        assert (page.parent / target).exists(), target
    for example in re.findall(r"```toml\n(format = .*?)```", text, re.DOTALL):
        assert built(Document.parse(example).scenario).learners
