"""The manual lists every axiom, and a result lists those beneath it."""

import json
import re

from click.testing import CliRunner

from chalkproof.book.checking import check_book
from chalkproof.cli import main
from chalkproof.render import axioms
from chalkproof.render.pages import Site
from chalkproof.theories.axioms import AXIOMS, METHODS

CHAPTER = """
from chalkproof import *
a = symbols("a")
F = function("F", derivative=lambda t: F(t) * (1 - F(t)))

@derivation
def tangent(d):
    d.show(exp(a) >= 1 + a)

@derivation
def cites(d):
    d.show(exp(a) + a**2 >= 1 + a, by=tangent)

@derivation
def algebra(d):
    d.show(a**2 + 1 >= 2 * a)

@derivation
def stated(d):
    d.show(Eq(diff(F(2 * a), a), 2 * F(2 * a) * (1 - F(2 * a))))
"""


def book(root):
    (root / "derivations").mkdir()
    (root / "derivations/one.py").write_text(CHAPTER)
    return root


def test_the_json_has_those_of_cited_results_and_no_hypothesis(tmp_path, monkeypatch):
    monkeypatch.chdir(book(tmp_path))
    report = json.loads(CliRunner().invoke(main, ["check", "--json"]).stdout)
    assert report["ok"]
    assert {item["id"]: item["axioms"] for item in report["items"] if item["kind"] == "derivation"} == {
        "one.tangent": ["convexity of exp"],
        "one.cites": ["convexity of exp"],
        "one.algebra": [],
        "one.stated": ["rules of differentiation"],
    }
    assert report["steps"][0]["axioms"] == ["convexity of exp"]


def test_the_manual_typesets_each_once_with_an_anchor_and_a_source(tmp_path):
    site = Site(check_book(book(tmp_path)), {})
    site.expand("<!-- chalkproof: axioms -->", "manual/axioms.md")
    page = site.pages["manual/axioms.md"]
    anchors = re.findall(r'<dt id="([^"]+)"', page.inserts.restore(page.markdown))
    assert not page.inserts.faults
    assert sorted(anchors) == sorted({axioms.anchor(name) for name in (*AXIOMS, *METHODS)})
    assert len(anchors) == len(AXIOMS) + len(METHODS)
    assert all("Source" in topic.about for topic in axioms.topics())
