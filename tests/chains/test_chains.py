"""Markov chains, against a plain dense solve."""

import random
from fractions import Fraction as F

import pytest
import sympy as sp
from support import d6, grid, holds, law, oz, p, ruin, trap

import exactodds as eo
from exactodds.errors import InputError, LimitError
from exactodds.games import craps


def dense_solve(matrix, constants):
    """x = matrix·x + constants, by Gauss and Jordan on Fractions."""
    size = len(matrix)
    rows = [[F(i == j) - matrix[i][j] for j in range(size)] + [F(constants[i])] for i in range(size)]
    for i in range(size):
        rows[i] = [entry / rows[i][i] for entry in rows[i]]
        for k in set(range(size)) - {i}:
            rows[k] = [a - rows[k][i] * b for a, b in zip(rows[k], rows[i], strict=True)]
    return [row[-1] for row in rows]


def random_matrix(rng, size, endings):
    rows = []
    for _ in range(size - endings):
        weights = [0] * size
        for j in rng.sample(range(size), rng.randint(1, 3)):
            weights[j] = rng.randint(1, 4)
        rows.append([F(weight, sum(weights)) for weight in weights])
    return rows + [[F(i == j) for j in range(size)] for i in range(size - endings, size)]


def leads_to(matrix, goals):
    found = set(goals)
    for _ in matrix:
        found |= {i for i, row in enumerate(matrix) if any(row[j] for j in found)}
    return found


def solve_among(matrix, states, constants):
    masked = [[entry if i in states else 0 for entry in row] for i, row in enumerate(matrix)]
    return dense_solve(masked, constants)


def reach(matrix, goals):
    return solve_among(matrix, leads_to(matrix, goals) - goals, [i in goals for i in range(len(matrix))])


def step(vector, matrix):
    return [sum(v * row[j] for v, row in zip(vector, matrix, strict=True)) for j in range(len(matrix))]


@pytest.mark.parametrize("seed", range(60))
def test_random_chains(seed):
    rng = random.Random(seed)
    size = rng.choice([4, 5, 7, 10, 18])
    matrix = random_matrix(rng, size, rng.randint(0, 3))
    chain, everything = eo.MarkovChain.from_matrix(matrix, start=0), set(range(size))
    goals = set(rng.sample(range(size), 2))
    chance = reach(matrix, goals)
    holds(chain.probability(goals), chance[0])

    wait, vector = chain.time_to(goals), [F(i == 0) for i in range(size)]
    for moves in range(5):
        holds(wait.probability(moves), sum(vector[goal] for goal in goals))
        vector = step([0 if i in goals else v for i, v in enumerate(vector)], matrix)
    holds(wait.at_least(5), sum(vector))
    holds(wait.probability(sp.oo), 1 - chance[0])
    sure = {i for i in everything - goals if chance[i] == 1}
    times = solve_among(matrix, sure, [i in sure for i in range(size)])
    holds(wait.mean(), times[0] if chance[0] == 1 else sp.oo)
    if chance[0] == 1:
        squares = solve_among(matrix, sure, [2 * t - 1 if i in sure else 0 for i, t in enumerate(times)])
        holds(wait.variance(), squares[0] - times[0] ** 2)

    vector = [F(i == 0) for i in range(size)]
    for _ in range(6):
        vector = step(vector, matrix)
    assert law(chain.after(6)) == {i: v for i, v in enumerate(vector) if v}
    assert chain.after(6).mean().check()

    endings = {i for i in everything if matrix[i][i] == 1}
    if reach(matrix, endings)[0] == 1:
        ends = {ending: reach(matrix, {ending})[0] for ending in endings}
        assert law(chain.absorption()) == {ending: share for ending, share in ends.items() if share}
        assert chain.absorption().mean().check()
        live = leads_to(matrix, endings) - endings
        gains = [sum(entry * (j - 2 * i) for j, entry in enumerate(row)) * (i in live) for i, row in enumerate(matrix)]
        holds(chain.expected_reward(lambda i, j: j - 2 * i), solve_among(matrix, live, gains)[0])
        holds(chain.visits(1), solve_among(matrix, live, [i == 1 for i in range(size)])[0])
    else:
        with pytest.raises(InputError, match="never end"):
            chain.absorption()

    if chance[0]:
        # Bayes, by a chain that remembers whether it has met the goal and the other state.
        other = rng.randrange(size)
        both = eo.MarkovChain.from_rule(
            (0, 0 in goals, other == 0),
            lambda s: [((j, s[1] or j in goals, s[2] or j == other), c) for j, c in enumerate(matrix[s[0]])],
        )
        expected = both.probability(lambda s: s[1] and s[2]).value / chance[0]
        holds(chain.given(goals).probability(other), expected)


