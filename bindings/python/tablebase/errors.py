"""The exceptions. Each is also one of Python's own, and names the cause and the remedy."""


class Error(Exception):
    """The base of all the others."""


class BadInput(Error, ValueError):
    """A spec, position or file is malformed, or past a stated limit."""


class Unreachable(BadInput, KeyError):
    """Play cannot reach this position of a game that `solve` was given."""

    def __str__(self) -> str:
        # KeyError would put the message in quotes.
        return Exception.__str__(self)


class NoTable(Error, LookupError):
    """No table at hand holds the position, and it is too large to solve on the spot."""


class Damaged(Error, OSError):
    """A table or a saved game fails its checks."""


class Inaccessible(Error, OSError):
    """A file or a site could not be read or written."""


class TooLarge(Error, MemoryError):
    """The machine has too little memory or disk."""


class NotShown(Error, RuntimeError):
    """A search gave up."""
