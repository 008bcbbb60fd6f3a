import json

import pytest

from chalkproof.reader import DocumentError, check_document, limits

TRUE, FALSE = "2 + 2 = 4", "2 + 2 = 5"


def notebook(*cells):
    cells = [{"cell_type": kind, "metadata": {}, "source": source} for kind, source in cells]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


@pytest.mark.parametrize(
    "frame",
    ["$%s$", "$ %s $", "$$%s$$", r"\(%s\)", r"\\(%s\\)", r"\[%s\]", r"\begin{equation*}%s\end{equation*}",
     "```math\n%s\n```", "```{math}\n:label: a\n%s\n```", "$`%s`$", "> $$\n> %s\n> $$", "$$\n\n%s\n\n$$"],
)  # fmt: skip
def test_delimiters(statuses, frame):
    assert statuses(f"Text.\n\n{frame % FALSE}\n\nMore text, and ${TRUE}$.") == ["refuted", "proved"]


@pytest.mark.parametrize("frame", ["`$%s$`", "```\n$%s$\n```", "~~~tex\n$%s$\n~~~", "<!-- $%s$ -->", r"\$%s\$"])
def test_code_and_comments_are_not_maths(statuses, frame):
    assert statuses(f"{frame % FALSE}\n\n${TRUE}$") == ["proved"]


@pytest.mark.parametrize(
    "stray", ["It costs $5 or $6.", "One stray $$ stands in this line of prose.", r"An open \( too."]
)
def test_a_stray_delimiter_does_not_flip_the_rest(statuses, stray):
    assert statuses(f"{stray}\n\nHere is some more text.\n\n$${TRUE}$$\n\nand\n\n$${FALSE}$$") == ["proved", "refuted"]


@pytest.mark.parametrize(("start", "ending"), [("", "\r\n"), ("", "\r"), ("\ufeff", "\n")])
def test_line_ends_and_byte_order_marks(check, start, ending):
    document = check(start + ending.join(["# Title", "", f"${FALSE}$"]))
    assert (document.title, document.steps[0].line) == ("Title", 3)


def test_a_chain_goes_on_across_paragraphs_and_rows(check):
    steps = check("$(a+b)^2$\n\n$= a^2 + 2ab + b^2$\n\n$$= a^2 + ab \\\\\n + ab + b^2$$").steps
    assert [(step.line, step.status) for step in steps] == [(3, "proved"), (5, "proved")]


def test_notebook_cells_are_numbered_and_never_run(check, tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')  # ${FALSE}$"
    text = notebook(("markdown", "A stray $$"), ("code", code), ("markdown", ["Text\n", f"$${FALSE}$$"]))
    assert [(step.cell, step.line, step.status) for step in check(text, "a.ipynb").steps] == [(3, 2, "refuted")]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.ipynb", '{\n"cells": [', "a.ipynb:2: not a Jupyter notebook"),
        ("a.ipynb", "[]", "not a Jupyter notebook"),
        ("a.ipynb", notebook(("markdown", 3)), "not a Jupyter notebook"),
        ("a.md", b"fine\ncaf\xe9", "a.md:2: not UTF-8"),
        ("a.md", "text".encode("utf-16"), "not UTF-8"),
        ("a.docx", "", "not a kind of document"),
        ("a.tex", "\\def\\a{\\a}\n$\\a$", "a.tex:2: .* macros deep"),
        ("a.tex", r"\def\a#1{#1#1#1#1#1#1#1#1} $\a{\a{\a{\a{\a{\a{\a{\a{x}}}}}}}}$", "times as long"),
    ],
)
def test_unusable_input_is_refused_with_its_cause(check, name, content, message):
    with pytest.raises(DocumentError, match=message):
        check(content, name)


def test_a_missing_or_huge_file_is_refused(check, tmp_path, monkeypatch):
    with pytest.raises(DocumentError, match="absent.md"):
        check_document(tmp_path / "absent.md", tmp_path)
    monkeypatch.setattr(limits, "FILE_BYTES", 10)
    with pytest.raises(DocumentError, match="larger than the limit"):
        check("x" * 11)


@pytest.mark.parametrize(
    "side", ["(" * 500 + "x" + ")" * 500, "{" * 500 + "x" + "}" * 500, "x" + "!" * 500, "x + " * 30_000 + "x",
             r"\log " * 500 + "x", r"\sum_i " * 500 + "x_i", "x / " * 500 + "x", r"\sqrt{" * 500 + "x" + "}" * 500],
    ids=lambda side: side[:12],
)  # fmt: skip
def test_a_formula_past_the_limits_is_skipped(check, side):
    (step,) = check(f"$${side} = 1 + y$$").steps
    assert step.status == "skipped"
    assert "more than" in step.reason


def test_formulas_without_delimiters_get_a_note(check):
    document = check("first\nthe cost \\frac{1}{m} \\sum_i \\theta_i", "a.txt")
    assert "without delimiters, first on line 2" in document.notes[0]


def test_macros_come_from_included_and_neighbouring_files(statuses, tmp_path):
    (tmp_path / "macros.tex").write_text(r"\newcommand{\twice}[1]{2 #1}")
    (tmp_path / "style").mkdir()
    (tmp_path / "style" / "more.tex").write_text(r"\newcommand{\scaled}[2][3]{#1 #2}")
    text = r"\input{../style/more} $\twice{x} + x = \scaled{x}$, $\scaled[4]{x} - x = 3x$"
    assert statuses(text, "part/a.tex") == ["proved", "proved"]


def test_nothing_outside_the_folder_is_read(tmp_path):
    root = tmp_path / "book"
    root.mkdir()
    (tmp_path / "outside.tex").write_text(r"\newcommand{\four}{4}")
    (root / "link.tex").symlink_to(tmp_path / "outside.tex")
    (root / "a.tex").write_text(r"\input{../outside} \input{link} $2 + 2 = \four$")
    (step,) = check_document(root / "a.tex", root).steps
    assert step.reason == r"no meaning is known for \four"
    with pytest.raises(DocumentError, match="leads outside"):
        check_document(root / "link.tex", root)
