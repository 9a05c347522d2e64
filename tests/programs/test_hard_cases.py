"""Programs that a short cut could get wrong, each against a replay of all its draws."""

import collections
import copy
import dataclasses
import enum
import functools
import heapq
import itertools
import math
import operator
from collections import Counter, defaultdict, deque
from fractions import Fraction
from typing import ClassVar, NamedTuple

import pytest
from replay import replayed, table_of

import exactodds as eo

HARD = []


def hard(play):
    HARD.append(play)
    return play


class Hand(enum.Enum):
    ROCK, PAPER, SCISSORS = range(3)

    def beats(self, other):
        return (self.value - other.value) % 3 == 1

    @property
    def letter(self):
        return self.name[0]


class Pip(NamedTuple):
    rank: int
    suit: str

    def points(self):
        return min(self.rank, 2)


@dataclasses.dataclass(order=True)
class Unit:
    health: int
    name: str = "unit"
    hits: list = dataclasses.field(default_factory=list, compare=False)

    def __post_init__(self):
        self.start = self.health


class Animal:
    legs = 4

    def __init__(self, rng):
        self.__luck, self.rng = rng.randint(0, 1), rng

    def speed(self):
        return self.legs + self.__luck

    @staticmethod
    def rest():
        return -1

    @classmethod
    def born(cls, rng):
        return cls(rng)


class Hare(Animal):
    def __init__(self, rng):
        super().__init__(rng)
        self.legs = 2

    def speed(self):
        return super().speed() + self.hop

    @property
    def hop(self):
        return self.rng.randint(0, 2)


class Quiz:
    def __init__(self, answer):
        self.answer = answer


RED, PRICES, BOSS = {1, 3, 8}, {"a": 1, "b": 2}, Unit(3, "boss")
STRATEGIES = {"bold": lambda money: money, "timid": lambda money: 1}


@hard
def two_names_for_one_list(rng):
    a = []
    b = a
    for _ in range(4):
        a.append(rng.randint(0, 1))
    return sum(b), len(a)


@hard
def a_copy_goes_its_own_way(rng):
    rolls, kept = [], []
    for turn in range(4):
        rolls.append(rng.randint(0, 1))
        if turn == 1:
            kept = list(rolls)
    return sum(kept), sum(rolls)


@hard
def one_uniform_compared_again(rng):
    u, hits = rng.random(), 0
    for limit in (0.5, 0.2, 0.7):
        hits += (u < limit) + rng.randint(0, 1)
    return hits, int(u * 5), 1 - u > 0.4


@hard
def the_order_of_a_set_that_lasts(rng):
    seen = set()
    for _ in range(4):
        seen.add(rng.choice([0, 8, 16]))
    return next(iter(seen)), tuple(seen)


@hard
def a_set_made_from_a_dict(rng):
    counts = {}
    for _ in range(4):
        counts[rng.choice([0, 8, 16])] = 1
    return set(counts).pop()


@hard
def the_order_of_a_dict(rng):
    counts = Counter()
    for _ in range(4):
        counts[rng.randint(0, 2)] += 1
    return counts.most_common(1)[0][0]


@hard
def weights_in_the_order_of_a_dict(rng):
    weights = {}
    for _ in range(4):
        weights[rng.choice("ab")] = len(weights) * 2 + 1
    weights.setdefault("a", 1), weights.setdefault("b", 1)
    return rng.choices("xy", list(weights.values()))[0]


@hard
def a_list_extended_by_a_dict(rng):
    met, items = {}, []
    for _ in range(4):
        met[rng.randint(0, 2)] = True
    items += met
    return items[0]


@hard
def true_is_not_one(rng):
    x = rng.choice([1, True, 1.0])
    for _ in range(4):
        rng.randint(0, 1)
    return str(x)


@hard
def none_among_equal_draws(rng):
    blanks = 0
    for _ in range(3):
        blanks += rng.choice([None, "a", "b"]) is None
    return blanks


@hard
def names_of_an_enumeration(rng):
    last = None
    for _ in range(3):
        last = rng.choice(list(Hand))
    return last.name + last.letter


@hard
def methods_of_an_enumeration(rng):
    return sum(rng.choice(list(Hand)).beats(Hand.ROCK) for _ in range(3)) + (rng.choice(list(Hand)) is Hand.PAPER)


