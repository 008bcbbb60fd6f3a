import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest

from chalkproof import memo
from chalkproof.render import preview

CHAPTER = "derivations/ch1_least_squares.py"
PAGE = "book/one.html"
SCRIPT = """from chalkproof import *
z = symbols("z")
@derivation
def twice(d): d.show(Eq(z + z, 2 * z))
"""


@contextmanager
def serving(book, program):
    """Gives a function that waits until an address holds what a test asks, and returns it."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = ["--port", str(port)] if program == "chalkproof" else ["--dev-addr", f"127.0.0.1:{port}"]
    server = subprocess.Popen([sys.executable, "-m", program, "serve", *options], cwd=book)

    def get(address):
        try:
            reply = build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/{address}", timeout=120)
        except HTTPError as error:
            reply = error
        with reply:
            return reply.read().decode() if reply.status == 200 or address.endswith(".html") else None

    def wait(address, holds):
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline and server.poll() is None:
            with suppress(OSError):
                if (text := get(address)) and holds(text):
                    return text
            time.sleep(0.05)
        pytest.fail(f"{address} did not change as it should")

    try:
        yield wait
        server.send_signal(signal.SIGINT)
        assert server.wait(60) == 0
    finally:
        server.kill()


@pytest.fixture
def served(book):
    with serving(book, "mkdocs") as wait:
        yield wait


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    root = tmp_path_factory.mktemp("served")
    for folder in ("derivations", "site"):
        (root / folder).mkdir()
    (root / "derivations/ch1_one.py").write_text(SCRIPT)
    with serving(root, "chalkproof") as wait:
        yield root, wait


@pytest.fixture
def root(running):
    return running[0]


@pytest.fixture
def turns(running):
    """Waits until a page that is open now is told to reload, and is then red with these words, or else green."""
    wait = running[1]

    @contextmanager
    def turns(words=None, address=PAGE):
        epoch = int(re.search(r"livereload\((\d+),", wait(address, bool))[1])
        yield
        wait(f"livereload/{epoch}/0", lambda later: int(later) > epoch)
        if words:
            wait(address, lambda page: "cp-failed" in page and words in page)
        else:
            wait(address, lambda page: "cp-failed" not in page and 'id="twice"' in page)

    return turns


def test_a_helper_that_is_made_later(root, turns, edit):
    with turns("helper"):
        edit(root / "derivations/ch1_one.py", "2 * z", "__import__('helper').TWO * z")
    for value, words in ((2, None), (3, "Counterexample"), (2, None)):
        with turns(words):
            (root / "helper.py").write_text(f"TWO = {value}")
    with turns():
        (root / "derivations/ch1_one.py").write_text(SCRIPT)


def test_chapters_that_are_removed_and_put_back(root, turns):
    with turns("has no derivations/"):
        shutil.rmtree(root / "derivations")
    with turns("Counterexample"):
        (root / "derivations").mkdir()
        (root / "derivations/ch1_one.py").write_text(SCRIPT.replace("2 *", "3 *"))
    with turns():
        (root / "derivations/ch1_one.py").write_text(SCRIPT)


@pytest.mark.parametrize(
    ("file", "text", "words"),
    [
        ("derivations/ch0_one.py", SCRIPT.replace("2 *", "3 *"), "would both be the page one"),
        ("derivations/ch2_two.py", SCRIPT.replace("2 *", "3 *"), "ch2_two.py:4: refuted"),
        ("derivations/ch2_two.py", "import os; os._exit(0)", "ended suddenly"),
        ("derivations/ledger.csv", "id,place,title,kind\nR1,1,<b>,prove\n", "nothing covers R1 (prove): &lt;b&gt;"),
        ("site/notes.md", r"$\pie$", "cannot typeset"),
        ("mkdocs.yml", "site_name: [a\n", "error parsing"),
        ("mkdocs.yml", "site_name: a\ndocs_dir: site\nsite_dir: build\n", "must list chalkproof"),
        ("mkdocs.yml", "site_name: a\ndocs_dir: <b>\n", "&lt;b&gt;"),
    ],
)
def test_any_fault_turns_the_open_page_red(root, turns, file, text, words):
    with turns(words):
        (root / file).write_text(text)
    with turns():
        (root / file).unlink()


def test_edits_show_without_a_restart(book, edit, served):
    chapter, figure = "book/least-squares.html", "figures/least-squares/ridge-1-light.svg"
    drawn = served(figure, bool)

    edit(book / "models/linear.py", "lam * np.eye", "2 * lam * np.eye")
    served(figure, lambda svg: svg != drawn)

    edit(book / CHAPTER, "d.equals(X.T * X * theta - X.T * y,", "d.equals(X.T * X * theta + X.T * y,")
    page = served(chapter, lambda page: "cp-finding cp-failed" in page)
    assert re.search(r'cp-finding cp-failed">\s*<p><span class="cp-label">Counterexample', page)

    edit(book / CHAPTER, "import numpy as np", "import numpy as np; 1 / 0")
    assert f"Error in {CHAPTER}, line 6" in served(chapter, lambda page: "ZeroDivisionError" in page)

    edit(book / CHAPTER, "; 1 / 0", "")
    edit(book / CHAPTER, "theta + X.T * y,", "theta - X.T * y,")
    served(chapter, lambda page: "cp-failed" not in page and 'id="gradient"' in page)


@pytest.fixture
def rebuild(book, tmp_path, monkeypatch):
    """Gives the site as a round makes it, with the results that are in the folder named."""

    def build(remembered="memo", **options):
        monkeypatch.setattr(memo, "folder", tmp_path / remembered)
        memo.folder.mkdir(exist_ok=True)
        site = tmp_path / "site"
        assert preview._build(book / "mkdocs.yml", site, "http://127.0.0.1:8000/", **options) is True
        return {str(path.relative_to(site)): path.read_bytes() for path in site.rglob("*") if path.is_file()}

    return build


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        (CHAPTER, 'def gradient(d):\n    """', 'def gradient(d):\n    """Renamed $z$. '),
        (CHAPTER, "X.T * X * theta - X.T * y,", "X.T * X * theta + X.T * y,"),
        ("site/manual/reading.md", "# Reading", "---\nsearch: {boost: 2}\n---\n# Reading"),
        ("site/manual/reading.md", "+ 1 = 0", "= -1"),
        ("mkdocs.yml", "theme:", "markdown_extensions: [toc: {permalink: false}]\ntheme:"),
    ],
)
def test_a_rebuilt_site_is_the_same_as_a_new_one(book, edit, rebuild, file, old, new):
    before = rebuild()
    edit(book / file, old, new)
    assert before != rebuild() == rebuild("nothing")


def test_a_page_that_includes_a_file_follows_it(book, edit, rebuild):
    edit(book / "mkdocs.yml", "theme:", f"markdown_extensions: [pymdownx.snippets: {{base_path: ['{book}']}}]\ntheme:")
    (book / "site/including.md").write_text('--8<-- "part.txt"')
    for words in ("First words", "Second words"):
        (book / "part.txt").write_text(words)
        assert words in rebuild()["including.html"].decode()


def test_a_first_pass_has_the_steps_and_says_what_it_lacks(book, edit, rebuild):
    chapter, figure = "book/least-squares.html", "figures/least-squares/ridge-1-light.svg"
    before = rebuild()
    edit(book / "models/linear.py", "lam * np.eye", "2 * lam * np.eye")
    edit(book / CHAPTER, "X.T * X * theta - X.T * y,", "X.T * X * theta + X.T * y,")
    (book / "derivations/ch9_new.py").write_text(
        f"{SCRIPT}@figure(alt='A line')\ndef line(ax):\n    'A line.'\n    1 / 0\ntie(lambda z: z, 2 * z, z)"
    )
    first, whole = rebuild(is_first_pass=True), rebuild()
    assert all(b"Counterexample" in site[chapter] for site in (first, whole))
    assert (b"cp-unfinished" in first[chapter], b"cp-unfinished" in whole[chapter]) == (True, False)
    assert before[figure] == first[figure] != whole[figure]
    assert (b"Not run" in first["book/new.html"], b"Agrees" in first["book/new.html"]) == (True, False)
    assert all(words in whole["book/new.html"] for words in (b"Fails", b"ZeroDivisionError"))
