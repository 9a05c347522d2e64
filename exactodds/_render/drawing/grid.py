"""The grid of two dice and the two-way table, which are both squares with a label for each row and column."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection, Iterator

from exactodds._notation.exhibits import Label
from exactodds._notation.pictures import DiceGrid, Square, TwoWay
from exactodds._render.drawing.lettering import Lettering
from exactodds._render.drawing.sketch import Pen, Shading, Sketch, Stroke, box, tallest, widest
from exactodds._render.layout import TOTAL

_Place = tuple[int, int]


class _Squares:
    """Texts in rows and columns, of which the first row and the first column are the labels."""

    def __init__(self, picture: DiceGrid | TwoWay, texts: list[list[Sketch]], across: list[float], down: list[float]):
        self.picture, self.texts = picture, texts
        self.xs, self.ys = ([0.0, *itertools.accumulate(sizes)] for sizes in (across, down))
        self.body = self._places(list(itertools.product(picture.rows, picture.columns)))
        self.within = self.body if picture.within is None else self._places(picture.within)

    def _places(self, squares: Collection[Square]) -> set[_Place]:
        rows, columns, wanted = enumerate(self.picture.rows, 1), enumerate(self.picture.columns, 1), set(squares)
        return {(i, j) for (i, row), (j, column) in itertools.product(rows, columns) if (row, column) in wanted}

    def rules(self, pen_between: Callable[[_Place, _Place], Pen | None]) -> Iterator[Stroke]:
        """The lines between neighbouring squares, each as long as it can be."""
        xs, ys = self.xs, self.ys
        for i, y in enumerate(ys):
            for pen, start, end in _stretches([pen_between((i - 1, j), (i, j)) for j in range(len(xs) - 1)]):
                yield Stroke(((xs[start], y), (xs[end], y)), pen=pen)
        for j, x in enumerate(xs):
            for pen, start, end in _stretches([pen_between((i, j - 1), (i, j)) for i in range(len(ys) - 1)]):
                yield Stroke(((x, ys[start]), (x, ys[end])), pen=pen)

    def is_border(self, one: _Place, other: _Place) -> bool:
        """Whether the condition ends between them."""
        return self.picture.within is not None and (one in self.within) != (other in self.within)

    def sketch(self, pen_between: Callable[[_Place, _Place], Pen | None], lettering: Lettering) -> Sketch:
        xs, ys, picture = self.xs, self.ys, self.picture
        squares = [
            box(xs[j], ys[i], xs[j + 1], ys[i + 1]) for i, j in sorted(self._places(picture.shaded) & self.within)
        ]
        shading = [Shading(tuple(spot for square in squares for spot in (*square, squares[0][0])))] if squares else []
        texts, greyed = [], self.body - self.within
        for i, j in itertools.product(range(len(ys) - 1), range(len(xs) - 1)):
            text = self.texts[i][j].at((xs[j] + xs[j + 1]) / 2, (ys[i] + ys[i + 1]) / 2)
            if (i, j) in greyed and not text.marks:  # there is nothing to grey, so the square is struck out
                text = Sketch(*(Stroke(((xs[j], ys[i + k]), (xs[j + 1], ys[i + 1 - k]))) for k in (0, 1)))
            texts.append(text.faded() if (i, j) in greyed else text)
        return Sketch(
            *shading,
            *self.rules(pen_between),
            lettering.label(picture.column_name).at((xs[1] + xs[len(picture.columns) + 1]) / 2, -0.3, down=1),
            lettering.label(picture.row_name, 1).at(-0.6, (ys[1] + ys[len(picture.rows) + 1]) / 2, 1),
            *texts,
        )


def _stretches(pens: list[Pen | None]) -> Iterator[tuple[Pen, int, int]]:
    end = 0
    for pen, run in itertools.groupby(pens):
        start, end = end, end + len(list(run))
        if pen is not None:
            yield pen, start, end


def _labelled(
    rows: list[Label], columns: list[Label], body: list[list[Sketch]], lettering: Lettering
) -> list[list[Sketch]]:
    sided = ([lettering.label(side), *row] for side, row in zip(rows, body, strict=True))
    return [[Sketch(), *map(lettering.label, columns)], *sided]


def sketch_dice(grid: DiceGrid, lettering: Lettering) -> Sketch:
    labels = {square: lettering.label(Label(cell)) for square, cell in grid.cells.items()}
    body = [[labels.get((row, column), Sketch()) for column in grid.columns] for row in grid.rows]
    texts = _labelled([*map(Label, grid.rows)], [*map(Label, grid.columns)], body, lettering)
    width = max(2.2, widest(text for row in texts for text in row[1:]) + 0.8)
    height = max(2.2, tallest(text for row in texts[1:] for text in row) + 0.6)
    across = [widest(row[0] for row in texts) + 1, *[width] * len(grid.columns)]
    squares = _Squares(grid, texts, across, [tallest(texts[0]) + 0.5, *[height] * len(grid.rows)])

    def pen_between(one: _Place, other: _Place) -> Pen | None:
        if squares.is_border(one, other):
            return Pen.HEAVY
        return Pen.PLAIN if {one, other} & squares.within else Pen.FAINT if {one, other} & squares.body else None

    return squares.sketch(pen_between, lettering)


def sketch_two_way(table: TwoWay, lettering: Lettering) -> Sketch:
    body = [list(map(lettering.chance, row)) for row in table.table]
    texts = _labelled([*map(Label, table.rows), TOTAL], [*map(Label, table.columns), TOTAL], body, lettering)
    across = [max(3.2, widest(column) + 1.3) for column in zip(*texts, strict=True)]
    squares = _Squares(table, texts, across, [tallest(row) + 0.8 for row in texts])
    last_row, last_column = len(table.rows), len(table.columns)

    def pen_between(one: _Place, other: _Place) -> Pen | None:
        """The labels and the totals are ruled off."""
        if squares.is_border(one, other):
            return Pen.HEAVY
        is_ruled = one[0] in (0, last_row) if one[1] == other[1] else one[1] in (0, last_column)
        return Pen.PLAIN if is_ruled else None

    return squares.sketch(pen_between, lettering)
