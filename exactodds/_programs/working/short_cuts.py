"""The sentences that say what a state leaves out, and what a float was taken to mean."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

import sympy as sp

from exactodds._notation.exhibits import Label
from exactodds._notation.phrase import listed, say
from exactodds._programs.run import ProgramRun
from exactodds._programs.standins.counters import grouping
from exactodds._programs.working.situations import Situations
from exactodds._programs.working.values import either

_FLOATS_SAID = 3


def about_floats(run: ProgramRun) -> list[str]:
    floats = [number for number, meant in run.floats.items() if meant != number]
    rounded = [number for number in floats if Fraction(repr(number)) != run.floats[number]]
    pairs = [say("{} to mean {}", Label(repr(x)), sp.Rational(run.floats[x])) for x in rounded[:_FLOATS_SAID]]
    sentences = (
        [say("We take the float {}.", listed(pairs + ["so on"] * (len(rounded) > _FLOATS_SAID)))] if pairs else []
    )
    sentences += [
        say("A float such as {} is taken to mean exactly that decimal.", Label(repr(x)))
        for x in floats[:1]
        if not rounded
    ]
    return sentences + ["A float that is returned is read as the simple fraction that it stands for."] * (
        float in run.used
    )


def about_draws(run: ProgramRun) -> list[str]:
    used: list[Any] = sorted(
        (key for key in run.used if type(key) is tuple), key=lambda key: (str(key[0]), getattr(key[1], "line", 0))
    )
    sentences = []
    for kind, detail, *_ in used:
        if marked := kind == "alike" and run.plan.notes.get((kind, detail)):
            sentence = (
                "Of the draws of {}, the program looks for {}, which we call marked. The others are only compared "
                "with each other, so by symmetry it does not matter which is which."
            )
            sentences.append(say(sentence, Label(either(detail)), listed([Label(run.show(each)) for each in marked])))
        elif kind == "alike":
            sentence = (
                "Draws of {} are only compared with each other, so by symmetry it does not matter which is which."
            )
            sentences.append(say(sentence, Label(either(detail))))
        elif kind == "cards":
            sentences.append("In a random order, the next item to be seen is equally likely to be any not yet seen.")
        elif kind == "the order of text":
            sentence = "Line {} goes through a set, in the order that this run of Python has it."
            sentences.append(say(sentence, detail.line))
    if any(key[0] == "lumps" for key in used):
        unread = any(key[0] == "lumps" and key not in run.plan.notes for key in used)
        sentences += ["Values that the program never tells apart count as one kind."] * any(
            key[0] == "lumps" and key in run.plan.notes for key in used
        )
        sentences += ["A question mark stands for a value that is never read."] * unread
    return list(dict.fromkeys(sentences))


def about_states(situations: Situations) -> list[str]:
    plan, sentences = situations.search.machine.plan, dict[str, None]()
    for reading in situations.sample:
        for name, facts in reading.histories.items():
            if facts and name:
                sentences[say("Of {}, the program reads only {}.", Label(name), listed(list(map(Label, facts))))] = None
        for group, members in reading.counters.items():
            own, names = grouping(plan, group), [Label(name) for name, _ in members if name]
            if own.floor is not None and names:
                rule = "Once {} {} {} or more, adding any n to {} changes nothing that follows."
                verb, which = ("is", "it") if len(names) == 1 else ("are", "each")
                sentences[say(rule, listed(names), verb, own.floor, which)] = None
            elif len(names) > 1:
                sentences[say("Of {}, only the difference matters.", listed(names))] = None
    return list(sentences)
