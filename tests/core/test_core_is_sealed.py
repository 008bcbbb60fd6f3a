"""The core is small, stands alone, and is the only maker of theorems."""

import ast
from dataclasses import FrozenInstanceError, replace
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import chalkproof
from chalkproof.core import logic
from chalkproof.core.context import Context
from chalkproof.core.formulas import FALSE, TRUE
from chalkproof.core.theorem import Theorem
from chalkproof.search.facts import Facts

ROOT = Path(chalkproof.__file__).parent
TREES = {path.relative_to(ROOT): ast.parse(path.read_bytes()) for path in ROOT.rglob("*.py")}


def nodes(kind, chosen=lambda package: True):
    return [
        (path, node)
        for path, tree in TREES.items()
        if chosen(path.parts[0])
        for node in ast.walk(tree)
        if isinstance(node, kind)
    ]


def importers(*names):
    """The files that import one of these from `core.theorem`, or that module as a whole."""
    return {
        path.as_posix()
        for path, node in nodes(ast.ImportFrom)
        for alias in node.names
        if ((node.module or "").endswith("theorem") and alias.name in (*names, "*"))
        or ((node.module or "").endswith("core") and alias.name == "theorem")
        or ("core." in (node.module or "") and alias.name in names)
    }


def test_it_is_at_most_3000_lines():
    assert 0 < sum(len(path.read_bytes().splitlines()) for path in (ROOT / "core").rglob("*.py")) <= 3000


def test_it_imports_nothing_else_of_the_package():
    own = nodes(ast.ImportFrom | ast.Import, "core".__eq__)
    assert own
    assert not [path for path, node in own if getattr(node, "level", 0) > 1 or "chalkproof" in ast.unparse(node)]


@pytest.mark.parametrize("package", ["core", "search"])
def test_no_import_cycle_even_inside_a_function(package):
    graph = TopologicalSorter()
    for path, node in nodes(ast.ImportFrom, package.__eq__):
        if node.level == 1:
            graph.add(path.stem, *([node.module] if node.module else [alias.name for alias in node.names]))
    assert len(list(graph.static_order())) > 10


def test_a_theorem_cannot_be_made_or_changed_outside():
    theorem = logic.evident(Context(), TRUE)
    with pytest.raises(TypeError):
        Theorem(theorem.scope, (), FALSE, frozenset(), frozenset())
    with pytest.raises(TypeError):
        replace(theorem, conclusion=FALSE)
    with pytest.raises(FrozenInstanceError):
        theorem.conclusion = FALSE
    assert {path.partition("/")[0] for path in importers("derive")} == {"core"}


def test_one_file_states_axioms():
    assert importers("axiom") == {"elaborate/axioms.py"}
    assert {path.partition("/")[0] for path in importers("cite")} <= {"elaborate"}


def test_only_the_laws_of_chance_are_methods_in_place_of_rows():
    imports = [(path, node) for path, node in nodes(ast.ImportFrom) if (node.module or "").endswith("axioms")]
    users = {path.as_posix() for path, node in imports if "method" in {own.name for own in node.names}}
    assert users == {f"elaborate/{name}.py" for name in ("expectations", "integrability", "distributions")}


@pytest.mark.parametrize(
    ("kind", "makers"),
    [
        ("Axiom", {"theories/axioms.py"}),
        ("Lemma", {"script/origins.py", "verifier.py"}),
        ("Origin", {"script/recorder.py", "script/results.py", "book/steps.py"}),
    ],
)
def test_only_trusted_code_makes_what_an_instance_takes_for_true(kind, makers):
    calls = {path for path, node in nodes(ast.Call) if ast.unparse(node.func).split(".")[-1] == kind}
    factories = {path for path, node in nodes(ast.Attribute) if ast.unparse(node).endswith(f"{kind}.of")}
    assert {path.as_posix() for path in calls | factories} == makers
    assert not [node.name for _, node in nodes(ast.ClassDef) if kind in map(ast.unparse, node.bases)]
    assert not [node.asname for _, node in nodes(ast.alias) if node.name == kind and node.asname]


def test_only_the_theories_add_a_row_and_the_search_edits_none():
    imports = [(path, node) for path, node in nodes(ast.ImportFrom) if (node.module or "").endswith("axioms")]
    assert {path.parts[0] for path, node in imports if "axiom" in {own.name for own in node.names}} == {"theories"}
    copies = [node for _, node in nodes(ast.Call, "search".__eq__) if ast.unparse(node.func) == "replace"]
    assert not {own.arg for node in copies for own in node.keywords} & {"premises", "conclusion"}


def test_the_oracle_overrides_only_its_hooks():
    own = {name for kind in Facts.__mro__[: Facts.__mro__.index(Context)] for name in vars(kind)}
    shared = {name for name in own if hasattr(Context(), name) and not name.startswith("__")}
    assert shared == {"learn", "find_signs", "find_value", "find_proof", "find_conditions", "find_order"}


def test_the_search_sets_nothing_that_a_proof_rests_on():
    guarded = {*vars(Context()), "answers", "statement", "formula", "terms", "conclusion", "absurd", "cuts"}
    stores = [node for _, node in nodes(ast.Attribute, "search".__eq__) if not isinstance(node.ctx, ast.Load)]
    assert stores
    assert not [ast.unparse(node) for node in stores if node.attr in guarded]
