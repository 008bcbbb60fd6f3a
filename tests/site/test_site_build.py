import errno
import html
import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from mkdocs import utils

from chalkproof import render
from chalkproof.book.checking import check_book

GRADIENT = "d.equals(X.T * X * theta - X.T * y,"
FLIPPED = "d.equals(X.T * X * theta + X.T * y,"
CHAPTER = "derivations/ch1_least_squares.py"


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def page(root, name):
    return (root / "build/site" / f"{name}.html").read_text(encoding="utf-8")


def words(markup):
    return html.unescape(re.sub(r"<[^>]*>", "", markup))


def mkdocs_build(root, **environment):
    command = [sys.executable, "-m", "mkdocs", "build", "--strict"]
    return subprocess.run(command, cwd=root, env=os.environ | environment, capture_output=True, timeout=300)


def test_navigation_has_the_generated_pages_and_then_the_manual(built):
    links = re.findall(r'<a href="([^"#]+)" class="md-nav__link', page(built, "index"))
    chapters = [f"book/{name}.html" for name in ("least-squares", "sigmoid", "squares")]
    reference = [f"reference/{name}.html" for name in ("formulas", "errata", "graph", "notation", "axioms", "coverage")]
    assert links == ["index.html", *chapters, *reference, "manual/reading.html"]


def test_a_result_shows_its_steps_its_script_and_its_numpy_twin(built):
    result = page(built, "book/least-squares").split('id="gradient"')[1].split('id="normal_equation"')[0]
    assert result.count('<summary aria-label="proved') == 3
    assert r"\nabla_{\theta} J(\theta) = X^T X \theta - X^T y" in words(result)
    assert "def gradient(d):" in words(result)
    assert "return X.T @ (X @ theta - y)" in words(result)
    assert "of finite differences of models.linear.cost" in words(result)
    assert "least-squares.html#normal_equation" in result


def test_what_rests_on_a_citation_does_not_show_as_proved(built):
    result = page(built, "book/sigmoid").split('id="doubled"')[1].split('id="needs_positive"')[0]
    assert "Rests on a citation" in result
    assert '<summary aria-label="cited' in result
    assert '<summary aria-label="proved' not in result


def test_the_home_page_counts_the_book_and_shows_a_caught_error(built):
    home = words(page(built, "index"))
    assert "1 numpy check" in home and "2 figures" in home and "3 errata" in home
    assert "The square is missing" in home and "Counterexample" in home


def test_a_markdown_chapter_has_its_verdicts_in_place(built):
    text = words(page(built, "book/squares").split("<article")[1])
    assert text.index("For real") < text.rindex("2 steps proved") < text.index("That is all.")


def test_search_holds_results_by_name_and_no_markup(built):
    entries = json.loads((built / "build/site/search/search_index.json").read_bytes())["docs"]
    titles = {entry["location"]: entry["title"] for entry in entries}
    assert titles["book/sigmoid.html#slope"] == "The slope of g"
    assert titles["book/least-squares.html#J"] == "Definition The cost"
    assert not [entry for entry in entries if re.search(r"\\|\$|katex|data-|span", entry["title"] + entry["text"])]


def test_builds_are_the_same_byte_for_byte(book, built):
    shutil.rmtree(book / "build")
    done = mkdocs_build(book, PYTHONHASHSEED="7", LC_ALL="C", SOURCE_DATE_EPOCH="86400")
    assert done.returncode == 0, done.stderr
    assert contents(book / "build/site") == contents(built / "build/site")


def test_a_wrong_step_fails_the_build_and_leaves_the_site(book, edit, capsys):
    before = contents(book / "build/site")
    edit(book / CHAPTER, GRADIENT, FLIPPED)
    assert render.build(book) == 1
    assert re.search(rf"{CHAPTER}:\d+: refuted", capsys.readouterr().err)
    done = mkdocs_build(book)
    assert done.returncode == 1 and b"refuted" in done.stdout and b"Traceback" not in done.stderr
    assert contents(book / "build/site") == before


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (CHAPTER, "ax.legend()", "ax.legnd()", rf"{CHAPTER}:\d+: error: AttributeError"),
        (CHAPTER, r"as $\lambda$ grows", r"as $\lamda$ grows", rf"{CHAPTER}:\d+: error: cannot typeset \$\\lamda"),
        (CHAPTER, "m, n = sizes", "m, n = size", rf"{CHAPTER}:\d+: error: size is not defined"),
        ("site/manual/reading.md", r"\pi", r"\pie", r"manual/reading.md: error: cannot typeset"),
        ("site/manual/reading.md", "least-squares.md", "nowhere.md", "nowhere.md"),
        ("derivations/ch2_sigmoid.py", "squares.md#gradient", "squares.md#slope", r"sigmoid.py:1: .*leads nowhere"),
        ("mkdocs.yml", "[chalkproof]", "[]", "must list chalkproof"),
    ],
)
def test_a_fault_is_named_and_leaves_the_site(book, edit, capsys, file, old, new, message):
    before = contents(book / "build/site")
    edit(book / file, old, new)
    assert render.build(book) == 2
    assert re.search(message, capsys.readouterr().err)
    assert contents(book / "build/site") == before
    assert sorted(path.name for path in (book / "build").iterdir()) == ["site"]


