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
from typing import Literal

from recalld.agents.entries import find_roots
from recalld.api.dispatch import with_sound_store
from recalld.app import App
from recalld.daemon import footprint
from recalld.daemon.health import Health
from recalld.daemon.log import log
from recalld.daemon.pacing import Backoff, Lull, Ration
from recalld.daemon.watchers import Watchers
from recalld.logs.roots import Root
from recalld.logs.stamps import Stamp, stamp_of
from recalld.model import Json
from recalld.pipeline.settings import apply as apply_settings
from recalld.sources.ingest import Ingested, ingest

SUBJECT = "reading logs"
REST_SECONDS = 10.0  # without a change, after which spare memory is given back
DROWSY_SECONDS = 60.0  # and after which the watchers are polled least often
ROOTS_SECONDS = 10.0
RAREST_SCAN_SECONDS = 3_600
LONG_READ = 256 << 20  # bytes
HEAD_START = 0.04  # the share of a long read, its newest logs, that is published before the rest
ACTIVE_LIMIT = 64
ACTIVE_SECONDS = 3_600
# macOS reports no append while the writer keeps the file open, as Codex does.
EVENTS_MISS_APPENDS = sys.platform == "darwin"


class _Interrupted(BaseException):
    """Ends a long read between two batches. Not an Exception, so nothing takes it for a fault."""


