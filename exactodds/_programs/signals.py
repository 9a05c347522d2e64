"""What interrupts a run of a program. None is an `Exception`, so that no `except` in the program can catch one."""


class Refused(BaseException):
    """The program does what cannot be modelled. The text gives the cause and the cure, and the line is added later."""


class Exhausted(BaseException):
    """A limit has been passed. The text says which."""


class Rethink(BaseException):
    """The plan has changed, so the search starts again."""


class Declined(BaseException):
    """A short cut does not apply here, and the run goes on without it."""
