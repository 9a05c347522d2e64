"""The quick ways to read and judge a bare number give what the full ones do."""

import random

import pytest
import sympy as sp

import exactodds as eo
from exactodds._claims.claim import Claim
from exactodds.errors import InputError


def finding(claim, truth):
    try:
        verdict = eo.verify(claim, truth)
    except InputError:
        return None
    return verdict.status, verdict.explanation


@pytest.mark.parametrize("truth", ["671/1296", "sqrt(5)", "1 - exp(-2)", "3744", "1/509", "1/8"])
def test_bare_numbers(truth, monkeypatch):
    rng, value, claims = random.Random(truth), float(sp.sympify(truth)), ["0", "1", "3.744", "1/0", "007", "0.0"]
    for places in [0, 1, 2, 3, 5, 14, 15, 16, 17] * 2:
        near = abs(value + rng.uniform(-2, 2) / 10**places)
        claims += [f"{near:.{places}f}", f"{near:.{places}%}", f"{round(near * 509)}/509"]
    quick = [finding(claim, truth) for claim in claims]
    monkeypatch.setattr(Claim, "_is_far_from", lambda *_: False)
    # With spaces, a fraction or a percentage goes through the parser.
    assert quick == [finding(f"{claim} ".replace("/", " / ").replace("%", " %"), truth) for claim in claims]
    assert len({each and each[0] for each in quick}) >= 3
