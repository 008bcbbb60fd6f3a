"""Times each command on a copy of this repository's book, in wall time, with nothing stored beforehand."""

import compileall
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from urllib.request import ProxyHandler, build_opener

import chalkproof
from chalkproof.book.layout import slug_of

Timing = tuple[str, float, float | None]  # what, its seconds, and its target in U


def unit() -> float:
    """U, the time that Python takes to import SymPy."""
    return median(timed("-c", "import sympy") for _ in range(5))


def checking(document: str) -> Iterator[Timing]:
    with copy_of_book() as root:

        def command(*arguments: str, runs: int) -> float:
            return median(timed("-m", "chalkproof", *arguments, cwd=root) for _ in range(runs))

        (root / "notes.md").write_text(document, encoding="utf-8")
        yield "`chalkproof --help`", command("--help", runs=5), 0.5
        yield "`check`, a document of 20 steps", command("check", "notes.md", runs=3), 3
        chapters = [command("check", str(file), runs=1) for file in scripts(root)]
        yield "`check`, the median chapter", median(chapters), 3
        yield "`check`, the slowest chapter", max(chapters), 3
        yield "`check`, the whole book", command("check", runs=1), 15


def publishing() -> Iterator[Timing]:
    with copy_of_book() as root:
        yield "`build`, cold", timed("-m", "chalkproof", "build", cwd=root), 50
        yield "from a save until `serve` shows it, median", median(saves(root)), 4


@contextmanager
def copy_of_book() -> Iterator[Path]:
    compileall.compile_dir(Path(chalkproof.__file__).parent, quiet=1)  # as pip leaves it, and as SymPy is
    with tempfile.TemporaryDirectory() as scratch:
        left_out = shutil.ignore_patterns(".*", "build", "tests", "chalkproof")
        yield shutil.copytree(Path(__file__).parents[1], Path(scratch, "book").resolve(), ignore=left_out)


def scripts(root: Path) -> list[Path]:
    return sorted(root.glob("derivations/ch*.py"))


def timed(*arguments: str, cwd: Path | None = None) -> float:
    start = time.perf_counter()
    done = subprocess.run([sys.executable, *arguments], cwd=cwd, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise SystemExit(f"python {' '.join(arguments)} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return time.perf_counter() - start


def wait_for(words: str, url: str) -> None:
    deadline = time.monotonic() + 300
    while time.monotonic() < deadline:
        with suppress(OSError), build_opener(ProxyHandler({})).open(url, timeout=300) as reply:
            if words in reply.read().decode():
                return
        time.sleep(0.05)
    raise TimeoutError(f"{url} never showed {words}")


def saves(root: Path) -> list[float]:
    """For each of several chapters, the time from saving a new result in it until the server shows that."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "chalkproof", "serve", "--port", str(port)]
    times = []
    with subprocess.Popen(command, cwd=root, stderr=subprocess.DEVNULL) as server:
        try:
            wait_for("<article", f"http://127.0.0.1:{port}/index.html")
            for number, file in enumerate(scripts(root)[1::2], 2):
                start = time.perf_counter()
                with file.open("a", encoding="utf-8") as script:
                    script.write(f"\n@derivation\ndef just_saved(d):\n    d.show(exp({number}) > {number})\n")
                wait_for('id="just_saved"', f"http://127.0.0.1:{port}/book/{slug_of(file, root)}.html")
                times.append(time.perf_counter() - start)
        finally:
            server.send_signal(signal.SIGINT)
    return times
