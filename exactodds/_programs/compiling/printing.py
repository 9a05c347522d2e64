"""What is printed is not worked out, since it would make variables matter. But some parts of it may have effects."""

from __future__ import annotations

import ast
import inspect
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from exactodds._programs.compiling.assembly import Assembly
from exactodds._programs.compiling.scopes import own_nodes

_HARMLESS = (str, repr, len, round, int, abs, sum, max, min, sorted)


class Printing:
    def __init__(self, assembly: Assembly, nodes: list[ast.AST]) -> None:
        """`nodes` are those of the function that prints."""
        self.assembly, self.nodes = assembly, nodes

    @cached_property
    def _properties(self) -> set[str]:
        classes = [each for each in self.assembly.surroundings.values.values() if isinstance(each, type)]
        members = (pair for each in classes for base in each.__mro__ for pair in vars(base).items())
        return {name for name, member in members if isinstance(member, property)}

    @cached_property
    def _has_defaultdicts(self) -> bool:
        return self.assembly.surroundings.values.get("defaultdict") is defaultdict or any(
            getattr(node, "attr", "") == "defaultdict" for node in self.nodes
        )

    @cached_property
    def _iterators(self) -> set[str]:
        """The variables that may hold something which is used up by going through it."""
        assignments = [node for node in self.nodes if isinstance(node, ast.Assign)]
        lazy = [node for node in assignments if self._is_lazy(node.value)]
        return {target.id for node in lazy for target in node.targets if isinstance(target, ast.Name)}

    def _is_lazy(self, node: ast.expr) -> bool:
        if not isinstance(node, ast.Call):
            return isinstance(node, ast.GeneratorExp)
        function = self.assembly.outer(node.func)
        return inspect.isgeneratorfunction(function) or function is iter or hasattr(function, "__next__")

    def _may_act(self, node: ast.AST) -> bool:
        if isinstance(node, ast.Call):
            is_of_text = isinstance(node.func, ast.Attribute) and isinstance(node.func.value, ast.Constant)
            is_harmless = is_of_text or any(self.assembly.outer(node.func) is function for function in _HARMLESS)
            return not is_harmless or any(keyword.arg == "key" for keyword in node.keywords)
        if isinstance(node, ast.Attribute):
            return node.attr in self._properties
        if isinstance(node, ast.Name):
            return node.id in self._iterators
        return (
            self._has_defaultdicts if isinstance(node, ast.Subscript) else isinstance(node, ast.NamedExpr | ast.Yield)
        )

    def parts_that_act(self, node: ast.expr) -> Iterator[ast.expr]:
        """Inside a `try` that is all of it, since an error there would change the game."""
        if self.assembly.handler is not None or self._may_act(node):
            yield node
        elif any(map(self._may_act, own_nodes([node]))):
            if isinstance(node, ast.JoinedStr | ast.FormattedValue | ast.BinOp | ast.Tuple):
                for part in ast.iter_child_nodes(node):
                    yield from self.parts_that_act(part) if isinstance(part, ast.expr) else ()
            else:
                yield node
