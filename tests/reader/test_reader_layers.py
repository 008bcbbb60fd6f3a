"""Each stage of the reader imports only those before it."""

import re
from pathlib import Path

import pytest

from chalkproof import reader

STAGES = ["text", "syntax", "context", "translation", "judging"]


@pytest.mark.parametrize("stage", STAGES)
def test_a_stage_imports_no_later_one(stage):
    code = "".join(path.read_text("utf-8") for path in (Path(reader.__file__).parent / stage).glob("*.py"))
    imported = set(re.findall(r"from \.\.(\w+)", code))
    assert imported
    assert imported <= {"document", "limits", *STAGES[: STAGES.index(stage)]}
