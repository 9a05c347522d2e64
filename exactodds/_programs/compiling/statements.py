"""Compiling statements, and whole functions."""

from __future__ import annotations

import ast
import copy
import operator
from collections.abc import Sequence
from typing import Any

from exactodds._programs.compiling.assembly import Surroundings
from exactodds._programs.compiling.expressions import Expressions
from exactodds._programs.compiling.printing import Printing
from exactodds._programs.compiling.routines import Does, Instruction, Loop, Routine
from exactodds._programs.compiling.scopes import Bindings, body_of, names_in, parameters_of
from exactodds._programs.compiling.source import Definition

_IN_PLACE = {
    "Mult": "imul",
    "Div": "itruediv",
    "MatMult": "imatmul",
    "BitOr": "ior",
    "BitXor": "ixor",
    "BitAnd": "iand",
}
_NOT_READ = {
    ast.With: "A with block opens or changes something outside the game. Leave it out of the function.",
    ast.ClassDef: "A class is defined inside the game. Define it before the function.",
}


def _binder(node: Definition) -> str:
    given = copy.copy(node.args)
    given.defaults, given.kw_defaults = [], [None] * len(given.kwonlyargs)
    for kind in ("posonlyargs", "args", "kwonlyargs"):
        setattr(given, kind, [ast.arg(each.arg) for each in getattr(given, kind)])
    given.vararg, given.kwarg = (each and ast.arg(each.arg) for each in (given.vararg, given.kwarg))
    return f"lambda {ast.unparse(given)}: {{{', '.join(f'{name!r}: {name}' for name in parameters_of(node))}}}"


def compiled(node: Definition, surroundings: Surroundings, outer: Sequence[str] = ()) -> Routine:
    """`outer` are the variables of the functions around it that it may use."""
    name = getattr(node, "name", "lambda")
    routine = Routine(name, surroundings.file, Loop("def", node.lineno), surroundings.is_ours)
    writer = _Statements(routine, surroundings)
    writer.declare(node, outer)
    writer.emit(Does.LOOP, loops=(routine.entry,))
    writer.block(body_of(node))
    writer.emit(Does.RETURN, "None")
    routine.finish(_binder(node), {**surroundings.namespace, "K": writer.constants})
    return routine


