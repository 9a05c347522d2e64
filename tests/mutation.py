"""Every way to alter one displayed number or operator of a step, and a judge of whether the step is still true.

The judge reads what is displayed, with sympy's own arithmetic, so it shares nothing with the forms' values.
"""

import copy
from dataclasses import replace
from decimal import Decimal

import sympy as sp

import exactodds as eo
from exactodds._arguments.events import Bound, OutcomeEvent
from exactodds._arguments.ranges import Combined
from exactodds._chains.long_waits import Enclosed, Enclosure
from exactodds._distributions.sums import Term
from exactodds._expressions import written
from exactodds._expressions.written import (
    Arrange,
    Call,
    Choose,
    Comparison,
    Factors,
    Figure,
    Long,
    LongProduct,
    LongSum,
    Negative,
    Power,
    Ratio,
    Terms,
)
from exactodds._kernels.weights import Weights
from exactodds._notation.entries import Equations
from exactodds._notation.exhibits import (
    Backed,
    Chart,
    Exhibit,
    Label,
    LabelledMatrix,
    Listing,
    Notation,
    Recomputed,
    Shorthand,
)
from exactodds._notation.graphs import Diagram
from exactodds._notation.phrase import Name, parts_of, say
from exactodds._notation.pictures import DiceGrid, Picture, Tree, TwoWay, Venn, drawn, paths
from exactodds._notation.plain import TextPrinter
from exactodds._notation.printer import ELISION
from exactodds._notation.shapes import Adjacent, shape
from exactodds._render.layout import listed_keys, shown_forms
from exactodds._steps.check import is_relation
from exactodds._steps.step import pictures_of

text = TextPrinter()
FAR = 101  # added to a number that picks an entry, since the next entry may well be the same
OTHER_SIGN = {"==": "<", "<": ">", "<=": ">", ">": "<", ">=": "<", "!=": "=="}
OTHER_OPERATOR = {Factors: Terms, Adjacent: Terms, Ratio: Factors, Power: Factors, Choose: Arrange, Arrange: Choose}


def with_fields(holder, **fields):
    twin = sp.Expr.__new__(type(holder)) if isinstance(holder, sp.Basic) else copy.copy(holder)
    vars(twin).update(vars(holder), **fields)
    return twin


def one_changed(items, mutants_of, places=None):
    for place in range(len(items)) if places is None else places:
        for mutant in mutants_of(items[place]):
            yield [*items[:place], mutant, *items[place + 1 :]]


def displayed_places(form):
    count, shown = form.length if isinstance(form, Long) else len(form.args), text.shown(form)
    return [*range(len(shown) - 2), count - 1] if any(part is ELISION for part in shown) else range(count)


def other_keys(key):
    if isinstance(key, tuple):
        yield from map(tuple, one_changed(key, other_keys))
    elif isinstance(key, int):
        yield key + FAR


def other_events(event):
    if isinstance(event, Bound):
        yield with_fields(event, limit=event.limit + FAR)
        yield with_fields(event, sign="<" if event.is_upward else ">")
    elif isinstance(event, Combined):
        yield from (with_fields(event, events=events) for events in one_changed(event.events, other_events))
    elif event.members is None:  # a predicate is shown as the user wrote it
        return
    elif isinstance(event.members, range):
        yield with_fields(event, members=range(event.members.start - FAR, event.members.stop))
        yield with_fields(event, members=range(event.members.start, event.members.stop + FAR))
    else:
        yield from (with_fields(event, members=tuple(keys)) for keys in one_changed(list(event.members), other_keys))


def other_terms(term):
    if isinstance(term, Term):
        yield from (replace(term, copies=term.copies + 1), replace(term, factor=-term.factor))


def other_fields(value):
    if isinstance(value, sp.Basic):
        yield from mutants(value)
    elif isinstance(value, OutcomeEvent):
        yield from other_events(value)
    elif isinstance(value, list):  # the terms of a sum of dice
        yield from one_changed(value, other_terms)
    else:
        yield from other_keys(value)


