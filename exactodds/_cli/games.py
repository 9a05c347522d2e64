"""The subcommands for games."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import click

import exactodds
from exactodds._claims.outcomes import outcomes_in
from exactodds._cli.command import at_most_one, format_option, main, only_with, show
from exactodds._render.rendered import Rendered

_QUESTIONS = [
    click.option(
        "--exactly", metavar="X", multiple=True, help="Derive the chance of X, or of several, as in '7 or 11'."
    ),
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
        if name == "exactly" and value:
            return distribution.probability({outcome for text in value for outcome in outcomes_in(text, distribution)})
        if isinstance(value, str):
            return getattr(distribution, name)(value)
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
@click.option("--bets", is_flag=True, help="Tabulate the house edge of every bet.")
@click.option("--bet", metavar="NAME", help="Derive the house edge of one bet, such as 'place 6'.")
@click.option("--pays", metavar="ODDS", help="With --bet, what the house pays, such as 7:6.")
@click.option("--simulate", metavar="GAMES", help="Estimate the chance by playing so many games.")
@click.option("--seed", type=click.IntRange(min=0), help="With --simulate, repeat a run.")
@format_option
def craps(pays: str | None, seed: int | None, output_format: str | None, **asked: Any) -> None:
    """Derive the chance that the pass line wins, or another figure of craps."""
    from exactodds.games import craps as game

    at_most_one(**asked)
    only_with("--bet", asked["bet"], pays=pays)
    only_with("--simulate", asked["simulate"], seed=seed)
    answers: dict[str, Callable[[Any], Rendered]] = {
        "method": lambda method: game.win_probability(method=method),
        "point": game.point_probability,
        "rolls": lambda _: game.rolls().mean(),
        "hand": lambda _: game.hand_length().mean(),
        "bets": lambda _: game.table(),
        "bet": lambda name: game.bet(name, pays=pays).house_edge(),
        "simulate": lambda games: game.simulate(trials=games, seed=seed),
    }
    name, value = next(((n, v) for n, v in asked.items() if v not in (None, False)), ("method", "chain"))
    show(answers[name](value), output_format)
