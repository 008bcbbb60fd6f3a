"""A server runs again just the ties and experiments that an edit can affect."""

from textwrap import dedent

import pytest

from chalkproof.book import items
from chalkproof.book.checking import check_book

SCRIPT = "derivations/one.py"
FILES = {
    SCRIPT: '''
        """One. Some words."""
        from functools import cache
        from pathlib import Path

        import model

        from chalkproof import *

        z = symbols("z")
        g = define("g", z, z**2)
        LIMIT = 10

        @derivation
        def slope(d):
            d.start(diff(g(z), z))
            d.equals(2 * z, "the power rule")

        tie(model.square, g(z), z)
        tie(model.double, slope, z)

        @cache
        def height():
            return float((Path(__file__).parents[1] / "height.txt").read_text())

        @experiment(seed=1)
        def tall(rng):
            """Tall. It is {{height}}."""
            assert height() + model.square(rng.random()) < LIMIT
            return {"height": height() * 1e-7}
    ''',
    "model.py": """
        POWER = 2

        def square(z):
            return z**POWER

        def double(z):
            return z + z
    """,
    "height.txt": "5",
}


@pytest.fixture
def root(tmp_path):
    (tmp_path / "derivations").mkdir()
    for name, text in FILES.items():
        (tmp_path / name).write_text(dedent(text))
    return tmp_path


@pytest.fixture
def ran(monkeypatch):
    names = set()
    for name in ("run_tie", "run_experiment"):
        run = getattr(items, name)
        monkeypatch.setattr(items, name, lambda entry, *rest, run=run: names.add(entry.name) or run(entry, *rest))
    return names


@pytest.mark.parametrize(
    ("file", "old", "new", "again"),
    [
        (SCRIPT, "Some words.", "Other words,\non two lines.", set()),
        (SCRIPT, "the power rule", "a rule", set()),
        (SCRIPT, "z**2", "z**4", {"tie-square", "tie-double"}),
        (SCRIPT, "2 * z,", "3 * z,", {"tie-double"}),
        (SCRIPT, "    d.start", "    d.assume(z > 0); d.start", {"tie-double"}),
        (SCRIPT, "slope, z)", "slope, -z)", {"tie-double"}),
        (SCRIPT, "LIMIT = 10", "LIMIT = 1", {"tall"}),
        (SCRIPT, "seed=1", "seed=2", {"tall"}),
        (SCRIPT, "It is", "We found", {"tall"}),
        ("model.py", "POWER = 2", "POWER = 4", {"tie-square", "tall"}),
        ("model.py", "z + z", "z - z", {"tie-double", "tall"}),
        ("height.txt", "5", "7", {"tall"}),
    ],
)
def test_an_edit_runs_what_it_affects_and_leaves_nothing_stale(root, ran, edit, file, old, new, again):
    assert check_book(root, remember=True).ok
    ran.clear()
    edit(root / file, old, new)
    report = check_book(root, remember=True)
    assert ran == again
    assert report.chapters == check_book(root).chapters


def test_data_that_a_module_loads_at_import_is_loaded_again(root, edit):
    edit(root / "model.py", "POWER = 2", f"from pathlib import Path; POWER = int(Path({str(root)!r}, 'p').read_text())")
    (root / "p").write_text("2")
    assert check_book(root, remember=True).ok
    (root / "p").write_text("4")
    assert not check_book(root, remember=True).items["one.tie-square"].ok


def test_what_a_module_declares_stays_on_the_page(root, edit):
    edit(root / "model.py", "POWER = 2", "import chalkproof; POWER, F = 2, chalkproof.function('F', positive=True)")
    assert all("one.F" in check_book(root, remember=True).items for _ in range(2))


def test_a_small_number_reads_as_in_print(root):
    assert check_book(root).items["one.tall"].prose.split() == ["It", "is", "5", "×", "10⁻⁷."]