@pytest.mark.parametrize("seed", range(20))
def test_random_stationary_distributions(seed):
    rng = random.Random(seed)
    size = rng.choice([3, 6, 15])
    ring = [[F(j == (i + 1) % size) for j in range(size)] for i in range(size)]
    pairs = zip(ring, random_matrix(rng, size, 0), strict=True)
    matrix = [[(a + b) / 2 for a, b in zip(*pair, strict=True)] for pair in pairs]
    chain = eo.MarkovChain.from_matrix(matrix)
    shares = list(law(chain.stationary()).values())
    assert step(shares, matrix) == shares and sum(shares) == 1
    holds(chain.stationary().probability(1), shares[1])
    holds(chain.return_time(1).mean(), 1 / shares[1])


def test_a_long_walk():
    ratio = F(19, 18)
    chance = ruin(1000, 2001, F(18, 37)).probability(2001)
    holds(chance, (ratio**1000 - 1) / (ratio**2001 - 1))
    assert len(str(chance).splitlines()) < 40


def test_a_large_grid():
    chain = grid(45)
    sides = [
        chain.probability(lambda cell, axis=axis, edge=edge: cell[axis] == edge) for axis in (0, 1) for edge in (-1, 45)
    ]
    holds(sum(sides), 1)


def test_symbolic_chains():
    walk = ruin(2, 5, p)
    numeric = ruin(2, 5, F(1, 3))
    for ask in (
        lambda chain: chain.probability(5),
        lambda chain: chain.time_to().mean(),
        lambda chain: chain.time_to().variance(),
        lambda chain: chain.time_to().at_most(4),
        lambda chain: (2 @ chain.time_to()).probability(5),
        lambda chain: chain.given(5).visits(3),
        lambda chain: chain.after(3).mean(),
        lambda chain: chain.absorption().mean(),
    ):
        holds(ask(walk).subs({p: "1/3"}), ask(numeric).value)
    flip = eo.MarkovChain({0: {1: "a", 0: "1 - a"}, 1: {0: "b", 1: "1 - b"}})
    holds(flip.stationary().probability(1), sp.sympify("a/(a + b)"))


def test_periodic_and_reducible_chains():
    ring = eo.MarkovChain({"in": {0: 1}, 0: {1: 1}, 1: {2: 1}, 2: {0: 1}}, start="in")
    holds(ring.stationary().probability(2), F(1, 3))
    holds(ring.stationary().probability("in"), 0)
    holds(ring.return_time(0).probability(3), 1)
    holds(ring.return_time("in").mean(), sp.oo)
    holds(ring.after(10**12).probability(0), 1)
    holds(ring.visits(1), sp.oo)
    holds(ring.time_to().mean(), sp.oo)
    assert ring.classes() == [{"in"}, {0, 1, 2}]


def test_a_loop_that_never_ends():
    chain = trap()
    wait = chain.time_to("win")
    holds(wait.at_least(5), F(1, 3))
    holds(wait.at_most(5), F(2, 3))
    holds(wait.quantile("90%"), sp.oo)
    holds((wait + wait).probability(2), F(4, 9))
    holds((wait + 1).mean(), sp.oo)
    assert law(wait) == {1: F(2, 3), sp.oo: F(1, 3)}
    holds(chain.expected_reward(lambda here, there: there == "win"), F(2, 3))
    holds(chain.expected_reward(lambda here, there: -1), -sp.oo)
    with pytest.raises(InputError, match="never settle"):
        chain.expected_reward(lambda here, there: 1 if here == "a" else -1)
    with pytest.raises(InputError, match="no variance"):
        wait.variance()


