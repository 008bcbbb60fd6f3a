"""The project as users get it: packed, installed outside the checkout, and run there. This needs a package index."""

import os
import shutil
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from filelock import FileLock

ROOT = Path(__file__).parents[1]
PROJECT = ("chalkproof", "derivations", "numeric", "site", "pyproject.toml", "README.md", "LICENSE", ".gitignore")

# A shell's background job ignores Ctrl-C, and so would the servers that the tests stop with it.
signal.signal(signal.SIGINT, signal.default_int_handler)


def run(*command, cwd):
    env = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHONPATH", "PYTEST_"))}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8", timeout=1800)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


class Install:
    """An environment that borrows this one's libraries, but not its Chalkproof: their .pth files are not read."""

    def __init__(self, folder):
        self.folder = folder
        self.places = sysconfig.get_paths("venv", vars={"base": folder / "env", "platbase": folder / "env"})

    def make(self, requirement):
        run(sys.executable, "-m", "venv", "--without-pip", "env", cwd=self.folder)
        python, packages = shutil.which("python", path=self.places["scripts"]), Path(self.places["purelib"])
        run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", requirement, cwd=self.folder)
        (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
        assert str(self.folder) in self.run("python", "-c", "import chalkproof; print(chalkproof.__file__)")
        assert [path.name for path in packages.iterdir() if "." not in path.name] == ["chalkproof"]
        return self

    def run(self, program, *arguments, cwd="."):
        return run(shutil.which(program, path=self.places["scripts"]), *arguments, cwd=self.folder / cwd)


@pytest.fixture(scope="session")
def once(tmp_path_factory):
    """Fills a folder once in a run, however many workers ask for it."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    def filled(name, fill):
        folder, done = base / name, base / f"{name}.done"
        with FileLock(base / f"{name}.lock"):
            if not folder.exists():
                folder.mkdir()
                fill(folder)
                done.touch()
        assert done.exists(), f"an earlier test failed to make {name}"
        return folder

    return filled


@pytest.fixture(scope="session")
def packed(once):
    """A copy of the project as a git repository, with a wheel and an sdist in its dist/."""

    def pack(folder):
        for name in PROJECT:
            (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, folder / name)
        for command in ("init -q", "add .", "-c user.name=test -c user.email=test@example.org commit -qm Test"):
            run("git", *command.split(), cwd=folder)
        run(sys.executable, "-m", "build", cwd=folder)

    return once("packed", pack)


@pytest.fixture
def install(tmp_path):
    return Install(tmp_path).make


@pytest.fixture(scope="session")
def notes(once, packed):
    """The wheel's install, with this repository's book checked and built in notes/."""

    def build(folder):
        installed = Install(folder).make(*packed.glob("dist/*.whl"))
        installed.run("chalkproof", "new", "notes", "--notes")
        shutil.copy(ROOT / "mkdocs.yml", folder / "notes")
        installed.run("python", "-m", "mkdocs", "build", "--strict", cwd="notes")

    return Install(once("notes", build))
