"""Which project a directory belongs to."""

import os
from collections.abc import Iterator
from pathlib import Path

from recalld.projects.repository import checkout_at, main_root


def project_of(directory: str, home: Path) -> str:
    """The real path of a directory's project, or "" if the directory is unusable.

    That is its repository's main checkout, else the nearest ancestor with `.claude/`, else the
    directory itself, even if it is gone. Home never claims what lies under it: every home has
    `.claude/`, and some are a dotfiles repository.
    """
    if not os.path.isabs(directory):
        return ""
    try:
        start = os.path.realpath(directory)
    except ValueError:  # a NUL, or half a surrogate pair
        return ""
    # Plain strings, as a first reading comes here for thousands of logs.
    lineage = list(_lineage(start, os.path.realpath(home)))
    for folder in lineage:
        if checkout := checkout_at(Path(folder)):
            return _storable(str(main_root(checkout)))
    return _storable(next((f for f in lineage if os.path.isdir(f"{f}/.claude")), start))


def _lineage(folder: str, home: str) -> Iterator[str]:
    """A folder and its ancestors, short of any that is or holds home."""
    while folder != "/" and not f"{home}/".startswith(f"{folder}/"):
        yield folder
        folder = os.path.dirname(folder)


def _storable(project: str) -> str:
    # A link may lead to a name that is not UTF-8, which neither SQLite nor JSON can hold.
    try:
        return project.encode().decode()
    except UnicodeEncodeError:
        return ""
