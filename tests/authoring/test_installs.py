"""From a wheel, an sdist and a git URL to a working book, outside the checkout. These need a package index."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PROJECT = ("chalkproof", "derivations", "numeric", "site", "pyproject.toml", "README.md", "LICENSE", ".gitignore")


def run(*command, cwd):
    env = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHONPATH", "PYTEST_"))}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8", timeout=1800)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy of the project, with a wheel and an sdist in its dist/."""
    folder = tmp_path_factory.mktemp("source")
    for name in PROJECT:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, folder / name)
    run(sys.executable, "-m", "build", cwd=folder)
    return folder


def install(requirement, folder):
    """A new environment that borrows this one's libraries, but not its Chalkproof: their .pth files are not read."""
    run(sys.executable, "-m", "venv", "--without-pip", "env", cwd=folder)
    places = sysconfig.get_paths("venv", vars={"base": folder / "env", "platbase": folder / "env"})
    python = shutil.which("python", path=places["scripts"])
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", requirement, cwd=folder)
    Path(places["purelib"], "libraries.pth").write_text(sysconfig.get_path("purelib"))
    assert str(folder) in run(python, "-c", "import chalkproof; print(chalkproof.__file__)", cwd=folder)
    assert [path.name for path in Path(places["purelib"]).iterdir() if "." not in path.name] == ["chalkproof"]
    return python, shutil.which("chalkproof", path=places["scripts"])


def try_a_book(python, chalkproof, folder, *options):
    run(chalkproof, "new", "book", *options, cwd=folder)
    assert "Passed" in run(chalkproof, "check", cwd=folder / "book")
    assert " passed" in run(python, "-m", "pytest", "-q", cwd=folder / "book")
    run(chalkproof, "build", cwd=folder / "book")
    assert (folder / "book/build/site/index.html").is_file()


def files(root):
    paths = (path for part in ("derivations", "numeric", "site") for path in (root / part).rglob("*"))
    return {path.relative_to(root): path.read_bytes() for path in paths if path.is_file() and path.suffix != ".pyc"}


@pytest.mark.parametrize("kind", ["wheel", "sdist", "git"])
def test_an_install_makes_a_working_book(kind, source, tmp_path):
    if kind == "git":
        for command in ("init -q", "add .", "-c user.name=test -c user.email=test@example.org commit -qm Test"):
            run("git", *command.split(), cwd=source)
        requirement = f"git+{source.as_uri()}"
    else:
        (requirement,) = source.glob("dist/*.whl" if kind == "wheel" else "dist/*.tar.gz")
    python, chalkproof = install(requirement, tmp_path)
    try_a_book(python, chalkproof, tmp_path)
    run(chalkproof, "new", "notes", "--notes", cwd=tmp_path)
    assert files(tmp_path / "notes") == files(source)


def test_the_notes_work_from_a_wheel(source, tmp_path):
    try_a_book(*install(*source.glob("dist/*.whl"), tmp_path), tmp_path, "--notes")
