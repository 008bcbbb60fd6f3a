"""From a wheel, an sdist and a git URL to a working book, outside the checkout. These need a package index."""

import pytest


def files(root):
    paths = (path for part in ("derivations", "numeric", "site") for path in (root / part).rglob("*"))
    return {path.relative_to(root): path.read_bytes() for path in paths if path.is_file() and path.suffix != ".pyc"}


@pytest.mark.parametrize("kind", ["*.whl", "*.tar.gz", "git"])
def test_an_install_makes_a_working_book(kind, packed, install, tmp_path):
    installed = install(f"git+{packed.as_uri()}" if kind == "git" else next((packed / "dist").glob(kind)))
    installed.run("chalkproof", "new", "book")
    assert "Passed" in installed.run("chalkproof", "check", cwd="book")
    assert " passed" in installed.run("python", "-m", "pytest", "-q", cwd="book")
    installed.run("chalkproof", "build", cwd="book")
    assert (tmp_path / "book/build/site/index.html").is_file()
    installed.run("chalkproof", "new", "notes", "--notes")
    assert files(tmp_path / "notes") == files(packed)


def test_the_notes_work_from_a_wheel(notes):
    """The build has checked every chapter. One is enough to show that the other two commands work here too."""
    assert (notes.folder / "notes/build/site/index.html").is_file()
    chapter = "derivations/ch01_least_squares.py"
    assert "Passed" in notes.run("chalkproof", "check", chapter, cwd="notes")
    assert " passed" in notes.run("python", "-m", "pytest", "-q", chapter, cwd="notes")
