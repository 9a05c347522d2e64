"""Simulations with known answers, for the tests, the gallery and the benchmark."""

import random

import numpy as np

# fmt: off
JUMPS = {
    1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100,
    16: 6, 47: 26, 49: 11, 56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78,
}
# fmt: on


def roll_dice():
    return random.randint(1, 6) + random.randint(1, 6)


def craps():
    point = roll_dice()
    if point in [7, 11]:
        return 1
    if point in [2, 3, 12]:
        return 0
    while True:
        roll = roll_dice()
        if roll == point:
            return 1
        if roll == 7:
            return 0


def rolls_in_craps():
    point, rolls = roll_dice(), 1
    while point not in (2, 3, 7, 11, 12):
        rolls += 1
        if roll_dice() in (point, 7):
            break
    return rolls


def coupon_collector(kinds=8):
    owned, boxes = set(), 0
    while len(owned) < kinds:
        owned.add(random.randint(1, kinds))
        boxes += 1
    return boxes


def snakes_and_ladders():
    square = turns = 0
    while square != 100:
        turns += 1
        roll = random.randint(1, 6)
        if square + roll <= 100:
            square = JUMPS.get(square + roll, square + roll)
    return turns


class Fighter:
    def __init__(self, hp, armour, die):
        self.hp, self.armour, self.die = hp, armour, die

    def alive(self):
        return self.hp > 0

    def attack(self, other):
        if random.randint(1, 20) >= other.armour:
            other.hp -= random.randint(1, self.die)


def duel(hp=12):
    hero, orc = Fighter(hp, 13, 8), Fighter(hp * 5 // 4, 11, 6)
    attacker, defender = hero, orc
    while hero.alive() and orc.alive():
        attacker.attack(defender)
        attacker, defender = defender, attacker
    return hero.alive()


def switching_doors():
    car, pick = random.randrange(3), random.randrange(3)
    opened = random.choice(list({0, 1, 2} - {car, pick}))
    return ({0, 1, 2} - {pick, opened}).pop() == car


def shared_birthday(people=23):
    days = []
    for _ in range(people):
        day = random.randint(1, 365)
        if day in days:
            return True
        days.append(day)
    return False


def ruin(money=3, goal=8, p=18 / 38):
    while 0 < money < goal:
        money += 1 if random.random() < p else -1
    return money == goal


def flips_until(pattern="HTH"):
    flips = ""
    while pattern not in flips:
        flips += random.choice("HT")
    return len(flips)


def game_to(target=4, p=0.6):
    points = {"server": 0, "receiver": 0}
    while max(points.values()) < target or abs(points["server"] - points["receiver"]) < 2:
        points["server" if random.random() < p else "receiver"] += 1
    return points["server"] > points["receiver"]


def set_of_games():
    won = lost = 0
    while won < 2 and lost < 2:
        if game_to(2):
            won += 1
        else:
            lost += 1
    return won > lost


def cards_to_a_spade():
    deck = [(rank, suit) for rank in "A23456789TJQK" for suit in "SHHH"]
    random.shuffle(deck)
    for place, (_, suit) in enumerate(deck, 1):
        if suit == "S":
            return place
    return None


def flush():
    deck = [(rank, suit) for rank in range(13) for suit in "SHDC"]
    return len({suit for _, suit in random.sample(deck, 5)}) == 1


def exploding():
    roll = random.randint(1, 6)
    return roll + exploding() if roll == 6 else roll


def total_before_a_one():
    total = 0
    while (roll := random.randint(1, 4)) != 1:
        total += roll
    return total


def winnings():
    money = 0
    while random.random() < 0.9:
        money += random.choice([-1, 2])
    return money


def cost_of_a_six():
    spent = 0
    while True:
        spent -= random.choice([1, 3])
        if random.randint(1, 6) == 6:
            return 10 + spent / 2


def who_throws_the_six():
    turn = 0
    while random.randint(1, 6) != 6:
        turn += 1
    return ["Ann", "Ben", "Cy"][turn % 3]


def a_six_in_four():
    return bool((np.random.default_rng().integers(1, 7, size=4) == 6).any())


def misses():
    count = 0
    while random.random() < 1 / 3:
        count += 1
    return count


def heads():
    count = 0
    for _ in range(5):
        count += random.random() < 0.6
    return count


def screening():
    ill = random.random() < 0.01
    reading = random.random()
    return "ill" if ill and 0.2 <= reading < 0.9 else "unsure"


def matches():
    return len(set(random.sample(range(1, 50), 6)) & {3, 7, 12, 23, 31, 42})


def rolls_to_win():
    point, rolls = roll_dice(), 1
    if point in (2, 3, 7, 11, 12):
        return 1 if point in (7, 11) else "lost"
    while True:
        roll, rolls = roll_dice(), rolls + 1
        if roll in (point, 7):
            return rolls if roll == point else "lost"


def paid_for_heads():
    heads = 0
    while (roll := random.randint(1, 4)) > 2:
        heads += 1
    return heads if roll == 1 else 0
