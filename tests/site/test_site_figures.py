import os
import py_compile
import re
import sqlite3
import sys
from contextlib import closing
from textwrap import dedent

import pytest

from chalkproof.book.checking import check_book
from chalkproof.render import figures, plot_style

FILES = {
    "derivations/plots.py": '''
        """Plots. Some words."""
        import sqlite3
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
            root = Path(__file__).parents[1]
            [tables] = sqlite3.connect(root / "data.db").execute("select count(*) from sqlite_master").fetchone()
            return float((root / "height.txt").read_text()) + tables + (root / "flag").exists()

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
def draw(root):
    """Gives each figure's frames."""
    return lambda: {name[6:]: drawing.frames for name, drawing in figures.draw_figures(check_book(root)).items()}


def test_figures_follow_all_that_they_read_and_not_one_another(root, draw, edit):
    drawn = [draw()]

    def changed():
        drawn.append(draw())
        return {name for name in drawn[0] if drawn[-1][name] != drawn[-2][name]}

    edit(root / "derivations/plots.py", "rng.normal(size=3)", "rng.normal(size=9)[3:6]")
    assert changed() == {"noise"}
    edit(root / "shapes/bend.py", "+ 3", "- 3")
    assert changed() == {"curve"}
    (root / "flag").touch()
    assert changed() == {"noise", "more_noise"}
    with closing(sqlite3.connect(root / "data.db")) as database:
        database.execute("create table t (x)")
    assert changed() == {"noise", "more_noise"}


def test_code_outside_the_book_is_read_from_its_source(root, draw, edit, tmp_path_factory, monkeypatch):
    library = tmp_path_factory.mktemp("library")
    bend = (root / "shapes").rename(library / "shapes") / "bend.py"
    monkeypatch.syspath_prepend(library)
    py_compile.compile(bend)
    drawn, status = [], bend.stat()
    for old, new in (("+ 3", "- 3"), ("- 3", "+ 3")):
        drawn.append(draw()["curve"])
        del sys.modules["shapes"], sys.modules["shapes.bend"]  # as in a new process
        edit(bend, old, new)
        os.utime(bend, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert drawn[0] != drawn[1]


def test_the_dark_drawing_shares_no_colour_with_the_light_one(draw):
    frames = draw()
    light = frames["noise"][0] + frames["more_noise"][0]
    colours = re.compile(r": (#[0-9a-f]{6})")
    assert {"#000000", "#0072b2"} <= set(colours.findall(light))
    assert not set(colours.findall(light)) & set(colours.findall(plot_style.darken(light)))
