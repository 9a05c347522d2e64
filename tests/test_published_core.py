"""Published problems on dice and chains, and the classics. data/published.json has each figure and its source."""

import itertools
import math
from collections import Counter

import sympy as sp
from support import d6, p, published

import exactodds as eo
from exactodds.games import craps

binomial, rule = eo.Distribution.binomial, eo.MarkovChain.from_rule
coin = eo.Distribution.uniform("HT")


def until(patterns, throw):
    """The state is the longest tail of the throws that could still grow into a pattern."""

    def tail(throws):
        return next(throws[i:] for i in range(len(throws) + 1) if any(x.startswith(throws[i:]) for x in patterns))

    return rule("", lambda state: None if state in patterns else throw.map(lambda face: tail(f"{state}{face}")))


def tally(which, times, dice=1):
    """Throw until the rarest (`min`) or commonest (`max`) face has shown so many times."""

    def add(counts, faces):
        return tuple(sorted(min(count + faces.count(face), times) for face, count in enumerate(counts, 1)))

    throws = eo.joint(*[d6] * dice)
    return rule((0,) * 6, lambda counts: None if which(counts) == times else throws.map(lambda x: add(counts, x)))


def test_de_mere():
    published("dice-de-mere", {"a": binomial(4, "1/6").at_least(1), "b": binomial(24, "1/36").at_least(1)})


def test_newton_and_pepys():
    published("dice-newton-pepys", {k: binomial(6 * k, "1/6").at_least(k) for k in (1, 2, 3)})


def test_waiting_for_patterns():
    published("dice-wait-66-65", {pattern: until([pattern], d6).time_to().mean() for pattern in ("66", "65")})
    sixes = until(["6" * 10], d6).time_to()
    published("dice-run-of-ten-sixes", {"p": sixes.at_most(100)})
    published("chain-run-waits", {"HTH": until(["HTH"], coin).time_to().mean(), "ten sixes": sixes.mean()})


def test_penneys_game():
    games = ["HH<TH", "HTT<TTT", "HHT<TTT", "THH<HHT", "HTH<THH"]
    published("chain-penney", {game: until(game.split("<"), coin).probability(game.split("<")[0]) for game in games})


def test_collecting_faces():
    once, twice = tally(min, 1).time_to(), tally(min, 2).time_to()
    pair = tally(min, 1, dice=2).time_to()
    published("dice-all-faces-in-n", {rolls: once.at_most(rolls) for rolls in (6, 10, 13, 20)})
    published("dice-coupon-variants", {"once": once.mean(), "twice": twice.mean(), "pair": pair.mean()})
    published("dice-first-repeat", {k: tally(max, k).time_to().mean() for k in (2, 3)})


def test_yahtzee():
    def kind(dice):
        shape = tuple(sorted(Counter(dice).values()))
        return {(5,): "five", (1, 4): "four", (2, 3): "full house", (1, 1, 3): "three"}.get(shape, "other")

    def run(dice):
        return max(len(list(group)) for shown, group in itertools.groupby(x in dice for x in range(1, 7)) if shown)

    throw = eo.joint(*[d6] * 5)
    kinds, runs = throw.map(kind), throw.map(run)
    answers = {name: kinds.probability(name) for name in ("five", "four", "full house", "three")}
    answers["other"] = throw.probability(lambda dice: kind(dice) == "other" and run(dice) < 4)
    published("dice-yahtzee-one-roll", answers | {"small": runs.probability(4), "long": runs.probability(5)})


def test_risk():
    def best_two(dice):
        return eo.joint(*[d6] * dice).map(lambda throw: tuple(sorted(throw)[-2:]))

    losses = eo.joint(best_two(3), best_two(2)).map(lambda sides: sum(a <= d for a, d in zip(*sides, strict=True)))
    published("dice-risk-3v2", losses.table())


def test_drunkards_walk():
    walk = rule(1, lambda x: None if x in (0, 4) else {x - 1: 0.5, x + 1: 0.5})
    published("chain-drunkard", {f"N{i}{j}": walk.visits(j, start=i) for i in (1, 2, 3) for j in (1, 2, 3)})


def test_land_of_oz():
    rows = [[0.5, 0.25, 0.25], [0.5, 0, 0.5], [0.25, 0.25, 0.5]]
    published(
        "chain-land-of-oz", eo.MarkovChain.from_matrix(rows, states=["rain", "nice", "snow"]).stationary().table()
    )


