"""A chain's states and moves as an SVG picture, laid out by Graphviz."""

from __future__ import annotations

import html
import re
from collections import Counter

from exactodds._chains.moves import Moves
from exactodds._kernels import limits
from exactodds._kernels.elimination import Row
from exactodds._notation.plain import TextPrinter
from exactodds._notation.printer import label_text
from exactodds._render.extras import for_pictures

_CROWDED = 4  # arrows into one ending
_STYLE = """graph [rankdir=LR, bgcolor=transparent, nodesep=0.12, ranksep=0.6]
node [shape=ellipse, fontname=Helvetica, fontsize=13, width=0.55, height=0.35, margin=0.04]
edge [fontname=Helvetica, fontsize=11, arrowsize=0.7]"""


class Svg(str):
    """SVG text, which a notebook shows as a picture."""

    def _repr_svg_(self) -> str:
        return str(self)


def _literal(text: str) -> str:
    """Graphviz reads backslashes and entities as markup."""
    return '"' + html.escape(re.sub(r"[\ufffe\uffff]", "\ufffd", text).replace("\\", "\\\\")) + '"'


def _in_dot(moves: Moves, start: Row) -> str:
    # Many arrows into several endings have to cross, so then each arrow gets a copy of its ending.
    arrivals = Counter(following for row in moves.rows for following in row if not moves.rows[following])
    copied = {ending for ending, count in arrivals.items() if count > _CROWDED}
    copied = copied if len(copied) > 1 else set()

    def node(name: str, state: int) -> str:
        label, rings = _literal(label_text(moves.label(state))), 1 if moves.rows[state] else 2
        return f'"{name}" [label={label}, peripheries={rings}, penwidth={2.5 if state in start else 1}]'

    lines = [node(str(state), state) for state in range(len(moves.states)) if state not in copied]
    for state, row in enumerate(moves.rows):
        for following, chance in row.items():
            target = f"{following} from {state}" if following in copied else str(following)
            label = _literal(f" {TextPrinter()(moves.written(chance))} ")
            lines += [node(target, following), f'"{state}" -> "{target}" [label={label}]']
    return "\n".join(["digraph chain {", _STYLE, *lines, "}"])


def laid_out(dot: str) -> str:
    return for_pictures("pygraphviz").AGraph(string=dot).draw(format="svg", prog="dot").decode()


def diagram(moves: Moves, start: Row) -> Svg:
    cure = "Draw a smaller version of the game."
    limits.require(len(moves.states), limits.DRAWN_STATES, "The diagram would have {} states", cure)
    limits.require(sum(map(len, moves.rows)), limits.DRAWN_MOVES, "The diagram would have {} arrows", cure)
    svg = laid_out(_in_dot(moves, start))
    svg = re.sub(r"<!--.*?-->\s*|<title>.*?</title>\s*", "", svg[svg.index("<svg") :], flags=re.DOTALL)
    # The ink follows the colour of the text around it, so the picture suits a dark page too.
    svg = re.sub(r"<[^<>]*>", lambda tag: tag[0].replace('="black"', '="currentColor"'), svg)
    return Svg(svg.replace("<svg ", '<svg fill="currentColor" role="img" ', 1))
