import csv
import json
import os
import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor, ImageSequence
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QComboBox, QFileDialog, QLineEdit

from balaf_gui.app.view import Page
from balaf_gui.cli import main
from balaf_gui.ui.stage.slides import animation
from balaf_gui.ui.widgets import theme
from tests.helpers import from_gallery

SVG = "{http://www.w3.org/2000/svg}"
MOONS, LINE = (str(from_gallery(prefix).path) for prefix in ("01", "05"))
SMALL = ("--size", "700x460")


@pytest.fixture
def render(qapp, tmp_path):
    def rendered(name, *options, file=MOONS, status=0):
        path = tmp_path / name
        assert main(["render", str(file), "--out", str(path), *options]) == status
        return path

    yield rendered
    theme.apply(theme.LIGHT)


@pytest.fixture
def save(monkeypatch, tmp_path):
    """Runs a command of the window, and answers its file dialog."""

    def saved(command, name):
        path = tmp_path / name
        monkeypatch.setattr(QFileDialog, "exec", lambda dialog: 1)
        monkeypatch.setattr(QFileDialog, "selectedFiles", lambda dialog: [str(path)])
        command()
        return path

    return saved


def words(path):
    return [text.text for text in ElementTree.parse(path).iter(f"{SVG}text")]


def rgb(picture):
    return np.asarray(picture.convert("RGB")).astype(int)


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


@pytest.mark.slow
def test_the_command_needs_no_display(tmp_path):
    bare = {k: v for k, v in os.environ.items() if "DISPLAY" not in k and k != "QT_QPA_PLATFORM"}
    command = ["render", LINE, "--out", tmp_path / "a.PNG", "--plot", "funnel", "--dark"]
    done = subprocess.run([sys.executable, "-m", "balaf_gui", *command], env=bare)
    picture = Image.open(tmp_path / "a.PNG")
    assert (done.returncode, picture.format, picture.size) == (0, "PNG", (1920, 1080))
    assert picture.getpixel((1919, 1079)) == ImageColor.getrgb(theme.DARK.paper)


def test_an_svg_has_its_titles_and_legends_as_text_and_only_colour_fields_as_images(render):
    title = 'title="<b>Q&A</b> \\u0007"'
    path = render("a.svg", "--step", "12", "--truth", "--set", title)
    expected = {"Query 12", "What it believes", "“I don't know” (⊥)", "true boundary", "Gibbs"}
    assert expected | {"100%", "r̃(x)", "AUAC", "<b>Q&A</b> "} <= set(words(path))
    assert (
        len([*ElementTree.parse(path).iter(f"{SVG}image")]) == 3 + 3
    )  # Each map has a colour bar.


def test_nothing_in_an_svg_is_clipped_to_the_hatching_before_it(render):
    root = ElementTree.parse(render("a.svg", "--step", "12", "--plot", "belief")).getroot()
    clip_of = {
        text.text: group.get("clip-path")
        for group in root.iterfind(".//*[@clip-path]")
        for text in group.iter(f"{SVG}text")
    }
    outlines = {f"url(#{clip.get('id')})": clip[0].get("d") for clip in root.iter(f"{SVG}clipPath")}
    assert outlines[clip_of["its boundary"]] == outlines[clip_of["last query"]]


def test_a_pdf_is_one_page_of_that_size_with_fonts_and_no_bitmap_of_a_curve(render):
    content = render("a.pdf", "--step", "5", "--plot", "accuracy", "--size", "800x400").read_bytes()
    (box,) = re.findall(rb"/MediaBox \[(.*?)\]", content)
    assert [*map(float, box.split())] == [0, 0, 600, 300]
    assert b"/FontFile" in content
    assert b"/Subtype /Image" not in content


@pytest.mark.parametrize("name", ["gibbs", "Gibbs", "1"])
def test_one_plot_of_one_learner(render, name):
    found = words(render("a.svg", "--step", "5", "--plot", "wasted", "--learner", name))
    assert {"Gibbs", "Wasted queries (⊥), query by query"} <= set(found)
    assert not {"BALAF average", "What it believes"} & set(found)


