import itertools
from fractions import Fraction as F

import pytest
from support import holds, n, published

from exactodds.errors import InputError, LimitError
from exactodds.games import racing

WINS = {
    "win": lambda picks, finish, _: finish[0] == picks[0],
    "place": lambda picks, finish, runners: picks[0] in finish[: 2 if runners <= 7 else 3],
    "quinella": lambda picks, finish, _: set(picks) == set(finish[:2]),
    "wide": lambda picks, finish, _: set(picks) <= set(finish),
    "exacta": lambda picks, finish, _: picks == finish[:2],
    "trio": lambda picks, finish, _: set(picks) == set(finish),
    "trifecta": lambda picks, finish, _: picks == finish,
}
PICKS = {
    "win": (2,),
    "place": (2,),
    "quinella": (3, 1),
    "wide": (3, 1),
    "exacta": (3, 1),
    "trio": (4, 1, 2),
    "trifecta": (4, 1, 2),
}


def chance(strengths, wins):
    total = F(0)
    for finish in itertools.permutations(range(1, len(strengths) + 1), 3):
        left, share = sum(strengths), F(1)
        for horse in finish:
            share, left = share * F(strengths[horse - 1], left), left - strengths[horse - 1]
        total += share * wins(finish)
    return total


@pytest.mark.parametrize("runners", [5, 7, 8, 10])
@pytest.mark.parametrize("bet", WINS)
def test_bets_match_brute_force(bet, runners):
    def wins(finish):
        return WINS[bet](PICKS[bet], finish, runners)

    equal, strengths = chance([1] * runners, wins), [9, 1, 4, 4, 7, 2, 3, 8, 5, 6][:runners]
    holds(racing.probability(bet, runners), equal)
    holds(racing.probability(bet, n).subs({n: runners}), equal)
    holds(racing.probability(bet, strengths, picks=PICKS[bet]), chance(strengths, wins))


@pytest.mark.parametrize("strengths", [[1] * 9, [1] * 17, [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5]])
def test_bracket_tickets_match_brute_force_and_sum_to_one(strengths):
    sizes = racing.brackets(len(strengths))
    bracket = [0, *(number for number, size in enumerate(sizes, 1) for _ in range(size))]
    field, total = len(strengths) if set(strengths) == {1} else strengths, 0
    for ticket in itertools.combinations_with_replacement(range(1, 9), 2):
        if ticket[0] != ticket[1] or sizes[ticket[0] - 1] > 1:
            d = racing.probability("bracket_quinella", field, picks=ticket)
            holds(d, chance(strengths, lambda f, ticket=ticket: tuple(sorted(bracket[h] for h in f[:2])) == ticket))
            total += d.value
    assert total == 1


def test_published_figures():
    bets = ["win", "wide", "quinella", "exacta", "trio", "trifecta"]
    answers = {bet: racing.probability(bet, 18) for bet in bets}
    published("racing-18-equal", answers | {"show": racing.probability("place", 18)})
    assert racing.brackets(9) == (1, 1, 1, 1, 1, 1, 1, 2) and racing.brackets(5) == (1,) * 5
    holds(racing.probability("wakuren", 18, picks=(1, 2), brackets=[2] * 9), F(4, 153))
    holds(racing.probability("三連単", 18), F(1, 4896))
    holds(racing.return_rate("wide"), F(31, 40))
    holds(racing.win5([n] * 5).subs({n: 18}), F(1, 18**5))


@pytest.mark.parametrize(("runners", "bets"), [(2, 2), (3, 4), (4, 7), (8, 8), (9, 9), (18, 9), (40, 8)])
def test_a_table_has_the_bets_that_its_field_allows_likeliest_first(runners, bets):
    table = racing.table(runners)
    chances = [d.value for d in table.values()]
    assert len(table) == bets and chances == sorted(chances, reverse=True) and table.check()


def test_a_bracket_quinella_after_a_scratch():
    holds(racing.probability("bracket_quinella", 8, picks=(7, 7), brackets=[1] * 6 + [2]), F(1, 28))
    holds(racing.probability("bracket_quinella", [1] * 8, picks=(1, 7), brackets=[1] * 6 + [2]), F(2, 28))
    for brackets, cure in ((None, "give brackets="), ([1] * 8, "Ask for the quinella")):
        with pytest.raises(InputError, match=cure):
            racing.probability("bracket_quinella", 8, picks=(1, 2), brackets=brackets)


def test_a_blind_bracket_ticket():
    holds(racing.table(18)["bracket_quinella"], F(1, 36))
    holds(racing.table(9)["bracket_quinella"], F(1, 29))


def test_symbolic_strengths():
    holds(racing.probability("exacta", ["a", "b", 1], picks=(1, 2)), "a*b/((a + b + 1)*(b + 1))")


def test_sixty_unequal_horses_at_most():
    holds(racing.probability("exacta", [1] * 60, picks=(1, 2)), F(1, 60 * 59))
    with pytest.raises(LimitError, match="limit is 60"):
        racing.probability("win", [1] * 61, picks=1)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: racing.probability("trifeca", 18), "Did you mean 'trifecta'"),
        (lambda: racing.probability("place", 4), "at least 5"),
        (lambda: racing.probability("place", n).subs({n: 4}), "assumes"),
        (lambda: racing.probability("win", 8, picks=9), "no horse 9"),
        (lambda: racing.probability("win", 8, picks=0), "no horse 0"),
        (lambda: racing.probability("exacta", 8, picks=(2, 2)), "twice"),
        (lambda: racing.probability("exacta", [3, 2, 1]), "must name 2 horses"),
        (lambda: racing.probability("win", [3, 0, 1], picks=1), "strength 0"),
        (lambda: racing.probability("win", [3, -1], picks=1), "horse 2"),
        (lambda: racing.probability("bracket_quinella", 18), "must name 2 brackets"),
        (lambda: racing.probability("bracket_quinella", 9, picks=(1, 1)), "one horse"),
        (lambda: racing.probability("bracket_quinella", 18, picks=(1, 9)), "no bracket 9"),
        (lambda: racing.probability("bracket_quinella", 18, picks=(1, 2), brackets=[2] * 8), "hold 16"),
        (lambda: racing.brackets(19), "at most 18"),
        (lambda: racing.win5([18] * 4), "five races"),
    ],
)
def test_bad_input(ask, message):
    with pytest.raises(InputError, match=message):
        ask()