@hard
def an_attribute_that_a_stand_in_has_too(rng):
    holder = Quiz(None)
    for _ in range(4):
        holder.question = Quiz(rng.randint(0, 1))
    return holder.question.answer


@hard
def a_draw_as_the_key_of_a_defaultdict(rng):
    counts = defaultdict(int)
    for _ in range(3):
        if counts[rng.randint(0, 3)] > 0:
            return -1
    return len(counts)


@hard
def a_draw_looked_for_in_an_iterator(rng):
    items = iter([0, 1, 2, 3])
    found = rng.randint(0, 4) in items
    return found, len(list(items))


@hard
def a_roll_read_before_and_after_its_target_changes(rng):
    target, roll = 2, rng.randint(1, 6)
    low = roll < target
    target = rng.randint(3, 5)
    return low, roll < target


@hard
def a_counter_that_is_reset(rng):
    streak = best = 0
    for _ in range(6):
        streak = streak + 1 if rng.randint(0, 1) else 0
        best = max(best, streak)
    return best


@hard
def a_counter_that_is_only_sometimes_returned(rng):
    total = 0
    for _ in range(4):
        total += rng.randint(1, 3)
    return total if rng.randint(0, 1) else 0


@hard
def counters_that_feed_each_other(rng):
    speed = distance = 0
    for _ in range(5):
        speed += rng.randint(0, 1)
        distance += speed
    return distance - 2 * speed


@hard
def an_inner_count_added_to_an_outer(rng):
    total = 0
    for _ in range(3):
        tries = 1
        while tries < 3 and rng.randint(0, 1):
            tries += 1
        total += tries
    return 10 - total


@hard
def turns_by_parity(rng):
    turn, scores = 0, [0, 0, 0]
    while turn < 5:
        scores[turn % 3] += rng.randint(0, 1)
        turn += 1
    return scores.index(max(scores))


@hard
def a_lead_and_then_a_score(rng):
    a = b = 0
    for _ in range(7):
        if abs(a - b) == 2:
            break
        a, b = (a + 1, b) if rng.randint(0, 1) else (a, b + 1)
        a += 0
        b += 0
    return a


@hard
def a_count_in_halves(rng):
    won = 0
    for _ in range(5):
        won += rng.randint(0, 1)
    return Fraction(won, 2) - 1 + won * Fraction(1, 4)


@hard
def an_argument_read_before_a_call_changes_it(rng):
    total = 1

    def double():
        nonlocal total
        total *= 2
        return rng.randint(0, 1)

    return total + double(), double() + total, [total, double(), total][::2] == [4, 8]


@hard
def closures_made_in_a_loop(rng):
    late = [lambda: k for k in range(3)]  # noqa: B023
    early = [lambda k=k: k for k in range(3)]
    return sum(rng.choice(late)() + rng.choice(early)() for _ in range(2))


@hard
def a_generator_that_outlives_its_line(rng):
    rolls = (rng.randint(1, 3) for _ in range(4))
    first = next(roll for roll in rolls if roll > 1) if rng.randint(0, 1) and False else next(rolls)
    return first, max(rolls), next(rolls, "spent")


@hard
def endless_iterators(rng):
    for turn, player in zip(itertools.count(1), itertools.cycle("ab")):
        if rng.randint(0, 1) or turn == 5:
            return player, turn
    return None


@hard
def a_list_that_changes_as_it_is_gone_through(rng):
    queue, served = [1, 1], 0
    for job in queue:
        served += job
        if len(queue) < 5 and rng.randint(0, 1):
            queue.append(2)
    return served


@hard
def a_dict_that_changes_as_it_is_gone_through(rng):
    health, total = {"b": 2, "a": 2, "c": 2}, 0
    for name, left in health.items():
        total += left
        health[rng.choice("abc")] -= name != "c"
    return total


@hard
def draws_inside_a_key(rng):
    return sorted("abc", key=lambda _: rng.randint(0, 1))[0], max(range(2), key=lambda _: rng.randint(0, 1))


@hard
def draws_through_map_and_reduce(rng):
    return functools.reduce(operator.mul, map(rng.randint, [1, 1], [2, 3])), defaultdict(lambda: rng.randint(0, 1))[0]


