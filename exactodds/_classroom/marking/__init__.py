"""Marking the responses of a class."""