class _Statements(Expressions):
    exits: tuple[Instruction, Instruction]
    """Where `continue` and `break` lead."""
    caught = ""

    def declare(self, node: Definition, outer: Sequence[str]) -> None:
        routine, self.bindings = self.routine, Bindings(node)
        own, self.printing = self.bindings.locals, Printing(self, self.bindings.nodes)
        routine.free = [name for name in outer if name not in own and name not in self.bindings.globals]
        self.slots = {name: self.variable(name, name) for name in (*own, *routine.free)}
        self.captured = self.bindings.captured(self.is_read_at_once)
        routine.boxed = [name for name in own if name in self.captured]
        routine.is_generator, routine.assigns = self.bindings.yields, self.bindings.assigned_globals
        self.boxes = {*routine.boxed, *routine.free}
        self.steady = {f"v['{name}']" for name in own if name not in self.bindings.reassigned}

    def function(self, node: Definition) -> str:
        used, given = names_in(node), node.args
        routine = compiled(
            node, self.surroundings, [n for n, slot in self.slots.items() if n in used and slot in self.boxes]
        )
        self.routine.growing |= {
            name for name in routine.growing if name in routine.free or name[0] == "." or name[-1] == "]"
        }
        self.routine.stores |= routine.stores
        self.routine.falling |= routine.falling
        self.routine.assigns |= routine.assigns
        named = {each.arg: value for each, value in zip(given.kwonlyargs, given.kw_defaults, strict=True) if value}
        keywords = ast.Dict([ast.Constant(name) for name in named], list(named.values()))
        defaults = ", ".join(self.values([ast.Tuple(given.defaults), keywords]))
        boxes = "".join(f"v['{self.slots[name]}'], " for name in routine.free)
        return f"close({self.constant(routine)}, ({boxes}), {defaults})"

    def block(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            self.line = getattr(statement, "lineno", self.line)
            write = getattr(self, f"_{type(statement).__name__}", None)
            if write is not None:
                write(statement)
            elif not isinstance(statement, ast.Pass | ast.Global | ast.Nonlocal):
                unread = "That kind of statement is not read. Write it with if, for and while."
                self.do(self.refusal(_NOT_READ.get(type(statement), unread)))

    def store(self, target: ast.expr, code: str) -> None:
        if isinstance(target, ast.Tuple | ast.List):
            stars = [isinstance(part, ast.Starred) for part in target.elts]
            unpacking = f"unpack({code}, {len(stars)}, {stars.index(True) if any(stars) else None})"
            parts = self.kept_in(Does.SET, unpacking, node=target, changes=True)
            for place, part in enumerate(target.elts):
                self.store(part.value if isinstance(part, ast.Starred) else part, f"{parts}[{place}]")
        elif isinstance(target, ast.Name):
            self._store_name(target.id, code)
        else:
            code = self.held(code)
            verb, owner, key = self._place(target)
            if isinstance(target, ast.Attribute) and self.routine.name != "__init__":
                self.routine.stores.add("=" + self.attribute(target.attr))
            self.do(f"set{verb}(own({owner}), {key}, {code})")

    def _store_name(self, name: str, code: str) -> None:
        slot, last = self.slots.get(name), self.routine.instructions[-1]
        if slot is None and name in self.bindings.globals:
            self.routine.stores.add("=" + name)
            self.do(f"G.assign('{name}', {code})")
        elif slot is None:
            self.do(self.refusal(f"It changes {name}, which outlives the game. Make that a variable of the function."))
        elif slot in self.boxes:
            self.do(f"setattr(v['{slot}'], 'value', {code})")
        else:
            self.emit(Does.SET, code, slot)
        made = code[3:-2]
        if made.startswith("$") and (made == last.target or made in self.routine.growing):
            self.routine.variables[made] = name

    def _place(self, target: ast.expr) -> tuple[str, str, str]:
        """Whether a target is an item or an attribute, of what, and which."""
        if isinstance(target, ast.Attribute):
            return "attr", self.value(target.value), self.constant(self.attribute(target.attr))
        assert isinstance(target, ast.Subscript)
        owner, key = self.values([target.value, target.slice])
        return "item", owner, key

    def _note_change(self, target: ast.expr, sign: ast.operator) -> None:
        items = "[]" * isinstance(target, ast.Subscript)
        while isinstance(target, ast.Subscript):
            target = target.value
        name = self.attribute(getattr(target, "id", None) or getattr(target, "attr", ""))
        if isinstance(sign, ast.Add | ast.Sub):
            self.routine.growing.add("." * (not isinstance(target, ast.Name) or name not in self.slots) + name + items)
        if isinstance(sign, ast.Sub):
            self.routine.falling.add(name)

    def _Expr(self, node: ast.Expr) -> None:
        value = node.value
        if isinstance(value, ast.YieldFrom):
            done, each = self.label(), self.variable("", "")
            self.slots[each] = each
            self.each(
                ast.Name(each),
                self.value(value.value),
                done,
                lambda _: self.block([ast.Expr(ast.Yield(ast.Name(each)))]),
            )
            self.place(done)
            return
        if isinstance(value, ast.Call) and isinstance(value.func, ast.Attribute) and value.func.attr == "append":
            self._note_change(value.func.value, ast.Add())
            self.value(value)
            if len(value.args) == 1 and isinstance(value.args[0], ast.Call) and isinstance(value.func.value, ast.Name):
                self.note_appending(self.routine.instructions[-2], value.args[0], value.func.value.id)
            return
        code = self.value(value)
        if code not in self.steady:
            self.do(code)

    def _Assign(self, node: ast.Assign) -> None:
        first, value = node.targets[0], node.value
        are_tuples = isinstance(first, ast.Tuple) and isinstance(value, ast.Tuple)
        for target, given in zip(first.elts, value.elts, strict=False) if are_tuples else [(first, value)]:  # type: ignore[attr-defined]
            for part in (given.body, given.orelse) if isinstance(given, ast.IfExp) else [given]:
                if isinstance(part, ast.BinOp) and ast.unparse(target) in map(ast.unparse, (part.left, part.right)):
                    self._note_change(target, part.op)
        code = self.value(value)
        if len(node.targets) == 1:
            self.store_result(first, code)
            self._name_the_draws(first, value)
            return
        code = self.kept_in(Does.SET, code)
        for target in node.targets:
            self.store(target, code)

    def _name_the_draws(self, target: ast.expr, value: ast.expr) -> None:
        """Have the working call a draw by the variable that it is for."""
        last, names = self.routine.instructions[-1], dict[Any, str]()
        if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
            names = dict(zip(value.elts, map(ast.unparse, target.elts), strict=False))
        elif isinstance(value, ast.Subscript):  # as in choices(...)[0], or in deck[randrange(52)]
            names = dict.fromkeys([value, value.value], ast.unparse(target))
            names[value.slice] = f"the place of {ast.unparse(target)}"
        elif isinstance(value, ast.Call) and getattr(value.func, "attr", "") == "pop":
            names = dict.fromkeys(value.args, f"the place of {ast.unparse(target)}")
        calls = [each for each in self.routine.instructions if each.does is Does.CALL and each.node in names]
        self.routine.variables |= {each.target: names[each.node] for each in calls}
        if last.does is Does.SET and last.node is None:
            last.node = value

    def _AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value is not None:
            self.store(node.target, self.value(node.value))

    def _AugAssign(self, node: ast.AugAssign) -> None:
        self._note_change(node.target, node.op)
        kind = type(node.op).__name__
        change = self.constant(getattr(operator, _IN_PLACE.get(kind, f"i{kind.lower()}")))
        if isinstance(node.target, ast.Name):
            before, amount = self.values([node.target, node.value])
            self._store_name(node.target.id, f"changed({change}, {before}, {amount})")
            self.routine.instructions[-1].changes = True
            return
        verb, owner, key = self._place(node.target)
        owner, key = self.held(owner), self.held(key)
        before = self.held(f"item({owner}, {key})" if verb == "item" else f"getattr(concrete({owner}), {key})")
        after = self.held(f"changed({change}, {before}, {self.value(node.value)})")
        self.do(f"set{verb}(own({owner}), {key}, {after})")

    def _Delete(self, node: ast.Delete) -> None:
        for target in node.targets:
            if isinstance(target, ast.Attribute | ast.Subscript):
                verb, owner, key = self._place(target)
                self.do(f"del{verb}(own({owner}), {key})")
            elif isinstance(target, ast.Name) and self.slots.get(target.id, "") not in {"", *self.boxes}:
                self.do(f"(v['{self.slots[target.id]}'], v.pop('{self.slots[target.id]}'))")
            else:
                self.do(
                    self.refusal(f"It deletes {ast.unparse(target)}, which is not its own variable. Leave that out.")
                )

    def _Return(self, node: ast.Return) -> None:
        self.emit(Does.RETURN, self.value(node.value or ast.Constant(None)), node=node.value)

    def _If(self, node: ast.If) -> None:
        otherwise, done = self.label(), self.label()
        self.test(node.test, otherwise)
        self.block(node.body)
        self.go_to(done)
        self.place(otherwise)
        self.block(node.orelse)
        self.place(done)

    def _loop(self, node: ast.While | ast.For) -> None:
        finished, left, outer = self.label(), self.label(), vars(self).get("exits")

        def body(head: Instruction) -> None:
            self.exits = head, left
            self.block(node.body)
            vars(self)["exits"] = outer

        if isinstance(node, ast.For):
            self.each(node.target, self.items_of(node.iter), finished, body)
        else:
            with self.looping("while") as head:
                self.test(node.test, finished)
                body(head)
        self.place(finished)
        self.block(node.orelse)
        self.place(left)

    _While = _For = _loop

    def _Continue(self, node: ast.Continue) -> None:
        self.go_to(self.exits[0])

    def _Break(self, node: ast.Break) -> None:
        self.go_to(self.exits[1])

    def _FunctionDef(self, node: ast.FunctionDef) -> None:
        decorators = [self.held(self.value(decorator)) for decorator in node.decorator_list]
        code = self.function(node)
        for decorator in reversed(decorators):
            code = self.call(decorator, f"{code},")
        self._store_name(node.name, code)

    def _Import(self, node: ast.Import) -> None:
        for each in node.names:
            module = each.name if each.asname else each.name.partition(".")[0]
            self._store_name(each.asname or module, f"imported('{module}')")

    def _ImportFrom(self, node: ast.ImportFrom) -> None:
        for each in node.names:
            self._store_name(each.asname or each.name, f"imported('{'.' * node.level}{node.module}').{each.name}")

    def _Raise(self, node: ast.Raise) -> None:
        self.do(f"throw({self.value(node.exc) if node.exc else self.caught or 'RuntimeError'})")

    def _Assert(self, node: ast.Assert) -> None:
        holds = self.label()
        self.test(node.test, holds, wanted=False)
        self.do(f"throw(AssertionError({self.value(node.msg) if node.msg else ''}))")
        self.place(holds)

    def _Try(self, node: ast.Try) -> None:
        if node.finalbody:
            self.do(self.refusal("A finally block is not read. Put its lines after the try."))
        outer, failed, done = (self.handler, self.caught), self.label(), self.label()
        self.handler = failed
        self.block(node.body)
        self.handler = outer[0]
        self.block(node.orelse)
        self.go_to(done)
        self.place(failed)
        self.caught = self.kept_in(Does.SET, "v.pop('$error')")
        for clause in node.handlers:
            other = self.label()
            if clause.type is not None:
                self.emit(Does.BRANCH, f"isinstance({self.caught}, {self.value(clause.type)})", otherwise=other)
            if clause.name:
                self._store_name(clause.name, self.caught)
            self.block(clause.body)
            self.go_to(done)
            self.place(other)
        self.do(f"throw({self.caught})")
        self.caught = outer[1]
        self.place(done)

    def _Match(self, node: ast.Match) -> None:
        subject, done = self.kept_in(Does.SET, self.value(node.subject)), self.label()
        for case in node.cases:
            otherwise = self.label()
            self._match(case.pattern, subject, otherwise)
            if case.guard:
                self.test(case.guard, otherwise)
            self.block(case.body)
            self.go_to(done)
            self.place(otherwise)
        self.place(done)

    def _match(self, pattern: Any, subject: str, otherwise: Instruction) -> None:
        if isinstance(pattern, ast.MatchValue):
            self.emit(Does.BRANCH, f"{subject} == {self.value(pattern.value)}", otherwise=otherwise)
        elif isinstance(pattern, ast.MatchSingleton):
            self.emit(Does.BRANCH, f"same({subject}, {pattern.value})", otherwise=otherwise)
        elif isinstance(pattern, ast.MatchAs):
            if pattern.pattern:
                self._match(pattern.pattern, subject, otherwise)
            if pattern.name:
                self._store_name(pattern.name, subject)
        elif isinstance(pattern, ast.MatchOr):
            matched = self.label()
            for option in pattern.patterns:
                other = self.label()
                self._match(option, subject, other)
                self.go_to(matched)
                self.place(other)
            self.go_to(otherwise)
            self.place(matched)
        elif isinstance(pattern, ast.MatchSequence) and ast.MatchStar not in map(type, pattern.patterns):
            self.emit(Does.BRANCH, f"is_sequence({subject}, {len(pattern.patterns)})", otherwise=otherwise)
            for place, part in enumerate(pattern.patterns):
                self._match(part, f"item({subject}, {place})", otherwise)
        else:
            self.do(self.refusal(f"The pattern {ast.unparse(pattern)} is not read. Write it with if."))