@hard
def inheritance_and_properties(rng):
    racers = [Animal.born(rng), Hare.born(rng)]
    return sum(racer.speed() + racer.rest() for racer in racers * 2), isinstance(racers[1], Animal)


@hard
def dataclasses_and_copies(rng):
    units = [Unit(2), dataclasses.replace(BOSS, hits=[]), copy.deepcopy(BOSS)]
    for _ in range(3):
        target = rng.choice(units)
        target.health -= 1
        target.hits.append(target.start)
    return min(units).name, len(units[2].hits), units[1] == units[2]


@hard
def named_tuples_as_cards(rng):
    deck = [Pip(rank, suit) for rank in (1, 2, 3) for suit in "xy"]
    rng.shuffle(deck)
    first, second, *_ = deck
    return first.points() + second.points(), deck[2].suit == first.suit


@hard
def a_deck_shuffled_again(rng):
    deck, total = [1, 1, 2, 2, 3], 0
    for _ in range(2):
        rng.shuffle(deck)
        total += deck.pop()
    return total


@hard
def a_copy_of_a_deck_before_it_is_shuffled_again(rng):
    deck = [1, 1, 2, 2, 3]
    rng.shuffle(deck)
    before = deck[:]
    rng.shuffle(deck)
    return before[0] == deck[0]


@hard
def a_card_that_is_also_held_elsewhere(rng):
    units = [Unit(k) for k in (1, 1, 1, 2, 2)]
    mine = units[0]
    rng.shuffle(units)
    units[0].health += 5
    return mine.health, units[1] is mine


@hard
def cards_that_are_told_apart_late(rng):
    deck = ["2S", "2H", "3S", "3H", "KS"]
    rng.shuffle(deck)
    first, second = deck.pop(), deck.pop()
    try:
        worth = int(first[0])
    except ValueError as error:
        worth = str(error)[-3:]
    return worth, second.endswith("S"), first < second, PRICES.get(deck[0], 0)


@hard
def a_draw_against_a_ticket(rng):
    drawn = set(rng.sample(range(9), 3))
    for _ in range(2):
        rng.randint(0, 1)
    return tuple(drawn & RED), 5 in drawn


@hard
def neighbours_in_a_deck(rng):
    deck = list("aabbcc")
    rng.shuffle(deck)
    return sum(deck[k] == deck[k - 1] for k in range(1, 6))


@hard
def a_hand_counted_and_then_read(rng):
    hand = rng.sample([0, 0, 1, 1, 2, None], 3)
    return hand.count(1), hand[0] is None, None in hand, "-".join(map(str, hand[1:]))


@hard
def a_heap_and_a_deque_of_cards(rng):
    cards = [3, 1, 2, 2, 5]
    rng.shuffle(cards)
    pile, heap = deque(cards[:3]), cards[2:]
    pile.rotate(1)
    heapq.heapify(heap)
    return pile.popleft(), heapq.heappop(heap)


@hard
def flips_joined_into_text(rng):
    flips = []
    while len(flips) < 6:
        flips.append(rng.choice("HT"))
    return "HTH" in "".join(flips), "".join(flips).endswith("T"), flips[len(flips) - 2]


@hard
def words_joined_into_text(rng):
    return "ab" in "".join(rng.choice(["a", "b", "ba"]) for _ in range(4))


@hard
def repeats_among_equal_draws(rng):
    first, seen, repeats = rng.randint(1, 4), set(), 0
    for _ in range(4):
        roll = rng.randint(1, 4)
        repeats += roll in seen
        seen.add(roll)
    return repeats, first in seen


@hard
def two_sets_of_equal_draws(rng):
    mine, yours = set(), set()
    for _ in range(2):
        mine.add(rng.randint(1, 4))
        yours.add(rng.randint(1, 4))
    return len(mine), len(mine & yours)


@hard
def the_same_as_the_last(rng):
    last, pairs = 0, 0
    for _ in range(5):
        roll = rng.randint(1, 3)
        pairs, last = pairs + (roll == last), roll
    return pairs


def branching(rng, depth):
    return 1 if not depth else sum(branching(rng, depth - 1) for _ in range(rng.randint(0, 2)))


def alternating(rng, left):
    return bool(rng.randint(0, 1)) if not left or rng.randint(0, 2) == 0 else not alternating(rng, left - 1)


def doubling(rng, left):
    return 1 + 2 * doubling(rng, left - 1) if left and rng.randint(0, 1) else 0


