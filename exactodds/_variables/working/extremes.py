"""Arguments about many alike throws together: their total, and the mean of their largest or smallest."""

from __future__ import annotations

from exactodds._expressions.written import Choose, Form, Negative, Power, Ratio, minus, sum_over, times
from exactodds._notation.phrase import say
from exactodds._steps.draft import Line
from exactodds._variables.model.linear import linear
from exactodds._variables.model.patterns import against_number, one_of_each
from exactodds._variables.model.sources import Thrown
from exactodds._variables.solving.solver import Query
from exactodds._variables.working.setting import Setting
from exactodds._variables.working.solution import Solution
from exactodds._variables.working.stated import chance_in, is_even, table_of
from exactodds._variables.working.templates import is_run


def total_of_dice(solution: Solution, query: Query) -> Line | None:
    """Stars and bars, with inclusion and exclusion for the dice that would pass their top face."""
    subject, sign, limit = against_number(query.node) or (query.node, "!=", query.node)
    if sign == "!=" or type(limit.detail) is not int or query.given is not None or subject.bare.op != "+":
        return None
    form = linear(subject)
    dice = list(form.terms)
    law = table_of(dice[0], Setting(None)) if dice and all(isinstance(die, Thrown) for die in dice) else None
    if law is None or not is_even(law) or not is_run(law.outcomes) or not one_of_each(dice):
        return None
    if set(form.terms.values()) != {1} or form.constant != 0:
        return None
    count, faces, is_exact = len(dice), len(law.outcomes), sign == "=="
    # By symmetry a bound from above is one from below, counted down from the top faces.
    is_high = sign[0] == ">"
    spare = (count * law.high - limit.detail if is_high else limit.detail - count * law.low) - (len(sign) == 1)
    if not 0 <= spare <= count * (faces - 1):
        return None
    bars = count - is_exact

    def term(over: int) -> Form:
        ways = times(Choose(count, over) if over else 1, Choose(spare - over * faces + bars, bars))
        return Negative(ways) if over % 2 else ways

    reason = say(
        "Start all {} at {}, and share out {}{} steps {}. By stars and bars there are {} ways.{}",
        count,
        solution.script.number(law.high if is_high else law.low),
        "" if is_exact else "at most ",
        spare,
        "down" if is_high else "up",
        Choose(spare + bars, bars),
        say(
            " By inclusion and exclusion, take off those in which a chosen one gets {} or more, put back those in "
            "which "
            "two do, and so on.",
            faces,
        )
        if spare >= faces
        else "",
    )
    return Line(reason, Ratio(sum_over(range(spare // faces + 1), term, lead=3), Power(faces, count)))


def by_its_tails(solution: Solution, query: Query) -> Line | None:
    """The mean of the largest or smallest of many, as a sum of the chances of reaching each value."""
    node, script = query.node.bare, solution.script
    parts = node.args if node.op in ("max", "min") and query.given is None else ()
    law = table_of(parts[0], Setting(None)) if parts and all(isinstance(part, Thrown) for part in parts) else None
    if law is None or not one_of_each(parts) or not is_run(law.outcomes) or len(law.outcomes) < 2:
        return None
    if len(law.outcomes) ** len(parts) <= 216:
        return None
    values, is_max = law.outcomes, node.op == "max"

    def reached(place: int) -> Form:
        every = Power(chance_in(solution, law, values[:place] if is_max else values[place:]), len(parts))
        return minus(1, every) if is_max else every

    reason = say(
        "{} starts at {} and gains 1 for each further value that it reaches, so add the chances of reaching them. It "
        "reaches a value {}, and they are independent.",
        script(query.node),
        script.number(values[0]),
        say("unless all {} fall short" if is_max else "when all {} do", len(parts)),
    )
    return Line(reason, sum_over(range(len(values)), lambda place: reached(place) if place else values[0], lead=6))
