"""Walks over a chain's moves. A graph is a list that gives each node's successors."""

from __future__ import annotations

from collections.abc import Collection, Container, Iterable, Sequence

Graph = Sequence[Collection[int]]


def reachable(graph: Graph, starts: Iterable[int], stops: Container[int] = ()) -> list[int]:
    """The nodes that can be reached without going on from a stop, nearest first."""
    order = list(starts)
    seen = set(order)
    for node in order:
        if node not in stops:
            for following in graph[node]:
                if following not in seen:
                    seen.add(following)
                    order.append(following)
    return order


def predecessors(graph: Graph, among: Iterable[int]) -> list[list[int]]:
    reverse: list[list[int]] = [[] for _ in graph]
    for node in among:
        for following in graph[node]:
            reverse[following].append(node)
    return reverse


def components(graph: Graph) -> list[list[int]]:
    """The strongly connected components, each after all that it leads to (Tarjan, without recursion).

    scipy has this too, but takes longer to import than most chains take to solve.
    """
    size = len(graph)
    rank, low = [0] * size, [0] * size
    found: list[list[int]] = []
    open_nodes: list[int] = []
    counter = 0
    for root in range(size):
        if rank[root]:
            continue
        rank[root] = low[root] = counter = counter + 1
        path = [(root, iter(graph[root]), len(open_nodes))]
        open_nodes.append(root)
        while path:
            node, successors, height = path[-1]
            for following in successors:
                if not rank[following]:
                    rank[following] = low[following] = counter = counter + 1
                    path.append((following, iter(graph[following]), len(open_nodes)))
                    open_nodes.append(following)
                    break
                if rank[following] < low[node]:
                    low[node] = rank[following]
            else:
                path.pop()
                if low[node] == rank[node]:
                    found.append(open_nodes[height:])
                    del open_nodes[height:]
                    for member in found[-1]:
                        rank[member] = size + 1
                elif low[node] < low[path[-1][0]]:
                    low[path[-1][0]] = low[node]
    return found


def is_acyclic(graph: Graph) -> bool:
    return len(components(graph)) == len(graph) and not any(node in graph[node] for node in range(len(graph)))


def breadth(graph: Graph, nodes: Sequence[int]) -> float:
    """How many of `nodes` lie at each distance from the first, on average: 1 or 2 for a line."""
    unseen = set(nodes[1:])
    level, depth = [nodes[0]], 0
    while level:
        reached = {following for node in level for following in graph[node]} & unseen
        unseen -= reached
        level, depth = list(reached), depth + 1
    return (len(nodes) - len(unseen)) / depth


def is_thin(graph: Graph, starts: Collection[int], width: int) -> bool:
    """Whether no more than `width` nodes lie at any one distance from the starts."""
    level, seen = list(starts), set(starts)
    while 0 < len(level) <= width:
        level = [j for node in level for j in graph[node] if j not in seen and not seen.add(j)]  # type: ignore[func-returns-value]
    return not level
