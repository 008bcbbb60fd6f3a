"""Times the site of a book: `python benchmarks/building.py [BOOK]`. It works on a copy, and takes about a minute."""

import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from urllib.request import ProxyHandler, build_opener

from chalkproof.book.layout import chapter_files, slug_of


def timed(*arguments: str, cwd: Path) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], cwd=cwd, check=True, capture_output=True)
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
            for number, file in enumerate([file for file in chapter_files(root) if file.suffix == ".py"][1::2], 2):
                start = time.perf_counter()
                with file.open("a", encoding="utf-8") as script:
                    script.write(f"\n@derivation\ndef just_saved(d):\n    d.show(exp({number}) > {number})\n")
                wait_for('id="just_saved"', f"http://127.0.0.1:{port}/book/{slug_of(file, root)}.html")
                times.append(time.perf_counter() - start)
        finally:
            server.send_signal(signal.SIGINT)
    return times


def main(book: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        left_out = shutil.ignore_patterns(".*", "build", "tests", "chalkproof")
        root = shutil.copytree(book, Path(scratch, "book").resolve(), ignore=left_out)
        unit = median(timed("-c", "import sympy", cwd=root) for _ in range(3))
        print(f"{'import sympy (U)':<28}{unit:6.2f} s")
        for name, seconds in [
            ("build, cold", timed("-m", "chalkproof", "build", cwd=root)),
            ("build, figures kept", timed("-m", "chalkproof", "build", cwd=root)),
            ("save to served page, median", median(saves(root))),
        ]:
            print(f"{name:<28}{seconds:6.2f} s {seconds / unit:6.1f} U")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1])
