"""Formulas, statements and questions in words."""

from __future__ import annotations

import itertools
from collections.abc import Hashable, Sequence
from typing import Any

from exactodds._notation.phrase import listed, say
from exactodds._notation.plain import rough_length
from exactodds._variables.model.nodes import Node, is_flag, negation
from exactodds._variables.model.patterns import against_number, all_equal, all_pairs
from exactodds._variables.solving.solver import Query
from exactodds._variables.working.script import Script, is_regular, ordinal

_BOUNDS = {"==": "{}", "!=": "not {}", "<": "less than {}", "<=": "at most {}"}
_BOUNDS |= {">": "more than {}", ">=": "at least {}"}
_COUNTS = _BOUNDS | {"==": "exactly {}", "!=": "not exactly {}", "<": "fewer than {}"}
_NOUNS = {"E": "mean", "Var": "variance", "SD": "standard deviation", "Cov": "covariance", "Corr": "correlation"}


def _ends(items: Sequence[Any], most: int = 8) -> Sequence[Any]:
    """As many as `listed` needs, to show them all or to leave out the middle."""
    return items if len(items) <= most else [*items[:most], items[-1]]


def sentences(*texts: str) -> str:
    kept = [text for text in texts if text]
    return say(" ".join(["{}"] * len(kept)), *kept)


def named(script: Script, nodes: Sequence[Node], conjunction: str = "and") -> str:
    """As in "X and Y" or "X₁, …, X₉"."""
    names: list[Any] = []
    for _, group in itertools.groupby(nodes, key=lambda node: getattr(node, "stem", "")):
        run = list(group)
        is_long = len(run) > 3 and is_regular(run)
        names += [say("{}, …, {}", script(run[0]), script(run[-1]))] if is_long else map(script.tight, _ends(run))
    return listed(_ends(names), conjunction)


def quoted(script: Script, statements: Sequence[Node], conjunction: str = "and") -> str:
    """Statements in a list, set off so that their own ands and ors are not read as the list's."""
    if all(map(is_flag, statements)) and all(statement.args[1].detail for statement in statements):
        return named(script, statements, conjunction)
    marks = [
        "{}" if script.has_letter(each) or (len(statements) == 1 and each.op not in ("and", "or")) else "“{}”"
        for each in _ends(statements)
    ]
    return listed(list(map(say, marks, map(script, _ends(statements)))), conjunction)


def it(script: Script, statement: Node, if_long: str = "This event") -> str:
    """A statement as the subject of a sentence."""
    if script.has_letter(statement):
        return say("{}", script(statement))
    return say("“{}”", script(statement)) if rough_length(script(statement), 30) <= 40 else if_long


def values(script: Script, outcomes: Sequence[Hashable], conjunction: str = "and") -> str:
    return listed([script.label(outcome) for outcome in _ends(outcomes, 13)], conjunction, most=13)


def predicate(script: Script, statement: Node) -> tuple[Node, str] | None:
    """A statement as its subject, and what that is said to be."""
    if is_flag(statement):
        return None
    compared = against_number(statement)
    if compared is None and statement.op in _BOUNDS and statement.args[1].op == "index":
        compared = statement.args[0], statement.op, statement.args[1]
    if compared:
        return compared[0], say(_BOUNDS[compared[1]], script(compared[2]))
    if statement.op == "in":
        return statement.args[0], named(script, statement.look, "or")
    if statement.op == "between" and not any(end.sources for end in statement.args[1:]):
        return statement.args[0], say("from {} to {}", *map(script, statement.args[1:]))
    return None


def _shared(script: Script, statements: Sequence[Node]) -> tuple[str, str] | None:
    """The subjects, if the same is said of each, and what is said."""
    said = [each for statement in statements if (each := predicate(script, statement))]
    if (
        len(statements) < 2
        or len(said) < len(statements)
        or len({words for _, words in said}) > 1
        or (said[0][0].op == "count" and said[0][0] not in script.letters)
    ):
        return None
    return named(script, [subject for subject, _ in said]), said[0][1]


def _pairs(script: Script, statements: Sequence[Node], sign: str) -> str | None:
    things = all_pairs(statements, sign) if len(statements) > 1 else None
    return named(script, things) if things else None


def is_of_events(statement: Node) -> bool:
    """Whether it is made of named events, and so is a noun and not a clause."""
    if is_flag(statement):
        return statement.args[0].op != "map"
    return statement.op in ("and", "or", "not") and all(map(is_of_events, statement.args))


