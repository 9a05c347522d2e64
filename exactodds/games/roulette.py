"""Roulette: a bet on k numbers returns 36/k times the stake, and the zeros make the edge."""

from __future__ import annotations

from exactodds import Distribution, Table, Wager, Work
from exactodds.authoring import Arguments, Column, Quantity, counted, tabulate, wager
from exactodds.errors import InputError

__all__ = ["bet", "table"]

POCKETS = {"european": 37, "american": 38, "french": 37}
EVEN_MONEY = ("red", "black", "odd", "even", "low", "high")
COVERS = {"straight": 1, "split": 2, "street": 3, "corner": 4, "top_line": 5, "six_line": 6, "dozen": 12, "column": 12}
COVERS |= dict.fromkeys(EVEN_MONEY, 18)


def _spoken(name: str) -> str:
    return name.replace("_", " ")


def _pays(name: str) -> int:
    """The house rounds the top line's 36/5 down."""
    return 36 // COVERS[name] - 1


def bet(name: str, *, wheel: str = "european") -> Wager:
    """A bet of 1 on one spin.

    Args:
        name: `straight`, `split`, `street`, `corner`, `six_line`, `dozen`, `column`, `red`, `black`, `odd`, `even`,
            `low`, `high` or, on the American wheel, `top_line`.
        wheel: `"european"`, `"american"` (with 00) or `"french"`, which returns half of an even-money bet on zero.

    >>> bet("red").house_edge().value, bet("red", wheel="french").house_edge().value
    (1/37, 1/74)
    """
    name = Arguments().choice(name, COVERS, "roulette bet", {"straight up": "straight"})
    wheel = Arguments().choice(wheel, POCKETS, "wheel")
    if name == "top_line" and wheel != "american":
        raise InputError('The top line covers 0, 00, 1, 2 and 3, so it needs a double zero. Give wheel="american".')
    pockets, covered, halved = POCKETS[wheel], COVERS[name], int(wheel == "french" and name in EVEN_MONEY)
    profits = {"win": _pays(name), "zero": "-1/2", "lose": -1}
    counts = {"win": covered, "zero": halved, "lose": pockets - covered - halved}
    reasons = {
        "win": f"The bet covers {counted(covered, 'pocket')} and pays {_pays(name)} to 1.",
        "zero": "On zero, half of it is given back.",
        "lose": "Every other pocket loses it.",
    }
    spin = Distribution.from_weights(counts)

    def write(w: Work) -> list[Quantity]:
        w.say(f"The wheel has {pockets} equally likely pockets: 1 to 36, {'0 and 00' if pockets == 38 else 'and 0'}.")
        return [w.let(f"P({end})", Quantity(counts[end]) / pockets, reasons[end]) for end in spin]

    title = f"{wheel.title()} roulette, {_spoken(name)}"
    return wager(title, [(profits[end], spin[end]) for end in spin], write)


def table(*, wheel: str = "european") -> Table:
    """The house edge of every bet that the wheel has.

    Args:
        wheel: `"european"`, `"american"` (with 00) or `"french"`, which returns half of an even-money bet on zero.

    >>> table(wheel="american")["top_line"].value
    3/38
    """
    wheel = Arguments().choice(wheel, POCKETS, "wheel")
    columns = [
        Column("Pays", lambda name, _: f"{_pays(name)}:1"),
        Column("Wins", lambda name, _: Quantity(COVERS[name]) / POCKETS[wheel]),
        Column("House edge"),
        Column.PERCENT,
    ]
    names = [name for name in COVERS if name != "top_line" or wheel == "american"]
    title = f"{wheel.title()} roulette: the house edge of each bet"
    return tabulate(
        title, "Bet", names, lambda name: bet(name, wheel=wheel).house_edge(), columns, words=_spoken, assumptions=()
    )