def test_ehrenfest():
    urns = rule(0, lambda k: {k - 1: k / 4, k + 1: 1 - k / 4})
    shares = {f"w{k}": urns.stationary().probability(k) for k in range(5)}
    published("chain-ehrenfest", shares | {"0 to 4": urns.time_to(4).mean()})


def test_tennis():
    def score(won, lost):
        if max(won, lost) >= 4 and abs(won - lost) >= 2:
            return "win" if won > lost else "lose"
        return (3, 3) if won == lost == 4 else (won, lost)

    game = rule(
        (0, 0), lambda s: None if s in ("win", "lose") else {score(s[0] + 1, s[1]): p, score(s[0], s[1] + 1): 1 - p}
    )
    published("chain-tennis", {"game": game.probability("win"), "deuce": game.probability("win", start=(3, 3))})


def test_snakes_and_ladders():
    jumps = {1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100, 16: 6, 47: 26, 49: 11}
    jumps |= {56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78}
    board = rule(0, lambda square: (d6 + square).map(lambda to: square if to > 100 else jumps.get(to, to)))
    published("chain-snakes-and-ladders", {"mean": board.time_to(100).mean()})


def test_leader_election():
    def rounds(processes, values):
        elected = eo.joint(*[eo.die(values)] * processes).map(lambda picks: 1 in Counter(picks).values())
        return eo.MarkovChain({False: elected}, start=False).time_to().mean()

    published("chain-qvbs-leader", {f"{n}-{k}": rounds(n, k) for n, k in [(3, 2), (3, 3), (3, 4), (4, 2), (4, 3)]})


def test_craps():
    published("craps-pass", {"win": craps.win_probability(), "rolls": craps.rolls().mean()})
    hand = craps.hand_length()
    published("craps-hand-length", {"rolls": hand.mean()} | {rolls: hand.at_least(rolls) for rolls in (8, 24, 50)})
    published("craps-154-rolls", {"p": hand.at_least(154)})


def test_first_ace():
    deck = rule(52, lambda left: None if left == "ace" else {"ace": 4 / left, left - 1: (left - 4) / left})
    published("cards-first-ace", {"mean": deck.time_to().mean()})


def test_problem_of_points():
    series = rule(
        (2, 3), lambda need: None if 0 in need else {(need[0] - 1, need[1]): 0.5, (need[0], need[1] - 1): 0.5}
    )
    first = series.probability(lambda need: need[0] == 0)
    published("classic-points", {"ratio": first / (1 - first)})


def test_monty_and_the_prisoner():
    def naming(hidden, choices):
        return eo.Distribution.uniform([(hidden, choice) for choice in choices if choice != hidden])

    monty = eo.die(3).map(lambda prize: naming(prize, [2, 3])).given(lambda show: show[1] == 3)
    prison = eo.Distribution.uniform("ABC").map(lambda kept: naming(kept, "BC")).given(lambda told: told[1] == "B")
    answers = {"monty": monty.probability((2, 3)), "prisoner": prison.probability(lambda told: told[0] != "A")}
    published("classic-monty-prisoner", answers)


def test_birthdays():
    shared = rule(0, lambda k: None if k == "shared" else {"shared": k / 365, k + 1: (365 - k) / 365}).time_to()
    mate = eo.MarkovChain({"no": {"yes": "1/365", "no": "364/365"}}, start="no").time_to()
    answers = {"n": shared.quantile(0.5), "none": eo.perm(365, 23) / 365**23}
    published("classic-birthday", answers | {"mate n": mate.quantile(0.5), "mate none": mate.at_least(254)})


def test_matches():
    ways = {k: eo.comb(52, k) * eo.derangements(52 - k) for k in range(53)}
    none = eo.derangements(52) / math.factorial(52)
    k = sp.Symbol("k")
    series = sp.Sum((-1) ** k / sp.factorial(k), (k, 0, sp.oo))
    limit = eo.Derivation(
        "No match, in the limit", [eo.Step("Inclusion and exclusion never ends.", "P", series, "1/e")]
    )
    published("classic-derangements", {"mean": eo.Distribution.from_weights(ways).mean(), "none": none, "limit": limit})


def test_binomial_tails():
    heads = binomial(100, sp.S.Half)
    answers = {"50": heads.probability(50), "40-60": heads.probability(range(40, 61))}
    answers |= {"35-65": heads.probability(range(35, 66)), "sixes": binomial(36, "1/6").probability(8)}
    published("classic-binomial-tails", answers)
