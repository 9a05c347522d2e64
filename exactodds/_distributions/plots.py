"""Pictures of distributions and simulations, with matplotlib. Floats place the ink and nothing else."""

from __future__ import annotations

import itertools
import math
from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import sympy as sp

from exactodds._arguments.events import OutcomeEvent
from exactodds._distributions.endless import Endless
from exactodds._distributions.law import Law
from exactodds._distributions.methods import CHANCE
from exactodds._kernels import limits
from exactodds._kernels.digits import approximation, brief
from exactodds._kernels.field import Number, is_symbolic, ratio, to_number, to_sympy
from exactodds._notation.exhibits import Label
from exactodds._notation.graphs import Curve
from exactodds._notation.printer import label_text, visible
from exactodds._render.drawing.tracing import Trace
from exactodds._render.extras import for_pictures
from exactodds.errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_BARS, _CURVE = "#4c8fd1", "#e07b2a"
_BARS_LABEL, _CURVE_LABEL = "#2a6cb0", "#b0560f"  # darker, to be read on white
_UNTRIMMED, _MOST_BARS, _MOST_ENDLESS = 40, 120, 5_000
_UNSEEN = 1e-3  # the chance that may be left off the end of a long tail


def _axes(ax: Axes | None, title: str) -> Axes:
    if ax is None:
        _, ax = for_pictures("matplotlib.pyplot").subplots(figsize=(7, 4), layout="constrained")
    assert ax is not None
    ax.set_title(visible(title), parse_math=False, wrap=True)
    ax.spines["top"].set_visible(False)
    return ax


def _height(weight: Number, scale: Number = 1) -> float:
    if is_symbolic(weight) or is_symbolic(scale):
        weight, scale = approximation(to_sympy(ratio(weight, scale))), 1
    if weight is None:
        raise InputError("Chances with symbols cannot be drawn. Build the model with numbers in their place.")
    return int(weight.numerator * scale.denominator) / int(weight.denominator * scale.numerator)


def points_of(law: Law) -> list[tuple[Any, float]]:
    if table := law.finite:
        return [(outcome, _height(table.table.weight(outcome), table.table.scale)) for outcome in table.outcomes]
    points: list[tuple[Hashable, float]] = []
    left = 1 - _height(to_number(CHANCE(law, OutcomeEvent.of_known(sp.oo)).value)) if law.may_never_end else 1
    if isinstance(law, Endless):
        items, left = law.lattice.items(from_bulk=True), left - _height(law.lattice.before_bulk)
    else:
        items = law.items()
    for outcome, chance in itertools.islice(items, _MOST_ENDLESS):
        if left < _UNSEEN or outcome is sp.oo:
            break
        points.append((outcome, _height(chance)))
        left -= points[-1][1]
    if not points:
        raise InputError("The wait almost never ends, so there is nothing to draw. Condition it with .given().")
    return sorted(points)


def _percent(ax: Any) -> None:
    ax.yaxis.set_major_formatter(lambda share, _: f"{100 * share:.6g}%")


def _span(points: list[tuple[Any, float]]) -> Any:
    """The width of the outcomes, in steps of the least gap between them."""
    return (points[-1][0] - points[0][0]) / min(b - a for (a, _), (b, _) in itertools.pairwise(points))


def is_on_a_scale(points: list[tuple[Any, float]]) -> bool:
    """Otherwise each bar has a label. A few amounts that lie far apart, as prizes do, would be hairlines on a scale."""
    numbered = all(type(outcome) in (int, Fraction) for outcome, _ in points)
    if numbered and not (1 < len(points) <= 30 and _span(points) > _MOST_BARS):
        return True
    limits.require(len(points), limits.LABELLED_BARS, "That is {} labelled bars", "Group them with .map().")
    return False


def in_view(points: list[tuple[Any, float]]) -> tuple[float, float]:
    """The least and the greatest outcome to draw, which leave out long tails that nobody could see."""
    totals = list(itertools.accumulate(chance for _, chance in points))
    pairs = zip(points, totals, strict=True)
    seen = [point for point, so_far in pairs if _UNSEEN / 10 < so_far < totals[-1] - _UNSEEN / 10]
    shown = seen if len(points) > _UNTRIMMED and len(seen) > 10 else points
    return float(shown[0][0]), float(shown[-1][0])


def _labelled(ax: Axes, points: list[tuple[Any, float]]) -> None:
    names = [label_text(Label(outcome)) for outcome, _ in points]
    bars = ax.bar(range(len(points)), [chance for _, chance in points], color=_BARS)
    if len(points) <= 10:
        ax.bar_label(bars, [f"{100 * chance:.3g}%" for _, chance in points], padding=2)
    slanted: dict[str, Any] = {"rotation": 60, "ha": "right"} if sum(map(len, names)) > 50 else {}
    ax.set_xticks(range(len(points)), names, parse_math=False, **slanted)
    ax.spines["right"].set_visible(False)


