"""Compiling expressions. Each call becomes an instruction of its own, and Python works out the rest as it stands."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from exactodds._programs.compiling.assembly import Assembly
from exactodds._programs.compiling.printing import Printing
from exactodds._programs.compiling.routines import Does, Instruction
from exactodds._programs.compiling.scopes import Comprehension, names_in

_SIGNS = dict(
    pair.split(":")
    for pair in "Add:+ Sub:- Mult:* Div:/ FloorDiv:// Mod:% Pow:** LShift:<< RShift:>> BitOr:| BitXor:^ BitAnd:& "
    "MatMult:@ UAdd:+ USub:- Invert:~ Not:not Eq:== NotEq:!= Lt:< LtE:<= Gt:> GtE:>= And:and Or:or".split()
)
_GUARDED = {ast.Is: "same", ast.IsNot: "not same", ast.In: "is_in", ast.NotIn: "not is_in"}
_READ_AT_ONCE = (sum, min, max, list, tuple, set, frozenset, sorted, dict, Counter, any, all)
_OPEN_NAMES = ("__init__", "__name__", "__class__", "__post_init__")


def _has_steps(node: ast.AST) -> bool:
    """Whether it needs instructions of its own, so that what comes before it must be worked out first."""
    return any(
        isinstance(part, ast.Call | ast.NamedExpr | ast.Yield | ast.YieldFrom | ast.Starred | Comprehension)
        or (isinstance(part, ast.Compare) and len(part.ops) > 1)
        for part in ast.walk(node)
    )


def _is_constant(node: ast.Set) -> bool:
    try:
        return bool(ast.literal_eval(node))
    except (TypeError, ValueError):
        return False


class Expressions(Assembly):
    """Gives the code for an expression's value, after laying down the instructions that it needs."""

    captured: set[str]
    printing: Printing

    def store(self, target: ast.expr, code: str) -> None:
        raise NotImplementedError

    def function(self, node: ast.FunctionDef | ast.Lambda) -> str:
        raise NotImplementedError

    def store_result(self, target: ast.expr, code: str) -> None:
        """Store a value that nothing else reads. A call or an iterator then gives it to a variable directly."""
        last, slot = self.routine.instructions[-1], self.slots.get(getattr(target, "id", ""))
        is_fresh = last.does in (Does.CALL, Does.NEXT) and code == f"v['{last.target}']" and last.target.startswith("$")
        if is_fresh and slot is not None and slot not in self.boxes and not last.routine.variables[last.target]:
            last.target = slot
        else:
            self.store(target, code)

    def value(self, node: ast.expr) -> str:
        write = getattr(self, f"_{type(node).__name__}", None)
        if write is None:
            return self.refusal(f"{ast.unparse(node)} is a kind of expression that is not read. Write it another way.")
        code: str = write(node)
        return self.fixed(code) if self.is_definition(node) else code

    def values(self, nodes: Sequence[ast.expr]) -> list[str]:
        """Several values, worked out from left to right."""
        last = max((place for place, node in enumerate(nodes) if _has_steps(node)), default=0)
        return [self.held(self.value(n), n) if place < last else self.value(n) for place, n in enumerate(nodes)]

    def _listed(self, nodes: Sequence[ast.expr], codes: Sequence[str] | None = None) -> str:
        pairs = zip(nodes, self.values(nodes) if codes is None else codes, strict=True)
        return "".join(f"{'*' * isinstance(node, ast.Starred)}{code}, " for node, code in pairs)

    def test(self, node: ast.expr, otherwise: Instruction, *, wanted: bool = True) -> None:
        """Go on if the truth of an expression is as `wanted`, and to `otherwise` if not."""
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            self.test(node.operand, otherwise, wanted=not wanted)
        elif isinstance(node, ast.BoolOp) and _has_steps(node):
            needs_all, settled = isinstance(node.op, ast.And) == wanted, self.label()
            for part in node.values[:-1]:
                self.test(part, otherwise if needs_all else settled, wanted=needs_all == wanted)
            self.test(node.values[-1], otherwise, wanted=wanted)
            self.place(settled)
        elif not (isinstance(node, ast.Constant) and bool(node.value) == wanted):
            self.emit(Does.BRANCH, f"{'not ' * (not wanted)}{self.value(node)}", node=node, otherwise=otherwise)

    def _Constant(self, node: ast.Constant) -> str:
        return self.constant(node.value)

    def _Name(self, node: ast.Name) -> str:
        slot = self.slots.get(node.id)
        return f"G['{node.id}']" if slot is None else f"v['{slot}']" + ".value" * (slot in self.boxes)

    def _Attribute(self, node: ast.Attribute) -> str:
        name = self.attribute(node.attr)
        if name.startswith("__") and name not in _OPEN_NAMES:
            return self.refusal(f"{name} looks inside Python itself. Use the object's ordinary attributes.")
        owner = self.value(node.value)
        return f"concrete({owner}).{name}" if name in self.surroundings.namespace["RESERVED"] else f"{owner}.{name}"

    def _Subscript(self, node: ast.Subscript) -> str:
        def looked_up() -> str:
            return f"item({self._listed([node.value, node.slice])})"

        draw: Any = node.slice
        method = self._draw_of_any_place(node)
        if method is None:
            return looked_up()
        # An item from any place is a choice, for which a list that grows need not keep its order.
        items, slot, otherwise, done = self.value(node.value), self.variable("", ""), self.label(), self.label()
        self.emit(Does.BRANCH, f"may_choose({items}, {self.value(draw.func)}, '{method}')", otherwise=otherwise)
        self.emit(Does.SET, self.call("choice", f"{items},", node), slot)
        self.go_to(done)
        self.place(otherwise)
        self.emit(Does.SET, looked_up(), slot)
        self.place(done)
        return self.fixed(f"v['{slot}']")

    def _draw_of_any_place(self, node: ast.Subscript) -> str | None:
        """For urn[randrange(len(urn))] and its like, the name of the draw."""
        urn, draw = getattr(node.value, "id", ""), node.slice
        if urn not in self.slots or not isinstance(draw, ast.Call) or _has_steps(draw.func):
            return None
        written = ast.unparse(draw).rpartition(".")[2]
        forms = (f"randrange(len({urn}))", f"randrange(0, len({urn}))", f"randint(0, len({urn}) - 1)")
        return written.partition("(")[0] if written in forms and self.outer(ast.Name("len")) is len else None

    def _Slice(self, node: ast.Slice) -> str:
        return f"slice({self._listed([part or ast.Constant(None) for part in (node.lower, node.upper, node.step)])})"

    def _Starred(self, node: ast.Starred) -> str:
        return self.held(f"spread({self.value(node.value)})")

    def _Tuple(self, node: ast.Tuple) -> str:
        return f"({self._listed(node.elts)})"

    def _List(self, node: ast.List) -> str:
        return f"[{self._listed(node.elts)}]"

    def _Set(self, node: ast.Set) -> str:
        # Python makes a set of constants in its own way, which decides their order.
        if not _is_constant(node):
            return f"{{{self._listed(node.elts)}}}"
        return f"{self.constant(eval(f'lambda: {ast.unparse(node)}', {}))}()"

    def _Dict(self, node: ast.Dict) -> str:
        codes = iter(self.values([part for pair in zip(node.keys, node.values, strict=True) for part in pair if part]))
        return "{" + "".join((f"{next(codes)}: " if key else "**") + f"{next(codes)}, " for key in node.keys) + "}"

    def _BinOp(self, node: ast.BinOp) -> str:
        left, right = self.values([node.left, node.right])
        if isinstance(node.op, ast.Mod):
            return f"remainder({left}, {right})"
        return f"({left} {_SIGNS[type(node.op).__name__]} {right})"

    def _UnaryOp(self, node: ast.UnaryOp) -> str:
        return f"({_SIGNS[type(node.op).__name__]} {self.value(node.operand)})"

    def _JoinedStr(self, node: ast.JoinedStr) -> str:
        return f"''.join([{self._listed(node.values)}])"

    def _FormattedValue(self, node: ast.FormattedValue) -> str:
        return f"formatted({self._listed([node.value, node.format_spec or ast.Constant('')])}{node.conversion})"

    def _until_decided(self, parts: Sequence[Callable[[], str]], *, goes_on_if: bool) -> str:
        slot, done = self.variable("", ""), self.label()
        for part in parts:
            self.emit(Does.SET, part(), slot)
            if part is not parts[-1]:
                self.emit(Does.BRANCH, f"{'not ' * (not goes_on_if)}v['{slot}']", otherwise=done)
        self.place(done)
        return self.fixed(f"v['{slot}']")

    def _BoolOp(self, node: ast.BoolOp) -> str:
        if not _has_steps(node):
            return "(" + f" {_SIGNS[type(node.op).__name__]} ".join(map(self.value, node.values)) + ")"
        parts = [lambda part=part: self.value(part) for part in node.values]
        return self._until_decided(parts, goes_on_if=isinstance(node.op, ast.And))

    def _Compare(self, node: ast.Compare) -> str:
        def compared(left: str, sign: ast.cmpop, right: str) -> str:
            guard = _GUARDED.get(type(sign))
            return f"({guard}({left}, {right}))" if guard else f"({left} {_SIGNS[type(sign).__name__]} {right})"

        if len(node.ops) == 1:
            left, right = self.values([node.left, *node.comparators])
            return compared(left, node.ops[0], right)
        sides = [self.held(self.value(node.left), node.left)]

        def link(sign: ast.cmpop, side: ast.expr) -> str:
            sides.append(self.held(self.value(side), side))
            return compared(sides[-2], sign, sides[-1])

        links = [lambda pair=pair: link(*pair) for pair in zip(node.ops, node.comparators, strict=True)]
        return self._until_decided(links, goes_on_if=True)

    def _IfExp(self, node: ast.IfExp) -> str:
        if not _has_steps(node):
            return f"({self.value(node.body)} if {self.value(node.test)} else {self.value(node.orelse)})"
        slot, otherwise, done = self.variable("", ""), self.label(), self.label()
        self.test(node.test, otherwise)
        self.emit(Does.SET, self.value(node.body), slot)
        self.go_to(done)
        self.place(otherwise)
        self.emit(Does.SET, self.value(node.orelse), slot)
        self.place(done)
        return self.fixed(f"v['{slot}']")

    def _NamedExpr(self, node: ast.NamedExpr) -> str:
        code = self.held(self.value(node.value))
        self.store(node.target, code)
        return code

    def _Lambda(self, node: ast.Lambda) -> str:
        return self.function(node)

    def _Yield(self, node: ast.Yield) -> str:
        self.emit(Does.YIELD, self.value(node.value or ast.Constant(None)))
        return self.constant(None)

    def call(self, function: str, arguments: str, node: ast.AST | None = None, keywords: str = "") -> str:
        named = f"{{{keywords}}}" if keywords else "NO_KEYWORDS"
        return self.kept_in(Does.CALL, f"({function}, ({arguments}), {named})", node=node)

    def is_read_at_once(self, node: ast.Call) -> bool:
        """Whether a call goes through a generator there and then, so that a loop may do so instead."""
        if not node.args or not isinstance(node.args[0], ast.GeneratorExp):
            return False
        if isinstance(node.func, ast.Attribute) and isinstance(node.func.value, ast.Constant):
            return node.func.attr == "join"
        # A loop would run before the other arguments are worked out.
        others = [*node.args[1:], *(keyword.value for keyword in node.keywords)]
        if not all(isinstance(each, ast.Constant | ast.Lambda) for each in others):
            return False
        function = self.outer(node.func)
        return function is next or (len(node.args) == 1 and any(function is each for each in _READ_AT_ONCE))

    def _Call(self, node: ast.Call) -> str:
        function, arguments = self.outer(node.func), list(node.args)
        if function is print:
            for part in (*arguments, *(keyword.value for keyword in node.keywords)):
                for acting in self.printing.parts_that_act(part):
                    self.do(self.value(acting))
            return self.constant(None)
        if function is super and not arguments:
            arguments = [ast.Name("__class__"), ast.Name(next(iter(self.slots), ""))]
        if getattr(node.func, "id", None) == self.routine.name:
            # A counter is handed on as in play(rolls + 1).
            given = [*arguments, *(keyword.value for keyword in node.keywords)]
            sums = [each for each in given if isinstance(each, ast.BinOp) and isinstance(each.op, ast.Add)]
            self.routine.growing |= {each.left.id for each in sums if isinstance(each.left, ast.Name)}
        if self.is_read_at_once(node):
            generator: Any = arguments[0]
            if function is any or function is all:
                return self._first_to_decide(generator, wanted=function is any)
            if function is next:
                return self._first_of(generator, arguments[1:])
            arguments[0] = ast.ListComp(generator.elt, generator.generators)
        callee, *codes = self.values([node.func, *arguments, *(keyword.value for keyword in node.keywords)])
        named = zip(node.keywords, codes[len(arguments) :], strict=True)
        keywords = "".join((f"'{keyword.arg}': " if keyword.arg else "**") + f"{code}, " for keyword, code in named)
        return self.call(callee, self._listed(arguments, codes[: len(arguments)]), node, keywords)

    def each(self, target: ast.expr, items: str, done: Instruction, body: Callable[[Instruction], None]) -> None:
        """A loop over some items. `body` is given the place that starts the next round."""
        iterator = self.kept_in(Does.SET, f"iterate({items})", f"for {ast.unparse(target)}", changes=True)
        with self.looping("for") as head:
            self.store_result(target, self.kept_in(Does.NEXT, iterator, node=target, otherwise=done))
            body(head)

    def items_of(self, node: ast.expr) -> str:
        """The code for what a loop goes through."""
        if isinstance(node, ast.Set) and _is_constant(node):
            # Python keeps such a set frozen, in an order of its own.
            return self.constant(eval(f"tuple(each for each in {ast.unparse(node)})", {}))
        return self.value(node)

    def _comprehend(self, clauses: Sequence[ast.comprehension], body: Callable[[], None]) -> None:
        outer, first = dict(self.slots), self.held(self.items_of(clauses[0].iter))
        for name in sorted({name for clause in clauses for name in names_in(clause.target)}):
            slot = self.slots[name] = self.variable(name, name)
            if name in self.captured:
                self.boxes.add(slot)
                self.emit(Does.SET, "Box()", slot)
            else:
                self.fixed(f"v['{slot}']")

        def nest(depth: int) -> None:
            clause, done = clauses[depth], self.label()

            def filtered(head: Instruction) -> None:
                for condition in clause.ifs:
                    self.test(condition, head)
                body() if clause is clauses[-1] else nest(depth + 1)

            self.each(clause.target, self.items_of(clause.iter) if depth else first, done, filtered)
            self.place(done)

        nest(0)
        self.slots = outer

    def _ListComp(self, node: ast.ListComp | ast.SetComp) -> str:
        items = self.kept_in(Does.SET, "[]")
        self.routine.growing.add(items[3:-2])

        def append() -> None:
            code = self.value(node.elt)
            self.note_appending(self.routine.instructions[-1], node.elt, items[3:-2])
            self.do(f"{items}.append({code})")

        self._comprehend(node.generators, append)
        return items

    def note_appending(self, instruction: Instruction, item: ast.expr, variable: str) -> None:
        if instruction.does is Does.CALL and instruction.node is item:
            instruction.appends_to = variable

    def _SetComp(self, node: ast.SetComp) -> str:
        return self.call("set", f"{self._ListComp(node)},", node)

    def _DictComp(self, node: ast.DictComp) -> str:
        return self.call("dict", f"{self._ListComp(ast.ListComp(ast.Tuple([node.key, node.value]), node.generators))},")

    def _first_to_decide(self, node: ast.GeneratorExp, *, wanted: bool) -> str:
        slot, decided, done = self.variable("", ""), self.label(), self.label()
        self._comprehend(node.generators, lambda: self.test(node.elt, decided, wanted=not wanted))
        self.emit(Does.SET, str(not wanted), slot)
        self.go_to(done)
        self.place(decided)
        self.emit(Does.SET, str(wanted), slot)
        self.place(done)
        return self.fixed(f"v['{slot}']")

    def _first_of(self, node: ast.GeneratorExp, default: Sequence[ast.expr]) -> str:
        slot, done = self.variable("", ""), self.label()

        def take() -> None:
            self.emit(Does.SET, self.value(node.elt), slot)
            self.go_to(done)

        self._comprehend(node.generators, take)
        self.emit(Does.SET, self.value(default[0]) if default else "throw(StopIteration)", slot)
        self.place(done)
        return self.fixed(f"v['{slot}']")

    def _GeneratorExp(self, node: ast.GeneratorExp) -> str:
        if any(isinstance(part, ast.NamedExpr) for part in ast.walk(node)):
            return self.refusal("A generator assigns with :=. Write it as a loop.")
        body: ast.stmt = ast.Expr(ast.Yield(node.elt))
        for clause in reversed(node.generators):
            for condition in reversed(clause.ifs):
                body = ast.If(condition, [body], [])
            body = ast.For(
                clause.target,
                ast.Name("items_", ast.Load()) if clause is node.generators[0] else clause.iter,
                [body],
                [],
            )
        function: Any = ast.parse("def generator(items_): pass").body[0]
        function.body, function.lineno = [body], self.line
        items = self.held(f"iterate({self.items_of(node.generators[0].iter)})")
        return self.call(self.function(function), f"{items},")
