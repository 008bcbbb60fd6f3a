import pytest

from chalkproof.core.work import working


@pytest.fixture(autouse=True)
def work():
    with working(10**8):
        yield
