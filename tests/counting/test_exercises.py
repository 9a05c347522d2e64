"""Exercises of a first course: the value, and the line that a book would write."""

import math
import re
from functools import reduce

import pytest
import sympy as sp
from support import holds, n

import exactodds as eo
from exactodds import arrangements, selections, shares
from exactodds._kernels import words
from exactodds.errors import DerivationError, InputError, LimitError

DIGITS = arrangements("0123456789", size=4)
TABLE = arrangements("ABCDEF", circle=True)
PEOPLE = selections({"women": 5, "other men": 5, "rivals": 2}, 5)
LOTTERY = selections({"winning": 6, "losing": 43}, 6)


def each(model, call, groups, **bounds):
    return reduce(lambda narrowed, group: getattr(narrowed, call)(*group, **bounds), groups, model)


def every_kind(kinds, members, size, **bounds):
    return each(selections(dict.fromkeys(range(kinds), members), size), "having", zip(range(kinds)), **bounds)


EXERCISES = [
    (arrangements("MISSISSIPPI").count, 34650, "11!/(4!·4!·2!)"),
    (arrangements("MISSISSIPPI").apart("S").count, 7350, "C(8, 4)"),
    (arrangements("DAUGHTER").together(*"AUE").count, 4320, "3!·6!"),
    (arrangements("EXAMINATION", size=4).count, 2454, "18 + 756 + 1680"),
    (arrangements("ABCDEF").before("A", "B").count, 360, "720/2"),
    (arrangements("ABCDWXYZ").apart(*"ABCD").apart(*"WXYZ").count, 1152, "2·4!·4!"),
    (arrangements("ABCDEFGHI").at(1, "I").together("A", "B").apart(*"CDE").count, 2880, "5 gaps"),
    (arrangements("ABCDE").at(1, *"BCDE").at(-1, *"ACDE").count, 78, "5! - 4! - 4! + 3!"),
    (arrangements("RRRRBBBB", circle=True).count, 10, "Burnside"),
    (TABLE.apart("A", "B").count, 72, "5! - 2!·4!"),
    (TABLE.apart("A", "B").probability, "3/5", "1 - 48/120"),
    (each(TABLE, "apart", ["AB", "CD", "EF"]).count, 32, "120 - 144 + 72 - 16"),
    (DIGITS.at(1, *"123456789").at(-1, *"02468").count, 2296, "9·8·7 + 4·8·8·7"),
    (PEOPLE.having("women", exactly=2).having("rivals", at_most=1).count, 300, "35 - 5"),
    (LOTTERY.having("winning", exactly=4).probability, "645/665896", "C(6, 4)·C(43, 2)"),
    (every_kind(13, 4, 5, at_most=1).count, 1317888, "C(13, 5)"),
    (every_kind(4, 13, 5, at_least=1).count, 685464, "2 + 1 + 1 + 1"),
    (every_kind(4, 13, 13, at_least=1).count, 602586261420, "C(4, 1)·C(39, 13)"),
    (lambda: shares(13, among=5), 2380, "C(17, 4)"),
    (lambda: shares(11, among=3, at_most=4), 3, "78 - 84 + 9"),
    (lambda: shares(5, among=3, at_least=1, distinct_items=True), 150, "243 - 96 + 3"),
    (arrangements("AAAB").apart("A").count, 0, "there is no way"),
]


@pytest.mark.parametrize(("ask", "value", "line"), EXERCISES, ids=[line for _, _, line in EXERCISES])
def test_the_argument_is_the_usual_one(ask, value, line):
    answer = ask()
    holds(answer, sp.Rational(value))
    assert line in " ".join(str(answer).split()) and len(answer.steps) <= 5


def test_a_restriction_leaves_its_model_as_it_was():
    assert TABLE.apart("A", "B").count() < TABLE.count() == 120
    assert PEOPLE.having("women", exactly=2).count() < PEOPLE.count() == 792


def test_symbols():
    holds(shares(n, among=3), (n + 1) * (n + 2) / 2)
    holds(shares(n, among="k", at_least=1).subs({n: 9, "k": 4}), 56)
    holds(shares(n, among=3, at_least=1, distinct_items=True).subs({n: 5}), 150)
    holds(shares(7, among="k", at_most=2).subs({"k": 5}), 30)
    of_each = every_kind(3, 2, n, at_least=1).count()
    assert [of_each.subs({n: size}).value for size in range(7)] == [0, 0, 0, 8, 12, 6, 1]
    holds(arrangements("ABCDE", size="k").count().subs({"k": 2}), 20)
    sample = selections({"good": "N - D", "bad": "D"}, n).having("bad", exactly="k").probability()
    holds(sample.subs({"N": 10, "D": 3, n: 4, "k": 1}), sp.Rational(1, 2))


