"""What a later round takes from an earlier one is what it would have computed."""

import pytest

from chalkproof import Eq, define, exp, function, memo, symbols, verifier
from chalkproof.notation import tree as t


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(memo, "folder", tmp_path)


def test_a_verdict_comes_back_whole():
    def claim():
        z = symbols("z")
        return Eq(define("g", z, exp(z))(z) / z * z, exp(z))

    first = memo.recall(claim(), lambda: verifier.judge(claim()))
    assert first.conditions
    assert memo.recall(claim(), pytest.fail) == first


def test_keys_that_differ_in_anything_share_nothing():
    z, positive = symbols("z"), symbols("z", positive=True)
    formulas = [z, positive, z + 1, 1 + z, z * 1, exp(z), define("g", z, z)(z), define("g", z, z**2)(z)]
    own = [function("f")(z), function("f", positive=True)(z)]
    own += [function("f", derivative=lambda x, k=k: k * x)(z) for k in (1, 2)]
    keys = [*formulas, *own, t.Neg(z), (z,), [z], 1, True, 1.0, "1", ("a", "b"), ("ab",), {"a": "b"}, None]
    for _ in range(2):
        assert [memo.recall(key, lambda place=place: place) for place, key in enumerate(keys)] == [*range(len(keys))]


def test_a_key_that_holds_code_is_never_remembered():
    def key():
        pass

    assert [memo.recall(key, lambda value=value: value) for value in (1, 2)] == [1, 2]
