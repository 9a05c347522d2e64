"""A die that is thrown again, and added, whenever it shows its top face."""

from __future__ import annotations

from collections.abc import Sequence

import sympy as sp

from exactodds._distributions.endless import Endless, Stretch
from exactodds._distributions.generating import generating_line, generating_of, slope_at_one, what_it_is
from exactodds._distributions.methods import MEAN, Answer, introduce
from exactodds._distributions.stated import Die
from exactodds._distributions.stretches import STRETCHES, chance_of_stretches
from exactodds._expressions.written import Factors, Form, Power, Ratio, Terms, compare, minus, raised, sum_over, times
from exactodds._kernels import series
from exactodds._kernels.field import Number
from exactodds._notation.phrase import Code, say
from exactodds._notation.references import Reference
from exactodds._steps.draft import Draft, Line

_Z = series.VARIABLE


class Exploding(Endless):
    """The total of a die that is thrown again whenever it shows its top face."""

    low = 1
    is_one_die = True

    def __init__(self, die: Die) -> None:
        super().__init__(Code(f"{die.code}!"), (die,))
        self.code, self.identity, self.die, self.sides = self.subject, (die.identity, "!"), die, len(die.faces)
        self.meaning = say(
            "the total of one exploding {}: a {} counts, and the die is thrown again", die.code, self.sides
        )

    def generating(self, variable: Number = series.Z) -> Number:
        top = variable**self.sides
        return (self.die.generating(variable) * self.sides - top) / (self.sides - top)


@generating_line.register
def _(law: Exploding, draft: Draft) -> Line:
    introduce(draft, law)
    stops = Ratio(sum_over(range(1, law.sides), lambda face: raised(_Z, face)), law.sides)
    again, function = Ratio(Power(_Z, law.sides), law.sides), Reference(generating_of(draft, law).name)
    equation = compare(function, "==", Terms(stops, Factors(again, function)))
    reason = say(
        "{} The first throw either stops or starts afresh, so {}. Solve that.", what_it_is(draft, law), equation
    )
    return Line(reason, Ratio(stops, minus(1, again)))


def first_throw(law: Exploding) -> Answer:
    def argue(draft: Draft) -> Line:
        mean, throw = Reference(MEAN.name(draft, law)), MEAN.shown(draft, law.die)
        introduce(draft, law)
        again = sp.Rational(1, law.sides)
        equation = compare(mean, "==", Terms(throw, Factors(again, mean)))
        reason = say("The first throw always counts, and with chance {} all starts afresh, so {}.", again, equation)
        return Line(reason, Ratio(throw, minus(1, again)))

    return Answer(slope_at_one(law).value, argue)


def counting_explosions(law: Exploding, stretches: Sequence[Stretch]) -> Answer:
    sides, top = law.sides, Ratio(1, law.sides)

    def reaching(total: int) -> Form:
        explosions, missed = divmod(total - 1, sides)
        return times(Power(top, explosions) if explosions else 1, Ratio(sides - missed, sides))

    def term(stretch: Stretch) -> Form:
        first = reaching(stretch[0] or 1)
        return first if stretch[1] is None else minus(first, reaching(stretch[1] + 1))

    def argue(draft: Draft) -> Line:
        introduce(draft, law)
        first, last = stretches[0]
        if len(stretches) == 1 and first is not None and first == last and first % sides:
            explosions, face = divmod(first, sides)
            reason = say("A total of {} is {} throws of {} and then a {}.", first, explosions, sides, face)
            return Line(reason, Factors(Power(top, explosions), top))
        reason = say(
            "To reach a total, the die must explode once for each whole {} below it, and then show enough. "
            "A range of totals is the chance of reaching its first, less that of passing its last.",
            sides,
        )
        return Line(reason, sum_over(stretches, term))

    return chance_of_stretches(law, stretches, argue)


MEAN.tries(Exploding, first_throw)
STRETCHES.tries(Exploding, counting_explosions)
