import shutil
from pathlib import Path

import pytest

from chalkproof import render

collect_ignore = ["book"]


def copy_book(place):
    return shutil.copytree(Path(__file__).parent / "book", place, ignore=shutil.ignore_patterns("build", "__pycache__"))


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """The small book, built. No test may change it."""
    root = copy_book(tmp_path_factory.mktemp("built") / "a book 书")
    assert render.build(root) == 0
    return root


@pytest.fixture
def book(built, tmp_path):
    """A copy of the built book, to edit."""
    return shutil.copytree(built, tmp_path / "a book 书")


@pytest.fixture
def edit():
    def replace(path, old, new):
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new), encoding="utf-8")

    return replace
