"""The subcommands that print a game's table, or one entry's working."""

from __future__ import annotations

import re
from typing import Any

import click

from exactodds._arguments.events import pick
from exactodds._cli.command import at_most_one, format_option, main, only_with, show
from exactodds._cli.games import ask, question_options
from exactodds._render.rendered import Rendered


def _items(text: str) -> list[str]:
    """A list typed as 3,2,1 or '3 2 1'."""
    return re.split(r"[\s,;]+", text.strip())


@main.command()
@click.argument("hand", nargs=-1)
@click.option("--cards", metavar="N", help="Deal 5, 6 or 7 cards.  [default: 5]")
@click.option("--ranks", metavar="N", help="The ranks in the deck, a number or a symbol.  [default: 13]")
@click.option("--suits", metavar="N", help="The suits in the deck.  [default: 4]")
@click.option("--jokers", metavar="N", help="The jokers in the deck, which are fully wild.  [default: 0]")
@click.option("--decks", metavar="N", help="The decks that are shuffled together.  [default: 1]")
@click.option("--count", is_flag=True, help="Derive the number of deals, not the chance.")
@click.option("--hold", metavar="CARDS", help="Derive the chance of drawing to these cards, such as '2h 5h 9h Jh'.")
@click.option("--discard", metavar="CARDS", help="With --hold, the cards that cannot come.")
@click.option("--or-better", is_flag=True, help="With --hold, count better hands too.")
@click.option("--board", metavar="CARDS", help="With equity, the board so far, such as 'Qh 7h 2c'.")
@click.option("--dead", metavar="CARDS", help="With equity, cards that cannot come.")
@click.option("--game", "variant", metavar="NAME", help="With equity, holdem or omaha.  [default: holdem]")
@click.option(
    "--player", type=click.IntRange(min=1), help="With equity, derive the share of this hand; 1 is the first."
)
@format_option
def poker(
    hand: tuple[str, ...],
    count: bool,
    hold: str | None,
    discard: str | None,
    or_better: bool,
    board: str | None,
    dead: str | None,
    variant: str | None,
    player: int | None,
    output_format: str | None,
    **deal: Any,
) -> None:
    """Tabulate the poker hands, or derive the chance of HAND, such as 'full house'.

    With equity before two to nine hands, as in `equity AhKh QsQd`, find each one's mean share of the pot.
    """
    from exactodds.games import poker as game

    name, sizes = " ".join(hand), {key: size for key, size in deal.items() if size is not None}
    is_equity = bool(hand) and hand[0].lower() == "equity"
    only_with("equity", is_equity, board=board, dead=dead, game=variant, player=player)
    if is_equity:
        only_with("a HAND", None, count=count, hold=hold, discard=discard, or_better=or_better, **sizes)
        hands = [cards for cards in hand[1:] if cards.lower() != "vs"]
        shares = game.equity(hands, board=board or "", dead=dead or "", game=variant or "holdem")
        if player is not None and player > len(hands):
            raise click.UsageError(f"There are {len(hands)} hands, so no --player {player}. Count from 1.")
        show(shares if player is None else shares[hands[player - 1]], output_format)
        return
    only_with("a HAND", name, count=count, hold=hold)
    only_with("--hold", hold is not None, discard=discard, or_better=or_better)
    result: Rendered
    if hold is not None:
        at_most_one(hold=True, count=count, **sizes)
        result = game.draw_probability(name, hold=hold, discard=discard or "", or_better=or_better)
    else:
        result = (game.count if count else game.probability)(name, **sizes) if name else game.table(**sizes)
    show(result, output_format)


@main.command("video-poker")
@click.argument("cards", nargs=-1)
@click.option("--hold", metavar="CARDS", help="Derive the mean payout from holding these of the cards, or 'nothing'.")
@click.option("--pay", metavar="HAND=AMOUNT", multiple=True, help="Change a pay of the 9/6 table. Repeat for more.")
@format_option
def video_poker(cards: tuple[str, ...], hold: str | None, pay: tuple[str, ...], output_format: str | None) -> None:
    """Derive the return of video poker with best play, or rank the holds of five CARDS, such as Ah Kh Qh Jh 9h."""
    from exactodds.games import video_poker as game
    from exactodds.games.video_poker import _holds, _pays

    only_with("five CARDS", bool(cards), hold=hold)
    if not all("=" in setting for setting in pay):
        raise click.UsageError("--pay takes a hand and an amount. Write --pay flush=5.")
    changes = _pays.by_hand((hand, amount) for hand, _, amount in (setting.partition("=") for setting in pay))
    paytable = {**game.JACKS_OR_BETTER, **changes}
    if not cards:
        show(game.return_rate(paytable), output_format)
        return
    holds = game.holds(cards, paytable)
    show(holds if hold is None else holds[_holds.read_key(hold, _holds.read_deal(cards))], output_format)


