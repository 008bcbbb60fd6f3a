import re
from textwrap import dedent

import pytest

from chalkproof.book.checking import check_book
from chalkproof.render import figures, plot_style

FILES = {
    "derivations/plots.py": '''
        """Plots. Some words."""
        from functools import cache
        from pathlib import Path

        import numpy as np
        import shapes

        from chalkproof import *

        z = symbols("z")
        g = define("g", z, z**2, title="A parabola")
        SHIFT = 1
        rng = np.random.default_rng(0)

        @cache
        def height():
            return float((Path(__file__).parents[1] / "height.txt").read_text())

        def lifted(values):
            return values + SHIFT

        @figure(alt="A curve", slider=("a", [1, 2]))
        def curve(ax, a):
            """A caption."""
            zs = np.linspace(0, 1, 5)
            ax.plot(zs, a * shapes.Bend().apply(lifted(evaluate(g(z), {z: zs}))))

        @figure(alt="Noise")
        def noise(ax):
            ax.plot(rng.normal(size=3) + np.random.rand(3) + height())

        @figure(alt="More noise")
        def more_noise(ax):
            ax.plot(rng.normal(size=4) + height(), color="black")
    ''',
    "shapes/__init__.py": "from .bend import Bend",
    "shapes/bend.py": """
        class Bend:
            def apply(self, values, power=2):
                return values**power + 3
    """,
    "height.txt": "5",
}


@pytest.fixture
def root(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(dedent(text))
    return tmp_path


@pytest.fixture
def draw(root, monkeypatch):
    """Gives each figure's frames, and the names of those that had to be drawn."""
    frame = figures._frame

    def run():
        drawn = set()
        monkeypatch.setattr(figures, "_frame", lambda figure, *rest: drawn.add(figure.name) or frame(figure, *rest))
        found = figures.draw_figures(check_book(root))
        return {name.partition(".")[2]: drawing.frames for name, drawing in found.items()}, drawn

    return run


@pytest.mark.parametrize(
    ("file", "old", "new", "changed"),
    [
        ("derivations/plots.py", "Some words.", "Other words,\non two lines.", set()),
        ("derivations/plots.py", "A caption.", "Another caption.", set()),
        ("derivations/plots.py", "SHIFT = 1", "SHIFT = 2", {"curve"}),
        ("derivations/plots.py", "values + SHIFT", "values - SHIFT", {"curve"}),
        ("derivations/plots.py", "z**2", "z**3", {"curve"}),
        ("derivations/plots.py", "[1, 2]", "[1, 3]", {"curve"}),
        ("derivations/plots.py", "size=4", "size=5", {"more_noise"}),
        ("derivations/plots.py", "default_rng(0)", "default_rng(1)", {"noise", "more_noise"}),
        ("shapes/bend.py", "+ 3", "- 3", {"curve"}),
        ("shapes/bend.py", "power=2", "power=3", {"curve"}),
        ("height.txt", "5", "7", {"noise", "more_noise"}),
    ],
)
def test_an_edit_redraws_just_the_figures_that_it_changes(root, draw, edit, file, old, new, changed):
    before, _ = draw()
    edit(root / file, old, new)
    after, drawn = draw()
    assert {name for name in after if after[name] != before[name]} == changed == drawn


def test_a_figure_does_not_depend_on_which_others_were_drawn(root, draw, edit):
    before, _ = draw()
    edit(root / "derivations/plots.py", "size=4", "size=2 + len('ab')")
    assert draw() == (before, {"more_noise"})


def test_a_figure_that_finds_its_code_as_it_runs_is_always_drawn(root, draw, edit):
    edit(root / "derivations/plots.py", "+ SHIFT", "+ eval('SHIFT')")
    draw()
    assert draw()[1] == {"curve"}


@pytest.mark.parametrize("late", ["from .late import LIFT", "LIFT = __import__('shapes.late').late.LIFT"])
def test_an_import_in_a_body_is_followed(root, draw, edit, late):
    (root / "shapes/late.py").write_text("LIFT = 3")
    edit(root / "shapes/bend.py", "return values**power + 3", f"{late}; return values**power + LIFT")
    draw()
    before, _ = draw()
    assert not draw()[1]
    edit(root / "shapes/late.py", "3", "4")
    assert draw()[0]["curve"] != before["curve"]


def test_a_damaged_cache_is_drawn_again(root, draw):
    before, _ = draw()
    for file in (root / figures.CACHE).iterdir():
        file.write_bytes(file.read_bytes()[:100])
    assert draw() == (before, {"curve", "noise", "more_noise"})


def test_the_dark_drawing_shares_no_colour_with_the_light_one(draw):
    frames, _ = draw()
    light = frames["noise"][0] + frames["more_noise"][0]
    colours = re.compile(r": (#[0-9a-f]{6})")
    assert {"#000000", "#0072b2"} <= set(colours.findall(light))
    assert not set(colours.findall(light)) & set(colours.findall(plot_style.darken(light)))
