"""File notifications, one supervised watcher for each root.

Events are only hints about where to look. A watcher can die, fall silent or never start, so the
reader scans as well, and scans a root often for as long as it is not `watching`.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterable
from pathlib import Path

import watchfiles

from recalld.daemon.log import log, outline
from recalld.records import Problem

# watchfiles wakes at every step even when idle, and an event takes one or two steps to arrive.
STEP_MS = 400
FIRST_RETRY_SECONDS = 1.0
LAST_RETRY_SECONDS = 300.0

Notice = Callable[[Iterable[Path]], None]


class Watchers:
    """Keeps a watcher on each current root. One thread changes it, and any may ask."""

    def __init__(self, notice: Notice) -> None:
        self._notice = notice
        self._watchers: dict[Path, Watcher] = {}

    def follow(self, roots: Iterable[Path]) -> bool:
        """Watch exactly these roots, and say whether that changed anything."""
        wanted = {root: _identity(root) for root in roots}
        if wanted == {root: watcher.identity for root, watcher in self._watchers.items()}:
            return False
        kept = {
            root: watcher
            for root, watcher in self._watchers.items()
            if root in wanted and wanted[root] == watcher.identity
        }
        _stop([watcher for root, watcher in self._watchers.items() if root not in kept])
        self._watchers = {
            root: kept.get(root) or Watcher(root, identity, self._notice)
            for root, identity in wanted.items()
        }
        return True

    def renew(self) -> None:
        """Set every watch up again. That is the only way to learn of a limit reached later."""
        for watcher in self._watchers.values():
            watcher.stale = True

    def watching(self, root: Path) -> bool:
        watcher = self._watchers.get(root)
        return watcher is not None and watcher.watching

    def unwatched(self) -> list[Path]:
        return [root for root, watcher in self._watchers.items() if watcher.problem]

    def problems(self) -> list[Problem]:
        return [problem for watcher in self._watchers.values() if (problem := watcher.problem)]

    def close(self) -> None:
        _stop(list(self._watchers.values()))


class Watcher(threading.Thread):
    """Watches one root from the moment it is made, and starts again whenever it fails."""

    def __init__(self, root: Path, identity: tuple[int, int] | None, notice: Notice) -> None:
        super().__init__(name="watcher")
        self.root = root
        self.identity = identity
        self.watching = False
        self.stale = False
        self.problem: Problem | None = None
        self.halt = threading.Event()
        self._notice = notice
        self.start()

    def run(self) -> None:
        delay = FIRST_RETRY_SECONDS
        while not self.halt.is_set():
            try:
                self._watch()
            except Exception as error:
                problem = _diagnose(self.root, error)
                if problem and problem != self.problem:
                    log.warning("watcher_failed", root=str(self.root), **outline(error))
                self.problem = problem
                delay = FIRST_RETRY_SECONDS if self.watching or not problem else delay * 2
                delay = min(delay, LAST_RETRY_SECONDS)
                self.watching = False
                self.halt.wait(delay)
            self.watching = False

    def _watch(self) -> None:
        self.stale = False
        # A database is watched through its folder, where its write-ahead log comes and goes.
        is_file = self.root.is_file()
        folder = self.root.parent if is_file else self.root
        for changes in watchfiles.watch(
            folder,
            recursive=not is_file,
            watch_filter=None,  # the default drops everything under a folder such as .venv
            step=STEP_MS,
            debounce=1,
            rust_timeout=1,
            yield_on_timeout=True,
            stop_event=self.halt,
            force_polling=False,
            ignore_permission_denied=False,  # it would also hide the watch limit
        ):
            if not self.watching:
                self._notice([self.root])  # for what was written before the watch was in place
                self.watching, self.problem = True, None
            paths = {Path(name) for _, name in changes}
            if is_file:
                paths = {self.root for path in paths if path.name.startswith(self.root.name)}
            if paths:
                self._notice(paths)
            # A folder made again in the same place, even with the same inode, sends no events.
            if self.stale or (watchfiles.Change.deleted, str(folder)) in changes:
                return


def _stop(watchers: list[Watcher]) -> None:
    for watcher in watchers:
        watcher.halt.set()
    for watcher in watchers:
        watcher.join()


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
