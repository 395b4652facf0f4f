"""The directory that a command was run in."""

import os

from recalld.errors import RecalldError


def working_directory() -> str:
    try:
        return os.getcwd()
    except FileNotFoundError:
        raise RecalldError(
            "The current directory no longer exists.", "Change to the project's folder."
        ) from None
