"""What was not read never passes, and check, pytest and build find the same files."""

import json
import os
import subprocess
import sys

import pytest

from chalkproof.book.terminal import extent

RIGHT = "\n@derivation(covers='R1')\ndef right(d):\n    d.show(Eq(2 * a, a + a))\n"
WRONG = "\n@derivation\ndef test_error(d):\n    d.show(Eq(2 * a, a + b))\n"
TRUE, FALSE, UNREADABLE = "$$(a+b)^2 = a^2 + 2ab + b^2$$\n", "$$(a+b)^2 = a^2 + ab + b^2$$\n", "$$\\odd{a} + a = 2a$$\n"


def last_word(result):
    return next(line for line in reversed(result.stdout.splitlines()) if not line.startswith("Add --"))


@pytest.mark.parametrize(
    ("text", "words", "strict"),
    [
        ("", "Nothing checked: no steps.", 1),
        ("Let $y = 2x$.", "Nothing checked: no steps.", 1),
        (UNREADABLE, "Nothing checked: 1 step skipped.", 1),
        (f"{TRUE}\nAnd\n\n{UNREADABLE}", "Partly checked: 2 steps (1 proved, 1 skipped).", 1),
        (f"{TRUE}\nSo 2 + 2 = 5.", "Partly checked: 1 step proved; mathematics in 1 file was not read.", 1),
        (TRUE, "Passed: 1 step proved.", 0),
    ],
)
def test_the_last_line_says_how_much_was_checked(book, text, words, strict):
    book.write("notes.md", text)
    result = book.run("check", "notes.md")
    assert (last_word(result), result.exit_code) == (words, 0)
    assert result.stdout.startswith("ok") == words.startswith("Passed")
    assert json.loads(book.run("check", "notes.md", "--json").stdout)["outcome"] == words.split(":")[0].lower()
    result = book.run("check", "notes.md", "--strict", "--json")
    assert (result.exit_code, json.loads(result.stdout)["ok"]) == (strict, not strict)


@pytest.mark.parametrize("text", ["\nf = define('f', z, z**2)", "\n@experiment\ndef slow(rng):\n    assert True"])
def test_a_script_in_which_nothing_is_checked(book, text):
    book.chapter(text)
    assert last_word(book.run("check", "--no-experiments")).startswith("Nothing checked")
    assert book.run("check", "--no-experiments", "--strict").exit_code == 1


def test_a_file_of_macros_does_not_fail_a_strict_folder(book):
    book.write("notes/a.tex", TRUE)
    book.write("notes/macros.tex", r"\newcommand{\half}{\frac{1}{2}}")
    for name in ("a.pdf", "a.log", "plot.pdf", "Makefile", "run.sh"):
        book.write(f"notes/{name}", "$(CC) -o $@ $<\n$a = $b")
    result = book.run("check", "notes", "--strict")
    assert (last_word(result), result.exit_code) == ("Passed: 1 step proved.", 0)
    assert "not read: notes/plot.pdf: a PDF" in result.stdout


def test_a_folder_is_its_book_and_its_other_documents(book):
    book.chapter(RIGHT)
    book.write("main.tex", FALSE)
    book.write("derivations/two.tex", TRUE)
    result = book.run("check", ".", "derivations/two.tex", "main.tex")
    assert (last_word(result), result.exit_code) == ("Failed: 3 steps (2 proved, 1 refuted).", 1)
    result = book.run("check")
    assert result.exit_code == 0
    assert "not read: main.tex: it is outside derivations/" in result.stdout
    assert last_word(result).startswith("Partly checked")
    assert book.run("check", "--strict").exit_code == 1
    assert book.run("check", "--strict", "derivations").exit_code == 0
    named, outcome = extent(book.check())
    assert named.startswith("not read: main.tex")
    assert outcome.startswith("Partly checked")
    tested = subprocess.run([sys.executable, "-m", "pytest", "-q", "-rs"], capture_output=True, encoding="utf-8")
    assert "not read: main.tex" in tested.stdout


def test_a_readme_beside_a_book_is_only_named(book):
    book.chapter(RIGHT)
    book.write("README.md", TRUE)
    result = book.run("check", "--strict")
    assert (last_word(result), "not read: README.md" in result.stdout) == ("Passed: 1 step proved.", True)


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("__init__", WRONG, "__init__.py:1: error: nothing checks"),
        ("conftest", WRONG, "conftest.py:1: error: nothing checks"),
        ("two", "\nif __name__ == '__main__':\n    tie(abs, z, z)", "two.py:3: error: nothing checks"),
        ("two", RIGHT + "    Eq(a, b)", "two.py:5: error: nothing checks"),
        ("two", RIGHT + "    a < b", "two.py:5: error: nothing checks"),
    ],
)
def test_results_that_would_never_be_run(book, name, text, words):
    book.chapter(RIGHT)
    book.chapter(text, name)
    result = book.run("check")
    assert (result.exit_code, words in result.stdout) == (2, True)


