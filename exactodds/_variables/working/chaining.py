"""The search for a short chain of rules from the facts to a question. Events are told apart by their regions."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from exactodds._expressions.written import Factors, Form, Negative, Ratio, Terms, compare, minus, sum_of
from exactodds._notation.phrase import say
from exactodds._steps.draft import Line
from exactodds._variables.model.facts import Facts, Flagged
from exactodds._variables.model.nodes import Node, both, equals, failure, is_flag, joined, negation
from exactodds._variables.solving.solver import Query
from exactodds._variables.working import prose
from exactodds._variables.working.conditions import BAYES, DEFINITION, MULTIPLICATION, implying, split_by
from exactodds._variables.working.drawings import tree_of_cases
from exactodds._variables.working.rules import ADDITION, EXCLUSION, EXCLUSIVE
from exactodds._variables.working.solution import Solution, Stuck
from exactodds._variables.working.stated import stated_chance
from exactodds.errors import InputError

Key = tuple[int, int]
"""A chance: the regions of an event and of its condition, as bits."""
Reason = str | Callable[[], str]
_MOST_EVENTS = 8


@dataclass(frozen=True)
class Move:
    """One use of a rule. Its `cost` is about a step, and less for a rule that says more."""

    result: Key
    needs: Sequence[Key]
    cost: float
    write: Callable[..., Line]


def facts_of(roots: Sequence[Node]) -> Facts | None:
    """The one set of facts that a question is about, if it is about nothing else."""
    known = {source.facts if isinstance(source, Flagged) else None for root in roots for source in root.sources}
    return known.pop() if len(known) == 1 else None


class Chaining:
    def __init__(self, solution: Solution, facts: Facts, query: Query) -> None:
        self.solution, self.facts, self.query = solution, facts, query
        if len(facts.events) > _MOST_EVENTS:
            raise Stuck
        regions = list(itertools.product((True, False), repeat=len(facts.events)))
        self.all = (1 << len(regions)) - 1
        self.circles = {
            e: sum(1 << n for n, region in enumerate(regions) if region[i]) for i, e in enumerate(facts.events)
        }
        self.regions = regions
        self.events: dict[int, Node] = {}
        self.conditional: dict[Key, Query] = {}
        asked = [query, *(Query("P", (fact.event,), fact.given) for fact in facts.facts)]
        self.asked = {self.note(node) for each in asked for node in (each.node, each.given) if node is not None}
        for each in asked:
            for node in (each.node, negation(each.node)) if each.given is not None else ():
                self.conditional.setdefault(self.key(node, each.given), Query("P", (node,), each.given))
                self.note(both(each.given, node) if each is not query else both(node, each.given))
        for size in range(1, (len(facts.events) if len(facts.events) <= 4 else 2) + 1):
            for some in itertools.combinations(facts.events, size):
                for cube in itertools.product(*((event, negation(event)) for event in some)):
                    # “not A and B” could be taken for the opposite of both.
                    self.note(both(*sorted(cube, key=lambda event: event not in some)))
                    self.note(joined("or", cube))
        for node in list(self.events.values()):
            self.note(negation(node))

    def mask(self, statement: Node | None) -> int:
        if statement is None:
            return self.all
        if is_flag(statement) and statement.args[0].op != "map":
            return self.circles.get(statement) or self.all ^ self.circles[negation(statement)]
        if statement.op in ("and", "or", "not"):
            masks = [self.mask(part) for part in statement.args]
            whole = self.all if statement.op == "and" else 0
            for mask in masks:
                whole = whole & mask if statement.op == "and" else whole | mask
            return self.all ^ whole if statement.op == "not" else whole
        holds = self.solution.solver.arithmetic.compiled(statement)
        flags = [event.args[0] for event in self.facts.events]
        return sum(
            1 << n for n, region in enumerate(self.regions) if holds(dict(zip(flags, region, strict=True))) is True
        )

    def note(self, statement: Node) -> int:
        self.events.setdefault(mask := self.mask(statement), statement)
        return mask

    def key(self, statement: Node, given: Node | None = None) -> Key:
        return self.mask(statement) & self.mask(given), self.mask(given)

    def _overlaps(self) -> Iterator[Move]:
        """A region that lies in one of three events alone."""
        for event in self.circles if len(self.circles) == 3 else ():
            own, (second, third) = self.circles[event], (mask for other, mask in self.circles.items() if other != event)
            parts = [own, own & second, own & third, own & second & third]
            reason = (
                "For an event alone, take off its overlap with each of the others, and put back the centre, which "
                "has come off twice."
            )
            yield next(self._sums(own & ~second & ~third, parts, [1, -1, -1, 1], reason, reason, 1.2))

    def _complement(self, mask: int, other: Form) -> Line:
        statement, opposite = self.events[mask], self.events[self.all ^ mask]
        if negation(statement) == opposite:
            return Line("Take the complement.", minus(1, other))
        script = self.solution.script
        return Line(
            say("The complement of {} is {}.", *(prose.quoted(script, [each]) for each in (statement, opposite))),
            minus(1, other),
        )

    def _is_nothing(self, mask: int) -> bool:
        """Whether the facts leave some regions no chance."""
        regions = (region for place, region in enumerate(self.regions) if mask >> place & 1)
        return all(
            self.solution.solver.chance(both(*map(equals, self.facts.events, region))) == 0 for region in regions
        )

    def _sums(
        self, whole: int, parts: Sequence[int], signs: Sequence[int], reason: Reason, turned: Reason, cost: float
    ) -> Iterator[Move]:
        """whole = ±part ± part ..., solved for each of them."""
        keys = [(mask, self.all) for mask in (whole, *parts)]

        def line(why: Reason, signs: Sequence[int]) -> Callable[..., Line]:
            def write(*forms: Form) -> Line:
                terms = sorted(zip(signs, forms, strict=True), key=lambda term: term[0] < 0 and why != reason)
                return Line(
                    why() if callable(why) else why,
                    sum_of(form if sign > 0 else Negative(form) for sign, form in terms),
                )

            return write

        yield Move(keys[0], keys[1:], cost, line(reason, signs))
        for place, sign in enumerate(signs):
            others = [*signs[:place], *signs[place + 1 :]]
            needs = [keys[0], *keys[1 : place + 1], *keys[place + 2 :]]
            yield Move(keys[place + 1], needs, cost + 0.05, line(turned, [sign, *(-sign * other for other in others)]))

    def _splits(self, whole: int, pieces: Sequence[int]) -> Iterator[Move]:
        parts = sorted(pieces)
        circle = next(
            (event for event, mask in self.circles.items() if whole & mask in parts and len(parts) == 2), None
        )

        def reason() -> str:
            script = self.solution.script
            what = prose.quoted(script, [self.events[whole]])
            if circle is not None:
                return say("Split {} into its part with {} and its part without.", what, script(circle))
            return say(
                "Split {} into {}, which do not overlap.",
                what,
                prose.quoted(script, [self.events[part] for part in parts]),
            )

        cost = 1 if circle is not None else 1.5 if len(parts) > 2 else 2.1
        union = self.events[whole]
        is_spelled_out = union.op == "or" and sorted(map(self.mask, union.args)) == parts and len(parts) == 2
        return self._sums(whole, parts, [1] * len(parts), EXCLUSIVE if is_spelled_out else reason, reason, cost)

    def _additions(self) -> Iterator[Move]:
        events = self.events
        for mask, node in list(events.items()):
            yield Move(
                (mask, self.all),
                [(self.all ^ mask, self.all)],
                0.1 if is_flag(node) else 0.8,
                partial(self._complement, mask),
            )
            for part in events if len(events) < 300 or mask in self.asked or is_flag(node) else ():
                if 0 < part < mask - part and part & mask == part and mask - part in events:
                    yield from self._splits(mask, [mask - part, part])
            singles = [1 << n for n in range(len(self.regions)) if mask >> n & 1]
            if 2 < len(singles) <= 4 and all(single in events for single in singles):
                yield from self._splits(mask, singles)
            unions = [node, *(fact.event for fact in self.facts.facts if self.mask(fact.event) == mask)]
            for union in (
                each for each in [*unions, failure(negation(node))] if each.op == "or" and len(each.args) <= 3
            ):
                sets = [some for size in (1, 2, 3) for some in itertools.combinations(union.args, size)]
                masks, signs = [self.mask(both(*some)) for some in sets], [(-1) ** (len(some) + 1) for some in sets]
                if all(each in events and each for each in masks):
                    yield from self._union(mask, masks, signs)

    def _union(self, whole: int, masks: Sequence[int], signs: Sequence[int]) -> Iterator[Move]:
        """The chance of two or three events together, from theirs and their overlaps."""
        if len(masks) == 3 and self._is_nothing(masks[2]) and masks[2] in self.asked:
            yield from self._sums(
                whole, masks[:2], signs[:2], EXCLUSIVE, "The two cannot both happen, so subtract.", 0.9
            )
        rule, reason = (
            ("addition rule", ADDITION) if len(masks) == 3 else ("rule of inclusion and exclusion", EXCLUSION)
        )
        yield from self._sums(whole, masks, signs, reason, f"Rearrange the {rule}.", 0.95)
        if len(masks) > 3 and any(self._is_nothing(pair) for pair in masks[3:6]):
            note = " One pair cannot happen, and so all three cannot."
            reason = "By inclusion and exclusion, add the single chances and take off the pairs." + note
            yield from self._sums(whole, masks[:6], signs[:6], reason, f"Rearrange the {rule}.{note}", 0.95)

    def _products(self) -> Iterator[Move]:
        for (inside, given), query in self.conditional.items():
            key, joint, whole = (inside, given), (inside, self.all), (given, self.all)
            yield Move(key, [(given ^ inside, given)], 0.5, lambda other: Line("Take the complement.", minus(1, other)))
            yield Move(joint, [whole, key], 1, lambda *forms: Line(MULTIPLICATION, Factors(*forms)))
            for earlier in (each for each in self.conditional if each[0] == given and each != key):
                path = [(earlier[1], self.all), earlier, key]
                yield Move(joint, path, 0.8, lambda *forms: Line(MULTIPLICATION, Factors(*forms)))
            yield Move(key, [joint, whole], 1, partial(self._defined, query))
            if not self._is_nothing(inside):
                yield Move(
                    whole, [joint, key], 1.1, lambda *forms: Line("Rearrange the multiplication rule.", Ratio(*forms))
                )
            cause = self.mask(query.node)
            if (inside, cause) in self.conditional:
                yield Move(
                    key,
                    [(cause, self.all), (inside, cause), whole],
                    1,
                    lambda a, b, c: Line(BAYES, Ratio(Factors(a, b), c)),
                )

    def _defined(self, query: Query, joint: Form, whole: Form) -> Line:
        is_inside = query.given is not None and self.mask(query.node) & ~self.mask(query.given) == 0
        return Line(
            implying(self.solution, query.node, both(query.given)) if is_inside else DEFINITION, Ratio(joint, whole)
        )

    def _totals(self) -> Iterator[Move]:
        conditions: dict[int, dict[int, Node]] = {}
        for query in self.conditional.values():
            if query != self.query:
                conditions.setdefault(self.mask(query.node), {})[self.mask(query.given)] = query.given  # type: ignore[assignment]
        for mask, cases in conditions.items():
            covered = 0
            for case in cases:
                covered |= case
            stray = self.all ^ covered
            for first, second in itertools.combinations(cases, 2):
                stray |= first & second
            if len(cases) > 1 and mask in self.events and self._is_nothing(stray):
                needs = [key for case in cases for key in ((case, self.all), (mask & case, case))]
                yield Move(
                    (mask, self.all),
                    needs,
                    1,
                    lambda *forms, mask=mask, cases=cases: self._total(mask, list(cases.values()), forms),
                )
                if len(cases) == 2 and self._differ(needs[1], needs[3]):
                    yield Move(needs[0], [(mask, self.all), needs[1], needs[3]], 1.5, self._total_turned)

    def _differ(self, first: Key, second: Key) -> bool:
        with suppress(InputError):
            return self.solution.value(self.conditional[first]) != self.solution.value(self.conditional[second])
        return False

    def _total(self, mask: int, cases: Sequence[Node], forms: Sequence[Form]) -> Line:
        self.solution.draw(lambda: tree_of_cases(self.solution, cases, self.events[mask]))
        is_plain = len(cases) == 2 and self.mask(cases[0]) ^ self.mask(cases[1]) == self.all
        only = say("By the facts, exactly one of {} happens.", prose.quoted(self.solution.script, cases))
        reason = say("{} By the law of total probability,", split_by(self.solution, cases) if is_plain else only)
        return Line(reason, sum_of(map(Factors, forms[::2], forms[1::2])))

    def _total_turned(self, whole: Form, first: Form, second: Form) -> Line:
        case = self.solution.named(Query("P", (first.query.given,)))
        rule = compare(whole, "==", Terms(Factors(case, first), Factors(minus(1, case), second)))
        self.solution.say("By the law of total probability,", rule)
        return Line(say("Solve that for {}.", case), Ratio(minus(whole, second), minus(first, second)))

    def line(self) -> Line | None:
        given = {self.key(fact.event, fact.given): fact for fact in self.facts.facts}
        plans: dict[Key, dict[Key, Move]] = {key: {} for key in given}
        moves, changed = [*self._totals(), *self._products(), *self._overlaps(), *self._additions()], True
        while changed:
            changed = False
            for move in moves:
                if all(need in plans and move.result not in plans[need] and need != move.result for need in move.needs):
                    plan = {key: each for need in move.needs for key, each in plans[need].items()} | {move.result: move}
                    if move.result not in plans or _cost(plan) < _cost(plans[move.result]) - 1e-9:
                        plans[move.result], changed = plan, True
        goal = self.key(self.query.node, self.query.given)
        if goal not in plans:
            return None
        solution = self.solution
        forms = {key: solution.named(Query("P", (f.event,), f.given), stated_chance(f)) for key, f in given.items()}
        if goal in given:
            return Line("That is one of the facts, in other words.", forms[goal])

        def line_for(key: Key) -> Line:
            move = plans[goal][key]
            return move.write(*map(form_for, move.needs))

        def form_for(key: Key) -> Form:
            if key not in forms:
                query = self.conditional[key] if key[1] != self.all else Query("P", (self.events[key[0]],))
                figure = solution.recalled(query)
                forms[key] = solution.named(
                    query, solution.conclude(query, line_for(key)) if figure is None else figure
                )
            return forms[key]

        for key, move in plans[goal].items():  # so that the complements of facts share a step
            if key != goal and key[1] != self.all and len(move.needs) == 1 and move.needs[0] in given:
                form_for(key)
        return line_for(goal)


def _cost(plan: dict[Key, Move]) -> float:
    return sum(move.cost for move in plan.values())
