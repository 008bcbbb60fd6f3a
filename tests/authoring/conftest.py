from textwrap import dedent

import pytest
from click.testing import CliRunner

from chalkproof.book.checking import check_book
from chalkproof.cli import main

PREAMBLE = (
    "from chalkproof import *; m, n = sizes('m n'); i, j = indices('i j'); a, b, z = symbols('a b z'); "
    "X, A = matrix('X', m, n), matrix('A', n, n); y, u, theta = vector('y', m), vector('u', n), vector('theta', n)"
)


class Shelf:
    """A book in a temporary folder. Line 1 of each chapter declares the usual symbols."""

    def __init__(self, root):
        self.root = root
        (root / "derivations").mkdir(parents=True)

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dedent(text), encoding="utf-8")
        return path

    def chapter(self, text, name="one"):
        return self.write(f"derivations/{name}.py", PREAMBLE + dedent(text))

    def check(self, text=None, **options):
        if text is not None:
            self.chapter(text)
        return check_book(self.root, **options)

    def derive(self, *lines, before=""):
        """One derivation, whose first line is line 4 plus those of `before`."""
        body = "".join(f"    {line}\n" for line in lines)
        return self.check(f"{dedent(before).rstrip()}\n@derivation\ndef it(d):\n{body}").items["one.it"]

    def run(self, *arguments, **options):
        return CliRunner().invoke(main, arguments, catch_exceptions=False, **options)


@pytest.fixture
def book(tmp_path, monkeypatch):
    shelf = Shelf(tmp_path / "a book 书")
    monkeypatch.chdir(shelf.root)
    return shelf