def test_a_draft_is_named_unless_it_is_imported(book):
    book.chapter(RIGHT)
    book.chapter(WRONG, "_lemmas")
    assert "not read: derivations/_lemmas.py" in book.run("check").stdout
    book.chapter(RIGHT + "import derivations._lemmas")
    output = book.run("check").stdout
    assert "_lemmas.py:4: refuted" in output
    assert "not read" not in output


def notebook(code):
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "source": code}
    return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 2})


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("ledger.csv", "id,place,title,kind\n", "a ledger is read only as"),
        ("derivations/part/ledger.csv", "id,place,title,kind\n", "a ledger is read only as"),
        ("derivations/a.tex", r"\input{gone} \input{plot.tikz}", "it includes gone,"),
        ("derivations/a.tex", r"\newcommand{\ch}[1]{\input{parts/#1}}", "it includes parts/#1,"),
        ("derivations/a.ipynb", notebook(WRONG), "cell 1 was not checked"),
        ("derivations/a.ipynb", notebook("display(Math(r'1 + 1 = 3'))"), "cell 1 was not checked"),
    ],
)
def test_what_is_out_of_reach_keeps_a_book_from_passing(book, name, text, words):
    book.chapter(RIGHT)
    book.write(name, text)
    result = book.run("check")
    assert (last_word(result)[:6], words in result.stdout, "tikz" in result.stdout) == ("Partly", True, False)


@pytest.mark.parametrize("name", ["a.Rmd", "a.rmd", "A.MD", "a.markdown", "deep/er/A.TeX", "_part.qmd"])
def test_documents_in_a_folder(book, name):
    book.write(f"notes/{name}", FALSE)
    assert f"notes/{name}:1: refuted" in book.run("check", "notes").stdout


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.rst", ".. math::\n\n   1 = 2"),
        ("a.org", FALSE),
        ("a.typ", "$ a^2 = 2 a $"),
        ("a.html", r"<p>\(1 = 2\)</p>"),
        ("a.docx", "PK\0"),
        ("NOTES", FALSE),
        ("course/derivations/one.py", "from chalkproof import *"),
    ],
)
def test_what_a_folder_leaves_out_is_named(book, name, text):
    book.write(f"notes/{name}", text)
    result = book.run("check", "notes")
    assert result.exit_code == 2
    assert name in result.stderr
    book.write("notes/right.md", TRUE)
    result = book.run("check", "notes")
    assert f"not read: notes/{name}" in result.stdout
    assert last_word(result).startswith("Partly checked")
    result = book.run("check", "notes", "--strict", "--json")
    assert (result.exit_code, json.loads(result.stdout)["unread"][0]["file"]) == (1, f"notes/{name}")


@pytest.mark.parametrize("command", [r"\include{parts/one}", r"\input parts/one.tex", r"\import{parts/}{one}"])
def test_included_files_are_checked(book, command):
    book.write("thesis/main.tex", f"{TRUE}{command}\n% \\input{{old}}")
    book.write("thesis/old.tex", FALSE)
    book.write("thesis/parts/one.tex", r"\input{parts/two} \input{main}")
    book.write("thesis/parts/two.tex", FALSE)
    result = book.run("check", "thesis/main.tex")
    assert "thesis/parts/two.tex:1: refuted" in result.stdout
    assert last_word(result) == "Failed: 2 steps (1 proved, 1 refuted)."


def test_a_file_included_from_outside_is_named(book):
    book.write("shared.tex", FALSE)
    book.write("thesis/main.tex", TRUE + r"\input{../shared}")
    result = book.run("check", "thesis")
    assert "includes shared.tex from outside" in result.stdout
    assert last_word(result).startswith("Partly checked")


def test_linked_folders(book):
    book.write("elsewhere/wrong.md", FALSE)
    notes = book.write("notes/real/right.md", TRUE).parents[1]
    for name, target in {"again": "real", "loop": ".", "out": "../elsewhere", "gone": "nowhere"}.items():
        (notes / name).symlink_to(target)
    output = book.run("check", "notes").stdout
    assert all(words in output for words in ("notes/real/right.md", "not read: notes/out", "not read: notes/gone"))
    assert "Partly checked: 1 step proved" in output


@pytest.mark.parametrize("folder", ["notes", "derivations"])
def test_a_folder_that_cannot_be_listed(book, monkeypatch, folder):
    book.write(f"{folder}/right.md", TRUE)
    locked, listed = book.write(f"{folder}/locked/wrong.md", FALSE).parent, os.scandir

    def scandir(path):  # permissions would not stop an administrator
        if path == locked:
            raise PermissionError(13, "Permission denied", str(path))
        return listed(path)

    monkeypatch.setattr(os, "scandir", scandir)
    result = book.run("check", folder)
    assert result.exit_code == 2
    assert f"{folder}/locked:1: error: cannot be read: Permission denied" in result.stdout


