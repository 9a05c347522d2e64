"""check() can fail: it catches false steps, and wrong values from any kernel."""

from fractions import Fraction as F

import pytest
import sympy as sp
from gallery import EVERYTHING, QUESTIONS
from support import holds, n, p

import exactodds as eo
from exactodds._decisions.solving.contest import Worths
from exactodds._distributions import binomial, negative_binomial, quantiles, tails
from exactodds._distributions.collection import Collecting
from exactodds._distributions.families import Family
from exactodds._distributions.law import Finite
from exactodds._distributions.poisson import Poisson
from exactodds._expressions import operations
from exactodds._kernels import (
    convolution,
    linear,
    matching,
    ranking,
    series,
    stepping,
    sweeping,
    tallies,
    vectors,
    words,
)
from exactodds._kernels.weights import Weights
from exactodds._variables.solving.solver import Solver
from exactodds.errors import DerivationError
from exactodds.games.lottery._tiers import Drums
from exactodds.games.poker import _boards, _census
from exactodds.games.poker._counts import Deal
from exactodds.games.poker._wild import WildDeal
from exactodds.games.racing import _equal


@pytest.mark.parametrize("name", [name for name in EVERYTHING if name != "verdict"])
def test_every_kind_of_question_passes(name):
    assert EVERYTHING[name]().check() is True


def shifted(law):
    """The same table, with a little weight moved from one key to another."""
    entries = {key: 1000 * weight for key, weight in law.entries.items()}
    keys = list(entries)
    for place, key in enumerate(keys):
        entries[key] += (2 * place - len(keys) + 1) or len(keys) == 1
    return Weights(entries, 1000 * law.scale)


def spoil(result):
    if isinstance(result, Weights):
        return shifted(result) if result.entries else result
    if isinstance(result, dict):
        return {key: value + 1 if type(value) is int else value * 97 / 98 for key, value in result.items()}
    if isinstance(result, tuple):
        return tuple(map(spoil, result))
    return result + 1 if type(result) is int or getattr(result, "is_Integer", False) else result * 97 / 98


KERNELS = [
    (convolution, "add"),
    (convolution, "repeat"),
    (convolution, "mix"),
    (ranking, "keep_best"),
    (ranking, "mean_of_best"),
    (linear, "outflow"),
    (linear, "solve"),
    (stepping.Stepper, "remaining"),
    (stepping.Stepper, "after"),
    (series.PowerSeries, "coefficient"),
    (series, "derivatives_at_one"),
    (Finite, "moment"),
    (Weights, "sum_over"),
    (operations, "combinations"),
    (operations, "permutations"),
    (operations, "derangements"),
    (_census, "tally"),
    (_boards, "tally"),
    (WildDeal, "count"),
    (sweeping, "swept"),
    (sweeping, "added"),
    (matching, "largest_set"),
    (matching, "longest_run"),
    (vectors, "add"),
    (tails, "summed"),
    (Deal, "count"),
    (Drums, "chance"),
    (_equal, "chance"),
    (Collecting, "over_sets"),
    (Family, "chance_of"),
    (Poisson, "_relative"),
    (negative_binomial, "tidy"),
    (negative_binomial.NegativeBinomial, "beyond"),
    (words, "count_words"),
    (tallies, "count_selections"),
    (tallies, "count_alike_shares"),
    (tallies, "count_distinct_shares"),
    (Solver, "_value"),
    (binomial, "tidy"),
    (Worths, "of_option"),
]
BY_STRUCTURE = {
    "never",
    "quantile",
    "multinomial",
    "symbolic count",
    "symbolic committee",
    "no memory",
    "counted by machine",
    "poisson quantile",
    "some success",
    "hypergeometric",
    "wait quantile",
    "long wait quantile",
    "budget",
    "goal",
    "duration",
    "remaining",
    "rounds",
    "best play, no bound",
    "best play, symbolic",
}