def other_shorthand(form):
    """Its display comes from its fields, so those are altered."""
    for field, value in vars(form).items():
        for other in other_fields(value) if field not in ("figure", "backing") else ():
            mutant = with_fields(form, **{field: 3 - value if field == "order" else other})
            if text(mutant) != text(form):
                yield mutant


def other_listings(listing):
    entries, scale = listing.weights.entries, listing.weights.scale
    for key in {key for key in listed_keys(listing) if key is not ELISION}:
        yield with_fields(listing, weights=Weights({**entries, key: entries.get(key, 0) + 1}, scale))
        for other in other_keys(key) if key in entries else ():
            moved = {other if known == key else known: weight for known, weight in entries.items()}
            yield with_fields(listing, keys=list(moved), weights=Weights(moved, scale))
    yield with_fields(listing, weights=Weights(entries, scale + 1))


def redrawn(chance):
    """A picture shows the figure of a name, so that is altered, and what it stands for is left alone."""
    chance = sp.sympify(chance, strict=True)
    if isinstance(chance, Backed):
        yield from (Backed(other, chance.backing) for other in redrawn(chance.form))
    elif isinstance(chance, Shorthand) and chance.figure is not None:
        yield from (with_fields(chance, figure=other) for other in redrawn(chance.figure))
    elif isinstance(chance, Comparison):
        yield from other_relations(chance, redrawn)
    elif drawn(chance) is not chance and chance.args:
        yield from (chance.func(*parts) for parts in one_changed(chance.args, redrawn))
    else:
        yield from mutants(chance)


def other_branches(branch):
    yield from (replace(branch, chance=chance) for chance in redrawn(branch.chance))
    yield from (replace(branch, branches=after) for after in one_changed(branch.branches, other_branches))
    yield from (replace(branch, product=other) for other in ([] if branch.product is None else redrawn(branch.product)))


def other_entries(chances):
    return (dict(zip(chances, others, strict=True)) for others in one_changed(list(chances.values()), redrawn))


def other_pictures(picture):
    if isinstance(picture, Tree):
        yield from (with_fields(picture, branches=other) for other in one_changed(picture.branches, other_branches))
    elif isinstance(picture, Venn):
        yield from (with_fields(picture, regions=other) for other in other_entries(picture.regions))
    elif isinstance(picture, TwoWay):
        yield from (with_fields(picture, cells=other) for other in other_entries(picture.cells))
        for edge in ("row_totals", "column_totals"):
            yield from (with_fields(picture, **{edge: other}) for other in one_changed(getattr(picture, edge), redrawn))
    elif isinstance(picture, Diagram):
        for tone in ("shaded", "within"):
            shown = getattr(picture, tone)
            for strips in one_changed(shown.strips, lambda strip: map(tuple, one_changed(strip, mutants))):
                yield with_fields(picture, **{tone: replace(shown, strips=strips)})
    else:  # a grid of dice has labels, and no chances
        assert isinstance(picture, DiceGrid), "a new kind of picture needs its alterations"


def chances_in(picture):
    if isinstance(picture, Diagram):
        return [end for shown in (picture.shaded, picture.within) for s in shown.strips for end in s]
    if isinstance(picture, Tree):
        nodes = [path[-1] for path in paths(picture.branches)]
        return [form for node in nodes for form in (node.chance, node.product) if form is not None]
    return list(picture.regions.values()) if isinstance(picture, Venn) else [c for row in picture.table for c in row]


def other_cells(cell):
    """A chart's cell may be words or a rounded number."""
    return [Notation("{}", Label("other"))] if isinstance(cell, Notation) else mutants(cell)


