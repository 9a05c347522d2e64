"""Every error that exactodds raises on purpose."""

__all__ = ["DerivationError", "ExactOddsError", "InputError", "LimitError"]


class ExactOddsError(Exception):
    """The base of the other three: catch this to catch them all."""


class InputError(ExactOddsError, ValueError):
    """The input cannot be read, or poses a question that has no answer."""


class LimitError(ExactOddsError):
    """The question has an answer, but finding it exactly is past a stated limit."""


class DerivationError(ExactOddsError):
    """A step of a derivation is false, or can be neither proved nor refuted."""
