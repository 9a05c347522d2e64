"""A chain's states and moves as an SVG picture, laid out by Graphviz."""

from __future__ import annotations

import re
from collections import Counter

from exactodds._chains.moves import Moves
from exactodds._kernels import limits
from exactodds._kernels.elimination import Row
from exactodds._notation.plain import TextPrinter
from exactodds._notation.printer import label_text
from exactodds._render.extras import for_pictures

_CROWDED = 4  # arrows into one ending
_FONT = {"fontname": "Helvetica"}


class Svg(str):
    """SVG text, which a notebook shows as a picture."""

    def _repr_svg_(self) -> str:
        return str(self)


def _literal(text: str) -> str:
    """Graphviz reads backslashes, entities and a label in angle brackets as markup."""
    text = re.sub(r"[\ufffe\uffff]", "\ufffd", text)
    return text.replace("\\", "\\\\").replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def diagram(moves: Moves, start: Row) -> Svg:
    cure = "Draw a smaller version of the game."
    limits.require(len(moves.states), limits.DRAWN_STATES, "The diagram would have {} states", cure)
    limits.require(sum(map(len, moves.rows)), limits.DRAWN_MOVES, "The diagram would have {} arrows", cure)
    graph = for_pictures("pygraphviz").AGraph(directed=True, strict=False, name="chain")
    graph.graph_attr.update(rankdir="LR", bgcolor="transparent", nodesep=0.12, ranksep=0.6)
    graph.node_attr.update(shape="ellipse", fontsize=13, width=0.55, height=0.35, margin=0.04, **_FONT)
    graph.edge_attr.update(fontsize=11, arrowsize=0.7, **_FONT)
    # Many arrows into several endings have to cross, so then each arrow gets a copy of its ending.
    arrivals = Counter(following for row in moves.rows for following in row if not moves.rows[following])
    copied = {ending for ending, count in arrivals.items() if count > _CROWDED}
    copied = copied if len(copied) > 1 else set()

    def add_node(name: str, state: int) -> None:
        label, rings = _literal(label_text(moves.label(state))), 1 if moves.rows[state] else 2
        graph.add_node(name, label=label, peripheries=rings, penwidth=2.5 if state in start else 1)

    for state in range(len(moves.states)):
        if state not in copied:
            add_node(str(state), state)
    for state, row in enumerate(moves.rows):
        for following, chance in row.items():
            target = f"{following} from {state}" if following in copied else str(following)
            add_node(target, following)
            graph.add_edge(str(state), target, label=_literal(f" {TextPrinter()(moves.written(chance))} "))
    svg = graph.draw(format="svg", prog="dot").decode()
    svg = re.sub(r"<!--.*?-->\s*|<title>.*?</title>\s*", "", svg[svg.index("<svg") :], flags=re.DOTALL)
    # The ink follows the colour of the text around it, so the picture suits a dark page too.
    svg = re.sub(r"<[^<>]*>", lambda tag: tag[0].replace('="black"', '="currentColor"'), svg)
    return Svg(svg.replace("<svg ", '<svg fill="currentColor" role="img" ', 1))
