import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from urllib.request import ProxyHandler, build_opener

import pytest
from mkdocs.commands.build import build
from mkdocs.config import load_config

from chalkproof.render import rebuilding

CHAPTER = "derivations/ch1_least_squares.py"


@pytest.fixture(params=["chalkproof", "mkdocs"])
def served(request, book):
    """Waits until an address of the running server holds what a test asks, and returns it."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = ["--port", str(port)] if request.param == "chalkproof" else ["--dev-addr", f"127.0.0.1:{port}"]
    server = subprocess.Popen([sys.executable, "-m", request.param, "serve", *options], cwd=book)

    def wait(address, holds):
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline and server.poll() is None:
            with (
                suppress(OSError),
                build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/{address}", timeout=120) as reply,
            ):
                if holds(text := reply.read().decode()):
                    return text
            time.sleep(0.1)
        pytest.fail(f"{address} did not change as it should")

    yield wait
    server.send_signal(signal.SIGINT)
    try:
        assert server.wait(60) == 0
    finally:
        server.kill()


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


def rebuild(book):
    """The site, made as a server makes it."""
    config = load_config(str(book / "mkdocs.yml"))
    config.plugins.on_startup(command="serve", dirty=False)
    build(config)
    return {path: path.read_bytes() for path in (book / "build/site").rglob("*") if path.is_file()}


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
def test_a_rebuilt_site_is_the_same_as_a_new_one(book, edit, monkeypatch, file, old, new):
    before = rebuild(book)
    edit(book / file, old, new)
    rebuilt = rebuild(book)
    monkeypatch.setattr(rebuilding, "_rendered", {})
    monkeypatch.setattr(rebuilding, "_indexed", {})
    assert before != rebuilt == rebuild(book)


def test_a_page_that_includes_a_file_follows_it(book, edit):
    edit(book / "mkdocs.yml", "theme:", f"markdown_extensions: [pymdownx.snippets: {{base_path: ['{book}']}}]\ntheme:")
    (book / "site/including.md").write_text('--8<-- "part.txt"')
    for words in ("First words", "Second words"):
        (book / "part.txt").write_text(words)
        assert words in rebuild(book)[book / "build/site/including.html"].decode()
