"""The subcommands for games."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import click

import exactodds
from exactodds._arithmetic.reader import read
from exactodds._cli.command import at_most_one, format_option, main, show
from exactodds._derivation.rendered import Rendered

_QUESTIONS = [
    click.option("--exactly", metavar="X", help="Derive the chance of X."),
    click.option("--at-least", metavar="X", help="Derive the chance of X or more."),
    click.option("--at-most", metavar="X", help="Derive the chance of X or less."),
    click.option("--quantile", metavar="Q", help="Derive the least value reached with chance Q, such as 90%."),
    click.option("--mean", is_flag=True, help="Derive the mean."),
    click.option("--variance", is_flag=True, help="Derive the variance."),
    click.option("--std", is_flag=True, help="Derive the standard deviation."),
]


def question_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_QUESTIONS):
        command = option(command)
    return command


def ask(distribution: exactodds.Distribution, questions: dict[str, Any]) -> Rendered:
    """The working for the one question that was asked, or the table if none was."""
    at_most_one(**questions)
    for name, value in questions.items():
        if value is True:
            return getattr(distribution, name)()
        if isinstance(value, str):
            return distribution.probability(read(value)) if name == "exactly" else getattr(distribution, name)(value)
    return distribution.table()


@main.command()
@click.option(
    "--method",
    type=click.Choice(["chain", "conditioning", "series"]),
    help="The route to take.  [default: chain]",
)
@click.option("--point", metavar="N", help="Derive the chance of making this point.")
@click.option("--rolls", is_flag=True, help="Derive the mean number of throws in a game.")
@click.option("--hand", is_flag=True, help="Derive the mean number of throws in a shooter's hand.")
@format_option
def craps(method: str | None, point: str | None, rolls: bool, hand: bool, output_format: str | None) -> None:
    """Derive the chance that the pass line wins."""
    from exactodds.games import craps as game

    at_most_one(method=method, point=point, rolls=rolls, hand=hand)
    if point is not None:
        result = game.point_probability(point)
    elif rolls or hand:
        result = (game.rolls() if rolls else game.hand_length()).mean()
    else:
        result = game.win_probability(method=method or "chain")
    show(result, output_format)


@main.command()
@click.argument("notation", nargs=-1, required=True)
@question_options
@format_option
def dice(notation: tuple[str, ...], output_format: str | None, **questions: Any) -> None:
    """Tabulate dice, or derive one figure about them.

    NOTATION is as players write it: d20, 2d6+3, d%, 4dF, 4d6kh3, 2d20kl1, 4d6dl1, '3d6!'.
    """
    show(ask(exactodds.dice(" ".join(notation)), questions), output_format)
