"""Parts of a question that have a table of their own, which is found first and by a quicker way."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Sequence
from functools import partial, reduce

from flint import fmpq_poly

from exactodds._distributions.stated import Stated
from exactodds._kernels import convolution
from exactodds._kernels.convolution import as_key
from exactodds._kernels.field import ONE, Number, fold, to_number
from exactodds._kernels.weights import Weights
from exactodds._variables.model.nodes import RUNS, Node, joined, rewritten
from exactodds._variables.model.patterns import features, images, is_sealed, matches, only_source, parental, shape
from exactodds._variables.model.sources import Thrown, listing
from exactodds._variables.model.values import Arithmetic

_WIDE = 4  # parts of a run
MANY_MATCHES = 9  # fewer are gone through one by one, which is another route than the working's


def _standing_for(table: Weights) -> Thrown:
    return Thrown("", Stated("a part", "a part", table))


def _table_of(part: Node, *, counts: bool) -> Weights:
    table = only_source(part).law.finite.table
    if part.op == "source" and not counts:
        return table
    entries: dict[Hashable, Number] = {}
    for outcome, image in (images(part) or {}).items():
        key = int(image) if counts else as_key(image) if type(image) is not bool else image
        entries[key] = entries.get(key, 0) + table.weight(outcome)
    return Weights(entries, table.scale)


def _copies(table: Weights, count: int, plus: Callable[[Weights, Weights], Weights]) -> Weights:
    if count == 1:
        return table
    half = _copies(table, count // 2, plus)
    return plus(plus(half, half), table) if count % 2 else plus(half, half)


def _pooled(run: Node, parts: Sequence[Node], arithmetic: Arithmetic) -> Node:
    alike: dict[Hashable, list[Node]] = {}
    for part in parts:
        alike.setdefault(shape(part), []).append(part)
    tables = [(_table_of(each[0], counts=run.op == "count"), len(each)) for each in alike.values()]
    if run.op in ("+", "count"):
        return _standing_for(fold(convolution.add, [convolution.repeat(table, count) for table, count in tables]))
    plus = partial(convolution.combine, operation=arithmetic.steps[run.op])
    return _standing_for(reduce(plus, [_copies(table, count, plus) for table, count in tables]))


def matched(statements: Sequence[Node]) -> Weights | None:
    """How many draws bring an item of their own, from the chance that any given few of them do."""
    each = matches(statements)
    size = only_source(statements[0]).deal.size if each is not None else None
    if size is None or not size.is_Integer:
        return None
    moments, chance = [], ONE
    for given in range(len(statements) + 1):
        moments.append(math.comb(len(statements), given) * chance)
        chance = chance * to_number(each) / max(int(size) - given, 1)
    return Weights.of(dict(enumerate(fmpq_poly(moments)(fmpq_poly([-1, 1])).coeffs())))


def by_pooling(roots: Sequence[Node], arithmetic: Arithmetic) -> list[Node]:
    used, held = features(roots), parental(roots)

    def is_alone(part: Node) -> bool:
        source = only_source(part)
        listed = isinstance(source, Thrown) and len(used[source]) == 1 and listing(source.law) is not None
        return listed and source not in held and (part is source or images(part) is not None)

    def change(run: Node) -> Node | None:
        if run.op not in RUNS or len(run.sources) < _WIDE:
            return None
        table = matched(run.args) if run.op == "count" and len(run.args) >= MANY_MATCHES else None
        if table is not None and is_sealed(run, roots):
            return _standing_for(table)
        alone = dict.fromkeys(filter(is_alone, run.args))
        if len(alone) < _WIDE:
            return None
        pool, others = _pooled(run, list(alone), arithmetic), [part for part in run.args if part not in alone]
        if run.op == "count":
            return joined("+", [pool, *[Node("count", *others)] * bool(others)])
        return joined(run.op, [pool, *others])

    return rewritten(roots, change)
