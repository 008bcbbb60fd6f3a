"""A line is judged as it was written, or not at all, and mathematics that was not read gets a note."""

import json

import pytest

WRONG = "(a+b)^2 = a^2 + ab + b^2"


@pytest.mark.parametrize(
    "frame",
    [
        "$$\n%s\n%s\n$$",
        "\\[\n%s\n  %s\n\\]",
        "So $%s\n%s$ holds.",
        "\\begin{align}\n%s \\\\\n%s\n\\end{align}",
        "> $$\n> %s\n> %s\n> $$",
        "> > $$\n> > %s\n> > %s\n> > $$",
        "> A remark.\n$$\n%s\n%s\n$$",
        "- An item.\n\n  $$\n  %s\n  %s\n  $$",
        "- > $$\n  > %s\n  > %s\n  > $$",
        "> ```math\n> %s\n> %s\n> ```",
    ],
)
def test_a_line_of_a_formula_may_start_with_a_greater_than_sign(check, frame):
    steps = check(frame % ("(t+2)^2 = t^2 + 4t + 4", "> -3")).steps
    assert [(step.status, step.claim.op) for step in steps] == [("proved", "="), ("proved", ">")]
    assert check(frame % ("(t+2)^2 = t^2 + 4t + 7", "> -3")).steps[0].status == "refuted"


def test_a_line_of_a_formula_may_be_a_greater_than_sign(statuses):
    assert statuses("$$\nt^2 + 1\n>\n0\n$$") == ["proved"]


def test_a_square_is_not_defined_by_itself(statuses):
    assert statuses("$$t^2 = t^2 + 3 > 0$$") == ["refuted", "proved"]


def test_a_line_of_a_fence_may_start_with_a_colon(statuses):
    assert statuses("```math\ny\n:= 2t\n```\n\n$$y + y = 4t$$") == ["proved"]


@pytest.mark.parametrize(
    ("left", "right", "wrong"),
    [
        (r"\dv{t} t^4", "4t^3", "1"),
        (r"\dv{t}(t^4 + t)", "4t^3 + 1", "4t^3"),
        (r"\dv{(t^4)}{t}", "4t^3", "t^3"),
        (r"\dv*{(t^4)}{t}", "4t^3", "t^3"),
        (r"\dv[2]{t} t^4", "12t^2", "4t^3"),
        (r"\dv[2]{(t^4)}{t}", "12t^2", "4t^3"),
        (r"\pdv{s} s^2 t", "2st", "t"),
        (r"\pdv{(s^2 t^2)}{s}{t}", "4st", "2st^3"),
        (r"\abs*{-2t}", r"2\abs{t}", r"-2\abs{t}"),
        (r"\int_0^1 2t \dd{t}", "1", "2"),
    ],
)
def test_the_forms_of_the_physics_package(statuses, left, right, wrong):
    assert statuses(rf"\[ {left} = {right} \]", "a.tex") == ["proved"]
    assert statuses(rf"\[ {left} = {wrong} \]", "a.tex") in (["refuted"], ["skipped"])


@pytest.mark.parametrize(
    "line",
    [
        r"\dv t t^3 = t^3",
        r"\norm[1]{t} = \norm[2]{t}",
        r"\abs{t}{2} = 2\abs{t}",
        r"\E{t + 1} = \E{t} + 1",
        r"\sin[2](t) = t \sin(2)",
        r"\begin{Vmatrix} t \end{Vmatrix} = t",
        r"\begin{mine} t + t = 2t \end{mine}",
        r"\negate{s, t + t = 2t}",
        r"\negate{1 = t + t = 2t = 3}",
        r"\negate \quad t + t = 2t",
        r"t + t = 2t \quad \oplus 1",
        r"t + t = 2t \\ \mp 1",
        r"3 + 4 = 2 \quad \pmod{5}",
        r"t + t = 2t \\ \quad (t + 1)",
        r"(t + 1) \\ (t + t) = 2t",
        r"2 \quad (t + t) = 2t",
        r"s . (t + t) = 2t . u",
        r"6 : 2 + 1 = 3",
        r"t + t => 2t",
        r"(t + 1 = t + 2",
        r"\begin{cases} t + t = 3t \\ s + s = 2s \end{cases}",
        r"P^2 = P",
        r"t + t \nleq 2t",
        r"3 + 4 = 2 \quad (\text{mod } 5)",
        r"\underline{t} + t = 2t",
        r"t + t =< 2t",
        r"\eqref{a} + t + t = 2t",
    ],
)
def test_a_line_that_was_not_read_whole_has_no_verdict(statuses, line):
    assert set(statuses(rf"\[ {line} \]", "a.tex")) == {"skipped"}


