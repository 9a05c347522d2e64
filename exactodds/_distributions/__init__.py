"""Distributions: their kinds, and the methods that answer questions on them."""
