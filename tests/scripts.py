"""Random programs, each compared with a replay of its draws.

python tests/scripts.py 600     # ten minutes of those with bounded loops
"""

import linecache
import random
import re
import sys
import time
from collections import Counter

from replay import TooManyRuns, replayed, table_of

import exactodds as eo
from exactodds.errors import ExactOddsError, LimitError

HEAD = """
from collections import Counter, namedtuple
from dataclasses import dataclass, field

Card = namedtuple("Card", "rank suit")
TABLE = {0: 2, 1: 0, 2: 1, 3: 3}

class Player:
    def __init__(self, score):
        self.score, self.log, self.last = score, [], 0
    def throw(self, rng):
        self.last = rng.randint(0, 2)
        self.score += self.last
        return self.last
    def __lt__(self, other):
        return self.score < other.score
    @property
    def is_ahead(self):
        return self.score >= 2

@dataclass
class Purse:
    coins: int = 0
    spent: list = field(default_factory=list)

def die(rng, sides=3):
    return rng.randint(1, sides)

def best(rng):
    return max(rng.randint(0, 1) for _ in range(2))

def again(rng, left):
    roll = rng.randint(1, 2)
    if roll == 2 and left:
        return roll + again(rng, left - 1)
    return roll

def until(rng, left, count=0):
    return count if not left or rng.randint(0, 1) else until(rng, left - 1, count + 1)

def throws(rng):
    while True:
        yield rng.randint(0, 1)

def add(items, item):
    items.append(item)

def play(rng):
    a, b, c = 0, 0, 1
    xs, ys, text, seen, tally, scores = [], [1], "", set(), {}, [0, 0]
    p, q, purse, stream = Player(0), Player(1), Purse(), throws(rng)
    turn, u = p, 0.25
    def bump(by):
        nonlocal c
        c += by
        return c
"""
DECKS = """
    deck = [1, 1, 2, 2, 3]; rng.shuffle(deck); N = deck.pop()
    deck = [0, 1, 1, 1, 2]; rng.shuffle(deck); xs = deck[:2]; N = deck[I]
    deck = list(range(5)); rng.shuffle(deck); ys = deck; N = sum(deck[:3])
    xs = rng.sample([0, 1, 2, 2, 8], 3)
    ys = rng.sample(range(4), 2)
    hand = rng.sample([Card(r, s) for r in (1, 2, 3) for s in "xy"], 2); N = len({card.suit for card in hand})
    hand = rng.sample([(r, s) for r in (1, 2) for s in "xyz"], 2); N = sum(r for r, s in hand) + (hand[0] < hand[1])
    team = [Player(k % 3) for k in range(5)]; rng.shuffle(team); turn = team.pop(); N = team[0].score
    team = [p, q]; rng.shuffle(team); turn = team[0]
    xs = [DRAW for _ in range(3)]
    xs = rng.choices([0, 1], k=3)
    rng.shuffle(xs)
    hand = rng.sample(["AS", "KS", "QS", "AH", "KH"], 2); N = sum(card[I % 2] in "AS" for card in hand)
    hand = rng.sample(range(7), 2); N = len(set(hand) & {1, 2}) + (I in hand); N += TABLE.get(hand[0], 0)
    deck = list(range(5)); rng.shuffle(deck); N = deck.pop() // 2; LIST.append(deck.pop()); N += deck[0] < 2
"""
PARTS = {
    "COUNT": "N; N; SCORE; a + b; a - b; 3 - 2 * N; len(LIST); sum(LIST); len(text); TEST; N % 3; (N if TEST else I)",
    "DRAW": "rng.randint(0, 1); rng.randint(1, 3); rng.randint(1, 3); rng.choice([0, 8, 8]); die(rng); die(rng, 2); "
    "best(rng); again(rng, 2); until(rng, 2); next(stream); turn.throw(rng); rng.choices([0, 2], [1, 2])[0]; "
    "int(rng.randrange(3) > 0); rng.choice(xs or [0]); rng.choice(list(seen) or [1])",
    "N": "a; a; b; b; c",
    "I": "0; 1; 1; 2; 3",
    "LIST": "xs; xs; ys; p.log; purse.spent",
    "SCORE": "N; N; N; scores[0]; scores[1]; p.score; turn.score; purse.coins",
    "VALUE": "SCORE; SCORE; I; DRAW; N + VALUE; N - N; 2 * N; N % 2; N // 2; abs(a - b); max(a, b); "
    "len(LIST); sum(LIST); "
    "LIST.count(I); max(LIST, default=0); len(set(LIST)); len(seen); len(text); text.count('H'); tally.get(I, 0); "
    "(LIST[-1] if LIST else 0); (LIST[0] if LIST else 0); int(TEST); TABLE.get(N, 0); bump(I); turn.last; "
    "sum(x * x for x in LIST); max(Counter(LIST).values(), default=0); next(iter(seen), 0); next(iter(tally), 0); "
    "(VALUE if TEST else VALUE); max(p, q).score; min(tally, key=tally.get, default=0); scores[N % 2]",
    "TEST": "SCORE > I; SCORE >= 2; SCORE == I; SCORE < SCORE; a - b >= I; a != b; DRAW == 1; DRAW > N; VALUE < VALUE; "
    "I in LIST; DRAW in seen; DRAW in LIST; text.endswith('HT'); 'HH' in text; text[-2:] == 'TT'; LIST[-2:] == [1, 1]; "
    "turn is p; turn.is_ahead; not TEST; (TEST and TEST); (TEST or TEST); 0 < N < VALUE; u < 0.3; u >= 0.6; "
    "any(x > 1 for x in LIST); all(LIST); sorted(LIST)[:1] == [0]; rng.random() < 0.3; xs == ys; len(LIST) >= 2",
    "ACT": "N = VALUE; N = DRAW; N += 1; N += 1; SCORE += 1; SCORE += DRAW; SCORE += VALUE; SCORE -= DRAW; "
    "N = N + DRAW; N = 0; "
    "a, b = b, a; LIST.append(DRAW); LIST.append(DRAW); LIST.append(VALUE); add(LIST, DRAW); ys = xs; ys = xs[:]; "
    "xs = xs + [DRAW]; xs += [I]; xs = xs[-2:]; text += rng.choice('HT'); text += rng.choice('HT'); seen.add(DRAW); "
    "seen.add(DRAW); seen.discard(I); tally[DRAW] = I; tally[N % 3] = tally.get(N % 3, 0) + 1; scores[DRAW % 2] += 1; "
    "turn = q if turn is p else p; turn.throw(rng); u = rng.random(); bump(1); print(a, xs, DRAW); xs.sort(); DECK",
    "RESULT": "SCORE; SCORE; VALUE; VALUE; TEST; (N, TEST); tuple(LIST); tuple(sorted(seen)); text[-1:]; a + b",
}
CHOICES = {name: text.split("; ") for name, text in PARTS.items()} | {
    "DECK": [line.strip() for line in DECKS.strip().split("\n")]
}


