"""An example with just those statements from above it that it needs, so that it stands alone."""

import ast
import builtins
import symtable
from dataclasses import dataclass, field

# The methods that change their object: those of Python's containers, of `random` and of `Work`.
_CHANGING = {"add", "append", "appendleft", "clear", "discard", "extend", "insert", "pop", "popitem", "popleft"}
_CHANGING |= {"remove", "reverse", "setdefault", "sort", "subtract", "update", "seed", "let", "say", "part"}
_SHOWING = {"print", "plot", "diagram", "show", "savefig"}
_MAY_NOT_BIND = (ast.For, ast.If, ast.Match, ast.Try, ast.While, ast.AugAssign)


def calls(node):
    """The names of the functions and methods that some code calls."""
    called = (part.func for part in ast.walk(node) if isinstance(part, ast.Call))
    return {getattr(function, "id", None) or getattr(function, "attr", None) for function in called}


def _inner_scopes(scope):
    for child in scope.get_children():
        yield child
        yield from _inner_scopes(child)


def _names(code):
    """The names that it binds, those that it reads now, and those that its functions read when they are called."""
    top = symtable.symtable(code, "example", "exec")
    inner = [symbol for scope in _inner_scopes(top) for symbol in scope.get_symbols() if symbol.is_global()]
    bound = {symbol.get_name() for symbol in top.get_symbols() if symbol.is_assigned() or symbol.is_imported()}
    read = {symbol.get_name() for symbol in top.get_symbols() if symbol.is_referenced()}
    # From Python 3.12 a comprehension's variables are listed with the scope around it.
    nodes = list(ast.walk(ast.parse(code)))
    loops = [name for node in nodes if isinstance(node, ast.comprehension) for name in ast.walk(node.target)]
    own = {name.id for name in loops if isinstance(name, ast.Name)}
    stored = {
        node.id
        for node in nodes
        if isinstance(getattr(node, "ctx", None), ast.Store) and node not in loops and isinstance(node, ast.Name)
    }
    passing = (own - stored) & bound
    return bound - passing, read - passing, {symbol.get_name() for symbol in inner}


def unknown_names(code):
    bound, read, later = _names(code)
    return (read | later) - bound - set(dir(builtins))


def _root(node):
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return getattr(node, "id", None)


def _changed(statement):
    """The names whose values it alters in place."""
    for node in ast.walk(statement):
        if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
            yield _root(node)
        elif isinstance(node, ast.Call) and getattr(node.func, "attr", None) in _CHANGING:
            yield _root(node.func)
        elif isinstance(node, ast.AugAssign):
            yield _root(node.target)
        elif isinstance(node, ast.Global):
            yield from node.names
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) and not calls(node) & _SHOWING:
            yield from map(_root, node.value.args)  # a call whose result is not used, such as shuffle(deck)


@dataclass(eq=False)
class _Statement:
    text: str
    gap: int  # the blank lines before it
    block: int
    reads_later: set[str]
    changes_later: set[str] = field(default_factory=set)
    needs: set["_Statement"] = field(default_factory=set)


def _statements(code):
    """Each line's worth of syntax, with its text and the comments above it."""
    lines, start, waiting = code.splitlines(), 0, []
    body = ast.parse(code).body
    for node, following in zip(body, [*body[1:], None], strict=False):
        waiting.append(node)
        if following is None or following.lineno > node.end_lineno:
            yield ast.Module(waiting, []), "\n".join(lines[start : node.end_lineno])
            start, waiting = node.end_lineno, []


class Examples:
    """The examples of one page, in order."""

    def __init__(self):
        self.statements, self.makers, self.blocks = [], {}, 0

    def standing_alone(self, code):
        """Add an example, and give it with what it needs."""
        self.blocks += 1
        own = [self._add(module, text) for module, text in _statements(code)]
        needed = set().union(*(statement.needs for statement in own)) - set(own)
        text, last = "", None
        for statement in filter(needed.__contains__, self.statements):
            if last:
                is_import = [part.text.startswith(("import ", "from ")) for part in (last, statement)]
                gap = statement.gap if statement.block == last.block else int(not all(is_import))
                text += "\n" * (1 + max(gap, is_import == [True, False]))
            text, last = text + statement.text, statement
        return (text + "\n\n" * bool(text) + code).strip("\n")

    def _add(self, module, text):
        bound, read, later = _names(text)
        changed = set(_changed(module)) & (read | later | bound)
        statement = _Statement(text.lstrip("\n"), len(text) - len(text.lstrip("\n")), self.blocks, later)
        # Whatever holds a function may call it, and the function then reads its names as they are by now.
        wanted, seen = read | later | changed, set()
        while wanted - seen:
            seen.add(name := min(wanted - seen))
            for maker in self.makers.get(name, ()):
                statement.needs |= {maker, *maker.needs}
                statement.reads_later |= maker.reads_later
                wanted |= maker.reads_later
                changed |= maker.changes_later
        kinds = tuple(map(type, module.body))
        if kinds == (ast.FunctionDef,) or kinds == (ast.ClassDef,):
            statement.changes_later, changed = changed, set()
        elif kinds == (ast.Expr,) and calls(module) & _SHOWING:
            changed = set()
        for name in bound:
            if not set(kinds) & set(_MAY_NOT_BIND):
                self.makers[name] = []
        for name in bound | changed:
            self.makers.setdefault(name, []).append(statement)
        self.statements.append(statement)
        return statement
