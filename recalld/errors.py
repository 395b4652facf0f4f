"""Errors that a person can act on. Any other exception is a bug in recalld."""


class RecalldError(Exception):
    """Something outside recalld is wrong. The message names the cause, and `fix` the remedy."""

    exit_code = 1

    def __init__(self, cause: str, fix: str = "") -> None:
        super().__init__(cause, fix)
        self.cause = cause
        self.fix = fix

    def __str__(self) -> str:
        return f"{self.cause} {self.fix}".strip()


class UsageError(RecalldError):
    """A command or socket method was given an argument that it cannot use."""

    exit_code = 2


class SetupError(RecalldError):
    """The settings or the database cannot be used, and starting again will not help."""

    exit_code = 78  # EX_CONFIG, on which the systemd unit does not restart
