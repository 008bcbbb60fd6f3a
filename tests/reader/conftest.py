import pytest

from chalkproof.reader import check_document


@pytest.fixture
def check(tmp_path):
    """Write a document and check it."""

    def run(text, name="notes.md"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return check_document(path, tmp_path)

    return run


@pytest.fixture
def statuses(check):
    return lambda text, name="notes.md": [step.status for step in check(text, name).steps]
