"""Loading chapters, the ledger, and the command line."""

import errno
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

RIGHT = "\n@derivation(covers='R1')\ndef right(d):\n    d.show(Eq(2 * a, a + a))\n"
WRONG = "\n@derivation\ndef wrong(d):\n    d.start((a - b) ** 2)\n    d.equals(a**2 + 2 * a * b + b**2)\n"
LEDGER = "id,place,title,kind\nR1,line 1,Doubling,prove\n"


def python(*arguments, **environment):
    command, env = [sys.executable, *arguments], {**os.environ, **environment}
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=env, timeout=300)


def test_chapters_need_no_registration_and_import_one_another(book):
    book.write("tools/__init__.py", "")
    book.write("tools/scale.py", "TWO = 2")
    book.write("derivations/ch2_base.py", '"""The base. More."""\nfrom chalkproof import *\none = define("one", 1)')
    book.write("derivations/helper.py", "value = 1")
    book.chapter(
        """
        from derivations.ch2_base import one
        from .helper import value
        from tools.scale import TWO
        prose("## A heading")
        @derivation
        def it(d):
            local = define("local", one + value)
            d.show(Eq(local, TWO))
        """,
        "ch10_top",
    )
    report = book.check()
    assert [(chapter.slug, chapter.title, chapter.prose) for chapter in report.chapters] == [
        ("base", "The base", "More."),
        ("top", "Top", ""),
    ]
    assert list(report.items) == ["base.one", "top.prose", "top.local", "top.it"]
    assert report.items["top.it"].source.startswith("@derivation\ndef it(d):")
    assert report.ok
    book.write("tools/scale.py", "TWO = 3")
    assert not book.check().ok


def test_one_broken_script_does_not_hide_the_others(book):
    book.chapter(RIGHT + "1 / 0", "a")
    book.write("derivations/b.py", "\ndef (")
    book.write("derivations/c.py", "\n\nimport derivations.a")
    book.write("derivations/d.py", "raise SystemExit")
    book.chapter(WRONG, "e")
    report = book.check()
    assert [(problem.file[12:], problem.line) for problem in report.problems] == [
        ("a.py", 5), ("b.py", 2), ("c.py", 3), ("d.py", 1)
    ]  # fmt: skip
    assert [step.status for _, step in report.steps()] == ["proved", "refuted"]
    assert report.exit_status == 2


def test_chapters_that_import_each_other(book):
    book.write("derivations/a.py", "from .b import y\nx = 1")
    book.write("derivations/b.py", "from .a import x\ny = 1")
    assert "circular use" in book.check().problems[0].message


def test_two_chapters_cannot_share_a_page(book):
    book.chapter(RIGHT, "ch1_same")
    book.chapter(RIGHT, "ch2_same")
    assert "rename one" in book.check().problems[0].message


def test_files_as_windows_saves_them(book):
    for path in (book.chapter(RIGHT), book.write("derivations/ledger.csv", LEDGER + "\n")):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    report = book.check()
    assert report.ok
    assert report.ledger[0].items == ("one.right",)


def test_a_row_needs_something_of_its_own_kind_behind_it(book):
    book.write("derivations/ledger.csv", LEDGER + "R2,line 2,Only talked about,prove\nR3,line 3,Forgotten,run\n")
    report = book.check(RIGHT + "cite('So they say.', covers='R2 R9')")
    assert [row.id for row in report.uncovered] == ["R2", "R3"]
    assert [problem.message for problem in report.problems] == ["R9 is not in the ledger"]
    assert report.exit_status == 1


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [("R1,a,b,prove", 1, "columns"), (LEDGER + "R2,a,b,c,run", 3, "commas"), (LEDGER + "R1,a,b,run", 3, "twice")],
)
def test_a_bad_ledger(book, text, line, cause):
    book.write("derivations/ledger.csv", text)
    (problem,) = book.check(RIGHT).problems
    assert problem.line == line
    assert cause in problem.message


def test_a_failure_is_printed_at_its_line(book):
    book.chapter(RIGHT + WRONG)
    result = book.run("check")
    assert result.exit_code == 1
    assert "derivations/one.py:9: refuted" in result.stdout
    assert all(f"    {row}" in result.stdout for row in ("left", "right", "at", "hint"))
    assert "\x1b" not in result.stdout
    assert "\x1b" in book.run("check", color=True, env={"NO_COLOR": None, "TERM": "xterm"}).stdout
    assert "\x1b" not in book.run("check", color=True, env={"NO_COLOR": "1"}).stdout


