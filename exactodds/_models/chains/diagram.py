"""A chain's states and moves as an SVG picture, laid out by Graphviz."""

from __future__ import annotations

import re

from exactodds._arithmetic import limits
from exactodds._arithmetic.elimination import Row
from exactodds._derivation.plain import TextPrinter
from exactodds._derivation.printer import label_text
from exactodds._models.chains.moves import Moves
from exactodds._models.extras import for_pictures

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
    graph.graph_attr.update(rankdir="LR", bgcolor="transparent", nodesep=0.3, ranksep=0.6)
    graph.node_attr.update(shape="ellipse", fontsize=13, width=0.55, height=0.45, **_FONT)
    graph.edge_attr.update(fontsize=11, arrowsize=0.7, **_FONT)
    for state, row in enumerate(moves.rows):
        label = _literal(label_text(moves.label(state)))
        graph.add_node(state, label=label, peripheries=1 if row else 2, penwidth=2.5 if state in start else 1)
    for state, row in enumerate(moves.rows):
        for following, chance in row.items():
            graph.add_edge(state, following, label=_literal(f" {TextPrinter()(moves.written(chance))} "))
    svg = graph.draw(format="svg", prog="dot").decode()
    svg = re.sub(r"<!--.*?-->\s*|<title>.*?</title>\s*", "", svg[svg.index("<svg") :], flags=re.DOTALL)
    # The ink follows the colour of the text around it, so the picture suits a dark page too.
    svg = re.sub(r"<[^<>]*>", lambda tag: tag[0].replace('="black"', '="currentColor"'), svg)
    return Svg(svg.replace("<svg ", '<svg fill="currentColor" role="img" ', 1))