def _counted(script: Script, count: Node, number: str, *, one: bool) -> str:
    verb = "is" if one else "are"
    if shared := _shared(script, count.args):
        return say("{} of {} {} {}", number, shared[0], verb, shared[1])
    if things := _pairs(script, count.args, "=="):
        return say("{} of the pairs among {} {} equal", number, things, verb)
    with script.indexing(count.args) as found:
        if found is not None:
            return say("{} for {} of the {}", clause(script, found.statement), number, script.range_of(found))
    return say("{} of {} happen{}", number, quoted(script, count.args), "s" * one)


def _run(script: Script, op: str, parts: Sequence[Node]) -> str:
    if things := _pairs(script, parts, "==" if op == "or" else "!="):
        return say("at least two of {} are equal" if op == "or" else "{} all differ", things)
    if op == "and" and len(parts) > 1 and (equal := all_equal(parts)):
        return say("{} are all equal", named(script, equal))
    if len(parts) > 2 and (shared := _shared(script, parts)):
        if op == "and" and parts[0].op == "!=":
            return say("none of {} is {}", *(_shared(script, [negation(part) for part in parts]) or ()))
        return say("at least one of {} is {}" if op == "or" else "{} are all {}", *shared)
    with script.indexing(parts) as found:
        if found is not None and (len(parts) > 3 or parts[0].op in ("and", "or")):
            word = "every" if op == "and" else "some"
            said, over = clause(script, found.statement), script.range_of(found)
            is_nested = found.statement.op in ("and", "or") and found.index != "i"
            return say("for {} {}, {}", word, over, said) if is_nested else say("{} for {} {}", said, word, over)
    return listed([say("({})" if p.op in ("and", "or") else "{}", clause(script, p)) for p in _ends(parts)], op)


def clause(script: Script, statement: Node) -> str:
    """A statement, to follow "that"."""
    compared = against_number(statement)
    if script.has_letter(statement):
        return say("{}", script(statement))
    if compared and compared[0].op == "count" and compared[0] not in script.letters:
        count, sign, limit = compared
        if (sign, limit.detail) == ("==", 0):
            return _counted(script, count, "none", one=True)
        return _counted(script, count, say(_COUNTS[sign], script(limit)), one=limit.detail == 1)
    if (said := predicate(script, statement)) and said[0].op == "rank" and said[0] not in script.letters:
        return say("{} is {}", noun(script, said[0]), said[1])
    if statement.op in ("and", "or"):
        return _run(script, statement.op, statement.args)
    if statement.op == "not" and statement.args[0].op == "or" and is_of_events(statement):
        parts = statement.args[0].args
        if all(map(is_flag, parts)):
            return (
                say("neither {} nor {}", *map(script, parts))
                if len(parts) == 2
                else say("none of {}", named(script, parts))
            )
    return say("{}", script(statement))


def _number_of(script: Script, count: Node) -> str:
    if shared := _shared(script, count.args):
        return say("number of {} that are {}", *shared)
    if things := _pairs(script, count.args, "=="):
        return say("number of equal pairs among {}", things)
    with script.indexing(count.args) as found:
        if found is not None:
            return say("number of {} for which {}", script.range_of(found), clause(script, found.statement))
    return say("number of {} that happen", quoted(script, count.args))


def noun(script: Script, node: Node) -> str:
    """A formula, to follow "the mean of"."""
    if node.op == "rank":
        return say("the {} smallest of {}", ordinal(node.detail + 1), named(script, node.args))
    if node.op != "count":
        return say("{}", script.opened(node) if node in script.letters else script(node))
    if len(node.args) == 1:
        return say("the indicator of {}", quoted(script, node.args))
    return say("the {}", _number_of(script, node))


def question(script: Script, query: Query) -> str:
    """As in "the chance of ill, given positive"."""
    node = query.node
    if query.kind == "P":
        asked = say("the chance {} {}", "of" if is_of_events(node) else "that", clause(script, node))
    elif query.kind == "E" and node.op == "count" and len(node.args) > 1:
        asked = say("the expected {}", _number_of(script, node))
    else:
        nouns = [noun(script, each) for each in query.nodes]
        about = say(", {}", node.about) if node.about and len(nouns) == 1 else ""
        asked = say("the {} of {}{}", _NOUNS[query.kind], listed(nouns), about)
    return asked if query.given is None else say("{}, {}", asked, condition(script, query.given))


def condition(script: Script, given: Node) -> str:
    is_noun = is_of_events(given) or script.has_letter(given)
    return say("given {}" if is_noun else "given that {}", clause(script, given))
