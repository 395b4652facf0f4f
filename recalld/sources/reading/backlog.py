"""The logs that are still to read, handed out in batches."""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace

from recalld.app import App
from recalld.logs.cursor import Cursor
from recalld.logs.tail import STRIDE
from recalld.sources.reading.jobs import Job, Outcome
from recalld.sources.reading.scan import Changes
from recalld.store import cursors

_BATCH_BYTES = 8 << 20
_LAST_BATCH_BYTES = 1 << 20
_BATCH_LOGS = 40


class Backlog:
    """`total` and `done` count bytes. A cursor is loaded only when its log's turn comes."""

    def __init__(self, app: App, changes: Changes) -> None:
        self._app = app
        self._waiting = changes
        self._begun: deque[Job] = deque()
        self.total = changes.size
        self.done = 0

    def __bool__(self) -> bool:
        return bool(self._begun or self._waiting)

    def take(self) -> list[Job]:
        batch: list[Job] = []
        size = 0
        # Smaller towards the end, so that no process is left working alone.
        enough = min(_BATCH_BYTES, max((self.total - self.done) // 16, _LAST_BATCH_BYTES))
        with self._app.exclusive():
            while self and size < enough and len(batch) < _BATCH_LOGS:
                batch.append(self._begun.popleft() if self._begun else self._next_job())
                size += batch[-1].unread
        return batch

    def give_back(self, batch: Iterable[Job]) -> None:
        self._begun.extend(batch)

    def settle(self, outcomes: Iterable[Outcome]) -> None:
        for outcome in outcomes:
            job, reading = outcome.job, outcome.reading
            read = min(STRIDE, job.unread) if reading.more else job.unread
            self.done += read
            if reading.more:
                self._begun.append(replace(job, cursor=reading.cursor, unread=job.unread - read))

    def _next_job(self) -> Job:
        change, db = self._waiting.take(), self._app.db
        cursor = cursors.get(db, change.path)
        if not cursor and (moved := cursors.of_inode(db, change.stamp.inode)):
            cursor = replace(moved, path=change.path)  # the tailer checks that it is the same log
        cursor = cursor or Cursor(change.path)
        entrypoints = self._app.settings.logs.entrypoints
        return Job(cursor, change.expected, change.stamp, change.size, self._app.now(), entrypoints)
