"""Knowing recalld's own calls when they turn up in an agent's logs.

The `claude` and `codex` back ends save no transcript. A `command` may wrap any agent, and some
of those log a headless run exactly like a typed one.
"""

from pathlib import Path

from recalld.paths import Paths

MARK = "[recalld judge call]"
FOLDER = "calls"


def calls_directory(paths: Paths) -> Path:
    """The empty directory in which every back end's program runs."""
    return paths.state_dir / FOLDER


def is_own_call(paths: Paths, directory: str, text: str) -> bool:
    if MARK in text:
        return True
    if not directory.endswith(FOLDER):
        return False
    # An agent records the real path, which differs from ours if the state directory is a link.
    return Path(directory).resolve() == calls_directory(paths).resolve()
