"""Reviewing a student's working, line by line."""