def taking(rng, left):
    roll = rng.randint(1, 2)
    if left and roll == 2:
        roll -= taking(rng, left - 1)
    return roll


HARD += [functools.partial(each, left=4) for each in (alternating, doubling, taking)]
HARD.append(lambda rng: branching(rng, 2))


def first_to_two(rng):
    wins = losses = 0
    while max(wins, losses) < 2:
        won = sum(rng.randint(0, 1) for _ in range(1)) + rng.randrange(1) + rng.randrange(1) > 0
        wins, losses = wins + won, losses + (not won)
    return wins > losses, wins + losses


@hard
def a_game_within_a_game(rng):
    return sum(first_to_two(rng)[k] for k in range(2))


@hard
def caught_errors(rng):
    total = 0
    for _ in range(3):
        try:
            total += 6 // rng.randint(0, 2) + PRICES[rng.choice("abz")]
        except ZeroDivisionError:
            continue
        except KeyError as error:
            total -= len(error.args)
        else:
            total += 1
    return total


@hard
def a_type_error_that_only_a_stand_in_would_raise(rng):
    word = ""
    for _ in range(4):
        word += rng.choice("ab")
    try:
        return "abba".startswith(word), word in "aabbab"
    except TypeError:
        return "never"


@hard
def statements_of_every_kind(rng):
    import math as maths
    from random import randint  # noqa: F401

    score: int = 0
    while (roll := rng.randint(0, 2)) and score < 3:
        match roll, score:
            case (1, 0) | (2, 2):
                score += 2
            case (_, other) if other > 1:
                break
            case _:
                score += 1
    else:
        score = -score
    spare = [score, 0]
    del spare[1]
    assert score < 9, "too high"
    return f"{maths.floor(score / 2):+d}{spare!r}" + "%d" % (0 <= score < 2)  # noqa: UP031


@hard
def constants_from_outside(rng):
    money = 2
    for _ in range(3):
        stake = STRATEGIES[rng.choice(sorted(STRATEGIES))](money)
        money += stake if rng.randint(1, 4) in RED else -stake
    return money + BOSS.health + next(iter(RED))


@hard
def a_print_that_draws(rng):
    deck = [1, 2, 3, 4, 5]
    rng.shuffle(deck)
    print(f"burning {deck.pop()} of {len(deck)}", sum(deck), file=None)
    return len(deck), sum(deck)


@hard
def a_long_wait_before_the_first_draw(rng):
    total = 0
    for number in range(12_000):
        total = (total + number) % 7
    start = rng.randint(0, 1)
    for _ in range(4):
        start = (2 * start + rng.randint(0, 1)) % 5
    return start + total


@dataclasses.dataclass
class Chest:
    cards: list
    key: bool = False
    LOCKS: ClassVar[int] = 2

    @property
    def top(self):
        return self.cards.pop()


@hard
def a_keyword_that_happens_to_be_key(rng):
    return Chest([], key=rng.random() < 0.3).key, dict(key=Chest.LOCKS)["key"]  # noqa: C408


@hard
def a_deck_handed_to_a_library(rng):
    deck = [1, 2, 3, 4, 5]
    rng.shuffle(deck)
    chest, hands = Chest(deck), [deck[:1], deck[1:3]]
    first = hands[0]
    rng.shuffle(hands)
    max(hands, key=sum).pop()
    return chest.cards.pop() == deck.pop(), len(first), len(hands[0])


@hard
def a_dict_read_in_order_by_a_library(rng):
    lists, shares, keys = {"z": [1], "a": [2]}, {"c": 0.3, "b": 0.2, "a": 0.1}, []
    for _ in range(4):
        rng.randint(0, 1)
    keys[:] = lists
    return sum(shares.values()) == 0.6, keys[0]


@hard
def a_dict_printed_from_deep_inside(rng):
    lists = {"z": 1, "a": 2}
    for _ in range(4):
        rng.randint(0, 1)
    return f"{[[Chest([lists])]]}"


@hard
def prints_with_effects(rng):
    chest, counts = Chest([1, 2, 3, 4]), defaultdict(int)
    hand = (chest.cards.pop() for _ in range(rng.randint(1, 2)))
    counts[rng.randint(1, 2)] += 1
    print("Burn", chest.top, counts[1], *hand)
    try:
        print(chest.cards[1])
    except IndexError:
        return "short", len(counts)
    return len(chest.cards), len(counts)