def test_time_zero_counts():
    walk = ruin(2, 4, F(1, 2))
    holds(walk.probability(2), 1)
    holds(walk.time_to(2).mean(), 0)
    holds(walk.time_to(start=4).probability(0), 1)
    holds(walk.visits(4), F(1, 2))
    holds(walk.after(0).probability(2), 1)
    holds(walk.absorption(start=0).probability(0), 1)
    holds(walk.probability(17), 0)


def test_a_random_start():
    walk, start = ruin(2, 4, F(1, 2)), eo.die(4)
    holds(walk.probability(4, start=start), F(10, 16))
    holds(walk.time_to(start=start).mean(), F(10, 4))
    holds(walk.given(4, start=start).after(0).probability(1), F(1, 10))


def test_a_wait_with_an_end_is_an_ordinary_distribution():
    wait = eo.MarkovChain.from_rule(0, lambda x: None if x >= 3 else d6 + x).time_to()
    holds(wait.probability(lambda moves: moves % 2), F(25, 36))
    holds(wait.highest(of=2).at_most(1), F(4, 9))
    holds((2 @ wait).mean(), F(49, 18))


def test_conditioning_on_a_point_lets_the_game_go_on():
    holds(craps.chain().given(4).probability("win"), F(1, 3))
    holds(craps.chain().given("win").probability("lose"), 0)


def test_rules_in_every_form():
    for moves in ({"win": 0.5, "lose": 0.5, "tie": 0}, [("win", 0.25), ("lose", 0.5), ("win", 0.25), ("tie", 0)]):
        chain = eo.MarkovChain.from_rule("start", lambda state, moves=moves: moves if state == "start" else None)
        holds(chain.probability("win"), F(1, 2))
        holds(chain.probability("tie"), 0)
        assert chain.states == ("start", "win", "lose")


def test_the_fundamental_matrix():
    matrix = ruin(1, 4, F(1, 2)).fundamental_matrix()
    assert matrix.value == sp.Matrix([[3, 2, 1], [2, 4, 2], [1, 2, 3]]) / 2 and matrix.check()
    assert matrix == sp.Matrix(matrix) and matrix.shape == (3, 3)
    assert ruin(20, 40, F(1, 2)).fundamental_matrix()[0, 0] == 20


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: eo.MarkovChain({"a": {"b": 0.333, "c": 0.333, "d": 0.333}}), "from 'a' sum to 999/1000.*rounded"),
        (lambda: eo.MarkovChain({"a": {"b": -1, "c": 2}}), "from 'a' to 'b' is -1"),
        (lambda: eo.MarkovChain({"a": {"b": "half?"}}), "from 'a' to 'b': Cannot read"),
        (lambda: eo.MarkovChain({"a": "b"}), "Give a mapping"),
        (lambda: eo.MarkovChain([[1]]), "from_matrix"),
        (lambda: eo.MarkovChain({"a": {"b": 1}}).probability("b"), "no start"),
        (lambda: eo.MarkovChain({"a": {"b": 1}}, start="c"), "no state 'c'"),
        (lambda: eo.MarkovChain.from_matrix([[1, "1/2", 0], [0, 0, 0], [0, "1/2", 1]]), "Transpose"),
        (lambda: eo.MarkovChain.from_matrix([[1, 0], [1]]), "1 entry"),
        (lambda: eo.MarkovChain.from_matrix([[1, 0], [0, 1]], states="aa"), "1 different state"),
        (lambda: eo.MarkovChain.from_rule(0, lambda x: [([1], 1)]), "hashable"),
        (lambda: trap().probability("wim"), "Did you mean 'win'"),
        (lambda: trap().given("s", start="a"), "impossible|never be"),
        (lambda: trap().given(5), "impossible"),
        (lambda: ruin(1, 3, F(1, 2)).stationary(), "no single stationary"),
        (lambda: oz().fundamental_matrix(), "stationary"),
        (lambda: oz().after(-1), "cannot be -1"),
    ],
)
def test_bad_input(ask, message):
    with pytest.raises(InputError, match=message):
        ask()


def test_an_endless_rule_is_stopped():
    with pytest.raises(LimitError, match="max_states"):
        eo.MarkovChain.from_rule(0, lambda x: {x + 1: 1}, max_states=1000)
