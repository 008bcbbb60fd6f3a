import subprocess
import sys
from pathlib import Path


def test_no_guard_can_be_dropped_unnoticed():
    """In a process of its own, since it compiles the package anew."""
    done = subprocess.run(
        [sys.executable, Path(__file__).with_name("guards.py")], capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stdout + done.stderr
