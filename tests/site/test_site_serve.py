import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from urllib.request import ProxyHandler, build_opener

import pytest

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
