"""Random questions of random networks agree with brute force, and their working passes the check."""

import pytest
from networks import Network
from support import d6, fraction

import exactodds as eo
from exactodds._variables.solving.solver import Solver
from exactodds.errors import DerivationError

ONCE_WRONG = [252, 1409, 1666, 2355, 6584, 8709]


@pytest.mark.parametrize("seed", [*range(160), *ONCE_WRONG])
def test_a_random_question(seed):
    derivation, value = Network(seed).question()
    assert fraction(derivation) == value and derivation.check()


@pytest.mark.parametrize("seed", range(200, 225))
def test_a_random_distribution(seed):
    network = Network(seed)
    number, chances = network.number(2), {}
    for world, chance in network.worlds:
        chances[number.at(world)] = chances.get(number.at(world), 0) + chance
    law = number.ours.distribution()
    assert {value: fraction(chance) for value, chance in law.items()} == chances and law.mean().check()


@pytest.mark.parametrize(
    "ask",
    [
        lambda X, Y, Z: eo.P(X + Y == 7),
        lambda X, Y, Z: eo.P(eo.any_of(X == 6, Y == 6, Z == 6)),
        lambda X, Y, Z: eo.P(3 * X + 7 * abs(Y - 3) < X * Y + Z * Z),
        lambda X, Y, Z: eo.Var(X + 2 * Y),
    ],
)
def test_the_check_catches_a_solver_that_is_wrong(ask, monkeypatch):
    real = Solver._value
    monkeypatch.setattr(Solver, "_value", lambda solver, query: real(solver, query) * 9 / 10)
    with pytest.raises(DerivationError):
        ask(*eo.variables("X Y Z", d6)).check()