class Reader:
    def __init__(self, app: App, health: Health, on_turns: Callable[[], None]) -> None:
        self.roots: list[Root] = []
        self.watchers = Watchers()
        self.progress: Json | None = None
        self._app = app
        self._health = health
        self._on_turns = on_turns
        self._thread = threading.Thread(target=self._run, name="reader")
        self._active = ActiveLogs()
        self._scanned_db = app.db
        self._scans = Ration(share=0.0001, shortest=60, longest=RAREST_SCAN_SECONDS)
        self._unwatched_scans = Ration(share=0.01, shortest=2, longest=60)
        self._retries = Backoff(first=2, last=60)
        self._root_check = Ration(share=0.00005, shortest=ROOTS_SECONDS, longest=3 * ROOTS_SECONDS)
        self._polls = Lull(shortest=0.2, longest=5, after=DROWSY_SECONDS)
        self._is_rested = True

        self._state = threading.Condition()  # guards the fields below
        self._scan_wanted = True
        self._scanning = False
        self._ingesting = False
        self._head_start: Literal["ahead", "read", "taken"] = "ahead"
        self._awake = False
        self._paused = False
        self._holds = 0

    @property
    def paused(self) -> bool:
        return self._paused

    @property
    def busy(self) -> bool:
        with self._state:
            return self._scan_wanted or self._scanning or self._ingesting

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        """Wait for the thread, which ends once `app.stopping` is set."""
        with self._state:
            self._state.notify_all()
        self._thread.join()
        self.watchers.close()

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
            self._state.wait_for(lambda: not self._awake)
        try:
            yield
        finally:
            with self._state:
                self._holds -= 1
                self._state.notify_all()

    def wait_for_news(self) -> bool:
        """Block while paused or part-way through a scan, unless the daemon is stopping.

        Once in a long scan it returns early, with True: the newest logs are in, but not the rest.
        """

        def has_caught_up() -> bool:
            is_behind = self._paused or self._scan_wanted or self._scanning
            return self._app.stopping.is_set() or not is_behind

        with self._state:
            self._state.wait_for(lambda: has_caught_up() or self._head_start == "read")
            if has_caught_up():
                return False
            self._head_start = "taken"
            return True

    def show_progress(self, done: int, total: int) -> None:
        self.progress = {"done": done, "total": total} if done < total else None

    def _run(self) -> None:
        while self._wait_for_next_poll():
            try:
                self._look_around()
            except _Interrupted:
                self.scan_soon()
            except Exception as error:
                self._health.report(SUBJECT, error)
                self._retries.failed()
            finally:
                with self._state:
                    self._awake = self._scanning = self._ingesting = False
                    self._head_start = "ahead"
                    self._state.notify_all()

    def _wait_for_next_poll(self) -> bool:
        """False means that the daemon is stopping."""
        stopping = self._app.stopping.is_set
        with self._state:
            self._state.wait_for(lambda: stopping() or self._scan_wanted, self._polls.wait())
            self._state.wait_for(lambda: stopping() or not (self._paused or self._holds))
            self._scanning, self._scan_wanted = self._scan_wanted, False
            self._awake = not stopping()
            return self._awake

    def _look_around(self) -> None:
        if self._scanning or self._root_check.due():
            self._follow_roots()
        hints = self.watchers.poll()
        # A store restored from its backup has the cursors of that day.
        if self._scanning or self._app.db is not self._scanned_db:
            self._scan()
        elif self._retries.failing:
            if self._retries.due():
                self._scan()  # only a scan can make up for the hints dropped since the failure
        else:
            self._follow_hints(hints)
            if self._scans.due() and self._scan() and not hints:
                # The watchers missed those turns. A limit reached late shows only on a new start.
                self.watchers.close()

    def _follow_roots(self) -> None:
        with self._root_check.spending():
            self.roots = find_roots(self._app.paths, self._app.settings)
        if self.watchers.follow(root.path for root in self.roots):
            log.info("roots", paths=[str(root.path) for root in self.roots])
            self._scanning = True

    def _follow_hints(self, hints: set[Path]) -> None:
        unwatched = self.watchers.unwatched()
        if unwatched or EVENTS_MISS_APPENDS:
            hints.update(self._active.grown())
        if hints:
            self._polls.stir()
            self._ingest(hints)
            self._is_rested = False
        elif self._polls.length() > REST_SECONDS and not self._is_rested:
            footprint.rest(self._app)
            self._is_rested = True
        if unwatched and self._unwatched_scans.due():
            with self._unwatched_scans.spending():
                self._ingest(unwatched)

    def _scan(self) -> int:
        self._scanning, self._scanned_db = True, self._app.db
        # First, because a project that is let in has its logs read again.
        with_sound_store(self._app, lambda: apply_settings(self._app))
        with self._scans.spending():
            turns = self._ingest(None)
        if seconds := self._app.settings.logs.scan_seconds:
            self._scans.set(seconds)
        if turns:
            log.info("scanned", turns=turns)
        self._retries.succeeded()
        self._health.clear(SUBJECT)
        footprint.rest(self._app)
        return turns

    def _ingest(self, changed: Iterable[Path] | None) -> int:
        self._ingesting = True
        try:
            result: Ingested = with_sound_store(
                self._app, lambda: ingest(self._app, changed, self._advance, stay_small=True)
            )
        finally:
            self.progress = None
        self._active.add(result.active)
        if result.turns or result.calls:
            log.debug("read", turns=result.turns, friction=result.friction)
            self._on_turns()
        return result.turns

    def _advance(self, done: int, total: int) -> None:
        self.show_progress(done, total)
        if self._holds and done < total:
            raise _Interrupted
        with self._state:
            if self._head_start == "ahead" and total >= LONG_READ and done >= HEAD_START * total:
                self._head_start = "read"
                self._state.notify_all()


class ActiveLogs:
    """The logs that grew lately, which are few enough to check at every poll."""

    def __init__(self) -> None:
        # None until first checked, as the log may have grown again since it was read.
        self._stamps: dict[Path, Stamp | None] = {}

    def add(self, paths: Iterable[Path]) -> None:
        for path in paths:
            self._stamps[path] = self._stamps.pop(path, None)
        self._stamps = dict(list(self._stamps.items())[-ACTIVE_LIMIT:])

    def grown(self) -> list[Path]:
        before, self._stamps = self._stamps, {}
        for path in before:
            with suppress(OSError):
                stamp = stamp_of(str(path), os.stat(path))
                if time.time() - stamp.modified / 1e9 < ACTIVE_SECONDS:
                    self._stamps[path] = stamp
        return [path for path, stamp in self._stamps.items() if stamp != before[path]]