def test_a_line_of_two_alphabets_is_one_text_and_a_late_step_is_noted(render, capsys):
    found = words(render("a.svg", "--step", "9999", file=LINE))
    assert any(line.endswith("≤ ε = 0.05") for line in found)
    assert "the run ends at query" in capsys.readouterr().err


def test_a_gif_has_each_query_and_ends_on_the_last_picture(render):
    options = ("--set", "budget=4", *SMALL)
    gif, last = Image.open(render("a.gif", *options)), rgb(Image.open(render("a.png", *options)))
    frames = [rgb(frame) for frame in ImageSequence.Iterator(gif)]
    errors = [np.abs(frame - last)[42:].mean() for frame in frames]
    assert (len(frames), gif.info["loop"], np.argmin(errors)) == (5, 0, 4)
    assert errors[-1] < 2
    assert frames[-1][0, 0].tolist() == [255] * 3


@pytest.mark.slow
def test_an_mp4_of_an_odd_size_ends_on_the_last_picture(render):
    av = pytest.importorskip("av")
    options = ("--set", "budget=2", "--size", "351x231")
    with av.open(render("a.mp4", *options)) as video:
        first, *_, final = (rgb(frame.to_image()) for frame in video.decode(video=0))
    last = rgb(Image.open(render("a.png", *options)))
    assert final.shape == (232, 352, 3)
    assert np.abs(final[:-1, :-1] - last).mean() < 3 < np.abs(first[:-1, :-1] - last).mean()


def test_the_curves_of_a_recording_agree_with_balaf_run(render, tmp_path, capsys):
    main(["run", LINE, "--json", "--out", str(tmp_path / "run.balaf")])
    runs = json.loads(capsys.readouterr().out)["runs"]
    table = rows(render("a.csv", file=tmp_path / "run.balaf"))
    for run in runs:
        _, *own = (row for row in table if row["learner"] == run["learner"])
        events = [(event["item"], event["answer"] or "⊥") for event in run["events"]]
        assert [(int(row["item"]), row["answer"]) for row in own] == events
        ends = [float(own[-1][name]) for name in ("query", "wasted", "epiphanies", "accuracy")]
        assert ends == [run[name] for name in ("queries", "abstentions", "epiphanies", "accuracy")]


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.jpg", (), ".mp4 or .csv"),
        ("a.png", ("--plot", "beleif"), 'Did you mean "belief"'),
        ("a.png", ("--plot", "funnel"), "one feature"),
        ("a.png", ("--learner", "gibs"), 'Did you mean "gibbs"'),
        ("a.png", ("--size", "big"), "1920x1080"),
        ("a.gif", ("--size", "5000x900"), "from 100 to 4096"),
        ("a.png", ("--step", "-1"), "0 or more"),
        ("a.png", ("--set", "budget=-1"), "budget"),
        ("a.mp4", (), "pip install"),
    ],
)
def test_bad_input_is_named_and_the_old_file_stays(
    render, tmp_path, capsys, monkeypatch, name, options, cause
):
    monkeypatch.setitem(sys.modules, "av", None)
    (tmp_path / name).write_text("old")
    assert render(name, *options, status=2).read_text() == "old"
    assert cause in capsys.readouterr().err


@pytest.mark.slow
def test_the_window_saves_and_copies_what_is_shown(show, save, render):
    app = show()
    slides = app.window.slides
    app.player.seek(7)
    app.window.view.change(enlarged="score.1")
    app.settle()
    saved = Image.open(save(slides.save_picture, "a.png"))
    same = render("b.png", "--step", "7", "--plot", "score", "--learner", "gibbs")
    assert np.array_equal(rgb(saved), rgb(Image.open(same)))
    slides.copy_picture()
    assert np.array_equal(rgb(Image.fromqimage(QApplication.clipboard().image())), rgb(saved))
    QApplication.clipboard().clear()
    app.window.view.change(enlarged="accuracy")
    assert "AUAC" in words(save(slides.save_picture, "a.svg"))
    save(slides.save_picture, "missing/a.pdf")
    assert "could not be saved" in app.window.centre.alert.text.text()


