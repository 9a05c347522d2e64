"""Random networks of variables, built twice: with the library, and as a list of worlds in plain fractions."""

import itertools
import math
import operator
import random
from fractions import Fraction as F
from typing import Any, NamedTuple

import exactodds as eo

SIGNS = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]


class Twin(NamedTuple):
    ours: Any
    at: Any  # its value in a world


def reading(name, variable):
    return Twin(variable, operator.itemgetter(name))


class Network:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.worlds, self.numbers, self.flags, self.rows = [({}, F(1))], [], [], []
        self.names = iter(a + b for a, b in itertools.product("pqrstuvwxyz", "aeiou"))
        makers = [self.thrown, self.alike, self.alike, self.dealt, self.dealt, self.joint, self.facts]
        self.rng.choice(makers[:-1])()
        for _ in range(self.rng.randint(0, 2)):
            if len(self.worlds) < 100:
                self.rng.choice([*makers, self.linked, self.linked, self.linked])()

    def table(self, outcomes):
        weights = [self.rng.choice([1, 1, 2, 3, 4]) for _ in outcomes]
        return {outcome: F(weight, sum(weights)) for outcome, weight in zip(outcomes, weights, strict=True)}

    def law(self):
        rng = self.rng
        kind = rng.randrange(6)
        if kind < 2:
            sides = rng.randint(2, 4)
            return eo.die(sides), dict.fromkeys(range(1, sides + 1), F(1, sides))
        if kind == 2:
            n, p = rng.randint(1, 3), F(rng.randint(1, 4), 5)
            return eo.Distribution.binomial(n, float(p)), {
                k: math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1)
            }
        table = self.table([0, 1] if kind == 3 else rng.sample([-1, 0, 1, 2, 3, F(1, 2)], rng.randint(1, 3)))
        return table, table

    def grow(self, names, variables, chances):
        """`chances` gives, for a world, the chance of each tuple of the new values."""
        self.worlds = [
            (world | dict(zip(names, values, strict=True)), chance * more)
            for world, chance in self.worlds
            for values, more in chances(world).items()
            if more
        ]
        return list(map(reading, names, variables))

    def thrown(self):
        name, (law, table) = next(self.names), self.law()
        self.numbers += self.grow([name], [eo.variable(name, law)], lambda _: {(x,): p for x, p in table.items()})

    def copies(self, stem, variables, table_at):
        def chances(world):
            table = table_at(world)
            return {xs: math.prod(table[x] for x in xs) for xs in itertools.product(table, repeat=len(variables))}

        self.rows.append(self.grow([(stem, place) for place in range(len(variables))], variables, chances))
        self.numbers += self.rows[-1]

    def alike(self):
        stem, (law, table) = next(self.names), self.law()
        count = self.rng.randint(2, 5 if len(self.worlds) == 1 and len(table) < 4 else 3)
        self.copies(stem, eo.variables(stem, law, count=count), lambda _: table)

    def dealt(self):
        rng, stem = self.rng, next(self.names)
        stock = (
            dict.fromkeys(range(rng.randint(2, 5)), 1)
            if rng.random() < 0.4
            else {x: rng.randint(1, 3) for x in range(3)}
        )
        items = [kind for kind, count in stock.items() for _ in range(count)]
        count = rng.randint(1, min(len(items), 4))
        chances = {}
        for hand in itertools.permutations(items, count):
            chances[hand] = chances.get(hand, 0) + F(1, math.perm(len(items), count))
        self.rows.append(
            self.grow([(stem, place) for place in range(count)], eo.deal(stem, stock, count=count), lambda _: chances)
        )
        self.numbers += self.rows[-1]

    def joint(self):
        names = [next(self.names) for _ in range(self.rng.choice([2, 2, 3]))]
        table = self.table(
            self.rng.sample(list(itertools.product(range(3), repeat=len(names))), self.rng.randint(2, 6))
        )
        self.numbers += self.grow(names, eo.variables(names, table, joint=True), lambda _: table)

    def facts(self):
        a, b = names = [next(self.names), next(self.names)]
        first, hit, miss = (F(self.rng.randint(1, 9), 10) for _ in range(3))
        events = eo.events(names, {a: float(first), f"{b} | {a}": float(hit), f"{b} | not {a}": float(miss)})
        table = {
            (x, y): (first if x else 1 - first) * (p if y else 1 - p)
            for x, p in ((True, hit), (False, miss))
            for y in (True, False)
        }
        self.flags += self.grow(names, events, lambda _: table)

    def linked(self):
        parents = [
            self.rng.choice([self.number, self.number, self.event])(self.rng.choice([0, 0, 1]))
            for _ in range(self.rng.choice([1, 1, 2]))
        ]
        cases = {tuple(parent.at(world) for parent in parents): None for world, _ in self.worlds}
        laws, stem = {case: self.law() for case in cases}, next(self.names)
        variables = eo.variables(
            stem,
            lambda *case: laws[case][0],
            count=self.rng.choice([1, 1, 2]),
            given=[parent.ours for parent in parents],
        )
        self.copies(stem, variables, lambda world: laws[tuple(parent.at(world) for parent in parents)][1])

    def combined(self, ours, theirs, parts):
        return Twin(ours(*(part.ours for part in parts)), lambda world: theirs(*(part.at(world) for part in parts)))

    def constant(self):
        value = self.rng.choice([0, 1, 1, 2, 2, 3, 4, -1])
        return Twin(value, lambda _: value)

    def compared(self, sign, left, right):
        return self.combined(sign, sign, [left, right])

    def several_events(self, depth):
        rng = self.rng
        if not self.rows or rng.random() < 0.4:
            return [self.event(depth - 1) for _ in range(rng.randint(2, 3))]
        row, sign, limit, kind = (
            rng.choice(self.rows),
            rng.choice(SIGNS[:2] * 2 + SIGNS),
            self.constant(),
            rng.randrange(6),
        )
        if kind == 0 and len(row) > 1:
            return [self.compared(sign, *pair) for pair in itertools.combinations(row, 2)]
        if kind == 1 and len(row) > 1:
            return [self.compared(sign, *pair) for pair in itertools.pairwise(row)]
        if kind == 2:
            return [
                self.compared(sign, each, Twin(place, lambda _, place=place: place)) for place, each in enumerate(row)
            ]
        return [self.compared(sign, each, limit) for each in row]

    def number(self, depth):
        rng, kind = self.rng, self.rng.randrange(12)
        if depth <= 0 or kind == 0:
            return rng.choice(self.numbers)
        one = self.number(depth - 1)
        many = rng.choice(self.rows) if self.rows and rng.random() < 0.6 else [one, self.number(depth - 1)]
        if kind <= 3:
            sign = rng.choice([operator.add, operator.sub, operator.mul])
            return self.combined(
                sign, sign, rng.sample([one, rng.choice([self.constant(), self.number(depth - 1)])], 2)
            )
        if kind <= 5:
            return self.combined(lambda *xs: sum(xs), lambda *xs: sum(xs), many)
        if kind == 6:
            return self.combined(
                *rng.choice([(eo.maximum, max), (eo.minimum, min)]), many if len(many) > 1 else [one, self.constant()]
            )
        if kind <= 8:
            return self.combined(eo.how_many, lambda *events: sum(events), self.several_events(depth))
        if kind == 9:
            place = rng.randrange(len(many))
            return self.combined(lambda *xs: eo.in_order(xs)[place], lambda *xs: sorted(xs)[place], many)
        if kind == 10:
            return rng.choice(
                [
                    Twin(eo.variable(next(self.names), one.ours), one.at),
                    self.combined(lambda x: x.map(lambda v: v * v % 3), lambda v: v * v % 3, [one]),
                ]
            )
        work = rng.choice([abs, operator.neg, lambda x: x**2, lambda x: x % 2, lambda x: x // 2, lambda x: x / F(2)])
        return self.combined(work, work, [one])

    def event(self, depth):
        rng, kind = self.rng, self.rng.randrange(10)
        if self.flags and rng.random() < 0.3:
            return rng.choice(self.flags)
        if depth <= 0 or kind <= 3:
            other = self.constant() if rng.random() < 0.75 else self.number(depth - 1)
            return self.compared(rng.choice(SIGNS[:1] * 2 + SIGNS), self.number(depth), other)
        if kind == 4:
            pair = rng.choice(
                [(lambda x: x.between(1, 2), lambda x: 1 <= x <= 2), (lambda x: x.isin({0, 2}), lambda x: x in (0, 2))]
            )
            return self.combined(*pair, [self.number(depth - 1)])
        if kind == 5:
            return self.combined(operator.invert, operator.not_, [self.event(depth - 1)])
        pair = rng.choice([(eo.all_of, lambda *events: all(events)), (eo.any_of, lambda *events: any(events))])
        return self.combined(*pair, self.several_events(depth))

    def question(self):
        """A derivation, and its value from the worlds."""
        rng = self.rng
        given = self.event(rng.randint(0, 1)) if rng.random() < 0.45 else None
        given = given if given is not None and any(given.at(world) for world, _ in self.worlds) else None
        worlds = [(world, chance) for world, chance in self.worlds if given is None or given.at(world)]

        def mean(value):
            return sum(value(world) * chance for world, chance in worlds) / sum(chance for _, chance in worlds)

        ask, known = rng.choice([eo.P] * 5 + [eo.E, eo.E, eo.Var, eo.Cov]), None if given is None else given.ours
        first, second = (self.event if ask is eo.P else self.number)(rng.randint(0, 2)), self.number(1)
        if ask in (eo.P, eo.E):
            return ask(first.ours, given=known), mean(first.at)
        second = first if ask is eo.Var else second
        spread = mean(lambda world: first.at(world) * second.at(world)) - mean(first.at) * mean(second.at)
        return (
            eo.Var(first.ours, given=known) if ask is eo.Var else eo.Cov(first.ours, second.ours, given=known)
        ), spread
