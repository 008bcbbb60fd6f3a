"""One `check --watch` meets one edit after another. Each must turn it red, and its undoing green."""

import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from textwrap import dedent

import pytest

from chalkproof.book.rounds import SLOW_SECONDS

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="sends Ctrl-C as a signal")

SCRIPT = "book/derivations/one.py"
FILES = {
    SCRIPT: """
        import os, sqlite3, subprocess, sys, time
        from pathlib import Path

        ABOVE = Path(__file__).parents[2]
        sys.path += [str(ABOVE / "library"), str(ABOVE / "later")]

        import model
        from chalkproof import *
        from outside.inner import cube

        z = symbols("z")
        g = define("g", z, z**2)
        RUNS = model.RUNS.append(1)

        @derivation
        def slope(d):
            d.start(diff(g(z), z))
            d.equals(2 * z, "the power rule")

        tie(model.square, g(z), z)
        tie(cube, z**3, z)

        @experiment
        def surroundings(rng):
            assert len(model.RUNS) == 1 and "LEFT_OVER" not in os.environ
            os.environ["LEFT_OVER"] = "1"
            assert (ABOVE / "height.txt").read_text() == "5"
            assert not (ABOVE / "flag").exists()
            assert not list(ABOVE.glob("samples/*.bad"))
            assert sqlite3.connect(ABOVE / "data.db").execute("select x from t").fetchone() == (1,)
            assert subprocess.check_output("cat data/*.txt", cwd=ABOVE / "book", shell=True) == b"5"
            assert subprocess.check_output("cat argument.txt", cwd=ABOVE, shell=True) == b"5"
            assert open(ABOVE / "mapped.txt", "r+").read() == "5"
            (ABOVE / "book/output.csv").write_text(str(time.time()))
            assert (ABOVE / "book/output.csv").read_text()
    """,
    "book/model.py": "RUNS = []\ndef square(z): return z**2",
    "book/data/unseen.txt": "5",
    "library/outside/__init__.py": "",
    "library/outside/inner.py": "def cube(z): return z**3",
    "height.txt": "5",
    "argument.txt": "5",
    "mapped.txt": "5",
    "book/training.txt": "epoch 1",
    "samples/first.good": "",
}


class Watch:
    """Its output goes to a file in the book, which must not count as an edit."""

    def __init__(self, top):
        self.top, self.log = top, top / "book/log.txt"

    def verdicts(self):
        return [line[:6] for line in self.log.read_text().splitlines() if line.startswith(("Passed", "Failed"))]

    @contextmanager
    def turns(self, verdict):
        before, deadline = len(self.verdicts()), time.monotonic() + 60
        yield
        while self.verdicts()[before:][-1:] != [verdict] or not self.log.read_text().endswith("Ctrl-C stops.\n"):
            assert time.monotonic() < deadline, self.log.read_text()[-2000:]
            time.sleep(0.02)


@pytest.fixture(scope="module")
def watch(tmp_path_factory):
    watch = Watch(top := tmp_path_factory.mktemp("watched"))
    for name, text in FILES.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text(dedent(text))
    with closing(sqlite3.connect(top / "data.db")) as database:
        database.executescript("create table t (x); insert into t values (1);")
    (top / "tmp").mkdir()
    command, environment = [sys.executable, "-m", "chalkproof", "check", "--watch"], {"TMPDIR": str(top / "tmp")}
    with watch.log.open("w") as log:
        process = subprocess.Popen(command, cwd=top / "book", stdout=log, stderr=log, env=os.environ | environment)
    try:
        with watch.turns("Passed"):
            pass
        yield watch
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 0
        assert not list((top / "tmp").glob("chalkproof-*"))
    finally:
        process.kill()


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        (SCRIPT, "2 * z,", "3 * z,"),
        (SCRIPT, '"g", z, z**2', '"g", z, z**4'),
        (SCRIPT, "import model", "import model; os._exit(0)"),
        (SCRIPT, "import model", "import model; raise KeyboardInterrupt"),
        ("book/model.py", "z**2", "z**4"),
        ("library/outside/inner.py", "z**3", "z**5"),
        ("library/outside/__init__.py", "", "1 / 0"),
        ("height.txt", "5", "7"),
        ("argument.txt", "5", "7"),
        ("mapped.txt", "5", "7"),
        ("book/data/unseen.txt", "5", "7"),
    ],
)
def test_an_edit_that_keeps_the_date(watch, edit, file, old, new):
    path = watch.top / file
    text, status = path.read_text(), path.stat()
    with watch.turns("Failed"):
        edit(path, old, new)
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    with watch.turns("Passed"):
        path.write_text(text)


@pytest.mark.parametrize("file", ["flag", "samples/new.bad", "book/derivations/two.py", "book/outside.py"])
def test_a_new_file(watch, file):
    with watch.turns("Failed"):
        (watch.top / file).write_text("1 / 0")
    with watch.turns("Passed"):
        (watch.top / file).unlink()


@pytest.mark.parametrize("name", ["book/derivations", "book/model.py", "library"])
def test_what_is_removed_and_put_back(watch, name):
    with watch.turns("Failed"):
        moved = (watch.top / name).rename(watch.top / "away")
    with watch.turns("Passed"):
        moved.rename(watch.top / name)


@pytest.mark.parametrize("mode", ["delete", "wal"])
def test_a_database(watch, mode):
    with closing(sqlite3.connect(watch.top / "data.db")) as database:
        for value, verdict in ((2, "Failed"), (1, "Passed")):
            with watch.turns(verdict):
                database.executescript(f"pragma journal_mode = {mode}; update t set x = {value};")
        database.executescript("pragma journal_mode = delete")


def test_a_module_that_is_imported_before_it_is_written(watch, edit):
    with watch.turns("Failed"):
        edit(watch.top / SCRIPT, "import model", "import model, newcomer")
    with watch.turns("Passed"):
        (watch.top / "later").mkdir()
        (watch.top / "later/newcomer.py").touch()


def test_a_save_stops_a_script_that_never_ends(watch, edit):
    endless = "(ABOVE / 'looping').touch(); time.sleep(999); RUNS ="
    edit(watch.top / SCRIPT, "RUNS =", endless)
    deadline = time.monotonic() + 60
    while not (watch.top / "looping").exists():
        assert time.monotonic() < deadline
        time.sleep(0.02)
    with watch.turns("Passed"):
        edit(watch.top / SCRIPT, endless, "RUNS =")


def test_the_books_own_output_and_a_log_beside_it_start_no_round(watch):
    before = watch.verdicts()
    (watch.top / "book/training.txt").write_text("epoch 2")
    time.sleep(1)
    assert watch.verdicts() == before


def test_after_a_slow_round_the_steps_are_reported_first(watch):
    script = watch.top / SCRIPT
    text = script.read_text()
    with watch.turns("Passed"):
        script.write_text(f"{text}    time.sleep({SLOW_SECONDS})\n")
    start = len(watch.log.read_text())
    with watch.turns("Failed"):
        script.write_text(text.replace("2 * z,", "3 * z,"))
    early, late = watch.log.read_text()[start:].split("So far: 1 step refuted; 1 experiment not run; 2 ties not run.")
    assert ("refuted" in early, "Passed" in early, "2 ties passed" in late) == (True, False, True)
    with watch.turns("Passed"):
        script.write_text(text)