def test_json_is_alone_on_standard_output(book):
    book.write("derivations/ledger.csv", LEDGER + "R2,line 2,Forgotten,run\n")
    book.chapter(RIGHT + "print('noise')")
    data = json.loads(book.run("check", "--json").stdout)
    wanted = {"file": "derivations/one.py", "line": 4, "derivation": "right", "status": "proved", "ok": True}
    assert data["steps"][0].items() >= {**wanted, "covers": ["R1"]}.items()
    assert data["uncovered"] == ["R2"]


def test_picking_a_part_of_the_book(book):
    book.chapter(RIGHT + "@experiment\ndef slow(rng):\n    assert False", "a")
    book.chapter(WRONG, "b")
    book.chapter("\nfrom .b import wrong\n@derivation\ndef leaning(d):\n    d.show(a >= a, by=wrong)", "c")
    codes = {
        "derivations/a.py": 0,
        "derivations/a.py --experiments": 1,
        "derivations/c.py": 1,
        "-k right": 0,
        "-k R1": 0,
        "-k b.wrong": 1,
        "-k nothing": 2,
        "missing.py": 2,
    }
    assert {line: book.run("check", *line.split()).exit_code for line in codes} == codes


def test_outside_a_book(tmp_path, book, monkeypatch):
    assert "nothing to check" in book.run("check").stderr
    monkeypatch.chdir(tmp_path)
    result = book.run("check")
    assert result.exit_code == 2
    assert "chalkproof new" in result.stderr
    book.chapter(WRONG).rename(tmp_path / "loose.py")
    assert "loose.py:5: refuted" in book.run("check", "loose.py").stdout


DOCUMENT = "# Squares\n\nExpand:\n\n$$(a+b)^2 = a^2 + 2ab + b^2$$\n\nAnd so on.\n"


def test_documents_and_folders_of_them(book):
    book.write("notes/right.md", DOCUMENT + "\n$$(a+b)^2 = \\mystery{a}{b} = (b+a)^2$$\n")
    result = book.run("check", "notes")
    assert result.exit_code == 0
    assert "skipped" in result.stdout
    assert book.run("check", "notes", "--strict").exit_code == 1
    assert "notes/right.md:5: proved" in book.run("check", "notes", "--verbose").stdout
    book.write("notes/wrong.md", DOCUMENT.replace("2ab", "ab"))
    result = book.run("check", "notes/wrong.md")
    assert result.exit_code == 1
    assert "notes/wrong.md:5: refuted" in result.stdout


def test_a_markdown_file_is_a_chapter_with_its_verdicts_in_place(book):
    book.write("derivations/ch1_squares.md", DOCUMENT)
    (chapter,) = book.check().chapters
    before, steps, after = chapter.items
    assert (chapter.title, steps.standing, after.prose) == ("Squares", "proved", "And so on.")
    assert before.prose.startswith("Expand:")


def test_workers_give_the_same_report_under_any_hash_seed(book):
    own = "\nF = function('F', derivative=lambda t: t)\nf = define('f', z, F(z) + exp(z))\n"
    book.chapter(own + "@derivation\ndef own(d):\n    d.show(Eq(f(a) / b * b, f(a)))" + WRONG * 3 + RIGHT * 12)
    forked = [python("-m", "chalkproof", "check", "--json", PYTHONHASHSEED=seed) for seed in "12"]
    alone = python("-c", "import threading, time; threading.Thread(target=time.sleep, args=[99], daemon=True).start();"
                   "from chalkproof.cli import main; main(['check', '--json'])")  # fmt: skip
    assert forked[0].stdout == forked[1].stdout == alone.stdout
    assert len(json.loads(alone.stdout)["steps"]) == 16


