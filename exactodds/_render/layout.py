"""How a step's mathematics falls into lines and tables of a given width, in any notation."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import sympy as sp

from exactodds._expressions.written import Comparison, Factors, Form, LongProduct, LongSum, Negative, Ratio, Terms
from exactodds._notation.decimals import decimal_for
from exactodds._notation.entries import Equations
from exactodds._notation.exhibits import Exhibit, Label, LabelledMatrix, Listing, Notation, Shorthand
from exactodds._notation.phrase import Name
from exactodds._notation.pictures import TwoWay, drawn
from exactodds._notation.plain import TextPrinter, cells, is_abridged
from exactodds._notation.printer import ANSWER_DIGITS, ELISION, POWER, PRODUCT, SIGNS, Printer, unwrap
from exactodds._render.endings import ending, without_walls
from exactodds._steps.check import is_relation
from exactodds._steps.step import Step, line_of

TOTAL = Label("Total")
_LISTED_UP_TO = 32
_EXACT_CELL = 27  # characters; a longer number in a table is shown as a decimal


@dataclass
class Lines:
    """Equations aligned at their signs. Each row is a left side, a sign and the rest; any may be empty."""

    rows: list[tuple[str, str, str]] = field(default_factory=list)
    left: int = 0
    right: int = 0
    """The widths before the signs, and from them on."""

    @property
    def width(self) -> int:
        return self.left + self.right

    def __add__(self, other: Lines) -> Lines:
        return Lines(self.rows + other.rows, max(self.left, other.left), max(self.right, other.right))


@dataclass
class Array:
    """A table or matrix, which may have a row of heads, a column of them, and a name before it."""

    rows: list[list[str]]
    headed: bool
    sided: bool
    width: int
    name: str = ""
    total_row: bool = False
    total_column: bool = False


@dataclass(frozen=True)
class Piece:
    """A stretch of a formula that stays on one line."""

    text: str
    width: int

    def __add__(self, other: Piece) -> Piece:
        return Piece(self.text + other.text, self.width + other.width)


NOTHING = Piece("", 0)
Sides = list[tuple[str, Form]]
"""The sides of an equation, each after its sign."""
Pair = tuple[Printer, Printer]
"""A printer, and the ruler that measures what it prints."""


def column_runs(widths: Sequence[int], room: int) -> list[range]:
    """Columns cut into as few runs as will fit, of about as many columns each."""
    columns = range(len(widths))
    for size in (math.ceil(len(columns) / count) for count in range(1, len(columns) + 1)):
        runs = [columns[start : start + size] for start in range(0, len(columns), size)]
        if size == 1 or all(sum(widths[c] for c in run) <= room for run in runs):
            return runs
    return [columns]


def name_form(name: str) -> Form:
    return name.notation if isinstance(name, Name) else Notation(name)


def shown_forms(step: Step) -> list[Form]:
    """The line's forms to display: not those that only the check uses, and none twice in a row."""
    forms: list[Form] = []
    text = TextPrinter(ANSWER_DIGITS)
    for form in line_of(step):
        if not (isinstance(form, Shorthand) and form.shown is None):
            if forms and not isinstance(form, Exhibit) and text(form) == text(forms[-1]):
                forms.pop()
            if isinstance(form, Exhibit) or text(form) != step.name:
                forms.append(form)
    return forms


def listed_keys(listing: Listing) -> Sequence[Hashable]:
    """The keys to display: all of them, or some from the start, the middle and the end."""
    keys, middle = listing.keys, len(listing.keys) // 2
    return keys if len(keys) <= _LISTED_UP_TO else [*keys[:3], ELISION, *keys[middle : middle + 2], ELISION, keys[-1]]


def _is_abridged(form: Form) -> bool:
    return not isinstance(form, Exhibit) and is_abridged(form)


def table_cell(form: Form) -> Form:
    """A value for a table, where a decimal says more than a long fraction does."""
    if form.free_symbols or form.has(Shorthand) or not (_is_abridged(form) or len(TextPrinter()(form)) > _EXACT_CELL):
        return form
    decimal = decimal_for(form.doit())
    return form if decimal is None else Notation("≈ {}", decimal[1])


