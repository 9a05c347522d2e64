"""Questions of chains."""

from fractions import Fraction as F

from support import NASTY, ODD, grid, oz, p, ruin, trap

import exactodds as eo


def labelled_chain():
    return eo.MarkovChain(
        {NASTY: {label: F(1, 10) for label in ODD[:4]} | {"on": "3/5"}, "on": {NASTY: 1}}, start=NASTY
    )


def climb():
    throw = eo.dice("2d6")
    return eo.MarkovChain.from_rule(1, lambda x: None if x in (0, 4) else throw.map(lambda t: x + (t >= 9) - (t <= 4)))


def weather():
    return eo.MarkovChain({"sun": {"sun": 0.8, "rain": 0.2}, "rain": {"sun": 0.4, "rain": 0.6}}, start="sun")


def urns():
    return eo.MarkovChain.from_rule(0, lambda k: {k - 1: f"{k}/3", k + 1: f"{3 - k}/3"})


def maze():
    doors = {1: [2, 3], 2: [1, 3, 4], 3: [1, 2, 4], 4: [2, 3]}
    return eo.MarkovChain({room: eo.Distribution.uniform(others) for room, others in doors.items()}, start=1)


def coupons():
    return eo.MarkovChain.from_rule(0, lambda k: None if k == 4 else {k: f"{k}/4", k + 1: f"{4 - k}/4"})


def three_endings():
    return eo.MarkovChain({"a": {"b": "1/2", 1: "1/4", 2: "1/4"}, "b": {"a": "1/3", 2: "1/6", 3: "1/2"}}, start="a")


QUESTIONS = {
    "reach, by dice": lambda: climb().probability(4),
    "reach, ruin in decimals": lambda: ruin(3, 8, 0.4).probability(8),
    "wait, by symmetry": lambda: maze().time_to(4).mean(),
    "wait, in stages": lambda: coupons().time_to().variance(),
    "wait, fair ruin": lambda: ruin(2, 7, F(1, 2)).time_to().mean(),
    "wait, one length": lambda: climb().time_to().probability(3),
    "absorption, three endings": lambda: three_endings().absorption().mean(),
    "after, in decimals": lambda: weather().after(3).probability("rain"),
    "stationary, along a line": lambda: urns().stationary().probability(1),
    "stationary, maze": lambda: maze().stationary().probability(2),
    "conditioned, mixed start": lambda: ruin(1, 3, 0.4).given(3, start=eo.die(2)).visits(1),
    "reach": lambda: ruin(1, 4, F(1, 3)).probability(4),
    "reach, symbolic": lambda: ruin(2, 7, p).probability(7),
    "reach, long": lambda: ruin(150, 300, F(18, 37)).probability(300),
    "reach, grid": lambda: grid(14).probability(lambda cell: cell[0] == 14),
    "labelled chain": lambda: labelled_chain().probability(set(ODD[:2])),
    "mixed start": lambda: ruin(1, 20, F(1, 3)).probability(20, start=10 * eo.die(2)),
    "visits": lambda: ruin(1, 4, F(1, 3)).visits(2),
    "reward": lambda: ruin(1, 4, F(1, 3)).expected_reward(lambda here, there: there * here),
    "wait": lambda: ruin(2, 5, F(1, 4)).time_to().mean(),
    "wait variance": lambda: ruin(2, 5, F(1, 3)).time_to().variance(),
    "wait tail": lambda: ruin(2, 5, F(1, 3)).time_to().at_least(8),
    "wait, long": lambda: ruin(10, 25, F(1, 3)).time_to().probability(range(20, 40)),
    "wait quantile": lambda: eo.MarkovChain({0: {0: "99%", 1: "1%"}}, start=0).time_to().quantile(0.9),
    "long wait quantile": lambda: ruin(150, 300, F(18, 37)).time_to().quantile("50%"),
    "two waits": lambda: (2 @ ruin(2, 4, F(1, 3)).time_to()).at_most(6),
    "never": lambda: trap().time_to("win").mean(),
    "absorption": lambda: ruin(1, 4, F(1, 3)).absorption().probability(0),
    "absorption, long": lambda: ruin(10, 20, F(1, 3)).absorption().mean(),
    "after": lambda: oz().after(3).probability("nice"),
    "after, long": lambda: ruin(10, 20, F(1, 3)).after(12).mean(),
    "stationary": lambda: oz().stationary().probability("nice"),
    "stationary, long": lambda: (
        eo.MarkovChain.from_rule(0, lambda x: [((x + 1) % 20, "2/3"), (x // 2, "1/3")]).stationary().mean()
    ),
    "return": lambda: oz().return_time("nice").mean(),
    "conditioned": lambda: ruin(2, 5, F(1, 3)).given(5).time_to().mean(),
    "fundamental": lambda: ruin(1, 4, F(1, 3)).fundamental_matrix(),
}