def _numbered(ax: Axes, points: list[tuple[Any, float]]) -> None:
    places, chances = [float(outcome) for outcome, _ in points], [chance for _, chance in points]
    totals = list(itertools.accumulate(chances))
    gap = min((b - a for a, b in itertools.pairwise(places) if b > a), default=1)
    first, last = in_view(points)
    if (last - first) / gap <= _MOST_BARS:
        shown = [(x, chance) for x, chance in zip(places, chances, strict=True) if first <= x <= last]
        ax.bar([x for x, _ in shown], [chance for _, chance in shown], width=0.85 * gap, color=_BARS)
    elif (places[-1] - places[0]) / gap < len(points):
        ax.fill_between(places, chances, step="mid", color=_BARS, linewidth=0)
    else:
        ax.vlines(places, 0, chances, color=_BARS, linewidth=2)
    margin = max(gap, (last - first) / 40)
    ax.set(xlim=(first - margin, last + margin), ylim=(0, None))
    ax.locator_params(axis="x", integer=all(type(outcome) is int for outcome, _ in points))
    curve: Any = ax.twinx()
    curve.step([places[0] - margin, *places, places[-1] + margin], [0, *totals, totals[-1]], where="post", color=_CURVE)
    curve.set_ylim(0, 1.03)
    curve.set_ylabel("Chance of this or less", color=_CURVE_LABEL)
    curve.spines["top"].set_visible(False)
    _percent(curve)


def distribution(law: Law, title: str, ax: Axes | None) -> Axes:
    points = points_of(law)
    ax = _axes(ax, title)
    (_numbered if is_on_a_scale(points) else _labelled)(ax, points)
    rest = 1 - sum(chance for _, chance in points)
    ax.set_xlabel("Outcome" if law.finite else f"Outcome (others, not drawn, have {100 * rest:.2g}%)")
    ax.set_ylabel("Chance", color=_BARS_LABEL)
    _percent(ax)
    return ax


def side_by_side(title: str, outcomes: Sequence[Any], chances: Mapping[str, Sequence[tuple[Number, Number]]]) -> Any:
    """A figure with a curve for each of several laws: the chance of each outcome above, and of at least it below."""
    figure, panels = for_pictures("matplotlib.pyplot").subplots(2, figsize=(7, 6), sharex=True, layout="constrained")
    _axes(panels[0], title)
    places, marker = [float(outcome) for outcome in outcomes], "o" if len(outcomes) <= _UNTRIMMED else ""
    for name, rows in chances.items():
        possible = [row for row, (exactly, _) in enumerate(rows) if exactly != 0]
        between = range(possible[0], possible[-1] + 1)
        # A total that a roll skips, as d6! does 6, is drawn as 0. A roll that skips most would be a saw.
        own = [
            (places[row], _height(rows[row][0]))
            for row in (between if len(between) < 1.5 * len(possible) else possible)
        ]
        label = visible(name).replace("$", r"\$")
        panels[0].plot(*zip(*own, strict=True), marker=marker or "o" * (len(own) == 1), markersize=4, label=label)
        panels[1].plot(places, [_height(reached) for _, reached in rows], marker=marker, markersize=4)
    for panel, name in zip(panels, ("Chance of exactly", "Chance of at least"), strict=True):
        panel.set(ylabel=name, ylim=(0, None))
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(alpha=0.25)
        _percent(panel)
    panels[1].set_xlabel("Outcome")
    panels[1].locator_params(axis="x", integer=all(type(outcome) is int for outcome in outcomes))
    panels[0].legend(frameon=False)
    return figure


def margins(path: Sequence[tuple[int, float]], deviation: float) -> list[tuple[int, float, float]]:
    """The trials, the mean so far, and how far from the truth 95% of such means lie."""
    shown = [point for point in path if point[0] >= 10] or path
    return [(trials, mean, 1.96 * deviation / math.sqrt(trials)) for trials, mean in shown]


def convergence(
    title: str,
    path: Sequence[tuple[int, float]],
    deviation: float,
    final: float,
    exact: tuple[float, Any] | None,
    ax: Axes | None,
) -> Axes:
    ax = _axes(ax, title)
    trials, means, widths = zip(*margins(path, deviation), strict=True)
    centre = final if exact is None else exact[0]
    if math.isfinite(deviation):
        low, high = ([centre + side * width for width in widths] for side in (-1, 1))
        ax.fill_between(trials, low, high, color=_BARS, alpha=0.18, linewidth=0, label="Where 95% of runs lie")
    ax.plot(trials, means, color=_BARS, label="Estimate so far")
    if exact is not None:
        ax.axhline(
            centre, color=_CURVE, linestyle="--", label=f"Exact value, {brief(exact[1], 30)}".replace("$", r"\$")
        )
    ax.set(xscale="log", xlabel="Trials", ylabel="Mean result")
    ax.spines["right"].set_visible(False)
    ax.legend(frameon=False)
    return ax


def density(curve: Curve, title: str, ax: Axes | None) -> Axes:
    ax, trace = _axes(ax, title), Trace(curve)
    for xs, heights in (zip(*points, strict=True) for points in trace.lines(trace.left, trace.right)):
        ax.plot(xs, heights, color=_BARS)
        ax.fill_between(xs, heights, color=_BARS, alpha=0.25, linewidth=0)
    ax.set(xlabel="value", ylabel="density", ylim=(0, 1.05 * trace.top))
    return ax
