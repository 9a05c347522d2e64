"""Markov chains: their moves, the systems that answer questions on them, and the working of each."""
