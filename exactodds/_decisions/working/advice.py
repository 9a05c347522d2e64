"""A strategy in words, or failing that in a small table."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from exactodds._arguments.naming import parameters, unpacked_names
from exactodds._decisions.working.charts import as_a_map, by_thresholds
from exactodds._decisions.working.patterns import (
    OptionRun,
    StrategyPattern,
    in_order,
    is_amount,
    parts_of_state,
    patterns_of,
    runs_of,
    turns_of,
)
from exactodds._notation.exhibits import Chart, Label
from exactodds._notation.phrase import capitalised, clauses, in_a_row, labels, listed, say

_SENTENCES, _RUNS_SAID, _STATES_SAID = 4, 5, 8
_MAPPED = 40  # choices, which are few enough to be given one by one in a table


def _part_names(rule: Callable[..., Any], state: Any) -> list[str]:
    """What the user calls the parts of a state, or else letters."""
    size = len(parts_of_state(state))
    if dataclasses.is_dataclass(state):
        return [field.name for field in dataclasses.fields(state) if field.compare]
    if not isinstance(state, tuple):
        return [name for name in parameters(rule)[-1:] if name not in ("state", "s", "_")] or ["the state"]
    letters = ["x", "y", "z"][:size] if size <= 3 else [f"x{place + 1}" for place in range(size)]
    return list(getattr(state, "_fields", None) or unpacked_names(rule, size) or letters)


def state_in_names(rule: Callable[..., Any], states: Sequence[Hashable], *, needed: bool) -> Label | None:
    """As in (score, total), for states that are tuples. Mere letters are given only if they are `needed`."""
    sample = next((state for state in states if isinstance(state, tuple)), None)
    if sample is None or not (needed or hasattr(sample, "_fields") or unpacked_names(rule, len(sample))):
        return None
    return Label(tuple(_part_names(rule, sample)))


@dataclass(frozen=True)
class Advice:
    """`words` and `chart` say what to choose, and `option_at` reads that back for a state."""

    words: str
    option_at: Callable[[Hashable], Hashable] | None = None
    chart: Chart | None = None
    pattern: StrategyPattern | None = None

    @property
    def is_brief(self) -> bool:
        return bool(self.words) and self.chart is None


def _span(run: OptionRun) -> str:
    low, high = Label(run.low), Label(run.high)
    return say("{} or more", low) if run.high is None else say("{}", low) if low == high else say("{} to {}", low, high)


def _along(name: Label | str, turns: Sequence[OptionRun]) -> str:
    """As in "choose keep if face is 5 or more, and otherwise again"."""
    rest = turns[0].option
    cases = [
        say("{} if {} is {}", Label(option), name, listed([_span(s) for s in turns if s.option == option], "or"))
        for option in dict.fromkeys(run.option for run in turns[::-1])
        if option != rest
    ]
    return say("choose {}", clauses([*cases, say("otherwise {}", Label(rest))]) if cases else Label(rest))


def _among(chosen: Sequence[Any], values: Sequence[Any]) -> str:
    """Some of the values that a part takes, in runs where they are numbers."""
    if len(chosen) < 3 or not all(map(is_amount, values)):
        return labels(chosen, "or")
    return listed([_span(run) for run in runs_of({v: v in chosen for v in values}) if run.option], "or")


def _by_remainder(options: Mapping[int, Hashable], name: Label) -> str:
    remainders = {option: [r for r in options if options[r] == option] for option in options.values()}
    cases = [
        say("{} if that is {}", Label(option), listed(own, "or", most=len(own))) for option, own in remainders.items()
    ]
    return say("Find the remainder of {} divided by {}. Choose {}.", name, len(options), clauses(cases))


def _in_sentences(pattern: StrategyPattern, names: Sequence[Label]) -> str | None:
    if pattern.by_remainder:
        return _by_remainder(pattern.by_remainder, names[0])
    groups: dict[tuple[OptionRun, ...], list[tuple[Any, ...]]] = {}
    for family, runs in pattern.families.items():
        groups.setdefault(turns_of(runs), []).append(family)
    if len(groups) > _SENTENCES or max(map(len, groups)) > (_RUNS_SAID if len(groups) <= 2 else 2):
        return None
    if len(names) == 1:
        return say("{}.", capitalised(_along(names[0], *groups)))
    if len(names) == 2:
        values = in_order(value for (value,) in pattern.families)
        kinds = {value: turns_of(pattern.families[value,]) for value in values}
        if len(runs_of(dict(enumerate(kinds.values())))) > _STATES_SAID or (
            len(values) > _STATES_SAID and not all(map(is_amount, values))
        ):
            return None
        cases = [
            (say("{} is {}", names[0], _among([v for v in values if kinds[v] == turns], values)), turns)
            for turns in dict.fromkeys(kinds.values())
        ]
    elif len(pattern.families) <= _SENTENCES:
        cases = [
            (listed([say("{} is {}", name, Label(v)) for name, v in zip(names, family, strict=False)]), turns_of(own))
            for family, own in pattern.families.items()
        ]
    else:
        return None
    return in_a_row([say("When {}, {}.", case, _along(names[-1], turns)) for case, turns in cases])


def _one_by_one(choices: Mapping[Hashable, Hashable]) -> Advice:
    places: dict[Hashable, list[Hashable]] = {}
    for state, option in choices.items():
        places.setdefault(option, []).append(state)
    usual = [max(places, key=lambda option: len(places[option]))] * (len(choices) > _STATES_SAID)
    named = {state: option for state, option in choices.items() if option not in usual}
    if len(named) > _STATES_SAID:
        return Advice("")
    cases = [say("{} at {}", Label(option), labels(at)) for option, at in places.items() if option not in usual]
    cases += [say("otherwise {}", Label(option)) for option in usual]
    return Advice(say("Choose {}.", clauses(cases)), lambda state: named.get(state, *usual))


def advice_for(
    choices: Mapping[Hashable, Hashable],
    rule: Callable[..., Any],
    liveliness: Callable[[int], int],
    *,
    open_ended: bool,
) -> Advice:
    """The option at each of some states, as briefly as it can be said. The words are empty if it cannot.

    `liveliness` says how often a part of the state changes in play. A table reads best along the one that does most.
    Unless it is `open_ended`, a table's ranges stop at the last of the states, since others may lie beyond.
    """
    if len(choices) <= 2:
        return _one_by_one(choices)
    first, option = next(iter(choices.items()))
    if all(other == option for other in choices.values()):
        return Advice(say("Always choose {}.", Label(option)), lambda _: option)
    known = list(map(Label, _part_names(rule, first)))
    patterns = [p for p in patterns_of(choices) if len(choices) > _STATES_SAID or p.length < len(choices)]
    said = [(words, p) for p in patterns if (words := _in_sentences(p, [known[place] for place in p.places]))]
    if said:
        words, pattern = min(said, key=lambda pair: (pair[0].count("When "), len(pair[0])))
        return Advice(words, pattern.option_at, None, pattern)
    drawings: list[Callable[..., tuple[str, Chart] | None]] = [partial(by_thresholds, open_ended=open_ended)]
    drawings.insert(len(choices) > _MAPPED, as_a_map)
    for draw in drawings if len(choices) > _STATES_SAID else ():
        for pattern in sorted(patterns, key=lambda pattern: (len(pattern.places), -liveliness(pattern.places[-1]))):
            if table := draw(pattern, [known[place] for place in pattern.places]):
                return Advice(table[0], pattern.option_at, table[1], pattern)
    return _one_by_one(choices)
