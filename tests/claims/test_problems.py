from fractions import Fraction as F

import pytest
from support import holds, run

from exactodds._claims.problems import derive_problem, solve_problem
from exactodds.errors import ExactOddsError, InputError


@pytest.mark.parametrize(
    ("problem", "value"),
    [
        ('poker.probability("flush", cards=7)', F(4047644, 133784560)),
        ("dice(“2d6”).at_least(10)", F(1, 6)),
        ("  eo.dice('2d6')[7] ", F(1, 6)),
        ("(3 @ die(6) + 1).probability(range(4, 6))", F(1, 54)),
        ("1 - (5/6)^4", F(671, 1296)),
        ("0.1 + 0.2 - 1e-1 + .5 + 1.", F(17, 10)),
        ("Distribution({1: 1/3, 0: 2/3}).mean()", F(1, 3)),
        ("Distribution.binomial(2, p).at_least(1).subs({p: 0.5})", F(3, 4)),
        ("comb(13, 1) × comb(48, 1) / comb(52, 5)", F(1, 4165)),
        ('gacha.collect(["1%"] * 5).mean()', F(685, 3)),
        ("joint(*[die(2)] * 3).probability((1, 1, 2))", F(1, 8)),
        ('craps.table()["place 6"]', F(1, 66)),
        ("(2 @ roulette.bet('red').profit).at_least(2)", F(18, 37) ** 2),
        ("MarkovChain({1: {2: p, 0: 1 - p}}, start=1).probability(2)", "p"),
        ("lottery.Lottery('x^2 #', balls=5, drawn=2, tiers=['2']).probability(1)", F(1, 10)),
        ("bankroll.remaining(bankroll.RETURN_RATES['keirin'], 2)", F(9, 16)),
        ("exp(-3) * 3**3 / factorial(3)", "9*exp(-3)/2"),
        ("+".join(["1/300"] * 300), 1),
        ('X, Y = variables("X Y", die(6)); P(X > Y)', F(5, 12)),
        ('E, F = events("E F", {"E": 0.3, "F | E": 0.5})\r\nP(E & ~F);', F(3, 20)),
        ('X = variables("X", die(6),\n count=4)\nP(any_of(x == 6 for x in X))', F(671, 1296)),
        ('X = variables("X", die(6), count=3); Cov(sum(X[:2]), abs(X[0]) +\n X[2] % 2)', F(35, 12)),
        ('X = variable("X", die(6)); P(2 ≤ X ≤ 4, given=X ≠ 3)', F(2, 5)),
        ('H = deal("H", range(4), count=4); Var(how_many(h == i for i, h in enumerate(H)))', 1),
        ('B = variables("B", die(9), count=3); P(all_of(a != b for a, b in combinations(B, 2)))', F(56, 81)),
        ('(a,) = deal("a", {"x;y": 1, "z": 2}); P(a == "x;y")', F(1, 3)),
        ('dice("2d6")\n  .between(6, 8)', F(4, 9)),
        ("1 -\n(5/6)^4", F(671, 1296)),
        ('arrangements("0123456789", size=4).at(1, *"123456789").at(-1, *"02468").count()', 2296),
        ('selections({"a": 5, "b": 7}, 5).having("a", exactly=2).count() + shares(13, among=5)', 2730),
        ("Distribution.poisson(6.5).at_most(2)", "229*exp(-13/2)/8"),
        ("P * SD + 1", "P*SD + 1"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_problems(problem, value):
    holds(solve_problem(problem), value)


def test_decimals_stay_decimals():
    assert "0.3·0.5 = 0.15" in str(solve_problem('A, B = events("A B", {"A": .3, "B | A": 0.5}); P(A & B)'))


def test_a_distribution_gives_its_table():
    assert list(derive_problem("die(3)")) == [1, 2, 3]
    with pytest.raises(InputError, match="many values"):
        solve_problem("die(3)")


@pytest.mark.parametrize(
    ("problem", "message"),
    [
        ("", "empty"),
        ("__import__('os').getcwd()", "private"),
        ("import os", "holds only"),
        ("open('x')", "no function"),
        ("eval('1')", "no function"),
        ("os.getcwd()", "no function or game"),
        ("die(6).__class__", "private"),
        ("die(6)._source", "private"),
        ("die(6).plot()", "no question or call"),
        ("MarkovChain.from_csv('x.csv')", "no question or call"),
        ("craps.chain().from_csv('x.csv')", "no question or call"),
        ("craps.simulate()", "no question or call"),
        ("poker.itertools", "no question or call"),
        ("die(6).mean().value.evalf()", "cannot ask"),
        ("'{0}'.format(1)", "cannot ask"),
        ("die(6).map(lambda x: x)", "use a set"),
        ("[x for x in range(9) if x]", "holds only"),
        ("f'{1}'", "holds only"),
        ("1 << 99", "holds only"),
        ("(x := 1)", "holds only"),
        ("die(6).mean() # 2", "hide"),
        ("9^9^9^9", "limit"),
        ("[[0] * 1000] * 1000", "limit"),
        ("'1' * 10**9 ** 9", "limit"),
        ("(" * 500 + "1" + ")" * 500, "nested"),
        ("-" * 500 + "1", "nested"),
        ("multinomial(*range(10**12))", "Only a list"),
        ("gacha.collect(range(10**12))", "limit"),
        ("Distribution({1: 1/2, 1: 1/2})", "key twice"),
        ("X, Y = variables('X Y', die(6)); P(X == 1, Y == 2)", "reads two ways"),
        ("X, Y = variables('X Y', die(6)); P(X == 1, when=Y == 2)", r"It takes \(event, given=\)"),
        ("poker.count('flush', 7)", r"It takes \(category, cards=, ranks=, suits=, jokers=, decks=\)"),
        ("poker.probabilty('flush')", "Did you mean 'probability'"),
        ("gacha.pulls(1%).mean()", "percentage in quotes"),
        ("craps.chain()", "asks nothing"),
        ("craps.win_probability", "with brackets"),
        ("banana", "no number"),
        ('X = variable("X", die(6)); P(X = 3)', "write =="),
        ('X = variable("X", die(6)); P(X + 1 = 3)', "write =="),
        ('X = variable("X", die(6)); P(X > 1 and X < 3)', "any_of"),
        ('X = variable("X", die(6)); P((X > 1) | (X > 2))', "reads two ways"),
        ('X = variable("X", die(6)); P(X > 50% - 1)', "percentage or a remainder"),
        ('X = variable("X", die(6)); P(Z > 1)', "compares no variable"),
        ('X = variable("X", die(6)); X > 1', "asks nothing"),
        ('X = variable("X", die(6)); X._node', "private"),
        ('X = variable("X", die(6))', "ends with an assignment"),
        ('X, Y = variable("X", die(6)); 1', "2 names"),
        ("die(6).mean = 1; 2", "Only names"),
        ("1; 2", "one question"),
        ("a = [1, 1]; " + "a = [a, a]; " * 40 + "1", "limit"),
        ("[[x for x in range(999)] for y in range(999)]", "limit"),
        ("sum(range(10**12))", "limit"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals(problem, message):
    with pytest.raises(ExactOddsError, match=message):
        derive_problem(problem)


def test_a_percentage_is_a_problem_and_a_decimal_is_quoted_as_typed():
    assert run("verify", "5%", "1/20").exit_code == 0
    assert "mean=0.5 or" in run("derive", "Continuous.exponential(0.5).mean()").output


@pytest.mark.parametrize(
    ("problem", "cure"),
    [
        ('X, Y = variables("X Y", die(6))\nP(X > Y)\nP(X == Y)', "asks one question"),
        ("P(A) = 0.3\nP(A|B)", 'events("A B"'),
        ("X ~ Bin(10, 0.3)\nP(X <= 2)", 'variable("X", Distribution.binomial'),
        ("P(2d6 > 7)", "goes in quotes"),
        ("52 choose 5", "comb(52, 5)"),
        ("10!/(3!*7!)", "factorial(10)"),
        ("C(52, 5)", "Write comb(...)"),
        ("binomial(10, 0.5).probability(6)", "Write Distribution.binomial(...)"),
        ("Uniform(0, 1).mean()", "Distribution.uniform(...) or Continuous.uniform(...)"),
        ("P(two heads)", "invalid syntax. Write"),
    ],
)
def test_a_books_notation_is_answered_with_the_call_to_write(problem, cure):
    with pytest.raises(InputError) as error:
        derive_problem(problem)
    assert cure in str(error.value) and "\\n" not in str(error.value)