def test_a_plain_locale(book):
    book.chapter(WRONG.replace("b**2", "theta.T * theta"))
    result = python("-m", "chalkproof", "check", LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert (result.returncode, result.stderr) == (1, "")


def test_check_and_help_import_only_what_they_need(book):
    book.chapter(RIGHT + "@figure(alt='Nothing')\ndef empty(ax): pass")
    probe = "import sys; from chalkproof.cli import main\ntry: main([{!r}])\nfinally: print(*sys.modules)"
    assert not {"matplotlib", "sympy", "scipy"} & set(python("-c", probe.format("check")).stdout.split())
    assert not {"numpy", "chalkproof.notation"} & set(python("-c", probe.format("--help")).stdout.split())


@pytest.mark.skipif(sys.platform == "win32", reason="sends Ctrl-C as a signal")
def test_watch_sees_a_save(book):
    book.chapter(RIGHT)
    command = [sys.executable, "-u", "-m", "chalkproof", "check", "--watch"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            verdicts = (line.split(":")[0] for line in process.stdout if line.startswith(("Passed", "Failed")))
            assert next(verdicts) == "Passed"
            book.chapter(RIGHT.replace("+", "-"), "_draft").replace(book.root / "derivations/one.py")
            assert "Failed" in verdicts
            process.send_signal(signal.SIGINT)
            process.wait(30)
        finally:
            process.kill()


def test_new_never_overwrites(book):
    kept = book.write("mine/site/index.md", "mine")
    result = book.run("new", "mine")
    assert result.exit_code == 2
    assert "index.md" in result.stderr
    assert [path for path in (book.root / "mine").rglob("*") if path.is_file()] == [kept]
    assert kept.read_text() == "mine"


@pytest.mark.parametrize(("fault", "status"), [(OSError(errno.ENOSPC, "No space left"), 2), (KeyboardInterrupt(), 1)])
@pytest.mark.parametrize("folder", ["mine", "not/yet"])
def test_new_leaves_nothing_if_it_is_stopped(book, monkeypatch, fault, status, folder):
    book.write("mine/site/notes.md", "mine")
    before, opened = sorted(book.root.rglob("*")), Path.open

    def stop(content):
        raise fault

    def open_until_the_settings(path, *arguments, **options):
        file = opened(path, *arguments, **options)
        if path.name == "mkdocs.yml":
            file.write = stop
        return file

    monkeypatch.setattr(Path, "open", open_until_the_settings)
    assert book.run("new", folder).exit_code == status
    assert sorted(book.root.rglob("*")) == before


def test_pytest_fails_at_the_wrong_line_without_a_traceback(book):
    book.write("derivations/ledger.csv", LEDGER + "R2,line 2,Forgotten,run\n")
    book.chapter(RIGHT + WRONG + "@figure(alt='Broken')\ndef plot(ax): ax.nothing()")
    book.write("derivations/broken.py", "1 / 0")
    output = python("-m", "pytest", "-q", "--tb=long").stdout
    assert "4 failed, 1 passed" in output
    assert all(words in output for words in ("one.py:9: refuted", "one.py:11: error", "broken.py:1:", "covers R2"))
    assert "chalkproof/book" not in output
    for choice in (["derivations/one.py::right"], ["-k", "R1"], ["derivations/one.py", "-k", "right", "-n", "2"]):
        assert "1 passed" in python("-m", "pytest", "-q", *choice).stdout


def test_pytest_keeps_two_books_apart(book):
    for name, value in (("first", 1), ("second", 2)):
        book.write(f"{name}/derivations/ledger.csv", LEDGER)
        book.write(f"{name}/derivations/_value.py", f"value = {value}")
        body = f"def it(d):\n    from ._value import value\n    d.show(Eq(value, {value}))"
        book.write(f"{name}/derivations/one.py", f"from chalkproof import *\n@derivation(covers='R1')\n{body}")
    assert "4 passed in" in python("-m", "pytest", "-q").stdout


def test_the_plugin_costs_other_projects_nothing(book):
    book.write("derivations/theirs.py", "raise SystemExit")
    book.write("test_it.py", "import sys\ndef test(): assert not {'sympy', 'chalkproof.notation'} & set(sys.modules)")
    assert "1 passed in" in python("-m", "pytest", "-q").stdout


def test_a_notebook_shows_a_checked_derivation():
    from chalkproof import Eq, derivation, symbols

    a = symbols("a")

    @derivation
    def doubling(d):
        d.show(Eq(a + a, a * a))

    shown = doubling._repr_markdown_()
    assert "**Doubling** (failed)" in shown
    assert r"\text{refuted}" in shown
