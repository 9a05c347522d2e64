"""Printed answers: reading them, their problems and whole sheets of them, and judging each."""
