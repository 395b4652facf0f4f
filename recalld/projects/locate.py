"""Which project a directory belongs to."""

import os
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
        start = Path(os.path.realpath(directory))
    except ValueError:  # a NUL, or half a surrogate pair
        return ""
    real_home = Path(os.path.realpath(home))
    lineage = [path for path in (start, *start.parents) if not real_home.is_relative_to(path)]
    for ancestor in lineage:
        if checkout := checkout_at(ancestor):
            return _storable(main_root(checkout))
    return _storable(next((path for path in lineage if os.path.isdir(path / ".claude")), start))


def _storable(project: Path) -> str:
    # A link may lead to a name that is not UTF-8, which neither SQLite nor JSON can hold.
    try:
        return str(project).encode().decode()
    except UnicodeEncodeError:
        return ""
