"""Random questions, against a listing of every outcome."""

import itertools
import random
from collections import Counter
from fractions import Fraction

import pytest

import exactodds as eo
from exactodds.errors import InputError


def meets(word, items, circle, call, *named):
    if call == "at":
        return word[named[0] - (named[0] > 0)] in named[1:]
    places = [place for place, item in enumerate(word) if item in named]
    touching = sum((place + 1) % len(word) in places for place in places if circle or place + 1 < len(word))
    if call == "apart":
        return len(word) == 1 or not touching
    if len(places) < sum(item in named for item in items):
        return False
    if call == "together":
        return touching >= len(places) - 1
    return "".join(word).rindex(named[0]) < word.index(named[1])


def random_arrangement(rng, most=6):
    items = "ABCDEFGH"[: rng.randint(1, most)]
    if rng.random() < 0.5:
        items = "".join(rng.choices(items[: rng.randint(2, 4)], k=len(items)))
    if rng.random() < 0.1:
        items = (items[:3] * 4)[: rng.choice([4, most])]
    kinds, circle = sorted(set(items)), rng.random() < 0.35
    size = len(items) if rng.random() < 0.65 else rng.randint(1, len(items))
    restrictions = []
    for _ in range(rng.choice([0, 1, 1, 2, 2, 2, 3, 3, 4])):
        call = rng.choice(["together", "apart"] + ["before", "at", "at"] * (not circle))
        named = rng.sample(kinds, min(len(kinds), rng.choice([1, 2, 2, 2, 3])))
        if call == "at":
            named = rng.choice([named, [kind for kind in kinds if kind != named[0]] or named])
            restrictions.append((call, rng.choice([1, -1, rng.randint(1, size)]), *named))
        elif call != "before" or len(named) == 2:
            restrictions.append((call, *named))
    return items, size, circle, restrictions


def agrees_with_listing(items, size, circle, restrictions):
    model = eo.arrangements(items, size=size, circle=circle)
    for call, *named in restrictions:
        model = getattr(model, call)(*named)
    deals = Counter(itertools.permutations(items, size))
    good = [word for word in deals if all(meets(word, items, circle, *rule) for rule in restrictions)]
    different = {min(word[turn:] + word[:turn] for turn in range(size)) if circle else word for word in good}
    count, chance = model.count(), model.probability()
    assert count.value == len(different), model
    assert chance.value == Fraction(sum(deals[word] for word in good), deals.total()), model
    assert count.check() and chance.check() and str(count) and str(chance)
    return count


@pytest.mark.parametrize("seed", range(4))
def test_arrangements(seed):
    rng = random.Random(seed)
    counts = [agrees_with_listing(*random_arrangement(rng)) for _ in range(80)]
    assert sum("by machine" in str(count) for count in counts) < 8


@pytest.mark.parametrize("items", ["AABB", "AAABBB", "AABBCC", "AAAABBBB", "AAAABBCC", "AAAA"])
def test_circles_that_repeat_themselves(items):
    for size, rules in itertools.product({2, 4, len(items)}, [[], [("apart", "A")], [("together", "A")]]):
        agrees_with_listing(items, size, True, rules)


def random_selection(rng):
    kinds = {kind: rng.randint(0, 4) for kind in ["red", "blue", "green", "white"][: rng.randint(1, 4)]}
    size, rules = rng.randint(0, sum(kinds.values())), []
    for _ in range(rng.randint(0, 4)):
        words = rng.choice([["exactly"], ["at_least"], ["at_least"], ["at_most"], ["at_least", "at_most"]])
        rules.append((rng.choice(list(kinds)), {word: rng.choice([0, 1, 1, 1, 2, 2, 3]) for word in words}))
    if rules and rng.random() < 0.2:  # kinds on a par, as suits are
        kinds = dict.fromkeys(kinds, rng.randint(1, 3))
        size, rules = rng.randint(0, sum(kinds.values())), [(kind, rules[0][1]) for kind in kinds]
    return kinds, size, rules


def selection(kinds, size, rules):
    model = eo.selections(kinds, size)
    for kind, bounds in rules:
        model = model.having(kind, **bounds)
    return model


def hands(kinds, size, rules):
    def fits(many, exactly=None, at_least=0, at_most=99):
        return exactly in (None, many) and at_least <= many <= at_most

    every = itertools.combinations(Counter(kinds).elements(), size)
    return [all(fits(hand.count(kind), **bounds) for kind, bounds in rules) for hand in every]


def test_selections(seed=0):
    rng = random.Random(seed)
    for _ in range(200):
        question = random_selection(rng)
        model, listing = selection(*question), hands(*question)
        count, chance = model.count(), model.probability()
        assert (count.value, chance.value) == (sum(listing), Fraction(sum(listing), len(listing))), model
        assert count.check() and chance.check() and str(chance)


def test_selections_with_symbols(seed=0):
    rng, compared = random.Random(seed), 0
    for _ in range(60):
        kinds, size, rules = random_selection(rng)
        general = rng.choice([(kinds | {"red": "n"}, size), (kinds, "n")])
        number = size if general[1] == "n" else kinds["red"]
        try:
            count = selection(*general, rules).count()
        except InputError:  # it is no short formula
            continue
        assert count.check()
        if all(condition.subs("n", number) for condition in count.assumptions):
            assert count.subs({"n": number}).value == sum(hands(kinds, size, rules)), (general, rules, number)
            compared += 1
    assert compared > 30


@pytest.mark.parametrize("distinct", [False, True])
def test_shares(distinct):
    for items, among in itertools.product(range(7), range(1, 5)):
        ways = itertools.product(range(among), repeat=items)
        sizes = Counter(tuple(map(way.count, range(among))) for way in ways)
        for low, high in itertools.product(range(3), [None, 0, 1, 2, 3]):
            fitting = [n for held, n in sizes.items() if min(held) >= low and (high is None or max(held) <= high)]
            count = eo.shares(items, among=among, at_least=low, at_most=high, distinct_items=distinct)
            assert count.value == (sum(fitting) if distinct else len(fitting)) and count.check()
