"""What the package raises and warns with."""


class RacksimError(Exception):
    """The program failed, as with a full disk or a killed worker."""


class InputError(RacksimError, ValueError):
    """The program refused its input. The message has the place and the remedy."""


class RacksimWarning(UserWarning):
    """Something to know before trusting the figures."""