def expand(rng, text, depth=0):
    for name, options in CHOICES.items():
        simple = options[:3] if depth > 2 else options
        text = re.sub(rf"\b{name}\b", lambda _, simple=simple: expand(rng, rng.choice(simple), depth + 1), text)
    return text


def block(rng, depth, *, in_loop=False):
    lines = []
    for _ in range(rng.randint(1, 3)):
        kind = rng.random() + depth * 0.22
        if kind < 0.3:
            counter = f"k{depth}"
            head = rng.choice([f"for {counter} in range({rng.randint(2, 4)}):"] * 3 + ["for N in list(LIST)[:3]:", ""])
            bounded = [f"{counter} = 0", f"while {counter} < 3 and TEST:", f"    {counter} += 1"]
            lines += [*([head] if head else bounded), *("    " + line for line in block(rng, depth + 1, in_loop=True))]
        elif kind < 0.55:
            lines += ["if TEST:", *("    " + line for line in block(rng, depth + 1, in_loop=in_loop))]
            lines += rng.choice([[], [], ["    return RESULT"], ["    break"] * in_loop, ["    continue"] * in_loop])
            lines += ["else:", "    ACT"] * (rng.random() < 0.4)
        elif kind < 0.58:
            lines += ["try:", "    N = LIST[I] // VALUE", "except (IndexError, ZeroDivisionError):", "    ACT"]
        else:
            lines.append("ACT")
    return lines


