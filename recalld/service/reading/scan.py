"""Compare the logs on disk with their cursors. No log is opened."""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from recalld.logs.roots import Root, find_logs
from recalld.logs.stamps import Stamp
from recalld.records import Agent
from recalld.service.app import App
from recalld.store import cursors

_ACTIVE_SECONDS = 3_600
_ACTIVE_LIMIT = 64


class Change(NamedTuple):
    path: str
    stamp: Stamp
    expected: Agent | None
    size: int  # about how many bytes are new


@dataclass(slots=True)
class Survey:
    changes: list[Change] = field(default_factory=list)  # oldest first
    gone: list[str] = field(default_factory=list)
    unlisted: dict[str, OSError] = field(default_factory=dict)
    active: list[Path] = field(default_factory=list)
    looked_at: list[str] = field(default_factory=list)


def survey(app: App, roots: Sequence[Root], hints: Iterable[Path] | None) -> Survey:
    """Look at every root, or only at and below some paths."""
    places = [(root, str(root.path)) for root in roots] if hints is None else _places(roots, hints)
    with app.exclusive():
        if hints is None:
            known = cursors.stamps(app.db)
        else:
            known = {}
            for _, place in places:
                known |= cursors.stamps(app.db, place)

    result = Survey(looked_at=[place for _, place in places])
    recently = (time.time() - _ACTIVE_SECONDS) * 1e9
    active: list[tuple[int, str]] = []
    seen: set[str] = set()
    for root, place in places:
        for path, stamp in find_logs(root, place):
            if isinstance(stamp, OSError):
                result.unlisted[path] = stamp
            elif path not in seen:
                seen.add(path)
                if (before := known.pop(path, None)) != stamp:
                    result.changes.append(Change(path, stamp, root.agent, _growth(before, stamp)))
                if stamp.modified > recently:
                    active.append((stamp.modified, path))

    # A log in a folder that cannot be listed is not known to be gone.
    result.gone = [path for path in known if not is_within(path, result.unlisted)]
    result.changes.sort(key=lambda change: (change.stamp.modified, change.path))
    result.active = [Path(path) for _, path in sorted(active)[-_ACTIVE_LIMIT:]]
    return result


def is_within(path: str, places: Iterable[str]) -> bool:
    return any(path == place or path.startswith(place + os.sep) for place in places)


def _places(roots: Sequence[Root], hints: Iterable[Path]) -> list[tuple[Root, str]]:
    named = dict.fromkeys(str(hint).removesuffix("-wal") for hint in hints)
    return [place for path in named for place in _in_roots(roots, path)]


def _in_roots(roots: Sequence[Root], path: str) -> Iterator[tuple[Root, str]]:
    for root in roots:
        if is_within(path, [str(root.path)]):
            yield root, path
        elif is_within(str(root.path), [path]):
            yield root, str(root.path)


def _growth(before: tuple[int, int, int] | None, now: Stamp) -> int:
    if before is None or before[0] != now.inode or not 0 <= before[1] <= now.size:
        return now.size
    return now.size - before[1]
