"""The Python examples of each manual page run, in order, as one chapter of a book, and everything in them passes."""

import re
from pathlib import Path

import pytest
from matplotlib.figure import Figure

from chalkproof.book import report as r
from chalkproof.book.terminal import failures

MANUAL = Path(__file__).parents[2] / "site" / "manual"
# An example that is only a fragment is fenced as ```py instead.
EXAMPLE = re.compile(r"^```python\b[^\n]*\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PAGES = {page.name: EXAMPLE.findall(page.read_text(encoding="utf-8")) for page in sorted(MANUAL.glob("*.md"))}


@pytest.mark.parametrize("page", [page for page, examples in PAGES.items() if examples])
def test_examples(book, page):
    (book.root / "derivations/page.py").write_text("\n".join(PAGES[page]), encoding="utf-8")
    report = book.check()
    assert report.ok, failures(report)
    for figure in report.all(r.Figure):
        figure.draw(Figure(), figure.slider and figure.slider.values[figure.slider.default])


def test_the_reference_names_all_of_the_vocabulary():
    import chalkproof.script

    words = set(re.findall(r"\w+", (MANUAL / "scripts.md").read_text(encoding="utf-8")))
    assert set(chalkproof.script.__all__) - words == set()


def test_the_failure_in_the_manual_is_what_check_prints(book):
    book.run("new", ".")
    chapter = book.root / "derivations/ch1_mean.py"
    assert book.check().ok
    chapter.write_text(chapter.read_text().replace("2 * (c - x[i])", "2 * (c + x[i])"))
    (shown,) = re.findall(r"```text\n(.*?)```", (MANUAL / "commands.md").read_text(encoding="utf-8"), re.DOTALL)
    assert shown in book.run("check").stdout


def test_the_outputs_in_the_tutorial_are_what_check_prints(book):
    book.run("new", ".")
    passing, failing = re.findall(r"```text\n(.*?)```", (MANUAL / "tutorial.md").read_text(encoding="utf-8"), re.DOTALL)
    so_far = "\n\n".join(PAGES["tutorial.md"][:2])
    book.write("derivations/ch2_pca.py", so_far)
    assert book.run("check").stdout == passing
    book.write("derivations/ch2_pca.py", so_far.replace("2 * lam * u", "lam * u"))
    assert failing in book.run("check").stdout
