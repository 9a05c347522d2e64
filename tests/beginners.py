"""Thirty simulations in the styles of beginners, written by a model that had not seen exactodds.

python tests/beginners.py       # which of them exact() solves, and how long it takes
"""

# They stay as clumsy as they were written.
# ruff: noqa: B007, B905, E712, RET503, RET505, SIM102, SIM103, UP031, UP032

import random
import random as rd
import time
from collections import Counter
from random import choice, randint, shuffle

import numpy as np

import exactodds as eo


# D&D ability score: roll 4d6, drop the lowest
def roll_stat():
    rolls = []
    for i in range(4):
        rolls.append(random.randint(1, 6))
    rolls.sort()
    rolls.pop(0)
    return sum(rolls)


# is there a streak of 6 heads or 6 tails in 100 flips?
def coin_streak():
    flips = []
    for i in range(100):
        if random.randint(0, 1) == 0:
            flips.append("H")
        else:
            flips.append("T")
    text = "".join(flips)
    if "HHHHHH" in text or "TTTTTT" in text:
        return True
    else:
        return False


def yahtzee_turn():
    dice = [randint(1, 6) for _ in range(5)]
    for reroll in range(2):
        best, count = Counter(dice).most_common(1)[0]
        if count == 5:
            break
        for i in range(len(dice)):
            if dice[i] != best:
                dice[i] = randint(1, 6)
    return dice.count(dice[0]) == 5


def risk_battle(attackers=10, defenders=8):
    while attackers > 1 and defenders > 0:
        a = sorted([random.randint(1, 6) for _ in range(min(3, attackers - 1))], reverse=True)
        d = sorted([random.randint(1, 6) for _ in range(min(2, defenders))], reverse=True)
        for x, y in zip(a, d):
            if x > y:
                defenders -= 1
            else:
                attackers -= 1
    return "attacker" if defenders == 0 else "defender"


def hand_value(hand):
    total = 0
    aces = 0
    for card in hand:
        if card in ["J", "Q", "K"]:
            total += 10
        elif card == "A":
            total += 11
            aces += 1
        else:
            total += int(card)
    while total > 21 and aces > 0:
        total -= 10
        aces -= 1
    return total


def blackjack():
    deck = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"] * 4
    shuffle(deck)
    player = [deck.pop(), deck.pop()]
    dealer = [deck.pop(), deck.pop()]
    while hand_value(player) < 16:
        player.append(deck.pop())
    if hand_value(player) > 21:
        return "lose"
    while hand_value(dealer) < 17:
        dealer.append(deck.pop())
    if hand_value(dealer) > 21 or hand_value(player) > hand_value(dealer):
        return "win"
    elif hand_value(player) == hand_value(dealer):
        return "push"
    return "lose"


MY_NUMBERS = [3, 7, 12, 23, 31, 42]


def lotto():
    drawn = []
    while len(drawn) < 6:
        ball = random.randint(1, 49)
        if ball not in drawn:
            drawn.append(ball)
    matches = 0
    for n in MY_NUMBERS:
        if n in drawn:
            matches = matches + 1
    return matches


RED = {1, 3, 5, 7, 9, 12, 14, 16, 18, 19, 21, 23, 25, 27, 30, 32, 34, 36}


def martingale():
    money = 200
    bet = 5
    spins = 0
    while spins < 50 and money >= bet:
        number = random.randrange(37)
        spins += 1
        if number in RED:
            money += bet
            bet = 5
        else:
            money -= bet
            bet *= 2
    return money - 200


class Fighter:
    def __init__(self, name, hp, armor, bonus, die):
        self.name = name
        self.hp = hp
        self.armor = armor
        self.bonus = bonus
        self.die = die

    def is_alive(self):
        return self.hp > 0

    def attack(self, other):
        roll = random.randint(1, 20)
        if roll + self.bonus >= other.armor:
            damage = random.randint(1, self.die) + 2
            if roll == 20:
                damage *= 2
            other.hp -= damage
            print(f"{self.name} hits {other.name} for {damage}! ({other.hp} HP left)")
        else:
            print(self.name, "missed!")


def knight_vs_orc():
    knight = Fighter("Knight", 28, 16, 5, 8)
    orc = Fighter("Orc", 30, 13, 5, 12)
    while knight.is_alive() and orc.is_alive():
        knight.attack(orc)
        if orc.is_alive():
            orc.attack(knight)
    if knight.is_alive():
        return knight.name
    return orc.name