def endless_block(rng):
    """A loop with no bound. Its lines mostly count, so that the states can be few."""
    counts = [
        "N += 1",
        "N += rng.randint(0, 1)",
        "N -= 1",
        "SCORE += I",
        "SCORE += 1",
        "LIST.append(I)",
        "N = 0",
        "N += N",
    ]
    counts += ["text += rng.choice('HT')", "a, b = b, a", "N += 0.5"]
    lines = ["while rng.choice([0, 0, 0, 1]):" if rng.random() < 0.7 else "while not TEST and rng.choice([0, 0, 1]):"]
    for _ in range(rng.randint(1, 3)):
        act = rng.choice([*counts, "return COUNT"])
        lines += (
            [f"    {act}"]
            if rng.random() < 0.6 and "return" not in act
            else [f"    if {rng.choice(['rng.randint(0, 1)', 'TEST'])}:", f"        {act}"]
        )
    return lines


def program(seed, *, endless=False):
    """A function, and its source without the part that all share."""
    rng = random.Random(seed)
    if endless:
        lines = [line for _ in range(rng.randint(1, 2)) for line in endless_block(rng)] + ["return COUNT"]
    else:
        lines = [*block(rng, 0), *block(rng, 0), "return RESULT"]
    body = "".join(f"    {expand(rng, line)}\n" for line in lines)
    source, name, names = HEAD + body, f"<program {seed}>", {"__name__": "game"}
    linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    exec(compile(source, name, "exec"), names)
    return names["play"], body


def compare(seed, most=3_000):
    """One of "solved", "refused", "past a limit", "fails" as it should, and "too long" to replay."""
    play, body = program(seed)
    play.__globals__["print"] = lambda *_: None
    try:
        expected = replayed(play, most)
    except TooManyRuns:
        return "too long"
    except (ArithmeticError, LookupError, ValueError):
        expected = None
    del play.__globals__["print"]
    try:
        law = eo.exact(play)
    except LimitError:
        return "past a limit"
    except ExactOddsError as error:
        assert (expected is None) == ("can fail" in str(error)), f"{seed}: {error}\n{body}"
        return "fails" if expected is None else "refused"
    assert table_of(law) == expected, f"{seed}\n{body}"
    outcome = next(iter(expected))
    for question in [
        law.probability(lambda x: x == outcome),
        *[law.variance() for _ in [0] if all(isinstance(x, int) for x in expected)],
    ]:
        assert question.check() and str(question), f"{seed}\n{body}"
    return "solved"


def compare_endless(seed):
    """The runs of up to twelve draws bound each chance from both sides."""
    play, body = program(seed, endless=True)
    try:
        least, law = replayed(play, 4_000, 12), eo.exact(play)
        questions = {x: law.probability(x) for x in list(least)[:5]}
    except (TooManyRuns, LookupError, LimitError):
        return "passed over"
    for outcome, question in questions.items():
        assert 0 <= question.value - least[outcome] <= 1 - sum(least.values()) and question.check(), f"{seed}\n{body}"
    return "solved"


if __name__ == "__main__":
    deadline, counts = time.monotonic() + float(sys.argv[1]), Counter()
    while time.monotonic() < deadline:
        counts[compare(10_000 + counts.total())] += 1
    print(dict(counts))