@pytest.mark.slow
def test_the_window_saves_the_whole_run(show, save):
    app = show(from_gallery("01").with_settings(["budget=3"]))
    gif = save(app.window.slides.save_animation, "a.gif")
    app.settle()
    assert (Image.open(gif).n_frames, app.player.query) == (4, 0)
    assert str(gif) in app.window.centre.news.text.text()


def test_a_name_with_no_ending_gets_that_of_the_chosen_kind(show, qtbot, monkeypatch, tmp_path):
    def answer(dialog):
        dialog.open()
        qtbot.keyClick(dialog.findChild(QComboBox, "fileTypeCombo"), Qt.Key.Key_End)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(tmp_path / "figure"))
        return 1

    monkeypatch.setattr(QFileDialog, "exec", answer)
    show().window.slides.save_picture()
    assert (tmp_path / "figure.pdf").read_bytes().startswith(b"%PDF")


def test_an_animation_leaves_out_the_learners_that_are_hidden(show, save, monkeypatch):
    app, listed = show(from_gallery("01").with_settings(["budget=1"])), []

    def note(session, view, draw, path, progress):
        listed.append(session.snapshot(view, progress).listed)

    monkeypatch.setattr(animation, "save_animation", note)
    app.player.put_on_stage(1, hide_others=True)
    app.settle()
    save(app.window.slides.save_animation, "a.gif")
    app.settle()
    assert listed == [(1,)]


@pytest.mark.parametrize("closing", [False, True])
@pytest.mark.quick_cases("True")
def test_an_animation_shows_progress_and_can_be_abandoned(show, save, tmp_path, closing):
    app, old = show(), tmp_path / "out" / "a.gif"
    busy = app.window.centre.busy
    old.parent.mkdir()
    old.write_text("old")
    save(app.window.slides.save_animation, "out/a.gif")
    app.qtbot.waitUntil(lambda: busy.isVisible() and "a.gif" in busy.text.text(), timeout=30_000)
    if closing:
        app.window.close()
    else:
        busy.cancel.click()
        app.player.step(1)
        assert app.settle().query == 1
    assert [path.read_text() for path in old.parent.iterdir()] == ["old"]


def test_on_the_sweep_page_the_figure_is_saved(show, save):
    axes = 'sweep={trials=2, axes={"oracle.beta"=[0.5, 1.0]}}'
    app = show(from_gallery("05").with_settings([axes]))
    centre, slides = app.window.centre, app.window.slides
    app.window.view.change(page=Page.SWEEP)
    assert not save(slides.save_picture, "a.svg").exists()
    assert "the first seeds are running" in centre.alert.text.text()
    app.qtbot.waitUntil(lambda: centre.sweep.view.summary is not None, timeout=60_000)
    assert {app.scenario.title, "EPICAL", "0.5"} <= set(words(save(slides.save_picture, "a.svg")))


def test_a_heat_map_is_saved_with_the_learner_that_it_shows(show, save):
    grid = 'sweep={trials=2, plot="heat-map", axes={"oracle.beta"=[0.5, 1.0], budget=[3, 4]}}'
    app = show(from_gallery("05").with_settings([grid]))
    app.window.app.explorer.show(learner=0)
    view = app.window.centre.sweep.view
    app.qtbot.waitUntil(lambda: view.summary is not None, timeout=60_000)
    assert "Queries of EPICAL" in words(save(app.window.slides.save_picture, "a.svg"))


def test_another_page_is_saved_as_it_is_laid_out(show, save):
    app = show("20")
    app.window.view.change(page=Page.TREES)
    app.settle()
    assert {app.scenario.title, "Worst case"} <= set(
        words(save(app.window.slides.save_picture, "a.svg"))
    )


def test_the_next_save_starts_where_the_last_one_went(show, save, tmp_path, monkeypatch):
    files, starts = show().window.files, []
    (tmp_path / "talk").mkdir()
    save(lambda: files.choose("Save", ".png"), "talk/one.png")
    monkeypatch.setattr(QFileDialog, "exec", lambda d: starts.append(d.directory().absolutePath()))
    files.choose("Save", ".png")
    assert starts == [(tmp_path / "talk").as_posix()]