# wishes needed for the banner character (soft pity from 74, hard pity at 90, 50/50)
def gacha_pulls():
    pulls = 0
    pity = 0
    guaranteed = False
    while True:
        pulls += 1
        pity += 1
        rate = 0.006
        if pity >= 74:
            rate += 0.06 * (pity - 73)
        if pity == 90 or random.random() < rate:
            if guaranteed or random.random() < 0.5:
                return pulls
            guaranteed = True
            pity = 0


def random_walk(n):
    x, y = 0, 0
    for i in range(n):
        dx, dy = random.choice([(0, 1), (0, -1), (1, 0), (-1, 0)])
        x += dx
        y += dy
    return (x, y)


def can_walk_home():
    x, y = random_walk(30)
    distance = abs(x) + abs(y)
    return distance <= 4


def hundred_prisoners():
    boxes = list(range(100))
    random.shuffle(boxes)
    for prisoner in range(100):
        found = False
        box = prisoner
        for attempt in range(50):
            if boxes[box] == prisoner:
                found = True
                break
            box = boxes[box]
        if found == False:
            return False
    return True


def airplane_seats(n=100):
    free = list(range(1, n + 1))
    free.remove(choice(free))  # first guy lost his ticket
    for passenger in range(2, n):
        if passenger in free:
            free.remove(passenger)
        else:
            free.remove(choice(free))
    return free[0] == n


def secret_santa():
    names = ["Anna", "Ben", "Carla", "Dev", "Emma", "Finn", "Gus", "Hana"]
    hat = names.copy()
    random.shuffle(hat)
    pairs = dict(zip(names, hat))
    for giver, receiver in pairs.items():
        if giver == receiver:
            print(giver, "got their own name, start over")
            return "redo"
    return "ok"


SUITS = ["Hearts", "Diamonds", "Clubs", "Spades"]
RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "Jack", "Queen", "King", "Ace"]


class Card:
    def __init__(self, rank, suit):
        self.rank = rank
        self.suit = suit

    def __repr__(self):
        return self.rank + " of " + self.suit


class Deck:
    def __init__(self):
        self.cards = [Card(r, s) for s in SUITS for r in RANKS]

    def shuffle(self):
        random.shuffle(self.cards)

    def deal(self, n):
        return [self.cards.pop() for _ in range(n)]


def poker_pairs():
    deck = Deck()
    deck.shuffle()
    hand = deck.deal(5)
    counts = {}
    for card in hand:
        counts[card.rank] = counts.get(card.rank, 0) + 1
    shape = sorted(counts.values(), reverse=True)
    if shape[0] == 4:
        return "four of a kind"
    elif shape == [3, 2]:
        return "full house"
    elif shape[0] == 3:
        return "three of a kind"
    elif shape == [2, 2, 1]:
        return "two pair"
    elif shape[0] == 2:
        return "pair"
    else:
        return "no pair"


def marbles():
    bag = ["red"] * 5 + ["blue"] * 7 + ["green"] * 3
    picked = []
    for i in range(4):
        index = rd.randint(0, len(bag) - 1)
        picked.append(bag[index])
        del bag[index]
    if picked.count("red") >= 2 and "green" in picked:
        return 1
    return 0


def pig_turn():
    points = 0
    while points < 20:
        die = randint(1, 6)
        if die == 1:
            return 0
        points += die
    return points


def pig_game():
    scores = [0, 0]
    current = 0
    while max(scores) < 100:
        scores[current] += pig_turn()
        current = 1 - current
    return "Player " + str(scores.index(max(scores)) + 1)


BEATS = {"rock": "scissors", "paper": "rock", "scissors": "paper"}


def rock_paper_scissors():
    me = 0
    computer = 0
    rounds = 0
    while me < 3 and computer < 3:
        a = random.choice(list(BEATS.keys()))
        b = random.choice(["rock", "paper", "scissors"])
        rounds += 1
        if a == b:
            print("Tie!")
            continue
        if BEATS[a] == b:
            me += 1
        else:
            computer += 1
        print("Round {}: {} - {}".format(rounds, me, computer))
    return rounds


SYMBOLS = ["cherry", "lemon", "orange", "bell", "bar", "seven"]
PAYOUTS = {"cherry": 5, "lemon": 8, "orange": 10, "bell": 25, "bar": 50, "seven": 250}


def slot_machine():
    reels = random.choices(SYMBOLS, weights=[30, 25, 20, 13, 8, 4], k=3)
    print(" | ".join(reels))
    winnings = 0
    if reels[0] == reels[1] == reels[2]:
        winnings = PAYOUTS[reels[0]]
    elif reels.count("cherry") == 2:
        winnings = 1.5
    return winnings - 1


def check_win(board, mark):
    lines = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
    return any(all(board[i] == mark for i in line) for line in lines)