def dealing(count):
    items = iter(range(2))
    for _ in range(count):
        yield next(items)
    return "done"


@hard
def how_a_generator_ends(rng):
    cards = dealing(rng.randint(2, 3))
    try:
        while True:
            next(cards)
    except StopIteration as stop:
        return stop.value
    except RuntimeError:
        return "ran out"


@hard
def orders_of_working_out(rng):
    deck = [1, 2, 3]
    total = sum((deck.pop() for _ in range(2)), start=len(deck))
    late = rng.choice([lambda: j for i in range(2) for j in range(i + 2)])()  # noqa: B023
    return total, late, [x for x in {-1, 7, 15, 23, -9}][0], list({-1, 7, 15, 23, -9})[0]  # noqa: C416, RUF015


@hard
def an_enumeration_as_a_collection(rng):
    pairs = list(itertools.product(Hand, Hand))
    return rng.choices(pairs, (k for k in range(9)))[0][0].name, next(iter(Hand)).name, len(list(map(str, Hand)))


def text_or_a_count(rng, left=4):
    roll = rng.randint(1, 3)
    if left == 4 and roll == 1:
        return "bust"
    return 0 if roll == 2 or not left else 1 + text_or_a_count(rng, left - 1)


HARD.append(text_or_a_count)


@hard
def an_iterator_inside_its_own_list(rng):
    quizzes = [Quiz(k) for k in range(6)]
    quizzes[0].rest = iter(quizzes)
    for _ in range(5):
        if rng.randint(0, 1):
            next(quizzes[0].rest)
    return next(quizzes[0].rest).answer


@hard
def other_collections(rng):
    order = collections.OrderedDict()
    for a, b in itertools.combinations(range(3), 2):
        order[rng.choice([a, b])] = math.comb(b, a)
    return tuple(order.items())


@hard
def an_item_from_any_place(rng):
    urn, seen = ["red", "blue", "blue"], 0
    for _ in range(3):
        ball = urn[rng.randint(0, len(urn) - 1)]
        urn.append(ball)
        seen += urn[rng.randrange(len(urn))] == "red"
    return seen, urn.count("blue")


@hard
def an_item_from_any_place_of_an_empty_list(rng):
    urn, errors = [], 0
    for _ in range(5):
        if rng.randint(0, 1):
            urn.append(rng.randint(1, 2))
        try:
            errors += 10 * urn[rng.randrange(0, len(urn))]
        except ValueError:
            errors += 1
    return errors


class Oldest:
    def randrange(self, stop):
        return 0


@hard
def a_place_that_only_looks_random(rng):
    rolls, picker, total = [rng.randint(1, 3)], Oldest(), 0
    for _ in range(4):
        rolls.append(rng.randint(1, 3))
        total += rolls[picker.randrange(len(rolls))]
    return total


@hard
def looking_for_marked_values(rng):
    seen, last, repeats = set(), None, 0
    for _ in range(4):
        ball = rng.randint(1, 7)
        repeats += (ball == last) + 10 * (2.0 in seen)
        seen.add(ball)
        last = ball
    return repeats, len({2, 5, 9} & seen), 5 in seen.intersection({5, 6}), len(seen)


@hard
def marked_values_kept_for_later(rng):
    seen = set()
    for _ in range(2):
        seen.add(rng.randint(1, 7))
    seen = seen & {1, 2}
    for _ in range(2):
        seen.add(rng.randint(1, 7))
    return len(seen), 1 in seen


@hard
def an_intersection_in_place(rng, ours):
    seen, ticket = set(), {1, 2}
    for _ in range(4):
        seen.add(rng.randint(1, 7))
    first, second = (seen, ticket) if ours else (ticket, seen)
    first &= second
    return len(seen), len(ticket)


HARD[-1:] = [functools.partial(an_intersection_in_place, ours=ours) for ours in (True, False)]


@pytest.mark.parametrize("play", HARD, ids=lambda play: getattr(play, "func", play).__name__)
def test_the_table_is_that_of_a_replay(play):
    law, expected = eo.exact(play), replayed(play)
    assert table_of(law) == expected
    first = next(iter(expected))
    assert law.probability(lambda outcome: outcome == first).check()
