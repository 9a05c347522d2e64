"""Lifting, elimination and a dense solve agree, also on systems that are built to defeat floats."""

import json
import random
from fractions import Fraction as F

import pytest
from flint import fmpq, fmpq_mat
from support import grid, holds, ruin

import exactodds as eo
from exactodds._chains import system
from exactodds._kernels import elimination, lifting, linear

TINY = fmpq(1, 10**20)
KINDS = {
    "plain": (9, lambda rng: fmpq(1, rng.randint(2, 9))),
    "slow": (9, lambda rng: fmpq(1, 10**6)),
    "long entries": (10**9, lambda rng: fmpq(1, 10)),
    "some tiny exits": (9, lambda rng: rng.choice([TINY, fmpq(1, 5)])),
    "nearly singular": (9, lambda rng: fmpq(1, 10**13)),
    "only tiny exits": (9, lambda rng: TINY),
}


def random_system(rng, kind):
    largest, leak = KINDS[kind]
    size, rows = rng.randint(2, 24), []
    for i in range(size):
        weights = {j: rng.randint(1, largest) for j in [(i + 1) % size, *rng.choices(range(size), k=3)]}
        staying = (1 - leak(rng)) / sum(weights.values())
        rows.append({j: weight * staying for j, weight in weights.items()})
    return rows, {i: fmpq(rng.randint(-9, 9), rng.randint(1, 9)) for i in rng.sample(range(size), 2)}


def dense(rows, constants):
    size = range(len(rows))
    matrix = fmpq_mat([[(i == j) - rows[i].get(j, fmpq(0)) for j in size] for i in size])
    return matrix.solve(fmpq_mat([[constants.get(i, 0)] for i in size])).entries()


def fractions(numerators, scale):
    return [fmpq(numerator) / scale for numerator in numerators]


@pytest.mark.parametrize("transpose", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_three_methods_agree(kind, transpose):
    rng, lifted_count = random.Random(kind), 0
    for _ in range(25):
        rows, constants = random_system(rng, kind)
        facing = linear.transposed(rows) if transpose else rows
        expected = dense(facing, constants)
        equations = [row | ({-1: constants[i]} if i in constants else {}) for i, row in enumerate(facing)]
        removed = elimination.eliminate(equations, len(rows), record=True)
        assert fractions(*elimination.substitute_back(removed)) == expected
        lifted = lifting.lift(rows, constants, range(len(rows)), transpose=transpose)
        if lifted is not None:
            lifted_count += 1
            assert fractions(*lifted) == expected
    assert lifted_count == 0 if kind == "only tiny exits" else lifted_count > 20 or kind == "nearly singular"


@pytest.mark.parametrize("leak", [F(1, 10**9), F(1, 10**20), F(1, 10**400)])
def test_a_torus_with_tiny_exits_stays_exact(leak):
    def rule(cell):
        if isinstance(cell, str):
            return None
        x, y = cell
        moves = {((x + dx) % 13, (y + dy) % 13): (1 - 3 * leak) / 4 for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1))}
        return moves | {"win": leak, "lose": 2 * leak}

    chain = eo.MarkovChain.from_rule((0, 0), rule)
    assert chain.probability("win") == F(1, 3) and chain.time_to().mean() == 1 / (3 * leak)


def test_the_second_route_for_huge_solutions_agrees_and_can_fail(monkeypatch):
    monkeypatch.setattr(system, "_SUBSTITUTED_UP_TO", 0)
    for d in (ruin(700, 1_400, F(2, 5)).time_to().mean(), grid(14).probability((14, 3))):
        assert d.check()
    spoilt = ruin(20, 40, F(2, 5)).probability(40)
    monkeypatch.setattr(linear, "inflow", lambda *_: fmpq(1, 2))
    with pytest.raises(eo.errors.DerivationError):
        spoilt.check()


def test_a_long_chain_without_loops():
    chain = eo.MarkovChain.from_rule(0, lambda x: {x + 1: "1/2", x + 2: "1/2"} if x < 3_000 else None)
    holds(chain.probability(3_000), (2 + F(1, 2**3_000)) / 3)


def test_a_fraction_of_100_000_digits_prints_compares_and_goes_to_json():
    d = eo.die(3).probability({1, 2}) ** 210_000
    bare = eo.Derivation("Bare", [eo.Step("Given.", "P", d.value)])
    assert "[100,196 digits]" in str(bare) + bare.latex() and len(d.html() + bare.html()) < 20_000
    assert 0 < d < F(1, 10**30_000) and d == json.loads(d.json())["value"] and d.check()
    assert eo.verify(f"{d:.4e}", d).status == "rounded"