def tic_tac_toe():
    board = [" "] * 9
    turn = "X"
    while " " in board:
        move = random.randint(0, 8)
        while board[move] != " ":
            move = random.randint(0, 8)
        board[move] = turn
        if check_win(board, turn):
            return turn
        turn = "O" if turn == "X" else "X"
    return "draw"


# do you get sent to jail on your first lap of the Monopoly board?
def monopoly_jail():
    position = 0
    doubles = 0
    inJail = False
    while position < 40 and not inJail:
        die1 = random.randint(1, 6)
        die2 = random.randint(1, 6)
        if die1 == die2:
            doubles += 1
        else:
            doubles = 0
        position += die1 + die2
        if doubles == 3 or position == 30:
            inJail = True
        elif position in (2, 7, 17, 22, 33, 36):
            if random.randint(1, 16) == 1:
                inJail = True
    return inJail


def st_petersburg(pot=2):
    if random.choice(["heads", "tails"]) == "tails":
        return pot
    return st_petersburg(pot * 2)


UPGRADE_CHANCE = [100, 90, 80, 70, 60, 50, 40]


def upgrade_sword():
    level = 0
    gold = 0
    while level < 7:
        gold += 100
        if random.uniform(0, 100) <= UPGRADE_CHANCE[level]:
            level += 1
        elif level >= 4:
            level -= 1
    return gold


class Player:
    def __init__(self):
        self.inventory = set()
        self.kills = 0


def boss_drop():
    r = random.random()
    if r < 0.02:
        return "sword"
    elif r < 0.07:
        return "helmet"
    elif r < 0.17:
        return "boots"
    return None


def farm_boss():
    p = Player()
    while len(p.inventory) != 3:
        p.kills += 1
        item = boss_drop()
        if item is not None:
            p.inventory.add(item)
    return p.kills


def lands_in_opening_hand():
    library = ["land"] * 24 + ["spell"] * 36
    hand = random.sample(library, 7)
    lands = hand.count("land")
    if lands < 2 or lands > 5:
        # mulligan once
        hand = random.sample(library, 6)
        lands = len([c for c in hand if c == "land"])
    return lands


def world_series():
    global winsA, winsB
    winsA = 0
    winsB = 0
    for game, place in enumerate("HHAAAHH", start=1):
        play_ball(0.58 if place == "H" else 0.49)
        if winsA == 4:
            return "A in %d" % game
        if winsB == 4:
            return "B in %d" % game


def play_ball(p):
    global winsA, winsB
    if random.random() < p:
        winsA += 1
    else:
        winsB += 1


def guess_the_number():
    secret = random.randint(1, 100)
    low = 1
    high = 100
    guesses = []
    done = False
    while not done:
        guess = random.randint(low, high)
        guesses.append(guess)
        if guess < secret:
            low = guess + 1
        elif guess > secret:
            high = guess - 1
        else:
            done = True
    print("Got it in", len(guesses), "tries:", guesses)
    return len(guesses)


def chuck_a_luck(my_number=4):
    dice = np.random.randint(1, 7, size=3)
    hits = np.sum(dice == my_number)
    if hits == 0:
        return -1
    return hits


def overbooked_flight():
    tickets = 105
    seats = 100
    shows_up = np.random.random(tickets) < 0.92
    return max(0, shows_up.sum() - seats)


def highest_point():
    steps = np.random.choice([-1, 1], size=50)
    path = np.cumsum(steps)
    return int(path.max())


rng = np.random.default_rng()


def guessing_on_exam():
    key = np.array(list("ABDCCADBBACDDABCADCB"))
    answers = rng.choice(["A", "B", "C", "D"], size=len(key))
    score = np.mean(answers == key) * 100
    if score >= 50:
        return "pass"
    return "fail"


PROGRAMS = [
    roll_stat,
    coin_streak,
    yahtzee_turn,
    risk_battle,
    blackjack,
    lotto,
    martingale,
    knight_vs_orc,
    gacha_pulls,
    can_walk_home,
    hundred_prisoners,
    airplane_seats,
    secret_santa,
    poker_pairs,
    marbles,
    pig_game,
    rock_paper_scissors,
    slot_machine,
    tic_tac_toe,
    monopoly_jail,
    st_petersburg,
    upgrade_sword,
    farm_boss,
    lands_in_opening_hand,
    world_series,
    guess_the_number,
    chuck_a_luck,
    overbooked_flight,
    highest_point,
    guessing_on_exam,
]

if __name__ == "__main__":
    for play in PROGRAMS:
        began = time.process_time()
        try:
            result = eo.exact(play) and "solved"
        except eo.errors.ExactOddsError as error:
            result = error
        print(f"{play.__name__:22} {time.process_time() - began:5.2f} s  {result}")
