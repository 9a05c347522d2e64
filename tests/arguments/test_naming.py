"""A user's function goes by its name, or by its text."""

from exactodds._arguments.naming import function_name, lambda_text


def test_a_function_goes_by_its_name():
    def payout(x):
        return x

    assert [function_name(f) for f in (payout, abs, lambda x: x, {}.get)] == ["payout", "abs", None, None]


def test_a_lambda_goes_by_its_own_text():
    even, large = (lambda x: x % 2 == 0), (lambda x: x >= 5 and x != "a >= b")
    assert lambda_text(even, "X") == "X mod 2 = 0"
    assert lambda_text(large, "total") == "total ≥ 5 and total ≠ 'a >= b'"


def test_a_lambda_that_is_long_or_has_no_source_has_no_text():
    assert lambda_text(eval("lambda x: x + 1"), "X") is None
    assert lambda_text(lambda x: x + x + x + x + x + x + x + x + x + x + x + x + x + x, "X") is None
