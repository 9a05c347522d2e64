"""Questions of chains."""

from fractions import Fraction as F

from support import NASTY, ODD, grid, oz, p, ruin, trap

import exactodds as eo


def labelled_chain():
    return eo.MarkovChain(
        {NASTY: {label: F(1, 10) for label in ODD[:4]} | {"on": "3/5"}, "on": {NASTY: 1}}, start=NASTY
    )


QUESTIONS = {
    "reach": lambda: ruin(1, 4, F(1, 3)).probability(4),
    "reach, symbolic": lambda: ruin(2, 7, p).probability(7),
    "reach, long": lambda: ruin(150, 300, F(18, 37)).probability(300),
    "reach, grid": lambda: grid(14).probability(lambda cell: cell[0] == 14),
    "labelled chain": lambda: labelled_chain().probability(set(ODD[:2])),
    "mixed start": lambda: ruin(1, 20, F(1, 3)).probability(20, start=10 * eo.die(2)),
    "visits": lambda: ruin(1, 4, F(1, 3)).visits(2),
    "reward": lambda: ruin(1, 4, F(1, 3)).expected_reward(lambda here, there: there * here),
    "wait": lambda: ruin(2, 5, F(1, 3)).time_to().mean(),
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
