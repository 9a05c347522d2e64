"""What is worth knowing about a chain that comes with no question: how it ends, or where it spends its time."""

from __future__ import annotations

from collections.abc import Hashable

from exactodds._arguments.events import unknown
from exactodds._chains.chain import MarkovChain
from exactodds._chains.moves import Moves
from exactodds._derivation.derivation import Derivation
from exactodds._derivation.table import Column, Table, decimal_cell, tabulate
from exactodds._kernels import graphs
from exactodds._notation.exhibits import Label
from exactodds._notation.phrase import labels, say


def from_first_state(moves: Moves, start: Hashable | None) -> MarkovChain:
    first = next((state for state, row in zip(moves.states, moves.rows, strict=True) if row), moves.states[0])
    return object.__new__(MarkovChain)._begin(moves, first if start is None else start)


def known_state(chain: MarkovChain, state: Hashable) -> Hashable:
    """Unlike a question in Python, a mistyped number is no state with chance 0."""
    if state not in chain._moves.index and state not in chain._moves.labels:
        raise unknown("state", state, chain.states)
    return state


def overview(chain: MarkovChain) -> Table:
    moves = chain._moves
    if len(moves.closed_classes) == 1 and moves.rows[moves.closed_classes[0][0]]:
        return chain.stationary().table()
    reached = set(graphs.reachable(moves.rows, [moves.index[chain._start]]))
    entries: dict[Hashable, Derivation] = {}
    for members in moves.closed_classes:
        states = [moves.states[state] for state in members]
        words = "Settles among {}" if moves.rows[members[0]] else "Ends at {}"
        if members[0] in reached:
            entries[str(say(words, labels(states)))] = chain.probability(set(states))
    if any(not moves.rows[state] for state in reached):
        entries["Mean moves to the end"] = chain.time_to().mean()
    columns = [Column("Value"), Column("Decimal", lambda _, d: decimal_cell(d.value, percent=d._percent))]
    title = say("The game from {}: how it ends", Label(chain._start))
    return tabulate(title, "Question", list(entries), entries.__getitem__, columns)