class Layout:
    """Breaks the mathematics of a step into lines and tables."""

    most_lines = 12
    """Of a listing whose values are too wide for a table."""

    def __init__(
        self, printer: Callable[[int], Printer], ruler: Callable[[int], Printer], mark: Callable[[str], str]
    ) -> None:
        """`printer` and `ruler` take the digits to show in full; `mark` sets off the answer."""
        self.working, self.answer = (printer(30), ruler(30)), (printer(ANSWER_DIGITS), ruler(ANSWER_DIGITS))
        self.printer, self.mark = self.working[0], mark

    def _piece(self, write: Callable[[Printer], str], pair: Pair | None = None) -> Piece:
        printer, ruler = pair or self.working
        return Piece(write(printer), cells(write(ruler)))

    def _whole(self, form: Form | Label) -> Piece:
        return self._piece(lambda printer: printer(form))

    def width(self, form: Form | Label) -> int:
        return cells(self.working[1](form))

    def _pieces(self, form: Form, least: int, room: int, pair: Pair) -> list[Piece]:
        """A form split where a line may break, as little as `room` allows."""
        whole = self._piece(lambda p: p.within(form, least), pair)
        pieces = self._split(unwrap(form), room, pair) if whole.width > room else []
        if pieces and pair[1].rank(form) < least:
            return self._bracketed(pieces)
        return pieces or [whole]

    def _bracketed(self, pieces: list[Piece]) -> list[Piece]:
        first, *rest = pieces
        *before, last = Piece("(", 1) + first, *rest
        return [*before, last + Piece(")", 1)]

    def _split(self, form: Form, room: int, pair: Pair) -> list[Piece]:
        """A form cut at its own signs, or nothing if it has none."""
        printer = pair[0]
        operands: list[tuple[str, Form, int]]
        if isinstance(form, Terms | LongSum):
            terms = printer.signed_terms(form)
            operands = [(printer.operator(sign), term, rank) for sign, term, rank in terms]
            operands[0] = ("-" * (terms[0][0] == "-"), *terms[0][1:])
        elif isinstance(form, Factors | LongProduct):
            operands = [(printer.operator("·") * bool(i), f, PRODUCT) for i, f in enumerate(printer.shown(form))]
        elif isinstance(form, Ratio):
            operands = [("", form.args[0], PRODUCT), (printer.operator("/"), form.args[1], POWER)]
        elif isinstance(form, Negative):
            operands = [("-", form.args[0], PRODUCT)]
        else:
            return []
        pieces = []
        for sign, operand, rank in operands:
            first, *rest = self._pieces(operand, rank, room - 3, pair)
            pieces += [Piece(sign, min(len(sign), 3)) + first, *rest]
        return pieces

    def _marked(self, form: Form, room: int, pair: Pair) -> list[Piece]:
        """The answer, which is set off if it stays in one piece."""
        pieces = self._side(form, room, pair)
        return [Piece(self.mark(pieces[0].text), pieces[0].width + 1)] if len(pieces) == 1 else pieces

    def _side(self, form: Form, room: int, pair: Pair) -> list[Piece]:
        if isinstance(form, sp.Piecewise) and isinstance(self.printer, TextPrinter):
            column = max(len(pair[0](piece)) for piece, _ in form.args)
            return [Piece(f"{pair[0](piece):{column}}   {pair[0].case(when)}", room) for piece, when in form.args]
        return self._pieces(form, 0, room, pair)

    def _widest_left(self, sides: Sides, room: int, whole_room: int) -> int:
        """A first side that is wider than this has a line to itself."""
        return whole_room // 2 or room // 3

    def _equation(self, sides: Sides, room: int, *, answer: int | None = None, whole_room: int = 0) -> Lines:
        """A first side, then each further one after its sign. The side at `answer` is marked."""
        left = self._whole(sides[0][1])
        alone = len(sides) == 1 or left.width > self._widest_left(sides, room, whole_room)
        if alone:
            left = NOTHING
        lines = Lines(left=left.width)
        room -= left.width + 3
        used = 0
        for place, (sign, form) in list(enumerate(sides))[0 if alone else 1 :]:
            # The exact answer keeps its digits, whether it or the decimal after it is marked.
            pair = self.answer if answer is not None and place >= len(sides) - 2 else self.working
            pieces = (self._marked if place == answer else self._side)(form, room, pair)
            width = sum(piece.width for piece in pieces)
            # A result may end the line of its sum, but a new sum starts a new line.
            follows = len(lines.rows) == 1 or width < room // 3
            follows = follows and not (alone and place == 1 and sum(self._whole(f).width + 3 for _, f in sides) > room)
            if lines.rows and follows and used + 3 + width <= room:
                pieces[0] = Piece(self.printer.operator(sign), 3) + pieces[0]
            else:
                lines.rows.append(("" if lines.rows else left.text, self.printer.sign(sign) if place else "", ""))
                used = 0
            for piece in pieces:
                if used and used + piece.width > room:
                    lines.rows.append(("", "", ""))
                    used = 0
                before, relation, text = lines.rows[-1]
                lines.rows[-1] = (before, relation, text + (piece.text if used else piece.text.lstrip()))
                used += piece.width
                lines.right = max(lines.right, used + 3)
        return lines

    def _aligned(self, equations: list[Sides], room: int) -> Lines:
        """Several equations, each with the room that the widest left side leaves."""
        widths = [self._whole(sides[0][1]).width for sides in equations]
        widest = max(width if width <= room // 2 else 0 for width in widths)
        lines = (
            self._equation(sides, room - max(widest - width, 0), whole_room=room)
            for sides, width in zip(equations, widths, strict=True)
        )
        return sum(lines, Lines())

    def _cells(self, rows: list[list[Any]], room: int, *, sided: bool) -> list[list[Piece]]:
        return [[self._whole(cell) for cell in row] for row in rows]

    def _columns(
        self, rows: list[list[Any]], room: int, *, headed: bool, sided: bool, name: Piece = NOTHING
    ) -> list[Array]:
        """A table, cut into runs of columns if it is too wide."""
        pieces = self._cells(rows, room, sided=sided)
        widths = [max(cell.width for cell in column) + 2 for column in zip(*pieces, strict=True)]
        arrays = []
        for run in column_runs(widths[sided:], room + 1 - widths[0] * sided):
            columns = [*range(sided), *(c + sided for c in run)]
            width = sum(widths[c] for c in columns) + 2 * (not headed) + (name.width + 3) * bool(name.text)
            arrays.append(Array([[row[c].text for c in columns] for row in pieces], headed, sided, width, name.text))
            name = NOTHING
        return arrays

    def _listing(self, listing: Listing, room: int) -> Iterator[Lines | Array]:
        pairs = [
            [ELISION, ELISION] if key is ELISION else [Label(key), table_cell(listing.entry(key))]
            for key in listed_keys(listing)
        ]
        if max(self._whole(cell).width for pair in pairs for cell in pair) <= room // 3:
            rows = [list(row) for row in zip(listing.heads, *pairs, strict=True)]
            yield from self._columns(rows, room, headed=True, sided=True)
            return
        equations: list[Sides | None] = []
        for key, value in pairs if len(pairs) <= self.most_lines else [*pairs[:3], [ELISION, ELISION], pairs[-1]]:
            parts = [key if part is listing.heads[0] else part for part in listing.heads[1].parts]
            side = Notation("{}" * len(parts), *parts)
            sides = [
                ("", side),
                ("≈", value.parts[1]) if isinstance(value, Notation) and key is not ELISION else ("=", value),
            ]
            equations.append(None if key is ELISION else sides)
        yield self._listed(equations, room)

    def _listed(self, equations: list[Sides | None], room: int) -> Lines:
        """The lines of a listing. None stands for those that are left out."""
        whole_room = room + room // 3
        return sum(
            (self._equation(e, room, whole_room=whole_room) if e else self._and_so_on() for e in equations), Lines()
        )

    def _and_so_on(self) -> Lines:
        return Lines([("", self.printer.sign("⋮"), "")])

    def _exhibit(self, form: Form, name: Piece, room: int) -> Iterator[Lines | Array]:
        if isinstance(form, Listing):
            yield from self._listing(form, room)
        elif isinstance(form, Equations):
            lines = self._aligned([[("", left), ("=", right)] for left, right in form.lines], room)
            yield lines + self._and_so_on() if form.count > len(form.shown) else lines
        elif isinstance(form, LabelledMatrix):
            table = [[Label(side), *row] for side, row in zip(form.sides, form.entries, strict=True)]
            heads = [form.corner, *map(Label, form.tops)]
            yield from self._columns([heads, *table], room - 4, headed=True, sided=True, name=name)
        else:
            yield from self._columns(_corner(form), room - 4, headed=False, sided=False, name=name)

    def tables(self, step: Step, room: int) -> list[Array]:
        """What is left of a step's pictures where nothing can be drawn: its two-way tables."""
        return [array for form in step.forms if isinstance(form, TwoWay) for array in self._two_way(form, room)]

    def _two_way(self, table: TwoWay, room: int) -> list[Array]:
        corner = Notation("{} \\ {}", table.row_name, table.column_name)
        sides, chances = [*map(Label, table.rows), TOTAL], table.table
        rows = [[side, *(table_cell(drawn(c)) for c in row)] for side, row in zip(sides, chances, strict=True)]
        runs = self._columns([[corner, *map(Label, table.columns), TOTAL], *rows], room - 4, headed=True, sided=True)
        return [replace(run, total_row=True, total_column=run is runs[-1] and len(run.rows[0]) > 2) for run in runs]

    def blocks(self, step: Step, room: int, *, last: bool = False, percent: bool = False) -> list[Lines | Array]:
        """A step's mathematics. The `last` step ends in the answer."""
        forms = shown_forms(step)
        exhibits = [form for form in forms if isinstance(form, Exhibit | sp.MatrixBase)]
        relations = [form for form in forms if is_relation(form)]
        inline = [form for form in forms if not isinstance(form, Exhibit | sp.MatrixBase) and not is_relation(form)]
        name = [] if step.name is None else [name_form(step.name)]
        blocks: list[Lines | Array] = []
        lead = self._whole(name[0]) if name else NOTHING
        if name and len(inline) == 1 and exhibits and not isinstance(exhibits[0], Listing | Equations):
            # N = (I - Q)⁻¹ = [matrix] is one display, if that fits.
            joined = self._whole(Notation("{} = {}", name[0], inline[0]))
            together = list(self._exhibit(exhibits[0], joined, room - joined.width + 1))
            if len(together) == 1:
                blocks, inline, exhibits = together, [], exhibits[1:]
        if inline and exhibits:
            blocks.append(self._equation([("=", form) for form in name + without_walls(inline)], room))
        elif inline:
            sides, result = ending(inline, named=bool(name), last=last, percent=percent)
            sides = [("=", form) for form in name] + sides
            blocks.append(self._equation(sides, room, answer=len(sides) + result if last else None))
        for exhibit in exhibits:
            blocks += self._exhibit(exhibit, lead, room)
        return blocks + ([self._aligned([_sides(relation) for relation in relations], room)] if relations else [])


def _sides(relation: Form) -> Sides:
    links = relation.args if isinstance(relation, Comparison) else [relation]
    if not all(link.is_Relational for link in links):
        return [("", relation)]
    return [("", links[0].lhs), *((SIGNS[link.rel_op], link.rhs) for link in links)]


def _corner(matrix: sp.MatrixBase, most: int = 12) -> list[list[Form]]:
    rows: Sequence[list[Form]] = matrix[:most, :most].tolist()
    rows = [row + [ELISION] * (matrix.cols > most) for row in rows]
    return rows + [[Notation("⋮")] * len(rows[0])] * (matrix.rows > most)
