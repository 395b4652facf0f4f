"""The thread that keeps the store up with the logs.

A full scan is the truth: it runs at the start, periodically, and whenever the roots change or
events may have been lost. Between scans it reads where it has a hint: paths from the watchers,
roots that have no working watcher, and recently active logs that have grown.
"""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from recalld.daemon import footprint
from recalld.daemon.health import Health
from recalld.daemon.log import log
from recalld.daemon.watchers import Watchers
from recalld.logs.roots import Root, find_roots
from recalld.records import Json
from recalld.service.app import App
from recalld.service.ingest import ingest
from recalld.service.reconfiguring import apply_settings

ROOTS_SECONDS = 5.0
POLL_SECONDS = 1.0
FIRST_RETRY_SECONDS = 2.0
LAST_RETRY_SECONDS = 60.0
HINT_LIMIT = 10_000  # past this, a scan is cheaper than the hints
ACTIVE_LIMIT = 64
ACTIVE_SECONDS = 3_600
# macOS reports no append while the writer keeps the file open, as Codex does.
EVENTS_MISS_APPENDS = sys.platform == "darwin"


class _Interrupted(BaseException):
    """Ends a long read between two batches. Not an Exception, so nothing takes it for a fault."""


class Reader:
    def __init__(self, app: App, health: Health, on_turns: Callable[[], None]) -> None:
        self.roots: list[Root] = []
        self.watchers = Watchers(self.notice)
        self.progress: Json | None = None
        self._app = app
        self._health = health
        self._on_turns = on_turns
        self._thread = threading.Thread(target=self._run, name="reader")
        self._active = ActiveLogs()
        self._root_checks = footprint.Pace(share=1, shortest=ROOTS_SECONDS, longest=ROOTS_SECONDS)
        self._fallback = footprint.Pace(share=0.01, shortest=2, longest=60)
        self._scanned_db = app.db
        self._next_scan = 0.0
        self._retry_seconds = 0.0

        self._state = threading.Condition()  # guards the fields below
        self._hints: set[Path] = set()
        self._scan_wanted = True
        self._scanning = False
        self._reading = False
        self._paused = False
        self._holds = 0

    @property
    def paused(self) -> bool:
        return self._paused

    @property
    def busy(self) -> bool:
        with self._state:
            return self._reading or self._scan_wanted or bool(self._hints)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        """Wait for the thread, which ends once `app.stopping` is set."""
        with self._state:
            self._state.notify_all()
        self._thread.join()
        self.watchers.close()

    def notice(self, paths: Iterable[Path]) -> None:
        with self._state:
            self._hints.update(paths)
            if len(self._hints) > HINT_LIMIT:
                self._hints.clear()
                self._scan_wanted = True
            self._state.notify_all()

    def scan_soon(self) -> None:
        with self._state:
            self._scan_wanted = True
            self._state.notify_all()

    def pause(self) -> None:
        """Stop reading. Nothing more is recorded once this returns."""
        with self.held():
            self._paused = True

    def resume(self) -> None:
        with self._state:
            self._paused = False
            self.scan_soon()

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keep the thread from reading, cutting short a long read that is under way."""
        with self._state:
            self._holds += 1
            self._state.wait_for(lambda: not self._reading)
        try:
            yield
        finally:
            with self._state:
                self._holds -= 1
                self._state.notify_all()

    def wait_until_caught_up(self) -> None:
        """Block while paused or part-way through a scan, unless the daemon is stopping."""
        with self._state:
            self._state.wait_for(
                lambda: (
                    self._app.stopping.is_set()
                    or not (self._paused or self._scan_wanted or self._scanning)
                )
            )

    def show_progress(self, done: int, total: int) -> None:
        self.progress = {"done": done, "total": total} if done < total else None

    def _run(self) -> None:
        while self._wait_for_work():
            try:
                succeeded = self._health.attempt("reading logs", self._read)
            except _Interrupted:
                self.scan_soon()
            else:
                self._plan_retry(succeeded)
            finally:
                self.progress = None
                with self._state:
                    self._reading = self._scanning = False
                    self._state.notify_all()

    def _wait_for_work(self) -> bool:
        """Wait for a hint or the next poll. False means that the daemon is stopping."""
        stopping = self._app.stopping.is_set
        poll = POLL_SECONDS if self._events_are_unreliable() else ROOTS_SECONDS
        timeout = min(poll, self._next_scan - time.monotonic())
        with self._state:
            self._state.wait_for(lambda: stopping() or self._scan_wanted or self._hints, timeout)
            self._state.wait_for(lambda: stopping() or not (self._paused or self._holds))
            self._reading = not stopping()
            return self._reading

    def _read(self) -> None:
        with self._state:
            hints, self._hints = self._hints, set()
            wanted, self._scan_wanted = self._scan_wanted, False
            self._scanning = wanted
        # After a failure, only a scan can tell what the lost hints stood for.
        wanted |= self._follow_roots(force=wanted) or bool(self._retry_seconds)
        # A store restored from its backup has the cursors of that day.
        wanted |= self._app.db is not self._scanned_db
        if wanted or time.monotonic() >= self._next_scan:
            self._scan(routine=not wanted and not hints)
            return
        if self._events_are_unreliable():
            hints.update(self._active.grown())
        if hints:
            self._ingest(hints)
        if (unwatched := self.watchers.unwatched()) and self._fallback.due():
            with self._fallback.working():
                self._ingest(unwatched)

    def _follow_roots(self, *, force: bool) -> bool:
        if not force and not self._root_checks.due():
            return False
        with self._root_checks.working():
            self.roots = find_roots(self._app.paths, self._app.settings)
        changed = self.watchers.follow(root.path for root in self.roots)
        if changed:
            log.info("roots", paths=[str(root.path) for root in self.roots])
        return changed

    def _scan(self, *, routine: bool) -> None:
        with self._state:
            self._scanning = True
        self._scanned_db = self._app.db
        apply_settings(self._app)  # first, as a project that is let in has its logs read again
        turns = self._ingest(None)
        self._next_scan = time.monotonic() + self._app.settings.logs.scan_seconds
        if turns:
            log.info("scanned", turns=turns)
        if turns and routine:
            self.watchers.renew()  # they should have told of these
        footprint.release_memory()

    def _ingest(self, changed: Iterable[Path] | None) -> int:
        result = ingest(self._app, changed, self._advance)
        self._active.add(result.active)
        if result.turns:
            log.debug("read", turns=result.turns, friction=result.friction)
            self._on_turns()
        return result.turns

    def _advance(self, done: int, total: int) -> None:
        self.show_progress(done, total)
        if self._holds and done < total:
            raise _Interrupted

    def _plan_retry(self, succeeded: bool) -> None:
        if succeeded:
            self._retry_seconds = 0
            return
        doubled = max(self._retry_seconds * 2, FIRST_RETRY_SECONDS)
        self._retry_seconds = min(doubled, LAST_RETRY_SECONDS)
        self._next_scan = time.monotonic() + self._retry_seconds

    def _events_are_unreliable(self) -> bool:
        return EVENTS_MISS_APPENDS or bool(self.watchers.unwatched())


class ActiveLogs:
    """The logs that grew lately, which are few enough to check every second."""

    def __init__(self) -> None:
        # None until first checked, as the log may have grown again since it was read.
        self._stamps: dict[Path, tuple[int, int] | None] = {}

    def add(self, paths: Iterable[Path]) -> None:
        for path in paths:
            self._stamps[path] = self._stamps.pop(path, None)
        self._stamps = dict(list(self._stamps.items())[-ACTIVE_LIMIT:])

    def grown(self) -> list[Path]:
        before, self._stamps = self._stamps, {}
        for path in before:
            with suppress(OSError):
                found = os.stat(path)
                if time.time() - found.st_mtime < ACTIVE_SECONDS:
                    self._stamps[path] = (found.st_size, found.st_mtime_ns)
        return [path for path, stamp in self._stamps.items() if stamp != before[path]]
