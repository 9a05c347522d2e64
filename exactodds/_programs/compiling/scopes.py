"""Which names a function binds, and which of them the functions inside it use."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Sequence

from exactodds._programs.compiling.source import Definition

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


def parameters_of(node: Definition) -> list[str]:
    given = node.args
    return [
        each.arg for each in (*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg) if each
    ]


def body_of(node: Definition) -> list[ast.stmt]:
    return [ast.copy_location(ast.Return(node.body), node.body)] if isinstance(node, ast.Lambda) else node.body


def own_nodes(nodes: Sequence[ast.AST]) -> Iterator[ast.AST]:
    """The nodes in the order of the text, without the insides of functions and the targets of comprehensions."""
    for node in nodes:
        yield node
        if isinstance(node, ast.comprehension):
            yield from own_nodes([node.iter, *node.ifs])
        elif not isinstance(node, Definition):
            yield from own_nodes(list(ast.iter_child_nodes(node)))


def names_in(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def _bound_by(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name):
        return None if isinstance(node.ctx, ast.Load) else node.id
    if isinstance(node, ast.alias):
        return node.asname or node.name.partition(".")[0]
    return node.name if isinstance(node, ast.FunctionDef | ast.ExceptHandler | ast.MatchAs | ast.MatchStar) else None


class Bindings:
    """The names of one function."""

    def __init__(self, node: Definition) -> None:
        self.nodes = nodes = list(own_nodes(body_of(node)))
        self.globals = {name for each in nodes if isinstance(each, ast.Global) for name in each.names}
        outer = self.globals | {name for each in nodes if isinstance(each, ast.Nonlocal) for name in each.names}
        bound = dict.fromkeys([*parameters_of(node), *filter(None, map(_bound_by, nodes))])
        self.locals = [name for name in bound if name not in outer]
        self.assigned_globals = self.globals & set(bound)
        self.reassigned = {each.target.id for each in nodes if isinstance(each, ast.NamedExpr)}
        """The names that may change in the middle of an expression."""
        self.yields = any(isinstance(each, ast.Yield | ast.YieldFrom) for each in nodes)

    def captured(self, is_read_at_once: Callable[[ast.Call], bool]) -> set[str]:
        """The names that occur in an inner function, or in a generator that may outlive its line."""
        inline = {each.args[0] for each in self.nodes if isinstance(each, ast.Call) and is_read_at_once(each)}
        inner = [each for each in self.nodes if isinstance(each, Definition | ast.GeneratorExp) and each not in inline]
        own: dict[ast.AST, set[str]] = {
            each: set(parameters_of(each)) for each in inner if isinstance(each, ast.Lambda) and not each.args.defaults
        }
        return {name for each in inner for name in names_in(each) - own.get(each, set())}
