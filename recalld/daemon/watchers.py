"""File notifications, one supervised watcher for each root.

Events are only hints about where to look. A watcher can die, fall silent or never start, so the
reader scans as well, and scans a root often for as long as its watcher has a problem.

watchfiles gathers events in the background and can only be polled for them. The reader's thread
polls every watcher in one wake-up, which costs far less when idle than a thread for each.
"""

import os
import sys
from collections.abc import Generator, Iterable
from itertools import count
from pathlib import Path

import watchfiles

from recalld.daemon.log import log, outline
from recalld.daemon.pacing import Backoff, Timer
from recalld.model import Problem

_FLOOD = 500  # past so many events, a scan of their root takes less time and memory
ALERT_AT_FIRST_SECONDS = 20
_ALERT_SECONDS = 3_600  # after an event
_TURNS = 4  # polls, in one of which a dormant root is included


class Watchers:
    """Keeps a watcher on each current root. One thread drives it, and any may ask about it."""

    def __init__(self) -> None:
        self._watchers: dict[Path, Watcher] = {}
        self._turns = count()

    def follow(self, roots: Iterable[Path]) -> bool:
        """Watch exactly these roots, and say whether that changed anything."""
        wanted = {root: _identity(root) for root in roots}
        if wanted == {root: watcher.identity for root, watcher in self._watchers.items()}:
            return False
        self.close()
        self._watchers = {root: Watcher(root, identity) for root, identity in wanted.items()}
        return True

    def poll(self) -> set[Path]:
        """The paths at or below which something may have changed.

        Most people use few of the agents that they have tried, so dormant roots take turns.
        """
        dormant = [watcher for watcher in self._watchers.values() if watcher.is_dormant]
        polled = [watcher for watcher in self._watchers.values() if watcher not in dormant]
        polled += dormant[next(self._turns) % _TURNS :: _TURNS]
        return {path for watcher in polled for path in watcher.poll()}

    def watching(self, root: Path) -> bool:
        watcher = self._watchers.get(root)
        return watcher is not None and watcher.watching

    def unwatched(self) -> list[Path]:
        return [root for root, watcher in self._watchers.items() if watcher.problem]

    def problems(self) -> list[Problem]:
        return [problem for watcher in self._watchers.values() if (problem := watcher.problem)]

    def close(self) -> None:
        """Drop every watch. The next poll, if there is one, sets them up again."""
        for watcher in self._watchers.values():
            watcher.close()


class Watcher:
    """Watches one root from its first poll on, and starts again whenever it fails."""

    def __init__(self, root: Path, identity: tuple[int, int] | None) -> None:
        self.root = root
        self.identity = identity
        self.watching = False
        self.problem: Problem | None = None
        self._events = _watch(root)
        self._retries = Backoff(first=2, last=300)
        self._alert = Timer()

    @property
    def is_dormant(self) -> bool:
        return self.watching and self._alert.due()

    def poll(self) -> set[Path]:
        if not self._retries.due():
            return set()
        try:
            paths = next(self._events)
        except StopIteration:
            self.close()
            return {self.root}
        except Exception as error:
            self.close()
            self._fail(error)
            return set()
        if paths:
            self._alert.set(_ALERT_SECONDS if self.watching else ALERT_AT_FIRST_SECONDS)
        self.watching, self.problem = True, None
        self._retries.succeeded()
        return paths

    def close(self) -> None:
        self._events.close()
        self._events = _watch(self.root)
        self.watching = False

    def _fail(self, error: Exception) -> None:
        problem = _diagnose(self.root, error)
        if problem and problem != self.problem:
            log.warning("watcher_failed", root=str(self.root), **outline(error))
        self.problem = problem
        self._retries.failed()


def _watch(root: Path) -> Generator[set[Path], None, None]:
    """What has changed, each time it is asked, until the watched folder is deleted."""
    # A database is watched through its folder, where its write-ahead log comes and goes.
    is_file = root.is_file()
    folder = root.parent if is_file else root
    events = watchfiles.watch(
        folder,
        recursive=not is_file,
        watch_filter=None,  # the default drops everything under a folder such as .venv
        step=1,
        debounce=1,
        rust_timeout=1,
        yield_on_timeout=True,
        force_polling=False,
        ignore_permission_denied=False,  # it would also hide the watch limit
    )
    changes = next(events)
    paths = {root}  # for whatever was written before the watch was in place
    # A folder made again in the same place sends no events, even if it gets the same inode.
    while (watchfiles.Change.deleted, str(folder)) not in changes:
        yield paths
        changes = next(events)
        paths = {root} if len(changes) > _FLOOD else {Path(name) for _, name in changes}
        if is_file:
            paths = {root for path in paths if path.name.startswith(root.name)}


def _identity(root: Path) -> tuple[int, int] | None:
    try:
        found = os.stat(root)
    except OSError:
        return None
    return found.st_dev, found.st_ino


def _diagnose(root: Path, error: Exception) -> Problem | None:
    if not os.path.exists(root):
        return None  # an agent's folder may come and go
    # watchfiles gives these errors no errno.
    if "watch limit" in str(error):
        cause = "The inotify watch limit is reached"
        fix = "Raise it: sudo sysctl fs.inotify.max_user_watches=524288"
    elif "Too many open files" in str(error) and sys.platform == "linux":
        cause = "The inotify instance limit is reached"
        fix = "Raise it: sudo sysctl fs.inotify.max_user_instances=512"
    elif isinstance(error, PermissionError):
        cause, fix = "A folder under it cannot be read", "Make every folder under it readable."
    else:
        cause = f"Its watcher failed with {type(error).__name__}"
        fix = "recalld starts it again. If this lasts, rename any file whose name is not UTF-8."
    return Problem(str(root), f"{cause}, so it is scanned instead, which is slower.", fix)