@pytest.mark.parametrize(
    "line",
    [
        r"t + t = 2t \quad (3)",
        r"t + t = 2t \quad \square",
        r"t + t = 2t \quad \text{by } \eqref{a}",
        r"t + t = 2t \quad (\text{doubling})",
        r"t + t = \\ = 2t",
        r"\forall t \quad t + t = 2t",
        r"\begin{aligned}[t] 2s + 2s &= 4s \end{aligned}",
        r"\color[rgb]{1,0,0} t + t = 2t",
    ],
)
def test_labels_and_layout_take_nothing_from_a_line(statuses, line):
    assert statuses(rf"\[ {line} \]", "a.tex") == ["proved"]


@pytest.mark.parametrize(
    "definition",
    [
        r"\NewDocumentCommand{\abs}{m}{2 #1}",
        r"\DeclareRobustCommand{\abs}[1]{2 #1}",
        r"\def\abs#1;{2 #1}",
        r"\edef\abs{\other}",
        r"\let\abs\other",
        r"\DeclarePairedDelimiter{\abs}{\lfloor}{\rfloor}",
    ],
)
def test_a_familiar_name_with_a_definition_that_is_not_understood(statuses, definition):
    assert statuses(definition + r" \[ \abs{-t} = \abs{t} \]", "a.tex") == ["skipped"]


@pytest.mark.parametrize("rest", [" + 1.", " $+ 1$.", " × $s$."])
def test_a_line_that_goes_on_past_its_delimiter(statuses, rest):
    assert statuses(f"So $t + t = 2t${rest}") == ["skipped"]


def test_a_macro_that_is_only_provided_yields_to_an_earlier_one(statuses):
    assert statuses(r"\def\two{2} \providecommand{\two}{3} $\two + 1 = 3$", "a.tex") == ["proved"]


def test_nested_unknown_macros_do_not_multiply(statuses):
    assert statuses("$$" + r"\odd{t + " * 28 + "t" + "}" * 28 + " = 2t$$") == ["skipped"]


def test_aliases_and_paired_delimiters(statuses):
    preamble = r"\let\cos\sin \DeclarePairedDelimiter\size{\lvert}{\rvert}"
    lines = r"\[ \cos(0) + 1 = 1 \] and \[ \size*{-t} = \size[\big]{t} \]"
    assert statuses(preamble + lines, "a.tex") == ["proved", "proved"]


def test_a_percent_sign_in_an_address_starts_no_comment(statuses):
    assert statuses(rf"See \href{{a%20b.pdf}}{{this}}: ${WRONG}$.", "a.tex") == ["refuted"]


def cells(kind, source):
    cell = {"cell_type": kind, "metadata": {}, "source": source}
    return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tex", rf"\begin{{dmath}} {WRONG} \end{{dmath}}"),
        ("a.tex", "\\newcommand{\\beq}{\\begin{equation}}\n\\beq\n(a+b)^2\n= 2ab\n\\eeq"),
        ("a.tex", rf"\ensuremath{{{WRONG}}}"),
        ("a.md", f"A $3 pen, and ${WRONG}$ too."),
        ("a.md", f"$$\n{WRONG}\n\nand the display is never closed."),
        ("a.md", f"```{{note}}\n${WRONG}$\n```"),
        ("a.md", f"So {{math}}`{WRONG}`."),
        ("a.md", "$(a+b)^2$ = $2ab$"),
        ("a.md", f"```python\nx = 1\n\n$${WRONG}$$"),
        ("a.txt", "so 2 + 2 = 5"),
        ("a.ipynb", cells("raw", f"$${WRONG}$$")),
        ("a.ipynb", cells("code", f"%%markdown\n${WRONG}$")),
    ],
)
def test_mathematics_that_is_not_read_gets_a_note(check, name, text):
    (note,) = check(text, name).notes
    assert "not checked" in note


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tex", r"\includegraphics[width=0.5\textwidth - 2pt]{a+b} \hypersetup{title=C+D}"),
        ("a.md", "[A search](find?q=a+b), <img width=3 alt='a + b'>, `x = a + b`.\n\nTitle\n====="),
        ("a.Rmd", "```{r}\nx = df$a + df$b\n```"),
    ],
)
def test_options_addresses_and_code_get_none(check, name, text):
    assert check(text, name).notes == ()


@pytest.mark.parametrize("other", [r"\mathscr{A}", r"\mathfrak{A}", r"\mathsf{A}", r"\mathtt{A}", r"\mathbb{A}", "A"])
def test_a_letter_in_another_alphabet_is_another_symbol(statuses, other):
    assert "proved" not in statuses(rf"$$\mathcal{{A}} + {other} = 2{other}$$")
    assert statuses(rf"$${other} + {other} = 2{other}$$") == ["proved"]
    assert other == "A" or "proved" not in statuses(rf"$$A + {other} = 2A$$")


