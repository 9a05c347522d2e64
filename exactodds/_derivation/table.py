"""An ordered mapping to derivations, displayed as a table."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar

import sympy as sp

from exactodds._derivation.derivation import Derivation
from exactodds._expressions.assumptions import Assumptions, essential, joined
from exactodds._expressions.reader import Exact, read, read_form
from exactodds._expressions.written import Figure, Ratio
from exactodds._kernels.digits import brief, in_full, to_places, to_significant
from exactodds._kernels.field import to_number
from exactodds._notation.decimals import decimal_for
from exactodds._notation.exhibits import Label
from exactodds._notation.phrase import parts_of, say
from exactodds._notation.plain import TextPrinter, is_abridged
from exactodds._render import as_json
from exactodds._render.layout import table_cell
from exactodds._render.page import TablePage, premise
from exactodds._render.rendered import Rendered
from exactodds.errors import DerivationError, InputError

_ALL_ROWS_UP_TO = 120


def decimal_cell(value: sp.Basic, *, percent: bool = True) -> Any:
    decimal = decimal_for(value, percent=percent, in_column=True)
    return "" if decimal is None else decimal[1]


def count_cell(value: Any) -> Any:
    """A whole number with its thousands marked, and anything else as it is."""
    return f"{int(value):,}" if getattr(value, "is_Integer", False) and abs(value) < 10**21 else value


@dataclass(frozen=True)
class Column:
    """A column of a table, for `tabulate`.

    Args:
        head: The text at the top of the column.
        cell: A function `cell(key, derivation)` that gives text, a number or a quantity. By default, the row's value.
    """

    head: str
    """The text at the top of the column."""
    cell: Callable[[Any, Derivation], Any] = lambda _, derivation: derivation.value
    """The function that fills each row."""

    PERCENT: ClassVar[Column]
    """A column that shows each row's value as a percentage."""
    ONE_IN: ClassVar[Column]
    """A column that shows each row's value as one chance in so many."""

    @staticmethod
    def count(number: Exact) -> Any:
        """A whole number with its thousands marked, for a cell or a sentence.

        Args:
            number: Any value. One that is not whole stays as it is.
        """
        return count_cell(read(number, infinite=True))

    @staticmethod
    def percent(share: Exact) -> Any:
        """A share as a rounded percentage, for a cell or a sentence.

        Args:
            share: A number, where 1 is 100%. With symbols, the result is empty.
        """
        return decimal_cell(read(share, infinite=True))

    @staticmethod
    def one_in(chance: Exact) -> Any:
        """The rounded n of "1 in n", for a cell or a sentence.

        Args:
            chance: A fraction above 0. For 0, or for what is no fraction, the result is empty.
        """
        chance = read(chance, infinite=True)
        if not chance.is_Rational or chance == 0:
            return ""
        odds = 1 / to_number(chance)
        if odds >= 10**15:
            return Figure(to_significant(odds, 4))
        return f"{to_places(odds, 0 if odds.q == 1 else 2):,f}"


Column.PERCENT = Column("Percent", lambda _, derivation: Column.percent(derivation.value))
Column.ONE_IN = Column("1 in", lambda _, derivation: Column.one_in(derivation.value))


def as_csv_text(text: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) or text[:1] in ("\t", "\r") else text


