"""A strategy as a small table, by one or two parts of the state."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from exactodds._decisions.working.patterns import OptionRun, StateParts, StrategyPattern, in_order, is_amount
from exactodds._notation.exhibits import Chart, Label, Notation
from exactodds._notation.phrase import listed, say

_ROWS, _COLUMNS = 12, 10
_RUNS = 5  # that one cell can tell apart


@dataclass(frozen=True)
class _Band:
    """Neighbouring values of a part."""

    first: Any
    last: Any

    def __str__(self) -> str:
        return (
            f"{Label(self.first)}" if self.first == self.last else f"{Label(self.first)}{self.dash}{Label(self.last)}"
        )

    @property
    def dash(self) -> str:
        return " to " if self.first < 0 else "–"


def _banded(lines: Mapping[Any, dict[Any, str]], most: int) -> tuple[dict[_Band, dict[Any, str]], bool]:
    """A table's rows, with neighbours merged where their cells agree, and whether those are all of them."""
    values = in_order(lines)
    if not all(map(is_amount, values)):
        return {_Band(value, value): lines[value] for value in values if len(values) <= most}, True
    gap = min((b - a for a, b in itertools.pairwise(values)), default=0)
    bands: dict[_Band, dict[Any, str]] = {}
    for value in values:
        last, cells = next(reversed(bands), None), lines[value]
        if last and value - last.last == gap and all(bands[last].get(key, cell) == cell for key, cell in cells.items()):
            bands[_Band(last.first, value)] = bands.pop(last) | cells
        else:
            bands[_Band(value, value)] = cells
    if len(bands) <= most:
        return bands, True
    step = next(s * 10**k for k in itertools.count() for s in (1, 2, 5) if len(values) <= most * s * 10**k)
    round_ones = [value for value in values if type(value) is int and value % step == 0]
    return {
        _Band(v, v): lines[v] for v in (round_ones if most // 3 <= len(round_ones) <= most else values[::step])
    }, False


def _lines_of(cells: Iterable[tuple[Any, Any, str]]) -> dict[Any, dict[Any, str]]:
    lines: dict[Any, dict[Any, str]] = {}
    for line, place, cell in cells:
        lines.setdefault(line, {})[place] = cell
    return lines


def _charted(
    words: str, cells: Mapping[StateParts, str], names: Sequence[Label], head: str
) -> tuple[str, Chart] | None:
    has_two = len(names) > 1
    rows, all_down = _banded(
        _lines_of((key[0] if has_two else head, key[-1], cell) for key, cell in cells.items()), _ROWS
    )
    turned = _lines_of((top, side, cell) for side, row in rows.items() for top, cell in row.items())
    columns, all_across = _banded(turned, _COLUMNS if has_two else 3 * _COLUMNS)
    if not columns:
        return None
    sides = {f"{names[0]} = {band}" if has_two else head: band for band in rows}

    def cell(side: str, top: _Band) -> Notation:
        return Notation("{}", Label(columns[top].get(sides[side], " ")))

    chart = Chart(Notation("{}", names[-1]), list(sides), list(columns), cell)
    cut = [name for name, whole in zip(names[::-1], (all_across, all_down), strict=False) if not whole]
    return say("{} It shows only some values of {}.", words, listed(cut[::-1])) if cut else words, chart


def _where(runs: Sequence[OptionRun], option: object, open_ended: bool) -> str:
    own = (run for run in runs if run.option == option)
    return (
        ", ".join(f"{Label(s.low)}+" if open_ended and s is runs[-1] else str(_Band(s.low, s.high)) for s in own)
        or "never"
    )


def by_thresholds(pattern: StrategyPattern, names: Sequence[Label], *, open_ended: bool) -> tuple[str, Chart] | None:
    """For two options: the values of the last part at which one of them is taken."""
    families, options = pattern.families, list(dict.fromkeys(pattern.options.values()))
    if len(options) != 2 or len(names) == 1 or max(map(len, families.values())) > _RUNS:
        return None
    seconds = [runs[1].option for runs in families.values() if len(runs) > 1]
    high, low = sorted(options, key=seconds.count, reverse=True)
    words = say("Choose {} when {} is as the table says, and otherwise {}.", Label(high), names[-1], Label(low))
    return _charted(
        words, {family: _where(own, high, open_ended) for family, own in families.items()}, names[:-1], str(names[-1])
    )


def as_a_map(pattern: StrategyPattern, names: Sequence[Label]) -> tuple[str, Chart] | None:
    """The option itself, with the part that has more values down the side."""
    if len(names) > 2:
        return None
    order = sorted(range(len(names)), key=lambda place: -len({key[place] for key in pattern.options}))
    cells = {tuple(key[place] for place in order): str(Label(option)) for key, option in pattern.options.items()}
    return _charted("Choose as the table says.", cells, [names[place] for place in order], "choice")