def other_exhibits(form):
    if isinstance(form, Picture):
        yield from other_pictures(form)
    elif isinstance(form, Listing):
        yield from other_listings(form)
    elif isinstance(form, LabelledMatrix):
        rows = one_changed(
            form.entries, lambda row: one_changed(row, other_cells if isinstance(form, Chart) else mutants)
        )
        yield from (with_fields(form, entries=entries) for entries in rows)
        for edge in ("sides", "tops"):
            yield from (with_fields(form, **{edge: keys}) for keys in one_changed(getattr(form, edge), other_keys))
    else:
        assert isinstance(form, Equations), "a new kind of exhibit needs its alterations"
        lines = one_changed(form.shown, lambda sides: one_changed(sides, mutants))
        yield from (with_fields(form, shown=shown) for shown in lines)
        yield from (with_fields(form, total=total) for total in ([] if form.total is None else mutants(form.total)))


def other_relations(form, other_sides=None):
    links = form.args if isinstance(form, Comparison) else [form]
    sides, signs = [links[0].lhs, *(link.rhs for link in links)], [link.rel_op for link in links]
    versions = [(other, signs) for other in one_changed(sides, other_sides or mutants)]
    versions += [(sides, other) for other in one_changed(signs, lambda sign: [OTHER_SIGN[sign]])]
    for sides, signs in versions:
        links = [sp.Rel(*link, evaluate=False) for link in zip(sides, sides[1:], signs, strict=False)]
        yield type(form)(*links) if isinstance(form, Comparison) else links[0]


def opposite(term):
    return shape(term).args[0] if isinstance(shape(term), Negative) else Negative(term)


def mutants(form):
    form = shape(form)
    if isinstance(form, Exhibit):
        yield from other_exhibits(form)
    elif isinstance(form, Shorthand):
        yield from other_shorthand(form) if form.shown is not None else ()
    elif isinstance(form, Comparison) or form.is_Relational:
        yield from other_relations(form)
    elif form.is_Integer:
        yield form + 1
    elif isinstance(form, Figure):
        yield Figure(form.digits + Decimal(1).scaleb(form.digits.as_tuple().exponent), percent=form.percent)
    elif isinstance(form, sp.MatrixBase):
        yield from (sp.ImmutableMatrix(*form.shape, cells) for cells in one_changed(list(form), mutants))
    elif isinstance(form, Long):
        for place in displayed_places(form):
            part = form.part(place)
            for other in [*mutants(part), opposite(part) if isinstance(form, LongSum) else Ratio(1, part)]:
                yield with_fields(
                    form, part=lambda at, place=place, other=other: other if at == place else form.part(at)
                )
    elif isinstance(form, sp.Piecewise):
        pieces = one_changed([list(piece.args) for piece in form.args], lambda piece: one_changed(piece, mutants))
        yield from (sp.Piecewise(*map(tuple, other), evaluate=False) for other in pieces)
    elif form.args:
        places = displayed_places(form) if isinstance(form, Terms | Factors) else None
        yield from (form.func(*parts) for parts in one_changed(form.args, mutants, places))
        if isinstance(form, Terms):
            yield from (
                Terms(*terms) for terms in one_changed(form.args, lambda term: [opposite(term)] * (term != 0), places)
            )
        elif type(form) is Factors and len(form.args) > 2:
            yield from (Terms(Factors(*form.args[:place]), Factors(*form.args[place:])) for place in places if place)
        elif type(form) in OTHER_OPERATOR:
            yield OTHER_OPERATOR[type(form)](*form.args)
        elif isinstance(form, Negative | Call):
            yield form.args[0]


def altered(step):
    """Each alteration of a step: the new step, the form as it was, and the form as it is now."""
    shown = [*shown_forms(step), *pictures_of(step)]
    # Only check() sees these, and they are slow, so each is worked out once for all the versions.
    forms = [remembered(form) if isinstance(form, Recomputed) else form for form in step.forms]
    for place, form in enumerate(forms):
        for mutant in mutants(form) if any(form is other for other in shown) else ():
            others = *forms[:place], mutant, *forms[place + 1 :]
            yield eo.Step(step.reason, step.name, *others, substeps=step.substeps), form, mutant
    if isinstance(meaning := getattr(step.name, "notation", None), Shorthand):
        for mutant in mutants(meaning):
            yield eo.Step(step.reason, Name.of(mutant), *forms, substeps=step.substeps), meaning, mutant
    parts = parts_of(step.reason)
    for place, claim in enumerate(parts):
        for mutant in mutants(claim) if isinstance(claim, Comparison) else ():
            reason = say("{}" * len(parts), *parts[:place], mutant, *parts[place + 1 :])
            yield eo.Step(reason, step.name, *forms, substeps=step.substeps), claim, mutant