@main.command()
@click.argument("bet", nargs=-1)
@click.option("--runners", metavar="N", help="The number of equal horses, or a symbol.  [default: 18]")
@click.option("--strengths", metavar="LIST", help="Unequal horses, such as 5,3,2,1.")
@click.option("--picks", metavar="LIST", help="The horses or brackets on the ticket, such as 7,8.")
@format_option
def racing(
    bet: tuple[str, ...], runners: str | None, strengths: str | None, picks: str | None, output_format: str | None
) -> None:
    """Rank the horse-racing bets, or derive the chance of BET, such as wide."""
    from exactodds.games import racing as game

    name = " ".join(bet)
    at_most_one(runners=runners, strengths=strengths)
    only_with("a BET", name, strengths=strengths, picks=picks)
    field = (18 if runners is None else runners) if strengths is None else _items(strengths)
    ticket = None if picks is None else _items(picks.replace("-", " "))
    show(game.probability(name, field, picks=ticket) if name else game.table(field), output_format)


@main.command()
@click.argument("game", default="loto6")
@click.argument("tier", required=False)
@click.option("--return-rate", is_flag=True, help="Derive the return rate.")
@click.option("--prize", metavar="TIER=AMOUNT", multiple=True, help="With --return-rate, set a prize. Repeat for more.")
@click.option("--price", metavar="AMOUNT", help="With --return-rate, the price of a ticket.")
@click.option("--spots", metavar="N", help="For keno, the numbers marked.  [default: 10]")
@format_option
def lottery(
    game: str,
    tier: str | None,
    return_rate: bool,
    prize: tuple[str, ...],
    price: str | None,
    spots: str | None,
    output_format: str | None,
) -> None:
    """Tabulate a lottery, or derive the chance of prize TIER, where 1 is the top.

    GAME is loto6 (the default), loto7, mini-loto, powerball, mega-millions, euromillions, uk-lotto or
    keno. For keno, TIER is the number of spots hit.
    """
    from exactodds.games import lottery as games

    name = pick(game, [*(name.lower() for name in games.__all__ if name.isupper()), "keno"], "lottery")
    only_with("--return-rate", return_rate, prize=prize, price=price)
    only_with("keno", name == "keno", spots=spots)
    only_with("a named lottery, and no TIER", name != "keno" and tier is None, return_rate=return_rate)
    if name == "keno":
        show(ask(games.keno(10 if spots is None else spots), {"exactly": tier}), output_format)
        return
    chosen = getattr(games, name.upper())
    if not all("=" in setting for setting in prize):
        raise click.UsageError("--prize takes a tier and an amount. Write --prize 1=100000000.")
    if return_rate:
        prizes = dict(setting.split("=", 1) for setting in prize)
        show(chosen.wager(prizes=prizes, price=price).return_rate(), output_format)
    else:
        show(chosen.table() if tier is None else chosen.probability(tier), output_format)


@main.command()
@click.argument("rate", required=False)
@click.option("--pity", metavar="N", help="The Nth pull since the last hit always hits.")
@click.option("--soft-pity", metavar="N RISE", nargs=2, help="From pull N on the rate rises, as in 74 6%.")
@click.option("--featured", metavar="P", help="A hit is the wanted item with chance P, and always after a miss.")
@click.option("--copies", metavar="N", help="The copies wanted.  [default: 1]")
@click.option("--box", metavar="ITEMS", help="Pull without replacement from a box of so many.")
@click.option("--prizes", metavar="N", help="With --box, the prizes in it.  [default: 1]")
@click.option("--collect", metavar="RATES", help="Collect a set with these rates, such as 1%,2%,5%.")
@click.option("--cost", metavar="AMOUNT", help="Derive the budget at this cost a pull; --quantile is how sure (90%).")
@question_options
@format_option
def gacha(
    rate: str | None,
    box: str | None,
    prizes: str | None,
    collect: str | None,
    cost: str | None,
    output_format: str | None,
    **options: Any,
) -> None:
    """Tabulate the pulls needed when each hits with chance RATE (by default 1%), or derive one figure."""
    from exactodds.games import gacha as game

    given = {name: options.pop(name) for name in ("pity", "soft_pity", "featured", "copies")}
    at_most_one(box=box, collect=collect)
    only_with("--box", box, prizes=prizes)
    only_with("a RATE", box is None and collect is None, **given)
    if rate is not None and (box is not None or collect is not None):
        raise click.UsageError("A box or a set has rates of its own. Leave RATE out.")
    if box is not None:
        pulls = game.box(box, prizes=1 if prizes is None else prizes)
    elif collect is not None:
        pulls = game.collect(_items(collect))
    else:
        rules = {name: value for name, value in given.items() if value is not None}
        pulls = game.pulls("1%" if rate is None else rate, **rules)
    if cost is None:
        show(ask(pulls, options), output_format)
    else:
        confidence = options.pop("quantile")
        at_most_one(cost=cost, **options)
        show(game.budget(pulls, cost, "90%" if confidence is None else confidence), output_format)
