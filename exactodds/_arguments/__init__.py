"""Readers of what users give to a model: chances, money, outcomes, events and functions."""
