"""Knowing recalld's own calls when they turn up in an agent's logs.

The `claude` and `codex` back ends save no transcript. A `command` may wrap any agent, and some
of those log a headless run exactly like a typed one.
"""

from pathlib import Path, PurePath

from recalld.paths import Paths

MARK = "[recalld judge call]"


def calls_directory(paths: Paths) -> Path:
    """The empty directory in which every back end's program runs."""
    return paths.state_dir / "calls"


def is_own_call(paths: Paths, directory: str, text: str) -> bool:
    # An agent records the real path, which differs from ours if the state directory is a link.
    ours = calls_directory(paths)
    there = PurePath(directory)
    return MARK in text or (there.name == ours.name and there in (ours, ours.resolve()))