@pytest.mark.parametrize("name", [name for name in QUESTIONS if name not in BY_STRUCTURE])
def test_a_wrong_kernel_is_caught(name, monkeypatch):
    right, caught = QUESTIONS[name]().value, 0
    for owner, kernel in KERNELS:
        with monkeypatch.context() as patch:
            real = getattr(owner, kernel)
            patch.setattr(owner, kernel, lambda *args, real=real, **options: spoil(real(*args, **options)))
            try:
                derivation = QUESTIONS[name]()
            except eo.errors.InputError:  # the spoilt chances no longer sum to 1
                continue
            except DerivationError:  # the search for best play has noticed
                caught += 1
                continue
            if derivation.value != right:
                caught += 1
                with pytest.raises(DerivationError):
                    derivation.check()
    assert caught


@pytest.mark.parametrize("name", QUESTIONS)
def test_working_must_arrive_at_the_value(name):
    derivation = QUESTIONS[name]()
    derivation._value = sp.Integer(5) if derivation.value is sp.oo else derivation.value * 2
    with pytest.raises(DerivationError):
        derivation.check()


@pytest.mark.parametrize("offset", [-1, 1])
@pytest.mark.parametrize(("name", "search"), [("quantile", "_first_reaching"), ("wait quantile", "_least_reaching")])
def test_a_wrong_quantile_is_caught(name, search, offset, monkeypatch):
    real = getattr(quantiles, search)
    monkeypatch.setattr(quantiles, search, lambda *args: real(*args) + offset)
    with pytest.raises(DerivationError, match="is false"):
        QUESTIONS[name]().check()


def check(*forms, assumptions=()):
    return eo.Derivation("Test", [eo.Step("Because.", None, *forms)], assumptions=assumptions).check()


@pytest.mark.parametrize(
    "forms",
    [
        ("(1-p)^2", "1 - 2p + p^2"),
        ("sqrt(8)", "2 sqrt(2)"),
        ("C(n, 2)", "n(n-1)/2"),
        ("r^(n+1) - r^n", "r^n (r - 1)"),
        ("exp(-3) exp(1)", "1/e^2"),
        (sp.Sum(3**n / sp.factorial(n), (n, 0, sp.oo)), "e^3"),
        ("22/7 > pi",),
        ([[1, 2], [3, 4]], sp.Matrix([[1, 2], [3, 4]])),
    ],
)
def test_true_steps_pass(forms):
    assert check(*forms) is True


@pytest.mark.parametrize(
    "forms",
    [
        ("1/3", "0.3333333333333333333333"),
        ("(1-p)^2", "1 - p^2"),
        ("pi", "355/113"),
        ("exp(pi sqrt(163))", "262537412640768744"),
        ("2^n", "n^2"),
        ("1/2 < 1/3",),
        ("p < 1",),
        ([[1, 2]], [[1, 3]]),
        ([[1, 2]], 3),
    ],
)
def test_false_steps_fail(forms):
    with pytest.raises(DerivationError, match=r"Step 1 .* is false"):
        check(*forms)


def test_a_relation_may_lean_on_the_assumptions():
    assert check("p(1-p) <= 1/4", "p^2 < p", assumptions=["0 < p < 1"]) is True


def test_what_cannot_be_decided_does_not_pass():
    with pytest.raises(DerivationError, match="neither proved nor refuted"):
        check(sp.Function("f")(p), sp.Function("g")(p))


def test_a_name_cannot_take_two_values():
    steps = [eo.Step("First.", "q", "1/2"), eo.Step("Again.", "q", "1/3")]
    with pytest.raises(DerivationError, match="Step 2"):
        eo.Derivation("Test", steps).check()


def test_a_failing_substep_is_named():
    step = eo.Step("Outer.", "a", "1", substeps=[eo.Step("Fine.", "b", "2"), eo.Step("Wrong.", "c", "b", "3")])
    with pytest.raises(DerivationError, match=r"Step 1\.2"):
        eo.Derivation("Test", [step]).check()


def test_an_operands_names_do_not_capture_anothers_symbols():
    own = eo.Derivation("Own", [eo.Step("Name it p.", "p", "1/2"), eo.Step("Square.", "a", "p^2")])
    holds(own + eo.Distribution({1: p, 0: 1 - p}).mean() + sp.Symbol("a"), p + sp.Symbol("a") + F(1, 4))


def test_a_symbol_may_share_a_name_with_a_matrix():
    q = sp.Symbol("Q")
    holds(eo.MarkovChain({1: {2: q, 0: 1 - q}, 2: {3: q, 1: 1 - q}}, start=1).probability(3), q**2 / (q**2 - q + 1))
