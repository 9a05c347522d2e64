"""Distributions. A source holds the numbers and explains them; `Distribution` is its public face."""