def test_check_pytest_and_build_find_the_same_faults(book):
    book.chapter(RIGHT)
    documents = ["ch2.tex", "CH3.MD", "README.md", "dist/normal.Rmd", "../included.tex"]
    for name in documents:
        book.write(f"derivations/{name}", FALSE + r"\input{../included}" * (name == "ch2.tex"))
    scripts = ["test_error", "t_test", "build/model"]
    for name in scripts:
        book.chapter(WRONG, name)
    book.chapter(WRONG + "def test_plain():\n    assert 1 + 1 == 3", "test_both")
    book.chapter(WRONG, "../elsewhere/far")
    (book.root / "derivations/linked").symlink_to("../elsewhere")
    (book.root / "derivations/lost.py").symlink_to("nowhere.py")
    book.chapter(RIGHT, "ch9_one")
    book.write("derivations/LOUD.PY", "")
    book.write("derivations/Ledger.csv", "id;place;title;kind\nR1;a;b;prove\nR2;a;b;prove\n")
    book.write("derivations/helpers_test.py", "def test_helper():\n    assert 2 + 2 == 5")
    book.write("derivations/slides.rst", ".. math:: 1 = 2")
    wanted = [
        *(f"{os.path.normpath(f'derivations/{name}')}:1: refuted" for name in documents),
        *(f"derivations/{name}.py:4: refuted" for name in (*scripts, "test_both", "linked/far")),
        *("lost.py:1: error", "LOUD.PY:1: error", "Ledger.csv:3: uncovered", "would both be the page one"),
    ]
    checked, built = book.run("check"), book.run("build")
    tested = subprocess.run([sys.executable, "-m", "pytest", "-q", "-rs"], capture_output=True, encoding="utf-8")
    assert (checked.exit_code, built.exit_code, tested.returncode) == (2, 2, 1)
    for output in (checked.stdout, built.stderr, tested.stdout):
        assert [words for words in wanted if words not in output] == []
    assert all("not read: derivations/slides.rst" in output for output in (checked.stdout, tested.stdout))
    assert all(words in tested.stdout for words in ("assert 2 + 2 == 5", "assert 1 + 1 == 3", "2 passed, 1 skipped"))


def test_a_part_of_a_book_has_its_documents_too(book):
    book.write("derivations/part/a.tex", FALSE)
    assert book.run("check", "derivations/part").exit_code == 1


def test_only_markdown_is_published(book):
    for name in ("one.md", "README.md", "private.txt", "_draft.md"):
        book.write(f"derivations/{name}", TRUE)
    report = book.check()
    assert [chapter.file for chapter in report.chapters] == ["derivations/one.md"]
    assert [document.file[12:] for document in report.documents] == ["private.txt", "README.md"]
    assert [omission.file for omission in report.omissions] == ["derivations/_draft.md"]


@pytest.mark.parametrize(
    "text",
    [
        "id;place;title;kind\nR1;p. 1;Sums, twice;prove\n",
        "id\tplace\ttitle\tkind\nR1\tp. 1\tSums, twice\tprove\n",
        'sep=;\n"ID";"Place";"Title";"Kind"\n"R1";"p. 1";"Sums, twice";"Prove"\n',
        'What to cover,,,\n,,,\nid,place,title,kind,,\nR1,p. 1,"Sums,\ntwice",prove\n,,,\n',
        'kind, id, title, place, notes\nprove, R1, "Sums, twice", p. 1,,\n',
    ],
)
def test_a_ledger_as_spreadsheets_save_it(book, text):
    book.write("derivations/ledger.csv", text)
    report = book.check(RIGHT)
    assert report.ok
    assert [(row.id, row.place, row.title, row.items) for row in report.ledger] == [
        ("R1", "p. 1", "Sums, twice", ("one.right",))
    ]


@pytest.mark.parametrize(
    ("name", "content", "line", "cause"),
    [
        ("ledger.csv", b"", 1, "must name the columns"),
        ("ledger.csv", b"R0,a,b,prove\nid,place,title,kind\n", 1, "must name the columns"),
        ("ledger.csv", b"id,place,title,kind,id\n", 1, "two columns are called id"),
        ("ledger.csv", b'id,place,title,kind,note\nR1,a,b,prove,"so\nR2,a,b,prove,\n', 2, "quoted cell"),
        ("ledger.csv", b"id,place,title,kind\nR1,a,caf\xe9,prove\n", 2, "not UTF-8"),
        ("ledger.tsv", b"id\tplace\ttitle\tkind\n", 1, "saved as CSV"),
        ("Ledger.xlsx", b"PK", 1, "saved as CSV"),
        ("ledger.csv.txt", b"id,place,title,kind\n", 1, "saved as CSV"),
    ],
)
def test_a_ledger_that_cannot_be_used(book, name, content, line, cause):
    (book.root / "derivations" / name).write_bytes(content)
    (problem,) = book.check(RIGHT).problems
    assert (problem.file, problem.line) == (f"derivations/{name}", line)
    assert cause in problem.message


def test_a_ledger_that_has_lost_its_rows(book):
    book.write("derivations/ledger.csv", "id,place,title,kind\n")
    assert [problem.message for problem in book.check(RIGHT).problems] == ["R1 is not in the ledger"]
