import random

import pytest
from fuzzing import TARGETS, attempt


@pytest.mark.parametrize("name", TARGETS)
def test_random_text_is_read_or_refused(name):
    rng = random.Random(name)
    results = [attempt(name, rng) for _ in range(500)]
    assert [result for result in results if isinstance(result[1], Exception)] == []
    assert {outcome for _, outcome in results} == {"read", "refused"}
