"""Pictures of every kind, plain and awkward, for the tests of their check and of their drawing."""

import itertools
from decimal import Decimal

import sympy as sp
from support import NASTY, ODD, p

import exactodds as eo
from exactodds._expressions.written import Factors, Figure, Ratio, compare, minus
from exactodds._notation.exhibits import Backed, Label, Notation
from exactodds._notation.pictures import Branch, DiceGrid, Tree, TwoWay, Venn
from exactodds._notation.references import Reference

LONG = "the patient has been referred to the hospital by a doctor"
HOSTILE = [NASTY, *ODD, LONG, "W" * 70]


def figure(digits):
    return Figure(Decimal(digits))


def working(*pictures):
    """The pictures, between a step that they may refer to and the answer."""
    given = eo.Step("We are given", "q", "0.02")
    steps = [given, eo.Step("So", "r", "1 - q", "0.98", *pictures), eo.Step("Lastly", "P", "r/2", "49/100")]
    return eo.Derivation("Pictured", steps, assumptions=["0 < p < 1"])


def screening():
    def results(positive, negative, both, only):
        return [
            Branch(Label("positive"), figure(positive), product=figure(both), marked=True),
            Branch(Label("not positive"), figure(negative), product=figure(only)),
        ]

    ill = Branch(Label("ill"), Reference("q", figure("0.02")), results("0.98", "0.02", "0.0196", "0.0004"))
    well = Branch(Label("not ill"), Reference("r", figure("0.98")), results("0.26", "0.74", "0.2548", "0.7252"))
    return Tree([], [ill, well])


def draws(urn, levels, *, stop=None, written=False, chances=(), taken=()):
    """The branches of draws without replacement. The paths whose first two are alike are marked."""
    branches = []
    for kind, count in urn.items():
        along, path = (*chances, Ratio(count, sum(urn.values()))), (*taken, kind)
        if len(path) < levels and kind != stop:
            after = draws(urn | {kind: count - 1}, levels, stop=stop, written=written, chances=along, taken=path)
            branches.append(Branch(Label(kind), along[-1], after))
        else:
            product = Factors(*along).doit()
            product = compare(Factors(*along), "==", product) if written else product
            branches.append(Branch(Label(kind), along[-1], product=product, marked=path[1:2] == path[:1]))
    return branches


def tosses():
    sides = {"H": p, "T": minus(1, p)}

    def after(first):
        return [Branch(Notation(s), c, product=Factors(sides[first], c), marked=s != first) for s, c in sides.items()]

    return Tree([Notation("X_1"), Notation("X_2")], [Branch(Notation(s), c, after(s)) for s, c in sides.items()])


def venn(names, chances, asked, condition=None):
    every = list(itertools.product((True, False), repeat=len(names)))
    within = condition and [region for region in every if condition(*region)]
    return Venn(names, dict(zip(every, chances, strict=False)), [r for r in every if asked(*r)], within)


def dice(faces, asked, condition=None, *, totals=True):
    sides = range(1, faces + 1)
    throws = list(itertools.product(sides, sides))
    within = condition and [throw for throw in throws if condition(*throw)]
    cells = {throw: sum(throw) for throw in throws if totals}
    return DiceGrid(
        Label("first die"), Label("second die"), sides, sides, cells, [t for t in throws if asked(*t)], within
    )


def two_way(names, rows, columns, weights, **options):
    whole = sum(map(sum, weights))
    cells = {
        (row, column): Ratio(weight, whole)
        for row, line in zip(rows, weights, strict=True)
        for column, weight in zip(columns, line, strict=True)
        if weight
    }
    margins = [[Ratio(sum(line), whole) for line in lines] for lines in (weights, zip(*weights, strict=True))]
    return TwoWay(*names, rows, columns, cells, *margins, **options)


A, B, C, X, Y = map(Notation, "ABCXY")
ORDINALS = [Label(word) for word in ("first", "second", "third", "fourth")]
PLAIN = {
    "screening": screening(),
    "two draws": Tree(ORDINALS[:2], draws({"red": 6, "blue": 9}, 2, written=True)),
    "three kinds": Tree(ORDINALS[:2], draws({"red": 5, "white": 3, "blue": 2}, 2)),
    "uneven": Tree([], draws({"miss": 7, "hit": 3}, 3, stop="hit")),
    "symbols": tosses(),
    "union": venn([A, B], map(figure, ["0.12", "0.18", "0.28", "0.42"]), lambda a, b: a or b),
    "partly known": venn([A, B], [Backed(figure("0.02"), Reference("q"))], lambda a, b: not (a or b)),
    "three events": venn(
        [Label("French"), Label("German"), Label("Spanish")],
        [Ratio(count, 100) for count in (2, 4, 10, 10, 2, 8, 14, 50)],
        lambda a, b, c: a and (b or c),
        lambda a, b, c: a,
    ),
    "joint": two_way([X, Y], [0, 1], [1, 2, 3], [[1, 2, 0], [3, 2, 4]], shaded=[(1, 2), (1, 3)]),
    "survey": two_way(
        [Label("sex"), Label("habit")],
        ["man", "woman"],
        ["smokes", "does not"],
        [[19, 41], [12, 28]],
        shaded=[("man", "smokes")],
        within=[("man", "smokes"), ("woman", "smokes")],
    ),
}
GRIDS = {
    "total": dice(6, lambda x, y: x + y == 7),
    "given": dice(6, lambda x, y: x == 6 and x + y >= 9, lambda x, y: x + y >= 9),
    "bare": dice(4, lambda x, y: x > y, lambda x, y: x != y, totals=False),
}
AWKWARD = {
    "sixteen leaves": Tree(ORDINALS, draws({"red": 12, "black": 14}, 4)),
    "long tree": Tree([Label(LONG)] * 4, draws({LONG: 12, "W" * 70: 14}, 4)),
    "hostile tree": Tree([Label(NASTY)], draws(dict.fromkeys(HOSTILE, 1), 1)),
    "long names": venn(
        [Label(LONG), Notation("X_1 ≥ 3 and not {}", Label(NASTY)), Label("単勝 ♠ é")],
        [*[sp.Rational(1234567, 98765431)] * 7, sp.Rational(90123462, 98765431)],
        lambda *inside: sum(inside) == 1,
    ),
    "no chances": venn([Label(LONG), Label(NASTY)], [], lambda a, b: a and b, lambda a, b: b),
    "twelve faces": dice(12, lambda x, y: x + y > 8),
    "hostile grid": DiceGrid(Label(LONG), Label(NASTY), HOSTILE[:4], HOSTILE[4:9], {(NASTY, ODD[3]): NASTY}, []),
    "hostile table": two_way([Label(NASTY), Label(LONG)], HOSTILE[:8], HOSTILE[3:], [range(1, 9)] * 8),
}
PICTURES = PLAIN | GRIDS | AWKWARD
