"""Imports go one way, so that nothing outside the trusted code can take part in a proof."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

import chalkproof

ROOT = Path(chalkproof.__file__).parent
MAY_IMPORT = {
    "core": set(),
    "notation": {"core"},
    "verdict": {"notation"},
    "theories": {"notation"},
    "elaborate": {"notation", "verdict", "core", "theories"},
    "search": {"notation", "core", "elaborate", "theories"},
    "refuter": {"notation", "verdict"},
    "explaining": {"notation", "core", "search"},
    "rounding": {"notation", "verdict"},
    "legibility": {"notation"},
}
MAY_IMPORT["verifier"] = set(MAY_IMPORT)


def imported_by(path):
    """The full name of everything that a file imports, inside functions too."""
    package = ".".join(path.relative_to(ROOT.parent).parts[:-1])
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def imports(part):
    paths = [*(ROOT / part).rglob("*.py"), *ROOT.glob(f"{part}.py")]
    assert paths
    return [name for path in paths for name in imported_by(path)]


def parts_imported(part):
    return {name.split(".")[1] for name in imports(part) if name.startswith("chalkproof.")} - {part}


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_the_verifier_is_layered(part):
    assert parts_imported(part) <= MAY_IMPORT[part]


@pytest.mark.parametrize("part", ["script", "book", "reader"])
def test_checking_needs_no_rendering(part):
    assert "render" not in parts_imported(part)


@pytest.mark.parametrize("part", ["core", "refuter"])
def test_sympy_is_not_a_judge(part):
    assert not [name for name in imports(part) if name.split(".")[0] == "sympy" or "_sympy" in name]


def test_scripts_and_documents_know_nothing_of_books():
    assert "book" not in parts_imported("script") | parts_imported("reader")


def test_no_import_cycle():
    """Imports inside functions count, and so do those for types alone."""
    paths = [path for package in (ROOT, ROOT.parent / "numeric") for path in package.rglob("*.py")]
    names = {".".join(path.relative_to(ROOT.parent).with_suffix("").parts): path for path in paths}
    modules = {name.removesuffix(".__init__"): path for name, path in names.items()}
    graph = {
        module: {name if name in modules else name.rpartition(".")[0] for name in imported_by(path)} - {module}
        for module, path in modules.items()
    }
    assert set(TopologicalSorter(graph).static_order()) >= modules.keys()
