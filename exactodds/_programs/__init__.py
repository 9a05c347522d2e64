"""Simulations made exact: the chain of states of an ordinary Python function, and the law of what it returns."""
