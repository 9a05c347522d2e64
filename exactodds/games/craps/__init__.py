"""Craps: two dice, a come-out throw, and then the point before a 7."""

from exactodds.games.craps._bets import bet, table
from exactodds.games.craps._line import chain, hand_length, point_probability, rolls, simulate, win_probability

__all__ = ["bet", "chain", "hand_length", "point_probability", "rolls", "simulate", "table", "win_probability"]