def test_a_transpose_may_be_in_any_typeface(statuses):
    assert statuses(r"$$(AB)^{\mathsf{T}} = B^\mathsf{T} A^{\textsf{T}}$$") == ["proved"]


def test_the_real_part_is_not_the_real_line(statuses):
    assert statuses(r"$$\Re(s t) + 1 = s \Re(t) + 1$$") == ["skipped"]
    assert statuses(r"Let $u, v \in \Re^n$. Then $$u^T v = v^T u$$") == ["proved"]


@pytest.mark.parametrize("right", ["2t + 2", "t + 1", "2t"])
@pytest.mark.parametrize(
    "frame",
    [
        "$$(t+1) + (t+1) = %s `+ 2`$$",
        r"$$(t+1) + (t+1) = %s \quad\text{plus}\quad 2$$",
        r"$$(t+1) + (t+1) = %s \quad\text{divided by}\quad 2$$",
        "So 2$(t+1) = %s$.",
        "So 1 + $(t+1) = %s$.",
        "So -$(t+1) = %s$.",
        "So 2 · $(t+1) = %s$.",
        "So log$(t+1) = %s$.",
        r"So \(2\)\(\,(t+1) = %s\).",
        "So $(t+1) + (t+1) = %s$ * 2.",
        "So twice $(t+1) = %s$.",
        "So $(t+1) + (t+1) = %s$/2.",
        "So $(t+1) + (t+1) = %s$ - 1.",
        "So $(t+1) + (t+1) = %s$ plus $2$.",
        "So $(t+1) + (t+1) = %s$².",
        "So $(t+1) + (t+1) = %s$<sup>2</sup>.",
    ],
)
def test_a_side_that_goes_on_in_words_or_markup_gets_no_verdict(statuses, frame, right):
    assert statuses(frame % right) == ["skipped"]


@pytest.mark.parametrize(
    "frame",
    ["- %s", "+ %s", "1. %s", "(2)%s", "Step 2 - %s - a sum.", "`code` %s `more`", "**%s**", "式1：%s", "%s[^1]"],
)
def test_ordinary_prose_beside_a_formula_is_no_part_of_it(statuses, frame):
    assert statuses(frame % "$(t+1) + (t+1) = 2t + 2$") == ["proved"]


@pytest.mark.parametrize("relation", [WRONG, r"(a+b)^2 \le a^2 + b^2"])
@pytest.mark.parametrize(
    "frame",
    [
        r"\left[\begin{array}{l} %s \end{array}\right]",
        r"\left|\begin{array}{l} %s \end{array}\right.",
        r"\left.\begin{array}{l} %s \\ a = a \end{array}\right\}",
        r"S \left\{\begin{array}{l} %s \end{array}\right.",
        r"\begin{cases} %s \end{cases}",
        r"\left( %s \right)",
    ],
)
def test_a_relation_inside_a_table_or_brackets_is_not_dropped(statuses, frame, relation):
    assert {"skipped", "refuted"} & set(statuses(f"$${frame % relation}$$"))


def test_a_determinant_ends_with_the_matrix_that_is_written_out(statuses):
    matrix = r"\begin{pmatrix} a & b \\ c & d \end{pmatrix}"
    assert statuses(rf"$$\det {matrix} t = (ad - bc) t$$") == ["proved"]
    assert statuses(rf"$$\det {matrix} t = (ad - bc) t^2$$") == ["refuted"]
    assert statuses(rf"$$\det {matrix} {matrix} = (ad - bc)^2$$") == ["proved"]


@pytest.mark.parametrize(
    "line",
    [
        r"\Delta (s t) + 0 = s \Delta t",
        r"\frac{\Delta s}{\Delta t} \cdot t = s",
        r"\frac{\delta s}{\delta t} \cdot t = s",
        r"f \circ g + 0 = g \circ f",
        r"2^10 + 0 = 0",
    ],
)
def test_an_operator_is_not_cancelled_as_a_factor(statuses, line):
    assert not {"proved", "conditional"} & set(statuses(f"$${line}$$"))


@pytest.mark.parametrize(
    "line",
    [
        r"(t + \Delta t)^2 - t^2 = 2t \Delta t + \Delta t^2",
        r"(\mathbf{w} + \Delta\mathbf{w})^T \mathbf{x} = \mathbf{w}^T \mathbf{x} + \Delta\mathbf{w}^T \mathbf{x}",
        r"\sum_i (w_i + \Delta w_i) = \sum_i w_i + \sum_i \Delta w_i",
        r"\frac{\delta t^2}{\delta t} = 2t",
        r"\delta (s + t) = s \delta + \delta t",
    ],
)
def test_increments(statuses, line):
    assert statuses(f"$${line}$$") == ["proved"]