@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_a_build_that_is_cut_short_leaves_the_site(book, edit, monkeypatch, fault):
    before, write = contents(book / "build/site"), utils.write_file
    edit(book / "site/index.md", "One of everything", "Two of everything")

    def write_until_the_errata(content, path):
        if path.endswith("errata.html"):
            raise fault
        write(content, path)

    monkeypatch.setattr(utils, "write_file", write_until_the_errata)
    try:
        assert render.build(book) == 2
    except KeyboardInterrupt as stop:
        assert stop is fault
    assert contents(book / "build/site") == before
    assert sorted(path.name for path in (book / "build").iterdir()) == ["site"]


def test_a_build_drops_old_pages_and_keeps_hidden_files(book):
    (book / "build/site/.nojekyll").write_text("kept")
    (book / "derivations/ch3_squares.md").unlink()
    assert render.build(book) == 0
    assert (book / "build/site/.nojekyll").read_text() == "kept"
    assert not (book / "build/site/book/squares.html").exists()


def test_scripts_alone_make_a_site(book):
    (book / "mkdocs.yml").unlink()
    shutil.rmtree(book / "site")
    shutil.rmtree(book / "build/site")
    assert render.build(book) == 0
    assert "book/sigmoid.html" in page(book, "index")


def test_a_small_number_reads_as_in_print(tmp_path):
    (tmp_path / "derivations").mkdir()
    script = 'from chalkproof import *\n@experiment\ndef tall(rng):\n  "Tall. It is {{h}}."\n  return {"h": 5e-7}'
    (tmp_path / "derivations/one.py").write_text(script)
    assert check_book(tmp_path).items["one.tall"].prose.split() == ["It", "is", "5", "×", "10⁻⁷."]


def test_the_authors_words_stay_as_typed(tmp_path):
    typed = """a <b> & "c" 'd' {{ 7 * 7 }} {% e %} *f* _g_ [h](i) &amp; {#j} <script>k</script> 书 #"""
    (tmp_path / "derivations").mkdir()
    script = f"""
        __doc__ = {"Chapter " + typed!r}
        from chalkproof import *
        x = symbols("x<&")

        def result(d):
            d.show(Eq(x + x, 2 * x), {"Reason " + typed!r})

        result.__doc__ = {"Title " + typed!r}
        derivation(result)
        prose("<img src=x onerror=alert(1)> and {{{{ 7 * 7 }}}}")

        @figure(alt={typed!r})
        def empty(ax):
            pass
    """
    (tmp_path / "derivations/odd.py").write_text(re.sub(r"(?m)^ {8}", "", script), encoding="utf-8")
    assert render.build(tmp_path) == 0
    markup = page(tmp_path, "book/odd")
    assert words(re.search(r"<h1.*?>(.*?)<a ", markup)[1]) == f"Chapter {typed}"
    assert words(re.search(r'<h2 id="result">(.*?)<a ', markup)[1]) == f"Title {typed}"
    assert words(re.search(r'cp-reason">(.*?)</div>', markup)[1]) == f"Reason {typed}"
    assert html.unescape(re.search(r'alt="(.*?)"', markup)[1]) == typed
    assert "<img src=x onerror=alert(1)> and {{ 7 * 7 }}" in words(markup)
    for path in (tmp_path / "build/site").rglob("*.html"):
        assert not re.search("<script>k|<b> |<img src=x", path.read_text(encoding="utf-8")), path


def test_each_axiom_of_a_result_leads_to_its_statement(built):
    result = page(built, "book/sigmoid")
    anchors = set(re.findall(r'href="../reference/axioms.html#([^"]+)"', result))
    assert "rules-of-differentiation" in anchors
    assert anchors <= set(re.findall(r'<dt id="([^"]+)"', page(built, "reference/axioms")))
    assert "Cauchy" not in page(built, "reference/axioms")