class Table(Rendered, Mapping[Any, Derivation]):
    """An ordered mapping to derivations: print it for the figures, or index it for one entry's working.

    `table[key]` is a row's derivation. `in`, `len`, `for` and `.items()` work as on a dict.

    Args:
        title: What the table shows, as a heading.
        entries: A mapping from each row's key to its derivation, in order.

    >>> from exactodds import die
    >>> table = die(4).table()
    >>> list(table), table[3].value
    ([1, 2, 3, 4], 1/4)
    """

    _remark = ""
    _words: Callable[[Any], str] | None = None
    _needs: Assumptions | None = None
    _proof: Callable[[], object] | None = None  # of all the rows at once, for a table too long to check row by row

    def __init__(self, title: str, entries: Mapping[Any, Derivation]) -> None:
        if not isinstance(entries, Mapping) or not all(isinstance(d, Derivation) for d in entries.values()):
            raise InputError("A table maps keys to derivations. Write Table(title, {key: derivation, ...}).")
        entries = dict(entries)
        decimal = Column("Decimal", lambda _, d: decimal_cell(d.value, percent=d._percent))
        self._begin(title, list(entries), entries.__getitem__, "", [Column("Value"), decimal])

    def _begin(
        self,
        title: str,
        keys: Sequence[Any],
        entry: Callable[[Any], Derivation],
        head: str,
        columns: list[Column],
    ) -> None:
        self._title, self._keys, self._entry, self._head, self._columns = title, keys, entry, head, columns

    @property
    def title(self) -> str:
        """What the table shows."""
        return self._title

    @cached_property
    def _known(self) -> dict[Any, Any]:
        """The key of a row, by that key or by its words. LaTeX sets an apostrophe curly, and it may be copied so."""
        words = {self._words(key): key for key in self._keys} if self._words else {}
        curly = {text.replace("'", "’"): key for text, key in words.items()}
        return curly | words | {key: key for key in self._keys}

    def __getitem__(self, key: Any) -> Derivation:
        if isinstance(key, sp.Rational) and key not in self._known:
            key = Fraction(key.p, key.q)
        if key not in self._known:
            examples = ", ".join(brief(known) for known in self._keys[:12]) + ", …" * (len(self) > 12)
            raise NoSuchKey(f"The table has no row {brief(key)}. Its rows are {examples}.")
        return self._entry(self._known[key])

    def __contains__(self, key: object) -> bool:
        return key in self._known

    def __iter__(self) -> Iterator[Any]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)

    def __repr__(self) -> str:
        return f"<Table {brief(str(self.title), 80)}: {len(self):,} rows>"

    def check(self) -> bool:
        """Check every entry. Returns True, or raises `DerivationError` naming the row and the step."""
        if self._proof is not None and len(self) > _ALL_ROWS_UP_TO:
            self._proof()
            return True
        for key, derivation in self.items():
            try:
                derivation.check()
            except DerivationError as error:
                raise DerivationError(f"Row {Label(key)}: {error}") from None
        return True

    def _assumptions(self) -> Assumptions:
        return essential(joined(*(d._needs for d in self.values())) if self._needs is None else self._needs)

    def _cells(self, key: Any) -> list[Any]:
        derivation = self._entry(key)
        return [Label(key), *(_as_cell(column.cell(key, derivation)) for column in self._columns)]

    def _row(self, key: Any) -> list[Any]:
        """The cells as a reader sees them. Programs read CSV, so that has the keys and every digit."""
        label, *cells = self._cells(key)
        return list(map(_readable, [Label(self._words(key)) if self._words else label, *cells]))

    def _page(self) -> TablePage:
        count, remark = len(self), self._remark
        places: list[int | None] = list(range(count))
        if count > _ALL_ROWS_UP_TO:
            places = [
                *range(10),
                None,
                *range(count // 2 - 10, count // 2 + 11),
                None,
                *range(count - 10, count),
            ]
            cut = f"Of {count:,} rows, 41 are shown; CSV and JSON have them all."
            remark = say("{} {}", remark, cut) if remark else cut
        rows = [None if place is None else self._row(self._keys[place]) for place in places]
        heads = [self._head, *(column.head for column in self._columns)]
        kept = [c for c in range(len(heads)) if any(row and row[c] != "" for row in rows)]
        assumed = premise(self._assumptions())
        note = say("{}" + " " * bool(assumed and remark) + "{}", assumed, remark)
        return TablePage(self.title, note, [heads[c] for c in kept], [row and [row[c] for c in kept] for row in rows])

    def csv(self) -> str:
        """The table as CSV text, with every row and every digit."""
        output = io.StringIO()
        writer = csv.writer(output, lineterminator="\n")
        writer.writerow([self._head or "Key", *(column.head for column in self._columns)])
        writer.writerows([_in_csv(cell) for cell in self._cells(key)] for key in self)
        return output.getvalue()

    def json(self) -> str:
        """JSON text with every row's key and whole value."""
        return as_json.document(
            title=str(self.title),
            assumptions=[in_full(condition) for condition in self._assumptions()],
            rows=[{"key": str(Label(key)), "value": in_full(entry.value)} for key, entry in self.items()],
        )


class NoSuchKey(InputError, KeyError):
    """A `KeyError` too, which is what `Mapping.get` expects."""

    __str__ = InputError.__str__


def _as_cell(cell: Any) -> Any:
    if isinstance(cell, str | Label):
        return cell
    return count_cell(sp.Integer(cell)) if type(cell) is int else read_form(getattr(cell, "_form", cell))


def _readable(cell: Any) -> Any:
    """A long fraction gives way to its decimal. A formula stays, unless it has a number that would be abridged."""
    if isinstance(cell, str):
        parts = parts_of(cell)
        return say("{}" * len(parts), *map(_readable, parts)) if any(not isinstance(p, str) for p in parts) else cell
    if isinstance(cell, Label):
        return table_cell(cell.number) if cell.number is not None and is_abridged(cell.number) else cell
    is_fraction = cell.is_Rational or (isinstance(cell, Ratio) and all(side.is_Integer for side in cell.args))
    return table_cell(cell) if is_fraction or is_abridged(cell) else cell


def _in_csv(cell: Any) -> str:
    if isinstance(cell, Label):
        return str(cell) if cell.number is not None and cell.number.is_Rational else as_csv_text(str(cell))
    if isinstance(cell, str):
        return as_csv_text(cell)
    if isinstance(cell, Ratio):
        return "/".join(map(in_full, cell.args))
    if isinstance(cell, Figure):
        return f"{cell.digits}{'%' * cell.percent}"
    if cell.free_symbols:
        return as_csv_text(in_full(cell))
    return in_full(cell) if cell.is_number else TextPrinter()(cell)


def tabulate(
    title: str,
    head: str,
    keys: Sequence[Hashable],
    entry: Callable[[Any], Derivation],
    columns: list[Column],
    *,
    remark: str = "",
    words: Callable[[Any], str] | None = None,
    assumptions: Assumptions | None = None,
) -> Table:
    """A table with a row for each key, whose derivation is made only when it is read.

    Args:
        title: What the table shows, as a heading.
        head: The text over the keys.
        keys: A hashable value for each row, in order.
        entry: A function from a key to its derivation.
        columns: A list with each `Column` that follows the keys.
        remark: A sentence to stand under the title.
        words: A function from a key such as `"full_house"` to the words shown for it, which find its row too. CSV and
            JSON keep the key. By default the key is shown.
        assumptions: The sympy relations that the table needs. By default, those of the rows are gathered.
    """
    table = object.__new__(Table)
    table._begin(title, keys, entry, head, columns)
    table._remark, table._words, table._needs = remark, words, assumptions
    return table
