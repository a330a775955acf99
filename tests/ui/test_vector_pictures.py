"""A browser must draw an SVG as we draw the PNG. Qt's own viewer ignores clips."""

import io

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import binary_dilation

from balaf_gui.cli import main
from balaf_gui.scenario.gallery import gallery
from tests.room.test_page import browser  # noqa: F401 (a fixture)


def grey(picture):
    return np.asarray(Image.open(picture).convert("L"))


@pytest.mark.slow
@pytest.mark.parametrize("number", ["01", "05", "39"])
def test_a_browser_shows_every_part_of_an_svg(qapp, browser, tmp_path, number):  # noqa: F811
    scenario = next(path for path in gallery() if path.name.startswith(number))
    for name in ("stage.svg", "stage.png"):
        words = "--step", "30", "--size", "1280x720", "--truth", "--out", str(tmp_path / name)
        assert not main(["render", str(scenario), *words])
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.goto((tmp_path / "stage.svg").as_uri())
    ours, theirs = grey(tmp_path / "stage.png"), grey(io.BytesIO(page.screenshot()))
    page.close()
    for one, other in ((ours, theirs), (theirs, ours)):  # Its fonts differ a little.
        assert ((one < 140) & ~binary_dilation(other < 190, np.ones((7, 15)))).sum() < 50