def test_large_questions():
    couples = [(2 * i, 2 * i + 1) for i in range(15)]
    holds(each(arrangements(range(30)), "together", couples).count(), 2**15 * math.factorial(15))
    holds(shares(10**9, among=3, at_most=4 * 10**8), math.comb(2 * 10**8 + 2, 2))
    tangle = each(arrangements(range(30)), "apart", [range(10), range(6, 16), range(0, 30, 3)])
    assert tangle.count().check()
    # No three of 23 people share a birthday.
    assert f"{shares(23, among=365, at_most=2, distinct_items=True) / 365**23:.4f}" == "0.9873"


def test_a_count_by_machine_says_so_and_is_counted_again(monkeypatch):
    count = arrangements("MISSISSIPPI").apart("S").apart("I").apart("P").count()
    holds(count, 2016)
    assert "by machine" in str(count)
    monkeypatch.setattr(words, "count_words", lambda *rules, **options: 2017)
    with pytest.raises(DerivationError):
        count.check()


@pytest.mark.parametrize(
    "ask",
    [
        lambda: arrangements(range(10**12)),
        lambda: each(arrangements(range(60)), "apart", [(i, i + 1) for i in range(59)]).count(),
        lambda: selections({"a": 10**30, "b": 10**30}, 10**25).count(),
        lambda: selections(range(2000), 3),
        lambda: shares(10**6, among=10**4, at_most=500),
    ],
)
def test_too_large(ask):
    with pytest.raises(LimitError):
        ask()


@pytest.mark.parametrize(
    ("ask", "cure"),
    [
        (lambda: arrangements("Ann Bob"), "words or letters"),
        (lambda: arrangements({"men": 3}), "alike"),
        (lambda: arrangements(5), "text or a list"),
        (lambda: arrangements(""), "no items"),
        (lambda: arrangements([[1], [2]]), "tuple"),
        (lambda: arrangements("ABC", circle="no"), "True"),
        (lambda: arrangements("ABC").together("AB"), "each of its letters"),
        (lambda: arrangements("ABC").apart("A", "Z"), "Choose from"),
        (lambda: arrangements("ABC").apart(), "no items"),
        (lambda: arrangements([1, 2]).at(1, "1"), "there is 1"),
        (lambda: arrangements("ABC").at(0, "A"), "Count from 1"),
        (lambda: arrangements("ABC").at(-4, "A"), "Count from 1"),
        (lambda: arrangements("ABC").before("A", "A"), "two different"),
        (lambda: arrangements("ABC", size=4).probability(), "smaller"),
        (lambda: arrangements("AAB", size="k").count(), "Give a number"),
        (lambda: TABLE.at(1, "A"), "no first place"),
        (lambda: TABLE.before("A", "B"), "no first place"),
        (lambda: PEOPLE.having("woman", exactly=1), "Did you mean"),
        (lambda: PEOPLE.having("women"), "exactly="),
        (lambda: PEOPLE.having("women", exactly=1, at_most=2), "exactly="),
        (lambda: PEOPLE.having("women", at_least="k"), "Give numbers"),
        (lambda: selections({"a": 2}, 3).probability(), "smaller"),
        (lambda: selections(10, 3), "comb"),
        (lambda: shares(3, among=0), "1 or more"),
        (lambda: shares(n, among=3, at_most=4), "Give numbers"),
    ],
)
def test_bad_questions(ask, cure):
    with pytest.raises(InputError, match=cure):
        ask()


def test_the_smallest_counts_read_well():
    small = [count(a, b) for count in (eo.comb, eo.perm, eo.multinomial) for a in range(5) for b in range(5)]
    for count in [*small, *map(eo.derangements, range(4)), eo.comb(n, n - 1), eo.multinomial(3)]:
        assert count.check() and not re.search(r"/1!$|/1! =|\b1 (things|places)|the 1 left", str(count))
    assert "C(3, 2) = C(3, 1) = 3" in str(eo.comb(3, 2))
    holds(eo.comb(n, n - 1), n)
