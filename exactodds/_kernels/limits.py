"""The sizes past which a request is refused. docs/limits.md states each one."""

import math

from exactodds.errors import LimitError

DIGITS = 2_000_000
"""Digits in one exact number."""
TABLE_DIGITS = 1_000_000_000
"""Digits in all the probabilities of one distribution."""
OUTCOMES = 2_000_000
"""Outcomes of one distribution."""
PAIRS = 20_000_000
"""Pairs of outcomes that are combined one by one."""
POISSON_PAIRS = 40_000
POISSON_CASES = 100
"""With a Poisson count in it: the same for a sum, and the numbers of copies in a random sum."""

TERMS = 200_000
"""Terms of a formula once it is multiplied out."""
TERM_PRODUCTS = 3_000_000_000
"""Products of two terms, in combining two tables of formulas."""
ROOT_DIGITS = 1_000
"""Digits under a root that is not exact."""
ROOT_SIZE = 100_000
"""Those digits times the root's degree."""
EXPONENT_DIGITS = 30
"""Digits in an exponent that is not whole."""
GAMMA_SIZE = 10_000
"""A number that is not whole, of which Γ is taken."""

WORK = 10**11
STEPPING = 10**12
"""Operations on single digits: for a pool of dice, and for following a chain move by move."""
BOUNDING = 5 * 10**9
"""Operations on doubles, to find a quantile of a long wait."""

CLIPPED = 5_000
RECURRENCE = 2_000
ENDLESS_SUMS = 130
"""For endless dice: outcomes kept apart below a cap, terms of a recurrence, and the series in one mean."""

POOL_DICE = 1_000_000
POOL_MOVES = 2_000_000
POOL_STEPS = 60_000_000
COMPUTED_DICE = 1_000
"""Dice in a pool, its moves from face to face, the steps of a rule along them, and the pools in one (d4)d6kh1."""

FUNDAMENTAL_SIDE = 300
STATES_IN_A_SUM = 400
SEPARATE_OUTCOMES = 2_000
"""Rows of a fundamental matrix, states of a wait that is added to another, and pieces of an endless event."""
MATRIX_SIDE = 5_000
"""States of a chain that is given as a matrix."""

STATES = 1_000_000
RULE_WORK = 2 * 10**10
RULE_BYTES = 800_000_000
STATE_BYTES = 1_000_000
"""What finding the states of a rule may take. All but the last are lifted by a larger `max_states`."""

IMPROVING = 1_000_000
"""For best play among states that lead to each other: their number, times the exact rounds after the first."""

PROGRAM_STEPS = 20_000_000
DRAWS_IN_A_ROW = 1_000
CALLS_DEEP = 500
STATE_DIGITS = 1_000
"""For a simulation made exact: steps in all, draws between two states, calls within calls, a number in a state."""

SOLUTION_DIGITS = 2_000_000_000
"""Digits in the values of all of a chain's states together."""

ELIMINATION = 2 * 10**10
LIFTING = 3 * 10**11
DENSE_STATES = 4_000
"""Work of each way to solve a chain, and the states of one that has to be solved as a dense matrix."""
SETS = 50_000
SYMBOLIC_SETS = 100
"""Different total rates among the sets of items to collect, with numbers and with symbols."""

SETS_IN_A_SUM = 300
"""The same, for a collection's wait that is added to another."""
COLLECTED = 2_000
RUNNERS = 60
BALLS = 200
"""Items in a set to collect, horses of unequal strength, and balls drawn or picked from one drum."""

ARRANGED = 1_000
ARRANGING = 100_000_000
"""Items to arrange, and operations on part-built arrangements to count them."""
KINDS = 1_000
COUNTING_DIGITS = 100_000_000
"""Kinds to select from, and digits in the polynomials that count selections or shares."""
VARIABLES = 5_000
NAME_LENGTH = 60
VARIABLE_PARTS = 200_000
VARIABLE_DEPTH = 120
"""Variables from one call, characters in a name, and the parts and depth of a formula in variables."""

CASES = 6_000_000
"""Operations in going through the cases of a question about variables."""

PARENT_CASES = 5_000
DEALT_KINDS = 10_000
RANKED = 200
"""Cases of the parents of a variable, kinds of item in a deal, and variables that are put in order."""

OVERLAPPING_EVENTS = 8
FACTS = 64
TANGLED_CHANCES = 3
"""Events that may overlap, facts about them, and chances of independent ones that must be solved for together."""

INTEGRATION_SECONDS = 12
PARAMETER_CASES = 40
DENSITY_PIECES = 50
COORDINATES = 12
UNIFORM_TERMS = 100
REGIONS = 2_000
"""For one continuous question: its time, the forms of an answer in symbols, a density's size, and regions."""

TRIALS = 1_000_000_000
MOVES = 2_000_000_000
"""Games in one simulation, and moves in all of a chain's games together."""

DRAWN_STATES = 100
DRAWN_MOVES = 400
LABELLED_BARS = 120
COMPARED = 10

TEXT_LENGTH = 500_000
TEXT_TOKENS = 5_000
NOTATION_LENGTH = 1_000
PROBLEM_LENGTH = 10_000
PROBLEM_ITEMS = 20_000
PROBLEM_STEPS = 100_000
NESTING = 50

WORKING_LINES = 300
WORKING_LINE_LENGTH = 1_000
WORKING_LENGTH = 20_000
WORKING_TERMS = 400
"""For a student's working: its lines, the characters in one and in all, and the terms that dots stand for."""
WORKING_DIGITS = 50_000
WORKING_PARTS = 500
WORKING_DEPTH = 12
"""The digits of a value in it, and the parts and depth of one that has roots, functions or symbols."""

PLAYGROUND_RESULTS = 100
PLAYGROUND_TEXT = 50_000
"""What one run in the playground may show: pieces of working or pictures, and printed characters."""

FILE_BYTES = 20_000_000
UNPACKED_BYTES = 100_000_000
FILE_ROWS = 250_000
FILE_CELLS = 2_000_000

DIGITS_PER_BIT = math.log10(2)


def require(size: float, limit: int, what: str, cure: str) -> None:
    """Refuse `size` if it is over `limit`. `what` names the excess, with {} for its size."""
    if size > limit:
        amount = f"{int(size):,}" if size < 10**15 else "more than 10^15"
        excess = what.replace("{}", amount).replace("about more", "more")
        raise LimitError(f"{excess}, and the limit is {limit:,}. {cure}")


def digits_of_power(base: int, exponent: int) -> float:
    """About how many digits `base ** exponent` has, without working it out."""
    return math.log10(abs(int(base)) or 1) * min(abs(int(exponent)), 10**18)


def require_digits(digits: float, what: str) -> None:
    require(digits, DIGITS, what + " would have about {} digits", "Use smaller numbers.")
