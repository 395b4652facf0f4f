"""What is wrong with a log that cannot be read."""

from recalld.errors import RecalldError


class LogError(RecalldError):
    """A log is not what it seems to be. The cause is a clause, such as "it is damaged"."""
