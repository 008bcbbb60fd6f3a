"""Real processes meet real faults. Each leaves the last good site in place, and nothing running."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from chalkproof.render.staging import Stage

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="work is forked on Linux, with several cores"
)

# Enough jobs to be shared among workers. Each says which process it is in, and stays there.
WAITING = """
import os, time
from pathlib import Path
from chalkproof import *

def wait(*_):
    Path(__file__).parents[1].joinpath(f"{os.getpid()}.pid").touch()
    time.sleep(300)
"""
JOBS = {
    "checking": "for _ in range(20): experiment(wait)",
    "drawing": "figure(alt='Nothing', slider=('a', range(20)))(wait)",
}


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_running(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    return False


def start(book, *arguments, **options):
    command = [sys.executable, "-m", "chalkproof", *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    return subprocess.Popen(command, cwd=book, start_new_session=True, **pipes, **options)


def hear_ctrl_c():
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a test run in the background has it ignored


@pytest.mark.parametrize(("command", "stage"), [("check", "checking"), ("build", "checking"), ("build", "drawing")])
@pytest.mark.parametrize("fault", ["ctrl-c", "interrupted parent", "killed worker", "killed parent"])
def test_a_signal_leaves_the_site_and_no_process(book, command, stage, fault):
    before = contents(book / "build/site")
    (book / "derivations/ch9_waiting.py").write_text(WAITING + JOBS[stage])
    with start(book, command, preexec_fn=hear_ctrl_c) as process:
        try:
            until(lambda: len(list(book.glob("*.pid"))) > 1)
            workers = [int(path.stem) for path in book.glob("*.pid")]
            victim = {"ctrl-c": -process.pid, "killed worker": workers[0]}.get(fault, process.pid)
            os.kill(victim, signal.SIGKILL if "killed" in fault else signal.SIGINT)
            output, _ = process.communicate(timeout=30)
            until(lambda: not any(map(is_running, workers)))
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    assert process.returncode and "Traceback" not in output
    assert ("a worker process died" in output) == (fault == "killed worker")
    assert contents(book / "build/site") == before
    assert sorted(path.name for path in (book / "build").iterdir()) == ["site"]


@pytest.mark.parametrize(
    ("program", "fault"), [("chalkproof", signal.SIGTERM), ("mkdocs", signal.SIGTERM), ("chalkproof", signal.SIGKILL)]
)
def test_a_build_that_is_stopped_as_it_writes_leaves_no_folder(book, edit, program, fault):
    before = contents(book / "build/site")
    (book / "stop.py").write_text(f"import os\ndef on_post_page(output, **_): os.kill(os.getpid(), {int(fault)})")
    edit(book / "mkdocs.yml", "theme:", "hooks: [stop.py]\ntheme:")
    done = subprocess.run([sys.executable, "-m", program, "build"], cwd=book, capture_output=True, timeout=120)
    assert done.returncode and b"Traceback" not in done.stderr
    assert contents(book / "build/site") == before
    if fault == signal.SIGKILL:  # the next build clears up, and spares one that is still at work
        [dead] = (book / "build").glob(".site-*")
        first, second = Stage(book / "build/site"), Stage(book / "build/site")
        assert first.folder.exists() and not dead.exists()
        second.discard()
        first.discard()
    assert [path.name for path in (book / "build").iterdir()] == ["site"]


def test_a_write_that_the_system_refuses_leaves_the_site(book):
    before = contents(book / "build/site")
    with start(
        book, "build", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))
    ) as process:
        output, _ = process.communicate(timeout=120)
    assert process.returncode == 2 and "File too large" in output and "Traceback" not in output
    assert contents(book / "build/site") == before
    assert sorted(path.name for path in (book / "build").iterdir()) == ["site"]


def test_windows_line_ends_in_an_ascii_locale_give_the_same_site(book, built):
    for path in book.rglob("*.*"):
        if path.suffix in (".py", ".md", ".csv", ".yml"):
            path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONHASHSEED": "11"}
    with start(book, "build", env=os.environ | ascii_only) as process:
        output, _ = process.communicate(timeout=120)
    assert process.returncode == 0, output
    assert contents(book / "build/site") == contents(built / "build/site")