def remembered(form):
    values = []

    def compute(scope):
        values[:] = values or [form.compute(scope)]
        return values[0]

    return Recomputed(compute, form.what)


ARITHMETIC = {
    Terms: sp.Add,
    LongSum: sp.Add,
    Factors: sp.Mul,
    LongProduct: sp.Mul,
    Negative: lambda x: -x,
    Ratio: lambda top, bottom: top / bottom,
    Power: sp.Pow,
    Choose: sp.binomial,
    Arrange: sp.ff,
    written.Factorial: sp.factorial,
    written.Derangements: sp.subfactorial,
    written.Root: sp.sqrt,
    written.Exponential: sp.exp,
    written.Logarithm: sp.log,
}


def parts_meant(form):
    """Dots stand for the same parts before and after an alteration, so too many of them may stay as dots."""
    return map(form.part, range(form.length)) if form.length <= 200 else text.shown(form)


def as_read(form, meanings):
    """What a reader takes a form for. `meanings` has the value of each piece of notation that is known."""
    if isinstance(form, Shorthand) and not isinstance(form.shown, Notation):
        return as_read(form.shown, meanings)
    if isinstance(form, Shorthand | Notation | sp.Symbol):
        return meanings.get(text(form), form if form.is_Symbol else sp.Symbol(text(form)))
    if isinstance(form, Figure):
        return sp.Rational(str(form.digits)) / (100 if form.percent else 1)
    parts = [as_read(part, meanings) for part in (parts_meant(form) if isinstance(form, Long) else form.args)]
    operation = next((work for kind, work in ARITHMETIC.items() if isinstance(form, kind)), form.func)
    return operation(*parts) if parts else form


def meanings_in(form, scope):
    """The values of the notation in a relation that has passed the check."""
    leaves = form.atoms(Shorthand, sp.Symbol)
    return {text(leaf): written.evaluate(leaf, scope) for leaf in leaves if not isinstance(leaf, Enclosed)}


def still_true(form, mutant, scope):
    """Whether an alteration leaves its line true, as 1² does as 1³, and 1 < 3 as 1 < 4."""
    if isinstance(form, Equations):
        lines = zip(form.lines, mutant.lines, strict=True)
        return all(still_true(*sides, scope) for old, new in lines for sides in zip(old, new, strict=True))
    if isinstance(form, Picture):
        pairs = zip(chances_in(form), chances_in(mutant), strict=True)
        return all(old is new or still_true(drawn(old), drawn(new), scope) for old, new in pairs)
    if isinstance(form, Exhibit):
        return False
    if not is_relation(form):
        endless = meanings_in(form, scope) if any(value is sp.oo for value in scope.names.values()) else {}
        before, after = as_read(form, endless), as_read(mutant, endless)
        return sp.simplify(before - after) == 0 or before.doit() is after.doit() is sp.oo
    if isinstance(form, Enclosure):  # a bound may only be loosened
        (low, high), (lower, higher) = (
            [as_read(r.args[0].lhs, {}), as_read(r.args[1].rhs, {})] for r in (form, mutant)
        )
        return lower <= low and high <= higher and (low, high) != (lower, higher)
    meanings = meanings_in(form, scope)
    links = mutant.args if isinstance(mutant, Comparison) else [mutant]
    gaps = [(link.func, as_read(link.lhs, meanings) - as_read(link.rhs, meanings)) for link in links]
    return all(sign(gap if gap.is_number and gap.is_nonzero else sp.simplify(gap), 0) is sp.true for sign, gap in gaps)
